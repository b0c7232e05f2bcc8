package class

import (
	"context"
	"errors"
	"slices"
	"time"

	"glassbox/internal/core/store"
)

// Expire deletes each piece of work that has outlasted its class's keep_days. Any number of servers may run it.
func (s *School) Expire(ctx context.Context, now time.Time) error {
	all, err := s.List(ctx)
	guests := Class{}
	guests.ClassRules = DefaultRules()
	for _, c := range append(all, guests) {
		failed := s.Release(ctx, c)
		if failed == nil && c.KeepDays > 0 {
			failed = s.expire(ctx, c.ID, now.AddDate(0, 0, -c.KeepDays))
		}
		err = errors.Join(err, failed)
	}
	return err
}

// Erase revokes a class, deletes its work and its learners, and then the class itself. What belongs to another class by then stays.
func (s *School) Erase(ctx context.Context, id string) error {
	if err := s.noOpenFlag(ctx, id); err != nil {
		return err
	}
	c, err := s.Revoke(ctx, id)
	if err == nil {
		err = s.deleteEveryonesFlags(ctx, func(f flag) bool { return f.ClassID == id })
	}
	if err != nil {
		return err
	}
	if err := errors.Join(s.moveAll(ctx, c, func(Class) bool { return true }), s.Records.HandOver(ctx, c)); err != nil {
		return err
	}
	// The hour covers another server's clock.
	if err := s.Records.Expire(ctx, id, time.Now().Add(time.Hour)); err != nil {
		return err
	}
	seats, err := s.Seats(ctx, id)
	for _, seat := range seats {
		err = errors.Join(err, s.unseat(ctx, id, seat.Name))
	}
	if err != nil {
		return err
	}
	return errors.Join(rollTable.Delete(ctx, s.store, id), classTable.Delete(ctx, s.store, id))
}

// Remove deletes a learner with all their work, in every class. What they spent stays in their class's total.
func (s *School) Remove(ctx context.Context, l Learner) error {
	seatedIn, err := s.classesOf(ctx, l.Name)
	if err == nil {
		err = s.deleteFlags(ctx, l.Name, func(flag) bool { return true })
	}
	if err == nil && l.Initials != "" {
		err = s.SetInitials(ctx, l.Name, "") // before Forget, which clears the write-ahead log
	}
	for i := 0; i < len(seatedIn) && err == nil; i++ {
		err = s.SetMark(ctx, seatedIn[i].ID, l.Name, "")
	}
	if err == nil {
		err = errors.Join(s.codes.Forget(ctx, l), s.server.Forget(ctx, l.Name)) // their ways in go first
	}
	if err == nil {
		err = learnerTable.Delete(ctx, s.store, l.Name)
	}
	if err != nil {
		return err
	}
	// The seats go last, since a removal that was cut short is found again by its seat. The one in no class is a guest's.
	for _, c := range append(seatedIn, Class{}) {
		err = errors.Join(err, s.dropSeat(ctx, c.ID, l.Name))
	}
	return err
}

func (s *School) expire(ctx context.Context, classID string, before time.Time) error {
	seats, err := s.Seats(ctx, classID)
	if classID != "" {
		lapsed := func(f flag) bool { return f.ClassID == classID && !f.open() && f.ClosedAt < before.UnixMilli() }
		err = errors.Join(err, s.deleteEveryonesFlags(ctx, lapsed), s.Records.Expire(ctx, classID, before))
	}
	for _, seat := range seats {
		err = errors.Join(err, s.expireSeat(ctx, classID, seat, before))
	}
	return err
}

// expireSeat leaves the sessions of a learner who has moved on to their new class's rule.
func (s *School) expireSeat(ctx context.Context, classID string, seat Seat, before time.Time) error {
	l, err := s.Learner(ctx, seat.Name)
	left := false
	if err == nil && classID != "" && l.ClassID == classID {
		left, err = s.expireWork(ctx, l.Name, before)
	}
	if err == nil && !left {
		var fs flags
		fs, err = flagsTable.Get(ctx, s.store, l.Name)
		left = fs.Learner != "" // a flag must lead to its learner
	}
	if err != nil || left || seat.SeenAt >= before.UnixMilli() {
		return err
	}
	return s.unseat(ctx, classID, l.Name)
}

// unseat takes a learner's seat away. If it is in the class that they are in, they go back to another open one, or else are removed.
func (s *School) unseat(ctx context.Context, classID, name string) error {
	l, err := s.Learner(ctx, name)
	if err != nil {
		return err
	}
	if classID != "" && l.ClassID == classID {
		seatedIn, err := s.classesOf(ctx, name)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(seatedIn, func(c Class) bool { return c.ID != classID && !c.Revoked })
		if i < 0 {
			return s.Remove(ctx, l)
		}
		if _, err := s.Enrol(ctx, seatedIn[i], name); err != nil {
			return err
		}
	}
	return s.dropSeat(ctx, classID, name)
}

func (s *Service) dropSeat(ctx context.Context, classID, name string) error {
	was, err := seatTable(classID).Change(ctx, s.store, name, func(*Seat) error { return store.ErrRemove })
	if err == nil && was.Name != "" && classID != "" {
		_, err = rollTable.Change(ctx, s.store, classID, func(r *roll) error { r.Gone++; return nil })
	}
	return err
}
