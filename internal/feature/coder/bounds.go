package coder

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"glassbox/internal/agent/harness"
	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/fspath"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder/deny"
)

// deniedFlag is the source of Launch.Denied.
const deniedFlag = "--disallowed-tools"

// bounds gives what today's flags and files ask for, and what was passed over in those files.
func (c *Coder) bounds(ctx context.Context, l Launch) (b session.Bounds, passed []Source, _ error) {
	if b.Schema = string(l.Schema); len(l.Tools)+len(l.Denied)+len(l.Folders) == 0 && !fspath.Exists(c.Config.AgentHomes.Claude) && !isAbove(l.Dir, ".claude") {
		return b, nil, nil
	}
	s, err := c.openSetup(l.Dir)
	if err != nil {
		return b, nil, err
	}
	defer s.project.Close()
	if b.Rules, passed = s.readSettings(ctx); len(l.Denied) > 0 {
		b.Rules = append(b.Rules, session.RuleSet{Source: deniedFlag, Base: ".", Deny: l.Denied})
	}
	for _, name := range l.Tools {
		tools, err := deny.Tools(name)
		if err != nil {
			return b, nil, fault.New(fault.BadRequest, "The tools cannot be limited to %s: %v.", fault.Quote(name), err)
		}
		b.Tools = append(b.Tools, tools...)
	}
	for _, given := range l.Folders {
		dir := fspath.Real(s.absolute(given))
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return b, nil, fault.New(fault.NotFound, "%s is not a folder, so it cannot be added to the workspace.", given)
		} else if dir == filepath.Dir(dir) || c.Config.Home != "" && fspath.Holds(dir, fspath.Real(c.Config.Home)) {
			return b, nil, fault.New(fault.BadRequest, "%s holds your whole home folder, so it cannot be added to the workspace. Name a folder inside it.", given)
		} else if slices.Contains(strings.Split(filepath.ToSlash(dir), "/"), ".git") || slices.ContainsFunc(c.unseen(s.project.Dir()), func(own string) bool { return fspath.Holds(fspath.Real(own), dir) }) {
			return b, nil, fault.New(fault.BadRequest, "%s is git's or Glassbox's own, or holds credentials, so it cannot be added to the workspace.", given)
		}
		b.Folders = append(b.Folders, dir)
	}
	b.Folders = outermost(s.project.Dir(), b.Folders)
	return b, passed, nil
}

// openSetup is for reading a folder's set-up with no session. The caller closes its project.
func (c *Coder) openSetup(dir string) (s setup, err error) {
	if dir, err = realFolder(dir); err != nil {
		return s, err
	}
	s = setup{config: c.Config, unseen: c.unseen(dir)}
	s.project, err = workspace.Open(dir, s.unseen...)
	s.writable = s.project
	return s, err
}

// isAbove reports whether a folder, or any above it, has an entry. It spares most sessions the opening of a setup.
func isAbove(dir, name string) bool {
	dir, _ = filepath.Abs(dir) // what cannot be found has no entry
	for dir = fspath.Real(dir); !fspath.Exists(filepath.Join(dir, name)); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}

func (c *Coder) unseen(dir string) []string {
	return append([]string{c.Config.ConfigDir, c.Config.DataDir}, sandbox.Credentials(c.Environ, dir)...)
}

// outermost leaves out the folders that lie in the workspace or in another.
func outermost(workspace string, folders []string) (kept []string) {
	for _, dir := range slices.Sorted(slices.Values(folders)) {
		if !slices.ContainsFunc(append(slices.Clip(kept), workspace), func(outer string) bool { return fspath.Holds(outer, dir) }) {
			kept = append(kept, dir)
		}
	}
	return kept
}

