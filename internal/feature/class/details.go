package class

import (
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/safety/details"
	"glassbox/internal/server"
)

// maxSeen bounds how much of a session is read for the names that it holds, in bytes.
const maxSeen = 256 << 10

// hideDetails is the check that takes personal details out of what was typed.
func (s *School) hideDetails(t *typed) (err error) {
	texts := make([]details.Text, len(t.texts))
	for i, text := range t.texts {
		texts[i] = details.Text{Place: text.Place, Text: text.Text, Form: formOf(text)}
	}
	t.hidden, err = s.details.Hide(t.Context(), t.learner.Name, texts, func() ([]string, []string, error) { return s.setting(t) })
	if err != nil || len(t.hidden) == 0 {
		return err
	}
	return s.Records.Sweep(t.Context(), t.learner.Name)
}

func formOf(text wire.TypedText) details.Form {
	switch text.Form {
	case wire.ProgramData:
		return details.Data
	case wire.Program:
		return max(details.CodeForm(text.Language), details.Python)
	case wire.FileName:
		return details.FileName
	}
	return details.CodeForm(text.Language)
}

// setting gives the teacher's question and the session's lesson, and then what the session holds already.
func (s *School) setting(t *typed) (given, seen []string, err error) {
	given = []string{t.learner.Class.Question}
	if t.Session == nil {
		return given, nil, nil
	}
	t.Session.Read(func(v engine.View) { seen = textsAtHand(v.Session, t.body) })
	lesson, err := s.lessons.Words(t.Context(), t.Session)
	return append(given, lesson...), seen, err
}

// textsAtHand gives the card that is being edited, the instructions and the latest cards. A
// program's names are left out, since no guess was made at them.
func textsAtHand(s *session.Session, body wire.Typed) (texts []string) {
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

// CheckImport implements server.Classes.
func (s *School) CheckImport(c *server.Call, file []byte) error {
	if !c.Visitor.InClass() {
		return nil
	}
	l := LearnerOf(c.Visitor.Learner)
	if err := s.server.Engine.Fits(c.Context(), l.Name, "", func() int { return len(file) }); err != nil {
		return err
	}
	return s.details.CheckImport(c.Context(), l.Name, file, []string{l.Class.Question})
}

func (s *School) keepStudied(c *server.Call, studied Studied) (server.None, error) {
	if !c.Visitor.InClass() {
		return server.None{}, fault.New(fault.Forbidden, "Only a class's learner can say what they are studying. In their session, ask them to.")
	}
	kept, err := s.details.Keep(c.Context(), c.Visitor.Name, studied.Name)
	if err == nil && !kept {
		err = fault.New(fault.BadRequest, "That stays hidden. Only a name or a school can be brought back, and not one that your teacher hid.")
	}
	return server.None{}, err
}

func (s *School) encrypt(c *server.Call, body Encrypted) (Encrypted, error) {
	if body.Encrypted == "" {
		return Encrypted{Encrypted: s.details.Encrypt(c.Visitor.Name, body.Text)}, nil
	}
	text, err := s.details.Decrypt(c.Visitor.Name, body.Encrypted)
	return Encrypted{Text: text}, err
}
