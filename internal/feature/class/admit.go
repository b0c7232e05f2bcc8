package class

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

// recheckEvery is how often a call looks again at an account that other calls have filled, perhaps on other servers.
const recheckEvery = 250 * time.Millisecond

const (
	ownAllowance   = "your own allowance"
	classAllowance = "your class's allowance"
	// staffAllowance is read by the teacher and by their learners.
	staffAllowance = "the teacher's allowance"
)

// call is one model call on its way through the gate: the learner's rate and
// cap, then the line, then the class's cap, then its teacher's.
type call struct {
	*metered
	learner Learner
	hold    hold
	emit    func(model.Delta)
	// said is the last reason given for waiting.
	said  string
	leave func()

	// mu guards held, which says whether the seat and the class have the hold, and renewal, which is nil after the end, and in a judge's brief call.
	mu   sync.Mutex
	held struct {
		seat, class bool
		// teacher is the name of the member whose allowance has it.
		teacher string
	}
	renewal *time.Timer
}

// later puts a call off.
type later struct {
	reason string
	wait   time.Duration
}

func (l later) Error() string { return l.reason }

// admit returns once the call may be made, and tells emit why it waits meanwhile. The caller ends it.
func (m *metered) admit(ctx context.Context, most wire.Spent, emit func(model.Delta)) (*call, error) {
	c := &call{metered: m, hold: hold{ID: rand.Text()[:12], Most: most}, emit: emit, leave: func() {}}
	c.mu.Lock()
	c.renewal = time.AfterFunc(holdTime/4, func() { c.renew(context.WithoutCancel(ctx)) })
	c.mu.Unlock()
	err := c.until(ctx, c.reserveSeat)
	if err == nil {
		err = c.queue(ctx)
	}
	if err == nil {
		err = c.until(ctx, c.reserveClass)
	}
	if err == nil && c.learner.Class.Teacher != "" {
		err = c.until(ctx, c.reserveTeacher)
	}
	if err != nil {
		c.end(ctx, wire.Spent{})
		c.noteRefusal(ctx, err)
		return nil, err
	}
	c.say("", 0, 0)
	return c, nil
}

func (c *call) say(reason string, place int, wait time.Duration) {
	if reason != c.said {
		c.said = reason
		c.emit(model.Delta{Kind: model.DeltaQueued, Text: reason, Place: place, Wait: wait})
	}
}

