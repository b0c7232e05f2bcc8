//go:build agents

package agents

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/recording"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var fixtures = flag.String("fixtures", "", "keep the transcripts in this folder, as the importer's fixtures")

const (
	thanks, delegate, again = "Thank you.", "Delegate now.", "Once more."
	errand, report          = "Look into the first file.", "The first file is short."
)

// writer is an agent that does the task, and then takes more turns in the same session.
type writer struct {
	agent, fixture string
	// first goes before the task. Before a later turn, its settings are added to the home.
	first []string
	turns []turn
	// transcript finds its file under the home. Without one, the agent exports the session.
	transcript string
	subagent   double.Call
	// steps counts the calls that the file holds, with the sub-agent's.
	steps   int
	missing []string
}

type turn struct {
	args     []string
	settings map[string]string
}

func resumed(args ...string) turn { return turn{args: args} }

// Claude Code is given few words of its own, since its fixture must stay whole to be verified.
var plainClaude = []string{"--system-prompt", "You read files.", "--disable-slash-commands", "--tools=Read,Agent"}

var writers = []writer{
	{
		agent: "Claude Code with a gateway in its settings", fixture: "claude-code.jsonl", transcript: ".claude/projects/*/*.jsonl", steps: 9, first: plainClaude,
		turns: []turn{
			resumed(append(plainClaude, "--continue", thanks)...), resumed(append(plainClaude, "--continue", delegate)...),
			resumed("--tools=Read", "--continue", "/compact"), resumed(append(plainClaude, "--continue", again)...),
		},
		subagent: double.Call{Name: "Agent", Args: `{"description":"Look","prompt":"` + errand + `","run_in_background":false}`},
	},
	{
		agent: "Codex with a profile", fixture: "codex.jsonl", transcript: ".codex/sessions/*/*/*/*.jsonl", steps: 6,
		turns: []turn{resumed("resume", "--last", thanks), resumed("-c", "model_auto_compact_token_limit=1000", "resume", "--last", again)},
	},
	{
		agent: "pi with a provider of its own", fixture: "pi.jsonl", transcript: ".pi/agent/sessions/*/*.jsonl", steps: 7,
		turns: []turn{
			{[]string{"--continue", thanks}, map[string]string{".pi/agent/settings.json": `{"compaction":{"reserveTokens":127900,"keepRecentTokens":1}}`}},
			{[]string{"--continue", again}, map[string]string{".pi/agent/settings.json": `{"compaction":{"enabled":false}}`}},
		},
	},
	{agent: "pi on OpenAI", transcript: ".pi/agent/sessions/*/*.jsonl", steps: 4, turns: []turn{resumed("--continue", thanks)}},
	{
		agent: "opencode", fixture: "opencode.json", steps: 4, missing: []string{session.NoInstructions, session.NoTools},
		turns: []turn{resumed("--continue", thanks)},
	},
	{
		agent: "Gemini CLI with a login chosen", fixture: "gemini-cli.jsonl", transcript: ".gemini/tmp/*/chats/*.jsonl", steps: 5, missing: []string{session.NoInstructions, session.NoTools},
		turns: []turn{resumed(thanks, "--resume", "latest"), resumed(again, "--resume", "latest")},
	},
}

func TestATranscriptOpensAsWhatTheProviderGot(t *testing.T) {
	for _, w := range writers {
		t.Run(w.agent, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, programs[slices.IndexFunc(programs, func(a agent) bool { return a.name == w.agent })])
			m.provider.Respond(func(seen double.Seen) double.Reply {
				switch body := string(seen.Body); {
				case !m.offersTool(seen):
				case strings.Contains(body, again), strings.Contains(body, report):
					return double.Reply{Text: "So it is."}
				case strings.Contains(body, delegate):
					return double.Reply{Calls: []double.Call{w.subagent}}
				case strings.Contains(body, errand) && strings.Contains(body, first):
					return double.Reply{Text: report}
				}
				return m.respond(seen)
			})
			home, _ := m.newHome()
			var id, file string
			for _, next := range append([]turn{{args: append(w.first, task)}}, w.turns...) {
				for name, text := range next.settings {
					rig.Must(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
				}
				m.alone(home, next.args...)
				file = w.file(m, home)
				// The file grows, and stays one session.
				got := m.importFile(file)
				id = cmp.Or(id, got)
				rig.Equal(t, got, id)
			}
			w.keep(t, file)
			w.compare(m, id)
		})
	}
}

// alone runs the agent with no Glassbox between it and the provider.
func (m *machine) alone(home string, args ...string) []byte {
	return m.output(m.inHome(home, append(m.installed(m.command), args...)...))
}

func (m *machine) output(cmd *exec.Cmd) []byte {
	m.t.Helper()
	var errors output
	cmd.Stderr, cmd.Env = &errors, append(cmd.Env, "NO_PROXY=127.0.0.1", "NODE_EXTRA_CA_CERTS="+m.provider.certificate, "GLASSBOX_HOME="+m.data)
	out, err := cmd.Output()
	if err != nil {
		m.t.Fatalf("%v: %v\n%s%s", cmd.Args[1:], err, out, &errors)
	}
	return out
}

func (m *machine) importFile(file string) (sessionID string) {
	return strings.TrimSpace(string(m.output(exec.Command(binary, "import", file))))
}

