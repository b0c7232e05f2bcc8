package experiment

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

const llama = "llamacpp/" + double.ChatModel

func refused(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want %s with %q", err, code, words)
	}
}

func TestCancelKeepsWhatWasPaidForAndStepsGoOn(t *testing.T) {
	b := newFixture(t, llama)
	b.Double.Configure(double.Options{Llama: true})
	b.Say("Pick one.")
	b.Step()
	ask := b.ask(KindRepeat, 0, "")
	plan := b.plan(ask)
	rig.Equal(t, []any{plan.Local, plan.Calls, *plan.CostUSD}, []any{true, 3, 0.0})

	b.Double.Queue(double.Reply{Text: "Red."}, double.Reply{Text: "Blue, I think", Hold: true})
	id := b.start(ask)
	b.Double.WaitHeld(t)
	_, err := b.service.Start(t.Context(), b.Session, ask)
	refused(t, err, fault.Busy, "Another experiment")
	b.Say("Meanwhile.")
	rig.Equal(t, b.Step().Status, "done")

	// Another process sees it running, and can cancel it.
	other := b.Another()
	service := extend(other)
	there := other.Join(b.Session.ID())
	rig.Equal(t, service.List(t.Context(), there.Session, 0).Experiments[0].Status, "running")
	rig.Must(t, service.Cancel(t.Context(), there.Session, id))
	rig.Equal(t, b.Double.WaitDone(t, 3).HungUp, true)
	b.WaitFor(func(s wire.State) bool { return s.Totals.ModelCalls == 4 })
	x := b.await(id)
	rig.Equal(t, []any{x.Status, x.Done, x.Spent.ModelCalls, x.Sides[0].Groups[0].Replies[0].Text}, []any{"cancelled", 1, 2, "Red."})
	rig.Equal(t, len(b.service.List(t.Context(), b.Session, b.State.ExperimentSeq).Experiments), 0)
}

func TestAnExperimentEndsWithItsProviderProcessOrSession(t *testing.T) {
	b := newFixture(t, llama)
	b.Double.Configure(double.Options{Llama: true})
	b.Say("Pick one.")
	b.Step()
	ask := b.ask(KindRepeat, 3, "")

	b.Double.Queue(double.Reply{Text: "Red."}, double.Reply{Status: 401})
	x := b.run(ask)
	rig.Equal(t, []any{x.Status, x.ErrorCode, x.Done}, []any{"failed", fault.ProviderAuth, 1})

	// A process that is killed leaves a start with no lease.
	rig.Must(t, b.Session.Record(t.Context(), duringStep, func(engine.View) (engine.Effect, error) {
		return engine.Events(&ExperimentStarted{ID: "x_dead", Kind: KindRepeat, Subjects: x.Subjects, Samples: 2})
	}))
	rig.Equal(t, b.service.List(t.Context(), b.Session, 0).Experiments[1].ErrorCode, fault.Interrupted)

	b.Double.Queue(double.Reply{Text: "Slow words", Hold: true})
	id := b.start(ask)
	b.Double.WaitHeld(t)
	next := b.Another()
	service := extend(next)
	b.Close()
	there := next.Join(b.Session.ID())
	x, err := service.Get(t.Context(), there.Session, id)
	rig.Must(t, err)
	rig.Equal(t, []any{x.ErrorCode, there.State.Totals.ModelCalls}, []any{fault.Interrupted, 4})
	b.Double.WaitDone(t, 4)

	b.Double.Queue(double.Reply{Text: "Slow words", Hold: true})
	_, err = service.Start(t.Context(), there.Session, ask)
	rig.Must(t, err)
	b.Double.WaitHeld(t)
	rig.Must(t, there.Session.Delete(t.Context()))
	rig.Equal(t, b.Double.WaitDone(t, 5).HungUp, true)
	next.Engine.Close()
	rig.Equal(t, next.SQL(`SELECT count(*) FROM leases`), 0)
}

// watchedModels notes whose calls it resolves.
type watchedModels struct {
	engine.Models
	mu     sync.Mutex
	owners []string
}

func (w *watchedModels) Resolve(ctx context.Context, name string) (model.Model, error) {
	w.mu.Lock()
	w.owners = append(w.owners, engine.Caller(ctx))
	w.mu.Unlock()
	return w.Models.Resolve(ctx, name)
}

