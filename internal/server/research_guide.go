package server

import (
	"encoding/json"
	"net/http"
	"time"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/research"
	"glassbox/internal/feature/research/guide"
)

func (s *Server) askGuide(w http.ResponseWriter, r *http.Request, v visitor) error {
	var ask wire.GuideAsk
	if err := readJSON(w, r, &ask); err != nil {
		return err
	}
	if err := s.screenAsk(r.Context(), v, wire.PromptAsk{SessionID: ask.SessionID, Pass: ask.Pass, Message: ask.Message}, true); err != nil {
		return err
	}
	return s.reply(w, r, ask.Stream, func(progress guide.Progress) (wire.GuideReply, error) {
		return s.research.Ask(r.Context(), v.actor(), ask, progress)
	})
}

func (s *Server) runSkill(w http.ResponseWriter, r *http.Request, v visitor) error {
	var ask wire.SkillAsk
	if err := readJSON(w, r, &ask); err != nil {
		return err
	}
	if err := s.screenAsk(r.Context(), v, wire.PromptAsk{SessionID: ask.SessionID, Skill: ask.Skill, Draft: ask.Draft}, true); err != nil {
		return err
	}
	return s.reply(w, r, ask.Stream, func(progress guide.Progress) (wire.GuideReply, error) {
		return s.research.RunSkill(r.Context(), v.actor(), ask, progress)
	})
}

// reply starts a stream at the first progress, so that a refusal keeps its own status.
func (s *Server) reply(w http.ResponseWriter, r *http.Request, stream bool, run func(guide.Progress) (wire.GuideReply, error)) error {
	started, out := false, http.NewResponseController(w)
	emit := func(event wire.GuideEvent) {
		if !started {
			started = true
			w.Header().Set("Content-Type", "application/x-ndjson")
			w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the lines back
		}
		// A failed write ends the request's context, and with it the model's call.
		_ = out.SetWriteDeadline(time.Now().Add(writeTime))
		_ = json.NewEncoder(w).Encode(event)
		_ = out.Flush()
		_ = out.SetWriteDeadline(time.Time{})
	}
	reply, err := run(func(stage string, words int) {
		if stream && stage == guide.Queued {
			emit(wire.GuideEvent{Type: "progress", Stage: stage, Place: words})
		} else if stream {
			emit(wire.GuideEvent{Type: "progress", Stage: stage, Words: words})
		}
	})
	switch {
	case !started:
		return answer(w, reply, err)
	case err != nil:
		f := s.explain(r, err)
		emit(wire.GuideEvent{Type: "error", Error: &wire.Failure{Error: f.Message, Code: f.Code}})
	default:
		emit(wire.GuideEvent{Type: "done", Result: &reply})
	}
	return nil
}

func (s *Server) guideRequests(w http.ResponseWriter, r *http.Request, v visitor) error {
	requests, err := s.research.Requests(r.Context(), v.actor(), r.URL.Query().Get("session_id"))
	return answer(w, requests, err)
}

func listSkills(w http.ResponseWriter, _ *http.Request, v visitor) error {
	return sendOK(w, research.Skills(v.actor()))
}

func (s *Server) promptCard(w http.ResponseWriter, r *http.Request, v visitor) error {
	var ask wire.PromptAsk
	if err := readJSON(w, r, &ask); err != nil {
		return err
	}
	// With a guide, this is the preview before a message, which the judge reads when it is sent.
	if err := s.screenAsk(r.Context(), v, ask, s.research.GuideModel(r.Context()) == ""); err != nil {
		return err
	}
	card, err := s.research.Prompt(r.Context(), v.actor(), ask)
	return answer(w, card, err)
}
