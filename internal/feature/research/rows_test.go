package research

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/core/store"
	"glassbox/internal/testkit/pgtest"
	"glassbox/internal/testkit/rig"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

func open(t *testing.T, at store.Location) rows {
	s, err := at.Open(t.Context())
	rig.Must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return rows{s}
}

func onBoth(t *testing.T, test func(*testing.T, rows)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, open(t, store.Location{Path: filepath.Join(t.TempDir(), "db")})) })
	t.Run("postgres", func(t *testing.T) {
		test(t, open(t, store.Location{Path: filepath.Join(t.TempDir(), "db"), URL: pgtest.Database(t)}))
	})
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}

func TestARowKeepsAnyBytesAndCountsForItsOwner(t *testing.T) {
	onBoth(t, func(t *testing.T, s rows) {
		const awkward = "a\x00\xff'%é"
		ctx, text := t.Context(), []byte(awkward+strings.Repeat("é", 50_000))
		rig.Must(t, s.put(ctx, row{ID: awkward, Owner: "o", Class: awkward, Words: awkward, Data: text, Summary: text}, rowExtras{Requests: map[int][]byte{1: text}}))
		r, err := s.get(ctx, awkward)
		rig.Must(t, errors.Join(err, s.addGuest(ctx, awkward, r.Stamp, awkward)))
		guest, err1 := s.isGuest(ctx, awkward, awkward)
		requests, err2 := s.requests(ctx, awkward, 0)
		counts, err3 := s.countByClass(ctx)
		page, total, err4 := s.summaries(ctx, rowFilter{Reader: awkward, Class: awkward, Query: awkward, ReadyBelow: 1, Limit: 5})
		size, err5 := s.SizeOfOwner(ctx, "o", sizes)
		rig.Must(t, errors.Join(err1, err2, err3, err4, err5))
		rig.Equal(t, []any{r.Data, guest, requests, counts, page, total, int(size) / len(text)}, []any{text, true, [][]byte{text}, map[string]int{awkward: 1}, [][]byte{text}, 1, 2})
	})
}

func TestARecordIsWrittenOnlyOverTheVersionThatWasRead(t *testing.T) {
	onBoth(t, func(t *testing.T, s rows) {
		ctx := t.Context()
		fresh := row{ID: "r", Data: []byte("one")}
		wantError(t, s.put(ctx, fresh, rowExtras{}), nil)
		wantError(t, s.put(ctx, fresh, rowExtras{}), store.ErrConflict)
		stale, err := s.get(ctx, "r")
		wantError(t, err, nil)

		// The same id, made again, is another record.
		wantError(t, s.delete(ctx, "r", stale.Stamp), nil)
		wantError(t, s.put(ctx, stale, rowExtras{}), store.ErrConflict)
		wantError(t, s.put(ctx, fresh, rowExtras{}), nil)
		wantError(t, s.put(ctx, stale, rowExtras{Requests: map[int][]byte{1: []byte("request")}}), store.ErrConflict)
		wantError(t, s.addGuest(ctx, "r", stale.Stamp, "guest"), store.ErrConflict)
		wantError(t, s.delete(ctx, "r", stale.Stamp), store.ErrConflict)
		if requests, err := s.requests(ctx, "r", 1); err != nil || len(requests) > 0 {
			t.Fatalf("a refused write left %q, %v", requests, err)
		}
	})
}

// Rows of changing sizes make SQLite move them between pages, which is when copies get left behind.
func TestDeletedRecordsLeaveNothingInTheFiles(t *testing.T) {
	for _, seed := range []uint64{0, 3} { // each leaves a copy without the tables' padding
		t.Run(fmt.Sprint(seed), func(t *testing.T) { churnAndDelete(t, seed) })
	}
}

func churnAndDelete(t *testing.T, seed uint64) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "db")
	s := open(t, store.Location{Path: path})
	ctx, random := t.Context(), rand.New(rand.NewPCG(seed, 2))
	const records = 60
	mark := func(n int) string { return fmt.Sprintf("(text of %d)", n) }
	for range 500 {
		n := random.IntN(records)
		text := func() []byte { return []byte(strings.Repeat(mark(n), 1+random.IntN(30))) }
		r, _ := s.get(ctx, fmt.Sprint(n))
		r.Data, r.Summary, r.Words = text(), text(), mark(n)
		wantError(t, s.put(ctx, r, rowExtras{Requests: map[int][]byte{random.IntN(4): text()}}), nil)
	}
	holds := func(n int) bool {
		for _, name := range []string{path, path + "-wal"} {
			data, err := os.ReadFile(name)
			wantError(t, err, nil)
			if bytes.Contains(data, []byte(mark(n))) {
				return true
			}
		}
		return false
	}
	for _, n := range random.Perm(records) {
		r, err := s.get(ctx, fmt.Sprint(n))
		wantError(t, err, nil)
		before := holds(n)
		wantError(t, s.delete(ctx, r.ID, r.Stamp), nil)
		if after := holds(n); !before || after {
			t.Errorf("the files hold record %d: %t before its delete, %t after", n, before, after)
		}
	}
}
