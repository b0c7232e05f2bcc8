package wire

import "glassbox/internal/core/session"

// KitContent is what a session can start from, or be given.
type KitContent struct {
	Instructions string    `json:"instructions"`
	Cards        []KitCard `json:"cards"`
	// Tools names the lab's own tools that are switched on. CustomTools are answered by hand, and are all on.
	Tools       []string          `json:"tools"`
	CustomTools []session.ToolDef `json:"customTools"`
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
