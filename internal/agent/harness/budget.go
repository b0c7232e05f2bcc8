package harness

import (
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
)

// Budget stops a session before a model call that would start past its cap. A
// call's cost is known only afterwards, so the last one may overshoot.
type Budget struct{ engine.NoHook }

// BeforeStep implements engine.Hook.
func (Budget) BeforeStep(v engine.View, p engine.NextStep) error {
	limit, spent := v.Session.Budget, v.Session.Totals
	tokens, about := spent.Usage.Total()+spent.UnreportedTokens, ""
	if spent.UnreportedTokens > 0 {
		about = "~"
	}
	switch cost := spent.Usage.CostUSD; {
	case p.Model == nil:
		return nil
	case limit.Tokens > 0 && tokens >= limit.Tokens:
		return fault.New(fault.OverBudget, "This session has used %s%d tokens of its budget of %d, so the model was not called. Raise the budget to go on.", about, tokens, limit.Tokens)
	case limit.USD == 0 || p.Model.Price != nil && p.Model.Price.Input == 0 && p.Model.Price.Output == 0:
		return nil
	case cost != nil && *cost >= limit.USD:
		return fault.New(fault.OverBudget, "This session has spent $%.4f of its budget of $%.4g, so the model was not called. Raise the budget to go on.", *cost, limit.USD)
	case p.Model.Price == nil:
		return fault.New(fault.OverBudget, "The price of %s is unknown, so a budget in dollars cannot be kept. Set the budget in tokens instead, or give the price in config.toml: a [[models]] table with name = %[1]q and price = { input = …, output = … }, in dollars for a million tokens.", p.Model.Name)
	}
	return nil
}
