package lesson

import (
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func (a attempt) guess(c check.Check) {
	_, err := experiment.Predict(a.t.Context(), a.live, "", experiment.Guess{Check: c, Confidence: 90})
	rig.Must(a.t, err)
}

func (a attempt) status() LessonStatus {
	s, err := a.Status(a.t.Context(), a.live)
	rig.Must(a.t, err)
	return s
}

// firsts gives how each task was first met, and what was earned.
func (a attempt) firsts() (all []string) {
	s := a.status()
	for _, t := range s.Tasks {
		all = append(all, t.First)
	}
	return append(all, s.Earned)
}

func (d desk) totals(id string) Totals {
	work, err := d.Work(d.t.Context(), []string{rig.Owner})
	rig.Must(d.t, err)
	return work[rig.Owner].In(id)
}

func TestOnlyAFirstGuessAtSomethingNewEarnsTheClaim(t *testing.T) {
	const earned = "Both first guesses were right: you told the card that matters from the one that does not."
	yes, no := check.Check{Says: []string{"739"}}, check.Check{Omits: []string{"739"}}
	wrong := func(a attempt) {
		a.guess(no)
		a.answer("739.")
	}
	again := func(a attempt) attempt {
		a = a.begin("mind-reader")
		a.Offstage(a.id(0))
		return a
	}
	deleted := func(a attempt) attempt {
		rig.Must(a.t, a.live.Delete(a.t.Context()))
		return again(a)
	}
	peek := func(a attempt) {
		start := a.State.ContextIDs
		a.Arrange(a.id(2))
		a.answer("I cannot tell.")
		a.Arrange(start...)
	}
	freeTalk := func(a attempt) attempt {
		content, err := kit.OfBranch(a.Engine, a.live, "")
		rig.Must(a.t, err)
		id, err := kit.Begin(a.t.Context(), a.Engine, rig.Owner, kit.Start{KitContent: content})
		rig.Must(a.t, err)
		free := attempt{desk: a.desk, Direct: a.Join(id)}
		free.live = free.Session
		free.answer("739.")
		return free
	}
	for name, c := range map[string]struct {
		// before is done with the lunch card offstage. Then both guesses are made right.
		before         func(attempt) attempt
		want           string
		guesses, right int
	}{
		"nothing":                  {func(a attempt) attempt { return a }, "right right " + earned, 2, 2},
		"a guess that was changed": {func(a attempt) attempt { a.guess(no); return a }, "right right " + earned, 2, 2},
		"a guess that never ran":   {func(a attempt) attempt { a.guess(no); return deleted(a) }, "right right " + earned, 2, 2},
		"a flip":                   {func(a attempt) attempt { wrong(a); return a }, "wrong right ", 2, 1},
		"a restart":                {func(a attempt) attempt { wrong(a); return again(a) }, "wrong right ", 2, 1},
		"a deletion":               {func(a attempt) attempt { wrong(a); return deleted(deleted(a)) }, "wrong right ", 2, 1},
		"a second session":         {func(a attempt) attempt { wrong(again(a)); return a }, "wrong right ", 2, 1},
		"a branch": {func(a attempt) attempt {
			main := a.State.BranchID
			a.guess(yes)
			a.Do(engine.BranchCreate{Name: "other"})
			wrong(a)
			a.Do(engine.BranchSwitch{BranchID: main})
			return a
		}, "wrong right ", 2, 1},
		"a look with no guess":      {func(a attempt) attempt { a.answer("739."); return a }, "seen right ", 1, 1},
		"a look at the next task":   {func(a attempt) attempt { peek(a); return a }, "right seen ", 1, 1},
		"such a look, then deleted": {func(a attempt) attempt { peek(a); return deleted(a) }, "right seen ", 1, 1},
		"a look in free talk":       {func(a attempt) attempt { freeTalk(a); return again(a) }, "seen right ", 1, 1},
		"free talk, then deleted":   {func(a attempt) attempt { return deleted(freeTalk(a)) }, "seen right ", 1, 1},
		"a guess that cannot fail": {func(a attempt) attempt {
			a.guess(check.Check{Omits: []string{"739 on Mars"}})
			a.answer("739.")
			return deleted(a)
		}, "wrong right ", 2, 1},
	} {
		t.Run(name, func(t *testing.T) {
			a := c.before(again(attempt{desk: newDesk(t)}))
			a.guess(yes)
			a.answer("739.")
			a.Offstage(a.id(1))
			a.guess(no)
			a.answer("I cannot tell.")
			a.stands(2, "")
			rig.Equal(t, strings.Join(a.firsts(), " "), c.want)
			rig.Must(t, a.live.Delete(t.Context()))
			sum, p := a.totals("mind-reader"), a.progress(rig.Owner)
			rig.Equal(t, []int{sum.Guesses, sum.GuessesRight, p.Guesses, p.GuessesRight}, []int{c.guesses, c.right, c.guesses, c.right})
		})
	}
}

func TestAnAnswerThatWhyHasShownIsSeen(t *testing.T) {
	a := newDesk(t).begin("mind-reader")
	a.Double.Respond(func(seen double.Seen) double.Reply {
		return double.Reply{Text: map[bool]string{true: "739.", false: "I cannot tell."}[strings.Contains(string(seen.Body), "739")]}
	})
	a.Offstage(a.id(0))
	a.guess(check.Check{Says: []string{"739"}})
	a.Step()
	a.experiment(experiment.KindWhy, "739")
	a.Offstage(a.id(1))
	a.guess(check.Check{Omits: []string{"739"}})
	a.Retry()
	rig.Equal(t, a.firsts(), []string{"right", "seen", ""})
}

func TestALevelEndsOnlyWhenAllItsLessonsAreDone(t *testing.T) {
	d := newDesk(t)
	last := d.begin("mind-reader")
	for i, l := range d.progress(rig.Owner).Levels[2].Lessons[:2] {
		rig.Equal(t, []any{i, last.status().EndsLevel}, []any{i, false})
		_, err := d.keep(t.Context(), rig.Owner, []string{l.ID})
		rig.Must(t, err)
	}
	rig.Equal(t, []bool{last.status().EndsLevel, d.begin("forgotten-fact").status().EndsLevel}, []bool{true, false})
}

func TestOnlyAModelThatMayFallShortIsWarnedOf(t *testing.T) {
	a := newDesk(t).begin("smallest-key")
	rig.Equal(t, a.status().Needs, "")
	a.Do(engine.SettingsUpdate{SelectedModel: new("anthropic/unheard-of")})
	rig.Holds(t, a.status().Needs, "can call tools", true)
}

func TestAnAddedLessonWithABuiltInIdOpensByItsOwnRules(t *testing.T) {
	d := newDesk(t)
	_, err := addedTable.Change(t.Context(), d.Engine.Store, addedID, func(added *[]addedLesson) error {
		*added = []addedLesson{{ID: "clock", Source: strings.Replace(asking, "mine", "clock", 1)}}
		return nil
	})
	rig.Must(t, err)
	for _, public := range []bool{false, true} {
		opens, exists, err := d.Opens(t.Context(), Shelf{Public: public}, "clock")
		rig.Equal(t, []any{opens, exists, err}, []any{public, true, nil})
	}
}

const asking = "id = 'mine'\ntitle = 'Mine'\nlevel = 2\nearned = 'Well read.'\n" +
	"[[tasks]]\ntext = 'Which?'\nchoices = ['Red', 'Green', 'Blue']\nright = 'Green'\n[[tasks]]\ntext = 'Why?'\ncheck.do = 'write'\n"

func TestAChoiceCountsItsFirstPickAndWordsReachTheTeacher(t *testing.T) {
	d := newDesk(t)
	d.add(asking)
	a := d.begin("mine")
	give := func(answer TaskAnswered) error { return a.Answer(t.Context(), a.live, answer) }
	for _, refused := range []TaskAnswered{{}, {Choice: new(3)}, {Choice: new(-1)}, {Text: "Green"}, {Task: 1, Text: "Too soon"}, {Task: -1}} {
		rig.Equal(t, fault.Is(give(refused), fault.BadRequest), true)
	}
	rig.Must(t, give(TaskAnswered{Choice: new(2)}))
	rig.Must(t, give(TaskAnswered{Choice: new(2)}))
	a.stands(0, "not the one")
	a.Do(engine.BranchCreate{Name: "other"})
	rig.Must(t, give(TaskAnswered{Choice: new(1)}))
	a.stands(1, "")
	rig.Equal(t, []any{a.status().Tasks[0].Picked, fault.Is(give(TaskAnswered{Task: 1, Text: " \n"}), fault.BadRequest)}, []any{[]int{2, 1}, true})
	rig.Must(t, give(TaskAnswered{Task: 1, Text: "Because"}))
	rig.Must(t, give(TaskAnswered{Task: 1, Text: "Because of the leaves. "}))
	written, err := d.Written(t.Context(), a.State.SessionID)
	rig.Must(t, err)
	rig.Equal(t, []any{written, a.firsts(), a.status().TasksDone}, []any{[]string{"Task 2: Because of the leaves."}, []string{"wrong", "", ""}, 2})

	rig.Equal(t, d.add(strings.Replace(asking, "Red", "Crimson", 1)).Afresh, false)
	rig.Equal(t, d.add(strings.Replace(asking, "right = 'Green'", "right = 'Blue'", 1)).Afresh, true)
	rig.Equal(t, fault.Is(give(TaskAnswered{Task: 1, Text: "Late"}), fault.Conflict), true)
	a = d.begin("mine")
	rig.Must(t, give(TaskAnswered{Choice: new(2)}))
	rig.Must(t, give(TaskAnswered{Task: 1, Text: "Sky"}))
	rig.Equal(t, a.firsts(), []string{"right", "", "Well read."})

	for _, c := range [][3]string{
		{"right = 'Green'", "", "needs its right answer"},
		{"'Red', 'Green', 'Blue'", "'Green'", "from 2 to 8"},
		{"'Red'", "' Blue'", "same choice twice"},
		{"'Red'", "''", "empty choice"},
		{"right = 'Green'", "right = 'Green'\ncheck.do = 'write'", "cannot also wait"},
		{"right = 'Green'", "right = 'Green'\ncheck.says = ['x']", "takes no other check"},
	} {
		_, err := parse([]byte(strings.Replace(asking, c[0], c[1], 1)))
		rig.Holds(t, fault.From(err).Message, c[2], true)
	}
}

func TestDoingAsTheCoachSaysAfterAnUnluckyAnswerCounts(t *testing.T) {
	a := newDesk(t).begin("forgotten-fact")
	yes := check.Check{Says: []string{"Biscuit"}}
	a.guess(yes)
	a.answer("You have not told me.")
	a.stands(0, "guess again and press Retry step")
	a.guess(yes)
	a.answer("Biscuit.")
	rig.Equal(t, a.status().TasksDone, 1)
}

func TestAMessageOnOfferIsNotTheLearnersOwnWords(t *testing.T) {
	d := newDesk(t)
	a := d.begin("first-visit")
	a.answer("I cannot know.")
	a.Say(a.status().Tasks[1].Messages[0])
	a.Say("My shirt is plain.")
	written, err := d.Written(t.Context(), a.State.SessionID)
	rig.Must(t, err)
	rig.Equal(t, written, []string{"My shirt is plain."})
}
