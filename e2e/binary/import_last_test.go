package binary

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"glassbox/internal/testkit/rig"
)

func TestImportLastOpensThisFoldersSession(t *testing.T) {
	claude := t.TempDir()
	h := newHome(t).with("CLAUDE_CONFIG_DIR=" + claude)
	h.cwd = t.TempDir()
	h.run("import --last", "", 1, "No session of Claude Code.* ran in ")
	h.run("import --last file.json", "", 2, `FILE\|--last`)
	rig.Must(t, os.MkdirAll(filepath.Join(claude, "projects", "p"), 0o700))
	rig.Must(t, os.WriteFile(filepath.Join(claude, "projects", "p", "1-1-1.jsonl"), fmt.Appendf(nil,
		`{"type":"user","uuid":"u","parentUuid":null,"sessionId":"s","cwd":%q,"message":{"role":"user","content":"Mend the menu"}}
{"type":"assistant","uuid":"a","parentUuid":"u","message":{"id":"m","role":"assistant","model":"claude-sonnet-5-5","content":[{"type":"text","text":"Done."}]}}
`, h.cwd), 0o600))
	h.run("import --last", "", 0, `^s_\w+$`, `Imported "Claude Code: Mend the menu": 1 step`)
}
