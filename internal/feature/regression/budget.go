package regression

import (
	"sync"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
)

// The limits of one glassbox test, unless it is given others.
const (
	DefaultUSD    = 5.0
	DefaultTokens = 2_000_000
)

// Spent is what calls took. An unknown price is never zero, so such calls are in UnpricedTokens and not in USD.
type Spent struct {
	Calls          int     `json:"calls"`
	USD            float64 `json:"usd"`
	UnpricedTokens int     `json:"unpricedTokens"`
}

// Plus adds two.
func (s Spent) Plus(o Spent) Spent {
	return Spent{s.Calls + o.Calls, s.USD + o.USD, s.UnpricedTokens + o.UnpricedTokens}
}

func (s Spent) minus(o Spent) Spent { return s.Plus(Spent{-o.Calls, -o.USD, -o.UnpricedTokens}) }

// spentOn gives what a take cost. One that answered and gave no usage is taken to have cost what was expected.
func spentOn(take *session.Take, expected Spent) Spent {
	switch u := take.Usage; {
	case u == nil && len(take.CardIDs) == 0 && take.Status != session.Done:
		return Spent{Calls: 1}
	case u == nil:
		return expected
	case u.CostUSD == nil:
		return Spent{Calls: 1, UnpricedTokens: u.Total()}
	default:
		return Spent{Calls: 1, USD: *u.CostUSD}
	}
}

// budget is shared by all the tests of a Runner. A call reserves before it runs and settles after, or every call in flight would pass the limit.
type budget struct {
	limit Spent

	mu sync.Mutex
	// settled is signalled, with mu, whenever reserved falls.
	settled         sync.Cond
	spent, reserved Spent
}

func newBudget(usd float64, tokens int) *budget {
	b := &budget{limit: Spent{USD: usd, UnpricedTokens: tokens}}
	b.settled.L = &b.mu
	return b
}

// reserve waits for the calls in flight when only their reservations are in the way.
func (b *budget) reserve(call Spent) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.reserved.Calls > 0 && b.refusal(call, b.spent.Plus(b.reserved)) != nil {
		b.settled.Wait()
	}
	err := b.refusal(call, b.spent)
	if err == nil {
		b.reserved = b.reserved.Plus(call)
	}
	return err
}

func (b *budget) refusal(call, used Spent) error {
	switch {
	case call.USD > 0 && used.USD+call.USD > b.limit.USD:
		return fault.New(fault.OverBudget, "Another call could pass the spending limit of $%g. Raise it with --budget.", b.limit.USD)
	case call.UnpricedTokens > 0 && used.UnpricedTokens+call.UnpricedTokens > b.limit.UnpricedTokens:
		return fault.New(fault.OverBudget, "This model's price is unknown, and another call could pass the limit of %d such tokens. Raise it with --budget-tokens.", b.limit.UnpricedTokens)
	}
	return nil
}

func (b *budget) settle(reserved, spent Spent) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reserved, b.spent = b.reserved.minus(reserved), b.spent.Plus(spent)
	b.settled.Broadcast()
}
