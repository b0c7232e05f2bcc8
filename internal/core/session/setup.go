package session

import "encoding/json"

// Setup is everything but the cards that shapes a request. Each branch has
// its own. Its slices are replaced, never changed, so copies may share them.
type Setup struct {
	Instructions string `json:"instructions"`
	Settings
	// Base is the Seq of the RequestReceived that requests are made from, or 0 if they are Glassbox's own.
	Base int64 `json:"-"`
}

// Settings are the parts of a Setup other than the instructions.
type Settings struct {
	SelectedModel string   `json:"selectedModel"`
	EnabledTools  []string `json:"enabledTools"`
	// CustomTools are defined by the person and answered by hand.
	CustomTools []ToolDef `json:"customTools"`
	// ThroughTools makes one Continue go on until the model stops asking for tools.
	ThroughTools bool   `json:"throughTools"`
	Tuning       Tuning `json:"tuning"`
}

// Tuning is how a model is asked to answer. What is absent is left to the
// model, and what it does not accept is left out as a repair.
type Tuning struct {
	Effort      string   `json:"effort,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"`
	// MaxOutput limits the reply, in tokens.
	MaxOutput int `json:"maxOutput,omitempty"`
}

// Budget caps what a whole session may spend, over all its branches. Zero means no cap.
type Budget struct {
	USD    float64 `json:"usd,omitempty"`
	Tokens int     `json:"tokens,omitempty"`
}

// ToolDef is what a model is told about a tool.
type ToolDef struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is a JSON Schema for an object: the arguments.
	Schema json.RawMessage `json:"schema"`
}
