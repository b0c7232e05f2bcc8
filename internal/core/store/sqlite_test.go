package store

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"glassbox/internal/core/session"
)

func TestCommitsAreSyncedAndPrivate(t *testing.T) {
	path := newPath(t)
	s := open(t, Location{Path: path})
	must(t, s.Append(t.Context(), batch(t, nil)))
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1", "secure_delete": "1"} {
		var got string
		must(t, s.writer.QueryRow("PRAGMA "+pragma).Scan(&got))
		if got != want {
			t.Errorf("%s is %s, want %s", pragma, got, want)
		}
	}
	for _, file := range []string{path, path + "-wal"} {
		info, err := os.Stat(file)
		must(t, err)
		if info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", file, info.Mode())
		}
	}
}

func TestAFullDatabaseRefusesWholeAndRecovers(t *testing.T) {
	s := open(t, Location{Path: newPath(t)})
	must(t, s.Append(t.Context(), batch(t, nil)))
	_, err := s.writer.Exec(`PRAGMA max_page_count = 1`)
	must(t, err)
	big := batch(t, nil, &session.InstructionsChanged{Instructions: strings.Repeat("x", 1<<20)})
	if err := s.Append(t.Context(), big); err == nil || !strings.Contains(err.Error(), "full") {
		t.Fatalf("got %v", err)
	}
	_, err = s.writer.Exec(`PRAGMA max_page_count = 100000`)
	must(t, err)
	must(t, s.Append(t.Context(), big))
}

func TestDeletedTextLeavesTheFiles(t *testing.T) {
	path := newPath(t)
	s := open(t, Location{Path: path})
	must(t, s.Append(t.Context(), batch(t, nil)))
	must(t, s.Append(t.Context(), batch(t, nil, &session.Renamed{Title: "a private title"})))
	must(t, s.Delete(t.Context(), "s"))
	for _, file := range []string{path, path + "-wal"} {
		data, err := os.ReadFile(file)
		must(t, err)
		if bytes.Contains(data, []byte("a private title")) {
			t.Errorf("%s still holds it", file)
		}
	}
}

func TestTextThatAReaderHeldLeavesOnceItHasFinished(t *testing.T) {
	path := newPath(t)
	s, other := open(t, Location{Path: path}), open(t, Location{Path: path})
	must(t, s.Append(t.Context(), batch(t, nil)))
	must(t, s.Append(t.Context(), batch(t, nil, &session.Renamed{Title: "a private title"})))
	s.lingers.Store(false)
	reading, err := other.reader.Query(`SELECT seq FROM events`)
	must(t, err)
	defer reading.Close()
	reading.Next()
	must(t, s.Delete(t.Context(), "s"))
	for _, want := range []bool{true, false} {
		s.Tidy(t.Context())
		db, _ := os.ReadFile(path)
		wal, _ := os.ReadFile(path + "-wal")
		if held := bytes.Contains(append(db, wal...), []byte("a private title")); held != want {
			t.Errorf("the files hold it: %v, want %v", held, want)
		}
		must(t, errors.Join(reading.Err(), reading.Close()))
	}
}

func TestWritesWaitOutALockTogether(t *testing.T) {
	path := newPath(t)
	s, other := open(t, Location{Path: path}), open(t, Location{Path: path})
	held, err := other.writer.Begin()
	must(t, err)
	s.locked.first, s.locked.last = time.Now().Add(-lockWait), time.Now() // an earlier write has waited
	for range 50 {
		wantError(t, s.Append(t.Context(), batch(t, nil)), ErrLocked)
	}
	must(t, held.Rollback())
	must(t, s.Append(t.Context(), batch(t, nil)))
	if s.locked.outlasts(true) {
		t.Error("the next lock gets no wait of its own")
	}
}
