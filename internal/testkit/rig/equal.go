package rig

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Equal stops the test unless got equals want. An empty slice equals a nil one.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

// Holds stops the test unless whether text contains part is as wanted.
func Holds[T ~string | ~[]byte](t testing.TB, text T, part string, want bool) {
	t.Helper()
	if strings.Contains(string(text), part) != want {
		t.Fatalf("holds %q: want %t in:\n%.2000s", part, want, text)
	}
}
