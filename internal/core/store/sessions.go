package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"glassbox/internal/core/session"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Summary describes a session without its log.
type Summary struct {
	ID        string
	Kind      session.Kind
	Title     string
	CreatedAt int64
	UpdatedAt int64
	Steps     int
	Model     string
	// Workspace is a coding session's folder, and ParentID a sub-agent's parent.
	Workspace, ParentID string
	Filing
}

// Filing says whose a session is.
type Filing struct {
	Owner string
	// Class is the one in which a learner began it, and whose teachers may read it. Empty means that it is private.
	Class string
}

// Filing is zero for a session that does not exist.
func (s *Store) Filing(ctx context.Context, sessionID string) (Filing, error) {
	found, err := s.summaries(ctx, `id = $1`, sessionID)
	if len(found) == 0 {
		return Filing{}, err
	}
	return found[0].Filing, err
}

func (s *Store) summaries(ctx context.Context, where string, arg any) ([]Summary, error) {
	return collect(ctx, s.reader, func(rows *sql.Rows) (m Summary, err error) {
		err = rows.Scan(&m.ID, &m.Kind, &m.Title, &m.CreatedAt, &m.UpdatedAt, &m.Steps, &m.Model, &m.Workspace, &m.ParentID, &m.Owner, &m.Class)
		return m, err
	}, `SELECT id, kind, title, created_at, updated_at, steps, model, coalesce(dir, ''), parent, owner, class
		FROM sessions LEFT JOIN workspaces ON session_id = id WHERE `+where+` ORDER BY created_at DESC, sessions.rowid DESC`, arg)
}

// ListByOwner returns the sessions of each of these owners, newest first.
func (s *Store) ListByOwner(ctx context.Context, owners []string) (map[string][]Summary, error) {
	all, err := s.summaries(ctx, `owner IN (`+s.listed+`)`, jsonList(owners))
	theirs := map[string][]Summary{}
	for _, m := range all {
		theirs[m.Owner] = append(theirs[m.Owner], m)
	}
	return theirs, err
}

// List returns the owner's sessions, newest first. Every word of query must be
// in a session's title, messages, answers or file names.
func (s *Store) List(ctx context.Context, owner, query string) ([]Summary, error) {
	all, err := s.summaries(ctx, `owner = $1`, owner)
	if err != nil {
		return nil, err
	}
	for word := range strings.FieldsSeq(Fold(query)) {
		ids, err := collect(ctx, s.reader, scanOne[string], `SELECT id FROM sessions s WHERE owner = $1 AND EXISTS (SELECT 1 FROM events WHERE session_id = s.id AND instr(words, $2) > 0)`, owner, word)
		if err != nil {
			return nil, err
		}
		slices.Sort(ids) // here, since PostgreSQL sorts by its locale
		all = slices.DeleteFunc(all, func(m Summary) bool {
			_, found := slices.BinarySearch(ids, m.ID)
			return !found && !strings.Contains(Fold(m.Title), word)
		})
	}
	return all, nil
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

// Title gives a session's, without reading its log.
func (s *Store) Title(ctx context.Context, sessionID string) (title string, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT title FROM sessions WHERE id = $1`, sessionID).Scan(&title)
	return title, notFound(err)
}

// Delete removes a session for good, or gives ErrNotFound.
func (s *Store) Delete(ctx context.Context, sessionID string) error {
	err := s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, `DELETE FROM sessions WHERE id = $1`, sessionID)
		return affected(result, err, ErrNotFound)
	})
	if err == nil {
		// Its text lingers in the write-ahead log until a checkpoint. If a
		// reader holds this one up, a later one does the job.
		_ = s.Purge(ctx)
		s.ring(sessionID)
	}
	return err
}
