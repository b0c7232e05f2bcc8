package coder_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	os.Exit(m.Run())
}

// job is a coding session with a person at it.
type job struct {
	*rig.Direct
	*rig.Rig
	t     *testing.T
	coder *coder.Coder
	dir   string
}

func start(t *testing.T, l coder.Launch, change ...func(*config.Config)) *job {
	return startWith(t, double.Options{}, l, change...)
}

func startWith(t *testing.T, provider double.Options, l coder.Launch, change ...func(*config.Config)) *job {
	t.Parallel()
	j := &job{Rig: rig.New(t, rig.Options{}), t: t, dir: t.TempDir()}
	j.Double.Configure(provider)
	env := rig.Env(t.TempDir(), j.Double)
	cfg, err := config.Load(func(name string) string { return env[name] })
	rig.Must(t, err)
	for _, f := range change {
		f(cfg)
	}
	j.coder = &coder.Coder{Config: cfg, Engine: j.Engine, Attended: true}
	j.coder.Enabled = true
	j.Engine.Extend(j.coder.Feature().Extension)
	t.Cleanup(j.Close) // before the folders go
	l.Owner, l.Dir = rig.Owner, j.dir
	s, err := j.coder.Open(t.Context(), l)
	rig.Must(t, err)
	j.Direct = j.Join(s.ID())
	return j
}

func call(name string, pairs ...any) double.Call {
	args := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i].(string)] = pairs[i+1]
	}
	text, _ := json.Marshal(args)
	return double.Call{Name: name, Args: string(text)}
}

func calls(all ...double.Call) double.Reply { return double.Reply{Calls: all} }

func bash(command string) double.Reply { return calls(call("bash", "command", command)) }

func write(path, content string) double.Reply {
	return calls(call("write_file", "path", path, "content", content))
}

func (j *job) task(replies ...double.Reply) {
	j.t.Helper()
	j.Double.Queue(replies...)
	j.Say("Work.")
	j.Step()
}

// begin starts a run, and returns its id.
func (j *job) begin(replies ...double.Reply) string {
	j.Double.Queue(replies...)
	j.Say("Work.")
	return j.Start(engine.StepExecute{})
}

func (j *job) question() wire.Question {
	j.WaitFor(func(s wire.State) bool { return len(s.Questions) > 0 })
	return j.State.Questions[0]
}

func (j *job) file(name string) string {
	data, err := os.ReadFile(filepath.Join(j.dir, name))
	if err != nil {
		return "missing"
	}
	return string(data)
}

func (j *job) put(name, content string) {
	rig.Must(j.t, os.WriteFile(filepath.Join(j.dir, name), []byte(content), 0o644))
}

func TestUndoTakesBackFilesButNeverThePersonsEdits(t *testing.T) {
	j := start(t, coder.Launch{})
	undo := coder.Undo{}
	j.Refuse(fault.BadRequest, undo)
	j.put(".gitignore", "ignored\n")
	j.put("ignored", "before")
	j.task(write("a", "one"))
	j.task(bash("echo two > a; echo made > b"), write("ignored", "after"))
	changes, err := j.coder.Changes(t.Context(), j.Session)
	rig.Must(t, err)
	rig.Holds(t, changes.Diff, "+made", true)

	j.put("b", "mine")
	j.put("c", "mine too")
	rig.Holds(t, j.Refuse(fault.EditedSince, undo), ": b.", true)
	rig.Equal(t, j.file("a"), "two\n")
	j.Do(coder.Undo{Force: true})
	rig.Equal(t, []string{j.file("a"), j.file("b"), j.file("c"), j.file("ignored")}, []string{"one", "missing", "mine too", "before"})
	rig.Equal(t, len(j.State.Branches), 2)

	j.Do(undo)
	rig.Equal(t, j.file("a"), "missing")
	j.task()
	rig.Holds(t, j.Double.Last().Body, "Files at the start", true)
	rig.Holds(t, j.Double.Last().Body, "tool_result", false)
}

func TestAnApprovalLastsAsLongAsItsScope(t *testing.T) {
	j := start(t, coder.Launch{})
	run := j.begin(bash("rm -rf x"), bash("rm -rf x; touch a"), bash("rm -rf x; touch a"), write("b", "b"))
	answer := engine.ToolAnswer{CallID: j.question().CardID, Approve: new(true), Scope: "for ever"}
	rig.Equal(t, j.question().Detail, "rm -rf x")
	j.Refuse(fault.BadRequest, answer)
	answer.Scope = session.ForSession
	j.Do(answer)
	// A longer command is another command.
	rig.Equal(t, j.question().Detail, "rm -rf x; touch a")
	answer.CallID = j.question().CardID
	j.Do(answer)
	j.Await(run)
	rig.Equal(t, j.file("b"), "b")
}

