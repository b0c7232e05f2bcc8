// Package wire defines the JSON that clients and the server exchange. The web
// app's types are generated from these structs. Released names never change.
package wire

import "glassbox/internal/core/session"

// CommandType names a client message.
type CommandType string

// The client messages.
const (
	SessionCreate      CommandType = "session:create"
	SessionJoin        CommandType = "session:join"
	SessionRename      CommandType = "session:rename"
	MessageSend        CommandType = "message:send"
	StepExecute        CommandType = "step:execute"
	StepRetry          CommandType = "step:retry"
	StepCancel         CommandType = "step:cancel"
	StepPause          CommandType = "step:pause"
	TakeSelect         CommandType = "take:select"
	ToolAnswer         CommandType = "tool:answer"
	ContextUpdate      CommandType = "context:update"
	InstructionsUpdate CommandType = "instructions:update"
	SettingsUpdate     CommandType = "settings:update"
	CardEdit           CommandType = "card:edit"
	CardSummarize      CommandType = "card:summarize"
	CellRun            CommandType = "cell:run"
	CellOpen           CommandType = "cell:open"
	CellExplain        CommandType = "cell:explain"
	BranchCreate       CommandType = "branch:create"
	BranchSwitch       CommandType = "branch:switch"
	SnapshotCreate     CommandType = "snapshot:create"
	SnapshotRestore    CommandType = "snapshot:restore"
)

// The client messages of coding sessions.
const (
	AgentPlan      CommandType = "agent:plan"
	AgentWaive     CommandType = "agent:waive"
	AgentUndo      CommandType = "agent:undo"
	AgentReveal    CommandType = "agent:reveal"
	AgentRedo      CommandType = "agent:redo"
	ContextCompact CommandType = "context:compact"
)

// CommandTypes lists every client message.
var CommandTypes = []CommandType{
	SessionCreate, SessionJoin, SessionRename, MessageSend, StepExecute, StepRetry, StepCancel,
	TakeSelect, ToolAnswer, ContextUpdate, InstructionsUpdate, SettingsUpdate, CardEdit,
	CardSummarize, BranchCreate, BranchSwitch, SnapshotCreate, SnapshotRestore,
	CellRun, CellOpen, CellExplain,
	StepPause, AgentPlan, AgentWaive, AgentReveal, AgentUndo, AgentRedo, ContextCompact,
}

// Command is any client message. Type decides which other fields are read.
// Pointers and nil slices tell a missing field from an empty one.
type Command struct {
	Type CommandType `json:"type"`
	// ID asks for exactly one ack or error, and makes a repeat harmless.
	ID string `json:"id,omitempty"`
	// BranchID is the target of branch:switch. On any other command it names
	// the branch that the client believes to be active.
	BranchID string `json:"branchId,omitempty"`

	SessionID string `json:"sessionId,omitempty"`
	// Name belongs to session:rename, branch:create, snapshot:create and agent:reveal.
	Name string `json:"name,omitempty"`
	// Content belongs to message:send and card:edit.
	Content *string `json:"content,omitempty"`

	StepNumber int  `json:"stepNumber,omitempty"`
	Take       int  `json:"take,omitempty"`
	FromStep   *int `json:"fromStep,omitempty"`

	// CallID is the provider's id of a call, or the id of its card.
	CallID  string `json:"callId,omitempty"`
	Result  *Text  `json:"result,omitempty"`
	Approve *bool  `json:"approve,omitempty"`
	// Scope extends an approval, and Reason explains a refusal.
	Scope  session.Scope `json:"scope,omitempty" jsonschema:"enum=session,enum=project"`
	Reason string        `json:"reason,omitempty"`

	// Plan belongs to agent:plan. Force lets agent:undo overwrite the person's own later edits.
	Plan  *bool `json:"plan,omitempty"`
	Force bool  `json:"force,omitempty"`
	// Keep are the files and folders that agent:undo leaves as they are.
	Keep []string `json:"keep,omitempty"`

	ContextIDs []string `json:"contextIds,omitzero"`
	BaseSeq    *int64   `json:"baseSeq,omitempty"`

	// BaseInstructions are those that instructions:update means to replace. It is refused if there are others.
	BaseInstructions *string `json:"baseInstructions,omitempty"`

	Instructions  *string           `json:"instructions,omitempty"`
	SelectedModel *string           `json:"selectedModel,omitempty"`
	EnabledTools  []string          `json:"enabledTools,omitzero"`
	CustomTools   []session.ToolDef `json:"customTools,omitzero"`
	ThroughTools  *bool             `json:"throughTools,omitempty"`
	// Tuning and Budget each replace the whole of what was set, so {} clears them.
	Tuning *session.Tuning `json:"tuning,omitempty"`
	Budget *session.Budget `json:"budget,omitempty"`

	CardID string `json:"cardId,omitempty"`
	// CardIDs belongs to card:summarize, which takes a compaction step. The
	// summary starts offstage; context:update puts it in the cards' place.
	CardIDs    []string `json:"cardIds,omitempty"`
	SnapshotID string   `json:"snapshotId,omitempty"`

	CellFields
}
