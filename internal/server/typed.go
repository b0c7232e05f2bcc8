package server

import (
	"context"
	"slices"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
)

// typed is what one command or request of the lab brings from a class's learner, or from a guest in a learner's session.
type typed struct {
	by visitor
	// learner is by's own Learner, or a guest's host.
	learner class.Learner
	// sessionID is empty for what goes to no session, such as a template.
	sessionID string
	// body is a pointer to the command or the request's body, and texts point into it.
	body  any
	texts []wire.TypedText
	// asTyped is all the texts before any check changed them.
	asTyped string
	// hidden is what hideDetails took out.
	hidden []wire.HiddenText
}

// typedChecks run in order on all that a learner types in the lab, before any
// of it is stored or sent. An error refuses the command or the request.
func (s *Server) typedChecks() []func(context.Context, *typed) error {
	return []func(context.Context, *typed) error{s.screenTyped, s.hideDetails, s.judgeTyped, s.keepToLesson}
}

// typist carries a request's visitor to checkTyped.
type typist struct {
	server    *Server
	visitor   visitor
	sessionID string
	// hidden is what the visitor has yet to be told was taken out.
	hidden []wire.HiddenText
}

type typistKey struct{}

func (t *typist) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, typistKey{}, t)
}

// checkTyped is the one way in for a learner's text in the lab. It changes body, whose type textsOf must know, in place.
func checkTyped(ctx context.Context, body any) (err error) {
	from := ctx.Value(typistKey{}).(*typist)
	s, v := from.server, from.visitor
	t := &typed{by: v, learner: v.Learner, sessionID: from.sessionID, body: body}
	t.texts = slices.DeleteFunc(textsOf(body), func(t wire.TypedText) bool { return t.Text == nil || *t.Text == "" })
	if len(t.texts) == 0 || v.payer() == Owner {
		return nil
	}
	if v.payer() != v.name {
		t.learner, err = s.classes.Learner(ctx, v.payer())
	}
	if err != nil || t.learner.ClassID == "" {
		return err
	}
	for _, check := range s.typedChecks() {
		if err := check(ctx, t); err != nil {
			return err
		}
	}
	for _, text := range t.texts {
		if text.Save != nil {
			text.Save()
		}
	}
	from.hidden = t.hidden
	return nil
}

func textsOf(body any) []wire.TypedText {
	switch b := body.(type) {
	case wire.Typed:
		return b.Texts()
	case wire.Command:
		return nil
	case *wire.Rename:
		return []wire.TypedText{{Place: "name", Text: &b.Title}}
	case *engine.Document:
		return []wire.TypedText{{Place: "file name", Text: &b.Name}, {Place: "attachment", Text: &b.Content}}
	case *session.Guess:
		return append(wire.CheckTexts("guess", &b.Check), wire.TypedText{Place: "guess", Text: &b.Text})
	case *wire.ExperimentAsk:
		return append(wire.CheckTexts("experiment", &b.Check), wire.TypedText{Place: "experiment", Text: &b.Contains})
	case *wire.WhyAsk:
		return append(wire.CheckTexts("experiment", &b.Check), wire.TypedText{Place: "experiment", Text: &b.Contains})
	case *wire.Template:
		return []wire.TypedText{{Place: "name", Text: &b.Name}, {Place: "description", Text: &b.Description}, {Place: "template", Text: &b.Text}}
	case *wire.ContextKit:
		texts := append(wire.ToolTexts(b.CustomTools),
			wire.TypedText{Place: "name", Text: &b.Name}, wire.TypedText{Place: "description", Text: &b.Description}, wire.TypedText{Place: "instructions", Text: &b.Instructions})
		for i := range b.Cards {
			texts = append(texts, wire.TypedText{Place: "card", Text: &b.Cards[i].Content}, wire.TypedText{Place: "file name", Text: &b.Cards[i].Name})
		}
		return texts
	}
	panic("server: textsOf does not know this body")
}
