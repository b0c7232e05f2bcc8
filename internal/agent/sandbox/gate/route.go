package gate

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

const dialTime = 30 * time.Second

// route is an approved way to a host: by exactly these addresses, or else through the person's own proxy.
type route struct {
	Host
	addresses []netip.Addr
	upstream  *url.URL
}

var errRefused = errors.New("it is not an approved host")

// Upstream reads the person's proxy settings.
func Upstream(variables map[string]string) func(*url.URL) (*url.URL, error) {
	either := func(name string) string { return cmp.Or(variables[strings.ToLower(name)], variables[name]) }
	all := either("ALL_PROXY")
	return (&httpproxy.Config{HTTPProxy: cmp.Or(either("HTTP_PROXY"), all), HTTPSProxy: cmp.Or(either("HTTPS_PROXY"), all), NoProxy: either("NO_PROXY")}).ProxyFunc()
}

// route has the name approved before it is looked up, since a look-up carries a message too.
// The addresses that it judges are the ones that are dialled, so a second answer changes nothing.
func (g *Gate) route(ctx context.Context, scheme string, h Host) (r route, err error) {
	r.Host = h
	ips, via := h.fixed(), ""
	if ips == nil || g.public(ips[0]) {
		if !g.permits(ctx, Request{Host: h, Registry: isRegistry(h, g.Mirrors)}) {
			return r, errRefused
		}
	}
	if r.upstream, err = g.Upstream(&url.URL{Scheme: scheme, Host: h.address()}); err != nil {
		return r, errors.New("the person's proxy setting cannot be read") // err would repeat its password
	}
	if ips == nil {
		// Behind a proxy, this computer often cannot look up the internet's names.
		if ips, err = g.resolve(ctx, h.Name); len(ips) == 0 && r.upstream != nil {
			return r, nil
		} else if len(ips) == 0 {
			return r, fmt.Errorf("its name could not be looked up: %w", err)
		}
		via = h.Name
	}
	var private []Request
	for _, ip := range ips {
		if ip = ip.Unmap(); g.public(ip) {
			r.addresses = append(r.addresses, ip)
		} else {
			private = append(private, Request{Host: Host{ip.String(), h.Port}, Private: true, Via: via})
		}
	}
	// The person's proxy would choose among the addresses itself.
	if private != nil {
		r.upstream = nil
	}
	if r.addresses != nil {
		return r, nil
	}
	wanted := private[0]
	for _, other := range private {
		if other.CoveredBy(g.Approved()) {
			wanted = other
			break
		}
	}
	if !g.permits(ctx, wanted) {
		return r, errRefused
	}
	r.addresses = wanted.fixed()
	return r, nil
}

func (g *Gate) permits(ctx context.Context, r Request) bool {
	return r.CoveredBy(g.Approved()) || g.Ask(ctx, r)
}

func (g *Gate) public(ip netip.Addr) bool {
	if g.isPublic != nil {
		return g.isPublic(ip)
	}
	return Public(ip)
}

func (g *Gate) resolve(ctx context.Context, name string) ([]netip.Addr, error) {
	if g.lookUp != nil {
		return g.lookUp(name)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
}

func (r route) dial(ctx context.Context) (conn net.Conn, err error) {
	ctx, cancel := context.WithTimeout(ctx, dialTime)
	defer cancel()
	if r.upstream != nil {
		return r.dialUpstream(ctx)
	}
	for i, ip := range r.addresses {
		dialer := net.Dialer{}
		if i < len(r.addresses)-1 {
			dialer.Timeout = 3 * time.Second // a family with no route must leave time for the other
		}
		if conn, err = dialer.DialContext(ctx, "tcp", netip.AddrPortFrom(ip, r.Port).String()); err == nil {
			break
		}
	}
	return conn, err
}

func (r route) dialUpstream(ctx context.Context) (net.Conn, error) {
	via := r.upstream
	if strings.HasPrefix(via.Scheme, "socks") {
		socks, err := proxy.FromURL(via, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", r.address())
	}
	dial, port := (&net.Dialer{}).DialContext, "80"
	if via.Scheme == "https" {
		dial, port = (&tls.Dialer{}).DialContext, "443"
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), port)))
	if err != nil {
		return nil, fmt.Errorf("the person's proxy did not answer: %w", err)
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: r.address()}, Host: r.address(), Header: http.Header{}}
	if password, _ := via.User.Password(); via.User != nil {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(via.User.Username()+":"+password)))
	}
	var response *http.Response
	answer := bufio.NewReader(conn)
	if err = request.Write(conn); err == nil {
		response, err = http.ReadResponse(answer, request) //nolint:bodyclose // its body is the tunnel
	}
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the person's proxy answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return buffered{conn, answer}, nil
}