// resumed gives a resumed session's bounds. It keeps its folders, so that undo still reaches
// them, and the rules of files that have lost some since, as that may have been the agent's doing.
func resumed(before, today session.Bounds) (b session.Bounds, warnings []string) {
	b = today
	b.Folders = slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.Folders, today.Folders))))
	isException := func(rule string) bool { return strings.Contains(strings.ReplaceAll(rule, " ", ""), "(!") }
	for _, old := range before.Rules {
		covers := func(set session.RuleSet) bool {
			lacks := func(now, then []string) bool {
				return slices.ContainsFunc(then, func(rule string) bool { return !slices.Contains(now, rule) })
			}
			return reflect.DeepEqual(set, old) ||
				set.Source == old.Source && !lacks(set.Deny, old.Deny) && !lacks(slices.Concat(set.Ask, set.Deny), old.Ask) && !slices.ContainsFunc(set.Deny, isException)
		}
		if old.Source != deniedFlag && !slices.ContainsFunc(b.Rules, covers) {
			b.Rules = append(slices.Clip(b.Rules), old)
			warnings = append(warnings, fmt.Sprintf("The rules in %s have changed. This session keeps the old ones too; a new one has only today's.", old.Source))
		}
	}
	return b, warnings
}

// reachOf is the part of bounds that a workspace is opened with.
func reachOf(b session.Bounds) string { return fmt.Sprintf("%q %q", b.Folders, b.Rules) }

// BoundsChanged sets a coding session's bounds.
type BoundsChanged struct {
	Bounds session.Bounds `json:"bounds"`
}

func (*BoundsChanged) EventType() string { return "bounds.changed" }
func (*BoundsChanged) KeepsHalt()        {}

func (e *BoundsChanged) Apply(s *session.Session, _ int64, change *session.Change) error {
	return changeWorkspace(s, func(w *session.Workspace) {
		change.Moved, w.Bounds = change.Moved || reachOf(w.Bounds) != reachOf(e.Bounds), e.Bounds
	})
}

// offered gives those of the tools that bounds let into the request.
func (ws *sharedWorkspace) offered(b session.Bounds, tools []string) []string {
	return slices.DeleteFunc(slices.Clone(tools), func(name string) bool {
		rule := ws.rules.Tool(name, "")
		return !mayCall(b, name) || rule != nil && !rule.Asks
	})
}

// mayCall lets through the tools by which others are found and called, if one of those is named.
func mayCall(b session.Bounds, name string) bool {
	if name == searchTools || name == callTool {
		if slices.ContainsFunc(b.Tools, func(tool string) bool {
			return tool != deny.NoTools && !slices.Contains(toolNames, tool) && !slices.Contains(harmless, tool)
		}) {
			return true
		}
	}
	return len(b.Tools) == 0 || deny.Names(b.Tools, name) || name == checkAgent && deny.Names(b.Tools, spawnAgent) || slices.Contains(harmless, name) && name != "outline"
}

// boundsNotices tell the model of its bounds, or with before of how they have changed.
func boundsNotices(before, b session.Bounds) (notices []engine.Reminder) {
	if text := boundsText(b); text != boundsText(before) {
		if text == "" {
			text = "The earlier deny rules no longer hold."
		}
		notices = append(notices, engine.Reminder{Author: factsAuthor, Text: text})
	}
	if b.Schema != before.Schema {
		notices = append(notices, harness.SchemaNotice(b.Schema))
	}
	return notices
}

func boundsText(b session.Bounds) string {
	var lines []string
	for _, dir := range b.Folders {
		lines = append(lines, "The file tools and commands can also read and change "+dir+".")
	}
	folders := len(lines)
	for _, set := range b.Rules {
		if held := slices.DeleteFunc(slices.Clone(set.Deny), func(rule string) bool { return !deny.Holds(rule) }); len(held) > 0 {
			lines = append(lines, fmt.Sprintf("Denied by %s: %.1500s", set.Source, strings.Join(held, ", ")))
		}
	}
	if len(lines) > folders {
		lines = append(lines, "To commands, a file or folder that may not be read looks empty or cannot be opened, in git's history too. It is unchanged.")
	}
	return strings.Join(lines, "\n")
}
