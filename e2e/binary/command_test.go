//go:build unix

package binary

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// newcomer is a home with no hosted provider's key and no chosen model. Its keychain
// is at an address where nothing listens, so the tester's own is never touched.
func newcomer(t *testing.T) *home {
	h := newHome(t)
	h.env = slices.DeleteFunc(h.env, func(v string) bool {
		return strings.Contains(v, "_API_KEY=") && !strings.HasPrefix(v, "LLAMACPP_") || strings.HasPrefix(v, "GLASSBOX_MODEL=") || strings.HasPrefix(v, "COMPATIBLE_")
	})
	h.env = append(h.env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(h.dir, "no-bus"))
	return h
}

// with returns the same installation with further variables.
func (h *home) with(env ...string) *home {
	other := *h
	other.env = slices.Concat(h.env, env)
	return &other
}

// run gives a command its input, and wants its exit status and output that
// matches every pattern. No command may print the key.
func (h *home) run(command, input string, status int, patterns ...string) string {
	h.t.Helper()
	cmd := exec.CommandContext(h.t.Context(), program, strings.Fields(command)...)
	cmd.Env, cmd.Dir, cmd.Stdin = h.env, h.cwd, strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		h.t.Fatalf("glassbox %s: want status %d, got %v:\n%s", command, status, err, out)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).Match(out) {
			h.t.Fatalf("glassbox %s: nothing matches %s in:\n%s", command, pattern, out)
		}
	}
	rig.Holds(h.t, out, double.Key, false)
	return string(out)
}

func (h *home) saveKey() {
	h.t.Helper()
	h.run("config --provider anthropic --key-stdin", double.Key, 0, "The key for anthropic works")
}

func (h *home) write(name, content string, mode fs.FileMode) string {
	h.t.Helper()
	path := filepath.Join(h.dir, name)
	rig.Must(h.t, os.WriteFile(path, []byte(content), mode))
	return path
}

// filesHolding lists the home's files that have text in them.
func (h *home) filesHolding(text string) (names []string) {
	h.t.Helper()
	files := os.DirFS(h.dir)
	rig.Must(h.t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if strings.Contains(string(content), text) {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// answers starts the lab and takes a step, which the double serves only for its key.
func (h *home) answers(model string) {
	h.t.Helper()
	c := h.serve().session("")
	c.Say("Hello")
	step := c.Step()
	rig.Equal(h.t, []string{step.ModelID, step.Error}, []string{model, ""})
}
