package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
)

// sessionRecord saves reading a log again that has not changed.
type sessionRecord struct {
	updatedAt   int64
	predictions []Prediction
}

// Record gives an owner's predictions in all their sessions, and their scores.
// Those that came in an imported file are left out, since anyone can write a file.
func (l *Service) Record(ctx context.Context, owner string) (PredictionRecord, error) {
	// A log that changed in this very millisecond could change again within it.
	settled := time.Now().UnixMilli() - 1
	sessions, err := l.engine.Store.List(ctx, owner, "")
	if err != nil {
		return PredictionRecord{}, fmt.Errorf("list sessions: %w", err)
	}
	l.mu.Lock()
	known := l.records[owner]
	l.mu.Unlock()

	all, kept := []Prediction{}, map[string]sessionRecord{}
	for _, s := range sessions {
		r, ok := known[s.ID]
		if !ok || r.updatedAt != s.UpdatedAt {
			r.updatedAt = s.UpdatedAt
			if r.predictions, err = l.readPredictions(ctx, s.ID); err != nil {
				return PredictionRecord{}, fmt.Errorf("read the predictions of %s: %w", s.ID, err)
			}
		}
		if all = append(all, r.predictions...); s.UpdatedAt < settled {
			kept[s.ID] = r
		}
	}
	l.mu.Lock()
	l.records[owner] = kept
	l.mu.Unlock()

	slices.SortStableFunc(all, func(a, b Prediction) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
	return recordOf(all), nil
}

// readPredictions goes to the log, so that no session is brought into memory for this.
func (l *Service) readPredictions(ctx context.Context, id string) ([]Prediction, error) {
	events, err := l.engine.Store.Read(ctx, l.engine.Events, id, 0)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if !slices.ContainsFunc(events, func(e session.Event) bool { _, is := e.Body.(*PredictionMade); return is }) {
		return nil, nil
	}
	s, err := session.Fold(id, events)
	if err != nil {
		return nil, err
	}
	StateOf(s).Predictions = slices.DeleteFunc(StateOf(s).Predictions, func(p *StoredPrediction) bool { return p.Seq <= s.Imported })
	return Predictions(s), nil
}

func recordOf(all []Prediction) PredictionRecord {
	var checked []Prediction
	levels := map[int][]Prediction{}
	for _, p := range all {
		if _, scored := worth[p.Verdict]; scored {
			levels[p.Confidence] = append(levels[p.Confidence], p)
		}
		if p.Kind != GuessFree {
			checked = append(checked, p)
		}
	}
	record := PredictionRecord{Predictions: all, PredictionScore: scoreOf(all), Checked: scoreOf(checked), Levels: []ConfidenceLevel{}}
	for _, confidence := range slices.Sorted(maps.Keys(levels)) {
		record.Levels = append(record.Levels, ConfidenceLevel{Confidence: confidence, PredictionScore: scoreOf(levels[confidence])})
	}
	return record
}

var worth = map[string]float64{Right: 1, Partly: 0.5, Wrong: 0}

func scoreOf(predictions []Prediction) (score PredictionScore) {
	counts, squares := map[string]int{}, 0.0
	for _, p := range predictions {
		if outcome, scored := worth[p.Verdict]; scored {
			counts[p.Verdict]++
			score.Scored++
			sure := float64(p.Confidence) / 100
			squares += outcome*(1-sure)*(1-sure) + (1-outcome)*sure*sure
		}
	}
	if score.Right, score.Partly = counts[Right], counts[Partly]; score.Scored > 0 {
		score.Brier = new(squares / float64(score.Scored))
	}
	return score
}
