package wire

import "glassbox/internal/core/session"

// Library answers GET /api/library: the visitor's own entries, last saved first, and then the built-in ones.
type Library struct {
	Templates []Template   `json:"templates"`
	Kits      []ContextKit `json:"kits"`
}

// LibraryEntry is what templates and kits share. The server sets ID and BuiltIn.
type LibraryEntry struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	BuiltIn     bool   `json:"builtIn,omitempty"`
}

// Template is instructions with blanks, written {{name}} or {{name=default}}.
type Template struct {
	LibraryEntry
	Text string `json:"text"`
	// Parts and Variables are the server's reading of Text.
	Parts     []TemplatePart     `json:"parts,omitempty"`
	Variables []TemplateVariable `json:"variables,omitempty"`
}

// TemplatePart is fixed Text, or else the place of a Variable.
type TemplatePart struct {
	Text     string `json:"text,omitempty"`
	Variable string `json:"variable,omitempty"`
}

// TemplateVariable is a blank, however often it appears.
type TemplateVariable struct {
	Name    string `json:"name"`
	Default string `json:"default"`
}

// ContextKit is a saved KitContent.
type ContextKit struct {
	LibraryEntry
	KitContent
}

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

// KitRef is the body of POST /api/sessions/{id}/kit.
type KitRef struct {
	KitID string `json:"kitId"`
}
