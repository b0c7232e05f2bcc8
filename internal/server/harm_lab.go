package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/safety/harm"
)

// screenTyped is the first of typedChecks, so that a flag has the words as they were typed, whatever else would refuse them.
func (s *Server) screenTyped(ctx context.Context, t *typed) error {
	t.asTyped = t.joined()
	if len(harm.Screen(t.asTyped)) == 0 {
		return nil // nearly always, and then the place need not be looked up
	}
	found, err := s.gate.Screen(ctx, t.learner, s.placeOf(ctx, t), t.asTyped)
	return refusal(t.learner, found, err)
}

// judgeTyped follows the check that hides personal details, so that a class's judge is sent none.
func (s *Server) judgeTyped(ctx context.Context, t *typed) error {
	if t.learner.Class.Judge == "" {
		return nil
	}
	found, err := s.gate.Judge(ctx, t.learner, s.placeOf(ctx, t), t.asTyped, t.joined())
	return refusal(t.learner, found, err)
}

// refusal answers flagged words with the class's help message.
func refusal(l class.Learner, found []harm.Finding, err error) error {
	if err == nil && len(found) > 0 {
		return l.Class.Help()
	}
	return err
}

// joined has each text once, since a guess brings its words both as a check and as a sentence.
func (t *typed) joined() string {
	var texts []string
	seen := map[string]bool{}
	for _, one := range t.texts {
		if !seen[*one.Text] {
			texts, seen[*one.Text] = append(texts, *one.Text), true
		}
	}
	return strings.Join(texts, "\n\n")
}

func (s *Server) placeOf(ctx context.Context, t *typed) class.Place {
	what, where := t.texts[len(t.texts)-1].Place, "the lab"
	if t.sessionID == "" {
		what, where = "entry", "their library"
	} else {
		_ = s.inOwn(ctx, cmp.Or(t.by.grant.Host, t.by.name), t.sessionID, func(session *engine.Session) error {
			status, err := s.lessons.Status(ctx, session)
			if err == nil {
				where = fmt.Sprintf("the lesson “%s”", status.Title)
			}
			return err
		}) // any other session is in the lab
	}
	whose := "Their"
	if t.by.name != t.learner.Name {
		whose = "A guest’s"
	}
	saves := slices.ContainsFunc(t.texts, func(one wire.TypedText) bool { return one.Place == "instructions" })
	return class.Place{Name: fmt.Sprintf("%s %s in %s", whose, what, where), SessionID: t.sessionID, Draft: saves}
}
