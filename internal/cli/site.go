package cli

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/server"
	"glassbox/web"
)

// drainTime is how long a shutdown waits for sockets and requests.
const drainTime = 3 * time.Second

// site is the lab, served on one listener.
type site struct {
	handler *server.Server
	http    *http.Server
	// origin has no path, and token is empty when no link signs anyone in.
	origin, token string
	// stopped gets the reason when serving ends.
	stopped chan error
}

func (a *app) serverOptions(cfg *config.Config, token string) server.Options {
	o := server.Options{
		Engine: a.engine, Store: a.store, Providers: a.providers, Web: web.Bundle(),
		Token: token, AllowedHosts: append(cfg.AllowedHosts, cfg.Addr), Log: a.log,
	}
	if a.coder != nil {
		o.Changes = a.coder
	}
	return o
}

func startSite(listener net.Listener, o server.Options) *site {
	host, port, _ := net.SplitHostPort(listener.Addr().String()) // a listener's own address is well formed
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	s := &site{handler: server.New(o), origin: "http://" + net.JoinHostPort(host, port), token: o.Token, stopped: make(chan error, 1)}
	if s.origin = cmp.Or(o.PublicURL, s.origin); o.Allowlist != nil {
		s.token = "" // the owner signs in at Cloudflare
	}
	s.http = &http.Server{
		Handler: s.handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(o.Log.Handler(), slog.LevelWarn),
	}
	go func() { s.stopped <- s.http.Serve(listener) }()
	return s
}

// link signs the owner in at a page, as often as it is opened.
func (s *site) link(page string) string {
	if s.token == "" {
		return s.origin + page
	}
	return s.origin + page + "?token=" + url.QueryEscape(s.token)
}

// linkOnce is a form of the link that works once, for places where others may read it.
func (s *site) linkOnce(page string) string {
	if s.token == "" {
		return s.origin + page
	}
	return s.origin + page + "?launch=" + s.handler.LaunchCode()
}

// show starts the browser at a page.
func (s *site) show(page string) error { return openBrowser(s.linkOnce(page)) }

// stop comes after the engine has closed, so that clients hear how their steps ended before their sockets close.
func (s *site) stop() {
	drain, cancel := context.WithTimeout(context.Background(), drainTime)
	defer cancel()
	s.handler.CloseSockets(drain)
	if s.http.Shutdown(drain) != nil {
		_ = s.http.Close()
	}
}
