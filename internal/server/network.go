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
	"sync"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/wire"
)

// lan is the listener behind "Share on this network". It does not outlast the
// process, so that a laptop which is started again in a café shares nothing.
type lan struct {
	mu     sync.Mutex
	server *http.Server
	origin string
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

func (s *Server) originAt(ip string) string {
	return "http://" + net.JoinHostPort(ip, strconv.Itoa(int(s.Listening.Port())))
}

// reach says whether other devices can come, and where to. It is cheap unless they can.
func (s *Server) reach() (state, origin string) {
	switch ip := s.Listening.Addr(); {
	case s.PublicURL != "":
		return "public", s.PublicURL
	case s.Token == "" || s.Allowlist != nil || !ip.IsValid():
		return "closed", ""
	case ip.IsUnspecified():
		if all := s.lanAddresses(); len(all) > 0 {
			origin = s.originAt(all[0].IP)
		}
		return "fixed", origin
	case !ip.IsLoopback():
		return "fixed", s.originAt(ip.String())
	}
	s.lan.mu.Lock()
	defer s.lan.mu.Unlock()
	if s.lan.server == nil {
		return "off", ""
	}
	return "on", s.lan.origin
}

// linkOrigin is where links should point, or empty if the address that the visitor came by will do.
func (s *Server) linkOrigin(r *http.Request) string {
	if s.PublicURL == "" && !loopbackName(r.Host) {
		return ""
	}
	_, origin := s.reach()
	return origin
}

func (s *Server) network(r *http.Request) wire.Network {
	n := wire.Network{Addresses: s.lanAddresses()}
	if n.State, n.Origin = s.reach(); n.State == "fixed" {
		n.Origin = cmp.Or(s.linkOrigin(r), "http://"+r.Host)
	}
	switch {
	case n.State != "closed":
	case s.Token == "":
		n.Reason = "Glassbox was started with --auth none, so every visitor would be the owner. Start it without that."
	case s.Allowlist != nil:
		n.Reason = "With --auth access, everyone comes through Cloudflare. Set public_url, so that links point there."
	default:
		n.Reason = "This lab belongs to a terminal session, and stays on this computer. Run glassbox serve to share."
	}
	return n
}

func (s *Server) getNetwork(w http.ResponseWriter, r *http.Request, _ visitor) error {
	return sendOK(w, s.network(r))
}

func (s *Server) startSharing(w http.ResponseWriter, r *http.Request, v visitor) error {
	var ask wire.NetworkAsk
	if err := readJSON(w, r, &ask); err != nil {
		return err
	}
	n := s.network(r)
	i := slices.IndexFunc(n.Addresses, func(a wire.NetworkAddress) bool { return ask.IP == "" || a.IP == ask.IP })
	switch {
	case n.State == "closed":
		return fault.New(fault.Forbidden, "%s", n.Reason)
	case n.State == "public" || n.State == "fixed":
		return sendOK(w, n)
	case i < 0 && ask.IP != "":
		return fault.New(fault.BadRequest, "This computer does not have that address now. Choose one from the list.")
	case i < 0:
		return fault.New(fault.Conflict, "This computer is on no private network. Join the room's Wi-Fi and try again. If that network uses public addresses, set lan_address to this computer's.")
	}
	if err := s.listenOnLAN(n.Addresses[i].IP); err != nil {
		return err
	}
	return s.getNetwork(w, r, v)
}

func (s *Server) listenOnLAN(ip string) error {
	s.lan.mu.Lock()
	defer s.lan.mu.Unlock()
	origin := s.originAt(ip)
	if s.lan.origin == origin {
		return nil
	}
	listener, err := net.Listen("tcp", origin[len("http://"):])
	if err != nil {
		return fault.New(fault.Conflict, "Glassbox could not listen on this network: %v. Check that you are still on it, and that no other program uses that port.", err)
	}
	s.closeLANLocked()
	server := &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog:    slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
		BaseContext: func(net.Listener) context.Context { return context.WithValue(context.Background(), lanKey{}, true) },
	}
	s.lan.server, s.lan.origin = server, origin
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	return nil
}

func (s *Server) stopSharing(w http.ResponseWriter, r *http.Request, v visitor) error {
	s.closeLAN()
	return s.getNetwork(w, r, v)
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
	s.lan.server, s.lan.origin = nil, ""
}