func TestTrialsAreTheOwnersAndKeepToTheBudget(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.Say("Pick one.")
	each := b.Step().TokenCount
	b.Do(engine.SettingsUpdate{Budget: &session.Budget{Tokens: 7 * each}})
	rig.Equal(t, b.plan(b.ask(KindRepeat, 7, "")).Refusal.Code, fault.OverBudget)
	_, err := b.service.Start(t.Context(), b.Session, b.ask(KindRepeat, 7, ""))
	refused(t, err, fault.OverBudget, fmt.Sprintf("has %d left", 6*each))

	// The replies turn out longer than planned, and the second passes the budget.
	models := &watchedModels{Models: b.Engine.Models}
	b.Engine.Models = models
	b.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: strings.Repeat("long", 3*each)} })
	x := b.run(b.ask(KindRepeat, 6, ""))
	rig.Equal(t, []any{x.ErrorCode, x.Done, len(b.Double.Requests())}, []any{fault.OverBudget, 2, 3})
	rig.Equal(t, models.owners, slices.Repeat([]string{rig.Owner}, 1+2))
	b.Say("More.")
	b.Refuse(fault.OverBudget, engine.StepExecute{})
}

func describe(differences []Difference) (lines []string) {
	for _, d := range differences {
		lines = append(lines, fmt.Sprintf("%s: %s > %s", d.Kind, d.Before, d.After))
	}
	return lines
}

func TestCompareAndTheTreeNameWhatChanged(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.Do(engine.InstructionsUpdate{Instructions: new("Be kind.")})
	ids, main := b.notes(4), b.State.BranchID
	b.knows("<0>")
	b.Step()
	b.Do(engine.BranchCreate{Name: "changed"})
	b.Arrange(ids[2], ids[1], ids[3], b.Last().CardIDs[0])
	b.Do(engine.CardEdit{CardID: ids[3], Content: new("Edited.")})
	b.Do(engine.InstructionsUpdate{Instructions: new("Be brief.")})
	b.Do(engine.SettingsUpdate{EnabledTools: []string{"calculator"}, Tuning: &session.Tuning{MaxOutput: 5000}})
	b.Retry()
	want := []string{
		"removed: Note <0>. > ", "edited: Note <3>. > Edited.", "reordered: Note <1>.\nNote <2>. > Note <2>.\nNote <1>.",
		"instructions: Be kind. > Be brief.", "tools:  > calculator", "tuning:  > output limit 5000",
	}
	ask := b.ask(KindCompare, 5, "zebra")
	ask.Subjects = []TakeName{{BranchID: main, Step: 5}, {BranchID: b.State.BranchID, Step: 5}}
	c, err := Compare(b.Session, ask.Subjects)
	rig.Must(t, err)
	rig.Equal(t, describe(c.Differences), want)
	rig.Equal(t, []string{c.Sides[0].Reply.Text, c.Sides[1].Reply.Text}, []string{"It is a zebra.", "I cannot tell."})
	x := b.run(ask)
	rig.Equal(t, []any{x.Contrast.Verdict, x.Sides[0].Share.Hits, x.Sides[1].Share.Hits}, []any{"different", 5, 0})
	ask.Samples = new(4)
	rig.Holds(t, b.plan(ask).Warning, "at least 5 runs", true)

	// The same words typed again are no difference, and another model gets the same input.
	b.Say("Later, and so no part of the edge.")
	b.Do(engine.BranchSwitch{BranchID: main})
	b.Do(engine.BranchCreate{Name: "retyped", FromStep: new(3)})
	b.Say("Note <3>.")
	b.Step()
	ask.Subjects[1] = TakeName{Step: 5, Model: rig.Chat}
	c, err = Compare(b.Session, ask.Subjects)
	rig.Must(t, err)
	rig.Equal(t, describe(c.Differences), []string{"model: " + rig.Claude + " > " + rig.Chat})
	rig.Equal(t, c.Sides[1].Reply, nil)
	rig.Equal(t, b.plan(ask).CostUSD, nil)
	rig.Equal(t, []string{b.run(ask).Contrast.Verdict, b.Double.Last().Format}, []string{"too_few", "chat"})

	var tree BranchTree
	b.Session.Read(func(v engine.View) { tree = Tree(v.Session) })
	want[2] = strings.ReplaceAll(want[2], "\n", " ")
	rig.Equal(t, describe(tree.Branches[1].Changes), want)
	rig.Equal(t, describe(tree.Branches[2].Changes), []string{"added:  > Note <3>."})
	rig.Equal(t, []any{len(tree.Branches[1].Takes), tree.Branches[1].Last.Take, tree.Branches[1].Last.Preview}, []any{1, 2, "I cannot tell."})
}

