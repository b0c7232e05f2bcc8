package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"glassbox/internal/core/session"
)

// search keeps the sessions that hold every word. It reads the owner's text once, however many words there are.
//
// It has no index. One would keep deleted words, add to every step's commit, and miss parts of words and Chinese.
func (s *Store) search(ctx context.Context, owner string, all []Summary, words []string) ([]Summary, error) {
	leave, err := s.searches.Wait(ctx, owner) // one person cannot take every connection
	if err != nil {
		return nil, err
	}
	defer leave()
	missing := map[string][]string{}
	for _, m := range all {
		title := Fold(m.Title)
		missing[m.ID] = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(title, word) })
	}
	_, err = collect(ctx, s.reader, func(rows *sql.Rows) (_ struct{}, err error) {
		var id, text string
		err = rows.Scan(&id, &text)
		missing[id] = slices.DeleteFunc(missing[id], func(word string) bool { return strings.Contains(text, word) })
		return struct{}{}, err
	}, `SELECT s.id, e.words FROM sessions s JOIN events e ON e.session_id = s.id
		WHERE s.owner = $1 AND e.type IN ('card.added', 'card.edited', 'step.finished') AND octet_length(e.words) > 0`, owner)
	return slices.DeleteFunc(all, func(m Summary) bool { return len(missing[m.ID]) > 0 }), err
}

func searchWords(body session.Body) string {
	var cards []session.Card
	switch e := body.(type) {
	case *session.CardAdded:
		cards = []session.Card{e.Card}
	case *session.CardEdited:
		cards = []session.Card{e.Card}
	case *session.StepFinished:
		cards = e.Cards
	}
	var words []string
	for _, c := range cards {
		switch c.Type {
		case session.User, session.Assistant:
			words = append(words, c.Content)
		case session.Document:
			words = append(words, c.Metadata.FileName)
		}
	}
	return Fold(strings.Join(words, "\n"))
}

// Fold makes text comparable across case and Unicode forms, which SQLite does only for ASCII.
func Fold(text string) string {
	return cases.Fold().String(norm.NFKC.String(strings.ReplaceAll(text, "\x00", " ")))
}
