package cli

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers run from the top down. A package may import its own layer's packages and those below.
var layers = []string{
	"cli", "server", "tui", "class", "share", "allowlist", "research", "lesson", "library", "experiment", "coder", "trace", "harness", "engine", "provider", "wire", "store",
	"tool", "cell", "sandbox", "prompt", "model", "session", "config", "redact", "imagefile", "textfile", "lazy", "clip", "plainjson", "fault",
}

// codecs are known only to the wiring.
var codecs = []string{"model/anthropic", "model/chat", "model/gemini", "model/ollama", "model/openai"}

func TestImportsPointDown(t *testing.T) {
	// Listing the binary's own dependencies also keeps test support, which has no layer, out of it.
	out, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "glassbox/cmd/glassbox").Output()
	if err != nil {
		t.Fatal(err)
	}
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
			t.Errorf("%s is in the binary but in no layer", from)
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
