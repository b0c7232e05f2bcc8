package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"glassbox/internal/core/session"
	"glassbox/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// onBoth runs a test on an empty database of each kind.
func onBoth(t *testing.T, test func(*testing.T, Location)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, Location{Path: newPath(t)}) })
	t.Run("postgres", func(t *testing.T) { test(t, Location{Path: newPath(t), URL: pgtest.Database(t)}) })
}

// is compares a call's result with want, and wants no error.
func is[T any](t testing.TB, want T) func(T, error) {
	return func(got T, err error) {
		t.Helper()
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %#v, %v\nwant %#v", got, err, want)
		}
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}

func says(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want one with %q", err, text)
	}
}

// together calls do from n goroutines.
func together(t *testing.T, n int, do func(i int) error) {
	t.Helper()
	errs := make([]error, n)
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { errs[i] = do(i) })
	}
	all.Wait()
	must(t, errors.Join(errs...))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, at Location) *Store {
	t.Helper()
	s, err := at.Open(t.Context())
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// The folder's name holds what a URL would misread.
func newPath(t testing.TB) string {
	dir := filepath.Join(t.TempDir(), "my data #1 100%")
	must(t, os.Mkdir(dir, 0o700))
	return filepath.Join(dir, "glassbox.db")
}

// batch appends bodies to a log that holds a creation and then earlier.
func batch(t testing.TB, earlier []session.Body, bodies ...session.Body) Batch {
	var events []session.Event
	for i, body := range append(append([]session.Body{&session.Created{Owner: "o", BranchID: "b"}}, earlier...), bodies...) {
		events = append(events, session.Event{Seq: int64(i + 1), At: 1, Body: body})
	}
	state, err := session.Fold("s", events)
	must(t, err)
	if len(bodies) > 0 {
		events = events[len(events)-len(bodies):]
	}
	return Batch{Session: state, Events: events}
}

func TestOnlyOneWriterWinsANumberAndEventsNeverChange(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		a, b := open(t, at), open(t, at)
		must(t, a.Append(t.Context(), batch(t, nil)))
		must(t, a.Append(t.Context(), batch(t, nil, &session.Renamed{Title: "first"})))
		loser := batch(t, nil, &session.Renamed{Title: "second"})
		loser.Receipt = &Receipt{ID: "id"}
		if err := b.Append(t.Context(), loser); !errors.Is(err, ErrConflict) {
			t.Fatalf("got %v", err)
		}
		if _, err := b.Receipt(t.Context(), "s", "id"); !errors.Is(err, ErrNotFound) {
			t.Fatalf("a refused batch left a receipt: %v", err)
		}
		if _, err := a.writer.Exec(`UPDATE events SET data = '{}'`); err == nil {
			t.Fatal("an event was changed")
		}
		events, err := b.Read(t.Context(), session.CoreTypes(), "s", 1)
		must(t, err)
		if len(events) != 1 || events[0].Body.(*session.Renamed).Title != "first" {
			t.Fatalf("got %+v", events)
		}
	})
}

func TestALeaseLastsUntilItLapsesOrItsStepEnds(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		holder, other := open(t, at), open(t, at)
		other.started = "0" // the cluster is too young for a lease to lapse
		expect := func(when string, want bool) {
			t.Helper()
			if got, err := other.LeasedElsewhere(t.Context(), Lease{SessionID: "s"}); err != nil || got != want {
				t.Fatalf("%s: got %t, %v", when, got, err)
			}
		}
		started := &session.StepStarted{Kind: session.ModelStep}
		must(t, holder.Append(t.Context(), batch(t, nil)))
		must(t, holder.Append(t.Context(), batch(t, nil, started)))
		expect("started", true)
		_, err := holder.writer.Exec(`UPDATE leases SET expires_at = expires_at - 15000`)
		must(t, err)
		must(t, other.RenewLeases(t.Context(), []Lease{{SessionID: "s"}}))
		must(t, holder.RenewLeases(t.Context(), []Lease{{SessionID: "s", Work: "an experiment"}}))
		expect("15 seconds on", false)
		must(t, holder.RenewLeases(t.Context(), []Lease{{SessionID: "s"}}))
		expect("renewed", true)
		must(t, holder.Append(t.Context(), batch(t, []session.Body{started}, &session.StepFinished{})))
		expect("finished", false)
	})
}

func TestStoresThatStartTogetherMigrateOnceAndRaceSafely(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		ctx, stores := t.Context(), make([]*Store, 6)
		together(t, len(stores), func(i int) (err error) {
			if stores[i], err = at.Open(ctx); err == nil {
				t.Cleanup(func() { _ = stores[i].Close() })
			}
			return err
		})
		is(t, []int{0})(collect(ctx, stores[0].reader, scanOne[int], `SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version`))

		const counts = Table[int]("count")
		add := func(s *Store, outcome error) error {
			_, err := counts.Change(ctx, s, "new", func(n *int) error { *n++; return outcome })
			return err
		}
		together(t, 60, func(i int) error { return add(stores[i%6], nil) })
		wantError(t, add(stores[0], ErrConflict), ErrConflict)
		must(t, add(stores[0], ErrUnchanged))
		is(t, []int{60})(counts.List(ctx, stores[1]))
		must(t, add(stores[0], ErrRemove))
		is(t, []int{})(counts.List(ctx, stores[1]))

		var made atomic.Int32
		together(t, 12, func(i int) error {
			first := batch(t, nil)
			first.Session.ID, first.Receipt = fmt.Sprint("s", i), &Receipt{ID: "create", Digest: "d"}
			err := stores[i%6].Append(ctx, first)
			if err == nil {
				made.Add(1)
			} else if errors.Is(err, ErrConflict) {
				return nil
			}
			return err
		})
		is(t, int32(1))(made.Load(), nil)
	})
}

