package store

import (
	"bytes"
	"os"
	"strings"
	"testing"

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
