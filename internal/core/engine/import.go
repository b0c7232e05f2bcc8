package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

// Import makes a session of a log that anyone may have written. The session is
// the owner's, has no workspace and runs no step, whatever the log says. After
// an error there is no session. A repeat of a key gives the session that it made before.
func (e *Engine) Import(ctx context.Context, owner, key string, log session.Log) (sessionID string, err error) {
	receipt := receiptFor(wire.Envelope{ID: key, Command: importing{}})
	if receipt != nil {
		if id, err := e.Store.CreatedBy(ctx, owner, *receipt); !errors.Is(err, store.ErrNotFound) {
			return id, err
		}
	}
	state, log, err := e.admit(ctx, log, session.Created{Owner: owner})
	if err != nil {
		return "", err
	}
	return e.storeNew(ctx, receipt, store.Whole{State: state, Log: log})
}

// ImportRecording is Import for the logs of a recording and then of its linked sessions, which stay one recording.
func (e *Engine) ImportRecording(ctx context.Context, owner string, logs []session.Log) (sessionID string, err error) {
	all := make([]store.Whole, len(logs))
	as := session.Created{Owner: owner, Kind: session.Recording}
	for i := range logs {
		state, log, err := e.admit(ctx, logs[i], as)
		if err != nil {
			return "", err
		}
		all[i] = store.Whole{State: state.Summary(), Log: log}
		if as.Parent = all[0].State.ID; i > 0 { // their times keep them in order, and after the first in a list
			all[i].State.CreatedAt = all[0].State.CreatedAt - int64(len(logs)-i)
		}
	}
	return e.storeNew(ctx, nil, all...)
}

// admit checks a log, and gives it the owner, kind and parent of as, and an end to whatever was running. The state is in outline.
func (e *Engine) admit(ctx context.Context, log session.Log, as session.Created) (*session.Session, session.Log, error) {
	state, _ := session.Fold(NewID("s", 20), nil) // an empty log folds
	a, err := newAudit(state, log, as.Owner)
	if a.extensions = e.extensions; err != nil {
		return nil, nil, err
	} else if as.Imported = a.events; a.events == 0 {
		return nil, nil, fault.New(fault.UnreadableFile, "This export holds no events. Export the session again.")
	}
	var endings []session.Event
	admitted := func(yield func(session.Event, error) bool) {
		for event, err := range log {
			if created, ok := event.Body.(*session.Created); ok {
				ours := *created
				if ours.SessionKind() == session.Coding {
					ours.Origin = &session.Origin{Kind: session.FromCoding}
				}
				ours.Owner, ours.Kind, ours.Parent, ours.Workspace, ours.Imported = as.Owner, as.Kind, as.Parent, nil, as.Imported
				event.Body = &ours
			}
			if !yield(event, err) {
				return
			}
		}
		session.LogOf(endings)(yield)
	}
	err = e.Fits(ctx, as.Owner, "", func() (size int) {
		for event, err := range admitted {
			if err == nil { // else the audit reports it
				size += sizeOf(event.Body)
			}
		}
		return size
	})
	if err == nil {
		err = a.admit(ctx, admitted)
	}
	if err == nil {
		endings = number(int(a.events), e.endings(state))
		err = a.admit(ctx, session.LogOf(endings))
	}
	state.CreatedAt = now() // the log keeps its times, but in the list of sessions it is new
	return state, admitted, err
}

// importing names an import in its receipt.
type importing struct{}

func (importing) CommandType() string { return "session:import" }

// endings stop whatever was running when a session was exported.
func (e *Engine) endings(state *session.Session) (bodies []session.Body) {
	const why = "Interrupted: the session was exported before this had ended."
	if state.Running != nil {
		bodies = interrupted(state)
		if finished, ok := bodies[len(bodies)-1].(*session.StepFinished); ok {
			finished.Error = why
		}
	}
	for _, x := range e.extensions {
		if x.Unfinished != nil {
			bodies = append(bodies, x.Unfinished(state, why)...)
		}
	}
	return bodies
}

