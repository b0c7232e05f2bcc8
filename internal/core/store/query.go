package store

import (
	"context"
	"database/sql"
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
