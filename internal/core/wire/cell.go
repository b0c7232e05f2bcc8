package wire

import (
	"glassbox/internal/core/session"
	"glassbox/internal/feature/cell"
)

// CellFields are the fields of a Command that belong to code cells.
type CellFields struct {
	// CellID groups runs. A client may choose it; without one, a new cell is made.
	CellID   string  `json:"cellId,omitempty"`
	Language string  `json:"language,omitempty"`
	Code     *string `json:"code,omitempty"`
	// Prediction is what the learner expects cell:run to print.
	Prediction string `json:"prediction,omitempty"`
	// RunID and TraceStep say what cell:explain asks about.
	RunID     string `json:"runId,omitempty"`
	TraceStep int    `json:"traceStep,omitempty"`
	// MayOpenCell lets message:send open a cell if its words ask for one.
	MayOpenCell bool `json:"mayOpenCell,omitempty"`
}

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
}

// MessageType implements Message.
func (CellResult) MessageType() string { return "cell:result" }

// RunDetails is all of a run.
type RunDetails struct {
	session.CellRecord
	Trace *cell.Trace `json:"trace,omitempty"`
}

// CellLanguages says what cells can run on this machine.
type CellLanguages struct {
	Languages []cell.LanguageStatus `json:"languages"`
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
