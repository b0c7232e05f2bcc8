package server

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"path"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/safety/details"
)

// maxSeen bounds how much of a session is read for the names that it holds, in bytes.
const maxSeen = 256 << 10

// hideDetails is the check that takes personal details out of what was typed.
func (s *Server) hideDetails(ctx context.Context, t *typed) (err error) {
	texts := make([]details.Text, len(t.texts))
	for i, text := range t.texts {
		texts[i] = details.Text{Place: text.Place, Text: text.Text, Form: t.formOf(text)}
	}
	t.hidden, err = s.details.Hide(ctx, t.learner.Name, texts, func() ([]string, []string, error) { return s.setting(ctx, t) })
	return err
}

func (t *typed) formOf(text wire.TypedText) details.Form {
	doc, _ := t.body.(*engine.Document)
	switch {
	case text.Form == wire.ProgramData:
		return details.Data
	case text.Form == wire.Program:
		return max(details.CodeForm(text.Language), details.Python)
	case doc != nil && text.Text == &doc.Name:
		return details.FileName
	case doc != nil:
		return details.CodeForm(strings.TrimPrefix(path.Ext(doc.Name), "."))
	}
	return details.Prose
}

// setting gives the teacher's question and the session's lesson, and then what the session holds already.
func (s *Server) setting(ctx context.Context, t *typed) (given, seen []string, err error) {
	given = []string{t.learner.Class.Question}
	if t.sessionID == "" {
		return given, nil, nil
	}
	host := t.by.name
	if t.by.grant.Access != "" {
		host = t.by.grant.Host
	}
	in, err := s.Engine.Open(ctx, host, t.sessionID)
	if err != nil {
		return nil, nil, err
	}
	defer in.Release()
	in.Read(func(v engine.View) { seen = textsAtHand(v.Session, t.body) })
	lesson, err := s.lessons.Words(ctx, in)
	return append(given, lesson...), seen, err
}

// textsAtHand gives the card that is being edited, the instructions and the latest cards. A
// program's names are left out, since no guess was made at them.
func textsAtHand(s *session.Session, body any) (texts []string) {
	if cmd, ok := body.(*engine.CardEdit); ok && s.Cards[cmd.CardID] != nil {
		texts = append(texts, s.Cards[cmd.CardID].Content)
	}
	texts = append(texts, s.Active.Setup.Instructions)
	for i, room := len(s.Active.Context)-1, maxSeen; i >= 0 && room > 0; i-- {
		if c := s.Cards[s.Active.Context[i]]; c.Type != session.Cell && c.Type != session.User {
			texts = append(texts, c.Content[:min(room, len(c.Content))])
			room -= len(c.Content)
		}
	}
	return texts
}

// toldResponse adds what was hidden to the JSON object that answers a request.
type toldResponse struct {
	http.ResponseWriter
	from *typist
}

func (w toldResponse) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w toldResponse) Write(body []byte) (int, error) {
	if len(w.from.hidden) == 0 || !bytes.HasPrefix(body, []byte(`{"`)) {
		return w.ResponseWriter.Write(body)
	}
	told, _ := json.Marshal(wire.DetailsHidden{HiddenDetails: w.from.hidden}) // strings and numbers always encode
	w.from.hidden, told[len(told)-1] = nil, ','
	_, err := w.ResponseWriter.Write(append(told, body[1:]...))
	return len(body), err
}

func (s *Server) keepStudied(w http.ResponseWriter, r *http.Request, v visitor) error {
	var studied wire.Studied
	if err := readJSON(w, r, &studied); err != nil {
		return err
	}
	if !v.inClass() {
		return fault.New(fault.Forbidden, "Only a class's learner can say what they are studying. In their session, ask them to.")
	}
	kept, err := s.details.Keep(r.Context(), v.name, studied.Name)
	if err == nil && !kept {
		err = fault.New(fault.BadRequest, "That stays hidden. Only a name or a school can be brought back, and not one that your teacher hid.")
	}
	return sendDone(w, err)
}

func (s *Server) seal(w http.ResponseWriter, r *http.Request, v visitor) error {
	var body wire.Sealed
	if err := readJSON(w, r, &body); err != nil {
		return err
	}
	if body.Sealed == "" {
		return sendOK(w, wire.Sealed{Sealed: s.details.Seal(v.name, body.Text)})
	}
	text, err := s.details.Unseal(v.name, body.Sealed)
	return answer(w, wire.Sealed{Text: text}, err)
}

// forgetIfNoWork ends a learner's memory with the last of their work.
func (s *Server) forgetIfNoWork(ctx context.Context, name string) error {
	if name == Owner {
		return nil
	}
	sessions, err := s.Engine.List(ctx, name, "")
	if err != nil || len(sessions) > 0 {
		return err
	}
	if has, err := s.research.HasWork(ctx, name); err != nil || has {
		return err
	}
	return s.details.Forget(ctx, name)
}

// classQuestion is empty for a class that is gone.
func (s *Server) classQuestion(ctx context.Context, classID string) (string, error) {
	c, err := s.classes.Get(ctx, classID)
	if fault.Is(err, fault.NotFound) {
		return "", nil
	}
	return c.Question, err
}