func TestTokensComeFromEveryFormatThatHasThem(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.Say("Hello 🦊")
	b.Step()
	_, err := b.service.Start(t.Context(), b.Session, b.ask(KindTokens, 0, ""))
	refused(t, err, fault.BadRequest, "does not say how likely")

	for _, name := range []string{rig.Chat, "openai/" + double.GPTPlain, "ollama/" + double.OllamaModel, llama} {
		tools := []string{"calculator"}
		if b.Double.Configure(double.Options{Llama: name == llama}); name == rig.Chat {
			tools = []string{}
		}
		b.Do(engine.SettingsUpdate{SelectedModel: &name, EnabledTools: tools})
		b.Retry()
		x, spelled := b.run(b.ask(KindTokens, 0, "")), ""
		for _, token := range x.Tokens {
			spelled += token.Text
		}
		rig.Equal(t, []string{name, x.Error, spelled}, []string{name, "", double.DefaultText})
		rig.Equal(t, x.Tokens[0], session.Token{Text: "Hello ", Probability: new(0.1667), Likeliest: []session.Alternative{
			{Text: "Hello ", Probability: 0.1667}, {Text: double.Rival, Probability: 0.4167},
		}})
	}

	sent, err := b.Session.PastRequest(engine.TakeRef{Step: 2})
	rig.Must(t, err)
	pieces, err := b.Session.Split(t.Context(), sent)
	rig.Must(t, err)
	prompt := ""
	for _, p := range pieces {
		prompt += p.Text
	}
	rig.Equal(t, len(pieces), b.Last().Usage.Prompt())
	rig.Holds(t, strings.ReplaceAll(prompt, `\xF0\x9F\xA6\x8A`, "🦊"), "Hello 🦊", true)
}

func TestPredictionsAreScoredAndRecorded(t *testing.T) {
	b := newFixture(t, rig.Claude)
	ctx := t.Context()
	predict := func(in *engine.Session, kind, text string, confidence int) string {
		p, err := Predict(ctx, in, "", Guess{Kind: kind, Text: text, Confidence: confidence})
		rig.Must(t, err)
		rig.Equal(t, p.Verdict, waiting)
		return p.ID
	}
	verdicts := func() (all []string, record PredictionRecord) {
		record, err := b.service.Record(ctx, rig.Owner)
		rig.Must(t, err)
		for _, p := range record.Predictions {
			all = append(all, p.Verdict)
		}
		return all, record
	}

	// A new guess replaces one that waits, and a failed take settles nothing.
	predict(b.Session, "omits", "zebra", 50)
	first := predict(b.Session, "mentions", "Zebra", 90)
	b.Say("What is it?")
	b.Double.Queue(double.Reply{Status: 401}, double.Reply{Text: "A zebra", Hold: true})
	b.Step()
	retry := b.Start(engine.StepRetry{})
	b.Double.WaitHeld(t)
	_, err := Predict(ctx, b.Session, "", Guess{Kind: "mentions", Text: "A", Confidence: 100})
	refused(t, err, fault.Busy, "A step is running")
	refused(t, Withdraw(ctx, b.Session, first), fault.Busy, "A step is running")
	b.Double.Release()
	b.Await(retry)
	rig.Equal(t, b.State.ExperimentSeq, b.State.Seq)
	refused(t, Withdraw(ctx, b.Session, first), fault.Conflict, "stays in your record")

	// A retry does not change the first verdict, and another branch's call does not settle a guess.
	predict(b.Session, "calls", "calculator", 90)
	b.Retry()
	free := predict(b.Session, "free", "It will be polite", 50)
	main := b.State.BranchID
	b.Do(engine.BranchCreate{Name: "aside"})
	b.Retry()
	_, err = Judge(ctx, b.Session, free, "right")
	refused(t, err, fault.Conflict, "not answered yet")
	b.Do(engine.BranchSwitch{BranchID: main})
	b.Retry()
	got, _ := verdicts()
	rig.Equal(t, got, []string{"right", "wrong", "unjudged"})
	_, err = Judge(ctx, b.Session, first, "wrong")
	refused(t, err, fault.Conflict, "checks this kind of guess itself")
	_, err = Judge(ctx, b.Session, free, "partly")
	rig.Must(t, err)

	second := b.NewSession()
	second.Say("Hi")
	predict(second.Session, "answers", "", 50)
	second.Step()
	got, record := verdicts()
	rig.Equal(t, got, []string{"right", "wrong", "partly", "right"})
	rig.Equal(t, fmt.Sprintf("%d/%d %.4f", record.Right, record.Scored, *record.Brier), "2/4 0.3300")
	rig.Equal(t, []int{record.Checked.Scored, record.Levels[1].Confidence, record.Levels[1].Right, record.Levels[1].Scored}, []int{3, 90, 1, 2})

	rig.Must(t, b.Session.Delete(ctx))
	got, _ = verdicts()
	rig.Equal(t, got, []string{"right"})
	others, err := b.service.Record(ctx, "someone else")
	rig.Must(t, err)
	rig.Equal(t, len(others.Predictions), 0)
}
