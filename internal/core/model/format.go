package model

import (
	"context"
	"sync/atomic"
	"time"
)

// Format is one provider's wire format. It does no I/O: New adds HTTP, event
// streams, retries, errors and prices, which all formats share.
type Format interface {
	Render(Target, Request) (Rendered, error)
	// Endpoint is where a rendered body goes.
	Endpoint(Target) Endpoint
	// Decoder reads one answer to the rendered request into the draft.
	Decoder(Target, Rendered, *Draft) Decoder
	// ListEndpoint is where the provider lists its models, and ParseList reads the list.
	ListEndpoint(Target) Endpoint
	ParseList(body []byte) ([]Listed, error)
}

// Counter is a Format whose provider can count a request's tokens. Count does
// its I/O through the target's Post.
type Counter interface {
	Count(ctx context.Context, t Target, r Rendered) (int, error)
}

// Describer is a Format whose provider describes each of its models. Describe
// returns the target with what it learned, and must be called before Render. It
// does its I/O through the target's Get and Post.
type Describer interface {
	Describe(ctx context.Context, t Target) (Target, error)
}

// LineStream is a Format whose streams hold one JSON object a line (NDJSON), in
// place of server-sent events.
type LineStream interface{ LineStream() }

// Decoder reads one stream.
type Decoder interface {
	// Event takes one event's data, and reports whether it was the last. An
	// error event gives a *Failure.
	Event(data []byte) (last bool, err error)
}

// Target is one model at one address, with all that a call needs.
type Target struct {
	// Provider is an id such as "anthropic", and Label its name in messages.
	Provider string
	Label    string
	// ID is the provider's own name for the model.
	ID      string
	BaseURL string
	// Key is empty for a server that needs none. KeyVariable stands for it in an Endpoint.
	Key         string
	KeyVariable string
	// Workspace is sent as WorkspaceHeader, for a key that may act in several.
	Workspace string
	Info      Info
	Options   Options
	// Format names the provider's own among Formats, for a Forwarder.
	Format  string
	Formats map[string]Format
}

// WorkspaceHeader is Anthropic's.
const WorkspaceHeader = "anthropic-workspace-id"

// Options are what differs between the providers and models of one format.
// The zero value is the plainest request, sent once.
type Options struct {
	// Retries is how often a call that failed before any output is tried again.
	Retries int
	// Stall is how long a provider may add nothing to its reply. 0 means five minutes.
	Stall time.Duration

	Thinking Thinking
	// ThinkingBudget caps reasoning in tokens, when Thinking is ThinkingBudgeted.
	ThinkingBudget int
	// LongPrice replaces Info.Price for a prompt of more than LongPrompt tokens.
	LongPrice  *Price
	LongPrompt int
	// NoSummaries is set once the provider has refused this key summaries of
	// reasoning. The key's targets share it. Nil learns nothing.
	NoSummaries *atomic.Bool
}

// Thinking is how a model is asked to reason. Empty leaves it to the provider.
type Thinking string

// The ways of asking.
const (
	ThinkingAdaptive Thinking = "adaptive"
	ThinkingBudgeted Thinking = "budget"
)

// Listed is one entry of a provider's own model list. Zero means not stated.
type Listed struct {
	ID        string
	Owner     string
	Window    int
	MaxOutput int
	Thinking  Thinking
	// Price is absent unless the list gives both input and output.
	Price *Price
	// Images says that the model sees pictures, and NoTools that it cannot call tools.
	Images, NoTools bool
	// NoChat marks a model for another job, such as embeddings.
	NoChat bool
	// Efforts are the values of effort that it takes, weakest first.
	Efforts []string
	// Retires is the day on which the model goes, or went, as 2006-01-02.
	Retires string
	// Callable says that it still answers, even if that day has passed.
	Callable bool
}

// Efforts returns the known values of effort that a model takes, weakest first.
func Efforts(takes func(effort string) bool) (efforts []string) {
	for _, e := range []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"} {
		if takes(e) {
			efforts = append(efforts, e)
		}
	}
	return efforts
}

// Day returns the date at the start of a timestamp, or nothing.
func Day(timestamp string) string {
	day := timestamp[:min(len(timestamp), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		return ""
	}
	return day
}

// KeyHeader returns the header that carries the key after prefix, or nothing
// when the target has no key.
func (t Target) KeyHeader(name, prefix string) []Header {
	if t.Key == "" {
		return nil
	}
	variable := t.KeyVariable
	if variable == "" {
		variable = "API_KEY"
	}
	return []Header{{Name: name, Value: prefix, KeyVariable: variable}}
}