// until tries for as long as it is put off, each time under the rules as they then are.
func (c *call) until(ctx context.Context, try func(context.Context) error) error {
	for {
		l, err := c.gate.authorize(ctx, c.caller, c.name)
		if err == nil && l.Class.Paused {
			err = errPaused
		} else if err == nil {
			c.mu.Lock()
			if c.held.seat && l.ClassID != c.learner.ClassID {
				err = fault.New(fault.Conflict, "You moved to another class while this waited. Try again.")
			} else {
				c.learner, c.hold.Until = l, time.Now().Add(holdTime).UnixMilli()
				err = try(ctx)
			}
			c.mu.Unlock()
		}
		wait, waits := errors.AsType[later](err)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if !waits {
			return err
		}
		c.say(wait.reason, 0, wait.wait)
		select {
		case <-time.After(min(max(wait.wait, recheckEvery), 2*time.Second)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *call) reserveSeat(ctx context.Context) error {
	rules, now := c.learner.Class, time.Now()
	_, err := seatTable(rules.ID).Change(ctx, c.gate.classes.store, c.caller, func(seat *Seat) error {
		seat.Name, seat.SeenAt, seat.RefusedUnder = c.caller, now.UnixMilli(), nil
		if err := c.reserve(&seat.account, rules.Round, rules.LearnerCap, ownAllowance); err != nil {
			return err
		}
		seat.Calls = slices.DeleteFunc(seat.Calls, func(at int64) bool { return now.Sub(time.UnixMilli(at)) >= time.Minute })
		if n := rules.CallsPerMinute; n > 0 && len(seat.Calls) >= n {
			next := time.UnixMilli(seat.Calls[len(seat.Calls)-n]).Add(time.Minute)
			return later{fmt.Sprintf("Your class has a limit on model calls, of %d a minute for each learner. Yours will go by itself.", n), next.Sub(now)}
		} else if n > 0 {
			seat.Calls = append(seat.Calls, now.UnixMilli())
		}
		return nil
	})
	c.held.seat = err == nil
	return err
}

func (c *call) reserveClass(ctx context.Context) error {
	rules := c.learner.Class
	if rules.ID == "" {
		return nil
	}
	_, err := rollTable.Change(ctx, c.gate.classes.store, rules.ID, func(r *roll) error {
		return c.reserve(&r.account, rules.Round, rules.ClassCap, classAllowance)
	})
	c.held.class = err == nil
	return err
}

func (c *call) reserveTeacher(ctx context.Context) error {
	db, name := c.gate.classes.store, c.learner.Class.Teacher
	if name == "" {
		return nil
	}
	m, err := memberTable.Get(ctx, db, name)
	if err != nil || m.Name == "" {
		return cmp.Or[error](err, errNoLongerInvited)
	}
	_, err = allowanceTable.Change(ctx, db, name, func(a *account) error { return c.reserve(a, m.Round, m.Cap, staffAllowance) })
	if err == nil {
		c.held.teacher = name
	}
	return err
}

func (c *call) reserve(a *account, round int, limit Cap, whose string) error {
	most, setter := c.hold.Most, "your teacher"
	if whose == staffAllowance {
		setter = "whoever runs Glassbox"
	}
	if most.Unpriced && limit.USD > 0 && limit.Tokens == 0 {
		return fault.New(fault.OverCap, "The price of %s is unknown, and %s is in dollars alone. Ask %s to set it in tokens too, or choose another model.", c.name, whose, setter)
	}
	a.catchUp(round, time.Now())
	switch a.reserve(limit, c.hold) {
	case fits:
		return nil
	case fitsLater:
		return later{reason: "Other calls have set aside the rest of " + whose + ". Yours will go when they end."}
	default:
	}
	need, left := shortfall(limit, a.Spent, most)
	return fault.New(fault.OverCap, "The model was not called: this could use up to %s, and %s has %s left. Your work is safe. Send less, or ask %s to raise the cap.", need, whose, left, setter)
}

// shortfall words a need that passes a cap, and what is left. Dollars are rounded apart, so that the two never look equal.
func shortfall(limit Cap, spent, need wire.Spent) (needed, left string) {
	if passes(Cap{USD: limit.USD}, spent, need) {
		return fmt.Sprintf("~$%.3f", math.Ceil(need.USD*1000)/1000), fmt.Sprintf("$%.3f", math.Floor(max(0, limit.USD-spent.USD)*1000)/1000)
	}
	return fmt.Sprintf("~%d tokens", need.Tokens), fmt.Sprint(max(0, limit.Tokens-spent.Tokens))
}

// queue gives each class a line of its own. The local model answers one call at a time, so all classes share its line.
func (c *call) queue(ctx context.Context) error {
	key, width := c.learner.ClassID, c.learner.Class.AtOnce
	if strings.HasPrefix(c.name, "local/") {
		key, width = "local/", 1
	}
	leave, err := c.gate.lines.wait(ctx, key, width, c.caller, func(place int) {
		c.say(fmt.Sprintf("The model is busy with others. You are number %d in line.", place), place, 0)
	})
	if err == nil {
		c.leave = leave
	}
	return err
}

// amendLocked changes each account that has the hold. If that fails, the hold
// lapses and is charged in full, which errs on the side of the cap.
func (c *call) amendLocked(ctx context.Context, amend func(*account)) {
	db, id := c.gate.classes.store, c.learner.ClassID
	if c.held.teacher != "" {
		_, _ = allowanceTable.Change(ctx, db, c.held.teacher, func(a *account) error { amend(a); return nil })
	}
	if c.held.class {
		_, _ = rollTable.Change(ctx, db, id, func(r *roll) error { amend(&r.account); return nil })
	}
	if c.held.seat {
		_, _ = seatTable(id).Change(ctx, db, c.caller, func(seat *Seat) error {
			if seat.Name == "" {
				return store.ErrUnchanged // it was deleted meanwhile
			}
			amend(&seat.account)
			return nil
		})
	}
}

func (c *call) renew(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.renewal != nil {
		c.amendLocked(ctx, func(a *account) { a.renew(c.hold.ID, time.Now().Add(holdTime)) })
		c.renewal.Reset(holdTime / 4)
	}
}

// end charges what was used, gives back the rest, and lets the next in line go.
func (c *call) end(ctx context.Context, used wire.Spent) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.renewal != nil {
		c.renewal.Stop()
		c.renewal = nil
	}
	c.amendLocked(context.WithoutCancel(ctx), func(a *account) { a.settle(c.hold.ID, used) })
	c.leave()
}
