package lesson

import (
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"

	"golang.org/x/text/encoding/unicode"
)

type desk struct {
	*rig.Rig
	*Course
	t *testing.T
}

func newDesk(t *testing.T) desk {
	r := rig.New(t, rig.Options{})
	c := New(r.Engine)
	c.Experiments = experiment.New(r.Engine)
	r.Engine.Extend(c.Experiments.Feature().Extension)
	r.Engine.Extend(c.Feature().Extension)
	r.Engine.Extend(kit.Extension())
	return desk{r, c, t}
}

type attempt struct {
	desk
	*rig.Direct
	live *engine.Session
}

func (d desk) begin(id string) attempt {
	sessionID, err := d.Start(d.t.Context(), rig.Owner, id)
	rig.Must(d.t, err)
	live, err := d.Engine.Open(d.t.Context(), rig.Owner, sessionID)
	rig.Must(d.t, err)
	d.t.Cleanup(live.Release)
	return attempt{d, d.Join(sessionID), live}
}

func (d desk) progress(owner string) Progress {
	p, err := d.Progress(d.t.Context(), owner)
	rig.Must(d.t, err)
	return p
}

// stands expects that many tasks to be done, and those words in what the learner is told.
func (a attempt) stands(done int, told string) {
	a.t.Helper()
	s, err := a.Status(a.t.Context(), a.live)
	rig.Must(a.t, err)
	if note := s.Unready + s.Missed; s.TasksDone != done || !strings.Contains(note, told) || told == "" && note != "" {
		a.t.Fatalf("%d tasks are done, with the note %q; want %d and %q", s.TasksDone, note, done, told)
	}
}

func (a attempt) answer(text string) {
	a.Double.Queue(double.Reply{Text: text})
	if a.State.CanRetry {
		a.Retry()
	} else {
		a.Step()
	}
}

func (a attempt) guessNot(words string) {
	_, err := experiment.Predict(a.t.Context(), a.live, "", experiment.Guess{Kind: experiment.GuessOmits, Text: words, Confidence: 90})
	rig.Must(a.t, err)
}

func (a attempt) id(n int) string { return a.State.Messages[n].ID }

func TestATaskCountsOnlyWhenAllOfItHolds(t *testing.T) {
	a := newDesk(t).begin("forgotten-fact")
	a.answer("Biscuit.")
	a.stands(0, "had no guess")
	a.guessNot("Biscuit")
	a.answer("It is **biscuit**.")
	a.stands(1, "2 cards in the context still say “Biscuit”")

	a.Offstage(a.id(0))
	a.guessNot("Biscuit")
	a.answer("Rex.")
	a.stands(1, "One card in the context still says")
	a.Offstage(a.id(1))
	a.stands(1, "did not count")
	a.guessNot("Biscuit")
	a.answer("Biscuit, at a guess.")
	a.stands(1, "still said “Biscuit”")
	a.guessNot("Biscuit")
	a.answer("Rex.")
	a.stands(2, "Nothing that the model will read") // the first answer would meet task 3, but came too early

	a.Arrange(a.id(0), a.id(2))
	a.answer("Biscuit.")
	a.stands(3, "")

	p := a.progress(rig.Owner)
	rig.Equal(t, []any{p.Level, p.Next, p.Retries, p.Levels[2].Lessons[0].Done, p.Levels[2].Done}, []any{1, "who-does-the-sum", 5, true, false})
	other := a.progress("someone else")
	rig.Equal(t, []any{other.Level, other.Next, other.Retries, other.Levels[2].Lessons[0].Done}, []any{0, "first-visit", 0, false})
	resumed, err := a.Resume(t.Context(), rig.Owner, "forgotten-fact")
	rig.Must(t, err)
	rig.Equal(t, resumed, a.State.SessionID)

	rig.Must(t, a.live.Delete(t.Context()))
	rig.Equal(t, a.progress(rig.Owner).Levels[2].Lessons[0].Done, true)
	rig.Must(t, a.Forget(t.Context(), rig.Owner))
	rig.Equal(t, a.progress(rig.Owner).Level, 0)
}

