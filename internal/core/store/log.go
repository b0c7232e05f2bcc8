package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"glassbox/internal/core/session"
)

// Batch is one atomic addition to a session's log.
type Batch struct {
	// Session is the state with Events already applied.
	Session *session.Session
	// Events may be empty, to store only a receipt.
	Events  []session.Event
	Receipt *Receipt
	// Class is that of a new session, as in Summary. No later batch can change it.
	Class string
	// Moved is the session.Change's.
	Moved bool
	// Leased is set by the holder of the running step's lease, which then passes as it is to a next step.
	Leased bool
	// Raw is the provider's stream for the take that started at RawSeq.
	Raw    []json.RawMessage
	RawSeq int64
	// Chunks is what the running take has streamed and not yet relayed. Whoever reads Events finds it.
	Chunks *Chunks
}

// Receipt records that the command with ID took effect. Digest identifies its
// content, and Seq is the log's length afterwards.
type Receipt struct {
	SessionID string
	ID        string
	Digest    string
	Seq       int64
}

// Append writes a batch at the sequence numbers that it names, or fails with
// ErrConflict if the log is not where the batch expects it. A batch that leaves
// a step of its own running takes the session's lease, and one that ends a step
// frees it. A first batch also conflicts when its receipt has made a session already.
func (s *Store) Append(ctx context.Context, b Batch) error {
	raw, err := pack(b.Raw)
	if err != nil {
		return err
	}
	id := b.Session.ID
	defer s.ring(id)
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if err := s.advance(ctx, tx, b); err != nil {
			return err
		}
		if b.Chunks != nil {
			if err := s.insertChunks(ctx, tx, *b.Chunks); err != nil {
				return err
			}
		}
		for _, e := range b.Events {
			if err := s.insertEvent(ctx, tx, id, e); err != nil {
				return err
			}
		}
		if b.Moved {
			if _, err := s.exec(ctx, tx, `UPDATE workspaces SET dir = $1 WHERE session_id = $2`, b.Session.Workspace.Dir, id); err != nil {
				return err
			}
		}
		if err := s.moveLease(ctx, tx, b); err != nil {
			return err
		}
		if err := s.insertReceipt(ctx, tx, b.Session, b.Receipt); err != nil {
			return err
		}
		if raw != nil {
			_, err = s.exec(ctx, tx, `INSERT INTO raw_events VALUES ($1, $2, $3)`, id, b.RawSeq, raw)
		}
		return err
	})
}

// Whole is a new session: its log, and the fold of that or its Summary.
type Whole struct {
	State *session.Session
	Log   session.Log
}

// Insert stores whole sessions in one commit. The receipt is the first's, which conflicts as a first Batch does.
func (s *Store) Insert(ctx context.Context, class string, r *Receipt, all ...Whole) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		err := s.insertWhole(ctx, tx, class, r, all[0])
		for i := 1; i < len(all) && err == nil; i++ {
			err = s.insertWhole(ctx, tx, class, nil, all[i])
		}
		return err
	})
}

