package cli

import (
	"context"
	"net"
	"net/netip"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/server"
	"glassbox/internal/server/allowlist"
)

// hosted adds what only glassbox serve has: ways for other people to reach it.
func hosted(o server.Options, cfg *config.Config, listener net.Listener) server.Options {
	o.PublicURL, o.LANAddress = cfg.Hosting.PublicURL, cfg.Hosting.LANAddress
	o.Listening, _ = netip.ParseAddrPort(listener.Addr().String()) // a listener's own address is well formed
	if cfg.Auth == "access" {
		o.Allowlist = allowlist.New(cfg.Hosting.Access, time.Now)
	}
	return o
}

// spareMemory collects garbage sooner than Go would. Running replies are kept
// for whoever joins late, so a busy server has more processor to spare than memory.
func spareMemory() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}

// keepExpiring deletes classes' expired work in the background, until stop.
func (s *site) keepExpiring(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { s.handler.KeepExpiring(ctx) })
	return func() { cancel(); running.Wait() }
}
