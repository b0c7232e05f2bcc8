package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/plainjson"
)

// Table names one kind of value, which is stored as JSON under an id. It needs no migration:
// all of them are rows of the SQL table "documents". A released name never changes.
type Table[T any] string

// An edit returns one of these to have Change succeed without writing its value.
var (
	ErrUnchanged = errors.New("leave the value as it is")
	ErrRemove    = errors.New("remove the value")
)

var errNotChanged = fault.New(fault.NotSaved, "Nothing was changed, because the database could not be written. The disk may be full, or the database away. Try again soon.")

// Get gives the zero value if there is none.
func (t Table[T]) Get(ctx context.Context, s *Store, id string) (T, error) {
	return t.get(ctx, s.reader, id)
}

func (t Table[T]) get(ctx context.Context, db querier, id string) (value T, err error) {
	var data []byte
	err = db.QueryRowContext(ctx, `SELECT data FROM documents WHERE kind = $1 AND id = $2`, string(t), id).Scan(&data)
	if errors.Is(err, sql.ErrNoRows) {
		return value, nil
	} else if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}

// List gives all the values, in no promised order. One that cannot be read is zero, and comes with an error.
func (t Table[T]) List(ctx context.Context, s *Store) ([]T, error) {
	rows, err := Column[[]byte](ctx, s, `SELECT data FROM documents WHERE kind = $1`, string(t))
	all := make([]T, len(rows))
	for i, row := range rows {
		err = errors.Join(err, json.Unmarshal(row, &all[i]))
	}
	return all, err
}

// Many gives those of these ids that exist, in one query.
func (t Table[T]) Many(ctx context.Context, s *Store, ids []string) (map[string]T, error) {
	values := make(map[string]T, len(ids))
	_, err := collect(ctx, s.reader, func(rows *sql.Rows) (id string, err error) {
		var data []byte
		var value T
		if err = rows.Scan(&id, &data); err == nil {
			err = json.Unmarshal(data, &value)
		}
		values[id] = value
		return id, err
	}, `SELECT id, data FROM documents WHERE id IN (`+s.listed+`) AND kind = $2`, jsonList(ids), string(t))
	return values, err
}

// Change edits one value, which is zero if there is none, while every other change to it, in any process, waits.
// edit is called once, must be quick, and must not use the Store. Its error is returned as it is, with
// nothing written. Any other error is for people.
func (t Table[T]) Change(ctx context.Context, s *Store, id string, edit func(*T) error) (value T, err error) {
	var refusal error
	err = t.write(ctx, s, id, func(ctx context.Context, tx *sql.Tx) (err error) {
		if value, err = t.get(ctx, tx, id); err != nil {
			return err
		}
		switch err := edit(&value); {
		case errors.Is(err, ErrRemove):
			return t.delete(ctx, tx, id)
		case err != nil:
			refusal = err
			return err
		}
		return t.put(ctx, tx, id, value)
	})
	if errors.Is(refusal, ErrUnchanged) {
		return value, nil
	} else if err != nil && refusal == nil {
		err = errNotChanged.Because(err)
	}
	return value, err
}

// Put stores a value in place of what was there.
func (t Table[T]) Put(ctx context.Context, s *Store, id string, value T) error {
	return t.write(ctx, s, id, func(ctx context.Context, tx *sql.Tx) error { return t.put(ctx, tx, id, value) })
}

// Delete removes a value if it exists.
func (t Table[T]) Delete(ctx context.Context, s *Store, id string) error {
	return t.write(ctx, s, id, func(ctx context.Context, tx *sql.Tx) error { return t.delete(ctx, tx, id) })
}

// DeleteHolding removes each value whose JSON has the text in it.
func (t Table[T]) DeleteHolding(ctx context.Context, s *Store, text string) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM documents WHERE kind = $1 AND instr(data, $2) > 0`, string(t), text)
		return err
	})
}

// write locks the name, since a value that does not exist yet has no row to lock.
func (t Table[T]) write(ctx context.Context, s *Store, id string, do func(context.Context, *sql.Tx) error) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if err := s.lock(ctx, tx, string(t)+"/"+id); err != nil {
			return err
		}
		return do(ctx, tx)
	})
}

func (t Table[T]) put(ctx context.Context, tx *sql.Tx, id string, value T) error {
	data, err := plainjson.Marshal(value)
	if err == nil {
		_, err = tx.ExecContext(ctx, `INSERT INTO documents VALUES ($1, $2, $3) ON CONFLICT (kind, id) DO UPDATE SET data = excluded.data`, string(t), id, string(data))
	}
	return err
}

func (t Table[T]) delete(ctx context.Context, tx *sql.Tx, id string) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM documents WHERE kind = $1 AND id = $2`, string(t), id)
	return err
}
