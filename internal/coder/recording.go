package coder

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"glassbox/internal/session"
	"glassbox/internal/tool"
)

// reading notes a file's content as the agent saw it.
type reading struct {
	tool.Tool
	agent *agent
}

func (t reading) Run(ctx context.Context, call tool.Call) (string, error) {
	text, err := t.Tool.Run(ctx, call)
	t.agent.see(call.Facts, call.Facts.Read)
	return text, err
}

// writing runs a tool in its turn, between two checkpoints, and reports what changed between them.
type writing struct {
	tool.Tool
	agent *agent
}

func (t writing) InOrder(args json.RawMessage) bool {
	var rare rareCall
	return t.Def().Name != callTool || json.Unmarshal(args, &rare) != nil || !rare.onlyReads()
}

func (t writing) Run(ctx context.Context, call tool.Call) (text string, err error) {
	if !t.InOrder(call.Args) {
		return t.Tool.Run(ctx, call)
	}
	err = context.Canceled // if it is stopped before it starts
	note := t.agent.around(ctx, t.agent.files.Target(t.Def().Name, call.Args), call.Facts, func() { text, err = t.Tool.Run(ctx, call) })
	t.agent.see(call.Facts, call.Facts.Changed)
	return text + note, err
}

// mostStamps bounds what a command that writes thousands of files adds to its card.
const mostStamps = 100

func (b *bench) see(facts *session.Facts, paths []string) {
	for _, p := range paths[:min(len(paths), mostStamps)] {
		facts.Seen = append(facts.Seen, b.stamp(p))
	}
}

// litter reports what running a program leaves behind in projects that have no .gitignore. It is no edit.
func litter(p string) bool {
	for part := range strings.SplitSeq(p, "/") {
		if slices.Contains([]string{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", "node_modules", ".coverage"}, part) {
			return true
		}
	}
	return path.Ext(p) == ".pyc"
}