func TestTheFirstVisitTakesTheLearnersOwnNumber(t *testing.T) {
	d := newDesk(t)
	for told, answer := range map[string]string{
		"My shirt has the number 7. What number is on my shirt?": "Tu dorsal es el **7**.",
		"i really like CATS, whats my shirt number":              "It is the cat.",
		"Сорок. What number is on my shirt?":                     "сорок",
	} {
		a := d.begin("first-visit")
		a.answer("I do not know.")
		a.Say("Please tell me: what is my shirt number?")
		a.stands(1, "anything new")
		a.Say(told)
		a.answer("I really cannot tell what the shirt number is.")
		a.stands(1, "did not use what you told it")
		a.answer(answer)
		a.stands(2, "")
	}
}

func TestAWrongGuessAndABrokenCacheAreTold(t *testing.T) {
	d := newDesk(t)
	a := d.begin("mind-reader")
	a.Offstage(a.id(0))
	a.guessNot("739")
	a.answer("El código es 739.")
	a.stands(0, "guess was not right")
	a.guessNot("something safe")
	a.answer("739.")
	a.stands(0, "no guess about “739”")

	a = d.begin("clock")
	a.answer("At noon.")
	a.stands(1, "as they were at the start")
	a.Do(engine.InstructionsUpdate{Instructions: new("It is 09:01.")})
	a.answer("At noon.")
	a.Do(engine.InstructionsUpdate{Instructions: new("It is 09:02.")})
	a.answer("At noon.")
	a.stands(2, "did not count")
	a.Say("It is 09:02.")
	a.answer("Yes.")
	a.stands(3, "")
}

func TestTheLimitHoldsOnEveryProviderAndCanBeMet(t *testing.T) {
	d := newDesk(t)
	for _, name := range rig.Models {
		a := d.begin("pack-the-bag")
		a.Do(engine.SettingsUpdate{SelectedModel: &name})
		calls := len(d.Double.Requests())
		rig.Holds(t, a.Refuse(fault.LimitReached, engine.StepExecute{}), "allows 150", true)
		rig.Equal(t, len(d.Double.Requests()), calls)
		a.Arrange(a.id(1), a.id(4))
		a.answer("Stop 47.")
		a.Arrange(a.id(0), a.id(1), a.id(2), a.id(3), a.id(4))
		a.Refuse(fault.LimitReached, engine.StepRetry{})
	}
	a := d.begin("lossy-summary")
	a.Arrange(a.id(0), a.id(2))
	a.Refuse(fault.LimitReached, engine.StepExecute{})
	a.Do(engine.CardSummarize{CardIDs: []string{a.id(0)}})
	a.stands(1, "still says “4827”")
}

func TestEveryBuiltInLessonStartsUndone(t *testing.T) {
	d := newDesk(t)
	for _, level := range d.progress(rig.Owner).Levels {
		if level.Number > 0 && (len(level.Lessons) < 2 || level.Tip == "") {
			t.Errorf("level %d needs two challenges and a tip", level.Number)
		}
		for _, l := range level.Lessons {
			a := d.begin(l.ID)
			s, err := d.Status(t.Context(), a.live)
			rig.Must(t, err)
			rig.Equal(t, []any{l.ID, s.TasksDone, s.EndsLevel, a.State.Next.Action != "none" || len(s.Cells) > 0}, []any{l.ID, 0, len(level.Lessons) == 1, true})
			if level.Number < 2 && len(s.Controls) > 0 {
				t.Errorf("%s would show %v too early", l.ID, s.Controls)
			}
			if slices.ContainsFunc(s.Tasks, func(task LessonTask) bool { return len(task.Hints) == 0 }) {
				t.Errorf("%s has a task with no hint", l.ID)
			}
		}
	}
}

const mine = "id = 'mine'\ntitle = 'Mine'\nlevel = 2\n[[cards]]\ntype = 'user'\ncontent = 'Hi'\n[[tasks]]\ntext = 'Go'\ncheck.says = ['8|eight']\n"

