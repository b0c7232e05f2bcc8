// Package runner runs a learner's program in a fresh, confined child process and
// records what it did, step by step.
package runner

import (
	"time"

	"glassbox/internal/feature/cell/turtle"
)

// Language names what a program is written in.
type Language string

// The languages that a cell may use. Runner.Languages says which work here.
const (
	JavaScript Language = "javascript"
	Python     Language = "python"
)

// The limits of one run.
const (
	MaxCode   = 256 << 10
	MaxOutput = 64 << 10
	MaxHeap   = 64 << 20
	MaxTime   = 5 * time.Second
	// MaxSteps is where recording stops. The program runs on.
	MaxSteps = 2000
)

// Request is one program to run.
type Request struct {
	Language Language `json:"language"`
	Code     string   `json:"code"`
	Trace    bool     `json:"trace"`
	// Input is the lines that it reads. If it asks for another it ends with FailInput, unless EndInput says that none will come.
	Input    []string `json:"input,omitempty"`
	EndInput bool     `json:"endInput,omitempty"`
	// From makes it go on from a Result's question. Input then starts with the lines that it had been given.
	From *Paused `json:"from,omitempty"`
}

// LanguageStatus says whether a language can run on this machine.
type LanguageStatus struct {
	Language Language `json:"language"`
	// Label is the name for people, such as "JavaScript".
	Label     string `json:"label"`
	Available bool   `json:"available"`
	// Reason says why the language is unavailable, and what to do about it.
	Reason string `json:"reason,omitempty"`
}

// Result is what a run did. A program that fails still has a Result.
type Result struct {
	Success bool `json:"success"`
	// Output is all that the program printed, in order, up to its end or failure.
	Output string   `json:"output"`
	Error  *Failure `json:"error,omitempty"`
	// DurationMs is real time, without the wait for a turn.
	DurationMs float64 `json:"durationMs"`
	// Trace is absent if none was asked for, or if no line ran.
	Trace *Trace `json:"trace,omitempty"`
	// Untraced says why a program ran without the trace that was asked for.
	Untraced string `json:"untraced,omitempty"`
	// Said is Output without the questions that input() and prompt() printed.
	Said  string      `json:"said,omitempty"`
	Reads []InputRead `json:"reads,omitempty"`
	// Paused comes with FailInput, and Question too unless it asked without words.
	Paused   *Paused `json:"paused,omitempty"`
	Question string  `json:"question,omitempty"`
	// Drawing is absent if it used no turtle.
	Drawing *turtle.Drawing `json:"drawing,omitempty"`
}

// FailureKind says what ended a program.
type FailureKind string

// The first four are the program's own errors. The rest cut it short.
const (
	FailSyntax    FailureKind = "syntax"
	FailException FailureKind = "exception"
	FailRejection FailureKind = "rejection"
	// FailExit is a program that ended itself with a status other than 0.
	FailExit      FailureKind = "exit"
	FailRecursion FailureKind = "recursion"
	FailTime      FailureKind = "time"
	FailMemory    FailureKind = "memory"
	FailOutput    FailureKind = "output"
	FailTimers    FailureKind = "timers"
	FailDrawing   FailureKind = "drawing"
	// FailInput is a program that has asked for a line, and can go on once it has one.
	FailInput FailureKind = "input"
	// FailStuck is a top-level await that nothing is left to settle.
	FailStuck FailureKind = "stuck"
	// FailStopped is the person's Stop.
	FailStopped FailureKind = "stopped"
	// FailCrash is a child process that ended without saying why.
	FailCrash FailureKind = "crash"
)

// Failure is why a program did not reach its end.
type Failure struct {
	Kind FailureKind `json:"kind"`
	// Message is the language's own words, such as "TypeError: f is not a function".
	Message string `json:"message"`
	// Line counts from 1. It is absent when unknown.
	Line int `json:"line,omitempty"`
	// Explanation is for a beginner: what this means and what to look at.
	Explanation string `json:"explanation"`
}
