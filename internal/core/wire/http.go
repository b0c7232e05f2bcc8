package wire

import (
	"encoding/json"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// Failure is the body of every HTTP error.
type Failure struct {
	Error string     `json:"error"`
	Code  fault.Code `json:"code"`
}

// SessionList answers GET /api/sessions?q=WORDS, newest first.
type SessionList struct {
	Sessions []SessionSummary `json:"sessions"`
}

// SessionSummary is one row of the home page.
type SessionSummary struct {
	SessionID string       `json:"sessionId"`
	Kind      session.Kind `json:"kind" jsonschema:"enum=lab,enum=coding,enum=recording"`
	Title     string       `json:"title"`
	CreatedAt int64        `json:"createdAt"`
	UpdatedAt int64        `json:"updatedAt"`
	// Steps and Model describe the active branch.
	Steps int    `json:"steps"`
	Model string `json:"model"`
	// Workspace is a coding session's folder, and ParentID a sub-agent's parent.
	Workspace string `json:"workspace,omitempty"`
	ParentID  string `json:"parentId,omitempty"`
}

// Unused reports a coding session that was only opened, as an editor does unasked. People's lists leave it out.
func (s SessionSummary) Unused() bool {
	return s.Kind == session.Coding && s.Steps == 0 && s.Title == ""
}

// SessionRef answers POST /api/sessions.
type SessionRef struct {
	SessionID string `json:"sessionId"`
}

// Rename is the body of PATCH /api/sessions/{id}.
type Rename struct {
	Title string `json:"title"`
}

// RequestDetails answers …/request/details: a request's exact body and what
// is needed to read it. Spans count bytes of the body in UTF-8.
type RequestDetails struct {
	Model    string           `json:"model"`
	Body     string           `json:"body"`
	Spans    []model.Span     `json:"spans"`
	Repairs  []session.Repair `json:"repairs"`
	Endpoint model.Endpoint   `json:"endpoint"`
}

// Forecast answers GET /api/sessions/{id}/forecast, and POST …/count, which
// has the provider count the request first. It describes the next model call;
// when there is nothing to answer yet, that call without its new message.
type Forecast struct {
	// Seq is the state that it was made from.
	Seq   int64  `json:"seq"`
	Model string `json:"model"`
	// Sizes estimates tokens for every source: each card of the branch by id,
	// "instructions", and "tool:NAME" for each tool on offer. A size depends only on
	// the source's content and the model, but is 0 while a repair leaves it out.
	Sizes map[string]int `json:"sizes"`
	// Overhead is Tokens less the sizes of what the request holds: what the provider and
	// repairs add, and what the provider's counts show the sizes to miss. It may be negative.
	Overhead int `json:"overhead"`
	// Another arrangement's overhead is FixedOverhead plus the Corrections of what it holds. One of 0 is left out.
	FixedOverhead int            `json:"fixedOverhead"`
	Corrections   map[string]int `json:"corrections"`
	Tokens        int            `json:"tokens"`
	// Basis says what Tokens rests on: a guess from the text alone, the
	// same corrected by this model's reported usage, or a count of this very request.
	Basis   string                `json:"basis" jsonschema:"enum=guess,enum=corrected,enum=counted"`
	Cache   session.CacheForecast `json:"cache"`
	Repairs []session.Repair      `json:"repairs"`
	// Class is set when a class's instructions begin the request.
	Class *ClassCard `json:"class,omitempty"`
}

// ClassCard is a class's instructions in a request. Their size is part of its overhead.
type ClassCard struct {
	Text   string `json:"text"`
	Tokens int    `json:"tokens"`
	// Rest is the size of the request without them, which is what a lesson's limit counts.
	Rest int `json:"rest"`
}

// RawEvents answers GET /api/sessions/{id}/steps/{n}/raw: the provider's stream, an entry an event.
type RawEvents struct {
	Events []json.RawMessage `json:"events"`
}

// PromptTokens answers GET …/prompt and …/steps/{n}/prompt: the prompt as the model reads it.
type PromptTokens struct {
	Tokens []PromptToken `json:"tokens"`
}

// PromptToken is one token. Bytes that are only part of a character are written as \xNN.
type PromptToken struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
}
