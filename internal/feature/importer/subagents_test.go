package importer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/feature/importer"
	"glassbox/internal/feature/importer/transcript"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/rig"
)

func codexItem(payload string) string { return `{"type":"response_item","payload":` + payload + "}\n" }

func codexSays(role, text string) string {
	kind := map[string]string{"user": "input_text", "assistant": "output_text"}[role]
	return codexItem(fmt.Sprintf(`{"type":"message","role":%q,"content":[{"type":%q,"text":%q}]}`, role, kind, text))
}

func codexUsed(tokens, total int) string {
	return fmt.Sprintf(`{"type":"event_msg","payload":{"type":"token_count","info":{"last_token_usage":{"input_tokens":%d,"output_tokens":1},"total_token_usage":{"total_tokens":%d}}}}`+"\n", tokens, total)
}

func codexSpawns(callID, answer string) string {
	return codexItem(`{"type":"function_call","name":"spawn_agent","arguments":"{}","call_id":"`+callID+`"}`) +
		codexItem(fmt.Sprintf(`{"type":"function_call_output","call_id":%q,"output":%q}`, callID, answer))
}

func codexStart(id, parent, more string) string {
	source := `"cli"`
	if parent != "" {
		source = `{"subagent":{"thread_spawn":{"parent_thread_id":"` + parent + `"` + more + `}}}`
	}
	return `{"timestamp":"2020-05-01T10:00:00Z","type":"session_meta","payload":{"id":"` + id + `","source":` + source + "}}\n" + `{"type":"turn_context","payload":{"model":"gpt-5"}}` + "\n"
}

// subagentsOf gives, for each call that started one, the sub-agent's story and its input tokens.
func subagentsOf(r *rig.Rig, id string) (all []string) {
	for _, card := range r.Join(id).State.Messages {
		if linked := card.Did().SessionID; linked != "" {
			sub := r.Join(linked)
			all = append(all, fmt.Sprint(card.Metadata.CallID, story(sub), sub.State.Totals.Usage.InputTokens))
		}
	}
	return all
}

func TestCodexsSubagentsAreLinkedAndAForkCountsOnlyItsOwnCalls(t *testing.T) {
	r, sessions := apprig.New(t, rig.Options{}), filepath.Join(t.TempDir(), "sessions")
	opening := codexStart("main-id", "", "") + codexSays("user", "Hi") + codexSays("assistant", "Hello") + codexUsed(100, 101)
	main := opening + codexSays("user", "Go") + codexSpawns("one", `{"agent_id":"first-id"}`) + codexSpawns("two", `{"task_name":"/root/b"}`) + codexSays("assistant", "Done")
	for name, text := range map[string]string{
		"01/rollout-main":  main,
		"01/rollout-first": codexStart("first-id", "main-id", "") + codexSays("user", "Look") + codexSays("assistant", "Seen") + codexUsed(7, 8),
		"02/rollout-fork":  codexStart("fork-id", "main-id", `,"agent_path":"/root/b"`) + opening + codexSays("user", "Fork") + codexSays("assistant", "Forked") + codexUsed(9, 111),
		"02/rollout-other": codexStart("other-id", "stranger-id", "") + codexSays("user", "No") + codexSays("assistant", "Not ours"),
	} {
		path := filepath.Join(sessions, "2020/05", name+".jsonl")
		rig.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		rig.Must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	file, done, err := transcript.Open(filepath.Join(sessions, "2020/05/01/rollout-main.jsonl"))
	rig.Must(t, err)
	defer done()
	got, err := importer.Import(t.Context(), r.Engine, rig.Owner, file, nil)
	rig.Must(t, err)
	rig.Equal(t, []any{got.Linked, got.Notes}, []any{2, []string{}})
	rig.Equal(t, subagentsOf(r, got.SessionID), []string{"one[main 1: Look > Seen] 7", "two[main 1: Hi Hello Fork > Forked] 9"})

	rig.Holds(t, strings.Join(importOK(t, r, []byte(main)).Notes, " "), "sub-agents", true)
}

func TestOpencodesSubagentsAreLinked(t *testing.T) {
	session := func(id, asked, parts string) string {
		return `{"info":{"id":"` + id + `","directory":"/shop"},"messages":[{"info":{"role":"user"},"parts":[{"type":"text","text":"` + asked + `"}]},` +
			`{"info":{"role":"assistant","modelID":"m","tokens":{"input":5,"output":1}},"parts":[` + parts + "]}]}\n"
	}
	main := session("main", "Go", `{"type":"tool","tool":"task","callID":"one","state":{"status":"completed","input":{},"output":"Seen","metadata":{"sessionId":"sub"}}}`)
	r := apprig.New(t, rig.Options{})
	got := importOK(t, r, []byte(main+session("sub", "Look", `{"type":"text","text":"Seen"}`)))
	rig.Equal(t, []any{subagentsOf(r, got.SessionID), got.Notes}, []any{[]string{"one[main 1: Look > Seen] 5"}, []string{}})
	rig.Holds(t, strings.Join(importOK(t, r, []byte(main)).Notes, " "), "sub-agents", true)
}
