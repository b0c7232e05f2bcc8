package store

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/core/session"
)

func TestASessionIsDeletedOnAFullDisk(t *testing.T) {
	disk := os.Getenv("SMALL_DISK")
	if disk == "" {
		disk = t.TempDir()
		again := exec.Command("bwrap", "--dev-bind", "/", "/", "--size", "120000000", "--tmpfs", disk, os.Args[0], "-test.run", t.Name())
		again.Env = append(os.Environ(), "SMALL_DISK="+disk)
		if out, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	path := filepath.Join(disk, "glassbox.db")
	s := open(t, Location{Path: path})
	must(t, s.Append(t.Context(), batch(t, nil)))
	var log []session.Body
	for range 40 {
		next := &session.InstructionsChanged{Instructions: strings.Repeat("private ", 1<<17)}
		must(t, s.Append(t.Context(), batch(t, log, next)))
		log = append(log, next)
	}
	s.Tidy(t.Context())
	says(t, os.WriteFile(filepath.Join(disk, "other"), make([]byte, 120_000_000), 0o600), "no space")

	must(t, s.Delete(t.Context(), "s"))
	_, err := s.Read(t.Context(), nil, "s", 0)
	wantError(t, err, ErrNotFound)
	for _, file := range []string{path, path + "-wal"} {
		if data, err := os.ReadFile(file); err != nil || bytes.Contains(data, []byte("private")) {
			t.Errorf("%s still holds it (%v)", file, err)
		}
	}
	must(t, s.Append(t.Context(), batch(t, nil)))
}
