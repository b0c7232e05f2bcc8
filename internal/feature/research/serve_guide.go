package research

import (
	"encoding/json"
	"net/http"
	"time"

	"glassbox/internal/feature/research/api"
	"glassbox/internal/feature/research/guide"
	"glassbox/internal/server"
)

func (s *Service) askGuide(c *server.Call, ask api.GuideAsk) (any, error) {
	if err := s.screenAsk(c.Context(), c.Visitor, api.PromptAsk{SessionID: ask.SessionID, Pass: ask.Pass, Message: ask.Message}, true); err != nil {
		return nil, err
	}
	return relay(c, ask.Stream, func(progress guide.Progress) (api.GuideReply, error) {
		return s.Ask(c.Context(), ActorOf(c.Visitor), ask, progress)
	})
}

func (s *Service) runSkill(c *server.Call, ask api.SkillAsk) (any, error) {
	if err := s.screenAsk(c.Context(), c.Visitor, api.PromptAsk{SessionID: ask.SessionID, Skill: ask.Skill, Draft: ask.Draft}, true); err != nil {
		return nil, err
	}
	return relay(c, ask.Stream, func(progress guide.Progress) (api.GuideReply, error) {
		return s.RunSkill(c.Context(), ActorOf(c.Visitor), ask, progress)
	})
}

// relay starts a stream at the first progress, so that a refusal keeps its own status.
func relay(c *server.Call, stream bool, run func(guide.Progress) (api.GuideReply, error)) (any, error) {
	w := c.Writer
	started, out := false, http.NewResponseController(w)
	emit := func(event api.GuideEvent) {
		if !started {
			started = true
			w.Header().Set("Content-Type", "application/x-ndjson")
			w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the lines back
		}
		// A failed write ends the request's context, and with it the model's call.
		_ = out.SetWriteDeadline(time.Now().Add(server.WriteTime))
		_ = json.NewEncoder(w).Encode(event)
		_ = out.Flush()
		_ = out.SetWriteDeadline(time.Time{})
	}
	reply, err := run(func(stage string, words int) {
		if stream && stage == guide.Queued {
			emit(api.GuideEvent{Type: "progress", Stage: stage, Place: words})
		} else if stream {
			emit(api.GuideEvent{Type: "progress", Stage: stage, Words: words})
		}
	})
	switch {
	case !started:
		return reply, err
	case err != nil:
		emit(api.GuideEvent{Type: "error", Error: new(c.Explain(err))})
	default:
		emit(api.GuideEvent{Type: "done", Result: &reply})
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
