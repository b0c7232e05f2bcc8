package proxy

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestItListensOnLoopbackOnly(t *testing.T) {
	for _, addr := range []string{"", "0", ":0", "localhost:0", "127.0.0.1:0"} {
		p, err := Listen(addr, Options{Offline: true})
		must(t, err)
		holds(t, p.URL(), "http://127.0.0.1:", true)
		p.Close()
	}
	for _, addr := range []string{"0.0.0.0:0", "[::]:0", "192.0.2.1:0", "localhost.example:0"} {
		_, err := loopbackAddress(addr)
		holds(t, fmt.Sprint(err), "not a loopback address", true)
	}
	_, err := Listen("", Options{Upstreams: []Upstream{{URL: &url.URL{Path: "localhost/v1"}}}})
	holds(t, fmt.Sprint(err), "starts with http://", true)
}

func TestBrowsersAreRefusedAndAgentsAreNot(t *testing.T) {
	p := start(t, unreachable(t), Options{Handle: func(*Call) { t.Error("a browser's call was handled") }})
	for _, pair := range [][]string{{"Origin", "null"}, {"Origin", p.URL()}, {"Sec-Fetch-Site", "none"}, {"Host", "rebound.example"}, {"Host", "127.0.0.1.example:80"}} {
		equal(t, post(t, p.URL()+chatPath, whole, pair...).StatusCode, http.StatusForbidden)
		equal(t, send(t, http.MethodGet, p.URL()+"/v1/models", "", pair...).StatusCode, http.StatusForbidden)
	}
	holds(t, p.Passed()[0], "POST /v1/chat/completions (the recorder does not serve browsers)", true)

	p = start(t, says("ok"), Options{})
	for _, pair := range [][]string{{"Sec-Fetch-Mode", "cors"}, {"Anthropic-Dangerous-Direct-Browser-Access", "true"}, {"Host", "localhost:1"}, {"Host", "[::1]"}} {
		equal(t, post(t, p.URL()+chatPath, whole, pair...).text(t), "ok")
	}
}

func TestNothingLeavesTheFixedUpstreams(t *testing.T) {
	fixed, other := upstreamAt(t, unreachable(t)), upstreamAt(t, unreachable(t))
	p := start(t, nil, Options{Upstreams: []Upstream{{"one", fixed.JoinPath("/inner")}}})
	for line, want := range map[string]int{
		"POST " + other.String() + "/one" + chatPath: 400,
		"CONNECT " + other.Host:                      400,
		"GET /one/../outer":                          400,
		"GET /one/%2e%2E/outer":                      400,
		"GET /one/a%2f..%2f..%2fouter":               400,
		"GET /one/..%5couter":                        400,
		"GET /one/..;/outer":                         400,
		"GET //" + other.Host + "/one":               404,
		"GET /one@" + other.Host:                     404,
		"GET /oneself":                               404,
	} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(p.URL(), "http://"))
		must(t, err)
		fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n", line)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		must(t, err)
		if response.StatusCode != want {
			t.Errorf("%s got %d, want %d", line, response.StatusCode, want)
		}
		conn.Close()
		response.Body.Close()
	}
}

func TestPathsReachTheirUpstreamAsWritten(t *testing.T) {
	at := upstreamAt(t, func(w http.ResponseWriter, r *http.Request) { flush(w, r.RequestURI) })
	under := func(rest string) *url.URL { u, _ := url.Parse(at.String() + rest); return u }
	p := start(t, nil, Options{Upstreams: []Upstream{{"", under("/any/")}, {"a", at}, {"/a/b/", under("/v1")}, {"azure", under("/d?api-version=1")}}})
	for asked, want := range map[string]string{
		"/a/v1/messages?beta=true":      "/v1/messages?beta=true",
		"/a/messages":                   "/v1/messages",
		"/a/b/messages":                 "/v1/messages",
		"/a/b/v1/messages":              "/v1/messages",
		"/messages":                     "/any/messages",
		"/a/files/x%2Fy?z=1;y=%zz&a=+b": "/files/x%2Fy?z=1;y=%zz&a=+b",
		"/azure/chat/completions?x=1":   "/d/chat/completions?api-version=1&x=1",
	} {
		equal(t, post(t, p.URL()+asked, whole).text(t), want)
	}
}

func TestHeadersAndErrorsPassUntouched(t *testing.T) {
	for _, path := range []string{chatPath, "/v1/messages/count_tokens"} {
		for _, status := range []int{http.StatusOK, http.StatusTemporaryRedirect, http.StatusTooManyRequests} {
			got := make(chan http.Header, 1)
			p := start(t, func(w http.ResponseWriter, r *http.Request) {
				got <- r.Header
				w.Header()["Content-Type"] = nil
				w.Header()["Set-Cookie"] = []string{"a=1", "b=2"}
				w.Header().Set("Location", "/elsewhere")
				w.Header().Set("Date", "then")
				w.WriteHeader(status)
				_, _ = io.Copy(w, r.Body)
			}, Options{})
			a := post(t, p.URL()+path, "<html>", "X-Api-Key", key, "Forwarded", "for=me", "Connection", "X-Hop", "X-Hop", "1")
			equal(t, <-got, http.Header{"X-Api-Key": {key}, "Forwarded": {"for=me"}, "Content-Length": {"6"}})
			equal(t, a.StatusCode, status)
			equal(t, a.Header, http.Header{"Set-Cookie": {"a=1", "b=2"}, "Location": {"/elsewhere"}, "Date": {"then"}, "Content-Length": {"6"}})
			equal(t, a.text(t), "<html>")
		}
	}
}

func TestThePersonsOwnProxyIsUsed(t *testing.T) {
	asked := make(chan string, 1)
	t.Setenv("HTTPS_PROXY", upstreamAt(t, func(w http.ResponseWriter, r *http.Request) {
		asked <- r.Method + " " + r.Host
		w.WriteHeader(http.StatusForbidden)
	}).String())
	t.Setenv("NO_PROXY", "")
	t.Setenv("no_proxy", "")
	p := start(t, nil, Options{Upstreams: []Upstream{{URL: &url.URL{Scheme: "https", Host: "provider.invalid"}}}})
	holds(t, post(t, p.URL()+chatPath, whole).text(t), "could not reach provider.invalid", true)
	equal(t, <-asked, "CONNECT provider.invalid:443")
}

func TestAWebSocketForModelCallsIsToldToUseHTTP(t *testing.T) {
	p := start(t, unreachable(t), Options{})
	equal(t, send(t, http.MethodGet, p.URL()+"/v1/responses", "", "Connection", "Upgrade", "Upgrade", "websocket").StatusCode, http.StatusUpgradeRequired)
}

func TestOfflineForwardsNothing(t *testing.T) {
	handle, calls := watcher()
	p := start(t, unreachable(t), Options{Offline: true, Handle: handle})
	equal(t, send(t, http.MethodGet, p.URL()+"/v1/models?key="+key, "").StatusCode, http.StatusNotFound)
	holds(t, post(t, p.URL()+"/v1internal:loadCodeAssist", "{}").text(t), "cloudaicompanionProject", true)
	a := post(t, p.URL()+chatPath, whole)
	equal(t, a.StatusCode, http.StatusBadRequest)
	holds(t, a.text(t), "a replay reaches no provider", true)
	equal(t, (<-calls).status, 0)
	equal(t, p.Passed(), []string{"GET /v1/models (a replay reaches no provider)"})
}
