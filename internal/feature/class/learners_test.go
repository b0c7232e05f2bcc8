package class

import (
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/core/store"
)

func TestAClassSeatsFiveThousandAndTakesItsOwnBack(t *testing.T) {
	ctx := t.Context()
	db, err := store.Open(ctx, filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	s, c := New(db), Class{ID: "c"}
	if _, err := rollTable.Change(ctx, db, c.ID, func(r *roll) error { r.Labels, r.Gone = 5002, 3; return nil }); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"last", "late", "last"} {
		if _, err := s.Enrol(ctx, c, name); (err != nil) != (name == "late") || err != nil && !strings.Contains(err.Error(), "full, at 5000") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