func (s *Store) insertWhole(ctx context.Context, tx *sql.Tx, class string, r *Receipt, w Whole) error {
	state := w.State
	if err := s.insertSession(ctx, tx, Batch{Session: state, Receipt: r, Class: class}); err != nil {
		return err
	}
	var at int64
	for e, err := range w.Log {
		if at = e.At; err == nil {
			err = s.insertEvent(ctx, tx, state.ID, e)
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(s.summarise(ctx, tx, state, 0, sql.NullInt64{Int64: max(at, state.CreatedAt), Valid: true}), s.insertReceipt(ctx, tx, state, r))
}

func (s *Store) insertReceipt(ctx context.Context, tx *sql.Tx, state *session.Session, r *Receipt) (err error) {
	if r != nil {
		_, err = s.exec(ctx, tx, `INSERT INTO receipts VALUES ($1, $2, $3, $4)`, state.ID, r.ID, r.Digest, state.Seq)
	}
	return err
}

// advance compares and swaps the session's sequence number.
func (s *Store) advance(ctx context.Context, tx *sql.Tx, b Batch) error {
	state, expected := b.Session, b.Session.Seq-int64(len(b.Events))
	if expected == 0 {
		if err := s.insertSession(ctx, tx, b); err != nil {
			return err
		}
	}
	var at sql.NullInt64
	if n := len(b.Events); n > 0 {
		at = sql.NullInt64{Int64: max(b.Events[n-1].At, state.CreatedAt), Valid: true}
	}
	return s.summarise(ctx, tx, state, expected, at)
}

func (s *Store) summarise(ctx context.Context, tx *sql.Tx, state *session.Session, expected int64, at sql.NullInt64) error {
	result, err := s.exec(ctx, tx,
		`UPDATE sessions SET seq = $1, updated_at = coalesce($2, updated_at), title = $3, steps = $4, model = $5 WHERE id = $6 AND seq = $7`,
		state.Seq, at, state.Title, len(state.Active.Steps), state.Active.Setup.SelectedModel, state.ID, expected)
	return affected(result, err, ErrConflict)
}

func (s *Store) insertSession(ctx context.Context, tx *sql.Tx, b Batch) error {
	state, r := b.Session, b.Receipt
	if r != nil {
		if err := s.lock(ctx, tx, state.Owner+" creates "+r.ID); err != nil {
			return err
		}
		if _, err := createdBy(ctx, tx, state.Owner, *r); !errors.Is(err, ErrNotFound) {
			return cmp.Or(err, ErrConflict)
		}
	}
	_, err := s.exec(ctx, tx, `INSERT INTO sessions (id, owner, seq, created_at, updated_at, title, steps, model, kind, parent, class) VALUES ($1, $2, 0, $3, $3, '', 0, '', $4, $5, $6)`,
		state.ID, state.Owner, state.CreatedAt, string(state.Kind), state.ParentID, b.Class)
	if w := state.Workspace; w != nil && err == nil {
		_, err = s.exec(ctx, tx, `INSERT INTO workspaces VALUES ($1, $2)`, state.ID, w.Dir)
	}
	return err
}

func (s *Store) insertEvent(ctx context.Context, tx *sql.Tx, sessionID string, e session.Event) error {
	data, err := session.EncodeBody(e.Body)
	if err != nil {
		return err
	}
	_, err = s.exec(ctx, tx, `INSERT INTO events VALUES ($1, $2, $3, $4, $5, $6)`,
		sessionID, e.Seq, e.At, e.Body.EventType(), string(data), searchWords(e.Body))
	return err
}

// Read returns a session's events after seq, or ErrNotFound if there is no such session.
func (s *Store) Read(ctx context.Context, types session.Types, sessionID string, after int64) ([]session.Event, error) {
	var head int64
	if err := s.reader.QueryRowContext(ctx, `SELECT seq FROM sessions WHERE id = $1 AND seq >= 0`, sessionID).Scan(&head); err != nil || head <= after {
		return nil, notFound(err)
	}
	var events []session.Event
	err := s.Each(ctx, types, sessionID, after, func(e session.Event) error {
		events = append(events, e)
		return nil
	})
	if err == nil && len(events) == 0 {
		return nil, ErrNotFound // deleted between the two queries
	}
	return events, err
}

// Each shows a session's events after seq one at a time, and keeps none.
func (s *Store) Each(ctx context.Context, types session.Types, sessionID string, after int64, see func(session.Event) error) error {
	_, err := collect(ctx, s.reader, func(rows *sql.Rows) (_ struct{}, err error) {
		var e session.Event
		var eventType string
		var data []byte
		if err := rows.Scan(&e.Seq, &e.At, &eventType, &data); err != nil {
			return struct{}{}, err
		}
		if e.Body, err = types.Decode(eventType, data); err != nil {
			return struct{}{}, fmt.Errorf("event %d: %w", e.Seq, err)
		}
		return struct{}{}, see(e)
	}, `SELECT seq, at, type, data FROM events WHERE session_id = $1 AND seq > $2 ORDER BY seq`, sessionID, after)
	return err
}

// Receipt finds a command's receipt in a session, or gives ErrNotFound.
func (s *Store) Receipt(ctx context.Context, sessionID, id string) (Receipt, error) {
	r := Receipt{SessionID: sessionID, ID: id}
	err := s.reader.QueryRowContext(ctx, `SELECT digest, seq FROM receipts WHERE id = $1 AND session_id = $2`, id, sessionID).Scan(&r.Digest, &r.Seq)
	return r, notFound(err)
}

// CreatedBy finds the owner's session whose receipt has that id and digest, or gives ErrNotFound.
func (s *Store) CreatedBy(ctx context.Context, owner string, r Receipt) (sessionID string, err error) {
	return createdBy(ctx, s.reader, owner, r)
}

func createdBy(ctx context.Context, db querier, owner string, r Receipt) (sessionID string, err error) {
	err = db.QueryRowContext(ctx,
		`SELECT s.id FROM receipts r JOIN sessions s ON s.id = r.session_id WHERE r.id = $1 AND r.digest = $2 AND s.owner = $3`,
		r.ID, r.Digest, owner).Scan(&sessionID)
	return sessionID, notFound(err)
}
