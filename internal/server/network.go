package server

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/wire"
)

// lan is the listener behind "Share on this network". It does not outlast the
// process, so that a laptop which is started again in a café shares nothing.
type lan struct {
	mu      sync.Mutex
	server  *http.Server
	address string
}

type lanKey struct{}

// viaLAN holds whatever the request's headers claim.
func viaLAN(r *http.Request) bool { return r.Context().Value(lanKey{}) != nil }

// virtual matches the interfaces of containers, virtual machines and VPNs, which a classroom cannot reach.
var virtual = lazy.Regexp(`(?i)^(docker|br-|veth|virbr|vmnet|vboxnet|u?tun|tap|wg|tailscale|zt|bridge|vmware|virtualbox)`)

// lanAddresses leaves out public addresses, since those would share with the whole internet.
func (s *Server) lanAddresses() []wire.NetworkAddress {
	if s.LANAddress != "" {
		return []wire.NetworkAddress{{IP: s.LANAddress, Interface: "lan_address"}}
	}
	var physical, others []wire.NetworkAddress
	interfaces, _ := net.Interfaces() // a failure shows as no network
	for _, i := range interfaces {
		addresses, _ := i.Addrs()
		for _, a := range addresses {
			prefix, err := netip.ParsePrefix(a.String())
			if err != nil || i.Flags&net.FlagRunning == 0 || !prefix.Addr().Is4() || !prefix.Addr().IsPrivate() {
				continue
			}
			to := &physical
			if virtual().MatchString(i.Name) {
				to = &others
			}
			*to = append(*to, wire.NetworkAddress{IP: prefix.Addr().String(), Interface: i.Name})
		}
	}
	return append(append([]wire.NetworkAddress{}, physical...), others...)
}

func (s *Server) addressAt(ip string) string {
	return "http://" + net.JoinHostPort(ip, strconv.Itoa(int(s.Listening.Port())))
}

// reach says whether other devices can come, and where to. It is cheap unless they can.
func (s *Server) reach() (state, address string) {
	switch ip := s.Listening.Addr(); {
	case s.PublicURL != "":
		return "public", s.PublicURL
	case s.Token == "" || s.Cloudflare != nil || !ip.IsValid():
		return "closed", ""
	case ip.IsUnspecified():
		if all := s.lanAddresses(); len(all) > 0 {
			address = s.addressAt(all[0].IP)
		}
		return "fixed", address
	case !ip.IsLoopback():
		return "fixed", s.addressAt(ip.String())
	}
	s.lan.mu.Lock()
	defer s.lan.mu.Unlock()
	if s.lan.server == nil {
		return "off", ""
	}
	return "on", s.lan.address
}

// LinkAddress is where links should point, or empty if the address that the visitor came by will do.
func (c *Call) LinkAddress() string {
	if c.Server.PublicURL == "" && !loopbackName(c.Host) {
		return ""
	}
	_, address := c.Server.reach()
	return address
}

func getNetwork(c *Call) (wire.Network, error) { return c.network(), nil }

func (c *Call) network() wire.Network {
	s := c.Server
	n := wire.Network{Addresses: s.lanAddresses()}
	if n.State, n.Origin = s.reach(); n.State == "fixed" {
		n.Origin = cmp.Or(c.LinkAddress(), "http://"+c.Host)
	}
	switch {
	case n.State != "closed":
	case s.Token == "":
		n.Reason = "Glassbox was started with --auth none, so every visitor would be the owner. Start it without that."
	case s.Cloudflare != nil:
		n.Reason = "With --auth access, everyone comes through Cloudflare. Set public_url, so that links point there."
	default:
		n.Reason = "This lab belongs to a terminal session, and stays on this computer. Run glassbox serve to share."
	}
	return n
}

func startSharing(c *Call, ask wire.NetworkAsk) (wire.Network, error) {
	n := c.network()
	i := slices.IndexFunc(n.Addresses, func(a wire.NetworkAddress) bool { return ask.IP == "" || a.IP == ask.IP })
	switch {
	case n.State == "closed":
		return n, fault.New(fault.Forbidden, "%s", n.Reason)
	case n.State == "public" || n.State == "fixed":
		return n, nil
	case i < 0 && ask.IP != "":
		return n, fault.New(fault.BadRequest, "This computer does not have that address now. Choose one from the list.")
	case i < 0:
		return n, fault.New(fault.Conflict, "This computer is on no private network. Join the room's Wi-Fi and try again. If that network uses public addresses, set lan_address to this computer's.")
	}
	err := c.Server.listenOnLAN(n.Addresses[i].IP)
	return c.network(), err
}

func (s *Server) listenOnLAN(ip string) error {
	s.lan.mu.Lock()
	defer s.lan.mu.Unlock()
	address := s.addressAt(ip)
	if s.lan.address == address {
		return nil
	}
	listener, err := net.Listen("tcp", address[len("http://"):])
	if err != nil {
		return fault.New(fault.Conflict, "Glassbox could not listen on this network: %v. Check that you are still on it, and that no other program uses that port.", err)
	}
	s.closeLANLocked()
	server := &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog:    slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		BaseContext: func(net.Listener) context.Context { return context.WithValue(context.Background(), lanKey{}, true) },
	}
	s.lan.server, s.lan.address = server, address
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	return nil
}

func stopSharing(c *Call) (wire.Network, error) {
	c.Server.closeLAN()
	return c.network(), nil
}

func (s *Server) closeLAN() {
	s.lan.mu.Lock()
	defer s.lan.mu.Unlock()
	s.closeLANLocked()
}

func (s *Server) closeLANLocked() {
	if s.lan.server != nil {
		_ = s.lan.server.Close()
		s.closeSockets(func(c *socket) bool { return viaLAN(c.request) })
	}
	s.lan.server, s.lan.address = nil, ""
}

// Sender tells visitors apart for a limit on guesses. A proxy adds the address that it saw at the end of its list.
func (c *Call) Sender() string {
	r := c.Request
	if list := strings.Join(r.Header.Values("X-Forwarded-For"), ","); list != "" && (c.Server.PublicURL != "" || fromLoopback(r)) {
		last := strings.TrimSpace(list[strings.LastIndex(list, ",")+1:])
		return last[:min(len(last), 64)]
	}
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return host
}
