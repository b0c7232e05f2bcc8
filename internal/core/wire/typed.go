package wire

import (
	"glassbox/internal/core/session"
)

// Typed is a pointer to a command or a request's body that holds what a person typed. A class checks each such text before it is stored or sent.
type Typed interface {
	Texts() []TypedText
}

// TypedText is one text, which a check may change.
type TypedText struct {
	// Place names it for people: "message", "guess".
	Place string
	// Text is nil or empty if it was not given.
	Text *string
	Form TextForm
	// Language is a Program's, or the extension of the file that Prose came from.
	Language string
	// Save, if set, puts a changed Text back into a body that does not hold it as a string.
	Save func()
}

// TextForm says how a text is read.
type TextForm int

// The forms of text.
const (
	// Prose is what someone says. It may be JSON, or hold a fenced block of code.
	Prose TextForm = iota
	// Program is a cell's code.
	Program
	// ProgramData is what a program reads, or is expected to print.
	ProgramData
	// FileName keeps its extension.
	FileName
)

// ToolTexts are the texts of tools that a person defined.
func ToolTexts(tools []session.ToolDef) (texts []TypedText) {
	for i := range tools {
		tool := &tools[i]
		if texts = append(texts, TypedText{Place: "tool", Text: &tool.Description}); tool.Schema != nil {
			schema := string(tool.Schema)
			texts = append(texts, TypedText{Place: "tool", Text: &schema, Save: func() { tool.Schema = []byte(schema) }})
		}
	}
	return texts
}
