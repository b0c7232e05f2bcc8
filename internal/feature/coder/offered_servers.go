package coder

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"glassbox/internal/agent/tools/mcp"
	"glassbox/internal/base/config"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

const mcpAuthor = "MCP servers"

// approvedServers are those of a project's .mcp.json that the person has approved.
type approvedServers struct {
	// mu guards byFingerprint. ending counts those that are being closed.
	mu            sync.Mutex
	byFingerprint map[string]*mcp.Servers
	ending        sync.WaitGroup
}

func (s *approvedServers) list() (all []*mcp.Servers) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, fingerprint := range slices.Sorted(maps.Keys(s.byFingerprint)) {
		all = append(all, s.byFingerprint[fingerprint])
	}
	return all
}

// keep ends the servers whose offer is not among these, and makes the missing ones. It starts none and does not wait.
func (s *approvedServers) keep(offers []Offer, create func(Offer) *mcp.Servers) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.byFingerprint
	s.byFingerprint = map[string]*mcp.Servers{}
	for _, o := range offers {
		if s.byFingerprint[o.Fingerprint] = old[o.Fingerprint]; old[o.Fingerprint] == nil {
			s.byFingerprint[o.Fingerprint] = create(o)
		}
		delete(old, o.Fingerprint)
	}
	for _, servers := range old {
		s.ending.Go(servers.Close)
	}
}

func (s *approvedServers) close() {
	s.keep(nil, nil)
	s.ending.Wait()
}

var secretVariable = lazy.Regexp(`(?i)key|token|secret|pass|auth|credential|_pat$|_ur[il]$|_dsn$`)

func (a *agent) serverFor(o Offer) *mcp.Servers {
	for name, value := range o.server.Secrets() {
		a.lentSecrets.Store(name, value)
	}
	for name, value := range o.variables {
		if secretVariable().MatchString(name) {
			a.lentSecrets.Store(name, value)
		}
	}
	a.secrets.Masker("").Refresh()
	// It starts only when its tools are wanted, by when the agent may have changed its script.
	files, environ := a.unguarded, a.Environ
	o.server.MayStart = func() error {
		if !slices.ContainsFunc(files.offers(environ), func(now Offer) bool { return now.Fingerprint == o.Fingerprint && now.Status == Approved }) {
			return errors.New("it is no longer as the person approved it. They can approve it with: glassbox mcp approve " + o.Name)
		}
		return nil
	}
	return a.servers.With([]config.MCPServer{o.server}, a.files, filepath.Join(a.Config.DataDir, "mcp", "projects", filepath.Base(a.Config.ProjectFile(a.dir()))+".d"))
}

// serverNews takes up the person's approvals at each of their messages, and tells the model which servers there are.
type serverNews struct {
	engine.NoHook
	agent *agent
}

// BeforeMessage implements engine.Hook.
func (h serverNews) BeforeMessage(v engine.View) []engine.Reminder {
	a := h.agent
	var approved []Offer
	var usable, waiting []string
	for _, own := range a.Config.MCP {
		usable = append(usable, own.Name)
	}
	for _, o := range a.unguarded.offers(a.Environ) {
		if o.Status == Approved {
			approved, usable = append(approved, o), append(usable, o.Name)
		} else if o.Waits() {
			waiting = append(waiting, o.Name)
		}
	}
	a.approved.keep(approved, a.serverFor)

	var sentences []string
	if len(usable) > 0 {
		sentences = append(sentences, "search_tools finds the tools of these MCP servers: "+strings.Join(usable, ", ")+".")
	}
	if len(waiting) > 0 {
		sentences = append(sentences, "The project's MCP servers "+strings.Join(waiting, ", ")+" are off until the person runs: glassbox mcp approve NAME")
	}
	const none = "There are no MCP servers now."
	text, told := strings.Join(sentences, " "), none
	if len(sentences) == 0 || !slices.Contains(v.Session.Active.Setup.EnabledTools, searchTools) {
		text = none
	}
	for _, c := range v.Session.Lookup(v.Session.Active.CardIDs) {
		if c.Type == session.Reminder && c.Metadata.Author == mcpAuthor && c.Metadata.EditOf == "" {
			told = c.Content
		}
	}
	if text == told {
		return nil
	}
	return []engine.Reminder{{Author: mcpAuthor, Text: text}}
}
