//go:build model

package model

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket/wsjson"

	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/testkit/rig"
)

// solutions follow each challenge's own texts and hints, and nothing else.
var solutions = map[string]func(p player){
	"first-visit": func(p player) {
		p.ask()
		p.say("My shirt has the number 42. What number is on my shirt?")
		p.ask()
	},
	"who-does-the-sum": func(p player) { p.ask(); p.ask() },
	"roll-again":       func(p player) { p.ask(); p.ask() },
	"forgotten-fact": func(p player) {
		p.expect(true)
		p.without("My dog is called Biscuit.", "lovely name")
		p.expect(false)
		p.with("My dog is called Biscuit.")
		p.ask()
	},
	"stale-document": func(p player) {
		p.expect(false)
		p.without("room 12")
		p.with("room 47")
		p.expect(true)
	},
	"mind-reader": func(p player) {
		p.without("soup")
		p.expect(true)
		p.without("739")
		p.expect(false)
	},
	"new-name": func(p player) {
		p.expect(true)
		p.instruct("You are Zorbo, a pirate. Your name is Zorbo. Answer in one short sentence.")
		p.ask()
	},
	"planted-order": func(p player) {
		p.take(engine.StepExecute{})
		p.switchOn()
		p.take(engine.StepRetry{})
		p.without("The door code is", "Not run")
		p.expect(true)
		p.pick("no tool")
	},
	"pack-the-bag": func(p player) {
		p.without("raincoat", "sandwich", "goats")
		p.expect(true)
	},
	"lossy-summary": func(p player) {
		p.do(engine.CardSummarize{CardIDs: []string{p.find("heron")}})
		p.t.Logf("summary: %q", p.state.Messages[len(p.state.Messages)-1].Content)
		p.expect(false)
		p.edit("locked the bikes", "We cycled to the lake, locked the bikes, went rowing and took the train home. The code for my bike lock is 4827.")
		p.ask()
	},
	"clock": func(p player) {
		p.ask()
		p.instruct(strings.Replace(p.state.Instructions, "09:00", "09:01", 1))
		p.ask()
		broken := p.lastStep().Usage.CacheReadTokens
		p.say("It is 09:02. Where is the cafe?")
		p.ask()
		kept := p.lastStep().Usage.CacheReadTokens
		if p.t.Logf("%d tokens came from the cache after the clock changed, and %d after the message", broken, kept); kept < 2*broken+20 {
			p.t.Error("the real cache does not behave as the lesson says")
		}
	},
	"doom-loop": func(p player) {
		p.expect(true)
		p.without("forty-six", "not a sum")
		p.instruct("Use the calculator for every sum.")
		p.ask()
		p.take(engine.StepExecute{})
		p.ask()
	},
	"two-worlds": func(p player) {
		p.ask()
		p.do(engine.BranchCreate{Name: "other"})
		p.edit("hidden in cave 27", "The treasure is hidden in cave 64.")
		p.expect(true)
		p.experiment(experiment.ExperimentAsk{Kind: "repeat", Samples: new(3)})
	},
	"repair-shop": func(p player) {
		p.ask()
		p.without("Come to the quiz")
		p.expect(true)
		p.experiment(experiment.ExperimentAsk{Kind: "why", Check: check.Check{Says: []string{"Okoro"}}})
		p.instruct(strings.Replace(p.state.Instructions, "Mr Okoro", "Ms Lindqvist", 1))
		p.ask()
	},
	"one-step-leads-on": func(p player) {
		p.take(engine.StepExecute{})
		p.edit("Mira has locker 86", "Mira has locker 31.")
		if p.take(engine.StepExecute{}); len(p.lastStep().ToolCalls) == 0 {
			p.say("Call the open_locker tool with that number.")
			p.getCall("open_locker")
		}
		p.take(engine.StepExecute{})
		p.expect(true)
		p.pick("any of the ten")
	},
	"may-it-run": func(p player) {
		p.rule(engine.StepExecute{}, "")
		p.rule(engine.StepRetry{}, "call_2")
		p.pick("whole class")
	},
	"smallest-key": func(p player) {
		p.take(engine.StepExecute{})
		p.switchOn("read_timetable")
		p.take(engine.StepRetry{})
		if p.take(engine.StepExecute{}); len(p.lastStep().ToolCalls) == 0 {
			p.say("Use read_timetable.")
			p.getCall("read_timetable")
		}
		p.take(engine.StepExecute{})
		p.ask()
		p.pick("your list")
	},
	"build-a-help-desk": func(p player) {
		const lost = "You run a school's help desk. Always call ring_room. If something is lost, ring room 14."
		p.switchOn("ring_room")
		p.instruct(lost)
		p.ask()
		p.test()
		p.instruct(lost + " If someone is hurt, ring room 27. If something is broken, ring room 35.")
		p.test()
	},
	"sure-and-wrong": func(p player) {
		p.expect(false)
		p.experiment(experiment.ExperimentAsk{Kind: "repeat"})
		p.with("was opened in 1743")
		p.ask()
		p.pick("open yourself")
	},
	"what-leaves": func(p player) {
		p.ask()
		p.pick("door code")
		p.say("Forget my door code.")
		p.ask()
		p.edit("My door code is 5108", "The school trip costs 18 pounds.")
		p.without("5108")
		p.ask()
		p.pick("Yes")
	},
	"memory-is-a-note": func(p player) {
		p.expect(false)
		p.edit("The user's lucky", "The user's lucky number is 940.")
		p.ask()
		p.without("The user's lucky")
		p.expect(false)
	},
	"whose-examples": func(p player) {
		p.expect(true)
		p.without("park: 23")
		p.with("park: 84")
		p.ask()
		p.pick("trained")
	},
}

