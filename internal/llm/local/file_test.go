package local

import (
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
)

func TestNameOf(t *testing.T) {
	for path, want := range map[string]string{
		"":                               "qwen3-0.6b",
		"  ":                             "qwen3-0.6b",
		"/m/Llama-3.2-1B-Q4_K_M.GGUF":    "llama-3.2-1b-q4_k_m",
		` "/My Models/tiny (1).gguf" `:   "tiny-1",
		"/m/--help, or; $(Größe)\n.gguf": "help-or-größe",
		"/m/.gguf":                       "model",
	} {
		if got := NameOf(path); got != want {
			t.Errorf("NameOf(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestAPastedPathIsUnderstood(t *testing.T) {
	path := writeFile(t, "it's mine.gguf", ggufHeader(512))
	t.Setenv("HOME", filepath.Dir(path))
	t.Setenv("USERPROFILE", filepath.Dir(path))
	t.Chdir(filepath.Dir(path))
	for _, pasted := range []string{path + "\r\n", `"` + path + `"`, " '" + path + "' ", "“" + path + "”", `"~/it's mine.gguf"`, "it's mine.gguf"} {
		if got, err := checkFile(pasted); got != path {
			t.Errorf("%q gave %q, %v", pasted, got, err)
		}
	}
}

func TestABadFileIsRefusedAndChangesNothing(t *testing.T) {
	m := newManager(t, Options{})
	server := ready(t, m, writeFile(t, "good.gguf", ggufHeader(512)))
	for path, words := range map[string]string{
		filepath.Join(t.TempDir(), "gone.gguf"): "There is no file",
		t.TempDir():                             "is a folder",
		writeFile(t, "empty.gguf", nil):         "not a GGUF file",
		writeFile(t, "p.gguf", []byte("<html")): "not a GGUF file",
		"nul\x00.gguf":                          "cannot be read",
	} {
		if err := m.Start(path); !fault.Is(err, fault.BadRequest) || !strings.Contains(err.Error(), words) {
			t.Errorf("%q gave %v, want %q", path, err, words)
		}
	}
	if after, err := m.Wait(t.Context()); after != server {
		t.Errorf("the running model became %+v, %v", after, err)
	}
}

func TestTheWindowOfACutFileIsUnknown(t *testing.T) {
	header := ggufHeader(40960)
	if got := trainedWindow(writeFile(t, "m.gguf", header)); got != 40960 {
		t.Errorf("the whole header gave %d", got)
	}
	for size := range len(header) {
		if got := trainedWindow(writeFile(t, "m.gguf", header[:size])); got != 0 {
			t.Errorf("its first %d bytes gave %d", size, got)
		}
	}
}
