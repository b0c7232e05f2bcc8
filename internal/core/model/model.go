// Package model is the engine's view of a language model: a neutral request,
// the interface that renders and sends it, and what all wire formats share.
// The formats themselves are in llm/codec.
package model

import (
	"context"
	"time"

	"glassbox/internal/core/session"
)

// Model is one model at one provider, ready to be called.
type Model interface {
	Info() Info
	// Endpoint says where Stream sends a body. It holds no key.
	Endpoint() Endpoint
	// Render is pure: the same request gives the same bytes, unless a call has failed with ErrRenderAgain.
	Render(Request) (Rendered, error)
	// Stream sends the rendered bytes as they are, and calls emit in order from
	// the calling goroutine. After a failure the reply still holds what had
	// arrived. The error is ctx.Err() or a *fault.Error.
	Stream(ctx context.Context, r Rendered, emit func(Delta)) (Reply, error)
	// Count asks the provider for a request's exact size in tokens, without
	// running the model. It fails with BadRequest when Info().Counting is empty.
	Count(ctx context.Context, r Rendered) (int, error)
	// Split gives the prompt as the model reads it, template included, without
	// running the model. It fails with BadRequest unless Info().Counting is CountLocal.
	Split(ctx context.Context, r Rendered) ([]Piece, error)
}

// Info is what is known about a model.
type Info struct {
	// Name is provider/model.
	Name string `json:"name"`
	// Window is the context window in tokens, or 0 when unknown.
	Window int `json:"window"`
	// MaxOutput is the output limit that requests ask for, or 0 for the provider's own.
	MaxOutput int `json:"maxOutput"`
	// NoTools is set when the model is known to be unable to call tools.
	NoTools bool `json:"noTools"`
	// NoCallIDs is set when the format does not need tool calls to have ids.
	NoCallIDs bool `json:"-"`
	// Price is absent when unknown.
	Price *Price `json:"price,omitempty"`

	// Images is set when the model is known to see pictures.
	Images bool `json:"images,omitempty"`
	// Efforts are the values of effort that it takes, weakest first.
	Efforts []string `json:"efforts,omitempty"`
	// MaxTemperature is the highest temperature that it takes, or 0 if it takes none.
	MaxTemperature float64 `json:"maxTemperature,omitempty"`
	// OutputLimit is the highest output limit that it takes, or 0 when unknown.
	OutputLimit int      `json:"outputLimit,omitempty"`
	Counting    Counting `json:"counting,omitempty" jsonschema:"enum=remote,enum=local"`
	// Cache is absent when nothing is known of the provider's cache.
	Cache *Cache `json:"cache,omitempty"`
	// Notice warns of something, such as the model's retirement.
	Notice string `json:"notice,omitempty"`
}

// Counting says whether a request can be counted exactly.
type Counting string

// The kinds of counting.
const (
	// CountRemote sends the request to a provider, so it is done only when the person asks.
	CountRemote Counting = "remote"
	// CountLocal asks a tokenizer on the person's own server, which is quick and free.
	CountLocal Counting = "local"
)

// Cache describes how a provider reuses the start of an earlier request.
type Cache struct {
	// Marked caches reach only to a point that an earlier request marked: the
	// end of its instructions, or its own end. Others reach to any point.
	Marked bool `json:"marked,omitempty"`
	// MinTokens is the shortest start that is cached.
	MinTokens int `json:"minTokens,omitempty"`
	// Seconds is how long an unused entry lasts, or 0 when there is no known limit.
	Seconds int `json:"seconds,omitempty"`
	// LastOnly caches hold a single request, as a local server's does.
	LastOnly bool `json:"lastOnly,omitempty"`
	// Unreported caches work, but usage never shows them.
	Unreported bool `json:"unreported,omitempty"`
}

// Price is in US dollars for a million tokens.
type Price struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
	// CacheUnknown says that CacheRead only stands in, at the price of Input.
	CacheUnknown bool `json:"cacheUnknown,omitempty"`
}

// Of is what a call with that usage costs, in US dollars.
func (p Price) Of(u session.Usage) float64 {
	return (float64(u.InputTokens)*p.Input + float64(u.OutputTokens)*p.Output +
		float64(u.CacheReadTokens)*p.CacheRead + float64(u.CacheWriteTokens)*p.CacheWrite) / 1e6
}

// Endpoint is enough to repeat a call by hand.
type Endpoint struct {
	URL     string   `json:"url"`
	Headers []Header `json:"headers"`
}

// Header is one request header. When KeyVariable is set, the real value is
// Value followed by the key, which a shell would take from that variable.
type Header struct {
	Name        string `json:"name"`
	Value       string `json:"value"`
	KeyVariable string `json:"keyVariable,omitempty"`
}

// Reply is what a call produced.
type Reply struct {
	// Parts are reasoning, text and calls, in the model's order. A call's Text
	// is its arguments as they arrived, which need not be valid JSON.
	Parts []Part
	// FinishReason is the provider's own word, such as "end_turn".
	FinishReason string
	// Truncated is set when an output limit cut the reply short.
	Truncated bool
	// Usage is nil when the provider reported none.
	Usage *session.Usage
	// Tokens spell the text, when the request Weighs them.
	Tokens []session.Token
}

// DeltaKind says what a delta holds.
type DeltaKind int

// The kinds of delta.
const (
	// DeltaText and DeltaReasoning carry more words in Text.
	DeltaText DeltaKind = iota
	DeltaReasoning
	// DeltaCall carries a whole tool call, with its arguments in Text.
	DeltaCall
	// DeltaRaw carries one event's data in Text, as the provider sent it.
	DeltaRaw
	// DeltaRetry says that an attempt failed before any output and that another
	// follows after Wait.
	DeltaRetry
	// DeltaQueued says in Text why the call has not been made yet, with its Place
	// in line or its Wait where those are known. An empty Text says that it has now.
	DeltaQueued
)

// Delta is one piece of news from a running call.
type Delta struct {
	Kind     DeltaKind
	Text     string
	ToolName string
	// Unsure marks text that may turn out to be reasoning. If it does, a
	// DeltaReasoning repeats all the text so far, with ReplacesText set.
	Unsure, ReplacesText bool
	// Err, Wait, Attempt and Attempts belong to DeltaRetry. Attempt counts the
	// retries from 1 up to Attempts.
	Err      error
	Wait     time.Duration
	Attempt  int
	Attempts int
	Place    int
}
