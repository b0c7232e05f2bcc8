package experiment

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/importer"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var zebra = double.Reply{Text: "It is a zebra."}

func holding(reply double.Reply, texts ...string) double.Rule {
	return double.Rule{IfHolds: texts, Reply: reply}
}

func calling(tool, args string) double.Reply {
	return double.Reply{Calls: []double.Call{{Name: tool, Args: args}}}
}

// found writes a result as its kind and its parts' texts.
func found(a *Attribution) string {
	if len(a.Causes) == 0 {
		return a.Outcome
	}
	var texts []string
	for _, part := range a.Causes[0].Parts {
		texts = append(texts, part.Text)
	}
	return a.Causes[0].Kind + ": " + strings.Join(texts, " + ")
}

func (b *fixture) sent(id string, arm int) string {
	b.t.Helper()
	request, err := ArmRequest(b.Session, id, arm)
	rig.Must(b.t, err)
	return request.Body
}

func (b *fixture) whyOf(c check.Check) Experiment {
	b.t.Helper()
	ask := b.ask(KindWhy, 0, "")
	ask.Check = c
	x := b.run(ask)
	rig.Equal(b.t, x.Error, "")
	return x
}

func (b *fixture) fix(why string, texts ...string) ExperimentAsk {
	return ExperimentAsk{Kind: string(KindCompare), Fix: &FixAsk{ExperimentID: why, Texts: texts}}
}

func TestWhyNamesOneCardOfTwelve(t *testing.T) {
	b := newFixture(t, rig.Claude)
	ids := b.notes(12)
	b.knows("<6>")
	step, before := b.Step(), b.State
	plan := b.plan(b.ask(KindWhy, 0, "zebra"))
	rig.Equal(t, len(b.Double.Requests()), 1)

	a := b.why()
	rig.Equal(t, found(a), "alone: Note <6>.")
	rig.Equal(t, []any{withVerdict(a, "matters"), withVerdict(a, "needed"), a.Question.CardID}, []any{ids[6:7], ids[11:], ids[11]})
	rig.Equal(t, []float64{a.Baseline, a.Cards[7].Effect, a.Cards[8].Effect}, []float64{1, 1, 0})
	part, seen := a.Causes[0].Parts[0], b.Double.Requests()
	rig.Equal(t, []string{a.Summary, part.Excerpt, part.Evidence}, []string{"The cause is card 7 (a message).", "", "With it, 5 of 5 fresh runs said “zebra”. Without it, 0 of 5 did."})
	rig.Equal(t, b.sent(a.ExperimentID, part.With.Arm), string(seen[0].Body))
	rig.Equal(t, b.sent(a.ExperimentID, part.Without.Arm), string(seen[a.Calls].Body))
	rig.Holds(t, string(seen[a.Calls].Body), "<6>", false)
	for _, request := range seen {
		rig.Holds(t, string(request.Body), "<11>", true)
	}

	after, err := b.Session.State("")
	rig.Must(t, err)
	rig.Equal(t, after.ContextIDs, before.ContextIDs)
	rig.Equal(t, []int{len(after.Steps), len(after.Messages), after.Totals.ModelCalls}, []int{13, 13, 1 + a.Calls})
	if spent := *after.Totals.Usage.CostUSD - *step.Usage.CostUSD; a.Calls > plan.Calls+5 || spent < *plan.CostUSD/2 || spent > *plan.MostCostUSD {
		t.Errorf("%d calls cost %g, and the plan was %+v", a.Calls, spent, plan)
	}
}

func TestWhyTellsCausesThatAreEachEnoughFromThoseThatActTogether(t *testing.T) {
	b := newFixture(t, rig.Chat)
	ids := b.notes(12)
	b.Step()
	b.knows("<8>", "<3>")
	a := b.why()
	rig.Equal(t, []any{found(a), a.Together}, []any{"either: Note <3>. + Note <8>.", [][]string{{ids[3], ids[8]}}})
	rig.Holds(t, a.Summary, "The first in the request is card 4", true)

	b.Double.Follow(holding(zebra, "<8>", "<3>"))
	rig.Equal(t, found(b.why()), "together: Note <8>. + Note <3>.")
}

