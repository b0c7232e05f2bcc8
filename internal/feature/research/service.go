// Package research takes a student's question through a fixed protocol of seven
// states. It keeps the records, decides who may open one, and lets the guide
// comment without ever letting it change a state, a gate or a signal.
//
// Text is redacted before it is stored or sent to a model. Nothing here logs,
// and no error repeats what a person wrote.
package research

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/turns"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/store"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/safety/details"
)

// Service is safe for concurrent use, also beside others on the same database.
type Service struct {
	engine *engine.Engine
	school *class.School
	rows   rows
	// details remembers what was caught. Its secret ends with the process, until a server starts.
	details details.Service
	// writes spares this process's writers a lost compare-and-swap. asks keeps a record's chat in order.
	writes, asks turns.Lines
}

// New makes a Service, which becomes the school's Records.
func New(e *engine.Engine, school *class.School) *Service {
	s := &Service{engine: e, school: school, rows: rows{e.Store}, details: details.Service{Store: e.Store, Secret: rand.Text()}}
	school.Records = s
	return s
}

var (
	idPattern = lazy.Regexp(`^[A-Za-z0-9_-][A-Za-z0-9._:-]{0,127}$`)

	errNoRecord = fault.New(fault.NotFound, "There is no such research record here. It may have been deleted. If it is yours, open its resume link.")
)

// load gives errNoRecord both for a record that does not exist and for one that is another's.
func (s *Service) load(ctx context.Context, a Actor, id string) (*record, error) {
	if id == "" {
		return nil, fault.New(fault.BadRequest, `Name the record with "session_id".`)
	} else if !idPattern().MatchString(id) {
		return nil, fault.New(fault.BadRequest, `A "session_id" holds up to 128 letters, digits and the marks - _ . : and does not start with the last two.`)
	}
	row, err := s.rows.get(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, errNoRecord.Because(err)
	} else if err != nil {
		return nil, err
	}
	if a.Teacher && !a.teaches(row) {
		return nil, errNoRecord
	} else if !a.Teacher && row.Owner != a.Name {
		if guest, err := s.rows.isGuest(ctx, id, a.Name); err != nil {
			return nil, err
		} else if !guest {
			return nil, errNoRecord
		}
	}
	r := &record{row: row}
	return r, json.Unmarshal(row.Data, r)
}

// loadOrBegin begins a record, without storing it, if the id is free.
func (s *Service) loadOrBegin(ctx context.Context, a Actor, id string) (*record, error) {
	r, err := s.load(ctx, a, id)
	if !errors.Is(err, store.ErrNotFound) {
		return r, err
	}
	if err := a.mayStart(); err != nil {
		return nil, err
	}
	return begin(a, id), nil
}

func begin(a Actor, id string) *record {
	now := time.Now()
	return &record{
		Version: formatVersion, State: api.StateIntent, StateSince: now, CreatedAt: now, Seed: rand.Text(), Label: a.Label,
		row: row{ID: id, Owner: a.Name, Class: a.Class},
	}
}

type loader func(ctx context.Context, a Actor, id string) (*record, error)

// update is the only way that a record is written. If another process writes
// first, change runs again on what that one stored, so neither is overwritten.
func (s *Service) update(ctx context.Context, a Actor, id string, load loader, change func(*record) error) (*record, error) {
	leave, err := s.writes.Wait(ctx, id)
	if err != nil {
		return nil, err
	}
	defer leave()
	for {
		r, err := load(ctx, a, id)
		if err != nil {
			return nil, err
		}
		if err := r.apply(change); err != nil {
			return nil, err
		}
		err = s.rows.put(ctx, r.toRow(), r.extras)
		if errors.Is(err, store.ErrConflict) {
			continue
		}
		if err == nil && r.purge {
			err = s.rows.Purge(ctx)
		}
		return r, unsaved(err)
	}
}

// apply makes a change, after which the revision and the state follow it.
func (r *record) apply(change func(*record) error) error {
	before := r.clone()
	if err := change(r); err != nil {
		return err
	}
	if !r.sameAs(&before) {
		r.Revision++
	}
	if r.purge {
		r.Purges++
	}
	r.moveTo(r.settled(r.State))
	return r.checkSize(0)
}

func (r *record) toRow() row {
	row, summary := r.row, r.summary()
	row.Data, row.Summary = encode(r), encode(summary)
	row.SavedAt, row.State, row.Words, row.Ready = r.SavedAt.UnixMicro(), string(r.State), summary.Question, readyLevel(summary.Readiness)
	return row
}

func unsaved(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, store.ErrLingers):
		return store.ErrLingers.Because(err)
	}
	return fault.New(fault.NotSaved, "This was not saved, because the database could not be written. The disk may be full. Keep this page open and try again.").Because(err)
}

func newID() string { return strings.ToLower(rand.Text()) }

// Get returns a record.
func (s *Service) Get(ctx context.Context, a Actor, id string) (api.ResearchRecord, error) {
	r, err := s.load(ctx, a, id)
	if err != nil {
		return api.ResearchRecord{}, err
	}
	return s.show(ctx, a, r), nil
}

// Advance moves a record to another state, or gives a *GateError.
func (s *Service) Advance(ctx context.Context, a Actor, ask api.ResearchAdvance) (api.ResearchRecord, error) {
	if err := checkState("to", ask.To); err != nil {
		return api.ResearchRecord{}, err
	}
	r, err := s.update(ctx, a, ask.SessionID, s.load, func(r *record) error {
		r.SavedAt = time.Now()
		return r.advance(ask.To)
	})
	if err != nil {
		return api.ResearchRecord{}, err
	}
	return s.show(ctx, a, r), nil
}

// Delete removes a record and the guide's requests from the database's files.
func (s *Service) Delete(ctx context.Context, a Actor, id string) error {
	for {
		r, err := s.load(ctx, a, id)
		if err != nil {
			return err
		}
		if err := s.rows.delete(ctx, id, r.row.Stamp); !errors.Is(err, store.ErrConflict) {
			if err == nil || errors.Is(err, store.ErrLingers) {
				err = errors.Join(err, s.forget(ctx, r))
			}
			return unsaved(err)
		}
	}
}
