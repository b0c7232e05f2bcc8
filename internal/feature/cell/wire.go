package cell

import (
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/turtle"
)

// CellResult follows the state:updated that holds a run's card. A program that
// fails is a step that completes.
type CellResult struct {
	CellID  string `json:"cellId"`
	RunID   string `json:"runId"`
	Success bool   `json:"success"`
	Output  string `json:"output"`
	// Error is null after a success.
	Error       *string `json:"error" jsonschema:"nullable"`
	ErrorLine   int     `json:"errorLine,omitempty"`
	Explanation string  `json:"explanation,omitempty"`
	DurationMs  float64 `json:"durationMs"`
	// Waiting is set, and Success is not, if it has asked for a line that it was not given.
	Waiting bool `json:"waiting,omitempty"`
}

// MessageType implements Message.
func (CellResult) MessageType() string { return "cell:result" }

// RunDetails is all of a run.
type RunDetails struct {
	session.CellRecord
	Trace   *runner.Trace      `json:"trace,omitempty"`
	Reads   []runner.InputRead `json:"reads,omitempty"`
	Drawing *turtle.Drawing    `json:"drawing,omitempty"`
}

// CellLanguages says what cells can run on this machine.
type CellLanguages struct {
	Languages []runner.LanguageStatus `json:"languages"`
}

// CellSignals is what a session's runs show, on all its branches.
type CellSignals struct {
	Signals []CellSignal `json:"signals"`
	// Concepts is the whole fixed list, in its order.
	Concepts []string `json:"concepts"`
}

// CellSignal is one piece of evidence of learning.
type CellSignal struct {
	Kind     string `json:"kind" jsonschema:"enum=own-code,enum=debugged,enum=prediction,enum=variation"`
	Strength string `json:"strength" jsonschema:"enum=strong,enum=very strong,enum=transfer"`
	Text     string `json:"text"`
	CellID   string `json:"cellId"`
	// Concepts are its program's.
	Concepts []string `json:"concepts"`
	// Runs show it, oldest first.
	Runs []session.CellRun `json:"runs"`
}
