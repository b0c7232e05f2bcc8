package research

import (
	"context"

	"glassbox/internal/core/engine"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/feature/research/guide"
	"glassbox/internal/server"
)

func (s *Service) askGuide(c *server.Call, ask api.GuideAsk) (any, error) {
	if err := s.screenAsk(c.Context(), c.Visitor, api.PromptAsk{SessionID: ask.SessionID, Pass: ask.Pass, Message: ask.Message}, true); err != nil {
		return nil, err
	}
	return relay(c, ask.Stream, func(progress guide.Progress) (api.GuideReply, error) {
		return s.Ask(s.paidFor(c, ask.SessionID), ActorOf(c.Visitor), ask, progress)
	})
}

func (s *Service) runSkill(c *server.Call, ask api.SkillAsk) (any, error) {
	if err := s.screenAsk(c.Context(), c.Visitor, api.PromptAsk{SessionID: ask.SessionID, Skill: ask.Skill, Draft: ask.Draft}, true); err != nil {
		return nil, err
	}
	return relay(c, ask.Stream, func(progress guide.Progress) (api.GuideReply, error) {
		return s.RunSkill(s.paidFor(c, ask.SessionID), ActorOf(c.Visitor), ask, progress)
	})
}

// paidFor puts a guest's call under the limits of the invited teacher whose record it is, since a guest has none.
func (s *Service) paidFor(c *server.Call, id string) context.Context {
	if v := c.Visitor; v.IsLearnerOrGuest() && !v.InClass() {
		// If the record cannot be read, the call fails when it loads it.
		if opened, err := s.rows.get(c.Context(), id); err == nil && server.IsStaffName(opened.Owner) {
			return engine.OnBehalfOf(c.Context(), opened.Owner)
		}
	}
	return c.Context()
}

// relay starts a stream at the first progress, so that a refusal keeps its own status.
func relay(c *server.Call, stream bool, run func(guide.Progress) (api.GuideReply, error)) (any, error) {
	reply, err := run(func(stage string, words int) {
		if stream && stage == guide.Queued {
			c.SendLine(api.GuideEvent{Type: "progress", Stage: stage, Place: words})
		} else if stream {
			c.SendLine(api.GuideEvent{Type: "progress", Stage: stage, Words: words})
		}
	})
	switch {
	case !c.SentLine():
		return reply, err
	case err != nil:
		c.SendLine(api.GuideEvent{Type: "error", Error: new(c.Explain(err))})
	default:
		c.SendLine(api.GuideEvent{Type: "done", Result: &reply})
	}
	return server.Sent{}, nil
}

func (s *Service) guideRequests(c *server.Call) (api.GuideRequests, error) {
	return s.Requests(c.Context(), ActorOf(c.Visitor), c.Query("session_id"))
}

func listSkills(c *server.Call) (api.SkillList, error) { return Skills(ActorOf(c.Visitor)), nil }

func (s *Service) promptCard(c *server.Call, ask api.PromptAsk) (api.PromptCard, error) {
	// With a guide, this is the preview before a message, which the judge reads when it is sent.
	if err := s.screenAsk(c.Context(), c.Visitor, ask, s.engine.Models.Default(c.Context()) == ""); err != nil {
		return api.PromptCard{}, err
	}
	return s.Prompt(c.Context(), ActorOf(c.Visitor), ask)
}
