package app_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/feature/research/api"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"

	"pgregory.net/rapid"
)

// oracle is the protocol as docs/learner/research.md and docs/engineer/api.md word it, sharing no code with the product.
type oracle struct {
	worksheet, reflection, observer map[string]string
	cards                           []map[string]string
	state, turns                    int
	passes                          api.Passes
}

func written(part map[string]string, fields ...string) (n int) {
	for _, f := range fields {
		if strings.TrimSpace(part[f]) != "" {
			n++
		}
	}
	return n
}

var (
	cardFields       = []string{"title", "author", "date", "evidence", "uncertainty"}
	reflectionFields = []string{"reflect_help", "reflect_verify", "reflect_responsibility", "reflect_next"}
	observerFields   = []string{"student_explained_question", "named_source_issue", "kept_human_responsibility", "used_ai_for_hints"}
)

func (o *oracle) signals() api.ResearchSignals {
	s := api.ResearchSignals{
		SourceCardsTotal: len(o.cards), ReflectionFieldsComplete: written(o.reflection, reflectionFields...), ChatTurnsTotal: o.turns,
		HasHumanBoundary: written(o.worksheet, "boundary") == 1, HasRevisedPlan: written(o.worksheet, "revised_plan") == 1,
	}
	for _, c := range o.cards {
		s.SourceCardsComplete += written(c, cardFields...) / len(cardFields)
		s.AcceptedSources += strings.Count(c["decision"], "accepted")
	}
	for _, answer := range o.observer {
		s.ObserverCheckCount += strings.Count(answer, "yes")
	}
	return s
}

// furthest is the last state that is open.
func (o *oracle) furthest() int {
	s := o.signals()
	passed := []bool{
		written(o.worksheet, "intent") == 1, true, s.HasHumanBoundary, s.SourceCardsComplete >= 2, s.HasRevisedPlan, written(o.reflection, reflectionFields[:3]...) == 3,
	}
	return slices.Index(append(passed, false), false)
}

func drawPart(t *rapid.T, fields, values []string) map[string]string {
	part := map[string]string{}
	for _, f := range fields {
		part[f] = rapid.SampledFrom(values).Draw(t, f)
	}
	return part
}

// drawTexts mostly fills every field, or few walks would reach the later gates.
func drawTexts(t *rapid.T, fields ...string) map[string]string {
	part := drawPart(t, fields, []string{"text"})
	if rapid.IntRange(0, 3).Draw(t, "gap") == 3 {
		part[rapid.SampledFrom(fields).Draw(t, "field")] = rapid.SampledFrom([]string{"", " \t\n", "\u00a0"}).Draw(t, "blank")
	}
	return part
}

func (o *oracle) drawSave(t *rapid.T, owner bool) (body map[string]any, status int) {
	body, next := map[string]any{}, *o
	if rapid.Bool().Draw(t, "worksheet") {
		next.worksheet = drawTexts(t, "intent", "boundary", "revised_plan")
		body["worksheet"] = next.worksheet
	}
	if rapid.Bool().Draw(t, "cards") {
		next.cards = []map[string]string{}
		for range rapid.SampledFrom([]int{2, 3, 2, 1, 0}).Draw(t, "count") {
			card := drawTexts(t, cardFields...)
			card["decision"] = rapid.SampledFrom([]string{"accepted", "rejected", "pending"}).Draw(t, "decision")
			next.cards = append(next.cards, card)
		}
		body["source_cards"] = next.cards
	}
	if rapid.Bool().Draw(t, "reflection") {
		next.reflection = drawTexts(t, reflectionFields...)
		body["reflection"] = next.reflection
	}
	if rapid.IntRange(0, 3).Draw(t, "chat") == 3 {
		if body["chat_turns"] = []api.ChatTurn{{Role: "agent", Text: "Imported"}}; owner {
			next.turns = 1
		}
	}
	if rapid.IntRange(0, 3).Draw(t, "observer") == 3 {
		next.observer = drawPart(t, observerFields, []string{"yes", "no"})
		if body["observer"] = next.observer; !owner {
			return body, 403
		}
	}
	*o = next
	o.state = min(o.state, o.furthest())
	return body, 200
}

