package runner

// Trace is the record of a run. Most of a step is the same as in the step
// before, so steps hold indexes into the four tables, where each entry stands once.
// People count steps from 1: step n is Steps[n-1].
type Trace struct {
	Steps     []TraceStep     `json:"steps"`
	Frames    []TraceFrame    `json:"frames"`
	Scopes    []TraceScope    `json:"scopes"`
	Variables []TraceVariable `json:"variables"`
	Tasks     []TraceTask     `json:"tasks"`
	// Cut is present if the program ran on after the last step. It says why recording stopped.
	Cut string `json:"cut,omitempty"`
}

// TraceEvent is what happened at a step.
type TraceEvent string

// The events of a trace.
const (
	// EventLine: the line is about to run.
	EventLine TraceEvent = "line"
	// EventCall: a function has been entered.
	EventCall TraceEvent = "call"
	// EventReturn: a function is about to leave the stack.
	EventReturn TraceEvent = "return"
	// EventThrow: an error is being thrown or has been caught.
	EventThrow TraceEvent = "throw"
	// EventPause: a function is about to leave the stack at an await or a yield.
	EventPause TraceEvent = "pause"
	// EventResume: a paused function is back on the stack.
	EventResume TraceEvent = "resume"
	// EventIdle: the stack is empty, and the event loop looks at its queues.
	EventIdle TraceEvent = "idle"
	// EventMicrotask: the event loop has taken a microtask from its queue.
	EventMicrotask TraceEvent = "microtask"
	// EventTimer: the event loop has taken a timer from its queue.
	EventTimer TraceEvent = "timer"
	// EventInput: a line of input has been read.
	EventInput TraceEvent = "input"
	// EventEnd: the program is over.
	EventEnd TraceEvent = "end"
)

// TraceStep is the program's state at one moment. An empty list is left out.
type TraceStep struct {
	Event TraceEvent `json:"event"`
	// Line counts from 1. It is absent when no line is current.
	Line int `json:"line,omitempty"`
	// Note is a short phrase about the event, such as "add returns 3".
	Note string `json:"note,omitempty"`
	// Stack indexes Frames, innermost first.
	Stack []int `json:"stack,omitempty"`
	// MoreFrames counts the outer frames of a deep stack that Stack leaves out.
	MoreFrames int `json:"moreFrames,omitempty"`
	// Scopes indexes Scopes: what the current line can see, innermost first.
	Scopes []int `json:"scopes,omitempty"`
	// Microtasks and Timers index Tasks, next to run first.
	Microtasks []int `json:"microtasks,omitempty"`
	Timers     []int `json:"timers,omitempty"`
	// MoreMicrotasks and MoreTimers count the ends of long queues that are left out.
	MoreMicrotasks int `json:"moreMicrotasks,omitempty"`
	MoreTimers     int `json:"moreTimers,omitempty"`
	// ClockMs is the virtual clock, which starts at 0.
	ClockMs int64 `json:"clockMs,omitempty"`
	// Output is how much had been printed, in UTF-16 units: output.slice(0, step.output).
	Output int `json:"output,omitempty"`
}

// TraceFrame is one call on the stack.
type TraceFrame struct {
	// Name is the function's, "(anonymous)", or "(program)" for the top level.
	Name string `json:"name"`
	// Line is 0 for a built-in, such as map.
	Line int `json:"line"`
	// Variables indexes Variables: this call's own.
	Variables []int `json:"variables,omitempty"`
}

// ScopeKind says how the current line comes to see a scope.
type ScopeKind string

// A closure is a scope of an enclosing function, which may have returned long ago.
const (
	ScopeBlock   ScopeKind = "block"
	ScopeLocal   ScopeKind = "local"
	ScopeClosure ScopeKind = "closure"
	ScopeGlobal  ScopeKind = "global"
)

// TraceScope is a group of variables.
type TraceScope struct {
	Kind ScopeKind `json:"kind"`
	// Name is the function that owns the scope. The top level has none.
	Name string `json:"name,omitempty"`
	// Variables indexes Variables.
	Variables []int `json:"variables"`
}

// TraceVariable is a name and what it held.
type TraceVariable struct {
	Name string `json:"name"`
	// Value is one line as the language would print it, shortened with "…".
	Value string `json:"value"`
	// Unset marks a name whose declaration has not run yet. It has no Value.
	Unset bool `json:"unset,omitempty"`
	// Object numbers an object or array. Two variables with the same number
	// at one step hold the very same thing.
	Object int `json:"object,omitempty"`
}

// TraceTask is an entry of the microtask queue or the timer queue.
type TraceTask struct {
	// ID tells two entries of one queue with the same label apart.
	ID int `json:"id"`
	// Label says what will run, such as "then: showUser" or "setTimeout: tick".
	Label string `json:"label"`
	// Line is where that code is, if it is the learner's.
	Line int `json:"line,omitempty"`
	// DueMs is when a timer fires on the virtual clock.
	DueMs int64 `json:"dueMs,omitempty"`
}
