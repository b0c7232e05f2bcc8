package app_test

import (
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/llm/recorded"
	"glassbox/internal/testkit/rig"
)

func TestAClassRunsOnRecordingsAlone(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"recordings_only":true,"learner_cap":{"tokens":1}`)
	pupil, rules := s.learner(group.Path), "PATCH /api/classes/"+group.ID
	c, route := pupil.play("first-visit")
	c.Step()
	c.Say("My shirt has the number 42. What number is on my shirt?")
	c.Step()
	rig.Equal(t, []any{c.State.Steps[2].ModelID, pupil.seat().Spent}, []any{recorded.Name(), wire.Spent{}})
	rig.Holds(t, pupil.do("GET "+route+"/trace", "").body, recorded.Name(), true)
	rig.Holds(t, pupil.do("GET "+route+"/page", "").body, "Recording of ", true)

	// Nothing else answers, and each thing says why.
	c.Refuse(fault.NoModel, engine.CardSummarize{CardIDs: c.State.ContextIDs})
	rig.Equal(t, pupil.do("POST "+route+"/experiments", `{"kind":"repeat","subjects":[{"step":1}]}`).code(), fault.NoModel)
	c.Refuse(fault.Forbidden, engine.SettingsUpdate{SelectedModel: new(rig.Claude)})
	c.Say("My shirt has the number 43. What number is on my shirt?")
	c.Refuse(fault.OffTape, engine.StepExecute{})
	free := pupil.begin()
	free.Say("Hello")
	free.Refuse(fault.NoModel, engine.StepExecute{})
	rig.Equal(t, []any{ok[class.Me](pupil, "GET /api/me", "").GuideModel, len(s.Double.Requests())}, []any{"", 0})

	waiting, _ := pupil.play("roll-again")
	get[class.ClassLink](s, rules, `{"paused":true}`)
	waiting.Refuse(fault.Paused, engine.StepExecute{})

	// With a model, the same sessions go on live.
	get[class.ClassLink](s, rules, `{"paused":false,"recordings_only":false,"learner_cap":{"tokens":0}}`)
	c.Do(engine.SettingsUpdate{SelectedModel: new(rig.Claude)})
	c.Step()
	rig.Equal(t, len(s.Double.Requests()), 1)
	now := pupil.enter(ok[wire.SessionRef](pupil, "POST /api/lessons/roll-again/start?resume", "").SessionID).State
	rig.Equal(t, []string{now.SessionID, now.SelectedModel}, []string{waiting.State.SessionID, rig.Claude})
	fresh, _ := pupil.play("new-name")
	rig.Equal(t, fresh.State.SelectedModel, rig.Claude)
}
