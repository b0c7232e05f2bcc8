package wire

import (
	"encoding/json"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
)

// State is a session as seen from one branch.
type State struct {
	SessionID string       `json:"sessionId"`
	Kind      session.Kind `json:"kind" jsonschema:"enum=lab,enum=coding,enum=recording"`
	CreatedAt int64        `json:"createdAt"`
	// BranchID is the branch shown. It differs from ActiveBranchID only in the
	// answer to a request that named another.
	BranchID       string   `json:"branchId"`
	ActiveBranchID string   `json:"activeBranchId"`
	Branches       []Branch `json:"branches"`
	// Messages are all the branch's cards, oldest first.
	Messages   []session.Card `json:"messages"`
	ContextIDs []string       `json:"contextIds"`
	// Steps include a running one.
	Steps     []Step     `json:"steps"`
	Snapshots []Snapshot `json:"snapshots"`
	// RestorePoints are what each restore replaced, oldest first. snapshot:restore takes their ids too.
	RestorePoints []Snapshot `json:"restorePoints"`
	// Origin is present when the session was not begun here, and Imported when its history came from a file.
	Origin   *session.Origin `json:"origin,omitempty"`
	Imported bool            `json:"imported,omitempty"`
	SetupView
	Status
}

// Partial is a change to the active branch's State. Messages and Steps hold
// only new or changed entries; every other field that is present replaces.
type Partial struct {
	Messages   []session.Card `json:"messages,omitempty"`
	Steps      []Step         `json:"steps,omitempty"`
	ContextIDs []string       `json:"contextIds,omitzero"`
	// ContextKept is how many ids stay from the start of the old context, ahead of ContextIDs. Only a brief socket gets it.
	ContextKept int        `json:"contextKept,omitempty"`
	Snapshots   []Snapshot `json:"snapshots,omitempty"`
	*SetupView
	Status
}

// SetupView is a branch's instructions and settings, with their token cost.
type SetupView struct {
	session.Setup
	InstructionsTokens int `json:"instructionsTokens"`
	// InstructionsWarning is set when the instructions hold a clock time or a random id, which defeats the cache.
	InstructionsWarning string `json:"instructionsWarning"`
	// Tools are all that can be switched on, sorted by name.
	Tools []Tool `json:"tools"`
}

// Status is the small part of a State that comes with every change.
type Status struct {
	Seq   int64  `json:"seq"`
	Title string `json:"title"`
	// CurrentStepIndex indexes Steps, and is -1 when there are none.
	CurrentStepIndex int `json:"currentStepIndex"`
	// Running is set while a step runs, on whichever branch is active. Every change then gives busy, but for
	// step:cancel, step:pause, tool:answer, session:rename, and instructions:update with its base.
	Running bool `json:"running"`
	// Next is what step:execute would do.
	Next Next `json:"next"`
	// CanRetry is set when the last step is of a kind that can be taken again.
	CanRetry bool `json:"canRetry"`
	// Questions are what the running step needs a tool:answer for.
	Questions []Question     `json:"questions"`
	Totals    Totals         `json:"totals"`
	Budget    session.Budget `json:"budget"`
	// Unsaved says why a finished step is not on disk yet. Empty means saved.
	Unsaved string `json:"unsaved"`
	// Workspace is present in a coding session.
	Workspace *session.Workspace `json:"workspace,omitempty"`
	// Grants are what the person has allowed for the rest of the session.
	Grants []string `json:"grants,omitempty"`
	// Held is set in a recording while a call of the agent's waits for step:execute.
	Held bool `json:"held"`
	// Pausing is set when no step will follow the running one.
	Pausing bool `json:"pausing"`
	// Halted is why the last run's next step was refused. It is empty once anything else has happened.
	Halted session.Halted `json:"halted"`
	// ExperimentSeq is the last Seq at which an experiment or a prediction changed.
	ExperimentSeq int64 `json:"experimentSeq,omitempty"`
}

// Next describes the step that Continue would take.
type Next struct {
	Action string `json:"action" jsonschema:"enum=model,enum=tools,enum=check,enum=none"`
	// WaitingIDs are the tool-call cards that would run: those in context that have never started on this
	// branch. A call in failed or stopped output never waits, nor does one that came as history.
	WaitingIDs []string `json:"waitingIds"`
	// Reason explains an action of "none", and is the command of a "check".
	Reason string `json:"reason,omitempty"`
}

// Question is a tool call that waits for a person: for its result when the
// tool is played by hand, or for permission.
type Question struct {
	Kind     string          `json:"kind" jsonschema:"enum=result,enum=permission"`
	CallID   string          `json:"callId"`
	CardID   string          `json:"cardId"`
	ToolName string          `json:"toolName"`
	Args     json.RawMessage `json:"args"`
	// Reason is why permission is needed, or the agent's question.
	Reason string `json:"reason,omitempty"`
	// Detail is the whole command or diff.
	Detail string `json:"detail,omitempty"`
	// Grant names what an approval with a scope would allow from then on. Without it, there is no scope.
	Grant string `json:"grant,omitempty"`
	// Wider names a grant that covers more, such as a command's prefix, which the answer may choose instead.
	Wider   string   `json:"wider,omitempty"`
	Choices []string `json:"choices,omitempty"`
}

// Totals add up every take on every branch, since each was paid for.
type Totals struct {
	ModelCalls int `json:"modelCalls"`
	ToolCalls  int `json:"toolCalls"`
	// Usage.CostUSD covers the calls with a known price, and UnpricedCalls counts the rest.
	Usage         session.Usage `json:"usage"`
	UnpricedCalls int           `json:"unpricedCalls"`
	// DurationMs is the time spent inside steps.
	DurationMs int64 `json:"durationMs"`
}

