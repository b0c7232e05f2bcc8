package library

import "glassbox/internal/core/wire"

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
	wire.KitContent
}

// KitRef is the body of POST /api/sessions/{id}/kit.
type KitRef struct {
	KitID string `json:"kitId"`
}

func (e *LibraryEntry) texts() []wire.TypedText {
	return []wire.TypedText{{Place: "name", Text: &e.Name}, {Place: "description", Text: &e.Description}}
}

// Texts implements wire.Typed.
func (t *Template) Texts() []wire.TypedText {
	return append(t.texts(), wire.TypedText{Place: "template", Text: &t.Text})
}

// Texts implements wire.Typed.
func (k *ContextKit) Texts() []wire.TypedText {
	texts := append(append(wire.ToolTexts(k.CustomTools), k.texts()...), wire.TypedText{Place: "instructions", Text: &k.Instructions})
	for i := range k.PretendTools {
		p := &k.PretendTools[i]
		all := []*string{&p.Description, &p.Schema, &p.Asks}
		for n := range p.Results {
			all = append(all, &p.Results[n].When, &p.Results[n].Text)
		}
		for _, text := range all {
			texts = append(texts, wire.TypedText{Place: "tool", Text: text})
		}
	}
	for i := range k.Cards {
		texts = append(texts, wire.TypedText{Place: "card", Text: &k.Cards[i].Content}, wire.TypedText{Place: "file name", Text: &k.Cards[i].Name})
	}
	return texts
}
