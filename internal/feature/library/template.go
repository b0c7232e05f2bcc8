package library

import (
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/prompt"
)

const maxBlanks = 200

// blank is {{name}} or {{name=default}}. Other braces, such as those of a JSON example, are text, and so is \{{name}}.
var blank = lazy.Regexp(`(\\?)\{\{ *(\pL[\pL\pM\pN_ -]{0,39}?) *(?:=([^{}\n]*))?\}\}`)

func checkTemplate(text string) error {
	switch {
	case prompt.Blank(text):
		return fault.New(fault.BadRequest, "A template cannot be empty. Write its instructions first.")
	case len(text) > engine.MaxText:
		return fault.New(fault.TooLarge, "A template may hold at most %d MiB, as instructions may.", engine.MaxText>>20)
	case len(blank().FindAllStringIndex(text, maxBlanks+1)) > maxBlanks:
		return fault.New(fault.TooLarge, "A template may have at most %d blanks.", maxBlanks)
	}
	return nil
}

// readTemplate sets a template's parts and variables. A variable takes the first default that it is given.
func readTemplate(t *Template) {
	t.Parts, t.Variables = nil, nil
	text := func(words string) {
		if words != "" {
			t.Parts = append(t.Parts, TemplatePart{Text: words})
		}
	}
	done := 0
	for _, at := range blank().FindAllStringSubmatchIndex(t.Text, -1) {
		text(t.Text[done:at[0]])
		if done = at[1]; at[3] > at[2] {
			text(t.Text[at[3]:at[1]])
			continue
		}
		name := t.Text[at[4]:at[5]]
		t.Parts = append(t.Parts, TemplatePart{Variable: name})
		i := slices.IndexFunc(t.Variables, func(v TemplateVariable) bool { return v.Name == name })
		if i < 0 {
			i, t.Variables = len(t.Variables), append(t.Variables, TemplateVariable{Name: name})
		}
		if at[6] >= 0 && t.Variables[i].Default == "" {
			t.Variables[i].Default = strings.TrimSpace(t.Text[at[6]:at[7]])
		}
	}
	text(t.Text[done:])
}