func TestAFixCanKeepOrSwitchOffOneOfGlassboxsOwnTools(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.Do(engine.SettingsUpdate{EnabledTools: []string{"calculator"}})
	b.notes(2)
	b.Step()
	b.Double.Follow(holding(zebra, "<0>", `"name":"calculator"`))
	why := b.why()
	rig.Equal(t, found(why), "together: Note <0>. + calculator")
	_, err := b.service.Start(t.Context(), b.Session, b.fix(why.ExperimentID, "Note <0>.", "Adds."))
	refused(t, err, fault.BadRequest, "no way to edit")
	kept, off := b.run(b.fix(why.ExperimentID, "", "calculator")), b.run(b.fix(why.ExperimentID, "Note <0>.", ""))
	rig.Equal(t, []string{kept.Fix.Verdict, off.Fix.Verdict}, []string{"works", "works"})
	rig.Holds(t, b.sent(kept.ID, 1), "calculator", true)
	b.WaitFor(func(s wire.State) bool { return s.BranchID == off.Subjects[1].BranchID })
	rig.Equal(t, len(b.State.EnabledTools), 0)
}

func TestWhySaysWhyItFoundNothing(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.notes(3)
	b.Say("I saw stripes. What is it? Be quick.")
	b.Step()
	b.knows("What is it?")
	a := b.why()
	rig.Equal(t, []any{found(a), a.Question.Excerpt, len(withVerdict(a, "matters"))}, []any{"anyway", "What is it?", 0})
	rig.Holds(t, b.sent(a.ExperimentID, a.Bare.Arm), `"What is it?"`, true)

	// What the question says besides is suspected only when nothing else explains it.
	b.knows("stripes")
	rig.Equal(t, found(b.why()), "alone: I saw stripes.")

	// Replies far dearer than the step's cannot take it past the cost that it named.
	b.Double.Follow(holding(double.Reply{Text: strings.Repeat("zebra ", 2000)}))
	plan := b.plan(b.ask(KindWhy, 0, "zebra"))
	x := b.run(b.ask(KindWhy, 0, "zebra"))
	rig.Equal(t, []any{x.Status, found(x.Why), x.Done < 10, plan.MostCalls > 100}, []any{"done", "limit", true, true})
}

func TestSuspectsShowWhileItRunsAndNoneIsNamedIfItIsStopped(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.notes(6)
	b.Step()
	b.Double.Respond(func(seen double.Seen) double.Reply {
		has := func(text string) bool { return bytes.Contains(seen.Body, []byte(text)) }
		return double.Reply{Text: map[bool]string{true: "A zebra.", false: "No idea."}[has("<2>")], Hold: !has("<2>") && has("<3>")}
	})
	id := b.start(b.ask(KindWhy, 0, "zebra"))
	b.Double.WaitHeld(t)
	x, err := b.service.Get(t.Context(), b.Session, id)
	rig.Must(t, err)
	rig.Equal(t, []any{x.Why.Outcome, x.Why.Suspects.Leads[0].Text, x.Planned > 100}, []any{"searching", "Note <2>.", true})
	rig.Must(t, b.service.Cancel(t.Context(), b.Session, id))
	rig.Equal(t, found(b.await(id).Why), "stopped")
	_, err = b.service.Estimate(t.Context(), b.Session, b.fix(id, ""))
	refused(t, err, fault.BadRequest, "found no cause")
}

