package finder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	opencode   = "opencode"
	agentNames = "Claude Code, Codex, pi, Gemini CLI or opencode"
)

// place is where one agent keeps its main conversations. Its sub-agents' files lie deeper, or have other names.
type place struct {
	agent, folder string
	// patterns hold one for each level below the folder, with | between alternatives.
	patterns []string
}

func (f Finder) places() (all []place) {
	add := func(agent, home, within string, patterns ...string) {
		if home != "" {
			all = append(all, place{agent, filepath.Join(home, within), patterns})
		}
	}
	const rollouts = "rollout-*.jsonl|rollout-*.jsonl.zst"
	add("Claude Code", f.Claude, "projects", "*", "*-*-*.jsonl")
	add("Codex", f.Codex, "sessions", "*", "*", "*", rollouts)
	add("Codex", f.Codex, "archived_sessions", rollouts)
	add("pi", f.Pi, "sessions", "*", "*.jsonl")
	add("Gemini CLI", f.Gemini, "tmp", "*", "chats", "session-*.jsonl|session-*.json")
	add(opencode, f.Opencode, "", "opencode.db")
	return all
}

// entries reads only names, sizes and times, except in a database. Below the place's folder it follows no link.
func (p place) entries(ctx context.Context) (found []entry, problems []error) {
	var walk func(folder string, patterns []string)
	note := func(path string, err error) {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, unreadable(path, err))
		}
	}
	walk = func(folder string, patterns []string) {
		children, err := os.ReadDir(folder)
		note(folder, err)
		for _, child := range children {
			switch path := filepath.Join(folder, child.Name()); {
			case !matches(patterns[0], child.Name()):
			case len(patterns) > 1:
				if child.IsDir() {
					walk(path, patterns[1:])
				}
			case !child.Type().IsRegular():
			case p.agent == opencode:
				sessions, err := listOpencode(ctx, path)
				note(path, err)
				found = append(found, sessions...)
			default:
				info, err := child.Info()
				if note(path, err); err == nil && info.Size() > 0 {
					e := newEntry(p.agent, path, "")
					e.UpdatedAt, e.Bytes = info.ModTime().UnixMilli(), info.Size()
					found = append(found, e)
				}
			}
		}
	}
	walk(p.folder, p.patterns)
	return found, problems
}

func matches(patterns, name string) bool {
	for pattern := range strings.SplitSeq(patterns, "|") {
		if ok, _ := filepath.Match(pattern, name); ok { // the patterns are well formed
			return true
		}
	}
	return false
}

// projectBeside reads the folder's name that Gemini CLI keeps beside chats/, and not in the transcript.
func projectBeside(path string) string {
	marker := filepath.Join(path, "..", "..", ".project_root")
	if info, err := os.Lstat(marker); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
		return ""
	}
	name, _ := os.ReadFile(marker) // the project is then unknown
	return strings.TrimSpace(string(name))
}
