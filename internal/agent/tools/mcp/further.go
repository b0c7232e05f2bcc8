package mcp

import (
	"slices"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/config"
)

// With gives these servers and further ones, for one session. A name that is taken is passed over.
// Closing the result ends only the further ones.
func (s *Servers) With(further []config.MCPServer, files *workspace.Workspace, dir string) *Servers {
	both := New(slices.DeleteFunc(slices.Clone(further), func(f config.MCPServer) bool { return s.serverOf(f.Name+".") != nil }), files, dir)
	for _, each := range both.all {
		each.results = s.results
	}
	both.shared, both.results = s, s.results
	return both
}

// Beside gives these servers and the further ones of others, whose names are not taken. It is not to be closed.
func (s *Servers) Beside(others ...*Servers) *Servers {
	both := &Servers{shared: s, results: s.results}
	for _, other := range others {
		both.all = append(both.all, slices.DeleteFunc(slices.Clone(other.all), func(f *server) bool { return s.serverOf(f.Name+".") != nil })...)
	}
	return both
}

// every lists the servers, the shared ones first.
func (s *Servers) every() []*server {
	if s.shared == nil {
		return s.all
	}
	return slices.Concat(s.shared.every(), s.all)
}