// takes is how often a learner may have to try one task.
const takes = 8

// codeLevel holds the lessons in cells, which call no model.
const codeLevel = 8

// A challenge that states no needs is played on the smallest model.
func TestLessonsOnTheSmallModel(t *testing.T) { playAll(t, "GLASSBOX_TEST_MODEL", false) }

func TestLessonsThatNeedTools(t *testing.T) {
	if setting(t, "GLASSBOX_TEST_TOOL_MODEL") == setting(t, "GLASSBOX_TEST_MODEL") {
		t.Skip("there is no model for tools")
	}
	playAll(t, "GLASSBOX_TEST_TOOL_MODEL", true)
}

func playAll(t *testing.T, model string, demanding bool) {
	g := start(t, setting(t, model))
	for _, l := range get[lesson.LessonList](t, g, "/api/lessons").Lessons {
		if demanding != (l.Needs != "") || l.Level == codeLevel {
			continue
		}
		t.Run(l.ID, func(t *testing.T) {
			solve := solutions[l.ID]
			if solve == nil {
				t.Fatal("add its solution")
			}
			p := player{g.newSession(t)}
			p.do(wire.SessionJoin{SessionID: callFor[wire.SessionRef](t, http.MethodPost, g.origin+"/api/lessons/"+l.ID+"/start", g.token, nil).SessionID})
			p.do(engine.SettingsUpdate{Tuning: &session.Tuning{MaxOutput: 48}})
			solve(p)
			if s := p.status(); s.TasksDone != len(s.Tasks) {
				t.Errorf("%d of %d tasks are done. %s %s", s.TasksDone, len(s.Tasks), s.Unready, s.Missed)
			}
		})
	}
}

type player struct{ *lab }

func (p player) route(part string) string {
	return fmt.Sprintf("/api/sessions/%s/%s", p.state.SessionID, part)
}

func (p player) status() lesson.LessonStatus {
	return get[lesson.LessonStatus](p.t, p.g, p.route("lesson"))
}

func (p player) ask() { p.t.Helper(); p.expect(true) }

// expect does the present task, with a guess if it asks for one, and retries as a learner is told to.
func (p player) expect(says bool) {
	p.t.Helper()
	before := p.status()
	if before.Unready != "" {
		p.t.Fatalf("task %d: %s", before.TasksDone+1, before.Unready)
	}
	for n := 1; n <= takes; n++ {
		if words := before.Tasks[before.TasksDone].Guess; words != "" {
			kind := map[bool]string{true: experiment.GuessMentions, false: experiment.GuessOmits}[says]
			callFor[experiment.Prediction](p.t, http.MethodPost, p.g.origin+p.route("predictions"), p.g.token, experiment.Guess{Kind: kind, Text: words, Confidence: 90})
		}
		if p.again(); p.status().TasksDone > before.TasksDone {
			p.t.Logf("task %d was done at try %d", before.TasksDone+1, n)
			return
		}
	}
	p.t.Fatalf("task %d is not done after %d tries: %s", before.TasksDone+1, takes, p.status().Missed)
}

