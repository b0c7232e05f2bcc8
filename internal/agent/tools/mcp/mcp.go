// Package mcp offers the tools of the person's MCP servers, as SERVER.TOOL.
//
// A server is started, or connected to, when its tools are first wanted. It is
// given nothing but the calls: no sampling, no questions and no roots.
package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/config"
	"glassbox/internal/core/tool"
)

// Servers are those of one workspace. They are safe for concurrent use.
type Servers struct {
	all     []*server
	end     context.CancelFunc
	results *results
	// shared is set by With.
	shared *Servers
}

// New starts nothing. Programs run in a folder of their own under dir, not in the
// workspace, where npx or python -m would find code that the agent wrote.
func New(settings []config.MCPServer, files *workspace.Workspace, dir string) *Servers {
	life, end := context.WithCancel(context.Background())
	s := &Servers{end: end, results: &results{}}
	for _, each := range settings {
		s.all = append(s.all, &server{MCPServer: each, files: files, dir: dir, life: life, results: s.results, turn: make(chan struct{}, 1)})
	}
	return s
}

// Close ends every server that was started, and all that those started.
func (s *Servers) Close() {
	s.end()
	var wg sync.WaitGroup
	for _, each := range s.all {
		wg.Go(each.close)
	}
	wg.Wait()
}

// Tools asks every server what it offers now. Each that fails adds a sentence to problems.
func (s *Servers) Tools(ctx context.Context) (tools []tool.Tool, problems []string) {
	all := s.every()
	lists, errs := make([]tool.Registry, len(all)), make([]error, len(all))
	var wg sync.WaitGroup
	for i, each := range all {
		wg.Go(func() { lists[i], errs[i] = each.list(ctx) })
	}
	wg.Wait()
	for _, err := range errs {
		if err != nil {
			problems = append(problems, "Tell the person that "+err.Error())
		}
	}
	return slices.Concat(lists...), problems
}

func (s *Servers) serverOf(name string) *server {
	for _, each := range s.every() {
		if strings.HasPrefix(name, each.Name+".") {
			return each
		}
	}
	return nil
}

// Known asks no server and does not wait. It gives the tool as it was last
// listed, if it was, and says whether any server could have it.
func (s *Servers) Known(name string) (t tool.Tool, possible bool) {
	owner := s.serverOf(name)
	if owner == nil {
		return nil, false
	}
	if listed := owner.listed.Load(); listed != nil {
		t = listed.Find(name)
	}
	return t, true
}

// Find gives a tool, for which it starts at most that tool's server.
func (s *Servers) Find(ctx context.Context, name string) (tool.Tool, error) {
	t, possible := s.Known(name)
	if t == nil && possible {
		listed, err := s.serverOf(name).list(ctx)
		if err != nil {
			return nil, err
		}
		t = listed.Find(name)
	}
	if t == nil {
		return nil, fmt.Errorf("there is no tool %q. search_tools finds those that there are", name)
	}
	return t, nil
}
