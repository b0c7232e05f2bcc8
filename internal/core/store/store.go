// Package store keeps sessions' logs, and higher packages' values in
// Tables, in SQLite or PostgreSQL. A write that returns nil has been synced
// to disk. Any number of processes may share a database.
//
// Every query is written once, for both. PostgreSQL runs transactions side by
// side, so one that reads and then writes compares and swaps, or takes a lock.
// Text is bound as a string, which may hold any bytes.
package store

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"
	"time"

	"glassbox/internal/base/turns"
	"glassbox/internal/core/store/pg"
)

// Errors that callers act on.
var (
	ErrNotFound = errors.New("not found")
	// ErrConflict means that another writer has appended to the log, or changed the record, first.
	ErrConflict = errors.New("the log has moved on")
	// ErrAway means that PostgreSQL did not answer. If that was to a commit, the write may have happened.
	ErrAway error = pg.ErrAway
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	// On SQLite writer has one connection, so that this process queues its writes
	// itself instead of spinning on the file's lock. On PostgreSQL it is reader.
	writer *sql.DB
	reader *sql.DB
	dialect
	statements statements
	// holder and machine identify this Store in leases.
	holder  string
	machine string
	// bell is nil on SQLite, where version is the data_version that News last saw.
	bell     *pg.Bell
	version  int64
	searches turns.Lines
	// The rest is SQLite's. lingers is set while deleted text may be in its files, and reserve is a file's path.
	locked       foreignLock
	lingers      atomic.Bool
	reserve      string
	reserveTried time.Time
}

// dialect holds the SQL that the two databases spell differently.
type dialect struct {
	// now is the database's clock in Unix milliseconds, since servers' own clocks may disagree.
	now string
	// started is when the database last started, on that clock.
	started string
	// listed selects the strings of the JSON array $1.
	listed string
	// locking makes other transactions wait that give the same $1. It is empty where all of them do.
	locking string
}

// Remote reports whether the database is PostgreSQL, which servers on other machines may share.
func (s *Store) Remote() bool { return s.bell != nil }

func (s *Store) lock(ctx context.Context, tx *sql.Tx, name string) (err error) {
	if s.locking != "" {
		_, err = tx.ExecContext(ctx, s.locking, name)
	}
	return err
}

// Ping reports whether the database can be read.
func (s *Store) Ping(ctx context.Context) error {
	var n int
	return s.reader.QueryRowContext(ctx, `SELECT count(*) FROM leases`).Scan(&n)
}

// Close closes the database.
func (s *Store) Close() error {
	if s.Remote() {
		s.bell.Close()
	}
	return errors.Join(s.reader.Close(), s.writer.Close())
}

// write runs do in one transaction. It ignores ctx's cancellation, so that
// only ErrAway leaves a caller to wonder whether the commit happened.
func (s *Store) write(ctx context.Context, do func(context.Context, *sql.Tx) error) error {
	ctx = context.WithoutCancel(ctx)
	s.prepareWanted(ctx)
	tx, err := s.begin(ctx)
	if err != nil {
		return err
	}
	if err := do(ctx, tx); err != nil {
		_ = tx.Rollback() // after some errors SQLite has already rolled back
		return err
	}
	return tx.Commit()
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	QueryRowContext(context.Context, string, ...any) *sql.Row
}

// collect scans every row of a query.
func collect[T any](ctx context.Context, db querier, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return scanAll(rows, scan)
}

// scanAll closes the rows.
func scanAll[T any](rows *sql.Rows, scan func(*sql.Rows) (T, error)) ([]T, error) {
	defer rows.Close()
	var all []T
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

func scanOne[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

func notFound(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// affected turns a statement that touched no row into the error none.
func affected(result sql.Result, err, none error) error {
	if err != nil {
		return err
	}
	if n, err := result.RowsAffected(); err != nil || n > 0 {
		return err
	}
	return none
}
