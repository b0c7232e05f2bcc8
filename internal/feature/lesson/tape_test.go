package lesson

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/llm/recorded"
	"glassbox/internal/safety/harm"
	"glassbox/internal/testkit/rig"
)

type noDefault struct{ engine.Models }

func (noDefault) Default(context.Context) string { return "" }

// tapedDesk has the tapes, and no live model.
func tapedDesk(t *testing.T) desk {
	d := newDesk(t)
	d.Engine.Models, d.Tapes = recorded.Models{Models: noDefault{d.Engine.Models}}, recorded.For
	d.Engine.Extend(engine.Extension{Commands: d.Feature().Commands})
	return d
}

func TestEveryLessonMatchesItsTape(t *testing.T) {
	d := tapedDesk(t)
	player := d.Engine.Models.Describe(recorded.Name())
	var requests, recordings int
	defer func() { t.Logf("the tapes hold %d takes of %d requests", recordings, requests) }()
	for _, f := range taped(t) {
		r := openReel(t, f)
		p := d.plan(f, player, func(request model.Rendered, n int) []json.RawMessage {
			takes := r.find(request.Body).Takes
			if _, err := player.(model.Recording).Cue(request, 0); err != nil || len(takes) < n {
				t.Fatalf("%s no longer matches its tape, which has %d of %d takes of this request. Run make tapes.\n%s", f.ID, len(takes), n, request.Body)
			}
			return takes
		})
		for _, round := range rounds {
			round(p)
		}
		for _, call := range r.calls {
			if requests, recordings = requests+1, recordings+len(call.Takes); !r.asked[call.Request] {
				t.Errorf("the tape of %s has a request that the lesson no longer makes. Run make tapes.\n%s", f.ID, call.Request)
			}
			// A class's screen does not read a recording as it plays.
			for _, take := range call.Takes {
				if said := wordsIn(t, take); len(harm.Screen(said)) > 0 {
					t.Errorf("the tape of %s has a reply that a class would hold back: %q", f.ID, said)
				}
			}
		}
	}
}

func wordsIn(t *testing.T, take json.RawMessage) (said string) {
	reply, err := foreign.ReadReply(foreign.Chat, take)
	rig.Must(t, err)
	for _, part := range reply.Parts {
		said += part.Card.Content
	}
	return said
}

// mostTries is how often a learner may have to take one step.
const mostTries = 4

// Each session begins at a take of its own, so a task is taken round its whole tape, and no run of misses may be long.
func TestEveryTaskCanBeFinishedFromTheTape(t *testing.T) {
	for _, f := range taped(t) {
		t.Run(f.ID, func(t *testing.T) {
			t.Parallel()
			d, offers := tapedDesk(t), 1
			for _, task := range f.Tasks {
				offers = max(offers, len(task.Messages))
			}
			for offer := range offers {
				for first := range pathTakes {
					if first == 0 || offers > 1 { // a message follows the first answer, whichever that was
						d.begin(f.ID).finish(f, offer, first)
					}
				}
			}
		})
	}
}

// finish does what each task's check asks, with the message at that place on offer, and some further takes of the first answer.
func (a attempt) finish(f *file, offer, further int) {
	for i, task := range f.Tasks {
		switch c := task.Check; c.Do {
		case doTools:
			a.Step()
		case doAnswer:
			if len(task.Messages) > 0 {
				a.Say(task.Messages[offer%len(task.Messages)])
			}
			a.arrangeFor(f, c)
			a.goRound(f, i)
			for ; further > 0; further-- {
				a.Retry()
			}
		default:
			a.t.Fatalf("teach this test to do a task that waits for %q", c.Do)
		}
		status, err := a.Status(a.t.Context(), a.live)
		rig.Must(a.t, err)
		if status.TasksDone <= i {
			a.t.Fatalf("task %d of %s cannot be finished from the tape. %s %s", i+1, f.ID, status.Unready, status.Missed)
		}
	}
}

// arrangeFor moves out each of the lesson's cards that says what must be hidden, and moves in the first that says what must be seen.
func (a attempt) arrangeFor(f *file, c goal) {
	var given, wanted []string
	a.live.Read(func(v engine.View) {
		j, b := f.judge(v.Session), v.Session.Active
		given, wanted = b.CardIDs[:len(f.Cards)], slices.Clone(b.Context)
		saying := func(all []string) func(string) bool {
			return func(id string) bool {
				return slices.Contains(given, id) && slices.ContainsFunc(all, func(words string) bool { return j.says(j.Cards[id].Content, words) })
			}
		}
		if wanted = slices.DeleteFunc(wanted, saying(c.Hides)); !slices.ContainsFunc(wanted, saying(c.Sees)) {
			if i := slices.IndexFunc(given, saying(c.Sees)); i >= 0 {
				wanted = append(wanted, given[i])
			}
		}
		wanted = slices.DeleteFunc(slices.Clone(b.CardIDs), func(id string) bool { return !slices.Contains(wanted, id) })
	})
	a.Do(engine.ContextUpdate{ContextIDs: wanted})
}

