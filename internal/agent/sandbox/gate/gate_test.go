//go:build linux

package gate

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Two addresses of loopback play the internet and this computer, so that nothing else is ever dialled.
var internet, computer = netip.MustParseAddr("127.0.0.2"), netip.MustParseAddr("127.0.0.1")

// person refuses whatever they are asked, and keeps a list of all that happened.
type person struct {
	approved []string
	mu       sync.Mutex
	events   []string
}

func (p *person) Approved() []string { return p.approved }

func (p *person) Ask(_ context.Context, r Request) bool {
	p.saw("asked " + strings.TrimSpace(r.Approval()+" "+r.Via))
	return false
}

func (p *person) Failed(h Host, err error) { p.saw(fmt.Sprint("failed ", h, ": ", err)) }

func (p *person) saw(event string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events = append(p.events, event)
}

func listen(t *testing.T, at string) net.Listener {
	listener, err := net.Listen("tcp", at)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// fetch gets a page through the gate, by a plain request or through a tunnel.
func fetch(t *testing.T, g *Gate, host string, tunnelled bool) string {
	listener := listen(t, "127.0.0.1:0")
	go g.Serve(t.Context(), listener)
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	request := "GET http://%s/ HTTP/1.0\r\n\r\n"
	if tunnelled {
		request = "CONNECT %s HTTP/1.0\r\n\r\nGET / HTTP/1.0\r\n\r\n"
	}
	fmt.Fprintf(conn, request, host)
	answer, _ := io.ReadAll(conn)
	return string(answer)
}

func TestANameIsApprovedFirstAndThenTheAddressThatIsDialled(t *testing.T) {
	far := listen(t, internet.String()+":0")
	port := fmt.Sprint(far.Addr().(*net.TCPAddr).Port)
	near := listen(t, computer.String()+":"+port)
	for name, listener := range map[string]net.Listener{"the internet": far, "this computer": near} {
		go func() {
			_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "reached "+name) }))
		}()
	}
	for _, c := range []struct{ approved, host, want string }{
		{"a.test:P", "a.test:P", "looked up a.test, reached the internet"},
		{"a.test:P", "A.Test.:P", "looked up a.test, reached the internet"},
		{"a.test:P", "b.test:P", "asked b.test:P"},
		{"a.test", "a.test:P", "asked a.test:P"},
		{"*.test:P", "a.test:P", "looked up a.test, reached the internet"},
		{"*.a.test:P", "aa.test:P", "asked aa.test:P"},
		{"registries", "mirror.test:P", "looked up mirror.test, reached the internet"},
		{"registries", "a.test:P", "asked a.test:P"},
		{"home.test:P", "home.test:P", "looked up home.test, asked 127.0.0.1:P home.test"},
		{"* registries *.1:P 127.0.0.1:1", "home.test:P", "looked up home.test, asked 127.0.0.1:P home.test"},
		{"mapped.test:P", "mapped.test:P", "looked up mapped.test, asked 127.0.0.1:P mapped.test"},
		{"home.test:P 127.0.0.1:P", "home.test:P", "looked up home.test, reached this computer"},
		{"127.0.0.1:P", "home.test:P", "asked home.test:P"},
		{"both.test:P", "both.test:P", "looked up both.test, reached the internet"},
		{"fickle.test:P", "fickle.test:P", "looked up fickle.test, reached the internet"},
		{"*", "localhost:P", "asked 127.0.0.1:P"},
		{"*", "[::ffff:127.0.0.1]:P", "asked 127.0.0.1:P"},
		{"127.0.0.1:P", "app.localhost:P", "reached this computer"},
		{"*", "0x7f.1:P", ""},
		{"*", "unknown.test:P", "looked up unknown.test, failed unknown.test:P: its name could not be looked up: EOF"},
	} {
		for _, tunnelled := range []bool{false, true} {
			p := &person{approved: strings.Fields(strings.ReplaceAll(c.approved, "P", port))}
			names := map[string][]netip.Addr{
				"a.test": {internet}, "mirror.test": {internet}, "fickle.test": {internet}, "both.test": {computer, internet},
				"home.test": {computer}, "mapped.test": {netip.AddrFrom16(computer.As16())},
			}
			g := &Gate{Keeper: p, Upstream: Upstream(nil), isPublic: func(ip netip.Addr) bool { return ip == internet }, lookUp: func(name string) ([]netip.Addr, error) {
				p.saw("looked up " + name)
				defer func() { names["fickle.test"] = []netip.Addr{computer} }()
				return names[name], io.EOF
			}}
			g.Mirrors = []Host{{"mirror.test", far.Addr().(*net.TCPAddr).AddrPort().Port()}}
			answer := fetch(t, g, strings.ReplaceAll(c.host, "P", port), tunnelled)
			if i := strings.Index(answer, "reached "); i >= 0 {
				p.saw(answer[i:])
			}
			if got := strings.ReplaceAll(strings.Join(p.events, ", "), port, "P"); got != c.want {
				t.Errorf("with %q approved, %s (tunnelled: %v): %q, want %q", c.approved, c.host, tunnelled, got, c.want)
			}
		}
	}
}

