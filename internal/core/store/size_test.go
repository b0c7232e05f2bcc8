package store

import (
	"strings"
	"testing"

	"glassbox/internal/core/session"
)

func TestSizesCountBytesAndOnlyTheNamedOwners(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		text := strings.Repeat("é", 50_000)
		must(t, s.Append(ctx, batch(t, nil)))
		b := batch(t, nil, &session.InstructionsChanged{Instructions: text})
		must(t, s.Append(ctx, b))
		must(t, s.PutRecord(ctx, Record{ID: "r", Owner: "o", Data: []byte(text)}, RecordExtras{Requests: map[int][]byte{1: []byte(text)}}))
		for _, name := range []string{"o", "bo", "cy"} {
			must(t, s.PutDocument(ctx, LibraryKind, name, []byte(text)))
		}
		must(t, s.PutDocument(ctx, "seat", "o", nil))
		must(t, s.PutDocument(ctx, "seat", "bo", nil))
		texts := func(size int64, err error) (int64, error) { return size / int64(len(text)), err }
		is(t, int64(1))(texts(s.SizeOfSession(ctx, b.Session.ID)))
		is(t, int64(4))(texts(s.SizeOfOwner(ctx, "o")))
		is(t, int64(5))(texts(s.SizeOfGroup(ctx, "seat")))
		is(t, int64(0))(s.SizeOfOwner(ctx, "nobody"))
	})
}
