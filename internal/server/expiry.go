package server

import (
	"context"
	"errors"
	"strconv"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research"
)

const expireEvery = time.Hour

// KeepExpiring deletes the work that has outlasted its class's keep_days: now, and then every hour until ctx ends.
func (s *Server) KeepExpiring(ctx context.Context) {
	for {
		if err := s.Expire(ctx, time.Now()); err != nil && ctx.Err() == nil {
			s.Log.Warn("expired work not deleted", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(expireEvery):
		}
	}
}

// Expire deletes what has expired by then.
func (s *Server) Expire(ctx context.Context, now time.Time) error {
	return s.classes.Expire(ctx, learnersWork{s}, now)
}

// learnersWork implements class.Work.
type learnersWork struct{ *Server }

func (w learnersWork) ExpireClass(ctx context.Context, classID string, before time.Time) error {
	return w.research.Expire(ctx, classID, before)
}

func (w learnersWork) ExpireLearner(ctx context.Context, name string, before time.Time) (left bool, err error) {
	sessions, err := w.Engine.List(ctx, name, "")
	for _, session := range sessions {
		if session.UpdatedAt >= before.UnixMilli() {
			left = true
		} else {
			err = errors.Join(err, w.deleteSession(ctx, name, session.SessionID))
		}
	}
	has, unlisted := w.research.HasWork(ctx, name)
	return left || has, errors.Join(err, unlisted)
}

func (w learnersWork) deleteSession(ctx context.Context, name, id string) error {
	session, err := w.Engine.Open(ctx, name, id)
	if err == nil {
		defer session.Release()
		err = session.Delete(ctx)
	}
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	return w.shares.End(ctx, id)
}

func (w learnersWork) Refile(ctx context.Context, l class.Learner, from string) error {
	return w.research.Refile(ctx, actorOf(l), from)
}

func (w learnersWork) HandOver(ctx context.Context, classID string) error {
	return w.research.HandOver(ctx, classID, func(name string) (research.Actor, error) {
		l, err := w.classes.Learner(ctx, name)
		if l.Class.Revoked {
			return research.Actor{}, err
		}
		return actorOf(l), err
	})
}

// Forget is the one list of all that is stored under a learner's name. It serves a removal, an erasure and
// expiry alike. Their ways in go first, so that nothing is added meanwhile.
func (w learnersWork) Forget(ctx context.Context, l class.Learner) error {
	err := errors.Join(
		w.codes.Forget(ctx, l),
		logins.DeleteHolding(ctx, w.Store, strconv.Quote(l.Name)),
		w.deleteSessions(ctx, l.Name),
		w.shares.Forget(ctx, l.Name),
		w.lessons.Forget(ctx, l.Name),
		w.details.Forget(ctx, l.Name),
		w.library().Forget(ctx, l.Name),
	)
	for _, f := range w.Features {
		if f.Forget != nil {
			err = errors.Join(err, f.Forget(ctx, l.Name))
		}
	}
	return errors.Join(err, w.research.Forget(ctx, l.Name)) // last, since it also clears the write-ahead log
}

// deleteSessions takes their predictions, experiments and links with them.
func (w learnersWork) deleteSessions(ctx context.Context, name string) error {
	sessions, err := w.Engine.List(ctx, name, "")
	for _, session := range sessions {
		err = errors.Join(err, w.deleteSession(ctx, name, session.SessionID))
	}
	return err
}
