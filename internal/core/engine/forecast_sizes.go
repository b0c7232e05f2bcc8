package engine

import (
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// itemiseLocked sizes all that the request holds or could be given, and leaves the
// rest of its total to the overhead. What a repair leaves out costs nothing.
func (s *Session) itemiseLocked(f *wire.Forecast, b *session.Branch, o estimate, info model.Info) {
	f.Sizes, f.Corrections = make(map[string]int, len(b.CardIDs)), map[string]int{}
	size := func(source string) {
		shape := s.shapeLocked(source, b.Setup, info)
		f.Sizes[source] = o.meter.Size(shape)
		if correction := o.meter.Correction(shape); correction != 0 {
			f.Corrections[source] = correction
		}
	}
	size(model.SourceInstructions)
	for _, def := range s.runtime.offered(b.Setup) {
		if f.Sizes[model.SourceTool+def.Name] = 0; !info.NoTools {
			size(model.SourceTool + def.Name)
		}
	}
	for _, id := range b.Context {
		f.Sizes[id] = 0
	}
	for _, id := range b.CardIDs {
		if _, inContext := f.Sizes[id]; !inContext {
			size(id)
		}
	}
	f.Overhead, f.FixedOverhead = f.Tokens, f.Tokens
	for _, item := range o.Items {
		if item.Source == model.SourceClass {
			f.Class = &wire.ClassCard{Text: s.estimates.class, Tokens: o.meter.Size(item.Shape), Rest: o.own}
			continue
		}
		size(item.Source)
		f.Overhead -= f.Sizes[item.Source]
		f.FixedOverhead -= f.Sizes[item.Source] + f.Corrections[item.Source]
	}
}

// sizeNewCards gives the cards in events the sizes that a forecast for that model will give them.
func sizeNewCards(modelName string, bodies []session.Body) {
	resize := func(c *session.Card) { prompt.TokenizerOf(modelName).Resize(c) }
	for _, body := range bodies {
		switch e := body.(type) {
		case *session.Created:
			modelName = e.Setup.SelectedModel
		case *session.CardAdded:
			resize(&e.Card)
		case *session.CardEdited:
			resize(&e.Card)
		case *session.ToolFinished:
			if resize(&e.Result); e.Whole != nil {
				resize(e.Whole)
			}
			for i := range e.Pictures {
				resize(&e.Pictures[i].Card)
			}
		case *session.StepFinished:
			for _, cards := range [][]session.Card{e.Cards, e.Offstage} {
				for i := range cards {
					resize(&cards[i])
				}
			}
		}
	}
}
