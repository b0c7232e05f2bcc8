package experiment

import (
	"bytes"
	"slices"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestAGuessIsScoredByTheCheckThatItStandsFor(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.Do(engine.SettingsUpdate{EnabledTools: []string{"calculator"}})
	b.Say("Is it 5?")
	b.Step()
	b.Double.Respond(func(double.Seen) double.Reply {
		return double.Reply{Text: "Yes, I know it is 3.5", Calls: []double.Call{{Name: "calculator", Args: `{"expression":"7/2"}`}}}
	})
	for _, row := range []struct {
		guess Guess
		want  []string
	}{
		{Guess{Kind: "mentions", Text: "no"}, []string{"it will say “no”", "wrong"}},
		{Guess{Kind: "omits", Text: "5"}, []string{"it will not say “5”", "right"}},
		{Guess{Kind: "mentions", Text: "kn*"}, []string{"it will say “kn…”", "right", "know"}},
		{Guess{Kind: "mentions", Text: "yes|no"}, []string{"it will say “yes|no”", "wrong"}},
		{Guess{Kind: "answers"}, []string{"it will not ask for a tool", "wrong", "calculator"}},
		{Guess{Check: check.Check{Says: []string{"yes|no"}, Matches: `\d\.\d`}}, []string{"it will say “yes” or “no” and match /\\d\\.\\d/", "right", "Yes", "3.5"}},
		{Guess{Check: check.Check{Calls: "calculator", Args: check.Values{"expression": "7/3"}}}, []string{`it will ask for calculator with expression = "7/3"`, "wrong"}},
	} {
		row.guess.Confidence = 70
		p, err := Predict(t.Context(), b.Session, "", row.guess)
		rig.Must(t, err)
		b.Retry()
		p, err = readPrediction(b.Session, p.ID)
		rig.Must(t, err)
		got := []string{p.Claim, p.Verdict}
		for _, m := range p.Result.Matches {
			got = append(got, m.Text)
		}
		rig.Equal(t, got, row.want)
	}
	_, err := Predict(t.Context(), b.Session, "", Guess{Confidence: 70, Check: check.Check{Matches: "(a"}})
	refused(t, err, fault.BadRequest, "regular expression that cannot be read")
}

func TestWhyStopsWhenTheWordsNeverComeBack(t *testing.T) {
	b := newFixture(t, rig.Claude)
	ids := b.notes(3)
	for _, row := range [][2]string{{"A zebra.", "The step itself did, so that was rare"}, {"A horse.", "ask why it did not"}} {
		b.Say("What is it?")
		b.Double.Queue(double.Reply{Text: row[0]})
		b.Step()
		b.knows()
		before := len(b.Double.Requests())
		a := b.why()
		rig.Holds(t, a.Warning, "There is nothing to explain: with nothing changed, 0 of 10 runs said “zebra”.", true)
		rig.Holds(t, a.Warning, row[1], true)
		x := b.await(a.ExperimentID)
		rig.Equal(t, []int{len(b.Double.Requests()) - before, x.Done, x.Planned}, []int{10, 10, 10})
	}

	// What keeps words away is asked with a check that omits them.
	b.Double.Respond(func(seen double.Seen) double.Reply {
		return double.Reply{Text: map[bool]string{true: "A horse.", false: "A zebra."}[bytes.Contains(seen.Body, []byte("<1>"))]}
	})
	ask := b.ask(KindWhy, 8, "")
	ask.Check = check.Check{Omits: []string{"zebra"}}
	x := b.run(ask)
	rig.Equal(t, []any{x.Sought.Name, withVerdict(x.Why, "matters"), x.Why.Warning}, []any{"it did not say “zebra”", ids[1:2], ""})

	ask.Contains = "horse"
	_, err := b.service.Estimate(t.Context(), b.Session, ask)
	refused(t, err, fault.BadRequest, "not both")
}

func TestRunsAreCountedByAnArgumentsValue(t *testing.T) {
	b := newFixture(t, rig.Claude)
	b.Do(engine.SettingsUpdate{EnabledTools: []string{"calculator"}})
	b.Say("Add.")
	b.Step()
	sum := func(args string) []double.Reply {
		return []double.Reply{{Calls: []double.Call{{Name: "calculator", Args: args}}}}
	}
	b.Double.Queue(slices.Concat(sum(`{"expression":"1+1"}`), sum(`{ "expression": "1+1" }`), sum(`{"expression":"1+11"}`))...)
	ask := b.ask(KindRepeat, 3, "")
	ask.Check = check.Check{Calls: "calculator", Args: check.Values{"expression": "1+1"}}
	side := b.run(ask).Sides[0]
	rig.Equal(t, []any{side.Share.Hits, side.Groups[0].Runs, side.Groups[1].Replies[0].Result.Missed},
		[]any{2, 2, `The model asked for calculator, but expression was "1+11", not "1+1".`})
}
