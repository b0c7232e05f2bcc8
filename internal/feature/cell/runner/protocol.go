package runner

import "time"

// job is what a child reads: one line of JSON. When its input then ends, its parent is gone, and it exits.
type job struct {
	Code   string `json:"code"`
	Trace  bool   `json:"trace"`
	TimeMs int64  `json:"timeMs"`
	// The rest are constants, for a child that is not this program.
	Heap      int `json:"heap"`
	Frames    int `json:"frames"`
	Variables int `json:"variables"`
	Steps     int `json:"steps"`
	Bytes     int `json:"bytes"`
}

// How much a trace holds. What is left out is counted, or named by Trace.Cut.
const (
	maxFrames    = 24
	maxTasks     = 20
	maxVariables = 50
	maxTraceSize = 768 << 10
)

func newJob(req Request, limit time.Duration) job {
	return job{
		Code: req.Code, Trace: req.Trace, TimeMs: limit.Milliseconds(),
		Heap: MaxHeap, Frames: maxFrames, Variables: maxVariables, Steps: MaxSteps, Bytes: maxTraceSize,
	}
}

// report is what a child writes, a line each, as things happen. So a child that is killed has lost nothing.
type report struct {
	Output string `json:"output,omitempty"`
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
	// Doing is what a program that ran out of time was busy with, if the child can tell.
	Doing activity `json:"doing,omitempty"`
	// Refusal says why the child would not run the program.
	Refusal string `json:"refusal,omitempty"`
}
