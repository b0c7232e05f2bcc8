package coder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// reopen starts another session, after some files have been put in the workspace.
func (j *job) reopen(files map[string]string) *coder.Opened {
	for name, content := range files {
		rig.Must(j.t, os.MkdirAll(filepath.Join(j.dir, filepath.Dir(name)), 0o755))
		j.put(name, content)
	}
	s, err := j.coder.Open(j.t.Context(), coder.Launch{Owner: rig.Owner, Dir: j.dir})
	rig.Must(j.t, err)
	j.Direct = j.Join(s.ID())
	return s
}

func TestTheReportSaysWhatWasLoadedAndWhyNot(t *testing.T) {
	j := start(t, coder.Launch{})
	s := j.reopen(map[string]string{
		"AGENTS.md": "One.", "CLAUDE.md": "Two.", ".claude/CLAUDE.md": "One.", ".cursorrules": "Three.",
		".claude/commands/a/fix.md": "---\nmodel: other\n---\nFix.", ".claude/commands/empty.md": "",
		".claude/settings.json": `{"permissions": {"allow": ["Bash"], "deny": ["Read(x)", "WebSearch"]}}`,
		".mcp.json":             `{"mcpServers": {"db": {"command": "false"}}}`,
	})
	j.put("CLAUDE.local.md", "Late.")
	used, passed := coder.SourceLines(s.Sources())
	for _, want := range []string{"[notes AGENTS.md]", "/a:fix (.claude/commands)", "Read(x) (denied by .claude/settings.json)"} {
		rig.Holds(t, fmt.Sprint(used), want, true)
	}
	for _, want := range []string{
		"CLAUDE.md: AGENTS.md is read in its place", ".claude/CLAUDE.md: it has the same text as AGENTS.md", "CLAUDE.local.md: this session began without it",
		"empty.md: it is empty", "model in .claude/commands/a/fix.md", "allow in .claude/settings.json", "WebSearch in", "db in .mcp.json: not approved", ".cursorrules",
	} {
		rig.Holds(t, fmt.Sprint(passed), want, true)
	}
}

func TestASubagentKeepsTheRulesThatItsParentBeganWith(t *testing.T) {
	j := start(t, coder.Launch{})
	s := j.reopen(map[string]string{".claude/settings.json": `{"permissions": {"deny": ["Read(plans)", "Bash(touch *)"]}}`, "plans": "heron"})
	j.put(".claude/settings.json", "{}")
	_, err := s.ReadFile("plans", 100)
	rig.Holds(t, fmt.Sprint(err), "denied by the rule", true)

	j.task(calls(call("spawn_agent", "role", "script_runner", "task", "Look.")))
	var id string
	for _, c := range j.State.Messages {
		if c.Did().SessionID != "" {
			id = c.Did().SessionID
		}
	}
	j.task(calls(call("check_agent", "id", id)))
	j.Direct = j.Join(id)
	j.task(calls(call("read_file", "path", "plans"), call("bash", "command", "cat plans; echo ran"), call("bash", "command", "touch x")))
	body := string(j.Double.Last().Body)
	rig.Equal(t, []int{strings.Count(body, "denied by the rule"), strings.Count(body, "heron")}, []int{2, 0})
}

func TestAPromptOutlastsASummaryOnlyWhileItIsTheTask(t *testing.T) {
	j := start(t, coder.Launch{})
	j.reopen(map[string]string{".claude/commands/go.md": "Go to $1."})
	for _, message := range []string{"/go Oslo", "/go Lima"} {
		j.Do(coder.Send{Content: &message})
		j.Double.Queue(double.Reply{Text: strings.Repeat("Many words. ", 400)})
		j.Do(engine.StepExecute{})
	}
	j.Double.Queue(double.Reply{Text: "Short."})
	j.Do(coder.Compact{})
	var kept []string
	for _, id := range j.State.ContextIDs {
		if c := j.Card(id); c.Type == session.Reminder && c.Metadata.Author == coder.PromptAuthor {
			kept = append(kept, c.Content[strings.LastIndexByte(c.Content, '\n')+1:])
		}
	}
	rig.Equal(t, kept, []string{"Go to Lima."})
}
