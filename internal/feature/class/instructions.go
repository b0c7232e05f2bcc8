package class

import (
	"bytes"
	"slices"

	"glassbox/internal/core/model"
)

// renderAfter renders a request whose instructions follow a class's, and gives the class's a span of their own.
func renderAfter(instructions string, m model.Model, r model.Request) (model.Rendered, error) {
	if instructions == "" {
		return m.Render(r)
	}
	lead, alone := instructions, r.Instructions == ""
	if !alone {
		lead += "\n\n"
	}
	r.Instructions = lead + r.Instructions
	out, err := m.Render(r)
	out.ClassInstructions = instructions
	i := slices.IndexFunc(out.Spans, func(s model.Span) bool { return s.Source == model.SourceInstructions })
	if i < 0 {
		return out, err
	}
	out.Spans = slices.Clone(out.Spans)
	both, escaped := out.Spans[i], new(model.Body).Escape(lead).Bytes()
	if at := bytes.Index(out.Body[both.Start:both.End], escaped); alone {
		out.Spans[i].Source = model.SourceClass
	} else if at >= 0 {
		out.Spans[i].Start += at + len(escaped)
		out.Spans = slices.Insert(out.Spans, i, model.Span{Source: model.SourceClass, Start: both.Start, End: out.Spans[i].Start})
	}
	return out, err
}
