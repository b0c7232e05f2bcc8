package wire

import "glassbox/internal/core/session"

// KitContent is what a session can start from, or be given.
type KitContent struct {
	Instructions string    `json:"instructions"`
	Cards        []KitCard `json:"cards"`
	// Tools names the lab's own tools that are switched on. CustomTools are answered by hand.
	Tools        []string          `json:"tools"`
	CustomTools  []session.ToolDef `json:"customTools"`
	PretendTools []PretendTool     `json:"pretendTools,omitempty"`
	// Off names the custom and pretend tools that start switched off.
	Off []string `json:"off,omitempty"`
	// Tuning and ThroughTools are for a session that starts from it. One that it is added to keeps its own.
	Tuning       session.Tuning `json:"tuning,omitzero"`
	ThroughTools bool           `json:"throughTools,omitempty"`
}

// PretendTool answers from a list, and touches nothing.
type PretendTool struct {
	Name        string `json:"name" toml:"name"`
	Description string `json:"description" toml:"description"`
	Schema      string `json:"schema" toml:"schema,omitempty"`
	// Asks, if set, is what the person is told when a call waits for their permission.
	Asks    string          `json:"asks,omitempty" toml:"asks,omitempty"`
	Results []PretendResult `json:"results" toml:"results"`
}

// PretendResult answers a call whose arguments have those words, or with none any call.
type PretendResult struct {
	When string `json:"when,omitempty" toml:"when,omitempty"`
	Text string `json:"text" toml:"text"`
}

// KitCard is a card that is in no session yet.
type KitCard struct {
	Type     session.CardType `json:"type" jsonschema:"enum=user,enum=assistant,enum=reasoning,enum=tool-call,enum=tool-result,enum=document,enum=summary,enum=reminder,enum=cell"`
	Content  string           `json:"content"`
	Offstage bool             `json:"offstage,omitempty"`
	// Name is a document's file name, the tool of a call or a result, or a reminder's author.
	Name string `json:"name,omitempty"`
	// CallID ties a result to the earliest call before it that has the same one and no result yet.
	CallID  string `json:"callId,omitempty"`
	IsError bool   `json:"isError,omitempty"`
	// Picture is the file of a document that is a picture.
	Picture []byte `json:"picture,omitempty"`
}
