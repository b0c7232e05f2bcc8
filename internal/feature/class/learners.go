package class

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

const (
	// learnerTable is keyed by a learner's name, and rollTable by a class's id.
	learnerTable store.Table[Learner] = "learner"
	rollTable    store.Table[roll]    = "class-roll"

	// MaxSeats bounds what a link that has spread can add to the database.
	MaxSeats = 5000
	// seenEvery is how exact Seat.SeenAt is.
	seenEvery = time.Minute
)

// seatTable is keyed by a learner's name. Each class has a table of its own, so that it can be listed alone.
func seatTable(classID string) store.Table[Seat] { return store.Table[Seat]("seat/" + classID) }

// Learner is someone who is not the owner. Only Initials can say who they are.
type Learner struct {
	// Name is random, and owns their work.
	Name string `json:"name"`
	// ClassID is empty for a guest, whom a link let in for one record or session.
	ClassID string `json:"class"`
	Label   string `json:"label"`
	// Seed is the secret part of their private code.
	Seed string `json:"seed"`
	// Initials are what the teacher wrote beside the label: initials, or where they sit. They are for teachers alone.
	Initials string `json:"initials,omitempty"`

	Class Class `json:"-"`
}

// Seat is a learner's standing in one class. While that class is open it stays if they move to
// another, so that coming back gives them the same label and no fresh allowance.
type Seat struct {
	Name   string `json:"name"`
	Label  string `json:"label"`
	SeenAt int64  `json:"seenAt"`
	account
	// Calls holds when those of the last minute began.
	Calls []int64 `json:"calls,omitempty"`
	// Brought lists the revoked classes whose spending has been added to this seat's.
	Brought []string `json:"brought,omitempty"`
	// Mark is the teacher's, and for teachers alone.
	Mark string `json:"mark,omitempty"`
	// HandAt is when they raised their hand. RefusedUnder is set if a cap refused their last call.
	HandAt       int64 `json:"handAt,omitempty"`
	RefusedUnder *Caps `json:"refusedUnder,omitempty"`
}

// roll is what a class's learners share.
type roll struct {
	// Labels counts those ever given, and Gone the seats that have gone since.
	Labels int `json:"labels"`
	Gone   int `json:"gone"`
	account
}

// Learner returns a learner with their class. An unknown name is a guest's.
func (s *Service) Learner(ctx context.Context, name string) (Learner, error) {
	l, err := learnerTable.Get(ctx, s.store, name)
	if l.Name = name; err == nil && l.ClassID != "" {
		l.Class, err = s.Get(ctx, l.ClassID)
	}
	return l, err
}

// Enrol seats a learner in a class. They leave any other, and keep their work and their private code. Call Follow next.
func (s *Service) Enrol(ctx context.Context, c Class, name string) (Learner, error) {
	seat, err := seatTable(c.ID).Get(ctx, s.store, name)
	if err == nil && seat.Name == "" {
		seat, err = s.seat(ctx, c, name)
	}
	if err != nil {
		return Learner{}, err
	}
	return learnerTable.Change(ctx, s.store, name, func(l *Learner) error {
		if l.Seed == "" {
			l.Seed = rand.Text()
		}
		l.Name, l.ClassID, l.Label, l.Class = name, c.ID, seat.Label, c
		return nil
	})
}

func (s *Service) seat(ctx context.Context, c Class, name string) (Seat, error) {
	r, err := rollTable.Change(ctx, s.store, c.ID, func(r *roll) error {
		if r.Labels++; r.Labels-r.Gone > MaxSeats {
			return fault.New(fault.Forbidden, "This class is full, at %d learners. Ask your teacher for a new link.", MaxSeats)
		}
		return nil
	})
	if err != nil {
		return Seat{}, err
	}
	return seatTable(c.ID).Change(ctx, s.store, name, func(seat *Seat) error {
		if seat.Label == "" {
			seat.Name, seat.Label, seat.SeenAt = name, label(c.ID, r.Labels-1), time.Now().UnixMilli()
		}
		return nil
	})
}

// Reseed gives a learner a new private code.
func (s *Service) Reseed(ctx context.Context, name string) (Learner, error) {
	return learnerTable.Change(ctx, s.store, name, func(l *Learner) error {
		if l.Name == "" {
			return errNoLearner
		}
		l.Seed = rand.Text()
		return nil
	})
}

var errNoLearner = fault.New(fault.NotFound, "There is no such learner in this class. They may have moved to another, or their work may have expired.")

// Find returns the learner who has a label in a class.
func (s *Service) Find(ctx context.Context, classID, label string) (Learner, error) {
	seats, err := s.Seats(ctx, classID)
	i := slices.IndexFunc(seats, func(seat Seat) bool { return seat.Label == label })
	if err != nil {
		return Learner{}, err
	} else if i < 0 {
		return Learner{}, errNoLearner
	}
	return s.Learner(ctx, seats[i].Name)
}

// Seats returns a class's, in the order of their labels.
func (s *Service) Seats(ctx context.Context, classID string) ([]Seat, error) {
	seats, err := seatTable(classID).List(ctx, s.store)
	slices.SortFunc(seats, func(a, b Seat) int { return strings.Compare(a.Label, b.Label) })
	return seats, err
}

// Touch notes that a learner is here.
func (s *Service) Touch(ctx context.Context, l Learner) error {
	now := time.Now()
	if l.ClassID == "" || !s.due(l, now) {
		return nil
	}
	_, err := seatTable(l.ClassID).Change(ctx, s.store, l.Name, func(seat *Seat) error {
		if seat.Name == "" || now.Sub(time.UnixMilli(seat.SeenAt)) < seenEvery/2 {
			return store.ErrUnchanged
		}
		seat.SeenAt = now.UnixMilli()
		return nil
	})
	return err
}

func (s *Service) due(l Learner, now time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := l.ClassID + l.Name
	if now.Sub(s.seen[key]) < seenEvery {
		return false
	}
	if s.seen[key] = now; len(s.seen)%1024 == 0 {
		maps.DeleteFunc(s.seen, func(_ string, at time.Time) bool { return now.Sub(at) > seenEvery })
	}
	return true
}

// Spent is what a learner has used of their cap.
func (s *Service) Spent(ctx context.Context, l Learner) (wire.Spent, error) {
	seat, err := seatTable(l.ClassID).Get(ctx, s.store, l.Name)
	return seat.SpentIn(l.Class), err
}

// ClassSpent is what a class has used of its cap.
func (s *Service) ClassSpent(ctx context.Context, c Class) (wire.Spent, error) {
	r, err := rollTable.Get(ctx, s.store, c.ID)
	return r.SpentIn(c), err
}