func TestALineOfTheInstructionsIsFoundAndFixedOnABranch(t *testing.T) {
	b := newFixture(t, rig.Claude)
	var lines []string
	for i := range 120 {
		lines = append(lines, fmt.Sprintf("Rule <%d> holds.", i+1))
	}
	instructions := strings.Join(lines, "\n")
	b.Do(engine.InstructionsUpdate{Instructions: &instructions})
	b.Say("What is it?")
	b.knows("<57>")
	b.Step()
	why, main := b.why(), b.State.BranchID
	part := why.Causes[0].Parts[0]
	rig.Equal(t, []string{part.CardID, part.Excerpt, part.Name}, []string{"instructions", "Rule <57> holds.", "line 57 of the instructions"})
	rig.Equal(t, b.sent(why.ExperimentID, part.Without.Arm), strings.Replace(b.sent(why.ExperimentID, part.With.Arm), `Rule <57> holds.\n`, "", 1))

	// The fix starts from what the step saw, whatever has happened since.
	b.Say("Something else.")
	b.Do(engine.BranchCreate{Name: "fix"})
	_, err := b.service.Start(t.Context(), b.Session, b.fix(why.ExperimentID, part.Text))
	refused(t, err, fault.BadRequest, "Nothing is changed")
	rig.Equal(t, b.run(b.fix(why.ExperimentID, "Rule <57> still holds.")).Fix.Verdict, "fails")
	x := b.run(b.fix(why.ExperimentID, "Be kind."))
	rig.Equal(t, []string{x.Fix.Verdict, x.Fix.Summary}, []string{"works", "Before, 10 of 10 runs said “zebra”. After, 0 of 10 did."})
	rig.Holds(t, x.Fix.Diff, "@@ -54,7 +54,7 @@", true)
	rig.Holds(t, x.Fix.Diff, "\n-Rule <57> holds.\n+Be kind.\n", true)

	b.WaitFor(func(s wire.State) bool { return s.BranchID == x.Subjects[1].BranchID })
	b.Retry()
	seen := b.Double.Requests()
	rig.Equal(t, string(seen[len(seen)-1].Body), b.sent(x.ID, 1))
	untouched, err := b.Session.State(main)
	rig.Must(t, err)
	rig.Equal(t, untouched.Instructions, instructions)
}

func TestWhyLooksInsideCallsAndResultsAndRunsNoTool(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.Do(engine.SettingsUpdate{EnabledTools: []string{"look"}, CustomTools: []session.ToolDef{{Name: "look", Description: "Looks."}}})
	b.Say("Go.")
	for _, turn := range [][2]string{{`{"at":"left"}`, `{"legs": 4, "coat": "stripes", "tail": true}`}, {`{"at":"right"}`, "Nothing there."}} {
		reply := calling("look", turn[0])
		reply.Reasoning, reply.Text = "Hm.", "Let me look."
		b.Double.Queue(reply)
		b.Do(engine.ToolAnswer{CallID: b.Step().ToolCalls[0].CardID, Result: new(wire.Text(turn[1]))})
		b.Step()
	}
	b.Step()
	b.knows("stripes")
	x := b.whyOf(check.Check{Says: []string{"zebra"}})
	rig.Equal(t, found(x.Why), `alone: "coat": "stripes"`)
	// The later reasoning is sealed to the result, so both sides must lack it, and the result says so.
	part := x.Why.Causes[0].Parts[0]
	rig.Equal(t, b.sent(x.ID, part.Without.Arm), strings.Replace(b.sent(x.ID, part.With.Arm), `\"coat\": \"stripes\", `, "", 1))
	rig.Holds(t, x.Repairs[0].Message, "reasoning was left out", true)

	b.knows("right")
	why := b.why()
	rig.Equal(t, []any{found(why), len(withVerdict(why, "matters"))}, []any{`alone: {"at":"right"}`, 4})
	_, err := b.service.Start(t.Context(), b.Session, b.fix(why.ExperimentID, "up"))
	refused(t, err, fault.BadRequest, "JSON object")
	rig.Equal(t, b.run(b.fix(why.ExperimentID, "")).Fix.Verdict, "works")
	rig.Equal(t, b.State.Totals.ToolCalls, 2)
	rig.Equal(t, slices.ContainsFunc(b.Double.Requests(), func(seen double.Seen) bool { return seen.Refused != "" }), false)
}

const agentsRequest = `{"model":"gpt-5", "stream":true, "top_p": 0.90, "tool_choice":"auto", "tools":[{"type":"function","function":{"name":"refund","description":"Refunds an order.","strict":true,` +
	`"parameters":{"type":"object","properties":{"amount":{"type":"number","description":"How much. Give it in cents."}},"required":["amount"],"additionalProperties":false}}}],` +
	` "messages":[{"role":"system","content":"Be kind. Refund broken goods."},{"role":"user","content":"It cost $49.99. It is broken."},{"role":"assistant","content":"Sorry."},{"role":"user","content":"Can you help?"}]}`

