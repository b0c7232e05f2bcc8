package store

import (
	"context"
	"database/sql"
	"errors"
)

// PutDocument stores data under a kind and an id, replacing what was there.
func (s *Store) PutDocument(ctx context.Context, kind, id string, data []byte) error {
	return s.writeDocument(ctx, kind, id, func(ctx context.Context, tx *sql.Tx) error { return putDocument(ctx, tx, kind, id, data) })
}

// ChangeDocument reads, changes and writes one document while every other
// change to it, in any process, waits. change gets nil if there is none, and
// returns nil to leave none. Its error is returned as it is, with nothing
// written. It is called once, must be quick, and must not use the Store.
func (s *Store) ChangeDocument(ctx context.Context, kind, id string, change func(old []byte) ([]byte, error)) error {
	return s.writeDocument(ctx, kind, id, func(ctx context.Context, tx *sql.Tx) error {
		old, err := document(ctx, tx, kind, id)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		data, err := change(old)
		switch {
		case err != nil:
			return err
		case data == nil:
			return deleteDocument(ctx, tx, kind, id)
		}
		return putDocument(ctx, tx, kind, id, data)
	})
}

// Document returns what PutDocument stored, or ErrNotFound.
func (s *Store) Document(ctx context.Context, kind, id string) ([]byte, error) {
	return document(ctx, s.reader, kind, id)
}

// DeleteDocument removes a document if it exists.
func (s *Store) DeleteDocument(ctx context.Context, kind, id string) error {
	return s.writeDocument(ctx, kind, id, func(ctx context.Context, tx *sql.Tx) error { return deleteDocument(ctx, tx, kind, id) })
}

// DeleteDocumentsHolding removes each document of a kind that has the text in it.
func (s *Store) DeleteDocumentsHolding(ctx context.Context, kind, text string) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM documents WHERE kind = $1 AND instr(data, $2) > 0`, kind, text)
		return err
	})
}

// Documents returns all the documents of a kind, in no promised order.
func (s *Store) Documents(ctx context.Context, kind string) ([][]byte, error) {
	return collect(ctx, s.reader, scanBytes, `SELECT data FROM documents WHERE kind = $1`, kind)
}

// writeDocument locks the name, since a document that does not exist yet has no row to lock.
func (s *Store) writeDocument(ctx context.Context, kind, id string, do func(context.Context, *sql.Tx) error) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if err := s.lock(ctx, tx, kind+"/"+id); err != nil {
			return err
		}
		return do(ctx, tx)
	})
}

func document(ctx context.Context, db querier, kind, id string) (data []byte, err error) {
	err = db.QueryRowContext(ctx, `SELECT data FROM documents WHERE kind = $1 AND id = $2`, kind, id).Scan(&data)
	return data, notFound(err)
}

func putDocument(ctx context.Context, tx *sql.Tx, kind, id string, data []byte) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO documents VALUES ($1, $2, $3) ON CONFLICT (kind, id) DO UPDATE SET data = excluded.data`, kind, id, string(data))
	return err
}

func deleteDocument(ctx context.Context, tx *sql.Tx, kind, id string) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM documents WHERE kind = $1 AND id = $2`, kind, id)
	return err
}

var scanBytes = scanOne[[]byte]
