package session

import (
	"fmt"

	"glassbox/internal/base/fault"
)

// CardType says who or what a card came from.
type CardType string

// The card types.
const (
	User       CardType = "user"
	Assistant  CardType = "assistant"
	Reasoning  CardType = "reasoning"
	ToolCall   CardType = "tool-call"
	ToolResult CardType = "tool-result"
	Document   CardType = "document"
	Summary    CardType = "summary"
	Reminder   CardType = "reminder"
	Cell       CardType = "cell"
)

// CardTypes lists them.
var CardTypes = []CardType{User, Assistant, Reasoning, ToolCall, ToolResult, Document, Summary, Reminder, Cell}

// Card is one immutable item that can be in context or offstage. The content
// of a tool call is its arguments as JSON text. Timestamps here and
// everywhere else are Unix milliseconds.
type Card struct {
	ID            string   `json:"id"`
	Type          CardType `json:"type" jsonschema:"enum=user,enum=assistant,enum=reasoning,enum=tool-call,enum=tool-result,enum=document,enum=summary,enum=reminder,enum=cell"`
	Content       string   `json:"content"`
	Timestamp     int64    `json:"timestamp"`
	TokenEstimate int      `json:"tokenEstimate"`
	Metadata      Metadata `json:"metadata"`
	// Picture is the file of an image document. It is stored with the card's
	// event and served by itself, never inside a state.
	Picture []byte `json:"-"`
}

// Image describes a document that is a picture.
type Image struct {
	// MediaType is image/png or image/jpeg, which every provider with vision takes.
	MediaType string `json:"mediaType"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
}

// String is the content of a picture's card.
func (i Image) String() string { return fmt.Sprintf("A picture, %d × %d pixels", i.Width, i.Height) }

// Metadata says where a card came from. An edit keeps it, less the seal, the answer and the writer.
type Metadata struct {
	// Author is the model's name, or the harness rule that wrote a reminder.
	Author string `json:"author,omitempty"`
	// Writer names whoever wrote or edited the card in a session that is not theirs. No model is sent it.
	Writer string `json:"writer,omitempty"`
	// StepNumber and Take name the attempt that produced the card.
	StepNumber int `json:"stepNumber,omitempty"`
	Take       int `json:"take,omitempty"`
	// Position is the card's place, from 1, among the Siblings cards of a model's reply.
	Position int `json:"position,omitempty"`
	Siblings int `json:"siblings,omitempty"`
	// Partial marks the output of a model call that failed or was stopped.
	Partial bool `json:"partial,omitempty"`
	// EditOf is the card that this one replaced.
	EditOf string `json:"editOf,omitempty"`

	ToolName string `json:"toolName,omitempty"`
	// CallID is the provider's id for a tool call. Providers repeat and omit
	// ids, so PairID is what ties a call to its results: the id of the call's
	// first card, which edits keep.
	CallID  string `json:"callId,omitempty"`
	PairID  string `json:"pairId,omitempty"`
	IsError bool   `json:"isError,omitempty"`
	// Past marks a call that came as history, in a kit or another program's request. It never waits.
	Past bool `json:"past,omitempty"`
	// ByHand marks a result that a person wrote.
	ByHand bool `json:"byHand,omitempty"`
	// Facts are what a tool reported beside its text.
	Facts *Facts `json:"facts,omitempty"`

	FileName string `json:"fileName,omitempty"`
	Image    *Image `json:"image,omitempty"`
	// Note says what reading the file left out.
	Note string `json:"note,omitempty"`
	// Summarizes lists the cards that a summary stands for.
	Summarizes []string `json:"summarizes,omitempty"`

	// Run belongs to a cell card, Ask to a message that a cell added, and Answer to the model's reply.
	Run    *CellRun    `json:"run,omitempty"`
	Ask    *CellAsk    `json:"ask,omitempty"`
	Answer *CellAnswer `json:"answer,omitempty"`

	// Summarized marks reasoning that is the provider's summary of the real thing.
	Summarized bool  `json:"summarized,omitempty"`
	Seal       *Seal `json:"seal,omitempty"`
}

// Facts say what a tool call did, as data. Rules and screens read them, and
// never the result's words, which a command or a person may have written.
type Facts struct {
	// ExitCode is set when a command ran to its end.
	ExitCode *int `json:"exitCode,omitempty"`
	// Read and Changed are paths in the workspace, with forward slashes.
	Read    []string `json:"read,omitempty"`
	Changed []string `json:"changed,omitempty"`
	// MayHaveChanged says that Glassbox could not tell whether files beyond those changed.
	MayHaveChanged bool `json:"mayHaveChanged,omitempty"`
	// Autorun are the changed files that the person's own tools run by themselves, outside the sandbox.
	Autorun []string `json:"autorun,omitempty"`
	// Diff is a unified diff of the change.
	Diff string `json:"diff,omitempty"`
	// Job names a command that was left running in the background.
	Job string `json:"job,omitempty"`
	// SessionID is the session of a sub-agent.
	SessionID string `json:"sessionId,omitempty"`

	// RefusedBy names the rule that kept the call from running.
	RefusedBy string `json:"refusedBy,omitempty"`
	// Denials holds the call's request for permission if that was not granted, or those of the sub-agent that it heard.
	Denials []Denial `json:"denials,omitempty"`
	// Interrupted marks a call that started and never reported back.
	Interrupted bool `json:"interrupted,omitempty"`
	// Check marks an ExitCode that is the project's check's own.
	Check bool `json:"check,omitempty"`
	// Waived says that the edits so far need no check.
	Waived bool `json:"waived,omitempty"`
	// Halt is why a rule ended the run with this card.
	Halt fault.Code `json:"halt,omitempty"`
	// Checkpoints surround whatever could have changed files.
	Checkpoints []CheckpointPair `json:"checkpoints,omitempty"`
	// Redoes names the branch whose undo this card took back.
	Redoes string `json:"redoes,omitempty"`
	// Seen are files as the agent last knew them.
	Seen []Stamp `json:"seen,omitempty"`
}

// Denial is a request for permission that was not granted.
type Denial struct {
	// Reason is why permission was needed.
	Reason string `json:"reason"`
	// Unanswered is set when nobody said no, but nobody was there to say yes.
	Unanswered bool `json:"unanswered"`
	// Host is what --allow-host would take, when a running command was kept from a host.
	Host string `json:"host,omitempty"`
}

// CheckpointPair names the workspace's state on either side of a call.
type CheckpointPair struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// Stamp identifies a file's content. Hash is empty for a file that does not exist.
type Stamp struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
}

// Did returns a card's facts. An edited card has none, since editing it did nothing.
func (c *Card) Did() Facts {
	if c.Metadata.Facts == nil || c.Metadata.EditOf != "" {
		return Facts{}
	}
	return *c.Metadata.Facts
}

// Seal is what a provider wants back, untouched, with a piece of its own
// output. Only the codec named by Format reads it.
type Seal struct {
	Format string `json:"format"`
	Model  string `json:"model,omitempty"`
	// Kind is the provider's block type, where it has several.
	Kind string `json:"kind,omitempty"`
	ID   string `json:"id,omitempty"`
	// Signature is the signature or the encrypted content.
	Signature string `json:"signature,omitempty"`
	// Prefix hashes what the signature binds, and After names the sealed block
	// before this one. Together they tell a stale block from a good one.
	Prefix string `json:"prefix,omitempty"`
	After  string `json:"after,omitempty"`
}
