package cell

import (
	"encoding/json"
	"slices"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/signal"
	"glassbox/internal/feature/cell/tutor"
)

// cellHistory reads the whole log, because the learner has seen every branch and every take.
func cellHistory(log []session.Event) *signal.History {
	h := signal.New()
	for _, e := range log {
		finished, ok := e.Body.(*session.StepFinished)
		if !ok {
			continue
		}
		for _, c := range slices.Concat(finished.Cards, finished.Offstage) {
			noteOffers(h, c)
		}
		if run := finished.Cell; run != nil && !run.Stopped && !run.Waiting {
			if run.Exercise != nil {
				h.Offer(run.Exercise.Starter)
			}
			h.Add(signal.Run{
				ID: run.RunID, CellID: run.CellID, Language: runner.Language(run.Language), Code: run.Code, Success: run.Success,
				Predicted: run.PredictedRight != nil, PredictedRight: run.PredictedRight != nil && *run.PredictedRight,
			})
		}
	}
	return h
}

func noteOffers(h *signal.History, c session.Card) {
	switch c.Type {
	case session.Assistant, session.Reasoning, session.Summary:
		for _, code := range tutor.CodeIn(c.Content) {
			h.Offer(code)
		}
	case session.ToolCall:
		var args struct{ Code string }
		if json.Unmarshal([]byte(c.Content), &args) == nil && args.Code != "" {
			h.Offer(args.Code)
		}
	}
	if answer := c.Metadata.Answer; answer != nil {
		h.Offer(answer.Code)
		h.Tag(answer.RunID, answer.Concepts)
		if answer.RunID != "" {
			h.Hint(answer.CellID)
		}
	}
}

// Signals works out what a session's runs show.
func Signals(s *engine.Session) CellSignals {
	var log []session.Event
	s.Read(func(v engine.View) { log = v.Log })
	h, view := cellHistory(log), CellSignals{Signals: []CellSignal{}, Concepts: signal.Concepts()}
	s.Read(func(v engine.View) {
		for _, found := range h.Signals {
			one := CellSignal{Kind: string(found.Kind), Strength: found.Kind.Strength(), Text: found.Text, CellID: found.CellID, Concepts: append([]string{}, found.Concepts()...)}
			for _, id := range found.RunIDs {
				one.Runs = append(one.Runs, v.Session.Runs[id].CellRun)
			}
			view.Signals = append(view.Signals, one)
		}
	})
	return view
}
