package class

import (
	"context"
	"encoding/json"
	"errors"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
)

func read[T any](ctx context.Context, s *store.Store, kind, id string) (doc T, found bool, err error) {
	data, err := s.Document(ctx, kind, id)
	if errors.Is(err, store.ErrNotFound) {
		return doc, false, nil
	} else if err != nil {
		return doc, false, err
	}
	return doc, true, json.Unmarshal(data, &doc)
}

func readAll[T any](ctx context.Context, s *store.Store, kind string) ([]T, error) {
	rows, err := s.Documents(ctx, kind)
	all := make([]T, len(rows))
	for i, row := range rows {
		err = errors.Join(err, json.Unmarshal(row, &all[i]))
	}
	return all, err
}

// change is atomic across servers. do gets the zero value if there is no document, and its error leaves things as they were.
func change[T any](ctx context.Context, s *store.Store, kind, id string, do func(*T) error) (doc T, err error) {
	var refusal error
	err = s.ChangeDocument(ctx, kind, id, func(old []byte) ([]byte, error) {
		if old != nil {
			if err := json.Unmarshal(old, &doc); err != nil {
				return nil, err
			}
		}
		if refusal = do(&doc); refusal != nil {
			return nil, refusal
		}
		return json.Marshal(doc)
	})
	if err != nil && refusal == nil {
		err = fault.New(fault.NotSaved, "Nothing was changed, because the database could not be written. The disk may be full, or the database away. Try again soon.").Because(err)
	}
	return doc, err
}
