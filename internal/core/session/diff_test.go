package session

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPiecesRebuildTheRequestAfterBeingStored(t *testing.T) {
	// Few words with shared leading bytes make for many partial matches.
	text := rapid.SliceOf(rapid.SampledFrom([]string{`"`, `","text":"`, "é", "è", "日", "旦", strings.Repeat("é", 21), strings.Repeat("long words ", 5)}))
	rapid.Check(t, func(t *rapid.T) {
		base, next := strings.Join(text.Draw(t, "base"), ""), strings.Join(text.Draw(t, "next"), "")
		stored, _ := json.Marshal(diff([]byte(base), []byte(next)))
		var pieces []Piece
		if err := json.Unmarshal(stored, &pieces); err != nil {
			t.Fatal(err)
		}
		if got, ok := patch(nil, []byte(base), pieces, nil); !ok || string(got) != next {
			t.Fatalf("rebuilt %q from %s", got, stored)
		}
	})
}

func TestAChecksumIsRightWhateverARequestSharesWithItsBase(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var base Request
		for range 6 {
			kept := base.Body[:rapid.IntRange(0, len(base.Body)).Draw(t, "kept")]
			next := Request{Body: []byte(string(kept) + rapid.StringMatching(`[ab"]{0,200}`).Draw(t, "added"))}
			if got := StoreRequest(1, base, &next).SHA256; got != digest(next.Body) {
				t.Fatalf("%q after %q", next.Body, base.Body)
			}
			base = next
		}
	})
}

func TestADamagedRequestIsAnErrorRatherThanOtherBytes(t *testing.T) {
	stored := StoreRequest(0, Request{}, &Request{Body: []byte(`{"a":1}`)})
	s := &Session{requests: map[int64]*StoredRequest{5: stored}}
	if r, err := s.Request(5); err != nil || string(r.Body) != `{"a":1}` {
		t.Fatalf("got %q, %v", r.Body, err)
	}
	for _, damaged := range [][]Piece{{{Text: `{"a":2}`}}, {{From: 3, Len: 9}}} {
		stored.Body = damaged
		if r, err := s.Request(5); err == nil {
			t.Errorf("got %q", r.Body)
		}
	}
}
