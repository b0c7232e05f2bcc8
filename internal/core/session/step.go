package session

import "glassbox/internal/base/fault"

// StepKind says what a step did.
type StepKind string

// The kinds of step.
const (
	MessageStep    StepKind = "message"
	ModelStep      StepKind = "model"
	ToolsStep      StepKind = "tools"
	CellStep       StepKind = "cell"
	CompactionStep StepKind = "compaction"
	// CheckStep runs a command of the harness, such as a project's tests.
	CheckStep StepKind = "check"
)

// Status says how a take ended.
type Status string

// The states of a take.
const (
	InFlight  Status = "running"
	Done      Status = "done"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Step is one unit of progress. Branches and snapshots share it until one of them changes it.
type Step struct {
	Number int
	Kind   StepKind
	Takes  []*Take
	// Selected numbers the take in use, from 1.
	Selected int
	// UndoneAt is the restore that went back past this step, or 0.
	UndoneAt int64
	// After is where a fork from this step begins.
	After Point
}

// Take returns the take in use.
func (s *Step) Take() *Take { return s.Takes[s.Selected-1] }

// Retryable reports whether the step is of a kind that can be taken again.
func (s *Step) Retryable() bool { return s != nil && (s.Kind == ModelStep || s.Kind == ToolsStep) }

// Take is one attempt at a step. It does not change once it has ended.
type Take struct {
	Number int
	// Seq is the event that started it, and the key of its request and raw events.
	Seq       int64
	Timestamp int64
	// Input is what it started from.
	Input Point
	// Changed says how that differs from the take before's.
	Changed []string
	Attempt
	Outcome
	// CardIDs are all that it produced, and Staged those that it put in context.
	CardIDs []string
	Staged  []string
}

// Attempt is what is known when a take starts.
type Attempt struct {
	// Author is the rule that took the step, when no person or model asked for it.
	Author string `json:"author,omitempty"`
	// Command is what a check runs.
	Command string `json:"command,omitempty"`
	Model   string `json:"model,omitempty"`
	// FallbackFor is the selected model, when Model stands in for it.
	FallbackFor string `json:"fallbackFor,omitempty"`
	// Known says how the request of someone else's call is known, and Notes what that agent did to its history first.
	Known Known    `json:"known,omitempty"`
	Notes []string `json:"notes,omitempty"`
	// Missing is what the model was sent and the request lacks: "instructions", "tools" or "some tools".
	Missing []string `json:"missing,omitempty"`
	// CallIDs are the tool-call cards that a tools step runs.
	CallIDs []string `json:"callIds,omitempty"`
	// Summarizes are the cards that a person asked to have summarized.
	Summarizes []string       `json:"summarizes,omitempty"`
	Received   *Received      `json:"received,omitempty"`
	Forecast   *CacheForecast `json:"forecast,omitempty"`
	// Repairs leave out their cards, whose number can grow with every step.
	// The stored request has them.
	Repairs []Repair `json:"repairs,omitempty"`
}

// CompactedNote begins the note of a call before which someone else's agent compacted its history.
const CompactedNote = "The agent compacted"

// Outcome is what is known when a take ends.
type Outcome struct {
	Status       Status     `json:"status"`
	FinishReason string     `json:"finishReason,omitempty"`
	Truncated    bool       `json:"truncated,omitempty"`
	DurationMs   int64      `json:"durationMs,omitempty"`
	Usage        *Usage     `json:"usage,omitempty"`
	Error        string     `json:"error,omitempty"`
	ErrorCode    fault.Code `json:"errorCode,omitempty"`
}

// Running is what only a step in flight has. Its maps are keyed by call card.
type Running struct {
	Take *Take
	// Questions wait for a person, in the order asked.
	Questions []Question
	// Rulings are the answers to requests for permission, and the questions that lapsed.
	Rulings map[string]Answered
	Results map[string]ToolFinished
	// Stopping is set once someone has asked for the step to be cancelled.
	Stopping bool
	// Pausing is set once someone has asked that no step follow this one.
	Pausing bool
}

// QuestionKind says what a person is asked for.
type QuestionKind string

// The kinds of question.
const (
	AskResult     QuestionKind = "result"
	AskPermission QuestionKind = "permission"
)

// Question is a running call's pause for a person.
type Question struct {
	Kind   QuestionKind `json:"kind"`
	CardID string       `json:"cardId"`
	// Reason is why permission is needed, or the question itself.
	Reason string `json:"reason,omitempty"`
	// Detail is the whole command or diff that needs permission.
	Detail string `json:"detail,omitempty"`
	// Grant names what an approval with a wider Scope would allow. Without one, only Once is on offer.
	Grant string `json:"grant,omitempty"`
	// Wider names a grant that covers more, which the person may give in Grant's place.
	Wider string `json:"wider,omitempty"`
	// Choices are suggested answers.
	Choices []string `json:"choices,omitempty"`
}

// Granted is what a lasting approval allows.
func (q Question) Granted(wider bool) string {
	if wider {
		return q.Wider
	}
	return q.Grant
}

// Scope is how long an approval lasts.
type Scope string

// The scopes.
const (
	Once       Scope = ""
	ForSession Scope = "session"
	ForProject Scope = "project"
)

// Token is one piece of an answer.
type Token struct {
	Text string `json:"text"`
	// Probability is absent for text that the provider gave none for, which may be several tokens.
	Probability *float64      `json:"probability,omitempty"`
	Likeliest   []Alternative `json:"likeliest,omitempty"`
}

// Alternative is a token that could have come at some place.
type Alternative struct {
	Text        string  `json:"text"`
	Probability float64 `json:"probability"`
}
