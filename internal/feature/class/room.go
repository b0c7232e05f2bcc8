package class

import (
	"context"
	"slices"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

const (
	maxPauseMessage = 300
	// sendingLasts is how long a learner who comes in late is still sent after the others.
	sendingLasts = time.Hour
)

var errPaused = fault.New(fault.Paused, "Your teacher has paused the class, so nothing was run. Your work is safe. Try again when the class goes on.")

// runningCommands start a step that calls a model or runs something. A pause lets the others through, so that what was typed is saved.
var runningCommands = []string{"step:execute", "step:retry", "card:summarize", "cell:run", "cell:explain"}

// Sending is a teacher's call for everyone to open a lesson.
type Sending struct {
	Lesson string `json:"lesson"`
	// At tells it from the next, in Unix milliseconds.
	At int64 `json:"at"`
}

// Sending gives the latest, or nil once it is old.
func (c Class) Sending() *Sending {
	if time.Since(time.UnixMilli(c.Sent.At)) > sendingLasts {
		return nil
	}
	return &c.Sent
}

// Send has every learner's page open a lesson.
func (s *Service) Send(ctx context.Context, classID, lessonID string) error {
	_, err := s.update(ctx, classID, func(c *Class) error {
		if !c.Has(wire.SurfaceLessons) {
			return fault.New(fault.Conflict, "This class cannot open lessons. Give it lessons in its rules first.")
		}
		c.Sent = Sending{Lesson: lessonID, At: max(time.Now().UnixMilli(), c.Sent.At+1)}
		return nil
	})
	return err
}

// ClassOf gives the class that someone is in, or "". It is the engine's, which files each new session under it.
func (g *Gate) ClassOf(ctx context.Context, name string) (string, error) {
	if !limited(name) {
		return "", nil
	}
	l, err := learnerTable.Get(ctx, g.classes.store, name)
	return l.ClassID, err
}

// Learners gives those who hold these seats, by name, without their Class.
func (s *Service) Learners(ctx context.Context, seats []Seat) (map[string]Learner, error) {
	names := make([]string, len(seats))
	for i, seat := range seats {
		names[i] = seat.Name
	}
	return learnerTable.Many(ctx, s.store, names)
}

// Seat gives a learner's in a class, which is zero if they have none.
func (s *Service) Seat(ctx context.Context, classID, name string) (Seat, error) {
	return seatTable(classID).Get(ctx, s.store, name)
}

// Size counts a class's seats.
func (s *Service) Size(ctx context.Context, classID string) (int, error) {
	r, err := rollTable.Get(ctx, s.store, classID)
	return r.Labels - r.Gone, err
}

// handLasts keeps a hand that was left up from greeting the teacher in the next lesson.
const handLasts = time.Hour

// HandUp reports whether their hand is raised.
func (seat Seat) HandUp() bool { return time.Since(time.UnixMilli(seat.HandAt)) < handLasts }

// SetHand raises or lowers a learner's hand. Raising it again keeps their turn.
func (s *Service) SetHand(ctx context.Context, classID, name string, up bool) error {
	_, err := seatTable(classID).Change(ctx, s.store, name, func(seat *Seat) error {
		switch {
		case seat.Name == "":
			return errNoLearner
		case seat.HandUp() == up:
			return store.ErrUnchanged
		case up:
			seat.HandAt = time.Now().UnixMilli()
		default:
			seat.HandAt = 0
		}
		return nil
	})
	return err
}

// Caps are all that a teacher or the owner can change to let a refused call through.
type Caps struct {
	Round   int `json:"round"`
	Learner Cap `json:"learner"`
	Class   Cap `json:"class"`
	// Teacher names the one whose Allowance the class spends. The owner has none.
	Teacher        string `json:"teacher,omitempty"`
	Allowance      Cap    `json:"allowance,omitzero"`
	AllowanceRound int    `json:"allowanceRound,omitempty"`
}

// Caps gives those that hold a class now.
func (s *Service) Caps(ctx context.Context, c Class) (Caps, error) {
	caps := Caps{Round: c.Round, Learner: c.LearnerCap, Class: c.ClassCap, Teacher: c.Teacher}
	if c.Teacher == "" {
		return caps, nil
	}
	m, err := memberTable.Get(ctx, s.store, c.Teacher)
	caps.Allowance, caps.AllowanceRound = m.Cap, m.Round
	return caps, err
}

// Capped reports whether a cap refused their last call, and none has changed since.
func (seat Seat) Capped(now Caps) bool { return seat.RefusedUnder != nil && *seat.RefusedUnder == now }

// noteRefusal tells the teacher's grid. If that fails, the learner has still been told.
func (c *call) noteRefusal(ctx context.Context, why error) {
	if !fault.Is(why, fault.OverCap) {
		return
	}
	caps, err := c.gate.classes.Caps(ctx, c.learner.Class)
	if err != nil {
		return
	}
	_, _ = seatTable(c.learner.ClassID).Change(ctx, c.gate.classes.store, c.caller, func(seat *Seat) error {
		if seat.Name == "" || seat.Capped(caps) {
			return store.ErrUnchanged
		}
		seat.RefusedUnder = &caps
		return nil
	})
}

// refuseIfPaused answers a command at once, so that it leaves no failed step. The gate stops every model call by itself.
func (s *School) refuseIfPaused(ctx context.Context, payer string, cmd wire.Command) error {
	if !limited(payer) || !slices.Contains(runningCommands, cmd.CommandType()) {
		return nil
	}
	l, err := s.Learner(ctx, payer)
	if err == nil && l.Class.Paused {
		return errPaused
	}
	return err
}
