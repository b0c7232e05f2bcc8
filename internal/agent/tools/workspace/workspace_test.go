package workspace

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

type args map[string]any

// fixture is a workspace with a neighbour, ../outside.txt, and Glassbox's folder inside, as data/.
type fixture struct {
	*Workspace
	t     testing.TB
	tools tool.Registry
	// facts are those of the last call.
	facts session.Facts
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, files map[string]string) *fixture {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "project")
	must(t, os.Mkdir(dir, 0o755))
	w, err := Open(dir, filepath.Join(dir, "data"))
	must(t, err)
	t.Cleanup(func() { w.Close() })
	f := &fixture{Workspace: w, t: t, tools: append(w.Tools(), w.Outline())}
	f.put("../outside.txt", "private\n")
	for name, content := range files {
		f.put(name, content)
	}
	return f
}

func (f *fixture) abs(name string) string { return filepath.Join(f.dir, name) }

func (f *fixture) put(name, content string) {
	f.t.Helper()
	must(f.t, os.MkdirAll(filepath.Dir(f.abs(name)), 0o755))
	must(f.t, os.WriteFile(f.abs(name), []byte(content), 0o644))
}

func (f *fixture) holds(name, want string) {
	f.t.Helper()
	if got, err := os.ReadFile(f.abs(name)); string(got) != want || err != nil {
		f.t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (f *fixture) call(name string, a args) (string, error) {
	f.t.Helper()
	raw, _ := json.Marshal(a)
	f.facts = session.Facts{}
	result, err := f.tools.Find(name).Run(f.t.Context(), tool.Call{Args: raw, Facts: &f.facts, Pictures: new([]tool.Picture)})
	seen := result
	if err != nil {
		seen = err.Error()
	}
	if len(seen) >= 30_000 || !utf8.ValidString(seen) || seen == "" {
		f.t.Errorf("%s gave %d bytes, valid UTF-8: %v", name, len(seen), utf8.ValidString(seen))
	}
	return result, err
}

func (f *fixture) run(name string, a args) string {
	f.t.Helper()
	result, err := f.call(name, a)
	must(f.t, err)
	return result
}

func (f *fixture) gives(name string, a args, want string) {
	f.t.Helper()
	if got, err := f.call(name, a); got != want {
		f.t.Errorf("%s(%v) = %q, %v; want %q", name, a, got, err, want)
	}
}

func (f *fixture) refuses(name string, a args, reason string) {
	f.t.Helper()
	if got, err := f.call(name, a); err == nil || !strings.Contains(err.Error(), reason) || f.facts.Changed != nil {
		f.t.Errorf("%s(%.80v) = %q, %v, changing %v; want an error with %q", name, a, got, err, f.facts.Changed, reason)
	}
}

func TestDefinitionsAreSmall(t *testing.T) {
	size := 0
	for _, each := range open(t, nil).Tools() {
		data, _ := json.Marshal(each.Def())
		size += len(data)
	}
	if t.Log(size); size > 2300 {
		t.Errorf("the definitions take %d bytes", size)
	}
}

func TestFromWritingToFinding(t *testing.T) {
	f := open(t, nil)
	f.gives("write_file", args{"path": "src/a.py", "content": "def f():\n    return 1\n"}, "Created src/a.py (2 lines).")
	f.gives("edit_file", args{"path": "src/a.py", "old_text": "1", "new_text": "2"}, "Edited src/a.py at line 2.")
	f.gives("read_file", args{"path": "src/a.py"}, "def f():\n    return 2\n")
	f.gives("list_dir", args{"path": "src"}, "a.py (22 B)")
	f.gives("grep_search", args{"pattern": `return \d$`}, "src/a.py:2:    return 2")
	f.gives("outline", args{"path": "src/a.py"}, "1: def f():")
	if got := f.Map(500); got != "./: src/\nsrc/: a.py\n" {
		t.Errorf("Map = %q", got)
	}
}
