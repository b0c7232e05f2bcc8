package research

import (
	"cmp"
	"context"
	"time"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/feature/research/guide"
	"glassbox/internal/server"
)

// summarized is how many of the latest records a skill reads across a class. A small model's window holds that many.
const summarized = 40

// Skills lists those that the actor may run.
func Skills(a Actor) api.SkillList {
	var list api.SkillList
	for _, skill := range guide.Skills() {
		if a.Teacher || skill.Reads == guide.ReadsRecord {
			list.Skills = append(list.Skills, skill.ResearchSkill)
		}
	}
	return list
}

// RunSkill has the model follow a playbook. It stores no text.
func (s *Service) RunSkill(ctx context.Context, a Actor, ask api.SkillAsk, progress guide.Progress) (api.GuideReply, error) {
	task, found, err := s.skillTask(ctx, a, ask)
	if err != nil {
		return api.GuideReply{}, err
	}
	m, err := s.findModel(ctx, a, progress)
	if err != nil {
		return api.GuideReply{}, err
	}
	sent := 0
	reply, err := guide.Run(ctx, m, task, guide.Hooks{Progress: progress, Redact: found.reply, Note: func(_ context.Context, q *api.GuideRequest) error {
		if q.Number == 0 {
			sent++
			q.Number, q.CreatedAt = sent, wire.Timestamp(time.Now())
		}
		return nil
	}})
	reply.Removed = found.in("draft")
	return reply, forLearner(a, err)
}

func (s *Service) skillTask(ctx context.Context, a Actor, ask api.SkillAsk) (task guide.Task, found *findings, err error) {
	skill, err := guide.FindSkill(ask.Skill)
	if err != nil {
		return task, nil, err
	}
	if skill.Reads == guide.ReadsClass {
		if !a.Teacher {
			return task, nil, server.ErrOwnerOnly
		}
		list, err := s.List(ctx, a, Filter{Class: ask.ClassID, Limit: summarized})
		if err == nil && list.Total == 0 {
			err = closed("There are no research records to summarize yet.", []api.Missing{})
		}
		return skill.ForClass(list), new(findings), err
	}

	r, err := s.load(ctx, a, ask.SessionID)
	if err != nil {
		return task, nil, err
	}
	if err := cmp.Or(s.checkOpen(ctx, a, r), r.gate(api.StateFirstPass)); err != nil {
		return task, nil, err
	}
	if found, err = s.redact(ctx, a, r, new(r.clone()), corrections{}, prose("draft", &ask.Draft)); err != nil {
		return task, nil, err
	}
	draft := ""
	switch skill.Needs {
	case guide.NeedsDraft:
		if draft = cmp.Or(ask.Draft, r.Worksheet.Boundary); !filled(draft) {
			err = closed("There is no boundary to make stronger yet. Write a first try.", []api.Missing{})
		}
	case guide.NeedsSource:
		if len(r.SourceCards) == 0 {
			err = closed("There is no source to review yet. Add a source card.", []api.Missing{})
		}
	}
	return skill.ForRecord(r.view(Actor{}), draft), found, err
}

// Prompt gives what the guide or a skill would be sent, as text for another assistant. The same gates hold.
func (s *Service) Prompt(ctx context.Context, a Actor, ask api.PromptAsk) (api.PromptCard, error) {
	if ask.Skill != "" {
		task, found, err := s.skillTask(ctx, a, api.SkillAsk{Skill: ask.Skill, SessionID: ask.SessionID, Draft: ask.Draft, ClassID: ask.ClassID})
		if err != nil {
			return api.PromptCard{}, err
		}
		return api.PromptCard{Text: task.Text(), Removed: found.in("draft")}, nil
	}
	r, err := s.load(ctx, a, ask.SessionID)
	if err == nil {
		err = r.checkPass(ask.Pass, ask.Message)
	}
	if err != nil {
		return api.PromptCard{}, err
	}
	found, err := s.redact(ctx, a, r, new(r.clone()), corrections{}, prose("message", &ask.Message))
	if err != nil {
		return api.PromptCard{}, err
	}
	return api.PromptCard{Text: guide.ForPass(r.view(Actor{}), ask.Pass, ask.Message).Text(), Removed: found.in("message")}, nil
}