func TestThePersonsProxyCarriesOnlyApprovedPublicHosts(t *testing.T) {
	p := &person{approved: []string{"a.test", "unknown.test", "home.test"}}
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic bWU6cHc=" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		p.saw(r.Method + " " + r.Host)
		w.Header().Set("Connection", "close")
		fmt.Fprint(w, "by the proxy")
	}))
	defer upstream.Close()
	g := &Gate{Keeper: p, isPublic: func(ip netip.Addr) bool { return ip == internet }, lookUp: func(name string) ([]netip.Addr, error) {
		return map[string][]netip.Addr{"a.test": {internet}, "home.test": {computer}}[name], nil
	}}
	g.Upstream = Upstream(map[string]string{"ALL_PROXY": "http://me:pw@" + upstream.Listener.Addr().String(), "no_proxy": "direct.test"})
	for _, host := range []string{"a.test:80", "unknown.test:80", "b.test:80", "home.test:80"} {
		for _, tunnelled := range []bool{false, true} {
			if answer := fetch(t, g, host, tunnelled); strings.Contains(answer, "by the proxy") == (host == "b.test:80" || host == "home.test:80") {
				t.Errorf("%s gave %q", host, answer)
			}
		}
	}
	want := "GET a.test:80, CONNECT a.test:80, GET unknown.test:80, CONNECT unknown.test:80, asked b.test, asked 127.0.0.1:80 home.test"
	if got := strings.Join(slices.Compact(p.events), ", "); got != want {
		t.Errorf("got %s", got)
	}
	if via, _ := g.Upstream(&url.URL{Scheme: "https", Host: "direct.test:443"}); via != nil {
		t.Error("no_proxy was passed over")
	}
}

func TestApprovalsAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		" Example.COM. ": "example.com", "https://example.com/": "example.com", "example.com:443": "example.com", "example.com:8443": "example.com:8443",
		"*.example.com": "*.example.com", "*": "*", "Registries": "registries", "localhost:5432": "127.0.0.1:5432", "http://localhost": "127.0.0.1:80",
		"[::1]:80": "[::1]:80", "10.0.0.5:443": "10.0.0.5:443", "192.0.3.1": "192.0.3.1",
		"": "", "localhost": "", "10.0.0.5": "", "10.0.0.0/8": "", "example.com/path": "", "me@example.com": "", "a b": "", "ex*.com": "", "*.0.0.1:80": "",
		"example.com:0": "", "example.com:70000": "", "exämple.com": "", "2130706433": "",
	} {
		if got, err := ParseApproval(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q, %v", typed, got, err)
		}
	}
}

func TestEveryListedRegistryIsKnownOnTheWebsPortsOnly(t *testing.T) {
	for _, line := range strings.Split(registries, "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		if !hostName().MatchString(line) || !isRegistry(Host{line, 443}, nil) || isRegistry(Host{line, 22}, nil) || isRegistry(Host{"a" + line, 443}, nil) {
			t.Errorf("%q is misjudged", line)
		}
	}
}
