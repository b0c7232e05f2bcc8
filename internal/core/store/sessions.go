package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"glassbox/internal/core/session"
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
	words := strings.Fields(Fold(query))
	if slices.Sort(words); err != nil || len(words) == 0 {
		return all, err
	}
	return s.search(ctx, owner, all, slices.Compact(words))
}

// Title gives a session's, without reading its log.
func (s *Store) Title(ctx context.Context, sessionID string) (title string, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT title FROM sessions WHERE id = $1`, sessionID).Scan(&title)
	return title, notFound(err)
}
