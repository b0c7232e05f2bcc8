package harness

import (
	"strconv"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
)

// CallLimit stops a coding agent once it has made the model calls, or spent the dollars, that its terms allow
// for one command of the person's. Summaries and sub-agents count.
type CallLimit struct{ engine.NoHook }

// BeforeStep implements engine.Hook.
func (CallLimit) BeforeStep(v engine.View, p engine.NextStep) error {
	terms, now := v.Session.Workspace.Terms, v.Session.Totals
	calls, cost := now.ModelCalls-v.RunStart.ModelCalls, now.Usage.Minus(v.RunStart.Usage).CostUSD
	switch {
	case p.Model == nil:
	case terms.MaxCalls > 0 && calls >= terms.MaxCalls:
		return fault.New(fault.LimitReached, "Stopped at the limit of --max-steps %d, after %d model calls, with the task unfinished.", terms.MaxCalls, calls)
	case terms.MaxUSD > 0 && v.Session.Budget.USD == 0 && cost != nil && *cost >= terms.MaxUSD:
		return fault.New(fault.LimitReached, "Stopped after spending $%.2f, at the limit of $%s for one task, which is unfinished. --budget or agent.max_usd sets another.", *cost, strconv.FormatFloat(terms.MaxUSD, 'f', -1, 64))
	}
	return nil
}
