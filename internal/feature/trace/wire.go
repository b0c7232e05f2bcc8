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
	// ContextTokens is the size of the request, if one was sent. Without Usage it is an estimate.
	ContextTokens int            `json:"contextTokens,omitempty"`
	Usage         *session.Usage `json:"usage,omitempty"`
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
