package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
)

// A gzip writer is far bigger than most streams, so they are reused.
var zippers = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return w
}}

func pack(events []json.RawMessage) ([]byte, error) {
	if len(events) == 0 {
		return nil, nil
	}
	var buf bytes.Buffer
	zip, _ := zippers.Get().(*gzip.Writer)
	defer zippers.Put(zip)
	zip.Reset(&buf)
	enc := json.NewEncoder(zip)
	enc.SetEscapeHTML(false)
	if err := errors.Join(enc.Encode(events), zip.Close()); err != nil {
		return nil, fmt.Errorf("pack raw events: %w", err)
	}
	return buf.Bytes(), nil
}

// Raw returns the provider's stream for the take that started at seq, or ErrNotFound.
func (s *Store) Raw(ctx context.Context, sessionID string, seq int64) ([]json.RawMessage, error) {
	var packed []byte
	if err := s.reader.QueryRowContext(ctx, `SELECT data FROM raw_events WHERE session_id = $1 AND seq = $2`, sessionID, seq).Scan(&packed); err != nil {
		return nil, notFound(err)
	}
	return unpack(packed)
}

func unpack(packed []byte) ([]json.RawMessage, error) {
	zip, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("unpack raw events: %w", err)
	}
	var events []json.RawMessage
	err = json.NewDecoder(zip).Decode(&events)
	return events, err
}
