// Package proxy stands between an agent and its provider, on loopback. It hands each model call to a handler, which may
// forward, hold, change or answer it, and passes everything else on untouched. It knows no session, and the agent's
// credential reaches nothing but the upstream.
package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"

	"glassbox/internal/core/foreign"
)

// Options are fixed when a Proxy starts.
type Options struct {
	Upstreams []Upstream
	// Spool is the folder that holds each call until it is Saved. With none, nothing is written.
	Spool string
	// Handle runs in a goroutine of its own for each model call. If it returns or panics with the client unanswered,
	// the client gets what was last forwarded, or else the call is forwarded as it came.
	Handle func(*Call)
	// Untouched, if set, is asked while a call's body arrives, which saves the call that time. Its answer is the Call's.
	Untouched func() bool
	// Offline forwards nothing, ever. It needs no Upstreams.
	Offline bool
	// Warn tells the person, once for each cause, of a call that could not be read or spooled.
	Warn func(string)
	Log  *slog.Logger
}

// Proxy is a listener on loopback.
type Proxy struct {
	options   Options
	url       string
	server    *http.Server
	transport *http.Transport
	spool     *spool
	working   sync.WaitGroup

	mu     sync.Mutex // guards what follows, and working's rise from zero
	closed bool
	passed []string
	warned []string
}

// remembered bounds how many different things Passed lists, and how many different warnings are given.
const remembered = 32

// Listen serves at addr, which is a port, a loopback host with a port, or empty for any free port.
func Listen(addr string, o Options) (*Proxy, error) {
	addr, err := loopbackAddress(addr)
	if err != nil {
		return nil, err
	}
	if o.Upstreams, err = checkUpstreams(o.Upstreams, o.Offline); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", addr)
	if err != nil {
		return nil, err
	}
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	p := &Proxy{options: o, url: "http://" + listener.Addr().String(), transport: newTransport()}
	p.spool = openSpool(o.Spool, p.warn)
	p.server = &http.Server{
		Handler:           http.HandlerFunc(p.serve),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          slog.NewLogLogger(o.Log.Handler(), slog.LevelDebug),
	}
	go func() {
		if err := p.server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			p.warn("The recorder stopped listening: " + err.Error())
		}
	}()
	return p, nil
}

// newTransport adds no header, and leaves it to the client how long an answer may take.
func newTransport() *http.Transport {
	through := httpproxy.FromEnvironment().ProxyFunc()
	return &http.Transport{
		Proxy:               func(r *http.Request) (*url.URL, error) { return through(r.URL) },
		DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		TLSHandshakeTimeout: 30 * time.Second,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		DisableCompression:  true,
		WriteBufferSize:     256 << 10,
		MaxIdleConnsPerHost: 8,
		IdleConnTimeout:     90 * time.Second,
	}
}

// URL has no slash at its end.
func (p *Proxy) URL() string { return p.url }

// Close hangs up on every client, and waits for the calls of Handle.
func (p *Proxy) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	_ = p.server.Close()
	p.working.Wait()
	p.transport.CloseIdleConnections()
	p.spool.close()
}

// Passed lists the first different requests that came and were not handled, as "GET /v1/models", with the reason in
// brackets for one that was refused or could not be read.
func (p *Proxy) Passed() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.passed)
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	arrived := time.Now()
	if !p.begin() {
		panic(http.ErrAbortHandler)
	}
	defer p.working.Done()
	// An answer that has no Content-Type is not given one.
	w.Header()["Content-Type"] = nil
	if status, why := forbidden(r); status != 0 {
		p.refuse(w, r, status, why)
		return
	}
	target, found := p.target(r.URL)
	if !found {
		p.refuse(w, r, http.StatusNotFound, "no upstream is set for this path")
		return
	}
	format, isCall := foreign.FormatOf(target.Path)
	switch {
	case isCall && r.Header.Get("Upgrade") != "" && r.Method == http.MethodGet:
		p.refuse(w, r, http.StatusUpgradeRequired, "model calls are recorded over HTTP, not over a WebSocket")
	case isCall && r.Method == http.MethodPost:
		p.serveCall(w, r, format, target, arrived)
	default:
		p.pass(w, r, target, "")
	}
}

func (p *Proxy) begin() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.working.Add(1)
	}
	return !p.closed
}

// refuse answers a request that is no model call. Every format's clients find the message in this shape.
func (p *Proxy) refuse(w http.ResponseWriter, r *http.Request, status int, why string) {
	p.note(r, why)
	w.Header().Set("X-Should-Retry", "false")
	writeFailure(w, foreign.Messages, status, "Glassbox did not pass this on: "+why+".")
}

func writeFailure(w http.ResponseWriter, f foreign.Format, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(foreign.Failure(f, false, message))
}

func (p *Proxy) note(r *http.Request, why string) {
	line := fmt.Sprintf("%.20s %.200s", r.Method, credentialsOf(r.Header, r.URL).blankText(r.URL.EscapedPath()))
	if why != "" {
		line = strings.TrimSpace(line) + " (" + why + ")"
	}
	p.remember(&p.passed, line)
}

func (p *Proxy) warn(message string) {
	if !p.remember(&p.warned, message) {
		return
	}
	p.options.Log.Warn(message)
	if p.options.Warn != nil {
		p.options.Warn(message)
	}
}

// remember reports whether it added the line.
func (p *Proxy) remember(list *[]string, line string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(*list) >= remembered || slices.Contains(*list, line) {
		return false
	}
	*list = append(*list, line)
	return true
}
