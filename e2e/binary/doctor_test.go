//go:build unix

package binary

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestDoctorPassesASoundInstallationWhileItRuns(t *testing.T) {
	h := newcomer(t)
	h.saveKey()
	h.answers(rig.Claude)
	h.with("GLASSBOX_FALLBACK_MODEL=ollama/"+double.OllamaModel).run("doctor", "", 0,
		`^ok +Database: .* intact`, `^ok +Provider anthropic: .*key: stored \(file\)`, `^ok +Default model: `+rig.Claude,
		`^ok +Fallback model: ollama/`, `^- +Local model: not set up`, "All is well")
	rig.Equal(t, len(h.double.Requests()), 1)
}

func TestDoctorNamesEveryFaultAndItsCure(t *testing.T) {
	h := newcomer(t)
	h.saveKey()
	const damaged = "These are not the bytes of a database, and they must be left as they are."
	h.write("glassbox.db", damaged, 0o600)
	rig.Must(t, os.Chmod(filepath.Join(h.dir, "keys/anthropic.json"), 0o644))
	out := h.with(
		"GROQ_API_KEY=gsk-wrong-0123456789", "GLASSBOX_MODEL=anthropic/claude-sonet-5-5", "GLASSBOX_FALLBACK_MODEL=ollama/absent",
		"GLASSBOX_LOCAL_MODEL="+h.write("mine.gguf", "GGUF", 0o600),
		"GLASSBOX_LLAMA_SERVER="+h.write("llama-server", "#!/bin/sh\necho 'tensor data is cut short' >&2\nexit 1\n", 0o700),
	).run("doctor", "", 1,
		`^FAIL +File modes: `, `^FAIL +Database: .*damaged.*backup`, `^ok +Provider anthropic: `, `^FAIL +Provider groq: .*GROQ_API_KEY`,
		`^FAIL +Default model: .*`+rig.Claude, `^FAIL +Fallback model: .*ollama pull`, `^FAIL +Local model: (?s:.*)tensor data is cut short`, "6 checks failed")
	rig.Holds(t, out, "gsk-wrong", false)
	rig.Equal(t, h.filesHolding(damaged), []string{"glassbox.db"})

	rig.Must(t, exec.Command("sh", "-c", regexp.MustCompile(`chmod .*`).FindString(out)).Run())
	h.run("doctor", "", 1, `^ok +File modes: `, "1 check failed")
}

func TestDoctorSendsNoKeyWhileTheSettingsAreInDoubt(t *testing.T) {
	h := newcomer(t)
	h.saveKey()
	h.write("config.toml", "retries = 2\n[providers.anthropic]\nbase_ur = 'x'\n", 0o600)
	out := h.run("doctor", "", 1, `^FAIL +Settings: .*config\.toml.*3.*base_ur`, `^ok +Disk: `, `^- +Keys and models: not checked`)
	rig.Equal(t, strings.Contains(out, "Provider anthropic"), false)
}

func TestDoctorKnowsANewerDatabase(t *testing.T) {
	h := newHome(t)
	r := rig.New(t, rig.Options{})
	r.SQL(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999999999999999, 1)`)
	h.with("GLASSBOX_HOME="+filepath.Dir(r.Path())).run("doctor", "", 1, `^FAIL +Database: .*newer Glassbox`)
}
