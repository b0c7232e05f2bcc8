package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"
)

// chunksKept is how long an ended take's chunks wait for followers.
const chunksKept = 30 * time.Second

// Chunks is a part of a running take's stream, for other processes. Parts may overlap.
type Chunks struct {
	SessionID string
	// Take is the seq that started the take, and Since counts its frames before these.
	Take   int64
	Since  int
	Frames []json.RawMessage
}

// PutChunks stores parts of many streams at once. Unlike other writes it may not outlive a crash.
func (s *Store) PutChunks(ctx context.Context, parts []Chunks) error {
	err := s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if s.Remote() {
			if _, err := tx.ExecContext(ctx, `SET LOCAL synchronous_commit = off`); err != nil {
				return err
			}
		}
		for _, part := range parts {
			if err := s.insertChunks(ctx, tx, part); err != nil {
				return err
			}
		}
		return nil
	})
	for _, part := range parts {
		s.ring(part.SessionID)
	}
	return err
}

func (s *Store) insertChunks(ctx context.Context, tx *sql.Tx, c Chunks) error {
	data, err := pack(c.Frames)
	if err != nil || data == nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO chunks SELECT id, $2, $3, $4, `+s.now+`, $5 FROM sessions WHERE id = $1
		ON CONFLICT (session_id, take, upto) DO UPDATE SET since = excluded.since, data = excluded.data WHERE excluded.since < chunks.since`,
		c.SessionID, c.Take, c.Since, c.Since+len(c.Frames), data)
	return err
}

// Chunks returns a take's frames after the first few, in order and up to any gap.
func (s *Store) Chunks(ctx context.Context, sessionID string, take int64, after int) ([]json.RawMessage, error) {
	parts, err := collect(ctx, s.reader, func(rows *sql.Rows) (c Chunks, err error) {
		var data []byte
		if err = rows.Scan(&c.Since, &data); err == nil {
			c.Frames, err = unpack(data)
		}
		return c, err
	}, `SELECT since, data FROM chunks WHERE session_id = $1 AND take = $2 AND upto > $3 ORDER BY upto`, sessionID, take, after)
	var frames []json.RawMessage
	for _, part := range parts {
		if known := after + len(frames) - part.Since; known >= 0 {
			frames = append(frames, part.Frames[known:]...)
		}
	}
	return frames, err
}

// SweepChunks removes old chunks, but for the last take of a session whose step is running.
func (s *Store) SweepChunks(ctx context.Context) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM chunks WHERE at < `+s.now+` - $1 AND (session_id, take) NOT IN
			(SELECT session_id, max(take) FROM chunks JOIN leases USING (session_id) WHERE work = '' GROUP BY session_id)`, chunksKept.Milliseconds())
		return err
	})
}
