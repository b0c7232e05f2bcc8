package app_test

import (
	"fmt"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/testkit/rig"
)

func TestAnExperimentsPlanKnowsTheClassesRateAndCaps(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"calls_per_minute":5,"reply_tokens":100`)
	pupil := s.learner(group.Path)
	c := pupil.begin()
	c.Say("Hello")
	c.Step()
	route := "POST /api/sessions/" + c.State.SessionID + "/experiments"
	ask := func(runs int) string {
		return fmt.Sprintf(`{"kind":"repeat","subjects":[{"step":2}],"samples":%d}`, runs)
	}
	plan := func(runs int) experiment.Estimate { return ok[experiment.Estimate](pupil, route+"/plan", ask(runs)) }

	// The step has used one of this minute's five calls, so the tenth run is in the third minute.
	rig.Equal(t, plan(4).Warning, "")
	slow := plan(10)
	rig.Holds(t, slow.Warning, "5 model calls a minute", true)
	rig.Equal(t, []any{slow.DurationMs > 60_000, slow.Refusal == nil}, []any{true, true})

	for rules, whose := range map[string]string{
		`{"learner_cap":{"tokens":6000},"class_cap":{"tokens":0}}`: "your own allowance",
		`{"learner_cap":{"tokens":0},"class_cap":{"tokens":6000}}`: "your class's allowance",
	} {
		get[class.ClassLink](s, "PATCH /api/classes/"+group.ID, rules)
		rig.Equal(t, []any{plan(2).Refusal == nil, plan(50).Refusal.Code}, []any{true, fault.OverCap})
		rig.Holds(t, pupil.do(route, ask(50)).body, whose, true)
	}
	rig.Equal(t, len(s.Double.Requests()), 1)
}
