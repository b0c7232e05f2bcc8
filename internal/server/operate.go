package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
)

const (
	requestIDHeader = "X-Request-Id"
	// probeTime is how long a health check waits for the database.
	probeTime = 2 * time.Second
)

// plainID is what a proxy's request id must look like to be kept, and so to be logged.
var plainID = lazy.Regexp(`^[\w.:=-]{1,100}$`)

type requestIDKey struct{}

// logFor gives the log with the request's id on every line.
func (s *Server) logFor(r *http.Request) *slog.Logger {
	return s.Log.With("request", r.Context().Value(requestIDKey{}))
}

func (s *Server) requestLevel() slog.Level {
	if s.LogRequests {
		return slog.LevelInfo
	}
	return slog.LevelDebug
}

// observe gives a request its id. Once it has been served, done logs and counts it.
func (s *Server) observe(w http.ResponseWriter, r *http.Request) (_ http.ResponseWriter, _ *http.Request, done func()) {
	id := r.Header.Get(requestIDHeader)
	if id == "" || !plainID().MatchString(id) {
		id = strings.ToLower(rand.Text()[:16])
	}
	w.Header().Set(requestIDHeader, id)
	r = r.WithContext(context.WithValue(r.Context(), requestIDKey{}, id))
	noted, began := &statusWriter{ResponseWriter: w}, time.Now()
	return noted, r, func() {
		// The route's pattern is kept, not the URL, which may hold a token or a search.
		route, status, took := cmp.Or(r.Pattern, "none"), cmp.Or(noted.status, http.StatusOK), time.Since(began)
		s.metrics.served(route, status, took)
		level := s.requestLevel()
		if status == http.StatusOK && (route == "GET /healthz" || route == "GET /metrics") {
			level = slog.LevelDebug
		}
		s.Log.Log(r.Context(), level, "request", "request", id, "route", route, "status", status, "ms", took.Milliseconds())
	}
}

// statusWriter notes a response's status.
type statusWriter struct {
	http.ResponseWriter
	status int
}

func (a *statusWriter) WriteHeader(status int) {
	a.status = cmp.Or(a.status, status)
	a.ResponseWriter.WriteHeader(status)
}

func (a *statusWriter) Flush() { _ = http.NewResponseController(a.ResponseWriter).Flush() }

// Unwrap lets a socket take over the connection.
func (a *statusWriter) Unwrap() http.ResponseWriter { return a.ResponseWriter }

var errDraining = fault.New(fault.ShuttingDown, "This server is shutting down. Connect again in a moment.")

func health(c *Call) (File, error) {
	if c.Server.Engine.Draining() {
		return File{}, errDraining
	}
	if err := c.Server.probe(c.Context()); err != nil {
		return File{}, fault.New(fault.NotSaved, "The database cannot be read.").Because(err)
	}
	return Text("text/plain", []byte("ok\n")), nil
}

func (s *Server) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	return s.Store.Ping(ctx)
}
