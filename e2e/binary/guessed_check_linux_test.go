package binary

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/testkit/rig"
)

func TestAGuessedCheckBlamesTheAgentOnlyForWhatItCaused(t *testing.T) {
	t.Parallel()
	const (
		adds      = "def add(a, b):\n    return a + b\n"
		subtracts = "def add(a, b):\n    return a - b\n"
		test      = "import unittest\nfrom calc import add\n\nclass Add(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(add(2, 3), 5)\n"
		// The check needs an installed dependency, and leaves a file behind.
		makefile = "test:\n\t@cat node_modules/tool >/dev/null && touch ran && PYTHONPATH=src python3 -m unittest discover -s tests\n"
	)
	for _, row := range []struct {
		name, task, notes, makefile, before, command string
		status                                       int
		said                                         string
	}{
		{"the notes name it", "Fix add", "Test with `PYTHONPATH=src python -m unittest discover -s tests`.", "", subtracts, "sed -i s/-/+/ src/calc.py", 0, "Verified: `PYTHONPATH=src python"},
		{"it cannot import", "Make the failing test pass", "", "", subtracts, "sed -i s/-/+/ src/calc.py", 0, "cannot start here"},
		{"it was failing", "Add a comment", "", makefile, subtracts, "sed -i '1i # Sums.' src/calc.py", 0, "failed in the same way before the agent's edits"},
		{"that was the task", "Make the failing test pass", "", makefile, subtracts, "sed -i '1i # Sums.' src/calc.py", 3, "It failed in the same way before your edits."},
		{"the agent broke it", "Tidy", "", makefile, adds, "sed -i s/+/-/ src/calc.py", 3, "It passed before your edits."},
		{"the agent broke it more", "Tidy", "", makefile, subtracts, "sed -i s/add/plus/ src/calc.py", 3, "the work is unverified"},
		{"the task names the test", "Fix add", "", makefile, subtracts, "sed -i '1i # Sums.' src/calc.py", 3, "It failed in the same way before your edits."},
		{"it hides behind an old failure", "Tidy", "", strings.Replace(makefile, "\t", "\t@false\n\t", 1), adds, "sed -i s/+/-/ src/calc.py", 3, "`make -i test` shows a failure that is new"},
		{"a file tool came first", "Add a comment", "", makefile, subtracts, "", 0, "failed in the same way before the agent's edits"},
		{"a file tool broke it", "Tidy", "", makefile, adds, "", 3, "It passed before your edits."},
		{"the agent broke its start", "Tidy", "", makefile, adds, "rm src/calc.py", 3, "It passed before your edits."},
	} {
		for _, sandbox := range []string{"bwrap", "landlock"} {
			t.Run(row.name+" under "+sandbox, func(t *testing.T) {
				h := newHome(t)
				h.cwd = t.TempDir()
				h.env = append(h.env, "PATH="+os.Getenv("PATH"), "PYENV_ROOT="+os.Getenv("PYENV_ROOT"), "HOME="+t.TempDir())
				for name, text := range map[string]string{
					"src/calc.py": row.before, "tests/test_calc.py": test, "AGENTS.md": row.notes, "Makefile": row.makefile,
					"node_modules/tool": "x", ".gitignore": "node_modules\nran\n",
				} {
					rig.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(h.cwd, name)), 0o755))
					rig.Must(t, os.WriteFile(filepath.Join(h.cwd, name), []byte(text), 0o644))
				}
				if row.command != "" {
					h.double.Queue(bash(row.command))
				} else {
					h.double.Queue(calls("write_file", `{"path":"src/new/a.txt","content":"a"}`, "write_file", `{"path":"src/calc.py","content":"x"}`,
						"write_file", fmt.Sprintf(`{"path":"src/calc.py","content":%q}`, "# Sums.\n"+subtracts)))
				}
				out, log := h.start("run", "--json", "--sandbox", sandbox, row.task).finish(row.status)
				rig.Holds(t, log, row.said, true)
				h.sent("Find the cause", row.status == 3)
				rig.Holds(t, out[strings.LastIndex(out, `{"type"`):], `"checkWaived":true`, row.status == 0 && row.notes == "")
				if now, _ := os.ReadFile(filepath.Join(h.cwd, "src/calc.py")); string(now) == row.before {
					t.Error("the agent's edit is gone")
				}
			})
		}
	}
}

func TestTheCheckIsGuessedFromTheFoldersAboveToo(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		m.put("repo/go.mod", "module shop\n", "repo/cart/cart.go", "package cart\n", "repo/docs/a.md", "",
			"repo/.venv/bin/pytest", "", "repo/tool/test_a.py", "")
		m.byHand("git init -q")
		for folder, want := range map[string]string{"cart": `check: go test \./\.\.\.`, "docs": "!project's check:", "tool": `check: \.\./\.venv/bin/python -m pytest`} {
			m.cd("repo/" + folder)
			m.act("")
			m.matches(string(m.double.Last().Body), want)
		}
	})
}
