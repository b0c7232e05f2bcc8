package pg

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"glassbox/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

func FuzzEscapedTextIsStorableAndComesBack(f *testing.F) {
	for _, seed := range []string{"", "plain é", "\x00", "\xff\xf4\x8f", "\U0010ff00\x00", "\U0010feff\U0010ffff\uFFFD", "\xed\xa0\x80"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if stored := escape(text); !utf8.ValidString(stored) || strings.Contains(stored, "\x00") || unescape(stored) != text {
			t.Fatalf("%q is stored as %q, and read as %q", text, stored, unescape(stored))
		}
	})
}

func TestASilentDatabaseIsAwayUntilItSpeaks(t *testing.T) {
	proxy := pgtest.NewProxy(t, pgtest.Database(t))
	address, err := Parse(proxy.URL)
	if err != nil {
		t.Fatal(err)
	}
	db := address.open(time.Second)
	defer db.Close()
	ask := func() error { return db.QueryRow(`SELECT 1`).Scan(new(int)) }
	tx, err := db.Begin()
	if err := errors.Join(err, ask()); err != nil {
		t.Fatal(err)
	}

	proxy.Silent.Store(true)
	committed := make(chan error)
	go func() { committed <- tx.Commit() }()
	for i, err := range []error{ask(), <-committed, ask()} {
		if !errors.Is(err, ErrAway) {
			t.Errorf("call %d gave %v", i, err)
		}
	}
	proxy.Silent.Store(false)
	for ask() != nil {
		<-time.After(restTime / 10)
	}
}
