// Package foreign reads and changes someone else's request or reply, in any wire format that is not Ollama's own.
// What is not touched stays byte for byte, with whatever Glassbox does not understand. It does no I/O.
package foreign

import "glassbox/internal/core/session"

// Format is a wire format, by the name of its codec. It is stored.
type Format string

// The formats.
const (
	Messages  Format = "anthropic"
	Chat      Format = "chat"
	Responses Format = "openai"
	Gemini    Format = "gemini"
)

// Name is what people call the format.
func (f Format) Name() string {
	return map[Format]string{Messages: "Anthropic Messages", Chat: "OpenAI Chat Completions", Responses: "OpenAI Responses", Gemini: "Gemini"}[f]
}

// Request is a request's body, read as a setup and cards.
type Request struct {
	Format Format
	Body   []byte
	// Model is the provider's own name for it. Gemini's bodies have neither that nor Stream, which are in the path.
	Model  string
	Stream bool
	// Instructions join the leading system blocks, less Claude Code's billing header, which no model reads.
	// Tools have a name each, also those that the provider runs.
	Instructions string
	Tools        []session.ToolDef
	Tuning       session.Tuning
	Parts        []Part
	// Continues is the id of the reply whose history the provider holds, if there is one.
	Continues string
	// Flaw names the first thing in it that no provider would take, which is kept all the same.
	Flaw error

	layout
}

// Part is one block of a request's history, or of a reply.
type Part struct {
	// Card has no ID, PairID, Timestamp or TokenEstimate. A block that is not understood is a reminder that holds its JSON.
	Card session.Card
	// Key is equal for a block and its echo in a later request, whatever a client does to cache markers, spacing or the order of keys.
	Key Key
}

// Key hashes what a part says.
type Key [16]byte

// Change is what a request should hold instead.
type Change struct {
	Instructions string
	// Tools are those to offer. One that equals the request's own keeps its bytes and its place.
	Tools  []session.ToolDef
	Tuning session.Tuning
	Items  []Item
	// Model replaces the request's, if it is not empty. Stream asks for a stream with usage, where the request does not.
	Model  string
	Stream bool
	// Detach leaves out Continues, since Items hold the whole history.
	Detach bool
	// Rebuilt says that no provider has taken this request, so that it is repaired even where it is not changed.
	Rebuilt bool
	// Alternatives is as in model.Request.
	Alternatives int
}

// Item is a card in its place. Where its Content differs from its part's, only that is replaced.
type Item struct {
	Card *session.Card
	// Part indexes the Parts that the card, or an earlier version of it, was read from. It is -1 for any other card.
	Part int
}

// Reply is a model's answer.
type Reply struct {
	Format Format
	// Body is the JSON of an answer that is not streamed, however this one came.
	Body []byte
	// ID is what a later request Continues.
	ID    string
	Parts []Part
	// Asked may be set to the request, from which Rewrite learns how a tool that the reply does not call is called.
	Asked *Request
}