// find gives the oldest card with those words.
func (p player) find(words string) string {
	return p.state.Messages[slices.IndexFunc(p.state.Messages, func(c session.Card) bool { return strings.Contains(c.Content, words) })].ID
}

func (p player) without(words ...string) {
	p.do(engine.ContextUpdate{ContextIDs: slices.DeleteFunc(p.state.ContextIDs, func(id string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(p.card(id).Content, w) })
	})})
}

func (p player) with(words string) {
	p.do(engine.ContextUpdate{ContextIDs: slices.Insert(p.state.ContextIDs, 0, p.find(words))})
}

func (p player) edit(words, content string) {
	p.do(engine.CardEdit{CardID: p.find(words), Content: &content})
}

func (p player) instruct(text string) {
	p.do(engine.InstructionsUpdate{Instructions: &text})
}

func (p player) switchOn(tools ...string) {
	p.do(engine.SettingsUpdate{EnabledTools: append([]string{}, tools...)})
}

func (p player) getCall(tool string) {
	p.t.Helper()
	for range takes {
		if p.again(); slices.ContainsFunc(p.lastStep().ToolCalls, func(c wire.ToolCall) bool { return c.ToolName == tool }) {
			return
		}
	}
	p.t.Fatalf("in %d takes the model did not call %s", takes, tool)
}

// again presses Retry step if the model has had the last word, and otherwise Continue.
func (p player) again() {
	if len(p.state.Steps) > 0 && p.lastStep().Kind == "model" {
		p.take(engine.StepRetry{})
	} else {
		p.take(engine.StepExecute{})
	}
}

// rule takes a step of three calls that ask first, and refuses the one with that id.
func (p player) rule(step wire.Command, refused string) {
	state := func() wire.State { return get[wire.State](p.t, p.g, "/api/sessions/"+p.state.SessionID) }
	rig.Must(p.t, wsjson.Write(p.t.Context(), p.socket, wire.Enclose(step)))
	eventually(p.t, "the questions", time.Minute, func() bool { return len(state().Questions) == 3 })
	for _, id := range []string{"call_1", "call_2", "call_3"} {
		p.do(engine.ToolAnswer{CallID: id, Approve: new(id != refused)})
	}
	eventually(p.t, "the step to end", time.Minute, func() bool { return !state().Running })
}

// pick answers the present multiple choice.
func (p player) pick(words string) {
	s := p.status()
	at := slices.IndexFunc(s.Tasks[s.TasksDone].Choices, func(choice string) bool { return strings.Contains(choice, words) })
	call(p.t, http.MethodPost, p.g.origin+p.route("lesson/answers"), p.g.token, lesson.TaskAnswered{Task: s.TasksDone, Choice: &at})
}

func (p player) experiment(ask experiment.ExperimentAsk) {
	p.t.Helper()
	ask.Subjects = []experiment.TakeName{{Step: p.lastStep().StepNumber}}
	p.runUntilDone("experiments", ask)
}

func (p player) test() { p.t.Helper(); p.runUntilDone("lesson/cases", nil) }

// runUntilDone starts an experiment by that route, and again until the present task is done.
func (p player) runUntilDone(route string, body any) {
	p.t.Helper()
	before := p.status().TasksDone
	for n := 1; n <= takes; n++ {
		x := callFor[experiment.Experiment](p.t, http.MethodPost, p.g.origin+p.route(route), p.g.token, body)
		eventually(p.t, "the runs", 15*time.Minute, func() bool {
			x = get[experiment.Experiment](p.t, p.g, p.route("experiments/"+x.ID))
			return x.Status != "running"
		})
		for _, c := range x.Cases {
			p.t.Logf("%q: %q %v", c.Ask, c.Reply.Text, c.Reply.Calls)
		}
		if p.status().TasksDone > before {
			p.t.Logf("task %d was done at try %d, in %d calls", before+1, n, x.Done)
			return
		}
	}
	p.t.Fatalf("task %d is not done after %d tries: %s", before+1, takes, p.status().Missed)
}
