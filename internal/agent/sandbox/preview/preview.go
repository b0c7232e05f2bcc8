// Package preview shows a server in the sandbox to the person's browser, on this computer's loopback.
//
// Its pages are the agent's work, and must have nothing of the lab's. Browsers share cookies between a host's ports, and a
// port's storage and service workers pass to whoever has the port next. So pages run only under a name that the lab never has.
package preview

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"
)

// Name is one that browsers take for loopback without asking anyone.
const Name = "preview.localhost"

// Page is one server's way out.
type Page struct {
	listener net.Listener
	dial     func() (net.Conn, error)
}

// Listen takes a free port, never the server's own, which the person's programs may take for a service of theirs.
func Listen(dial func() (net.Conn, error)) (*Page, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	return &Page{listener, dial}, err
}

// URL is the address to open.
func (p *Page) URL() string {
	_, port, _ := net.SplitHostPort(p.listener.Addr().String())
	return "http://" + Name + ":" + port
}

// Serve passes on requests and WebSockets until ctx ends, and then closes them all.
func (p *Page) Serve(ctx context.Context) {
	quiet := log.New(io.Discard, "", 0)
	transport := &http.Transport{DisableCompression: true, DialContext: func(context.Context, string, string) (net.Conn, error) { return p.dial() }}
	defer transport.CloseIdleConnections()
	proxy := &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: quiet,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.RawQuery = "http", Name, r.In.URL.RawQuery
			if nameOf(r.In) != Name {
				r.Out.Header.Del("Cookie")
			}
		},
		ModifyResponse: func(r *http.Response) error {
			if nameOf(r.Request) != Name {
				r.Header.Del("Set-Cookie")
				r.Header.Del("Clear-Site-Data")
				r.Header.Set("Content-Security-Policy", "sandbox")
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			http.Error(w, "The server in the sandbox did not answer in HTTP. It may be restarting.", http.StatusBadGateway)
		},
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, ErrorLog: quiet, BaseContext: func(net.Listener) context.Context { return ctx }}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The other two names are for programs such as curl, which may not know the first.
		switch name := nameOf(r); {
		case name == Name:
			proxy.ServeHTTP(w, r)
		case name != "localhost" && name != "127.0.0.1":
			http.Error(w, "Open "+p.URL()+" instead.", http.StatusMisdirectedRequest)
		case r.Header.Get("Sec-Fetch-Mode") == "navigate":
			http.Redirect(w, r, "http://"+Name+r.Host[len(name):]+r.URL.RequestURI(), http.StatusTemporaryRedirect)
		default:
			proxy.ServeHTTP(finalOnly{w}, r)
		}
	})
	go func() { _ = server.Serve(p.listener) }() // it ends only by being closed
	<-ctx.Done()
	_, _ = server.Close(), p.listener.Close()
}

func nameOf(r *http.Request) string { return strings.ToLower((&url.URL{Host: r.Host}).Hostname()) }

// finalOnly drops early hints, whose headers ModifyResponse never sees.
type finalOnly struct{ http.ResponseWriter }

func (w finalOnly) WriteHeader(status int) {
	if status >= http.StatusOK {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w finalOnly) Unwrap() http.ResponseWriter { return w.ResponseWriter }
