package session

import (
	"bytes"
	"fmt"
	"testing"
)

// Each of many branches waits with a long request, and then builds on it.
func TestBasesThatDoNotFitAreRebuilt(t *testing.T) {
	const branches = 40
	whole, stored := map[int64]Request{}, map[int64]*StoredRequest{}
	bases := NewBases(nil)
	for seq := int64(1); seq <= 1+2*branches; seq++ {
		base := max(min(seq-1, 1), seq-branches)
		r := Request{Body: bytes.Repeat([]byte("tide "), heldBytes/branches/4), Notes: fmt.Append(nil, seq)}
		if base > 0 {
			r.Body = fmt.Append(bytes.Clone(whole[base].Body), seq)
		}
		stored[seq] = StoreRequest(base, whole[base], &r)
		if bases.Expect(seq, stored[seq]); seq <= 1+branches {
			whole[seq] = r
		}
	}
	for seq := int64(1); stored[seq] != nil; seq++ {
		base, err := bases.Take(stored[seq])
		if err != nil {
			t.Fatal(seq, err)
		}
		r, err := stored[seq].Rebuild(base, nil)
		if err != nil {
			t.Fatal(seq, err)
		}
		if bases.Keep(seq, stored[seq], r); bases.heldBytes > heldBytes {
			t.Fatalf("it holds %d bytes at request %d", bases.heldBytes, seq)
		}
	}
	if len(bases.held) > 0 {
		t.Errorf("%d are still held", len(bases.held))
	}
}
