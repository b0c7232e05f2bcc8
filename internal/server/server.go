// Package server puts the engine behind HTTP and a WebSocket, and decides who
// may reach it. It holds no domain rules.
package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"io/fs"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/research"
	"glassbox/internal/feature/share"
	"glassbox/internal/safety/details"
	"glassbox/internal/server/allowlist"
)

// Options are a Server's parts.
type Options struct {
	// Engine's Models are a *class.Gate.
	Engine    *engine.Engine
	Store     *store.Store
	Providers Providers
	Features  []Feature
	// Web is the built interface.
	Web fs.FS
	// Token is the owner's. Empty turns sign-in off, and with it key entry.
	Token string
	// Secret keys what is remembered of hidden details where there is no Token. With neither, that lasts as long as the process.
	Secret string
	// AllowedHosts are names that reach this server, beyond localhost and its own addresses.
	AllowedHosts []string
	// PublicURL is the origin at which a proxy serves it, or empty.
	PublicURL string
	// Allowlist is set under --auth access. It then says who the owner is, and who may come at all.
	Allowlist *allowlist.Checker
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
	commands    map[string]engine.Handler
	mux         *http.ServeMux
	research    *research.Service
	details     details.Service
	classes     *class.Service
	gate        *class.Gate
	codes       *class.Codes
	shares      share.Service
	lan         lan
	experiments *experiment.Lab
	lessons     *lesson.Course
	metrics     metrics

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
	s.metrics, s.commands = newMetrics(s), Commands(o.Features)
	s.classes, s.shares = class.New(o.Store), share.Service{Store: o.Store}
	s.gate = o.Engine.Models.(*class.Gate)
	s.codes = s.classes.Codes(o.Token)
	s.research = research.New(o.Store, o.Engine.Models)
	s.details = details.Service{Store: o.Store, Secret: cmp.Or(o.Token, o.Secret, rand.Text())}
	s.research.Fits, s.research.Details, s.research.Question, s.research.Deleted = o.Engine.Fits, s.details, s.classQuestion, s.forgetIfNoWork
	s.experiments = experiment.New(o.Engine)
	s.lessons = lesson.New(o.Engine)
	for _, f := range append(s.core(), o.Features...) {
		for _, route := range f.Routes {
			s.mux.Handle(route.Pattern, s.guard(route))
		}
	}
	s.mux.Handle("/api/", s.guard(Route{Who: wire.SignedIn, Handler: Raw(func(c *Call) error {
		return fault.New(fault.NotFound, "There is no route %s %s.", c.Method, c.URL.EscapedPath())
	})}))
	s.mux.HandleFunc("/", s.servePage)
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w, r, done := s.observe(w, r)
	defer done()
	setPolicy(w.Header())
	if err := s.checkOrigin(r); err != nil {
		s.fail(w, r, err)
		return
	}
	if !s.checkAllowlist(w, r) {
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
