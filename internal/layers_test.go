// Package internal holds only the test of its folders, which are the layers.
package internal

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/testkit/rig"
)

// A folder imports itself and those with a lower number. testkit has none, which keeps it out of the program.
var layers = map[string]int{"base": 1, "core": 2, "llm": 3, "agent": 3, "safety": 3, "server": 3, "feature": 4, "app": 5, "tui": 5, "cli": 6}

// pure packages do no I/O.
var pure = []string{"core/session", "core/check", "core/prompt", "core/tape", "core/foreign"}

func TestEveryFolderIsALayer(t *testing.T) {
	entries, err := os.ReadDir(".")
	rig.Must(t, err)
	for _, e := range entries {
		if e.IsDir() && layers[e.Name()] == 0 && e.Name() != "testkit" {
			t.Errorf("internal/%s is no layer. Put it inside one", e.Name())
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "glassbox/cmd/glassbox").Output()
	rig.Must(t, err)
	rig.Holds(t, out, "glassbox/internal/core/engine ", true)
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		if from, ours := strings.CutPrefix(paths[0], "glassbox/internal/"); ours {
			for _, path := range paths[1:] {
				if why := forbidden(from, path); why != "" {
					t.Errorf("%s imports %s: %s", from, path, why)
				}
			}
		}
	}
}

func forbidden(from, path string) string {
	to, ours := strings.CutPrefix(path, "glassbox/internal/")
	a, b := strings.Split(from, "/"), strings.Split(to, "/")
	switch {
	case slices.Contains(pure, from) && slices.Contains([]string{"os", "time", "net/http", "database/sql"}, path):
		return "it must stay pure"
	case !ours:
	case layers[b[0]] == 0:
		return "that is for tests"
	case a[0] != b[0] && layers[b[0]] >= layers[a[0]]:
		return "that is not below it"
	case a[0] == "feature" && b[0] == "llm":
		return "a feature reaches models through the engine, where a class's rules hold"
	case a[0] == "feature" && b[0] == "feature" && a[1] != b[1] && (len(a) > 2 || len(b) > 2):
		return "features meet only at their root packages"
	}
	return ""
}
