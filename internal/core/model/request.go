package model

import "glassbox/internal/core/session"

// Request is a model call in no provider's format. The prompt package makes
// it and guarantees that:
//
//   - messages alternate, starting and ending with RoleUser, and none is empty;
//   - a user message holds results, then text and images;
//   - an assistant message holds reasoning and text, then calls, and at least
//     one part that is not reasoning;
//   - the message after one with calls answers each once, in the same order,
//     and no other result exists;
//   - text is never blank (reasoning may be, when it is sealed);
//   - call ids are unique and not empty, and arguments are a JSON object;
//   - tools are sorted by name.
//
// Rules of a single provider, such as the alphabet of ids or which reasoning
// may go back, are left to its codec.
type Request struct {
	Instructions string
	Tools        []session.ToolDef
	Messages     []Message
	Tuning       session.Tuning
	// Alternatives, if not 0, asks for each token's probability and that many of the likeliest in its place.
	Alternatives int
	// Earlier may be any request's Memo, and saves most when this one extends that.
	Earlier *Memo
	// memos is set by Fit.
	memos memos
}

// Role is the speaker of a message.
type Role string

// The roles.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
)

// Message is one speaker's turn.
type Message struct {
	Role  Role
	Parts []Part
}

// PartKind says what a part holds.
type PartKind string

// The kinds of part.
const (
	PartText      PartKind = "text"
	PartReasoning PartKind = "reasoning"
	PartCall      PartKind = "call"
	PartResult    PartKind = "result"
	PartImage     PartKind = "image"
)

// Part is one card's share of a request, or one block of a reply.
type Part struct {
	Kind PartKind
	// CardID is empty in a reply, and for text that a repair supplied.
	CardID string
	// Text is the words, the result, a call's arguments as JSON, or an image's file name.
	Text string
	// MediaType and Data are an image: PNG or JPEG, at most 1,568 pixels a side and 3 MiB.
	MediaType string
	Data      []byte

	CallID   string
	ToolName string
	IsError  bool
	// Summarized marks reasoning that the provider summarised.
	Summarized bool
	Seal       *session.Seal
	// Altered is set in a request when the part's message is not exactly one
	// reply as the model gave it: a card was edited, dropped, added or moved.
	Altered bool
}

// Rendered is a request in a provider's format. Body is what is shown, stored
// and sent.
type Rendered struct {
	Body []byte
	// Spans are in order and do not overlap. A card that a repair left out has none.
	Spans   []Span
	Repairs Repairs
	// Binding is the codec's note to itself for sealing the reply.
	Binding session.Seal
	// MaxOutput is the limit on the reply that was asked for, in tokens, or 0.
	MaxOutput int
	// Most bounds what the call can use. It is set only where a cap must be kept.
	Most session.Usage
	// ClassInstructions are the words of the span SourceClass, if there is one.
	ClassInstructions string
	// Weighs is set when Alternatives were wanted and this model has a way to be asked.
	Weighs bool
	Memo   *Memo

	// toolNames gives the real name of each tool that went by an alias.
	toolNames map[string]string
}

// Span ties the bytes Body[Start:End] to their source.
type Span struct {
	// Source is a card's id, SourceClass, SourceInstructions or SourceTool plus a tool's name.
	Source string `json:"source"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	// Marker counts the bytes of a cache marker inside it. Markers move from one
	// request to the next, and are no part of what is cached.
	Marker int `json:"marker,omitempty"`
}

// Sources of spans that are not cards.
const (
	// SourceClass is a class's instructions, which come before the session's.
	SourceClass        = "class"
	SourceInstructions = "instructions"
	SourceTool         = "tool:"
)

// Repairs lists each kind of trouble once, with the cards that had it.
type Repairs []session.Repair

// Add records a repair, joining it to an earlier one with the same words.
func (rs *Repairs) Add(kind, message string, cardIDs ...string) {
	for i := range *rs {
		if r := &(*rs)[i]; r.Kind == kind && r.Message == message {
			r.CardIDs = append(r.CardIDs, cardIDs...)
			return
		}
	}
	*rs = append(*rs, session.Repair{Kind: kind, Message: message, CardIDs: append([]string(nil), cardIDs...)})
}
