package server

import (
	"context"
	"slices"

	"glassbox/internal/core/check"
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
	texts []typedText
	// asTyped is all the texts before any check changed them.
	asTyped string
	// hidden is what hideDetails took out.
	hidden []wire.HiddenText
}

// typedText is one text, which a check may change.
type typedText struct {
	// place names it for people: "message", "guess".
	place string
	text  *string
	form  textForm
}

type textForm int

const (
	// prose is what someone says. It may be JSON, or hold a fenced block of code.
	prose textForm = iota
	// program is a cell's code.
	program
	// programData is what a program reads, or is expected to print.
	programData
)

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
	copied, putBack := copiedTexts(body)
	defer putBack()
	t.texts = slices.DeleteFunc(append(textsOf(body), copied...), func(t typedText) bool { return t.text == nil || *t.text == "" })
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
	from.hidden = t.hidden
	return nil
}

// copiedTexts are those of a body that are not held as strings. The function puts them back.
func copiedTexts(body any) (texts []typedText, putBack func()) {
	var tools []session.ToolDef
	var args check.Values
	switch b := body.(type) {
	case *wire.Command:
		tools = b.CustomTools
	case *wire.ContextKit:
		tools = b.CustomTools
	case *session.Guess:
		args = b.Check.Args
	case *wire.ExperimentAsk:
		args = b.Check.Args
	case *wire.WhyAsk:
		args = b.Check.Args
	}
	for _, tool := range tools {
		texts = append(texts, typedText{"tool", new(string(tool.Schema)), prose})
	}
	values := map[string]*string{}
	for name, value := range args {
		if text, ok := value.(string); ok {
			values[name], texts = &text, append(texts, typedText{"guess", &text, prose})
		}
	}
	return texts, func() {
		for i := range tools {
			if tools[i].Schema != nil {
				tools[i].Schema = []byte(*texts[i].text)
			}
		}
		for name, text := range values {
			args[name] = *text
		}
	}
}

func textsOf(body any) []typedText {
	switch b := body.(type) {
	case *wire.Command:
		content := "message"
		if b.Type == wire.CardEdit {
			content = "card"
		}
		return append(toolTexts(b.CustomTools),
			typedText{content, b.Content, prose}, typedText{"instructions", b.Instructions, prose}, typedText{"name", &b.Name, prose},
			typedText{"result", (*string)(b.Result), prose}, typedText{"reason", &b.Reason, prose},
			typedText{"code", b.Code, program}, typedText{"guess", &b.Prediction, programData})
	case *wire.Rename:
		return []typedText{{"name", &b.Title, prose}}
	case *engine.Document:
		return []typedText{{"file name", &b.Name, prose}, {"attachment", &b.Content, prose}}
	case *session.Guess:
		return append(checkTexts("guess", &b.Check), typedText{"guess", &b.Text, prose})
	case *wire.ExperimentAsk:
		return append(checkTexts("experiment", &b.Check), typedText{"experiment", &b.Contains, prose})
	case *wire.WhyAsk:
		return append(checkTexts("experiment", &b.Check), typedText{"experiment", &b.Contains, prose})
	case *wire.Template:
		return []typedText{{"name", &b.Name, prose}, {"description", &b.Description, prose}, {"template", &b.Text, prose}}
	case *wire.ContextKit:
		texts := append(toolTexts(b.CustomTools),
			typedText{"name", &b.Name, prose}, typedText{"description", &b.Description, prose}, typedText{"instructions", &b.Instructions, prose})
		for i := range b.Cards {
			texts = append(texts, typedText{"card", &b.Cards[i].Content, prose}, typedText{"file name", &b.Cards[i].Name, prose})
		}
		return texts
	}
	panic("server: textsOf does not know this body")
}

func toolTexts(tools []session.ToolDef) (texts []typedText) {
	for i := range tools {
		texts = append(texts, typedText{"tool", &tools[i].Description, prose})
	}
	return texts
}

func checkTexts(place string, c *check.Check) []typedText {
	texts := []typedText{{place, &c.Matches, prose}}
	for _, words := range [][]string{c.Says, c.Omits, c.ArgsSay} {
		for i := range words {
			texts = append(texts, typedText{place, &words[i], prose})
		}
	}
	return texts
}
