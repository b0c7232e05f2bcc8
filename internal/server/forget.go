package server

import (
	"context"
	"errors"
	"math"
	"strconv"
	"time"

	"glassbox/internal/base/fault"
)

// Forget deletes all that is stored under a learner's name. Their sign-ins go first, so that
// nothing is added meanwhile, and the write-ahead log last, so that it holds nothing of any feature's.
func (s *Server) Forget(ctx context.Context, name string) error {
	err := logins.DeleteHolding(ctx, s.Store, strconv.Quote(name))
	_, undeleted := s.ExpireSessions(ctx, name, time.UnixMilli(math.MaxInt64))
	err = errors.Join(err, undeleted)
	for _, f := range s.Features {
		if f.Forget != nil {
			err = errors.Join(err, f.Forget(ctx, name))
		}
	}
	return errors.Join(err, s.Store.Purge(ctx))
}

// ExpireSessions deletes someone's sessions that were last changed before a time, with their links, and reports whether any is left.
func (s *Server) ExpireSessions(ctx context.Context, name string, before time.Time) (left bool, err error) {
	sessions, err := s.Engine.List(ctx, name, "")
	for _, session := range sessions {
		if session.UpdatedAt >= before.UnixMilli() {
			left = true
		} else {
			err = errors.Join(err, s.expireSession(ctx, name, session.SessionID))
		}
	}
	return left, err
}

func (s *Server) expireSession(ctx context.Context, name, id string) error {
	session, err := s.Engine.Open(ctx, name, id)
	if err == nil {
		defer session.Release()
		err = session.Delete(ctx)
	}
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	return s.sharing.End(ctx, id)
}
