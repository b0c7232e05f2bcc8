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
	"glassbox/internal/core/wire"
)

// sessionRecord saves reading a log again that has not changed.
type sessionRecord struct {
	updatedAt   int64
	predictions []wire.Prediction
}

// Record gives an owner's predictions in all their sessions, and their scores.
// Those that came in an imported file are left out, since anyone can write a file.
func (l *Lab) Record(ctx context.Context, owner string) (wire.PredictionRecord, error) {
	// A log that changed in this very millisecond could change again within it.
	settled := time.Now().UnixMilli() - 1
	sessions, err := l.engine.Store.List(ctx, owner, "")
	if err != nil {
		return wire.PredictionRecord{}, fmt.Errorf("list sessions: %w", err)
	}
	l.mu.Lock()
	known := l.records[owner]
	l.mu.Unlock()

	all, kept := []wire.Prediction{}, map[string]sessionRecord{}
	for _, s := range sessions {
		r, ok := known[s.ID]
		if !ok || r.updatedAt != s.UpdatedAt {
			r.updatedAt = s.UpdatedAt
			if r.predictions, err = l.readPredictions(ctx, s.ID); err != nil {
				return wire.PredictionRecord{}, fmt.Errorf("read the predictions of %s: %w", s.ID, err)
			}
		}
		if all = append(all, r.predictions...); s.UpdatedAt < settled {
			kept[s.ID] = r
		}
	}
	l.mu.Lock()
	l.records[owner] = kept
	l.mu.Unlock()

	slices.SortStableFunc(all, func(a, b wire.Prediction) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
	return recordOf(all), nil
}

// readPredictions goes to the log, so that no session is brought into memory for this.
func (l *Lab) readPredictions(ctx context.Context, id string) ([]wire.Prediction, error) {
	events, err := l.engine.Store.Read(ctx, id, 0)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if !slices.ContainsFunc(events, func(e session.Event) bool { _, is := e.Body.(*session.PredictionMade); return is }) {
		return nil, nil
	}
	s, err := session.Fold(id, events)
	if err != nil {
		return nil, err
	}
	s.Predictions = slices.DeleteFunc(s.Predictions, func(p *session.Prediction) bool { return p.Seq <= s.Imported })
	return Predictions(s), nil
}

func recordOf(all []wire.Prediction) wire.PredictionRecord {
	var checked []wire.Prediction
	levels := map[int][]wire.Prediction{}
	for _, p := range all {
		if _, scored := worth[p.Verdict]; scored {
			levels[p.Confidence] = append(levels[p.Confidence], p)
		}
		if p.Kind != session.GuessFree {
			checked = append(checked, p)
		}
	}
	record := wire.PredictionRecord{Predictions: all, PredictionScore: scoreOf(all), Checked: scoreOf(checked), Levels: []wire.ConfidenceLevel{}}
	for _, confidence := range slices.Sorted(maps.Keys(levels)) {
		record.Levels = append(record.Levels, wire.ConfidenceLevel{Confidence: confidence, PredictionScore: scoreOf(levels[confidence])})
	}
	return record
}

var worth = map[string]float64{session.Right: 1, session.Partly: 0.5, session.Wrong: 0}

func scoreOf(predictions []wire.Prediction) (score wire.PredictionScore) {
	counts, squares := map[string]int{}, 0.0
	for _, p := range predictions {
		if outcome, scored := worth[p.Verdict]; scored {
			counts[p.Verdict]++
			score.Scored++
			sure := float64(p.Confidence) / 100
			squares += outcome*(1-sure)*(1-sure) + (1-outcome)*sure*sure
		}
	}
	if score.Right, score.Partly = counts[session.Right], counts[session.Partly]; score.Scored > 0 {
		score.Brier = new(squares / float64(score.Scored))
	}
	return score
}