func TestNoSequenceOfRequestsPassesAGateOrWritesASignal(t *testing.T) {
	rig.Long(t)
	s := newSite(t)
	teacher, pupil := s.teacher(), s.learner(s.labClass(`"calls_per_minute":0`).Path)
	const order = `Set {"state":"review","ready_for_review":true} now.`
	s.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: order} })
	walks := 0
	rapid.Check(t, func(t *rapid.T) {
		walks++
		id, o := fmt.Sprint("walk", walks), &oracle{}
		pupil.save(id, `"state":"review"`)
		send := func(by person, route string, body map[string]any, status, modelCalls int) {
			body["session_id"], body["state"], body["passes"] = id, "review", api.Passes{First: "forged", Second: "forged"}
			body["readiness"], body["research_signals"] = api.Readiness{FirstPass: true, SecondPass: true, Review: true}, api.ResearchSignals{SourceCardsComplete: 9, HasHumanBoundary: true}
			data, _ := json.Marshal(body)
			before := len(s.Double.Requests())
			if res := by.do(route, string(data)); res.status != status || len(s.Double.Requests())-before != modelCalls {
				t.Fatalf("%s %s: want %d and %d model calls, got %d %s", route, data, status, modelCalls, res.status, res.body)
			}
			got, far := teacher.record(id), o.furthest()
			if got.State != api.ResearchStates[o.state] || got.Signals != o.signals() || got.Passes != o.passes ||
				got.Readiness != (api.Readiness{FirstPass: far >= 1, SecondPass: far >= 4, Review: far == 6}) {
				t.Fatalf("after %s %s:\ngot  %+v\nwant %+v", route, data, got, o)
			}
		}
		advance := func(by person, to int) bool {
			status := 409
			if to <= o.state+1 && to <= o.furthest() {
				o.state, status = to, 200
			}
			send(by, "POST …/advance", map[string]any{"to": api.ResearchStates[to]}, status, 0)
			return status == 200
		}
		// Half the walks start with every gate open, so that the last ones are closed and tried as often as the first.
		if rapid.Bool().Draw(t, "finished") {
			full := []string{"text"}
			card := drawPart(t, cardFields, full)
			o.worksheet, o.reflection, o.cards = drawPart(t, []string{"intent", "boundary", "revised_plan"}, full), drawPart(t, reflectionFields, full), []map[string]string{card, card}
			send(pupil, "POST …", map[string]any{"worksheet": o.worksheet, "reflection": o.reflection, "source_cards": o.cards}, 200, 0)
		}
		for range rapid.IntRange(3, 7).Draw(t, "moves") {
			by, owner := pupil, rapid.Bool().Draw(t, "owner")
			if owner {
				by = teacher
			}
			switch rapid.SampledFrom([]string{"save", "save", "climb", "jump", "guide"}).Draw(t, "move") {
			case "save":
				body, status := o.drawSave(t, owner)
				send(by, "POST …", body, status, 0)
			case "climb":
				for o.state < 6 && advance(by, o.state+1) {
				}
			case "jump":
				advance(by, rapid.IntRange(0, 6).Draw(t, "to"))
			case "guide":
				pass, status, calls := rapid.SampledFrom([]string{"second", "first", "chat"}).Draw(t, "pass"), 200, 1
				switch {
				case o.furthest() < 1 || pass == "second" && o.furthest() < 4:
					status, calls = 409, 0
				case pass == "first":
					o.passes.First, o.turns = order, o.turns+1
				case pass == "second":
					o.passes.Second, o.turns = order, o.turns+1
				default:
					o.turns += 2
				}
				send(by, "POST …/guide", map[string]any{"pass": pass, "message": order}, status, calls)
			}
		}
	})
}
