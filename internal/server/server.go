// Package server puts the engine behind HTTP and a WebSocket, and decides who
// may reach it. Features bring their own routes and rules.
package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"io/fs"
	"log/slog"
	"maps"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/turns"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
	"glassbox/internal/server/cfaccess"
)

// readsAtOnce lets a page load while the same person's export is slow.
const readsAtOnce = 3

// Options are a Server's parts.
type Options struct {
	Engine    *engine.Engine
	Store     *store.Store
	Providers Providers
	Features  []Feature
	// Web is the built interface.
	Web fs.FS
	// Token is the owner's. Empty turns sign-in off, and with it key entry.
	Token string
	// Secret is for features to key what they store. New sets it to the Token, if there is one, or if it is empty to one that ends with the process.
	Secret string
	// AllowedHosts are names that reach this server, beyond localhost and its own addresses.
	AllowedHosts []string
	// PublicURL is the origin at which a proxy serves it, or empty.
	PublicURL string
	// Cloudflare is set under --auth access. It then says who the owner is, and who may come at all.
	Cloudflare *cfaccess.Checker
	// Listening is the main listener's address. Without it, "Share on this network" is off.
	Listening netip.AddrPort
	// LANAddress is the only address that it offers, if set.
	LANAddress string
	Log        *slog.Logger
	// LogRequests logs each request at the info level, not at debug.
	LogRequests bool
}

// Server is an http.Handler.
type Server struct {
	Options
	// Classes is that of the feature which has them.
	Classes Classes

	sharing  Sharing
	mux      *http.ServeMux
	commands map[string]engine.Handler
	pages    map[string]wire.Audience
	links    []Link
	lan      lan
	metrics  metrics
	// reads bounds what each visitor has in flight of the answers that can be as large as a session.
	reads turns.Lines

	// mu guards launches, sockets and watching.
	mu       sync.Mutex
	launches map[string]time.Time
	sockets  map[*socket]bool
	watching bool
	// open counts sockets, which http.Server does not wait for.
	open sync.WaitGroup
}

// New makes a Server.
func New(o Options) *Server {
	s := &Server{Options: o, mux: http.NewServeMux(), launches: map[string]time.Time{}, sockets: map[*socket]bool{}}
	s.reads.AtOnce = readsAtOnce
	s.metrics, s.commands = newMetrics(s), Commands(o.Features)
	s.Secret, s.pages = cmp.Or(o.Token, o.Secret, rand.Text()), map[string]wire.Audience{}
	for _, f := range append(Core(), o.Features...) {
		for _, route := range f.Routes {
			s.mux.Handle(route.Pattern, s.guard(route))
		}
		maps.Copy(s.pages, f.Pages)
		s.links, s.Classes, s.sharing = append(s.links, f.Links...), cmp.Or(f.Classes, s.Classes), cmp.Or(f.Sharing, s.sharing)
		if f.Start != nil {
			f.Start(s)
		}
	}
	s.mux.Handle("/api/", s.guard(Route{Who: wire.SignedIn, Handler: Raw(func(c *Call) error {
		return fault.New(fault.NotFound, "There is no route %s %s.", c.Method, c.URL.EscapedPath())
	})}))
	s.mux.HandleFunc("/", s.servePage)
	return s
}

// Run does the features' background work, and returns once ctx has ended.
func (s *Server) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, f := range s.Features {
		if f.Run != nil {
			running.Go(func() { f.Run(ctx) })
		}
	}
	running.Wait()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	timed := deadlineWriter{w}
	defer timed.renew() // for what is still buffered
	w, r, done := s.observe(timed, r)
	defer done()
	setPolicy(w.Header())
	if err := s.checkOrigin(r); err != nil {
		s.fail(w, r, err)
		return
	}
	if !s.checkCloudflare(w, r) {
		return
	}
	s.mux.ServeHTTP(w, r)
}

// CloseSockets sends what each socket has queued, closes it, and waits until
// all are done or ctx ends. Close the engine first, so that the last steps are told.
func (s *Server) CloseSockets(ctx context.Context) {
	s.closeLAN()
	s.closeSockets(func(*socket) bool { return true })
	done := make(chan struct{})
	go func() { s.open.Wait(); close(done) }()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func (s *Server) closeSockets(which func(*socket) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for c := range s.sockets {
		if which(c) {
			c.out.close()
		}
	}
}
