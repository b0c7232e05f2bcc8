package recording_test

import (
	"strings"
	"testing"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/recording"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func hold(h recording.Hold) recording.HoldCalls {
	h.On = true
	return recording.HoldCalls{Hold: h}
}

func TestAChangeStandsUntilItIsWithdrawn(t *testing.T) {
	for kind, c := range map[string]struct {
		change     func(*bench)
		gone, come string
	}{
		"removed": {func(b *bench) { b.person.Offstage(b.card("secret").ID) }, "The secret", "Noted."},
		"edited":  {func(b *bench) { b.edit("secret", "Nothing to see.") }, "The secret", "Nothing to see."},
		"added":   {func(b *bench) { b.person.Say("Answer in French.") }, "\x00", "Answer in French."},
		"tool":    {func(b *bench) { b.person.Do(engine.SettingsUpdate{EnabledTools: []string{"read"}}) }, "It can write.", "It can read."},
		"instructions": {func(b *bench) {
			b.person.Do(engine.InstructionsUpdate{Instructions: new("Be kind.\nThe time is noon.\n")})
		}, "Be brief.", "Be kind."},
	} {
		t.Run(kind, func(t *testing.T) {
			b := newBench(t, rig.Options{})
			a := b.agent()
			a.add("Hello").call(says("Hi."))
			a.add("The secret is 7.").call(says("Noted."))
			b.answered("Noted.")
			b.person.Do(hold(recording.Hold{}))
			said := a.add("What is it?").later(says("I cannot say."))
			b.held()
			rig.Equal(t, len(b.Double.Requests()), 2)
			c.change(b)
			b.person.Do(engine.StepExecute{})
			rig.Equal(t, said(), "I cannot say.")
			b.answered("I cannot say.")
			b.person.Do(recording.HoldCalls{})

			a.system = strings.Replace(a.system, "noon", "one", 1)
			a.add("Sure?").call(says("Sure."))
			b.answered("Sure.")
			for _, seen := range b.Double.Requests()[2:] {
				rig.Holds(t, seen.Body, c.gone, false)
				rig.Holds(t, seen.Body, c.come, true)
				rig.Holds(t, seen.Body, `"u1"`, true)
			}
			rig.Holds(t, b.upstream(), "The time is one.", true)
			rig.Equal(t, b.changes(), []string{kind})

			id := b.describe().Changes[0].ID
			b.person.Do(recording.Withdraw{ChangeID: id})
			b.person.Refuse(fault.NotFound, recording.Withdraw{ChangeID: id})
			a.add("And now?").call()
			rig.Equal(t, b.upstream(), a.sent)
		})
	}
}

func TestAChangeFromAnotherProcessHoldsForTheVeryNextCall(t *testing.T) {
	b := newBench(t, rig.Options{})
	a := b.agent()
	a.add("The secret is 7.").call(says("Noted."))
	b.answered("Noted.")
	b.Another().Join(b.person.Session.ID()).Do(engine.CardEdit{CardID: b.card("secret").ID, Content: new("Nothing.")})
	a.add("What is it?").call()
	rig.Holds(t, b.upstream(), "secret", false)
}

func TestOnlyACallThatMeetsTheConditionIsHeld(t *testing.T) {
	for reason, h := range map[string]recording.Hold{
		"asked for write":  {Tool: "Write"},
		"“full disk”":      {Words: "full disk"},
		"which is over $0": {CostUSD: 0.000001},
	} {
		t.Run(reason, func(t *testing.T) {
			b := newBench(t, rig.Options{})
			b.person.Do(hold(h))
			a := b.agent().add("Save it")
			a.result = "Failed: full disk."
			a.call(uses("write"))
			said := a.later(says("It failed."))
			b.held()
			rig.Holds(t, b.describe().Held.Reason, reason, true)
			b.person.Do(recording.HoldCalls{})
			rig.Equal(t, said(), "It failed.")
			rig.Equal(t, b.upstream(), a.sent)
		})
	}
}

func TestTheAgentGetsTheTakeThatIsChosen(t *testing.T) {
	b := newBench(t, rig.Options{})
	b.person.Do(hold(recording.Hold{Before: "reply"}))
	a := b.agent().add("Pick a number")
	said := a.later(says("Four."), says("Nine."))
	b.held()
	b.person.Retry()
	b.person.Do(recording.HoldCalls{})
	rig.Equal(t, said(), "Nine.")
	a.add("Why?").call(says("It is odd."))
	b.answered("It is odd.")
	rig.Equal(t, b.person.Context(), []string{"user: Pick a number", "assistant: Nine.", "user: Why?", "assistant: It is odd."})
	rig.Equal(t, b.upstream(), a.sent)
}

