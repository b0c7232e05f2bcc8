package store

import (
	"context"
	"database/sql"

	"glassbox/internal/core/store/pg"
)

// News says where other processes may have written. It is only a hint, which can get lost.
type News = pg.News

// Bell has a value soon after there is News. On SQLite it never has, so ask at intervals too.
func (s *Store) Bell() <-chan struct{} {
	if !s.Remote() {
		return nil
	}
	return s.bell.Rung()
}

// News tells what has happened since the last call. Only one goroutine may ask.
func (s *Store) News(ctx context.Context) (News, error) {
	if s.Remote() {
		return s.bell.Take(), nil
	}
	before := s.version
	err := s.writer.QueryRowContext(ctx, `PRAGMA data_version`).Scan(&s.version)
	return News{Anywhere: s.version != before}, err
}

func (s *Store) ring(sessionID string) {
	if s.Remote() {
		s.bell.Ring(sessionID)
	}
}

// Heads gives the length of the log of each of these sessions that exists.
func (s *Store) Heads(ctx context.Context, sessionIDs []string) (map[string]int64, error) {
	rows, err := s.query(ctx, `SELECT id, seq FROM sessions WHERE id IN (`+s.listed+`)`, jsonList(sessionIDs))
	if err != nil {
		return nil, err
	}
	heads := make(map[string]int64, len(sessionIDs))
	_, err = scanAll(rows, func(rows *sql.Rows) (id string, err error) {
		var seq int64
		err = rows.Scan(&id, &seq)
		heads[id] = seq
		return id, err
	})
	return heads, err
}
