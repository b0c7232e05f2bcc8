package store

import (
	"context"
	"database/sql"
	"errors"

	"glassbox/internal/base/fault"
)

// These are for a feature that has SQL tables of its own. Its migrations are kept here, with the others.

// Write runs do in one transaction, which is on disk when it returns nil.
func (s *Store) Write(ctx context.Context, do func(context.Context, *sql.Tx) error) error {
	return s.write(ctx, do)
}

// Swap runs a statement that names the version which it replaces, and gives ErrConflict if it touches no row.
func Swap(ctx context.Context, tx *sql.Tx, statement string, args ...any) error {
	result, err := tx.ExecContext(ctx, statement, args...)
	return affected(result, err, ErrConflict)
}

// Row reads one row, or gives ErrNotFound.
func (s *Store) Row(ctx context.Context, query string, args []any, into ...any) error {
	return notFound(s.reader.QueryRowContext(ctx, query, args...).Scan(into...))
}

// Rows scans every row of a query.
func Rows[T any](ctx context.Context, s *Store, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	return collect(ctx, s.reader, scan, query, args...)
}

// Column reads a query of one column.
func Column[T any](ctx context.Context, s *Store, query string, args ...any) ([]T, error) {
	return Rows(ctx, s, scanOne[T], query, args...)
}

// ErrLingers means that a change is committed, but that another program's read
// keeps the old text in the write-ahead log until a later checkpoint.
var ErrLingers = fault.New(fault.NotSaved, "The text is gone from the record, but another program is reading the database, so a copy is still in its files. Close that program, then restart Glassbox to clear it.")

// Purge takes overwritten and deleted text out of SQLite's files, or gives
// ErrLingers. PostgreSQL has no such command: its own vacuum reuses the space.
func (s *Store) Purge(ctx context.Context) error {
	if s.Remote() {
		return nil
	}
	var busy, pages, moved int
	err := s.writer.QueryRowContext(context.WithoutCancel(ctx), `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &pages, &moved)
	if err != nil || busy != 0 {
		return errors.Join(ErrLingers, err)
	}
	return nil
}