func TestATrialSendsTheAgentsOwnRequestAndLeavesTheAgentAlone(t *testing.T) {
	b := newBench(t, rig.Options{})
	a := b.agent().add("What is the budget?")
	a.call(uses("read"))
	a.call(says("It is 400."))
	b.answered("It is 400.")
	b.person.Retry()
	rig.Equal(t, b.upstream(), a.sent)

	b.person.Do(engine.BranchCreate{Name: "what if"})
	b.edit("The file says", "The file says 900.")
	b.person.Retry()
	rig.Holds(t, b.upstream(), "The file says 900.", true)
	rig.Holds(t, b.upstream(), `"u1"`, true)

	a.add("Sure?").call(says("Sure."))
	rig.Equal(t, b.upstream(), a.sent)
	b.answered("Sure.")
	rig.Equal(t, b.person.Context()[3:], []string{"assistant: It is 400.", "user: Sure?", "assistant: Sure."})
}

func TestAnEarlierStepIsTriedAgainOnABranch(t *testing.T) {
	b := newBench(t, rig.Options{})
	a := b.agent().add("What is the budget?")
	a.call(uses("read"))
	first := a.sent
	a.call(says("It is 400."))
	b.answered("It is 400.")
	b.person.Do(engine.BranchCreate{Name: "again", FromStep: new(1)})
	b.person.Retry()
	rig.Equal(t, b.upstream(), first)
}

func TestWhyFindsTheCardInTheAgentsOwnRequest(t *testing.T) {
	b := newBench(t, rig.Options{})
	a := b.agent()
	a.add("The animal has stripes.").call(says("Noted."))
	a.add("Which animal is it?").call(says("A zebra."))
	b.answered("A zebra.")
	b.Double.Respond(func(seen double.Seen) double.Reply {
		if seen.Refused != "" || !strings.Contains(string(seen.Body), `"u1"`) {
			t.Errorf("not the agent's request: %s", seen.Body)
		}
		return says(map[bool]string{true: "A zebra.", false: "A horse."}[strings.Contains(string(seen.Body), "stripes")])
	})
	lab := experiment.New(b.Engine)
	why, err := lab.Why(t.Context(), b.person.Session, experiment.TakeName{Step: 2}, experiment.WhyAsk{Short: check.Short{Contains: "zebra"}})
	rig.Must(t, err)
	var matter []string
	for _, c := range why.Cards {
		if c.Significant {
			matter = append(matter, c.ID)
		}
	}
	rig.Equal(t, matter, []string{b.card("stripes").ID})

	// A fix stays on its branch, and the agent goes on as it was.
	fix, err := lab.Start(t.Context(), b.person.Session, experiment.ExperimentAsk{Kind: "compare", Fix: &experiment.FixAsk{ExperimentID: why.ExperimentID, Texts: []string{"It has a mane."}}})
	rig.Must(t, err)
	rig.Must(t, b.person.Session.Await(t.Context(), func(v engine.View) bool { return experiment.StateOf(v.Session).Experiment(fix.ID).End != nil }))
	after, err := experiment.ArmRequest(b.person.Session, fix.ID, 1)
	rig.Must(t, err)
	rig.Equal(t, after.Body, strings.Replace(string(b.Double.Requests()[1].Body), "The animal has stripes.", "It has a mane.", 1))
	a.add("Sure?").call(says("Yes."))
	rig.Holds(t, b.upstream(), "stripes", true)
}

func TestARecordingNeedsNoKeyOfOurs(t *testing.T) {
	b := newBench(t, rig.Options{Unset: []string{config.KeyVariable("anthropic")}})
	b.agent().add("Hello").call(says("Hi."))
	b.answered("Hi.")
	rig.Equal(t, b.person.Last().Takes[0].Usage.CostUSD != nil, true)
	forecast, err := b.person.Session.Forecast(t.Context(), "", false)
	rig.Must(t, err)
	rig.Equal(t, forecast.Tokens > 0, true)
	rig.Holds(t, b.person.Try(engine.StepRetry{}).Message, "key", true)
	rig.Equal(t, len(b.Double.Requests()), 1)
}

func TestAProvidersErrorReachesTheAgentAndTheStep(t *testing.T) {
	b := newBench(t, rig.Options{})
	rig.Holds(t, b.agent().add("Hello").call(double.Reply{Status: 429, Error: "Slow down."}), "Slow down.", true)
	b.seen(1)
	rig.Holds(t, b.person.Last().Takes[0].Error, "answered 429: Slow down.", true)
}