func TestWhatNobodyAnswersLapses(t *testing.T) {
	j := start(t, coder.Launch{}, func(c *config.Config) { c.Agent.AnswerTimeout = 1 })
	j.put("a", "a")
	j.task(calls(call("bash", "command", "rm -r a"), call("ask_user_question", "question", "Well?")))
	rig.Equal(t, j.file("a"), "a")
	rig.Holds(t, j.Double.Last().Body, "nobody answered", true)
	rig.Holds(t, j.Double.Last().Body, "[No response]", true)
}

func TestAPausedRunStopsAfterItsStepAndTheCheckCanBeWaived(t *testing.T) {
	j := start(t, coder.Launch{Verify: "false"})
	j.Refuse(fault.BadRequest, coder.Waive{})
	run := j.begin(write("a", "a"), double.Reply{Text: "All done.", Hold: true})
	j.Double.WaitHeld(t)
	j.Do(engine.StepPause{})
	rig.Equal(t, j.State.Pausing, true)
	j.Double.Release()
	j.Await(run)
	rig.Equal(t, j.State.Next, wire.Next{Action: "check", Reason: "false"})

	j.Do(coder.Waive{})
	rig.Equal(t, j.Step().Kind, "model")
	rig.Equal(t, j.State.Next.Action, "none")
}

func TestAMessageWithdrawsCallsThatNeverStarted(t *testing.T) {
	j := start(t, coder.Launch{})
	j.Do(engine.SettingsUpdate{ThroughTools: new(false)})
	j.task(write("a", "a"))
	j.task()
	rig.Equal(t, j.file("a"), "missing")
	rig.Holds(t, j.Double.Last().Body, "so they were not run", true)
}

// reads gives an agent that reads new text for ever, and a summarizer.
func reads(j *job, summary func() double.Reply) (summaries *atomic.Int32) {
	var n atomic.Int32
	summaries = new(atomic.Int32)
	j.put("text", strings.Repeat("Some words that fill the window.\n", 4000))
	j.Double.Respond(func(seen double.Seen) double.Reply {
		if strings.Contains(string(seen.Body), "hand-off summary") {
			summaries.Add(1)
			return summary()
		}
		return calls(call("read_file", "path", "text", "offset", n.Add(1), "limit", 60))
	})
	return summaries
}

func TestCompactionCannotLoop(t *testing.T) {
	rig.Long(t)
	for name, summary := range map[string]double.Reply{
		"good": {Text: "The gist."}, "empty": {}, "refused": {Status: 400}, "no shorter": {Text: strings.Repeat("Many words. ", 3000)},
	} {
		t.Run(name, func(t *testing.T) {
			j := startWith(t, double.Options{Llama: true, Window: 8000}, coder.Launch{Model: "llamacpp/" + double.ChatModel, MaxCalls: 30})
			summaries := reads(j, func() double.Reply { return summary })
			j.task()
			calls, cuts := 0, 0
			for _, step := range j.State.Steps {
				if step.Kind == "model" && step.Status == "done" {
					calls++
				} else if step.Author == "emergency cut" {
					cuts++
				}
			}
			rig.Equal(t, calls+int(summaries.Load()), 30)
			if n := int(summaries.Load()); n < 2 || n > 10 || (cuts > 0) == (name == "good") {
				t.Errorf("%d summaries and %d cuts", n, cuts)
			}
			if name == "good" {
				rig.Equal(t, strings.Count(string(j.Double.Last().Body), "The gist."), 1)
			}
		})
	}
}

func TestAnOverflowThatWasNotForeseenIsCut(t *testing.T) {
	// The model's window is believed to be far larger than it is.
	j := start(t, coder.Launch{MaxCalls: 20})
	j.Double.Configure(double.Options{Window: 6000})
	reads(j, nil)
	j.task()
	rig.Holds(t, strings.Join(j.Context(), "\n"), "EMERGENCY CUT", true)
	rig.Equal(t, j.State.Totals.ModelCalls, 20)

	// When nothing can be cut, it fails once.
	j.Double.Configure(double.Options{Window: 100})
	j.task()
	rig.Equal(t, j.Last().ErrorCode, fault.ContextOverflow)
}

func TestAResultThatNeverFitsEndsTheRun(t *testing.T) {
	j := startWith(t, double.Options{Llama: true, Window: 4000}, coder.Launch{Model: "llamacpp/" + double.ChatModel, MaxCalls: 30})
	j.Double.Respond(func(double.Seen) double.Reply { return bash("seq 5000") })
	j.task()
	rig.Equal(t, j.State.Totals.ModelCalls, 4)
	rig.Equal(t, j.Card(j.Last().CardIDs[0]).Metadata.Facts.Halt, fault.Looping)
}

