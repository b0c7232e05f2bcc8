package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
)

// ErrLingers means that a change is committed, but that another program's read
// keeps the old text in the write-ahead log until a later checkpoint.
var ErrLingers = errors.New("the write-ahead log is in use")

// Record is a research record, whose Data and Summary the store does not read.
type Record struct {
	ID string
	// Stamp names the stored version that this one replaces. Empty means none.
	Stamp        string
	Owner, Class string
	Data         []byte

	// These serve lists, and are not read back.
	SavedAt int64
	State   string
	Ready   int
	Words   string
	Summary []byte
}

// RecordExtras are written in the same transaction as a record.
type RecordExtras struct {
	// Requests are added or replaced, by number.
	Requests map[int][]byte
	// DropGuests removes every guest but the one named Except.
	DropGuests bool
	Except     string
}

// Record returns a record, or ErrNotFound.
func (s *Store) Record(ctx context.Context, id string) (Record, error) {
	r := Record{ID: id}
	err := s.reader.QueryRowContext(ctx, `SELECT stamp, owner, class, data FROM records WHERE id = $1`, id).Scan(&r.Stamp, &r.Owner, &r.Class, &r.Data)
	return r, notFound(err)
}

// PutRecord gives ErrConflict, and writes nothing, unless r.Stamp is the stored one.
func (s *Store) PutRecord(ctx context.Context, r Record, extras RecordExtras) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		statement := `UPDATE records SET stamp = $2, saved_at = $3, state = $4, ready = $5, words = $6, summary = $7, data = $8, owner = $9, class = $10
			WHERE id = $1 AND stamp = $11`
		args := []any{r.ID, rand.Text(), r.SavedAt, r.State, r.Ready, fold(r.Words), string(r.Summary), string(r.Data), r.Owner, r.Class}
		if r.Stamp == "" {
			statement = `INSERT INTO records (id, stamp, saved_at, state, ready, words, summary, data, owner, class)
				VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (id) DO NOTHING`
		} else {
			args = append(args, r.Stamp)
		}
		result, err := tx.ExecContext(ctx, statement, args...)
		if err := affected(result, err, ErrConflict); err != nil {
			return err
		}
		for number, data := range extras.Requests {
			if _, err := tx.ExecContext(ctx, `INSERT INTO record_requests (record_id, number, data) VALUES ($1, $2, $3)
				ON CONFLICT (record_id, number) DO UPDATE SET data = excluded.data`, r.ID, number, string(data)); err != nil {
				return err
			}
		}
		if extras.DropGuests {
			_, err = tx.ExecContext(ctx, `DELETE FROM record_guests WHERE record_id = $1 AND name <> $2`, r.ID, extras.Except)
		}
		return err
	})
}

// RecordRequests returns a record's requests in order, starting at the number from.
func (s *Store) RecordRequests(ctx context.Context, id string, from int) ([][]byte, error) {
	return collect(ctx, s.reader, scanBytes, `SELECT data FROM record_requests WHERE record_id = $1 AND number >= $2 ORDER BY number`, id, from)
}

// AddGuest lets name open a record. It gives ErrConflict unless stamp is the stored one.
func (s *Store) AddGuest(ctx context.Context, id, stamp, name string) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, `INSERT INTO record_guests SELECT id, $3 FROM records WHERE id = $1 AND stamp = $2
			ON CONFLICT (record_id, name) DO UPDATE SET name = excluded.name`, id, stamp, name)
		return affected(result, err, ErrConflict)
	})
}

// IsGuest reports whether AddGuest has let name open the record.
func (s *Store) IsGuest(ctx context.Context, id, name string) (is bool, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM record_guests WHERE record_id = $1 AND name = $2)`, id, name).Scan(&is)
	return is, err
}

// Guests names those whom AddGuest has let open the record.
func (s *Store) Guests(ctx context.Context, id string) ([]string, error) {
	return collect(ctx, s.reader, scanOne[string], `SELECT name FROM record_guests WHERE record_id = $1 ORDER BY name`, id)
}

// RecordsOf returns the ids of an owner's records.
func (s *Store) RecordsOf(ctx context.Context, owner string) ([]string, error) {
	return collect(ctx, s.reader, scanOne[string], `SELECT id FROM records WHERE owner = $1`, owner)
}

// DeleteRecordsOf removes an owner's records, and their place as a guest in others', and then calls Purge.
func (s *Store) DeleteRecordsOf(ctx context.Context, owner string) error {
	err := s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM records WHERE owner = $1`, owner)
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM record_guests WHERE name = $1`, owner)
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.Purge(ctx)
}

// DeleteRecord removes a record with its requests and guests, and then calls
// Purge. It gives ErrConflict unless stamp is the stored one.
func (s *Store) DeleteRecord(ctx context.Context, id, stamp string) error {
	err := s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, `DELETE FROM records WHERE id = $1 AND stamp = $2`, id, stamp)
		return affected(result, err, ErrConflict)
	})
	if err != nil {
		return err
	}
	return s.Purge(ctx)
}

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
