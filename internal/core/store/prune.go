package store

import (
	"context"
	"database/sql"
	"time"
)

// pruneBatch bounds how long one transaction keeps other writers waiting.
const pruneBatch = 500

// PruneRaw removes the provider streams of takes that started before a time. Their sessions stay whole.
func (s *Store) PruneRaw(ctx context.Context, before time.Time) error {
	const old = `SELECT r.session_id, r.seq FROM raw_events r JOIN events e ON e.session_id = r.session_id AND e.seq = r.seq WHERE e.at < $1 LIMIT $2`
	for {
		// Most often there are none, and looking takes no write lock.
		var due bool
		if err := s.reader.QueryRowContext(ctx, `SELECT EXISTS (`+old+`)`, before.UnixMilli(), 1).Scan(&due); err != nil || !due {
			return err
		}
		err := s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, `DELETE FROM raw_events WHERE (session_id, seq) IN (`+old+`)`, before.UnixMilli(), pruneBatch)
			return err
		})
		if err != nil {
			return err
		}
	}
}
