//go:build unix

package binary

import (
	"os"
	"path/filepath"
	"testing"

	"glassbox/internal/testkit/rig"
)

func TestAWeakModelsArgumentsAreTakenAtTheirPlainMeaning(t *testing.T) {
	h := newHome(t).project()
	file := filepath.Join(h.cwd, "a.txt")
	rig.Must(t, os.WriteFile(file, []byte("old\nold\nthird\nfourth\n"), 0o644))
	h.double.Queue(
		calls("read_file", `{"path":"a.txt","offset":"3","limit":"1"}`),
		calls("edit_file", `{"path":"a.txt","old_text":"old","new_text":"new","replace_all":"true"}`),
		calls("call_tool", `{"name":"outline","arguments":"{\"path\":\"a.txt\"}"}`),
		calls("bash", `{"command":"touch ran","timeout_seconds":"30"}`),
	)
	h.start("run", "--verify", "true", "Go").finish(0)
	text, err := os.ReadFile(file)
	rig.Must(t, err)
	rig.Equal(t, string(text), "new\nnew\nthird\nfourth\n")
	rig.Equal(t, h.has("ran"), true)
	sent := string(h.double.Last().Body)
	rig.Holds(t, sent, `third\n[Lines 3-3 of 4.`, true)
	rig.Holds(t, sent, "must be of type", false)
	rig.Holds(t, sent, `"offset":"3"`, true) // the model's own words go back as it wrote them
}
