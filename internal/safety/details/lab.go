package details

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"glassbox/internal/core/wire"
	"glassbox/internal/safety/redact"
)

// maxTold limits how many removals from one text its writer is told of. All are made, and each shows as its placeholder.
const maxTold = 200

// Text is one that a learner typed. Place names it for them.
type Text struct {
	Place string
	Text  *string
	Form  Form
}

// Setting gives what a teacher or a lesson wrote, and other text at hand, as redact.Options has them.
type Setting func() (given, seen []string, err error)

// Hide changes the texts in place, remembers what it caught, and says what went. It asks for the setting only if something might.
func (s Service) Hide(ctx context.Context, learner string, texts []Text, setting Setting) ([]wire.HiddenText, error) {
	memory, err := s.Load(ctx, learner)
	if err != nil {
		return nil, err
	}
	var fields []redact.Field
	var pieces []piece
	var textOf []int
	for i, t := range texts {
		for _, p := range piecesOf(*t.Text, t.Form) {
			text := (*t.Text)[p.from:p.to]
			if t.Form == FileName {
				text = strings.ReplaceAll(text, "_", " ")
			}
			fields = append(fields, redact.Field{Name: strconv.Itoa(len(fields)), Text: text, CuesOnly: p.cuesOnly})
			pieces, textOf = append(pieces, p), append(textOf, i)
		}
	}
	options := redact.Options{Memory: memory}
	if len(redact.Record(fields, options).Findings) == 0 {
		return nil, nil
	}
	if options.Given, options.Seen, err = setting(); err != nil {
		return nil, err
	}
	result := redact.Record(fields, options)
	memory.Learn(result)
	if err := s.Save(ctx, learner, memory); err != nil {
		return nil, err
	}

	found := make([][]redact.Finding, len(texts))
	for _, f := range result.Findings {
		n, _ := strconv.Atoi(f.Field)
		f.Start, f.End = f.Start+pieces[n].from, f.End+pieces[n].from
		found[textOf[n]] = append(found[textOf[n]], f)
	}
	var hidden []wire.HiddenText
	for i, t := range texts {
		if len(found[i]) > 0 {
			hidden = append(hidden, t.remove(found[i]))
		}
	}
	return hidden, nil
}

// remove takes findings that are in order.
func (t Text) remove(found []redact.Finding) wire.HiddenText {
	hidden := wire.HiddenText{Place: t.Place}
	var out strings.Builder
	done := 0
	write := func(text string) {
		out.WriteString(text)
		for _, r := range text {
			hidden.Length += utf16.RuneLen(r)
		}
	}
	for _, f := range found {
		write((*t.Text)[done:f.Start])
		hidden.Details = append(hidden.Details, wire.HiddenDetail{Kind: string(f.Kind), Text: f.Text, At: hidden.Length, CanKeep: f.Keepable, Guessed: f.Guessed})
		write(f.Kind.Placeholder())
		done = f.End
	}
	write((*t.Text)[done:])
	*t.Text, hidden.Details = out.String(), slices.Clip(hidden.Details[:min(len(found), maxTold)])
	return hidden
}

// Keep remembers that a learner is studying a name, and reports false if a teacher hid it or it is no name.
func (s Service) Keep(ctx context.Context, learner, name string) (kept bool, err error) {
	memory, err := s.Load(ctx, learner)
	if err != nil {
		return false, err
	}
	return memory.Keep(name, false), s.Save(ctx, learner, memory)
}
