package engine

import (
	"encoding/json"
	"slices"

	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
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
		if run := finished.Cell; run != nil && !run.Stopped {
			h.Add(signal.Run{
				ID: run.RunID, CellID: run.CellID, Language: cell.Language(run.Language), Code: run.Code, Success: run.Success,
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

// CellSignals works out what the session's runs show.
func (s *Session) CellSignals() wire.CellSignals {
	s.mu.Lock()
	log := slices.Clip(s.log)
	s.mu.Unlock()
	h := cellHistory(log)

	s.mu.Lock()
	defer s.mu.Unlock()
	view := wire.CellSignals{Signals: []wire.CellSignal{}, Concepts: signal.Concepts()}
	for _, found := range h.Signals {
		one := wire.CellSignal{Kind: string(found.Kind), Strength: found.Kind.Strength(), Text: found.Text, CellID: found.CellID, Concepts: list(found.Concepts())}
		for _, id := range found.RunIDs {
			one.Runs = append(one.Runs, s.state.Runs[id].CellRun)
		}
		view.Signals = append(view.Signals, one)
	}
	return view
}
