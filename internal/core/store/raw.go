package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/klauspost/compress/gzip"
)

func pack(events []json.RawMessage) ([]byte, error) {
	if len(events) == 0 {
		return nil, nil
	}
	var buf bytes.Buffer
	// At any other level a writer takes over a megabyte, which is far more than most streams.
	zip, _ := gzip.NewWriterLevel(&buf, gzip.StatelessCompression) // the level is valid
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
