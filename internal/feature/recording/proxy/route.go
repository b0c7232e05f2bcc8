package proxy

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Upstream sends http://listener/PREFIX/rest to URL/rest. Prefix may be empty, and the longest that fits wins.
type Upstream struct {
	Prefix string
	URL    *url.URL
}

func loopbackAddress(addr string) (string, error) {
	if !strings.Contains(addr, ":") {
		addr = ":" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	switch {
	case err != nil:
		return "", err
	case host == "" || strings.EqualFold(host, "localhost"):
		host = "127.0.0.1"
	case !isLoopback(host):
		return "", fmt.Errorf("%s is not a loopback address: the recorder serves only this computer, so use one like 127.0.0.1:%s", host, port)
	}
	return net.JoinHostPort(host, port), nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// checkUpstreams gives a copy, longest prefix first, in which a prefix is empty or starts with its only outer slash.
func checkUpstreams(given []Upstream, offline bool) ([]Upstream, error) {
	var all []Upstream
	for _, u := range given {
		var fixed url.URL
		if u.URL != nil {
			fixed = *u.URL
		}
		if !offline && (fixed.Host == "" || fixed.Scheme != "http" && fixed.Scheme != "https") {
			return nil, errors.New("an upstream must be an address that starts with http:// or https://")
		}
		all = append(all, Upstream{strings.TrimSuffix("/"+strings.Trim(u.Prefix, "/"), "/"), &fixed})
	}
	if offline {
		all = append(all, Upstream{URL: new(url.URL)})
	}
	if len(all) == 0 {
		return nil, errors.New("the recorder has no upstream to forward to")
	}
	slices.SortStableFunc(all, func(a, b Upstream) int { return len(b.Prefix) - len(a.Prefix) })
	return all, nil
}

// forbidden gives the status and the reason with which to refuse a request, or zero.
// Sec-Fetch-Mode is no sign of a browser, since Node's fetch sends it.
func forbidden(r *http.Request) (status int, why string) {
	segments := strings.FieldsFunc(r.URL.Path, func(c rune) bool { return c == '/' || c == '\\' || c == ';' })
	switch {
	case !strings.HasPrefix(r.RequestURI, "/") || r.Method == http.MethodConnect:
		return http.StatusBadRequest, "the recorder is a base URL, not an HTTP proxy"
	case r.Header["Origin"] != nil || r.Header["Sec-Fetch-Site"] != nil:
		return http.StatusForbidden, "the recorder does not serve browsers"
	case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
		return http.StatusForbidden, "the recorder answers only to 127.0.0.1 and localhost"
	case slices.Contains(segments, ".."):
		return http.StatusBadRequest, "the path leaves the upstream's"
	}
	return 0, ""
}

// target keeps the path's escapes and the query as they were written.
func (p *Proxy) target(asked *url.URL) (*url.URL, bool) {
	for _, u := range p.options.Upstreams {
		rest, ok := strings.CutPrefix(asked.EscapedPath(), u.Prefix)
		if !ok || rest != "" && rest[0] != '/' {
			continue
		}
		base := strings.TrimSuffix(u.URL.EscapedPath(), "/")
		if u.Prefix != "" && (rest == "/messages" || rest == "/v1/messages") {
			// Vercel's SDK takes ANTHROPIC_BASE_URL to end in /v1, and Anthropic's own take it not to.
			base, rest = strings.TrimSuffix(base, "/v1"), "/v1/messages"
		}
		to := *u.URL
		to.RawPath = base + rest
		to.Path, _ = url.PathUnescape(to.RawPath) // both halves come from EscapedPath
		if to.RawQuery != "" && asked.RawQuery != "" {
			to.RawQuery += "&"
		}
		to.RawQuery += asked.RawQuery
		return &to, true
	}
	return nil, false
}