func (w writer) file(m *machine, home string) string {
	if w.transcript != "" {
		found, _ := filepath.Glob(filepath.Join(home, w.transcript))
		rig.Equal(m.t, len(found), 1)
		return found[0]
	}
	program, file := m.installed(m.command)[0], filepath.Join(home, "export.json")
	id := gjson.GetBytes(m.output(m.inHome(home, program, "session", "list", "--format", "json")), "0.id").Str
	rig.Must(m.t, os.WriteFile(file, m.output(m.inHome(home, program, "export", id)), 0o600))
	return file
}

// compare finds each step's request among those that the provider got, in order.
func (w writer) compare(m *machine, id string) {
	server, ids, steps := m.serve(), []string{id}, 0
	for _, linked := range get[recording.Recording](server, "/api/sessions/"+id+"/recording").Linked {
		ids = append(ids, linked.SessionID)
	}
	for _, id := range ids {
		received := m.provider.Requests()
		for _, step := range server.join(id).State.Steps {
			body := get[wire.RequestDetails](server, fmt.Sprintf("/api/sessions/%s/steps/%d/request/details", id, step.StepNumber)).Body
			view := w.held
			if rig.Equal(m.t, step.Missing, w.missing); w.fixture == "claude-code.jsonl" {
				rig.Equal(m.t, step.Known, session.Verified)
				view = whole
			}
			lacksLast := strings.Contains(strings.Join(step.Notes, ""), "a last message that the file does not hold")
			at := slices.IndexFunc(received, func(seen double.Seen) bool {
				got := view(string(seen.Body))
				if lacksLast {
					got = got[:len(got)-1]
				}
				return slices.Equal(got, view(body))
			})
			if at < 0 {
				m.t.Errorf("the provider never got the request of step %d", step.StepNumber)
				for _, seen := range received {
					rig.Equal(m.t, view(body), view(string(seen.Body)))
				}
				return
			}
			rig.Equal(m.t, step.UsageReported && step.Timestamp > 0, true)
			received, steps = received[at+1:], steps+1
		}
	}
	rig.Equal(m.t, steps, w.steps)
}

// whole is a request of Claude Code's, less what identifies the account. The API reads content that is a string as one block.
func whole(body string) []string {
	var request map[string]any
	_ = json.Unmarshal([]byte(body), &request)
	delete(request, "metadata")
	request["system"] = slices.DeleteFunc(request["system"].([]any), func(block any) bool {
		return strings.HasPrefix(block.(map[string]any)["text"].(string), "x-anthropic-billing-header")
	})
	for _, message := range request["messages"].([]any) {
		if text, ok := message.(map[string]any)["content"].(string); ok {
			message.(map[string]any)["content"] = []any{map[string]any{"type": "text", "text": text}}
		}
	}
	text, _ := json.MarshalIndent(request, "", " ")
	return strings.Split(string(text), "\n")
}

// held is all of a request that the agent's format can hold, whatever the wire format. Only Codex keeps reasoning and settings as it sends them.
func (w writer) held(body string) (lines []string) {
	format, _ := foreign.Detect([]byte(body))
	r, err := foreign.Read(format, []byte(body))
	if err != nil {
		return []string{err.Error()}
	}
	if w.missing == nil {
		lines = append(lines, r.Instructions)
		for _, def := range r.Tools {
			lines = append(lines, def.Name+": "+def.Description)
		}
	}
	for _, part := range r.Parts {
		c := part.Card
		if c.Type == session.ToolCall {
			c.Content = plainjson.Canonical(c.Content)
		}
		if w.fixture == "codex.jsonl" || c.Type != session.Reasoning && c.Metadata.Author != foreign.UnknownPart {
			lines = append(lines, fmt.Sprint(c.Type, " ", c.Metadata.ToolName, ": ", c.Content))
		}
	}
	return lines
}

// keep copies a transcript with its sub-agents. Long texts are the agents' makers' own, and are cut short where no checksum needs them.
func (w writer) keep(t *testing.T, file string) {
	if *fixtures == "" || w.fixture == "" {
		return
	}
	subagents, _ := filepath.Glob(strings.TrimSuffix(file, ".jsonl") + "/subagents/agent-*")
	for _, from := range append(subagents, file) {
		data, err := os.ReadFile(from)
		rig.Must(t, err)
		to := filepath.Join(*fixtures, w.fixture)
		if from != file {
			to = filepath.Join(strings.TrimSuffix(to, ".jsonl"), "subagents", filepath.Base(from))
		}
		var lines []string
		for line := range strings.Lines(string(data)) {
			if kind := gjson.Get(line, "type").Str; w.fixture != "claude-code.jsonl" || kind == "attachment" {
				line = shortened(line)
			}
			lines = append(lines, line)
		}
		rig.Must(t, os.MkdirAll(filepath.Dir(to), 0o755))
		rig.Must(t, os.WriteFile(to, []byte(strings.Join(lines, "")), 0o644))
	}
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

func shortened(line string) string {
	return jsonString.ReplaceAllStringFunc(line, func(quoted string) string {
		text := []rune(gjson.Parse(quoted).Str)
		if len(text) <= 140 {
			return quoted
		}
		short, _ := plainjson.Marshal(string(text[:50]) + "…")
		return string(short)
	})
}
