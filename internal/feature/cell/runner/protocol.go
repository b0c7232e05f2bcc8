package runner

import (
	"time"

	"glassbox/internal/feature/cell/turtle"
)

// job is what a child reads: one line of JSON, which only turtleReplies follow. When its input ends, its parent is gone, and it exits.
type job struct {
	Code   string `json:"code"`
	Trace  bool   `json:"trace"`
	TimeMs int64  `json:"timeMs"`
	Paused
	Input []string `json:"input"`
	// Ended says that no line will follow Input. Piped says so only to a program that reads all that there is.
	Ended  bool `json:"ended"`
	Piped  bool `json:"piped"`
	MayAsk bool `json:"mayAsk"`
	// The rest are constants, for a child that is not this program.
	Heap      int               `json:"heap"`
	Frames    int               `json:"frames"`
	Variables int               `json:"variables"`
	Steps     int               `json:"steps"`
	Bytes     int               `json:"bytes"`
	Turtle    turtle.Vocabulary `json:"turtle"`
}

// How much a trace holds. What is left out is counted, or named by Trace.Cut.
const (
	maxFrames    = 24
	maxTasks     = 20
	maxVariables = 50
	maxTraceSize = 768 << 10
)

func newJob(req Request, from Paused, limit time.Duration) job {
	return job{
		Code: req.Code, Trace: req.Trace, TimeMs: limit.Milliseconds(), Paused: from, Turtle: turtle.Words(),
		Input: append([]string{}, req.Input...), Ended: req.EndInput, Piped: req.From == nil && len(req.Input) > 0, MayAsk: asksFor().MatchString(req.Code),
		Heap: MaxHeap, Frames: maxFrames, Variables: maxVariables, Steps: MaxSteps, Bytes: maxTraceSize,
	}
}

// report is what a child writes, a line each, as things happen. So a child that is killed has lost nothing.
type report struct {
	Output string `json:"output,omitempty"`
	// Question is printed too. Read follows it, and the step that shows it, once a line has been taken.
	Question string      `json:"question,omitempty"`
	Read     bool        `json:"read,omitempty"`
	Turtle   *turtleCall `json:"turtle,omitempty"`
	// A step comes with the entries that it adds to the trace's tables.
	Step      *TraceStep      `json:"step,omitempty"`
	Frames    []TraceFrame    `json:"frames,omitempty"`
	Scopes    []TraceScope    `json:"scopes,omitempty"`
	Variables []TraceVariable `json:"variables,omitempty"`
	Tasks     []TraceTask     `json:"tasks,omitempty"`
	// Cut says that no more steps follow, though the program goes on.
	Cut      bool   `json:"cut,omitempty"`
	Untraced string `json:"untraced,omitempty"`
	// Done is the last report. Error has no explanation yet.
	Done  bool     `json:"done,omitempty"`
	Error *Failure `json:"error,omitempty"`
	// Clock comes with FailInput, and is as in Paused.
	Clock []int64 `json:"clock,omitempty"`
	// Doing is what a program that ran out of time was busy with, if the child can tell.
	Doing activity `json:"doing,omitempty"`
	// Refusal says why the child would not run the program.
	Refusal string `json:"refusal,omitempty"`
}

type turtleCall struct {
	turtle.Call
	Line int `json:"line"`
	// Waits is set if the child reads a turtleReply before it goes on.
	Waits bool `json:"waits"`
}

type turtleReply struct {
	Value any    `json:"value"`
	Error string `json:"error,omitempty"`
}