// audit holds a log to what the engine would have written. The fold refuses
// what it cannot replay; this refuses what would fail later.
type audit struct {
	extensions []Extension
	// foreign is set if the log holds someone else's request, whose tools follow no rule of ours.
	foreign bool
	// own is set if Glassbox itself has just described the requests and read the pictures.
	own bool
	// state is in outline: its cards and requests have no text.
	state  *session.Session
	events int64
	// effort is counted only for a guest, who is anyone but the Owner.
	effort *effort
	bases  *session.Bases
	// written counts the requests' new text.
	written int
	// pictures has a key for each card that a request refers to, and its file once that has been met.
	pictures map[string][]byte
}

func newAudit(state *session.Session, log session.Log, owner string) (*audit, error) {
	a := &audit{state: state, pictures: map[string][]byte{}}
	if a.bases = session.NewBases(a.picture); owner != Owner {
		a.effort = &effort{}
	}
	for event, err := range log {
		if a.events++; err != nil {
			return a, err
		} else if a.events > maxWeight/session.EventWeight {
			return a, ErrTooIntricate
		} else if stored := session.RequestOf(event.Body); stored != nil {
			_, received := event.Body.(*session.RequestReceived)
			a.foreign = a.foreign || received
			a.bases.Expect(event.Seq, stored)
			for _, piece := range stored.Body {
				if piece.Picture != "" {
					a.pictures[piece.Picture] = nil
				}
			}
		}
	}
	return a, nil
}

func (a *audit) picture(cardID string) []byte { return a.pictures[cardID] }

func (a *audit) admit(ctx context.Context, log session.Log) error {
	for event, err := range log {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := a.apply(event); errors.Is(err, ErrTooIntricate) {
			return err
		} else if err != nil {
			return fault.New(fault.UnreadableFile, "This export is damaged or was changed, so nothing was imported. Export the session again. The fault is in %.400s", err)
		}
	}
	return nil
}

// outlined leaves out of an event the long text that it would put in the state, but for its cards'.
func outlined(event session.Event) session.Event {
	if outliner, ok := event.Body.(session.Outliner); ok {
		event.Body = outliner.Outline()
	} else if sender, ok := event.Body.(session.Sender); ok && sender.Sent() != nil {
		event.Body = sender.WithSent(&session.StoredRequest{})
	}
	return event
}

// outlineCards takes the text out of the state's own copies of some cards.
func outlineCards(s *session.Session, ids []string) {
	for _, c := range s.Lookup(ids) {
		c.Content, c.Picture, c.Metadata.Seal = "", nil, nil
	}
}

func (a *audit) apply(event session.Event) (err error) {
	at := func(err error) error {
		if err == nil {
			return nil
		}
		return fmt.Errorf("event %d (%s): %w", event.Seq, event.Body.EventType(), err)
	}
	defer func() {
		// No log is known to get here. But the fold trusts the engine, and event types are added.
		if cause := recover(); cause != nil {
			err = at(fmt.Errorf("it cannot be replayed (%v)", cause))
		}
	}()
	s := a.state
	if event.At < 0 || event.At > maxNumber {
		return at(errors.New("its time is impossible"))
	}
	if err := a.checkParts(event.Body); err != nil {
		return at(err)
	}
	if a.effort != nil {
		if a.effort.add(event.Seq, event.Body); a.effort.bytes > maxGuestEffort {
			return ErrTooIntricate
		}
	}
	if s.Active != nil {
		if err := a.checkEvent(event); err != nil {
			return at(err)
		}
	}
	for _, x := range a.extensions {
		if x.CheckImport != nil {
			if err := x.CheckImport(s, event.Body); err != nil {
				return at(err)
			}
		}
	}
	if err := a.checkRequest(event.Seq, session.RequestOf(event.Body)); err != nil {
		return at(err)
	}
	change, err := s.Apply(outlined(event))
	if err != nil {
		return err
	}
	for _, c := range s.Lookup(change.CardIDs) {
		if err := a.checkCard(c, event.Body); err != nil {
			return at(fmt.Errorf("card %s: %w", c.ID, err))
		}
		if _, wanted := a.pictures[c.ID]; wanted {
			a.pictures[c.ID] = c.Picture
		}
	}
	outlineCards(s, change.CardIDs)
	if s.Weight > maxWeight {
		return ErrTooIntricate
	}
	return nil
}