func TestCompactOnRequest(t *testing.T) {
	j := start(t, coder.Launch{})
	j.Refuse(fault.BadRequest, coder.Compact{})
	j.task(bash("seq 1000"))
	j.Double.Queue(double.Reply{Text: "It counted."})
	j.Do(coder.Compact{})
	rig.Equal(t, j.Context()[1:], []string{"user: Work.", "summary: It counted.\n\n## Files modified\nNone.\n\n## Tools used\nbash ×1"})
	rig.Equal(t, len(j.Double.Requests()), 3)
}

var subagentIDs = regexp.MustCompile(`with the id (s_\w+)`)

// delegates gives a parent that starts n sub-agents and then waits for them all.
func delegates(j *job, n int, child func(body string) double.Reply) {
	j.Double.Respond(func(seen double.Seen) (r double.Reply) {
		body := string(seen.Body)
		ids := subagentIDs.FindAllStringSubmatch(body, -1)
		switch {
		case strings.Contains(body, "You are a sub-agent"):
			return child(body)
		case strings.Count(body, `"name":"check_agent"`) > 1:
			return double.Reply{Text: "Done."}
		}
		for i := range n {
			if ids == nil {
				r.Calls = append(r.Calls, call("spawn_agent", "role", "script_runner", "task", fmt.Sprint("Task ", i)))
			} else {
				r.Calls = append(r.Calls, call("check_agent", "id", ids[i][1]))
			}
		}
		return r
	})
}

func TestAFourthSubagentWaitsAndAllAskThroughTheParent(t *testing.T) {
	j := start(t, coder.Launch{Verify: "test -f made"})
	delegates(j, 4, func(body string) double.Reply {
		if strings.Contains(body, "tool_result") {
			return double.Reply{Text: "My report."}
		}
		return bash("rm -rf old; touch made")
	})
	run := j.begin()
	q := j.question()
	rig.Holds(t, q.Reason, "The sub-agent", true)
	rig.Equal(t, q.Detail, "rm -rf old; touch made")
	// None can end before it has its answer, so this is as many as ever run at once.
	sessions, err := j.Engine.List(t.Context(), rig.Owner, "")
	rig.Must(t, err)
	if len(sessions) > 1+3 {
		t.Fatalf("%d sessions", len(sessions))
	}
	for answered := 0; answered < 4; answered++ {
		j.Do(engine.ToolAnswer{CallID: j.question().CardID, Approve: new(true)})
	}
	j.Await(run)
	rig.Equal(t, strings.Count(strings.Join(j.Context(), "\n"), "My report."), 4)
	rig.Equal(t, j.State.Totals.ModelCalls, len(j.Double.Requests()))
	// What they changed is the parent's to verify, and to undo.
	rig.Equal(t, j.Last().Kind, "check")
	j.Do(coder.Undo{})
	rig.Equal(t, j.file("made"), "missing")
}

func TestASubagentsRefusalIsNoReport(t *testing.T) {
	j := start(t, coder.Launch{})
	var n atomic.Int32
	delegates(j, 1, func(string) double.Reply {
		n.Add(1)
		return double.Reply{Text: "Half a report", Refusal: "Not this."}
	})
	j.task()
	context := strings.Join(j.Context(), "\n")
	rig.Equal(t, []any{n.Load(), strings.Contains(context, "did not finish"), strings.Contains(context, "Not this."), strings.Contains(context, "Half a report")}, []any{int32(1), true, true, false})
}

func TestASubagentSpendsItsParentsBudget(t *testing.T) {
	j := start(t, coder.Launch{})
	j.Do(engine.SettingsUpdate{Budget: &session.Budget{Tokens: 12_000}})
	var n atomic.Int32
	delegates(j, 1, func(string) double.Reply { return calls(call("list_dir", "path", strings.Repeat("./", int(n.Add(1))))) })
	j.task()
	rig.Holds(t, strings.Join(j.Context(), "\n"), "of its budget of 12000", true)
	if spent := j.State.Totals.Usage.Total(); spent > 16_000 {
		t.Errorf("spent %d tokens", spent)
	}
}

func TestASessionWhoseFolderIsGoneCanStillBeRead(t *testing.T) {
	j := start(t, coder.Launch{})
	j.task()
	rig.Must(t, os.RemoveAll(j.dir))
	other := j.Another()
	other.Engine.Extend((&coder.Coder{Config: j.coder.Config, Engine: other.Engine, Enabled: true}).Feature().Extension)
	c := other.Join(j.State.SessionID)
	rig.Equal(t, c.Context(), j.Context())
	c.Say("Again.")
	rig.Holds(t, c.Refuse(fault.NotFound, engine.StepExecute{}), j.dir, true)
}
