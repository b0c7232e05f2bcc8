package cli

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/rig"
)

// documentedLayers reads the order from the manual. A package may import its own layer's packages and those below.
func documentedLayers(t *testing.T) (layers []string) {
	page, err := os.ReadFile("../../docs/architecture.md")
	rig.Must(t, err)
	_, table, _ := strings.Cut(string(page), "\n## Layout")
	table, _, _ = strings.Cut(table, "\n## ")
	for line := range strings.Lines(table) {
		if cells := strings.Split(line, "|"); strings.HasPrefix(line, "| `") {
			layers = append(layers, strings.Fields(strings.NewReplacer("`", "", ",", "").Replace(cells[1]))...)
		}
	}
	return layers
}

// codecs are known only to the wiring.
var codecs = []string{"model/anthropic", "model/chat", "model/gemini", "model/ollama", "model/openai"}

func TestImportsPointDown(t *testing.T) {
	// Listing the binary's own dependencies also keeps test support, which has no layer, out of it.
	out, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "glassbox/cmd/glassbox").Output()
	rig.Must(t, err)
	layers := documentedLayers(t)
	layerOf := func(name string) int {
		top, _, _ := strings.Cut(name, "/")
		return slices.Index(layers, top)
	}
	seen := map[int]bool{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from, ours := strings.CutPrefix(paths[0], "glassbox/internal/")
		if !ours {
			continue
		}
		if seen[layerOf(from)] = true; layerOf(from) < 0 {
			t.Errorf("%s is in the binary but not in the layout of docs/architecture.md", from)
		}
		for _, path := range paths[1:] {
			to, ours := strings.CutPrefix(path, "glassbox/internal/")
			switch {
			case ours && layerOf(to) < layerOf(from):
				t.Errorf("%s imports %s, which is above it", from, to)
			case ours && slices.Contains(codecs, to) && from != "cli":
				t.Errorf("%s imports the codec %s", from, to)
			case (from == "session" || from == "prompt") && (path == "os" || path == "net/http" || path == "database/sql" || path == "time"):
				t.Errorf("%s must stay pure, yet imports %s", from, path)
			}
		}
	}
	if !seen[layerOf("engine")] {
		t.Error("the listing lacks the engine, so it shows nothing")
	}
}
