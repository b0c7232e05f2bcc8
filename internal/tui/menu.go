package tui

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/tui/look"
)

const (
	menuHeight = 7
	// mostFiles keeps a walk of a home folder short, and mostMatches the menu.
	mostFiles   = 50_000
	mostMatches = 200
)

// menu completes the word before the cursor.
type menu struct {
	word   string
	rows   []look.Row
	chosen int
	// files are listed anew for each @. listed is set while that list is fresh or on its way.
	files  []string
	listed bool
	// prompts are read anew for each /.
	prompts [][2]string
}

// suggest follows a change to the input.
func (m *model) suggest() {
	u, before := &m.menu, m.editor.before()
	u.word, u.rows, u.chosen = before[strings.LastIndexByte(before, ' ')+1:], nil, 0
	switch {
	case strings.HasPrefix(u.word, "@"):
		if !u.listed {
			u.listed = true
			m.listFiles()
		}
		for _, name := range matchFiles(u.files, u.word[1:]) {
			u.rows = append(u.rows, look.Row{Label: "@" + name})
		}
		return
	case strings.HasPrefix(u.word, "/") && u.word == m.editor.Value():
		for _, c := range commands {
			if strings.HasPrefix(c.name, strings.ToLower(u.word)) {
				u.rows = append(u.rows, look.Row{Label: c.name, About: c.about})
			}
		}
		if u.word == "/" || u.prompts == nil {
			u.prompts = append([][2]string{}, m.promptRows()...)
		}
		for _, p := range u.prompts {
			if name, typed := strings.ToLower(p[0]), strings.ToLower(u.word); strings.HasPrefix(name, typed) || strings.Contains(name, ":"+typed[1:]) {
				u.rows = append(u.rows, look.Row{Label: p[0], About: p[1]})
			}
		}
		// A whole name comes first, or Enter would complete a longer one in its place.
		u.chosen = max(0, slices.IndexFunc(u.rows, func(row look.Row) bool { return strings.EqualFold(row.Label, u.word) }))
	}
	u.listed = false
}

func (m *model) listFiles() {
	dir, cfg := m.Launch.Dir, m.Coder.Config
	m.aside(func(ctx context.Context) change {
		var names []string
		// A folder that cannot be listed is visited twice, and offered once.
		if files, err := workspace.Open(dir, cfg.ConfigDir, cfg.DataDir); err == nil {
			defer files.Close()
			_ = files.Walk(ctx, ".", func(e workspace.Entry) error {
				switch {
				case len(names) == mostFiles:
					return fs.SkipAll
				case e.Info.IsDir():
					names = append(names, e.Path+"/")
				default:
					names = append(names, e.Path)
				}
				return nil
			})
		}
		return func(m *model) {
			if m.menu.files = slices.Compact(names); m.menu.listed {
				m.suggest()
			}
		}
	})
}

// matchFiles puts first the paths that start with the query, then names that do, then paths that hold it, then those that hold its letters in order.
func matchFiles(names []string, query string) []string {
	query = strings.ToLower(query)
	var ranks [4][]string
	for _, name := range names {
		switch lower := strings.ToLower(name); {
		case lower == query && strings.HasSuffix(name, "/"):
		case strings.HasPrefix(lower, query):
			ranks[0] = append(ranks[0], name)
		case strings.HasPrefix(path.Base(lower), query):
			ranks[1] = append(ranks[1], name)
		case strings.Contains(lower, query):
			ranks[2] = append(ranks[2], name)
		case holdsInOrder(lower, query):
			ranks[3] = append(ranks[3], name)
		}
	}
	depth := func(name string) int { return strings.Count(strings.TrimSuffix(name, "/"), "/") }
	var all []string
	for _, rank := range ranks {
		if len(all) < mostMatches {
			slices.SortStableFunc(rank, func(a, b string) int { return cmp.Compare(depth(a), depth(b)) })
			all = append(all, rank...)
		}
	}
	return all[:min(len(all), mostMatches)]
}

func holdsInOrder(text, letters string) (found bool) {
	for _, r := range letters {
		if _, text, found = strings.Cut(text, string(r)); !found {
			return false
		}
	}
	return true
}

// menuKey reports whether the key was the menu's. Enter completes a word and sends only a whole one, so /u never undoes.
func (m *model) menuKey(name string) bool {
	u := &m.menu
	if !strings.HasSuffix(m.editor.before(), u.word) { // the input was replaced
		u.rows = nil
	}
	if len(u.rows) == 0 {
		return false
	}
	switch label := u.rows[u.chosen].Label; {
	case name == "esc":
		u.rows, u.listed = nil, false
	case name == "tab", name == "enter" && !strings.EqualFold(label, u.word):
		if strings.Contains(label, " ") {
			label = `@"` + label[1:] + `"`
		}
		if !strings.HasSuffix(label, "/") {
			label += " "
		}
		m.editor.erase(u.word)
		m.editor.insert(label)
		m.suggest()
	default:
		return moveChoice(name, &u.chosen, len(u.rows))
	}
	return true
}

// moveChoice reports whether the key was one that moves through a list.
func moveChoice(key string, chosen *int, rows int) bool {
	const page = 10
	switch rows = max(rows, 1); key {
	case "up", "ctrl+p":
		*chosen = (*chosen + rows - 1) % rows
	case "down", "ctrl+n":
		*chosen = (*chosen + 1) % rows
	case "pgup":
		*chosen = max(0, *chosen-page)
	case "pgdown":
		*chosen = min(rows-1, *chosen+page)
	default:
		return false
	}
	return true
}