func TestAnArgumentIsExplainedGivenTheCallInTheAgentsOwnRequest(t *testing.T) {
	b := newFixture(t, rig.Claude)
	imported, err := importer.Import(t.Context(), b.Engine, rig.Owner, importer.Bytes([]byte(agentsRequest)), nil)
	rig.Must(t, err)
	b.Direct = b.Join(imported.SessionID)
	b.Do(engine.SettingsUpdate{SelectedModel: new(rig.Chat)})
	wrong, right := calling("refund", `{"amount":4999}`), calling("refund", `{"amount":49.99}`)
	b.Double.Follow(holding(wrong, "It is broken", "in cents"), holding(right, "It is broken"))
	b.Step()
	original, sought := string(b.Double.Requests()[0].Body), check.Check{Calls: "refund", Args: check.Values{"amount": json.Number("4999")}}
	rig.Holds(t, original, `"top_p": 0.90`, true)

	x := b.whyOf(sought)
	part := x.Why.Causes[0].Parts[0]
	rig.Equal(t, []any{found(x.Why), part.CardID, x.Why.Needs[0].Text, len(x.Repairs)}, []any{"alone: Give it in cents.", "tool:refund", "It is broken.", 0})
	rig.Equal(t, []string{b.sent(x.ID, part.With.Arm), b.sent(x.ID, part.Without.Arm)}, []string{original, strings.Replace(original, " Give it in cents.", "", 1)})

	fix := b.run(b.fix(x.ID, `In "dollars".`))
	rig.Equal(t, []string{fix.Fix.Verdict, b.sent(fix.ID, 1)}, []string{"works", strings.Replace(original, "Give it in cents.", `In \"dollars\".`, 1)})
	rig.Holds(t, fix.Fix.Diff, `+      "description": "How much. In \"dollars\"."`, true)
	b.Do(engine.BranchSwitch{BranchID: x.Subjects[0].BranchID})

	// A card is changed within the agent's bytes too.
	b.Double.Follow(holding(wrong, "$49.99"), holding(right))
	x = b.whyOf(sought)
	rig.Equal(t, b.sent(x.ID, x.Why.Causes[0].Parts[0].Without.Arm), strings.Replace(original, "It cost $49.99. ", "", 1))

	// What only stops the call is no cause of its value.
	b.Double.Follow(holding(wrong, "It is broken"))
	x = b.whyOf(sought)
	rig.Equal(t, []any{found(x.Why), x.Why.Needs[0].Text}, []any{"call", "It is broken."})
}

// The double refuses what a provider would, and a refusal ends an experiment.
func TestEveryFormatTakesTheSearchsRequests(t *testing.T) {
	rig.Long(t)
	for _, name := range rig.Models {
		t.Run(name, func(t *testing.T) {
			b := newFixture(t, name)
			b.Do(engine.SettingsUpdate{EnabledTools: []string{"look"}, CustomTools: []session.ToolDef{{Name: "look", Description: "Looks about."}}})
			b.Say("Go.")
			b.Double.Queue(double.Reply{Reasoning: "Hm.", Text: "Let me see.", Calls: []double.Call{{Name: "look", Args: `{"at":"left"}`}, {Name: "look", Args: `{"at":"up"}`}}})
			for i, call := range b.Step().ToolCalls {
				b.Do(engine.ToolAnswer{CallID: call.CardID, Result: new(wire.Text([]string{"Stripes.", "Clouds."}[i]))})
			}
			b.Step()
			b.Step()
			ours, own := b.Direct, b.Double.Last().Body
			imported, err := importer.Import(t.Context(), b.Engine, rig.Owner, importer.Bytes(own), nil)
			rig.Must(t, err)
			b.Direct = b.Join(imported.SessionID)
			b.Do(engine.SettingsUpdate{SelectedModel: &name})
			b.Step()
			for _, b.Direct = range []*rig.Direct{ours, b.Direct} {
				for _, clue := range []string{"Looks about.", "Let me see.", "Stripes.", "Clouds."} {
					b.knows(clue)
					rig.Equal(t, found(b.why()), "alone: "+clue)
				}
			}
		})
	}
}

func TestAnAnswerThatOnlyAReminderFollowsDoesNotMisleadTheSearch(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.notes(2)
	b.Double.Queue(double.Reply{Text: "Done."})
	b.Step()
	rig.Must(t, b.Session.Record(t.Context(), engine.When{}, func(engine.View) (engine.Effect, error) {
		return engine.Events(&session.CardAdded{Card: engine.NewCard(session.Reminder, "Look again.", session.Metadata{})})
	}))
	b.Step()
	for _, clue := range []string{"Note <0>.", "Look again."} {
		b.knows(clue)
		rig.Equal(t, found(b.why()), "alone: "+clue)
	}
}

