package class

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"glassbox/internal/core/store"
)

// classesOf returns the classes in which a learner has a seat, newest first.
func (s *Service) classesOf(ctx context.Context, name string) (seatedIn []Class, err error) {
	all, err := s.List(ctx)
	for _, c := range all {
		seat, failed := seatTable(c.ID).Get(ctx, s.store, name)
		if err = errors.Join(err, failed); seat.Name != "" {
			seatedIn = append(seatedIn, c)
		}
	}
	return seatedIn, err
}

// Succeeds reports whether the class's own teacher taught the old one too, and so may have its marks and notes.
func (c Class) Succeeds(old Class) bool {
	return c.Teacher == old.Teacher || slices.Contains(old.SharedWith, c.Teacher)
}

// Follow brings a learner's work and spending to the class that they are in, from each revoked one that it succeeds.
func (s *School) Follow(ctx context.Context, l Learner) error {
	seatedIn, err := s.classesOf(ctx, l.Name)
	for _, c := range seatedIn {
		if c.Revoked && l.Class.Succeeds(c) {
			err = errors.Join(err, s.move(ctx, l, c))
		}
	}
	return err
}

// Release does the same for each learner of a revoked class who is in another already.
func (s *School) Release(ctx context.Context, c Class) error {
	if !c.Revoked {
		return nil
	}
	return s.moveAll(ctx, c, func(to Class) bool { return to.Succeeds(c) })
}

func (s *School) moveAll(ctx context.Context, c Class, mayGo func(to Class) bool) error {
	seats, err := s.Seats(ctx, c.ID)
	for _, seat := range seats {
		l, failed := s.Learner(ctx, seat.Name)
		if failed == nil && mayGo(l.Class) {
			failed = s.move(ctx, l, c)
		}
		err = errors.Join(err, failed)
	}
	return err
}

// move drops the old seat last, so that a move which was cut short is made again, and charges nothing twice.
func (s *School) move(ctx context.Context, l Learner, from Class) error {
	if l.ClassID == "" || l.ClassID == from.ID {
		return nil
	}
	old, err := seatTable(from.ID).Get(ctx, s.store, l.Name)
	if err != nil || old.Name == "" {
		return err
	}
	if err := s.Records.Refile(ctx, l, from); err != nil {
		return err
	}
	// A call that still runs will find no seat to settle with, so its hold is charged as one that has lapsed.
	old.catchUp(from.Round, time.Now().Add(2*holdTime))
	_, err = seatTable(l.ClassID).Change(ctx, s.store, l.Name, func(seat *Seat) error {
		if seat.Name == "" || slices.Contains(seat.Brought, from.ID) {
			return store.ErrUnchanged
		}
		seat.Spent, seat.Brought = plus(seat.SpentIn(l.Class), old.Spent), append(seat.Brought, from.ID)
		if l.Class.Succeeds(from) {
			seat.Mark = cmp.Or(seat.Mark, old.Mark)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.dropSeat(ctx, from.ID, l.Name)
}
