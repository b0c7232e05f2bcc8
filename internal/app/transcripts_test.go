package app_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/importer"
	"glassbox/internal/feature/importer/finder"
	"glassbox/internal/feature/regression"
	"glassbox/internal/server"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/rig"
)

const claudeFile = `{"type":"user","uuid":"u","parentUuid":null,"sessionId":"s","cwd":"/shop","message":{"role":"user","content":"Mend the menu"}}
{"type":"assistant","uuid":"a","parentUuid":"u","sessionId":"s","message":{"id":"m","role":"assistant","model":"claude-sonnet-5-5","content":[{"type":"text","text":"Done."}]}}
`

func TestOnlyTheOwnerAtThisComputerFindsItsSessions(t *testing.T) {
	t.Parallel()
	claude := t.TempDir()
	rig.Must(t, os.MkdirAll(filepath.Join(claude, "projects/-shop"), 0o700))
	rig.Must(t, os.WriteFile(filepath.Join(claude, "projects/-shop/1-1-1.jsonl"), []byte(claudeFile), 0o600))
	s := serve(t, apprig.New(t, rig.Options{Set: map[string]string{"CLAUDE_CONFIG_DIR": claude}}))
	open := "POST /api/transcripts/" + get[finder.Transcripts](s, "GET /api/transcripts", "").Transcripts[0].ID + "/import"

	cookie := s.call("GET /?token="+token, "", nil).cookies[0]
	proxied := rig.Bearer(token)
	maps.Copy(proxied, http.Header{"Host": {"lab.school.test"}, "X-Forwarded-Proto": {"https"}, "X-Forwarded-For": {"192.0.2.1"}})
	unlocked := serve(t, s.Another(), func(o *server.Options) { o.Token = "" })
	for _, route := range []string{"GET /api/transcripts", open} {
		rig.Holds(t, s.call(route, "", proxied).body, "only in a browser on that computer", true)
		rig.Holds(t, s.call(route, "", http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}}).body, "A cookie alone", true)
		rig.Holds(t, unlocked.call(route, "", nil).body, "--auth none", true)
	}
	first := get[importer.Imported](s, open, "")
	rig.Equal(t, []any{first.Source, first.Steps, first.Again}, []any{"Claude Code", 1, false})
}

func TestAnImportsProgressEndsWithItsResultOrItsError(t *testing.T) {
	s := newSite(t)
	last := func(file string) (event importer.ImportEvent) {
		lines := strings.Split(strings.TrimSpace(s.owner("POST /api/sessions/import?progress=1", file).body), "\n")
		rig.Equal(t, len(lines) > 1, true)
		rig.Must(t, json.Unmarshal([]byte(lines[len(lines)-1]), &event))
		return event
	}
	rig.Equal(t, last(claudeFile).Result.Steps, 1)
	failure := last(claudeFile + "{broken\n" + claudeFile).Error
	rig.Equal(t, failure.Code, fault.UnreadableFile)
	rig.Holds(t, strings.ToLower(failure.Error), "line 3", true)
}

func TestWhatIsMadeFromATranscriptSaysWhatItLacks(t *testing.T) {
	s := newSite(t)
	stepOf := func(file string) string {
		return "/api/sessions/" + get[importer.Imported](s, "POST /api/sessions/import", file).SessionID + "/steps/1"
	}
	step := stepOf(strings.Replace(claudeFile, `"Done."}`, `"Done."},{"type":"tool_use","id":"t","name":"Edit","input":{}}`, 1))
	rig.Holds(t, s.owner("POST "+step+"/why", `{"tool":"Edit"}`).body, "does not hold that tool's definition", true)
	rig.Equal(t, len(s.Double.Requests()), 0)
	rig.Holds(t, get[experiment.Attribution](s, "POST "+step+"/why", `{"contains":"Done"}`).Summary, "parts that the transcript lacks", true)

	const lacks = "The transcript does not hold the agent's instructions or tools"
	rig.Holds(t, get[regression.TestDraft](s, "GET "+step+"/test/draft", "").Caveat, lacks, true)
	saved, _ := s.saveTest(step, regression.TestAsk{Name: "menu", Check: `omits = ["sorry"]`, PassRate: new(0.1), Folder: t.TempDir()})
	rig.Holds(t, saved.Test.Text, "# "+lacks, true)
	rig.Equal(t, s.runTest(saved.Test.Path).Verdict, regression.Pass)

	retired := stepOf(strings.NewReplacer("claude-sonnet-5-5", "claude-3-opus-20240229", "menu", "door").Replace(claudeFile))
	rig.Holds(t, s.owner("POST "+retired+"/why", `{"contains":"Done"}`).body, "retry the step on a branch", true)
}
