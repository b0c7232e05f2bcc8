package research

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"strings"

	"glassbox/internal/core/store"
)

// rows holds the queries of the SQL tables records, record_requests and record_guests.
type rows struct{ *store.Store }

// sizes measure a learner's records, and the guide's requests in them.
var sizes = []store.Size{
	`SELECT sum(4096 + octet_length(data)) FROM records WHERE owner %s`,
	`SELECT sum(4096 + octet_length(q.data)) FROM records r JOIN record_requests q ON q.record_id = r.id WHERE r.owner %s`,
}

// row is a record as it is stored.
type row struct {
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

// rowExtras are written in the same transaction as a record.
type rowExtras struct {
	// Requests are added or replaced, by number.
	Requests map[int][]byte
	// DropGuests removes every guest but the one named Except.
	DropGuests bool
	Except     string
}

// get returns a record, or store.ErrNotFound.
func (s rows) get(ctx context.Context, id string) (row, error) {
	r := row{ID: id}
	err := s.Row(ctx, `SELECT stamp, owner, class, data FROM records WHERE id = $1`, []any{id}, &r.Stamp, &r.Owner, &r.Class, &r.Data)
	return r, err
}

// put gives store.ErrConflict, and writes nothing, unless r.Stamp is the stored one.
func (s rows) put(ctx context.Context, r row, extras rowExtras) error {
	return s.Write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		statement := `UPDATE records SET stamp = $2, saved_at = $3, state = $4, ready = $5, words = $6, summary = $7, data = $8, owner = $9, class = $10
			WHERE id = $1 AND stamp = $11`
		args := []any{r.ID, rand.Text(), r.SavedAt, r.State, r.Ready, store.Fold(r.Words), string(r.Summary), string(r.Data), r.Owner, r.Class}
		if r.Stamp == "" {
			statement = `INSERT INTO records (id, stamp, saved_at, state, ready, words, summary, data, owner, class)
				VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (id) DO NOTHING`
		} else {
			args = append(args, r.Stamp)
		}
		err := store.Swap(ctx, tx, statement, args...)
		if err != nil {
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

// requests returns a record's requests in order, starting at the number from.
func (s rows) requests(ctx context.Context, id string, from int) ([][]byte, error) {
	return store.Column[[]byte](ctx, s.Store, `SELECT data FROM record_requests WHERE record_id = $1 AND number >= $2 ORDER BY number`, id, from)
}

// addGuest lets name open a record. It gives store.ErrConflict unless stamp is the stored one.
func (s rows) addGuest(ctx context.Context, id, stamp, name string) error {
	return s.Write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return store.Swap(ctx, tx, `INSERT INTO record_guests SELECT id, $3 FROM records WHERE id = $1 AND stamp = $2
			ON CONFLICT (record_id, name) DO UPDATE SET name = excluded.name`, id, stamp, name)
	})
}

// isGuest reports whether addGuest has let name open the record.
func (s rows) isGuest(ctx context.Context, id, name string) (is bool, err error) {
	err = s.Row(ctx, `SELECT EXISTS (SELECT 1 FROM record_guests WHERE record_id = $1 AND name = $2)`, []any{id, name}, &is)
	return is, err
}

// guests names those whom addGuest has let open the record.
func (s rows) guests(ctx context.Context, id string) ([]string, error) {
	return store.Column[string](ctx, s.Store, `SELECT name FROM record_guests WHERE record_id = $1 ORDER BY name`, id)
}

// ownedBy returns the ids of an owner's records.
func (s rows) ownedBy(ctx context.Context, owner string) ([]string, error) {
	return store.Column[string](ctx, s.Store, `SELECT id FROM records WHERE owner = $1`, owner)
}

// deleteAllOf removes an owner's records, and their place as a guest in others'.
func (s rows) deleteAllOf(ctx context.Context, owner string) error {
	return s.Write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM records WHERE owner = $1`, owner)
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM record_guests WHERE name = $1`, owner)
		}
		return err
	})
}

// delete removes a record with its requests and guests, and then calls
// Purge. It gives store.ErrConflict unless stamp is the stored one.
func (s rows) delete(ctx context.Context, id, stamp string) error {
	err := s.Write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return store.Swap(ctx, tx, `DELETE FROM records WHERE id = $1 AND stamp = $2`, id, stamp)
	})
	if err != nil {
		return err
	}
	return s.Purge(ctx)
}

// rowFilter chooses records. Each zero field lets all through.
type rowFilter struct {
	// Reader must be the owner or a guest, unless the class is one that is Taught.
	Reader       string
	Taught       []string
	Class, State string
	// Ready must be at least ReadyFrom, and under ReadyBelow.
	ReadyFrom, ReadyBelow int
	// Every word of Query must be in Words.
	Query         string
	Limit, Offset int
}

// summaries returns one page, newest first, and how many records match in all.
func (s rows) summaries(ctx context.Context, f rowFilter) (page [][]byte, total int, err error) {
	where, args := "ready >= $1", []any{f.ReadyFrom}
	and := func(condition string, value any) {
		args = append(args, value)
		where += " AND " + strings.ReplaceAll(condition, "?", fmt.Sprint("$", len(args)))
	}
	if f.Reader != "" {
		taught := ""
		for _, class := range f.Taught {
			args = append(args, class)
			taught += fmt.Sprint(" OR class = $", len(args))
		}
		and("(owner = ? OR id IN (SELECT record_id FROM record_guests WHERE name = ?)"+taught+")", f.Reader)
	}
	if f.Class != "" {
		and("class = ?", f.Class)
	}
	if f.State != "" {
		and("state = ?", f.State)
	}
	if f.ReadyBelow > 0 {
		and("ready < ?", f.ReadyBelow)
	}
	for word := range strings.FieldsSeq(store.Fold(f.Query)) {
		and("instr(words, ?) > 0", word)
	}
	query := `SELECT summary FROM records WHERE ` + where + ` ORDER BY saved_at DESC, id DESC`
	if f.Limit == 0 {
		page, err = store.Column[[]byte](ctx, s.Store, query, args...)
		return page, len(page), err
	}
	if page, err = store.Column[[]byte](ctx, s.Store, fmt.Sprintf("%s LIMIT %d OFFSET %d", query, f.Limit, f.Offset), args...); err != nil {
		return nil, 0, err
	}
	err = s.Row(ctx, `SELECT count(*) FROM records WHERE `+where, args, &total)
	return page, total, err
}

// countByClass counts each class's records.
func (s rows) countByClass(ctx context.Context) (map[string]int, error) {
	counts := map[string]int{}
	_, err := store.Rows(ctx, s.Store, func(rows *sql.Rows) (class string, err error) {
		var n int
		err = rows.Scan(&class, &n)
		counts[class] = n
		return class, err
	}, `SELECT class, count(*) FROM records GROUP BY class`)
	return counts, err
}
