package trace

import (
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// Timeline is a branch's steps as figures, with what the analyser found in them.
type Timeline struct {
	SessionID string `json:"sessionId"`
	BranchID  string `json:"branchId"`
	Title     string `json:"title"`
	// Totals cover the whole session, with its other branches and its sub-agents.
	Totals   wire.Totals    `json:"totals"`
	Steps    []TimelineStep `json:"steps"`
	Findings []Finding      `json:"findings"`
	// Compactions and CacheMisses are in the order of their steps.
	Compactions []Compaction `json:"compactions"`
	CacheMisses []CacheMiss  `json:"cacheMisses"`
	Cards       CardRanks    `json:"cards"`
	// Gaps say in plain words what the record lacks, and so what the figures cannot show.
	Gaps []string `json:"gaps"`
}

// TimelineStep describes the take in use of one step.
type TimelineStep struct {
	StepNumber int    `json:"stepNumber"`
	Kind       string `json:"kind"`
	Status     string `json:"status"`
	Takes      int    `json:"takes"`
	Timestamp  int64  `json:"timestamp"`
	DurationMs int64  `json:"durationMs"`
	// What is the start of the message, answer or command, or the names of the tools.
	What    string `json:"what"`
	ModelID string `json:"modelId,omitempty"`
	// ContextTokens is the size of the request, if one was sent. It is an estimate unless the provider Counted it.
	ContextTokens int  `json:"contextTokens,omitempty"`
	Counted       bool `json:"counted,omitempty"`
	// Cached is the share of the request that was read from the cache, from 0 to 1, where that is known.
	Cached *float64       `json:"cached,omitempty"`
	Usage  *session.Usage `json:"usage,omitempty"`
	// Context splits ContextTokens, in a step of kind model.
	Context *ContextParts `json:"context,omitempty"`
}

// ContextParts add up to a request's size in tokens. All but Rest are estimated from their own text.
type ContextParts struct {
	Instructions int `json:"instructions"`
	Tools        int `json:"tools"`
	// Cards are by their type.
	Cards map[session.CardType]int `json:"cards"`
	// Rest is what the total holds beyond those: overhead, and whatever a transcript left out. It is negative where they overshoot.
	Rest int `json:"rest"`
}

// Compaction is a place where history was summarized or cut.
type Compaction struct {
	// Step is the compaction's own, or else the first call that followed it.
	Step int `json:"step"`
	// BeforeStep and AfterStep are the calls on either side, where there are any.
	BeforeStep int `json:"beforeStep,omitempty"`
	AfterStep  int `json:"afterStep,omitempty"`
}

// CacheMiss is a call that paid in full for tokens which the call before had left in the cache.
type CacheMiss struct {
	Step int `json:"step"`
	Take int `json:"take"`
	// Tokens leave out what was new in the request. They are an estimate if cards both came and went.
	Tokens int `json:"tokens"`
	// CostUSD is what they cost beyond reading them from the cache. It is absent when a price is unknown.
	CostUSD *float64 `json:"costUsd,omitempty"`
	Reason  string   `json:"reason" jsonschema:"enum=changed,enum=compacted,enum=model_changed,enum=expired,enum=unknown"`
	// Message gives the reason in plain words, and Detail names the line, tool, card or pause.
	Message string `json:"message"`
	Detail  string `json:"detail,omitempty"`
	// CardID is the first card that differed, if one did.
	CardID string `json:"cardId,omitempty"`
}

// CardRanks hold the first ten cards by three measures.
type CardRanks struct {
	Largest    []CardUse `json:"largest"`
	MostResent []CardUse `json:"mostResent"`
	// Heaviest have the most tokens over all the calls that sent them.
	Heaviest []CardUse `json:"heaviest"`
}

// CardUse is a card that was sent to the model.
type CardUse struct {
	CardID string           `json:"cardId"`
	Type   session.CardType `json:"type" jsonschema:"enum=user,enum=assistant,enum=reasoning,enum=tool-call,enum=tool-result,enum=document,enum=summary,enum=reminder,enum=cell"`
	// What is the start of its text, or for a result the call that it answers.
	What string `json:"what"`
	// Step made it, or else first sent it.
	Step int `json:"step"`
	// Tokens is an estimate. Sent counts the answered calls that held it.
	Tokens int `json:"tokens"`
	Sent   int `json:"sent"`
}

// Finding is one trouble, however often it came up.
type Finding struct {
	Kind string `json:"kind" jsonschema:"enum=loop,enum=cache_break,enum=oversized_result,enum=failed_call,enum=unverified_ending"`
	Text string `json:"text"`
	// Count is how often it happened, and Steps where.
	Count int   `json:"count"`
	Steps []int `json:"steps"`
}

// Analysis names the sessions whose findings a model should read.
type Analysis struct {
	SessionIDs []string `json:"sessionIds"`
}