// Tool is a tool on offer.
type Tool struct {
	session.ToolDef
	TokenEstimate int  `json:"tokenEstimate"`
	ByHand        bool `json:"byHand"`
}

// Branch names a line of steps. The first has no parent and a ForkStepIndex of -1.
type Branch struct {
	ID             string  `json:"id"`
	Name           string  `json:"name"`
	ParentBranchID *string `json:"parentBranchId" jsonschema:"nullable"`
	// ForkStepIndex indexes the last step shared with the parent.
	ForkStepIndex int `json:"forkStepIndex"`
}

// Snapshot is a named point.
type Snapshot struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	BranchID  string `json:"branchId"`
	Timestamp int64  `json:"timestamp"`
	// StepCount is how many steps the branch had.
	StepCount int `json:"stepCount"`
}

// Step is one unit of progress. Its own fields repeat those of the selected take.
type Step struct {
	// StepNumber counts from 1 along a branch, with inherited, failed and running steps.
	StepNumber int    `json:"stepNumber"`
	Kind       string `json:"kind" jsonschema:"enum=message,enum=model,enum=tools,enum=cell,enum=compaction,enum=check"`
	// Undone marks a step that a restore went back past.
	Undone bool `json:"undone"`
	Take
	ToolCalls   []ToolCall   `json:"toolCalls"`
	ToolResults []ToolResult `json:"toolResults"`
	Takes       []Take       `json:"takes"`
	// TakesKept is how many of the step's first takes stay as they were last sent, ahead of Takes. Only a brief socket gets it.
	TakesKept int `json:"takesKept,omitempty"`
}

// Take is one attempt at a step. Takes count from 1.
type Take struct {
	Number    int    `json:"take"`
	Status    string `json:"status" jsonschema:"enum=running,enum=done,enum=failed,enum=cancelled"`
	Timestamp int64  `json:"timestamp"`
	// StartSeq is the event that started it, which names it on every branch that shares it.
	StartSeq int64 `json:"startSeq,omitempty"`
	// FinishReason is the provider's own word, or "error" or "cancelled".
	FinishReason string `json:"finishReason"`
	ModelID      string `json:"modelId"`
	DurationMs   int64  `json:"durationMs"`
	// TokenCount is the sum of Usage's counts.
	TokenCount int           `json:"tokenCount"`
	Usage      session.Usage `json:"usage"`
	// UsageReported is false when the provider gave no figures, so that Usage means nothing.
	UsageReported bool `json:"usageReported"`
	// Truncated is set when the output limit cut the reply short.
	Truncated bool `json:"truncated,omitempty"`
	// Repairs leave out their cards here; the request's details name them.
	Repairs []session.Repair `json:"repairs"`
	// CardIDs are the cards produced, and CallIDs the tool-call cards that a tools step ran.
	CardIDs []string `json:"cardIds"`
	CallIDs []string `json:"callIds,omitempty"`
	// Received is present when the take sent a request.
	Received *session.Received `json:"received,omitempty"`
	// Forecast is what the cache was expected to hold, to set beside Usage.CacheReadTokens.
	Forecast *session.CacheForecast `json:"forecast,omitempty"`
	// FallbackFor is the selected model, when it had failed and ModelID stood in for it.
	FallbackFor string `json:"fallbackFor,omitempty"`
	// Author is the harness rule that took the step, and Command what its check ran.
	Author  string `json:"author,omitempty"`
	Command string `json:"command,omitempty"`
	// Known says how the request of someone else's call is known: it was "relayed" through Glassbox, put together from a
	// transcript and "verified" by its checksum, "logged" whole in a file, or "rebuilt" from a transcript's conversation.
	Known session.Known `json:"known,omitempty" jsonschema:"enum=relayed,enum=verified,enum=logged,enum=rebuilt"`
	// Missing is what the model was sent and a rebuilt request lacks: "instructions", "tools" or "some tools".
	Missing []string `json:"missing,omitempty"`
	// Notes say in plain words what that agent did to its history first, such as compacting it.
	Notes []string `json:"notes,omitempty"`
	// Summarizes are the cards that card:summarize named.
	Summarizes []string `json:"summarizes,omitempty"`
	// Changed lists in plain words how the input differed from the take before.
	Changed   []string   `json:"changed,omitempty"`
	Error     string     `json:"error,omitempty"`
	ErrorCode fault.Code `json:"errorCode,omitempty"`
}

// ToolCall is a call that a step made or ran. Args is an object, or a string
// when the model wrote broken JSON.
type ToolCall struct {
	CallID   string          `json:"callId"`
	CardID   string          `json:"cardId"`
	ToolName string          `json:"toolName"`
	Args     json.RawMessage `json:"args"`
}

// ToolResult is what a call returned.
type ToolResult struct {
	CallID   string `json:"callId"`
	CardID   string `json:"cardId"`
	ToolName string `json:"toolName"`
	Result   string `json:"result"`
	IsError  bool   `json:"isError"`
}

// TotalsOf gives the part of a session's totals that is shown.
func TotalsOf(t session.Totals) Totals {
	return Totals{ModelCalls: t.ModelCalls, ToolCalls: t.ToolCalls, Usage: t.Usage, UnpricedCalls: t.UnpricedCalls, DurationMs: t.DurationMs}
}

// Spent is what has been counted against a cap.
type Spent struct {
	USD    float64 `json:"usd"`
	Tokens int     `json:"tokens"`
	Calls  int     `json:"calls"`
	// Estimated is set once a call without a final count has been charged at the most that it could have used.
	Estimated bool `json:"estimated,omitempty"`
	// Unpriced is set once USD leaves out a call whose price is unknown.
	Unpriced bool `json:"unpriced,omitempty"`
}
