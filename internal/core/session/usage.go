package session

import "cmp"

// Usage is what a provider reported for one call. The counts do not overlap:
// InputTokens leaves out what was read from or written to the cache.
type Usage struct {
	InputTokens      int `json:"inputTokens"`
	CacheReadTokens  int `json:"cacheReadTokens"`
	CacheWriteTokens int `json:"cacheWriteTokens"`
	OutputTokens     int `json:"outputTokens"`
	// CostUSD is absent when the price is unknown.
	CostUSD *float64 `json:"costUsd,omitempty"`
}

// Prompt is the size of the whole request in tokens.
func (u Usage) Prompt() int { return u.InputTokens + u.CacheReadTokens + u.CacheWriteTokens }

// Total counts the request and the reply.
func (u Usage) Total() int { return u.Prompt() + u.OutputTokens }

// Plus adds two usages. The cost covers whichever of them has one.
func (u Usage) Plus(v Usage) Usage {
	u.InputTokens += v.InputTokens
	u.CacheReadTokens += v.CacheReadTokens
	u.CacheWriteTokens += v.CacheWriteTokens
	u.OutputTokens += v.OutputTokens
	if u.CostUSD == nil {
		u.CostUSD = v.CostUSD
	} else if v.CostUSD != nil {
		u.CostUSD = new(*u.CostUSD + *v.CostUSD)
	}
	return u
}

// Minus takes away an earlier total.
func (u Usage) Minus(v Usage) Usage {
	less := Usage{InputTokens: -v.InputTokens, CacheReadTokens: -v.CacheReadTokens, CacheWriteTokens: -v.CacheWriteTokens, OutputTokens: -v.OutputTokens}
	if v.CostUSD != nil {
		less.CostUSD = new(-*v.CostUSD)
	}
	return u.Plus(less)
}

// Spend adds to the session's totals and to one branch's, so that the branches add
// up to the session. An imported file may name no branch, and then the active one pays.
func (s *Session) Spend(b *Branch, spent Totals) {
	for _, t := range []*Totals{&s.Totals, &cmp.Or(b, s.Active).Totals} {
		t.ModelCalls += spent.ModelCalls
		t.ToolCalls += spent.ToolCalls
		t.UnpricedCalls += spent.UnpricedCalls
		t.UnreportedTokens += spent.UnreportedTokens
		t.DurationMs += spent.DurationMs
		t.Usage = t.Usage.Plus(spent.Usage)
	}
}

// Repair is a change that a provider's rules forced on an outgoing request.
type Repair struct {
	// Kind is a stable name, such as "missing_result".
	Kind string `json:"kind"`
	// Message says in plain words what was changed and why. It is the same for
	// every card with the same trouble, so that they are listed together.
	Message string   `json:"message"`
	CardIDs []string `json:"cardIds,omitempty"`
}

// CacheForecast says how much of a request the provider's cache should hold, and why no more.
type CacheForecast struct {
	// Tokens is an estimate.
	Tokens int    `json:"tokens"`
	Reason string `json:"reason" jsonschema:"enum=extends,enum=changed,enum=first,enum=model_changed,enum=expired,enum=too_short,enum=unknown"`
	// Message gives the reason in plain words.
	Message string `json:"message"`
	// Through is the last source that should be cached, and CutAt, when the
	// reason is "changed", the first that differs. Sources are those of spans.
	Through string `json:"through,omitempty"`
	CutAt   string `json:"cutAt,omitempty"`
}

// Received sums up what a request held.
type Received struct {
	Cards         int `json:"cards"`
	Tools         int `json:"tools"`
	TokenEstimate int `json:"tokenEstimate"`
}

// Charged adds what another session spent on this one's behalf to its totals.
type Charged struct {
	SessionID        string `json:"sessionId"`
	ModelCalls       int    `json:"modelCalls"`
	UnpricedCalls    int    `json:"unpricedCalls,omitempty"`
	UnreportedTokens int    `json:"unreportedTokens,omitempty"`
	Usage            Usage  `json:"usage"`
}

func (*Charged) EventType() string { return "session.charged" }
func (*Charged) Settles()          {}
func (*Charged) KeepsHalt()        {}

func (e *Charged) Apply(s *Session, _ int64, _ *Change) error {
	s.Spend(s.Active, Totals{ModelCalls: e.ModelCalls, UnpricedCalls: e.UnpricedCalls, UnreportedTokens: e.UnreportedTokens, Usage: e.Usage})
	return nil
}
