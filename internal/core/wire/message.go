package wire

import (
	"bytes"
	"encoding/json"
	"fmt"

	"glassbox/internal/base/fault"
)

// Message is anything that the server sends on the socket.
type Message interface {
	// MessageType is the value of the frame's "type".
	MessageType() string
}

// Messages holds one of each server message.
var Messages = []Message{
	Ack{},
	Error{},
	SessionState{},
	SessionDeleted{},
	SessionShared{},
	StateUpdated{},
	StepStart{},
	StepChunk{},
	StepWaiting{},
	StepComplete{},
	StepError{},
	ToolExecuting{},
	ToolFinished{},
	DetailsHidden{},
}

// Encode makes a frame: the message's fields after its type.
func Encode(m Message) ([]byte, error) {
	var frame bytes.Buffer
	fmt.Fprintf(&frame, `{"type":%q`, m.MessageType())
	join := frame.Len()
	enc := json.NewEncoder(&frame)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(m); err != nil {
		return nil, fmt.Errorf("encode %s: %w", m.MessageType(), err)
	}
	// Every message has a field that is always present, so its brace can become a comma.
	out := bytes.TrimSuffix(frame.Bytes(), []byte("\n"))
	out[join] = ','
	return out, nil
}

// Ack says that a command's effect is on disk. It follows the events that the command caused.
// A step is acknowledged when it ends, also in step:error.
type Ack struct {
	ID string `json:"id"`
}

// Error says that a command was refused and changed nothing. With no ID, the command had none, or a run of steps could not go on.
type Error struct {
	ID      string     `json:"id,omitempty"`
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
}

// SessionState replaces all that the client knows. While a step runs, its chunks so far follow.
type SessionState struct {
	State State `json:"state"`
}

// SessionDeleted is the last message of a session.
type SessionDeleted struct {
	SessionID string `json:"sessionId"`
}

// StateUpdated carries a committed change.
type StateUpdated struct {
	Partial Partial `json:"partial"`
}

// StepStart precedes the state:updated that holds the new step.
type StepStart struct {
	StepNumber int    `json:"stepNumber"`
	Kind       string `json:"kind"`
	Take       int    `json:"take"`
}

// StepChunk is a piece of a running model call.
type StepChunk struct {
	Chunk Chunk `json:"chunk"`
}

// The types of chunk.
const (
	ChunkText      = "text-delta"
	ChunkReasoning = "reasoning"
	ChunkToolCall  = "tool-call"
	ChunkRaw       = "raw"
)

// Chunk holds TextDelta, Text, ToolName with Args, or RawValue, by its type.
type Chunk struct {
	Type      string          `json:"type" jsonschema:"enum=text-delta,enum=reasoning,enum=tool-call,enum=raw"`
	TextDelta string          `json:"textDelta,omitempty"`
	Text      string          `json:"text,omitempty"`
	ToolName  string          `json:"toolName,omitempty"`
	Args      json.RawMessage `json:"args,omitempty"`
	RawValue  json.RawMessage `json:"rawValue,omitempty"`
	// ReplacesText says that the step's text so far has turned out to be this reasoning.
	ReplacesText bool `json:"replacesText,omitempty"`
}

// StepWaiting says that the provider failed before any output, and that the
// running step will try again in WaitMs. Any chunk or the step's end cancels it.
// With the code "queued", a learner's call waits for its turn, until one comes with no Reason.
type StepWaiting struct {
	Code     fault.Code `json:"code"`
	Reason   string     `json:"reason"`
	WaitMs   int64      `json:"waitMs"`
	Attempt  int        `json:"attempt"`
	Attempts int        `json:"attempts"`
	// Place in line counts from 1.
	Place int `json:"place,omitempty"`
}

// StepComplete follows the state:updated that holds the step's output.
type StepComplete struct {
	Step Step `json:"step"`
}

// StepError takes the place of step:complete when a step failed or was stopped.
type StepError struct {
	StepNumber int        `json:"stepNumber"`
	Error      string     `json:"error"`
	Code       fault.Code `json:"code"`
}

// ToolExecuting says that a call has started.
type ToolExecuting struct {
	ToolCall
}

// ToolFinished says that a call has a result.
type ToolFinished struct {
	ToolResult
}

func (Ack) MessageType() string            { return "ack" }
func (Error) MessageType() string          { return "error" }
func (SessionState) MessageType() string   { return "session:state" }
func (SessionDeleted) MessageType() string { return "session:deleted" }
func (StateUpdated) MessageType() string   { return "state:updated" }
func (StepStart) MessageType() string      { return "step:start" }
func (StepChunk) MessageType() string      { return "step:chunk" }
func (StepWaiting) MessageType() string    { return "step:waiting" }
func (StepComplete) MessageType() string   { return "step:complete" }
func (StepError) MessageType() string      { return "step:error" }
func (ToolExecuting) MessageType() string  { return "tool:executing" }
func (ToolFinished) MessageType() string   { return "tool:result" }

// SessionShared precedes session:state for someone who came by a link.
type SessionShared struct {
	Access string `json:"access" jsonschema:"enum=watch,enum=work"`
	// Host is whose session it is, and so who wrote each message that names no writer. You is the writer that yours name.
	Host string `json:"host"`
	You  string `json:"you"`
	// AsTeacher is set when they teach the class in which it was begun.
	AsTeacher bool `json:"asTeacher,omitempty"`
	// MaskedKeys counts the keys that have been blanked for them. The message comes again when that grows.
	MaskedKeys int `json:"maskedKeys,omitempty"`
}

// MessageType implements Message.
func (SessionShared) MessageType() string { return "session:shared" }
