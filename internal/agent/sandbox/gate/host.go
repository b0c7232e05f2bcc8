package gate

import (
	_ "embed"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"glassbox/internal/base/lazy"
)

// Beside a host's own name, an approval can be one of these, or "*." and a domain.
const (
	AnyPublic  = "*"
	Registries = "registries"
)

//go:embed registries.txt
var registries string

// Host is a name or an address, in one spelling, and a port.
type Host struct {
	Name string
	Port uint16
}

// A last label that starts with a digit would let some resolvers read the name as an address, such as 0x7f.1.
var hostName = lazy.Regexp(`^([a-z0-9_-]{1,63}\.)*[a-z][a-z0-9_-]{0,62}$`)

// HostOf reads the host of a URL, whose scheme gives the port if it has none.
func HostOf(u *url.URL) (h Host, ok bool) {
	h = Host{strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), map[string]uint16{"http": 80, "https": 443}[u.Scheme]}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if h.Port = uint16(port); err != nil {
			return h, false
		}
	}
	if ip, err := netip.ParseAddr(h.Name); err == nil {
		return Host{ip.Unmap().String(), h.Port}, h.Port != 0 && ip.Zone() == ""
	}
	return h, h.Port != 0 && len(h.Name) <= 253 && hostName().MatchString(h.Name)
}

func (h Host) address() string { return net.JoinHostPort(h.Name, strconv.Itoa(int(h.Port))) }

func (h Host) onWebPort() bool { return h.Port == 80 || h.Port == 443 }

// String leaves out the web's two ports, which a bare name stands for.
func (h Host) String() string {
	if h.onWebPort() && !strings.Contains(h.Name, ":") {
		return h.Name
	}
	return h.address()
}

// fixed gives the addresses of a host that needs no resolver.
func (h Host) fixed() []netip.Addr {
	if ip, err := netip.ParseAddr(h.Name); err == nil {
		return []netip.Addr{ip}
	} else if h.Name == "localhost" || strings.HasSuffix(h.Name, ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	}
	return nil
}

// Loopback gives the host's address if it is this computer's loopback.
func (h Host) Loopback() (netip.AddrPort, bool) {
	if ips := h.fixed(); ips != nil && ips[0].IsLoopback() {
		return netip.AddrPortFrom(ips[0], h.Port), true
	}
	return netip.AddrPort{}, false
}

// ParseApproval reads what a person allows, and gives it in the spelling that Request.CoveredBy takes.
func ParseApproval(text string) (string, error) {
	typed := strings.ToLower(strings.TrimSpace(text))
	if typed == AnyPublic || typed == Registries {
		return typed, nil
	}
	rest, wild := strings.CutPrefix(typed, "*.")
	hasScheme := strings.Contains(rest, "://")
	if !hasScheme {
		rest = "https://" + rest
	}
	var h Host
	u, err := url.Parse(rest)
	ok := err == nil && u.User == nil && strings.Trim(u.RequestURI(), "/") == ""
	if ok {
		h, ok = HostOf(u)
	}
	switch ips := h.fixed(); {
	case !ok || wild && ips != nil:
		return "", fmt.Errorf("%.80q is not a host: write example.com, example.com:8443, *.example.com, 127.0.0.1:5432, %s, or %s for every public host", text, Registries, AnyPublic)
	case wild:
		return "*." + h.String(), nil
	case ips == nil || Public(ips[0]):
		return h.String(), nil
	case u.Port() == "" && !hasScheme:
		return "", fmt.Errorf("%.80q is on this computer or its network, so it needs a port, as in 127.0.0.1:5432", text)
	default:
		return Host{ips[0].String(), h.Port}.address(), nil
	}
}

// Request is a command's wish to connect.
type Request struct {
	Host
	// Private says that Host is an address on this computer or its network. Via is the name that led to it, if one did.
	Private bool
	Via     string
	// Registry says that it is one of the usual package registries, or the person's mirror of one.
	Registry bool
}

// Approval is the narrowest that covers the request.
func (r Request) Approval() string {
	if r.Private {
		return r.address()
	}
	return r.String()
}

// CoveredBy reports whether one of the approvals allows it. A private address is covered only by itself, with its port.
func (r Request) CoveredBy(approvals []string) bool {
	return slices.ContainsFunc(approvals, func(approval string) bool {
		wide := approval == AnyPublic || approval == Registries && r.Registry || strings.HasPrefix(approval, "*.") && strings.HasSuffix(r.Approval(), approval[1:])
		return approval == r.Approval() || wide && !r.Private
	})
}

func isRegistry(h Host, mirrors []Host) bool {
	return slices.Contains(mirrors, h) || h.onWebPort() && slices.Contains(strings.Split(strings.ReplaceAll(registries, "\r", ""), "\n"), h.Name)
}
