package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"glassbox/internal/base/fault"
)

const (
	// reserveSize is the disk space that is kept for deleting on a full disk. To blank a row, SQLite first logs as much again.
	reserveSize = 24 << 20
	// purgeWait is how long Purge waits for readers.
	purgeWait = 3 * time.Second
)

// Delete removes a session for good, or gives ErrNotFound.
func (s *Store) Delete(ctx context.Context, sessionID string) error {
	err := s.change(ctx, `DELETE FROM sessions WHERE id = $1`, sessionID)
	if failedWith(err, sqlite3.SQLITE_FULL) || failedWith(err, sqlite3.SQLITE_IOERR) {
		_ = os.Remove(s.reserve) // without one, the log's own space may do
		s.checkpoint(ctx)
		// From this commit on it is nobody's and cannot be read. Tidy finishes what a crash leaves.
		err = s.change(ctx, `UPDATE sessions SET seq = -1, owner = '', class = '', title = '' WHERE id = $1`, sessionID)
		if err == nil {
			_ = s.deleteInParts(ctx, sessionID)
			s.lingers.Store(true)
		}
	}
	if err == nil {
		s.checkpoint(ctx)
		s.ring(sessionID)
	}
	return err
}

// change runs one statement, and gives ErrNotFound if it touches no row.
func (s *Store) change(ctx context.Context, statement string, args ...any) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, statement, args...)
		return affected(result, err, ErrNotFound)
	})
}

// deleteInParts takes about a megabyte at a time, and empties the write-ahead log after each.
func (s *Store) deleteInParts(ctx context.Context, sessionID string) error {
	for table, size := range map[string]string{"events": "octet_length(data) + octet_length(words)", "raw_events": "length(data)"} {
		part := `DELETE FROM ` + table + ` WHERE session_id = $1 AND seq IN (SELECT seq FROM (
			SELECT seq, sum(size) OVER (ORDER BY seq) - size AS before FROM (SELECT seq, ` + size + ` AS size FROM ` + table + ` WHERE session_id = $1 ORDER BY seq LIMIT 500)
		) WHERE before < 1000000)`
		var err error
		for err == nil {
			err = s.change(ctx, part, sessionID)
			s.checkpoint(ctx)
		}
		if !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return s.change(ctx, `DELETE FROM sessions WHERE id = $1`, sessionID)
}

// ErrLingers means that a change is committed, but that another program's read
// keeps the old text in the write-ahead log until Tidy can take it out.
var ErrLingers = fault.New(fault.NotSaved, "The text is gone from the record, but another program is reading the database, so a copy is still in its files. Glassbox clears that as soon as the other program has finished.")

// Purge takes overwritten and deleted text out of SQLite's files, or gives
// ErrLingers. PostgreSQL has no such command: its own vacuum reuses the space.
func (s *Store) Purge(ctx context.Context) error {
	for late := time.After(purgeWait); !s.checkpoint(ctx); {
		select {
		case <-late:
			return ErrLingers
		case <-ctx.Done():
			return ErrLingers
		case <-time.After(purgeWait / 100):
		}
	}
	return nil
}

// checkpoint tries once to empty the write-ahead log, so that it keeps no write waiting.
func (s *Store) checkpoint(ctx context.Context) (emptied bool) {
	if s.Remote() {
		return true
	}
	var busy, pages, moved int
	err := s.writer.QueryRowContext(context.WithoutCancel(ctx), `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &pages, &moved)
	if err != nil || busy != 0 {
		s.lingers.Store(true)
	}
	return err == nil && busy == 0
}

// Tidy finishes the deleting that this process, or an earlier one, could not, and keeps the reserve. Call it every few seconds.
func (s *Store) Tidy(ctx context.Context) {
	if s.Remote() {
		return
	}
	if s.lingers.Swap(false) {
		ids, err := Column[string](ctx, s, `SELECT id FROM sessions WHERE owner = '' AND seq < 0`)
		for _, id := range ids {
			err = errors.Join(err, s.deleteInParts(ctx, id))
		}
		if s.checkpoint(ctx); err != nil {
			s.lingers.Store(true)
		}
	}
	if _, err := os.Stat(s.reserve); errors.Is(err, fs.ErrNotExist) && time.Since(s.reserveTried) > 10*time.Minute {
		// Zeros would take no space on a disk that compresses.
		filling := make([]byte, 1<<20)
		_, _ = rand.Read(filling)
		file, err := os.OpenFile(s.reserve, os.O_CREATE|os.O_WRONLY, 0o600)
		for n := 0; err == nil && n < reserveSize; n += len(filling) {
			_, err = file.Write(filling)
		}
		if s.reserveTried = time.Now(); errors.Join(err, file.Close()) != nil {
			_ = os.Remove(s.reserve) // the disk is all but full, and the database needs the rest
		}
	}
}
