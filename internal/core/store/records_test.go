package store

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}

func TestARecordIsWrittenOnlyOverTheVersionThatWasRead(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s := open(t, at)
		ctx := t.Context()
		fresh := Record{ID: "r", Data: []byte("one")}
		wantError(t, s.PutRecord(ctx, fresh, RecordExtras{}), nil)
		wantError(t, s.PutRecord(ctx, fresh, RecordExtras{}), ErrConflict)
		stale, err := s.Record(ctx, "r")
		wantError(t, err, nil)

		// The same id, made again, is another record.
		wantError(t, s.DeleteRecord(ctx, "r", stale.Stamp), nil)
		wantError(t, s.PutRecord(ctx, stale, RecordExtras{}), ErrConflict)
		wantError(t, s.PutRecord(ctx, fresh, RecordExtras{}), nil)
		wantError(t, s.PutRecord(ctx, stale, RecordExtras{Requests: map[int][]byte{1: []byte("request")}}), ErrConflict)
		wantError(t, s.AddGuest(ctx, "r", stale.Stamp, "guest"), ErrConflict)
		wantError(t, s.DeleteRecord(ctx, "r", stale.Stamp), ErrConflict)
		if requests, err := s.RecordRequests(ctx, "r", 1); err != nil || len(requests) > 0 {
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
	path := newPath(t)
	s := open(t, Location{Path: path})
	ctx, random := t.Context(), rand.New(rand.NewPCG(seed, 2))
	_, err := s.writer.ExecContext(ctx, `PRAGMA synchronous = OFF`) // for speed alone
	wantError(t, err, nil)
	const records = 60
	mark := func(n int) string { return fmt.Sprintf("(text of %d)", n) }
	for range 500 {
		n := random.IntN(records)
		text := func() []byte { return []byte(strings.Repeat(mark(n), 1+random.IntN(30))) }
		r, _ := s.Record(ctx, fmt.Sprint(n))
		r.Data, r.Summary, r.Words = text(), text(), mark(n)
		wantError(t, s.PutRecord(ctx, r, RecordExtras{Requests: map[int][]byte{random.IntN(4): text()}}), nil)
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
		r, err := s.Record(ctx, fmt.Sprint(n))
		wantError(t, err, nil)
		before := holds(n)
		wantError(t, s.DeleteRecord(ctx, r.ID, r.Stamp), nil)
		if after := holds(n); !before || after {
			t.Errorf("the files hold record %d: %t before its delete, %t after", n, before, after)
		}
	}
}
