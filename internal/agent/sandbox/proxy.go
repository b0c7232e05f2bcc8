package sandbox

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"glassbox/internal/agent/sandbox/gate"
)

var anyLoopbackPort = netip.MustParseAddrPort("127.0.0.1:0")

// listenFor opens a listener that a command reaches at an address of its loopback.
type listenFor func(at netip.AddrPort) (net.Listener, error)

func listenOnHost(netip.AddrPort) (net.Listener, error) {
	return net.Listen("tcp4", anyLoopbackPort.String())
}

// prepareNetwork gives a command its proxy, if it is to have one, and what it needs of the person's settings.
func (l *local) prepareNetwork(p *runSpec) {
	m := l.mirrors()
	// Without mounts, Cargo finds the person's settings above the workspace, and gives up if it cannot read them.
	if file := m.cargoFile; file != "" && l.jail.describe().Name != Bubblewrap && p.view.at(file) == hidden && !withinAny(file, l.policy.Hidden) {
		p.view[file] = readable
	}
	if !p.Network && p.Keeper == nil {
		return
	}
	if m.pip != "" && l.host.vars["PIP_INDEX_URL"] == "" {
		p.env["PIP_INDEX_URL"] = m.pip
	}
	if l.passAuthorities(p); !p.Network {
		p.gate = &gate.Gate{Keeper: p.Keeper, Upstream: gate.Upstream(l.host.vars), Mirrors: m.hosts(p.env)}
	}
}

// openGate serves the command's proxy until ctx ends, and tells programs where it is.
func (p *runSpec) openGate(ctx context.Context, listen listenFor) (netip.AddrPort, error) {
	listener, err := listen(anyLoopbackPort)
	if err != nil {
		return netip.AddrPort{}, notStarted(err)
	}
	go p.gate.Serve(ctx, listener)
	at := listener.Addr().(*net.TCPAddr).AddrPort()
	for name := range strings.FieldsSeq(`HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy
		npm_config_proxy npm_config_https_proxy YARN_HTTP_PROXY YARN_HTTPS_PROXY PIP_PROXY CARGO_HTTP_PROXY`) {
		p.env[name] = "http://" + at.String()
	}
	p.env["NODE_USE_ENV_PROXY"] = "1"
	// Java reads no such variable, and Maven 3.9 must be told to read Java's.
	p.env["JAVA_TOOL_OPTIONS"] += fmt.Sprintf(" -Dhttp.proxyHost=%s -Dhttp.proxyPort=%d -Dhttps.proxyHost=%[1]s -Dhttps.proxyPort=%[2]d"+
		" -Daether.connector.http.useSystemProperties=true", at.Addr(), at.Port())
	return at, nil
}

// forwardServices puts the approved services of this computer's loopback at their own addresses in the command's,
// and the person's mirrors there too, about which the gate asks. A port that a job has taken stays the job's.
func (p *runSpec) forwardServices(ctx context.Context, listen listenFor) {
	hosts := slices.Clone(p.gate.Mirrors)
	for _, approval := range p.Approved {
		if h, ok := gate.HostOf(&url.URL{Host: approval}); ok {
			hosts = append(hosts, h)
		}
	}
	services := map[netip.AddrPort]bool{}
	for _, h := range hosts {
		if at, ok := h.Loopback(); ok {
			services[at] = true
		}
	}
	for at := range services {
		if listener, err := listen(at); err == nil {
			go p.gate.Forward(ctx, listener, at)
		}
	}
}

// authorities name the certificates that the person trusts, which a proxy or a mirror of theirs may need.
var authorities = strings.Fields("SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PIP_CERT GIT_SSL_CAINFO CARGO_HTTP_CAINFO")

// passAuthorities leaves out what the command cannot read, since that would break every connection.
func (l *local) passAuthorities(p *runSpec) {
	for _, name := range authorities {
		if path := l.host.place(name, ""); path != "" && p.view.at(realPath(path)) != hidden {
			p.env[name] = realPath(path)
		}
	}
}