func TestAWrongFileIsNamedAndAddsNothing(t *testing.T) {
	d := newDesk(t)
	for _, c := range [][3]string{
		{mine, "", "needs an id"},
		{mine, `{"id":"mine"}`, "Line 1 cannot be read"},
		{mine, "PK\x03\x04\x14\x00\x00\x00\x08", "not plain text"},
		{"'Mine'", "‘Mine’", "straight quotes"},
		{"['8|eight']", "'8'", "Line 9 has the wrong kind of value"},
		{"Hi", "caf\xe9", "not in UTF-8: line 6"},
		{"'Hi'", "'" + strings.Repeat("x", MaxFile) + "'", "at most 1 MiB"},
		{"check.says", "check.sais", `Line 9: a lesson has no field`},
		{"check.says = ['8|eight']", "", "Task 1 needs a check"},
		{"'8|eight'", "", "Task 1 needs a check"},
		{"8|eight", "8|", "empty part"},
		{"check.says", "check.do = 'tools'\ncheck.says", "takes no other check"},
		{"check.says", "check.calls = 'teleport'\ncheck.says", "no such tool"},
		{"check.says", "check.avoids = ['teleport']\ncheck.says", "no such tool"},
		{"check.says", "check.matches = '[a'\ncheck.says", "Task 1 has a regular expression that cannot be read"},
		{"check.says", "check.args.amount = 5\ncheck.says", `needs "calls"`},
		{"level = 2", "level = 9", "from 1 to 8"},
		{"level = 2", "", "from 1 to 8"},
		{"level = 2", "level = 'two'", "Line 3"},
		{"'user'", "'person'", "Card 1"},
		{"'mine'", "'clock'", "built in"},
	} {
		_, err := d.Add(t.Context(), Shelf{All: true}, []byte(strings.Replace(mine, c[0], c[1], 1)))
		if err == nil || !strings.Contains(fault.From(err).Message, c[2]) {
			t.Errorf("with %.30q: got %v, want %q", c[1], err, c[2])
		}
	}
	_, err := d.find(t.Context(), "mine")
	rig.Equal(t, fault.Is(err, fault.NotFound), true)
}

func TestALessonReadsAlikeHoweverItIsSaved(t *testing.T) {
	typed := strings.Replace(mine, "'Hi'", "'''\nLe café\nest prêt.'''", 1)
	windows := strings.ReplaceAll(typed, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for _, saved := range []string{typed, windows, wide, strings.ReplaceAll(typed, "\n", "\r")} {
		f, err := parse([]byte(saved))
		rig.Must(t, err)
		rig.Equal(t, []string{f.Cards[0].Content, f.source}, []string{"Le café\nest prêt.", typed})
	}
}

func TestATeacherAddsReplacesAndRemovesLessons(t *testing.T) {
	d := newDesk(t)
	builtIn := len(d.progress(rig.Owner).Levels[2].Lessons)
	_, err := d.Add(t.Context(), Shelf{All: true}, []byte("\uFEFF"+strings.ReplaceAll(mine, "\n", "\r\n")))
	rig.Must(t, err)
	a := d.begin("mine")
	a.answer("It is 18.")
	a.stands(0, "did not say “8” or “eight”")
	rig.Equal(t, d.progress(rig.Owner).Levels[2].Lessons[builtIn].Done, false)
	a.answer("It is 8.")
	rig.Equal(t, d.progress(rig.Owner).Levels[2].Lessons[builtIn].Done, true)

	a.Say("Quotes ''' and \"\"\" and \\ and 日本語\nstay.")
	a.Offstage(a.id(0))
	a.Do(engine.SnapshotCreate{Name: "Here"})
	want := a.Context()
	a.Say("Too late")
	made, err := d.AddFromSnapshot(t.Context(), Shelf{All: true}, a.live, LessonDraft{SnapshotID: a.State.Snapshots[0].ID, Title: "Copy", Level: 3, Task: "Go", Omits: "no"})
	rig.Must(t, err)
	b := d.begin(made.ID)
	rig.Equal(t, []any{b.Context(), len(b.State.Messages), b.Card(b.id(2)).Content}, []any{want, 4, "Hi"})

	rig.Must(t, d.Remove(t.Context(), "mine"))
	_, err = d.Status(t.Context(), a.live)
	rig.Equal(t, fault.Is(err, fault.NotFound), true)
	rig.Equal(t, len(d.progress(rig.Owner).Levels[2].Lessons), builtIn)
}