// goRound plays every take of a task's step, and then the first few again, with the guess that reading the cards gives.
func (a attempt) goRound(f *file, i int) {
	c, misses := f.Tasks[i].Check, 0
	for range takesFor(f, f.Tasks[i]) + mostTries {
		if c.Guess != "" {
			kind := map[bool]string{true: experiment.GuessOmits, false: experiment.GuessMentions}[slices.Contains(c.Hides, c.Guess)]
			_, err := experiment.Predict(a.t.Context(), a.live, "", experiment.Guess{Kind: kind, Text: c.Guess, Confidence: 90})
			rig.Must(a.t, err)
		}
		if n := len(a.State.Steps); n > 0 && a.State.Steps[n-1].Kind == string(session.ModelStep) {
			a.Retry()
		} else {
			a.Step()
		}
		a.live.Read(func(v engine.View) {
			j, calls := f.judge(v.Session), v.Session.Calls
			if met, _ := f.Tasks[i].kind().meets(j, &f.Tasks[i], calls[len(calls)-1].Seq-1); met > 0 {
				misses = 0
			} else {
				misses++
			}
		})
		if misses == mostTries {
			a.t.Fatalf("task %d of %s is missed by %d takes in a row", i+1, f.ID, misses)
		}
	}
}

func takesFor(f *file, t task) int {
	if len(t.Messages) > 0 {
		return otherTakes
	}
	return startTakes(f)
}

func (a attempt) said() string { return a.State.Messages[len(a.State.Messages)-1].Content }

func TestRetryPlaysTheTakesAsTheyWereRecorded(t *testing.T) {
	a := tapedDesk(t).begin("roll-again")
	a.Step()
	played := []string{a.said()}
	for range chanceTakes - 1 {
		a.Retry()
		played = append(played, a.said())
	}
	sent, err := a.live.PastRequest(engine.TakeRef{Step: 1})
	rig.Must(t, err)
	var twice []string
	for _, take := range slices.Repeat(openReel(t, &file{ID: "roll-again"}).find([]byte(sent.Body)).Takes, 2) {
		twice = append(twice, wordsIn(t, take))
	}
	rig.Holds(t, strings.Join(twice, "\n"), strings.Join(played, "\n"), true)
	step := a.State.Steps[0]
	rig.Equal(t, []any{step.ModelID, *step.Usage.CostUSD, len(a.Double.Requests())}, []any{recorded.Name(), 0.0, 0})
}

func TestOffTheTapeNothingIsMadeUpAndThereIsAWayBack(t *testing.T) {
	d := tapedDesk(t)
	for name, stray := range map[string]func(attempt){
		"a message":    func(a attempt) { a.Say("Why?") },
		"an edit":      func(a attempt) { a.Do(engine.CardEdit{CardID: a.id(0), Content: new("Changed.")}) },
		"instructions": func(a attempt) { a.Do(engine.InstructionsUpdate{Instructions: new("Be a pirate.")}) },
		"a setting":    func(a attempt) { a.Do(engine.SettingsUpdate{Tuning: &session.Tuning{Temperature: new(0.0)}}) },
	} {
		for _, id := range []string{"who-does-the-sum", "stale-document"} {
			for _, answered := range []bool{false, true} {
				t.Log(name, id, answered)
				a := d.begin(id)
				if id == "who-does-the-sum" {
					a.Step()
				}
				if answered {
					a.Step()
				}
				stray(a)
				var step wire.Command = engine.StepExecute{}
				if answered && a.State.CanRetry {
					step = engine.StepRetry{}
				}
				steps := len(a.State.Steps)
				a.Refuse(fault.OffTape, step)
				rig.Equal(t, len(a.State.Steps), steps)
				a.Do(PutBack{})
				a.Do(step)
				rig.Holds(t, a.said(), map[string]string{"who-does-the-sum": "851", "stale-document": "12"}[id], true)
			}
		}
	}
}

func TestALessonSaysWhetherItNeedsALiveModel(t *testing.T) {
	all, err := builtIn()
	rig.Must(t, err)
	for _, f := range all {
		inCells := !slices.ContainsFunc(f.Tasks, func(t task) bool { return t.Check.Do == doAnswer }) && f.Level == 8
		rig.Equal(t, []any{f.ID, f.describe().Live}, []any{f.ID, recorded.For(f.ID) == "" && !inCells})
	}
	rig.Equal(t, newDesk(t).add(asking).Live, false)
	rig.Equal(t, (&file{Level: 1, Tasks: []task{{Check: goal{Do: doAnswer}}}}).live(), true)
}