// The first release left out the instructions, a range of two cards, and then each of those.
func TestTheFirstReleasesWhyIsStillRead(t *testing.T) {
	b := newFixture(t, rig.Claude)
	ids := b.notes(3)
	b.Step()
	subjects, err := findSubjects(b.Session, []TakeName{{Step: 4}}, 1)
	rig.Must(t, err)
	trial, err := b.Session.Prepare(t.Context(), newVariant(subjects[0]))
	rig.Must(t, err)
	events := []session.Body{&ExperimentStarted{
		ID: "x_1", Kind: KindWhy, Subjects: subjects, Probe: check.Short{Contains: "zebra"}, Samples: 10,
		Units: [][]string{{"instructions"}, {ids[0]}, {ids[1]}, {ids[2]}},
	}}
	for i, arm := range []struct {
		from, to int
		says     string
	}{{0, 0, "zebra"}, {0, 1, "horse"}, {1, 3, "horse"}, {1, 2, "zebra"}, {2, 3, "zebra"}} {
		events = append(events, &ArmAdded{ID: "x_1", From: arm.from, To: arm.to, Request: trial.Request},
			&TrialsRan{ID: "x_1", Arm: i, Trials: slices.Repeat([]Trial{{Text: arm.says}}, 10)})
	}
	events = append(events, &ArmAdded{ID: "x_1", From: 3, To: 4}, &ExperimentEnded{ID: "x_1", Status: session.Done})
	rig.Must(t, b.Session.Record(t.Context(), duringStep, func(engine.View) (engine.Effect, error) { return engine.Events(events...) }))
	a := b.await("x_1").Why
	rig.Equal(t, [][]string{withVerdict(a, "matters"), withVerdict(a, "noise"), withVerdict(a, "needed")}, [][]string{{"instructions"}, ids[:2], ids[2:]})
	rig.Equal(t, []any{a.Outcome, a.Calls, a.Together, a.Cards[0].Effect}, []any{"each_card", 50, [][]string{ids[:2]}, 1.0})
}

func TestAFixGetsEnoughRunsToShow(t *testing.T) {
	rig.Equal(t, []int{runsToShowFix(Proportion{Hits: 5, Runs: 5}), runsToShowFix(Proportion{Hits: 6, Runs: 10}), runsToShowFix(Proportion{Hits: 1, Runs: 30})}, []int{10, 20, 50})

	b := newFixture(t, rig.Claude)
	b.notes(3)
	b.Step()
	var sent atomic.Int32
	b.Double.Respond(func(seen double.Seen) double.Reply {
		return double.Reply{Text: map[bool]string{true: "A zebra.", false: "No idea."}[bytes.Contains(seen.Body, []byte("<0>")) && sent.Add(1)%3 > 0]}
	})
	id := b.why().ExperimentID
	unwritten := b.fix(id)
	plan := b.plan(unwritten)
	unwritten.Samples = new(5)
	rig.Holds(t, b.plan(unwritten).Warning, "could look like luck", true)
	_, err := b.service.Start(t.Context(), b.Session, unwritten)
	refused(t, err, fault.BadRequest, "texts")
	x := b.run(b.fix(id, ""))
	rig.Equal(t, []any{x.Fix.Verdict, x.Samples, plan.Samples > 10}, []any{"works", plan.Samples, true})
}

func TestWhyAndItsFixCanAskAnotherModel(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.notes(3)
	b.knows("Note", "zebra")
	b.Step()
	b.knows("<0>")
	ask := b.ask(KindWhy, 0, "zebra")
	ask.Subjects[0].Model = rig.Chat
	why := b.run(ask)
	rig.Equal(t, found(why.Why), "alone: Note <0>.")
	rig.Holds(t, why.Why.Summary, rig.Chat+", and not of the step's own model", true)
	fix := b.run(b.fix(why.ID, ""))
	b.WaitFor(func(s wire.State) bool { return s.BranchID == fix.Subjects[1].BranchID })
	b.Retry()
	rig.Equal(t, []string{fix.Fix.Verdict, b.State.SelectedModel, string(b.Double.Last().Body)}, []string{"works", rig.Chat, b.sent(fix.ID, 1)})
}
