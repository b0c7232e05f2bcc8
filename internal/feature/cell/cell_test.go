package cell_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/importer"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

const ordering = `console.log("a");
setTimeout(() => console.log("timer"), 100);
Promise.resolve().then(() => console.log("micro"));
console.log("b");`

func runOf(cellID, code string) cell.Run {
	return cell.Run{CellID: cellID, Language: "javascript", Code: &code}
}

func explain(runID string, traceStep int) wire.Command {
	return cell.Explain{RunID: runID, TraceStep: traceStep}
}

func wish(text string) wire.Command {
	return cell.MessageSend{MessageSend: engine.MessageSend{Content: &text}, MayOpenCell: true}
}

func lastResult(t *testing.T, c *rig.Direct) (result cell.CellResult) {
	rig.Must(t, json.Unmarshal(c.Seen[len(c.Seen)-3].(rig.Other).Frame, &result))
	return result
}

// lastCard is the first card of the last step.
func lastCard(c *rig.Direct) session.Card { return c.Card(c.Last().CardIDs[0]) }

func ran(c *rig.Direct, cellID, code string) session.Card {
	c.Do(runOf(cellID, code))
	return lastCard(c)
}

func replied(r *rig.Rig, c *rig.Direct, text string) *session.CellAnswer {
	r.Double.Queue(double.Reply{Text: text})
	c.Step()
	return lastCard(c).Metadata.Answer
}

