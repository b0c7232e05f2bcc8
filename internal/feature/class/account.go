package class

import (
	"slices"
	"time"

	"glassbox/internal/core/wire"
)

// holdTime is how long a hold lasts without being renewed. Then its server is taken for dead, and it is charged in full.
const holdTime = 2 * time.Minute

// account is the spending under one cap. A call sets aside the most that it
// could use before it starts, so the cap holds however many run together.
type account struct {
	Round int        `json:"round"`
	Spent wire.Spent `json:"spent"`
	Holds []hold     `json:"holds,omitempty"`
}

// hold is what one running call has set aside.
type hold struct {
	ID    string     `json:"id"`
	Most  wire.Spent `json:"most"`
	Until int64      `json:"until"`
}

// verdict says whether a call fits under a cap.
type verdict int

const (
	fits verdict = iota
	// fitsLater calls may fit once others have ended and given back what they did not use.
	fitsLater
	tooMuch
)

func plus(a, b wire.Spent) wire.Spent {
	return wire.Spent{USD: a.USD + b.USD, Tokens: a.Tokens + b.Tokens, Calls: a.Calls + b.Calls, Estimated: a.Estimated || b.Estimated, Unpriced: a.Unpriced || b.Unpriced}
}

// passes reports whether adding a call would pass a cap. A call that costs no money passes no cap in dollars.
func passes(limit Cap, spent, call wire.Spent) bool {
	return limit.USD > 0 && call.USD > 0 && spent.USD+call.USD > limit.USD || limit.Tokens > 0 && spent.Tokens+call.Tokens > limit.Tokens
}

// catchUp applies a refill, and charges the holds that have lapsed.
func (a *account) catchUp(round int, now time.Time) {
	if round > a.Round {
		a.Round, a.Spent = round, wire.Spent{}
	}
	a.Holds = slices.DeleteFunc(slices.Clone(a.Holds), func(h hold) bool {
		lapsed := h.Until < now.UnixMilli()
		if lapsed {
			a.Spent = plus(a.Spent, h.Most)
		}
		return lapsed
	})
}

// SpentIn is the spending since the class was last refilled.
func (a *account) SpentIn(c Class) wire.Spent {
	a.catchUp(c.Round, time.Now())
	return a.Spent
}

// Calling reports whether a call has something set aside.
func (a *account) Calling() bool {
	return slices.ContainsFunc(a.Holds, func(h hold) bool { return h.Until >= time.Now().UnixMilli() })
}

// reserve adds the hold if it fits.
func (a *account) reserve(limit Cap, h hold) verdict {
	promised := a.Spent
	for _, other := range a.Holds {
		promised = plus(promised, other.Most)
	}
	switch {
	case passes(limit, a.Spent, h.Most):
		return tooMuch
	case passes(limit, promised, h.Most):
		return fitsLater
	}
	a.Holds = append(a.Holds, h)
	return fits
}

func (a *account) find(id string) int {
	return slices.IndexFunc(a.Holds, func(h hold) bool { return h.ID == id })
}

func (a *account) renew(id string, until time.Time) {
	if i := a.find(id); i >= 0 {
		a.Holds[i].Until = until.UnixMilli()
	}
}

// settle trades a hold for what its call used. One that has lapsed has been charged already.
func (a *account) settle(id string, used wire.Spent) {
	if i := a.find(id); i >= 0 {
		a.Holds, a.Spent = slices.Delete(a.Holds, i, i+1), plus(a.Spent, used)
	}
}
