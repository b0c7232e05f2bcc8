package class

import (
	"context"
	"maps"
	"sync"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/store"
)

// Measuring reads a row for each event, so between measurements additions are counted
// instead, each with an allowance for the reply that may follow it.
const (
	measureEvery = 10 * time.Minute
	allowance    = 256 << 10
)

// Space keeps learners from filling the owner's disk. It implements engine.Space.
type Space struct {
	classes *Service
	// The limits are in MiB, and 0 is none.
	perLearner, perClass int
	// sizes measure what a learner stores beside their sessions.
	sizes []store.Size

	mu     sync.Mutex
	counts map[string]count
}

// count is what a learner, class or session is thought to hold, and when that was last measured.
type count struct {
	bytes int64
	at    time.Time
}

// NewSpace takes the limits in MiB, where 0 is none.
func NewSpace(s *store.Store, perLearner, perClass int, sizes []store.Size) *Space {
	return &Space{classes: New(s), perLearner: perLearner, perClass: perClass, sizes: sizes, counts: map[string]count{}}
}

// Admit holds a learner's work to their limit and their class's, whoever adds to it. The
// owner's has none, but others may fill one shared session only as far as a learner's limit.
func (s *Space) Admit(ctx context.Context, owner, sessionID string, size func() int) error {
	db, size := s.classes.store, sync.OnceValue(size)
	if !limited(owner) {
		if sessionID == "" || !limited(engine.Caller(ctx)) {
			return nil
		}
		return s.add(sessionID, s.perLearner, size, func() (int64, error) { return db.SizeOfSession(ctx, sessionID) },
			"This was not saved, because a shared session may hold at most %d MiB. Ask its owner for a new one.")
	}
	err := s.add(owner, s.perLearner, size, func() (int64, error) { return db.SizeOfOwner(ctx, owner, s.sizes) },
		"This was not saved, because one learner's work may take up at most %d MiB. Delete a session that you no longer need, such as one with large attachments, then try again.")
	if err != nil {
		return err
	}
	l, err := learnerTable.Get(ctx, db, owner)
	if err != nil || l.ClassID == "" {
		return err
	}
	seats := seatTable(l.ClassID)
	return s.add(string(seats), s.perClass, size, func() (int64, error) { return seats.SizeOfOwners(ctx, db, s.sizes) },
		"This was not saved, because your whole class's work may take up at most %d MiB. Delete a session that you no longer need, or ask your teacher to raise class_space_mib.")
}

// add refuses only after measuring, so room that was freed counts at once.
func (s *Space) add(key string, mib int, size func() int, measure func() (int64, error), refusal string) error {
	if mib == 0 {
		return nil
	}
	limit, adding := int64(mib)<<20, int64(size())
	if s.surelyFits(key, adding, limit) {
		return nil
	}
	held, err := measure()
	if err != nil {
		return fault.New(fault.NotSaved, "This was not saved, because the database could not be read. Try again soon.").Because(err)
	}
	if held+adding > limit {
		err = fault.New(fault.TooLarge, refusal, mib)
	} else {
		held += adding + allowance
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.counts[key] = (count{held, time.Now()}); len(s.counts)%1024 == 0 {
		maps.DeleteFunc(s.counts, func(_ string, c count) bool { return time.Since(c.at) > measureEvery })
	}
	return err
}

// surelyFits sends only one caller to renew an old count, so that a class does not wait for it.
func (s *Space) surelyFits(key string, adding, limit int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.counts[key]
	fresh := time.Since(c.at) < measureEvery
	if !fresh {
		c.at = time.Now()
	}
	fits := c.bytes+adding <= limit
	c.bytes += adding + allowance
	s.counts[key] = c
	return fresh && fits
}
