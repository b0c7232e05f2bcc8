package coder

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"glassbox/internal/agent/tools/mcp"
	"glassbox/internal/base/config"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// EditorAuthor writes the card that names an editor's MCP servers.
const EditorAuthor = "editor"

// lentServers are the workspace's MCP servers with an editor's, or nil.
type lentServers = atomic.Pointer[mcp.Servers]

// Lend gives this session an editor's MCP servers, in place of any that it had. They are kept only in memory:
// the log gets their names, and their secrets are masked like Glassbox's own. A program runs where it would if .mcp.json named it.
func (o *Opened) Lend(ctx context.Context, servers []config.MCPServer) error {
	a, err := o.running()
	if err != nil {
		return err
	}
	var names []string
	servers = slices.Clone(servers)
	for i, s := range servers {
		if s.Command != "" {
			offer := Offer{server: s}
			a.unguarded.placeProgram(&offer, "")
			servers[i] = offer.server
		}
		names = append(names, s.Name)
		for name, value := range s.Secrets() {
			a.lentSecrets.Store(name, value)
		}
		for _, pair := range s.Env {
			if name, value, _ := strings.Cut(pair, "="); secretVariable().MatchString(name) {
				a.lentSecrets.Store(s.Name+"-"+name, value)
			}
		}
		o.Masker().Refresh() // which forgets no value, so a later server may reuse a name
	}
	if a.lend(servers); len(servers) == 0 {
		return nil
	}
	text := "The person's editor offers these MCP servers, whose tools search_tools finds: " + strings.Join(names, ", ") + "."
	return o.Record(ctx, engine.When{}, func(v engine.View) (e engine.Effect, _ error) {
		if !slices.ContainsFunc(v.Session.Context(v.Session.Active), func(c *session.Card) bool { return c.Content == text }) {
			e.Reminders = []engine.Reminder{{Author: EditorAuthor, Text: text}}
		}
		return e, nil
	})
}

func (a *agent) lend(servers []config.MCPServer) {
	var next *mcp.Servers
	if len(servers) > 0 {
		next = a.servers.With(servers, a.files, filepath.Join(a.Config.DataDir, "mcp"))
	}
	if old := a.lent.Swap(next); old != nil {
		old.Close()
	}
}

func (a *agent) allServers() *mcp.Servers {
	return cmp.Or(a.lent.Load(), a.servers).Beside(a.approved.list()...)
}

func (c *Coder) ownSecrets() map[string]string {
	all := c.Config.Secrets()
	for name, value := range c.lentSecrets.Range {
		all[name.(string)] = cmp.Or(all[name.(string)], value.(string))
	}
	return all
}
