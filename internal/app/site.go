package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"glassbox/internal/server"
	"glassbox/internal/server/cfaccess"
	"glassbox/web"
)

// drainTime is how long a shutdown waits for sockets and requests.
const drainTime = 3 * time.Second

// Site is the lab, served on one listener.
type Site struct {
	// Stopped gets the reason when serving ends.
	Stopped chan error

	handler *server.Server
	http    *http.Server
	// address has no path, and token is empty when no link signs anyone in.
	address, token string
}

// ServerOptions are those of a server for this app that nobody else can reach. An empty token turns sign-in off.
func (a *App) ServerOptions(token string) server.Options {
	o := server.Options{Engine: a.Engine, Store: a.Store, Providers: a.Providers, Features: a.Features, Web: web.Bundle(), Token: token, Log: a.Log}
	return o
}

// Serve serves the lab as the settings say, and does the features' background work, until the app closes.
func (a *App) Serve(ctx context.Context, listener net.Listener, ownerToken string, logRequests bool) *Site {
	cfg, o := a.Config, a.ServerOptions(ownerToken)
	o.Secret, o.LogRequests, o.AllowedHosts = ownerToken, logRequests, append([]string{cfg.Addr}, cfg.AllowedHosts...)
	o.PublicURL, o.LANAddress = cfg.Hosting.PublicURL, cfg.Hosting.LANAddress
	o.Listening, _ = netip.ParseAddrPort(listener.Addr().String()) // a listener's own address is well formed
	switch cfg.Auth {
	case "none":
		o.Token = ""
	case "access":
		o.Cloudflare = cfaccess.New(cfg.Hosting.Access, time.Now)
	}
	a.site = startSite(listener, o)
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { a.site.handler.Run(ctx) })
	a.stopRunning = func() { cancel(); running.Wait() }
	return a.site
}

// ServeLocally serves the lab, unless it is served already, until the app closes. It listens on a free port
// of loopback whatever the settings say, so it is never on a network and never in the way of glassbox serve.
func (a *App) ServeLocally(ctx context.Context) (*Site, error) {
	a.siteLock.Lock()
	defer a.siteLock.Unlock()
	if a.site == nil {
		token, err := a.OwnerToken(ctx)
		if err != nil {
			return nil, err
		}
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, fmt.Errorf("the lab could not be served: %w", err)
		}
		a.site = startSite(listener, a.ServerOptions(token))
	}
	return a.site, nil
}

func startSite(listener net.Listener, o server.Options) *Site {
	host, port, _ := net.SplitHostPort(listener.Addr().String()) // a listener's own address is well formed
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	s := &Site{handler: server.New(o), address: "http://" + net.JoinHostPort(host, port), token: o.Token, Stopped: make(chan error, 1)}
	if s.address = cmp.Or(o.PublicURL, s.address); o.Cloudflare != nil {
		s.token = "" // the owner signs in at Cloudflare
	}
	s.http = &http.Server{
		Handler: s.handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(o.Log.Handler(), slog.LevelWarn),
	}
	go func() { s.Stopped <- s.http.Serve(listener) }()
	return s
}

// Link signs the owner in at a page, as often as it is opened.
func (s *Site) Link(page string) string {
	if s.token == "" {
		return s.address + page
	}
	return s.address + page + "?token=" + url.QueryEscape(s.token)
}

// LinkOnce is a form of the link that works once, for places where others may read it.
func (s *Site) LinkOnce(page string) string {
	if s.token == "" {
		return s.address + page
	}
	return s.address + page + "?launch=" + s.handler.LaunchCode()
}

// stop comes after the engine has closed, so that clients hear how their steps ended before their sockets close.
func (s *Site) stop() {
	drain, cancel := context.WithTimeout(context.Background(), drainTime)
	defer cancel()
	s.handler.CloseSockets(drain)
	if s.http.Shutdown(drain) != nil {
		_ = s.http.Close()
	}
}

// Drain lets running steps and then requests end, for at most the limit. Meanwhile /healthz answers 503.
func (a *App) Drain(limit time.Duration) {
	a.Log.Info("draining", "steps", a.Engine.Stats().Running, "seconds", limit.Seconds())
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	a.Engine.Drain(ctx)
	_ = a.site.http.Shutdown(ctx) // close ends whatever is left
}
