package sandbox

import (
	"context"
	"net"
	"net/netip"
	"sync"

	"glassbox/internal/agent/sandbox/preview"
)

// maxServers bounds the ports of one job that are opened to the person.
const maxServers = 8

// Server is a port on which a job listens, and the address at which the person's browser reaches it.
type Server struct {
	Port uint16 `json:"port"`
	URL  string `json:"url"`
}

// showServers opens each port of the command's to the person, from its start until stop is called.
// An address outlasts its port, so that it stays the same when a server restarts.
func (n *loopback) showServers(ctx context.Context, p *runSpec) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var work sync.WaitGroup
	shown, spawned := map[uint16]bool{}, p.spawned
	show := func(port uint16) {
		if shown[port] || len(shown) == maxServers {
			return
		}
		page, err := preview.Listen(func() (net.Conn, error) {
			if conn, err := n.dial(netip.AddrPortFrom(anyLoopbackPort.Addr(), port)); err == nil {
				return conn, nil
			}
			return n.dial(netip.AddrPortFrom(netip.IPv6Loopback(), port))
		})
		if shown[port] = err == nil; shown[port] {
			work.Go(func() { page.Serve(ctx) })
			p.Serves(Server{port, page.URL()})
		}
	}
	p.spawned = func(pid int) {
		spawned(pid)
		work.Go(func() { n.watchPorts(ctx, pid, show) })
	}
	return func() {
		cancel()
		work.Wait()
	}
}
