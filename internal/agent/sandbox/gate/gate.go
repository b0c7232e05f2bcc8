// Package gate is the proxy, outside the sandbox, through which a command reaches the hosts that the person approves.
package gate

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"sync"
	"time"
)

// maxConnections keeps one command from using up this process's files.
const maxConnections = 256

// Keeper decides for one command. Its methods are called concurrently.
type Keeper interface {
	// Approved lists what needs no question, as ParseApproval gives it.
	Approved() []string
	// Ask decides on anything else, and may take minutes.
	Ask(context.Context, Request) bool
	// Failed is told why an approved host was not reached, which few programs would print.
	Failed(Host, error)
}

// Gate serves one command.
type Gate struct {
	Keeper
	// Upstream gives the person's own proxy for an address, or nil.
	Upstream func(*url.URL) (*url.URL, error)
	Mirrors  []Host
	// Inside, if set, dials the sandbox's own loopback, where a server comes before this computer's.
	Inside func(netip.AddrPort) (net.Conn, error)

	// Tests set these.
	lookUp   func(name string) ([]netip.Addr, error)
	isPublic func(netip.Addr) bool
}

type dialKey struct{}

// way is how one request's host is reached.
type way struct {
	dial     func(context.Context) (net.Conn, error)
	upstream *url.URL
}

// Serve answers HTTP and CONNECT requests until ctx ends, and then closes every connection.
func (g *Gate) Serve(ctx context.Context, listener net.Listener) {
	quiet := log.New(io.Discard, "", 0)
	wayOf := func(ctx context.Context) way { return ctx.Value(dialKey{}).(way) }
	transport := &http.Transport{
		// A kept connection could serve a request that was routed another way.
		DisableKeepAlives: true, DisableCompression: true,
		Proxy: func(r *http.Request) (*url.URL, error) { return wayOf(r.Context()).upstream, nil },
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			if way := wayOf(ctx); way.upstream == nil {
				return way.dial(ctx)
			}
			return (&net.Dialer{Timeout: dialTime}).DialContext(ctx, network, address)
		},
	}
	handle := func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			r.URL.Scheme = "https"
		}
		host, ok := HostOf(r.URL)
		if !ok {
			http.Error(w, "Glassbox's proxy needs a host's name or address.", http.StatusBadRequest)
			return
		}
		fail := func(w http.ResponseWriter, _ *http.Request, err error) {
			status := http.StatusForbidden
			if !errors.Is(err, errRefused) {
				if status = http.StatusBadGateway; r.Context().Err() == nil {
					g.Failed(host, err)
				}
			}
			http.Error(w, fmt.Sprintf("Glassbox did not reach %s: %v.", host, err), status)
		}
		way, done, err := g.way(ctx, r.URL.Scheme, host)
		defer done()
		if err == nil && r.Method == http.MethodConnect {
			err = tunnel(ctx, w, way)
		} else if err == nil {
			(&httputil.ReverseProxy{
				Rewrite:   func(p *httputil.ProxyRequest) { p.Out.URL.RawQuery = p.In.URL.RawQuery },
				Transport: transport, FlushInterval: -1, ErrorHandler: fail, ErrorLog: quiet,
			}).ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), dialKey{}, way)))
		}
		if err != nil {
			fail(w, r, err)
		}
	}
	server := &http.Server{Handler: http.HandlerFunc(handle), ReadHeaderTimeout: time.Minute, ErrorLog: quiet, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	_ = server.Serve(limit(ctx, listener)) // it ends only by being closed
}

func (g *Gate) way(ctx context.Context, scheme string, h Host) (_ way, done func(), err error) {
	if _, loopback := h.Loopback(); loopback && g.Inside != nil {
		for _, ip := range h.fixed() {
			if conn, err := g.Inside(netip.AddrPortFrom(ip, h.Port)); err == nil {
				return way{dial: func(context.Context) (net.Conn, error) { return conn, nil }}, func() { _ = conn.Close() }, nil
			}
		}
	}
	r, err := g.route(ctx, scheme, h)
	return way{r.dial, r.upstream}, func() {}, err
}

func tunnel(ctx context.Context, w http.ResponseWriter, way way) error {
	far, err := way.dial(ctx)
	if err != nil {
		return err
	}
	defer far.Close()
	near, sent, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	defer near.Close()
	if _, err := io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n"); err == nil {
		join(ctx, buffered{near, sent.Reader}, far)
	}
	return nil
}

// Forward passes each connection on to one address of this computer's, if that is approved, until ctx ends.
// It serves programs that use no proxy for loopback, or speak no HTTP.
func (g *Gate) Forward(ctx context.Context, listener net.Listener, to netip.AddrPort) {
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	host, limited := Host{to.Addr().String(), to.Port()}, limit(ctx, listener)
	for near, err := limited.Accept(); err == nil; near, err = limited.Accept() {
		go func(near net.Conn) {
			defer near.Close()
			if !g.permits(ctx, Request{Host: host, Private: true}) {
				return
			}
			far, err := route{Host: host, addresses: host.fixed()}.dial(ctx)
			if err != nil {
				g.Failed(host, err)
				return
			}
			defer far.Close()
			join(ctx, near, far)
		}(near)
	}
}

// join copies both ways until both have ended, or ctx has.
func join(ctx context.Context, a, b net.Conn) {
	defer context.AfterFunc(ctx, func() { _, _ = a.Close(), b.Close() })()
	var both sync.WaitGroup
	for _, pair := range [][2]net.Conn{{a, b}, {b, a}} {
		both.Go(func() {
			if _, err := io.Copy(pair[0], pair[1]); err != nil || closeWrite(pair[0]) != nil {
				_ = pair[0].Close()
			}
		})
	}
	both.Wait()
}

func closeWrite(conn net.Conn) error {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return errors.ErrUnsupported
}

// buffered is a connection of which some has been read ahead.
type buffered struct {
	net.Conn
	ahead *bufio.Reader
}

func (b buffered) Read(p []byte) (int, error) { return b.ahead.Read(p) }

func (b buffered) CloseWrite() error { return closeWrite(b.Conn) }

// limit is netutil.LimitListener, but its connections can still be half closed.
func limit(ctx context.Context, l net.Listener) net.Listener {
	return limited{l, ctx.Done(), make(chan struct{}, maxConnections)}
}

type limited struct {
	net.Listener
	ended <-chan struct{}
	slots chan struct{}
}

func (l limited) Accept() (net.Conn, error) {
	select {
	case l.slots <- struct{}{}:
	case <-l.ended:
		return nil, net.ErrClosed
	}
	release := sync.OnceFunc(func() { <-l.slots })
	conn, err := l.Listener.Accept()
	if err != nil {
		release()
		return nil, err
	}
	return &counted{conn, release}, nil
}

type counted struct {
	net.Conn
	release func()
}

func (c *counted) Close() error {
	defer c.release()
	return c.Conn.Close()
}

func (c *counted) CloseWrite() error { return closeWrite(c.Conn) }
