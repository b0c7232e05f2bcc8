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
		const notes, seats = Table[string]("note"), Table[bool]("seat")
		for _, name := range []string{"o", "bo", "cy"} {
			must(t, notes.Put(ctx, s, name, text))
		}
		must(t, seats.Put(ctx, s, "o", true))
		must(t, seats.Put(ctx, s, "bo", true))
		others := []Size{notes.Size()}
		texts := func(size int64, err error) (int64, error) { return size / int64(len(text)), err }
		is(t, int64(1))(texts(s.SizeOfSession(ctx, b.Session.ID)))
		is(t, int64(2))(texts(s.SizeOfOwner(ctx, "o", others)))
		is(t, int64(3))(texts(seats.SizeOfOwners(ctx, s, others)))
		is(t, int64(0))(s.SizeOfOwner(ctx, "nobody", others))
	})
}