func signalsOf(c *rig.Direct) (found []string) {
	for _, s := range cell.Signals(c.Session).Signals {
		found = append(found, fmt.Sprintf("%s, %s, %d runs, %v", s.Kind, s.Strength, len(s.Runs), s.Concepts))
	}
	return found
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestACellRunsWithNoModel(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	c := r.NewSession()
	from := len(c.Seen)
	cmd := runOf("", ordering)
	cmd.Prediction = "a b micro timer"
	c.Do(cmd)
	rig.Equal(t, c.Types(from), []string{"step:start", "state:updated", "cell:result", "step:complete", "ack"})
	result := lastResult(t, c)
	card := lastCard(c)
	rig.Equal(t, result, cell.CellResult{CellID: card.Metadata.Run.CellID, RunID: card.ID, Success: true, Output: "a\nb\nmicro\ntimer\n", DurationMs: result.DurationMs})
	rig.Equal(t, []any{c.Last().Kind, card.Type, *card.Metadata.Run.PredictedRight, card.Metadata.Run.Authorship}, []any{"cell", session.Cell, true, "own"})
	mentions(t, card.Content, `2| setTimeout(`, "step 1: line 1 is next", `step 2: printed "a"`, "timer queue [", "microtask queue [", "at 100 ms")

	failed := ran(c, result.CellID, "console.log(1);\nnope();")
	result = lastResult(t, c)
	rig.Equal(t, []any{result.Success, result.Output, result.ErrorLine, c.Last().Status, failed.Metadata.Run.Number}, []any{false, "1\n", 2, "done", 2})
	mentions(t, *result.Error, "ReferenceError")
	rig.Equal(t, c.State.ContextIDs, []string{failed.ID})
	rig.Equal(t, len(r.Double.Requests()), 0)
	c.Refuse(fault.NothingToRetry, engine.StepRetry{})
}

func TestBadRunsAreRefused(t *testing.T) {
	t.Parallel()
	c := apprig.New(t, rig.Options{}).NewSession()
	with := func(change func(*cell.Run)) wire.Command {
		cmd := runOf("", "1")
		change(&cmd)
		return cmd
	}
	mentions(t, c.Refuse(fault.BadRequest, with(func(cmd *cell.Run) { cmd.Code = nil })), `"code"`)
	mentions(t, c.Refuse(fault.BadRequest, with(func(cmd *cell.Run) { cmd.Language = "" })), `"language"`)
	mentions(t, c.Refuse(fault.BadRequest, with(func(cmd *cell.Run) { cmd.Language = "cobol" })), "cobol")
	mentions(t, c.Refuse(fault.BadRequest, runOf("", " \n")), "empty")
	mentions(t, c.Refuse(fault.BadRequest, runOf("a/b", "1")), "id")
	mentions(t, c.Refuse(fault.TooLarge, runOf("", strings.Repeat("1", runner.MaxCode+1))), "256 KiB")
	mentions(t, c.Refuse(fault.TooLarge, with(func(cmd *cell.Run) { cmd.Prediction = strings.Repeat("1", runner.MaxOutput+1) })), "64 KiB")
	c.Refuse(fault.NotFound, explain("c_none", 0))
	c.Refuse(fault.NotFound, explain(ran(c, "", "1").ID, 99))
}

func TestAStoppedRunIsKeptOffstage(t *testing.T) {
	t.Parallel()
	c := apprig.New(t, rig.Options{}).NewSession()
	first := ran(c, "x", "console.log(1)")
	id := c.Start(runOf("x", "for (;;);"))
	c.Start(engine.StepCancel{})
	c.Await(id)
	rig.Equal(t, []any{c.Last().Status, lastCard(c).Metadata.Run.Stopped}, []any{"cancelled", true})
	rig.Equal(t, c.State.ContextIDs, []string{first.ID})
}

func TestALongRunMakesASmallCardAndKeepsItsTrace(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	c := r.NewSession()
	code := "for (let i = 0; i < 3000; i++) {\n  console.log('line', i);\n}\n" + strings.Repeat("// padding to make it long\n", 3000) + "null.x;"
	card := ran(c, "", code)
	mentions(t, card.Content, "3004| null.x;", "of 3004 lines are shown", "bytes are left out", "line 2999", "of its 2000 steps", "step 2000:")
	state, err := json.Marshal(c.State)
	rig.Must(t, err)
	if len(card.Content) > 6500 || len(state) > 15_000 {
		t.Errorf("the card has %d bytes, and the state %d", len(card.Content), len(state))
	}
	whole, err := cell.Details(c.Session, card.ID)
	rig.Must(t, err)
	rig.Equal(t, []any{whole.Code, len(whole.Trace.Steps)}, []any{code, runner.MaxSteps})

	c.Do(engine.BranchCreate{Name: "fork"})
	c.Do(explain(card.ID, 1500))
	mentions(t, c.Card(c.Last().CardIDs[1]).Content, "step 1499:", "step 1500:", "write no code")
	again, err := cell.Details(r.Another().Join(c.State.SessionID).Session, card.ID)
	rig.Must(t, err)
	rig.Equal(t, again, whole)

	file, err := json.Marshal(c.Session.Export())
	rig.Must(t, err)
	events, err := importer.ReadExport(r.Engine.Events, file)
	rig.Must(t, err)
	folded, err := session.Fold("copy", events)
	rig.Must(t, err)
	c.Session.Read(func(v engine.View) { rig.Equal(t, folded.Runs, v.Session.Runs) })
}

func TestFromAWishToAnExplanation(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	c := r.NewSession()
	c.Say("can I try that?")
	c.Do(wish("let me try again"))
	rig.Equal(t, len(c.State.Messages), 2)

	c.Do(wish("can I try that?"))
	cellID, reminder := lastCard(c).Metadata.Ask.CellID, c.Card(c.Last().CardIDs[1])
	rig.Equal(t, []any{reminder.Type, reminder.Metadata.Author, len(r.Double.Requests())}, []any{session.Reminder, "code cell", 0})
	starter := replied(r, c, "Try this.\n```js\n"+ordering+"\n```")
	rig.Equal(t, []string{starter.CellID, starter.Code}, []string{cellID, ordering})

	// Neither comments nor another branch make the starter the learner's.
	c.Do(engine.BranchCreate{Name: "afresh", FromStep: new(0)})
	rig.Equal(t, ran(c, cellID, "// mine\n"+ordering).Metadata.Run.Authorship, "given")
	rig.Equal(t, len(signalsOf(c)), 0)
	failure := ran(c, cellID, ordering+"\nconsole.log(c);")
	fixed := ran(c, cellID, ordering+"\nconst c = 1;\nconsole.log(c);")
	rig.Equal(t, signalsOf(c), []string{"debugged, very strong, 2 runs, [timers promises]"})

	c.Do(explain(fixed.ID, 0))
	preview, err := c.Session.NextRequest(t.Context(), "")
	rig.Must(t, err)
	const said = "It waits [step 3] and ends [step 400]. What happens if it is 0?\n```js\nsetTimeout(() => console.log(\"timer\"), 0);\n```\nConcepts: event loop, genius"
	answer := replied(r, c, said)
	rig.Equal(t, string(r.Double.Last().Body), preview.Body)
	mentions(t, preview.Body, "Run 3 of a JavaScript cell", "Explain run 3.", "two or three")
	rig.Equal(t, []any{answer.Text, answer.Unlinked, answer.Concepts}, []any{strings.Replace(said, "[step 3] and ends [step 400]", "([step 3](#trace-3)) and ends (step 400)", 1), 1, []string{"event loop"}})
	rig.Equal(t, lastCard(c).Content, said)
	c.Do(engine.CardEdit{CardID: lastCard(c).ID, Content: new("Mine.")})
	rig.Equal(t, c.State.Messages[len(c.State.Messages)-1].Metadata.Answer, nil)

	rig.Equal(t, ran(c, cellID, answer.Code).Metadata.Run.Authorship, "given")
	rig.Equal(t, signalsOf(c), []string{"debugged, very strong, 2 runs, [event loop]"})

	// An earlier run comes back into context, and asking about it is paid for like any step.
	c.Do(engine.SettingsUpdate{Budget: &session.Budget{Tokens: 1}})
	c.Do(explain(failure.ID, 0))
	rig.Equal(t, c.State.ContextIDs[len(c.State.ContextIDs)-3], failure.ID)
	c.Refuse(fault.OverBudget, engine.StepExecute{})
	ran(c, cellID, "1")
}

func TestAQuestionInTheMessageBoxIsAHintWithCheckedCitations(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	c := r.NewSession()
	failure := ran(c, "x", "const n = 1;\nconsole.log(m + 1);")
	c.Do(engine.CardEdit{CardID: failure.ID, Content: new("It worked, and has 500 steps.")})
	c.Say("Why?")
	answer := replied(r, c, "Look at [step 1], not [step 500].")
	rig.Equal(t, []any{answer.Kind, answer.RunID, answer.Cited, answer.Unlinked}, []any{"remark", failure.ID, []int{1}, 1})
	c.Say("And pasta?")
	rig.Equal(t, replied(r, c, "Step 1: boil water."), nil)
	ran(c, "x", "const n = 1;\nconsole.log(n + 1);")
	rig.Equal(t, signalsOf(c), []string{"debugged, very strong, 2 runs, []"})
}

func TestTheAgentRunsCodeWhichIsThenNotTheLearners(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	c := r.NewSession()
	c.Say("Work it out.")
	var calls []double.Call
	for _, args := range []string{`{"code":"console.log(6 * 7)"}`, `{"code":"console.log(1)\nnope()","language":"JS"}`, `{"code":"1"}`, `{"code":" "}`, `{"code":"1","language":"cobol"}`} {
		calls = append(calls, double.Call{Name: "run_code", Args: args})
	}
	r.Double.Queue(double.Reply{Calls: calls})
	c.Step()
	results := c.Step().ToolResults
	for i, want := range [][]string{{"42\n"}, {"line 2: ReferenceError", "printed:\n1"}, {"printed nothing"}, {"like this"}, {"cobol"}} {
		mentions(t, results[i].Result, want...)
		rig.Equal(t, results[i].IsError, i != 0 && i != 2)
	}
	rig.Equal(t, ran(c, "", "console.log(6*7)").Metadata.Run.Authorship, "given")
}