// awkward holds NUL, broken UTF-8, the code points that stand for them in PostgreSQL, and SQL's own signs.
const awkward = "a\x00b\xff\xe2\x82 \U0010ff00\U0010ffff\uFFFD \\x41 ' %_ 日本語"

func TestAnyBytesAreStoredAndLookedUpAsText(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		s, ctx := open(t, at), t.Context()
		events := []session.Event{
			{Seq: 1, At: 1, Body: &session.Created{Owner: awkward, BranchID: "b", Workspace: &session.Workspace{Dir: awkward}}},
			{Seq: 2, At: 2, Body: &session.CardAdded{Card: session.Card{ID: "c", Type: session.User, Content: "Straße\x00ÉCOLE"}}},
			{Seq: 3, At: 3, Body: &session.Renamed{Title: awkward}},
		}
		state, err := session.Fold("s", events)
		must(t, err)
		must(t, s.Append(ctx, Batch{Session: state, Events: events, Receipt: &Receipt{ID: awkward, Digest: "d"}, Raw: frames(0, 2), RawSeq: 2}))
		for _, query := range []string{"", "STRASSE école", awkward} {
			is(t, []Summary{{ID: "s", Kind: session.Coding, Title: awkward, CreatedAt: 1, UpdatedAt: 3, Steps: len(state.Active.Steps), Workspace: awkward, Filing: Filing{Owner: awkward}}})(s.List(ctx, awkward, query))
		}
		is(t, []Summary{})(s.List(ctx, awkward, "\xfe"))
		is(t, Receipt{SessionID: "s", ID: awkward, Digest: "d", Seq: 3})(s.Receipt(ctx, "s", awkward))
		is(t, frames(0, 2))(s.Raw(ctx, "s", 2))
		read, err := s.Read(ctx, session.CoreTypes(), "s", 1)
		is(t, events[1])(read[0], err)
		_, err = s.Read(ctx, session.CoreTypes(), awkward, 0)
		wantError(t, err, ErrNotFound)
		wantError(t, s.Delete(ctx, awkward), ErrNotFound)

		ids := []string{awkward, "\x00", "\U0010ff00", "\xff", "\uFFFD", ""}
		for i, id := range ids {
			must(t, Table[int](awkward).Put(ctx, s, id, i+1))
		}
		for i, id := range ids {
			is(t, i+1)(Table[int](awkward).Get(ctx, s, id))
		}
	})
}

func frames(from, upto int) (some []json.RawMessage) {
	for n := from; n < upto; n++ {
		some = append(some, fmt.Append(nil, n))
	}
	return some
}

func TestChunksComeInOrderWithoutGapsAndAreSwept(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		a, b, ctx := open(t, at), open(t, at), t.Context()
		started := &session.StepStarted{Kind: session.ModelStep}
		must(t, a.Append(ctx, batch(t, nil)))
		must(t, a.Append(ctx, batch(t, nil, started)))
		part := func(since, upto int) Chunks {
			return Chunks{SessionID: "s", Take: 2, Since: since, Frames: frames(since, upto)}
		}
		must(t, a.PutChunks(ctx, []Chunks{part(0, 3), part(2, 5), part(7, 9), {SessionID: "deleted", Frames: frames(0, 1)}}))
		is(t, frames(1, 5))(b.Chunks(ctx, "s", 2, 1))
		must(t, a.PutChunks(ctx, []Chunks{part(0, 9)}))
		_, err := a.writer.Exec(`UPDATE chunks SET at = at - 60000`)
		must(t, err)
		must(t, b.SweepChunks(ctx))
		is(t, frames(4, 9))(b.Chunks(ctx, "s", 2, 4))

		end := batch(t, []session.Body{started}, &session.StepFinished{})
		end.Chunks = new(part(9, 11))
		must(t, a.Append(ctx, end))
		must(t, b.SweepChunks(ctx))
		is(t, frames(0, 0))(b.Chunks(ctx, "s", 2, 0))
		is(t, frames(9, 11))(b.Chunks(ctx, "s", 2, 9))
		is(t, map[string]int64{"s": 3})(b.Heads(ctx, []string{"s", "deleted"}))
		must(t, a.Delete(ctx, "s"))
		is(t, frames(0, 0))(b.Chunks(ctx, "s", 2, 9))
	})
}

func TestADatabaseFromANewerVersionIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		_, err := open(t, at).writer.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (99990101000000, true)`)
		must(t, err)
		_, err = at.Open(t.Context())
		says(t, err, "newer Glassbox")
		_, err = at.Backup(t.Context(), newPath(t))
		says(t, err, "newer Glassbox")
	})
}
