package session

import (
	"fmt"
	"maps"
	"slices"
)

// heldBytes is about the most that Bases keeps whole, beyond the Recent requests.
const heldBytes = 64 << 20

// Recent are the Seqs of a log's last few requests. Nearly every request builds on one of them.
type Recent [4]int64

// Add notes the next request, and reports whether its base lies further back.
func (r *Recent) Add(seq int64, stored *StoredRequest) (far bool) {
	far = stored.Base != 0 && !slices.Contains(r[:], stored.Base)
	copy(r[1:], r[:])
	r[0] = seq
	return far
}

// Bases holds, for one pass through a log, the requests that later ones build on.
// Many branches can each be waiting with a long one, so those that do not fit are rebuilt when their turn comes.
type Bases struct {
	pictures Pictures
	// uses counts the requests still to come that build on each, and sizes has every one's.
	uses, sizes map[int64]int
	// farBytes adds up the bases that are not Recent when they are needed.
	farBytes     int
	ahead, since Recent

	held      map[int64]Request
	heldBytes int
	// stored is filled only if not all will fit.
	stored requests
}

// NewBases must be told each of the log's requests with Expect, before the pass begins.
func NewBases(pictures Pictures) *Bases {
	return &Bases{pictures: pictures, uses: map[int64]int{}, sizes: map[int64]int{}, held: map[int64]Request{}, stored: requests{}}
}

// Expect notes a request that is to come.
func (b *Bases) Expect(seq int64, stored *StoredRequest) {
	body, notes := stored.Size()
	b.uses[stored.Base]++
	if b.sizes[seq] = body + notes; b.ahead.Add(seq, stored) {
		b.farBytes += b.sizes[stored.Base]
	}
}

// Take gives the base of the next request, which is empty if it has none.
func (b *Bases) Take(stored *StoredRequest) (Request, error) {
	base, found := b.held[stored.Base]
	switch b.uses[stored.Base]--; {
	case !found && b.stored[stored.Base] != nil:
		return b.stored.whole(stored.Base, b.pictures)
	case !found && stored.Base != 0:
		return base, fmt.Errorf("its request builds on event %d, which has none", stored.Base)
	case b.uses[stored.Base] == 0:
		b.heldBytes -= b.sizes[stored.Base]
		delete(b.held, stored.Base)
	}
	return base, nil
}

// Keep takes the next request, as it is stored and whole.
func (b *Bases) Keep(seq int64, stored *StoredRequest, r Request) {
	if b.since.Add(seq, stored); b.uses[seq] > 0 {
		b.held[seq], b.heldBytes = r, b.heldBytes+b.sizes[seq]
	}
	if b.farBytes <= heldBytes {
		return
	}
	if b.stored[seq] = stored; b.heldBytes <= heldBytes {
		return
	}
	maps.DeleteFunc(b.held, func(seq int64, _ Request) bool {
		drop := !slices.Contains(b.since[:], seq)
		if drop {
			b.heldBytes -= b.sizes[seq]
		}
		return drop
	})
}
