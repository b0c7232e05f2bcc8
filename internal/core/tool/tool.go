// Package tool defines what the engine needs from a tool, and a registry of them.
package tool

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"glassbox/internal/core/session"
)

// Tool is something a model can ask to have run. Calls of one step run at the
// same time, so Run must be safe for concurrent use.
type Tool interface {
	Def() session.ToolDef
	// Run returns the text that the model will read. An error goes to the model
	// too, as a failed result, so it should say what to do differently.
	Run(ctx context.Context, call Call) (string, error)
}

// Call is one request to a tool.
type Call struct {
	// Args is a JSON object.
	Args json.RawMessage
	// Documents are the branch's document cards, offstage ones too, oldest
	// first. Of an edited document there is only the version in use.
	Documents []session.Card
	// SessionID is the session that made the call.
	SessionID string
	// Facts is for the tool to fill in, also when it fails. It is never nil.
	Facts *session.Facts
	// Pictures is what Show adds to. It is never nil.
	Pictures *[]Picture
	// Ask puts a question to the person and waits for the answer. It fails when the step is stopped.
	Ask func(session.Question) (session.Answered, error)
}

// Ordered is a Tool whose calls may change what others read. Such a call runs
// after every earlier call of its step, and before every later one.
type Ordered interface {
	InOrder(args json.RawMessage) bool
}

// Restricted is a Tool that not everyone may use. A new session of theirs has it switched off.
type Restricted interface {
	// Refusal is why the context's caller may not use it, or nil.
	Refusal(ctx context.Context) error
}

// Registry is a fixed set of tools, sorted by name.
type Registry []Tool

// NewRegistry sorts tools into a Registry.
func NewRegistry(tools ...Tool) Registry {
	return slices.SortedFunc(slices.Values(tools), func(a, b Tool) int {
		return strings.Compare(a.Def().Name, b.Def().Name)
	})
}

// Find returns the tool with that name, or nil.
func (r Registry) Find(name string) Tool {
	for _, t := range r {
		if t.Def().Name == name {
			return t
		}
	}
	return nil
}
