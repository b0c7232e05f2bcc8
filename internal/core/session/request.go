package session

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
)

// maxSize is past any request that can be stored.
const maxSize = 1<<31 - 1

// Request is a request as it was sent, with the engine's notes on reading it.
type Request struct {
	Body  []byte
	Notes []byte
	// hashed has read Body[:hashedLen]. It lets the next request, which likely starts so, skip as much.
	hashed    hash.Hash
	hashedLen int
}

// StoredRequest is a Request as its difference from an earlier one. It needs no
// codec to be read back, so an upgrade cannot change it.
type StoredRequest struct {
	// Base is the take, by its Seq, that the pieces copy from, or 0.
	Base   int64   `json:"base,omitempty"`
	Body   []Piece `json:"body"`
	Notes  []Piece `json:"notes"`
	SHA256 string  `json:"sha256"`
}

// StoreRequest describes r by its difference from base, the request of take baseSeq.
func StoreRequest(baseSeq int64, base Request, r *Request) *StoredRequest {
	stored := &StoredRequest{Base: baseSeq, Body: diff(base.Body, r.Body), Notes: diff(base.Notes, r.Notes)}
	if len(stored.Body) > 0 && stored.Body[0].From == 0 {
		r.hashedLen = stored.Body[0].Len
	}
	from := 0
	if r.hashed = sha256.New(); base.hashed != nil && base.hashedLen <= r.hashedLen {
		r.hashed, from = CopyHash(base.hashed), base.hashedLen
	}
	r.hashed.Write(r.Body[from:r.hashedLen])
	whole := CopyHash(r.hashed)
	whole.Write(r.Body[r.hashedLen:])
	stored.SHA256 = hex.EncodeToString(whole.Sum(nil))
	return stored
}

// CopyHash forks a hash of the standard library, all of which can be cloned.
func CopyHash(h hash.Hash) hash.Hash {
	cloner, _ := h.(hash.Cloner)
	clone, _ := cloner.Clone()
	return clone
}

// LastCall returns b's latest model take, or nil. It is the best base for the next request.
func (b *Branch) LastCall() *Take {
	for _, step := range slices.Backward(b.Steps) {
		if step.Kind == ModelStep {
			return step.Takes[len(step.Takes)-1]
		}
	}
	return nil
}

// Request rebuilds what the take with that Seq sent.
func (s *Session) Request(seq int64) (Request, error) { return s.requests.whole(seq, s.PictureOf) }

// requests are a log's, by Seq.
type requests map[int64]*StoredRequest

func (all requests) whole(seq int64, pictures Pictures) (r Request, err error) {
	if r.Body, err = all.rebuild(seq, pictures, func(stored *StoredRequest) []Piece { return stored.Body }); err != nil {
		return r, err
	}
	if digest(r.Body) != all[seq].SHA256 {
		return r, fmt.Errorf("request %d: its checksum does not match", seq)
	}
	r.Notes, err = all.rebuild(seq, pictures, notesOf)
	return r, err
}

// Notes rebuilds only a request's notes, which is much less work.
func (s *Session) Notes(seq int64) ([]byte, error) {
	return s.requests.rebuild(seq, s.PictureOf, notesOf)
}

func notesOf(stored *StoredRequest) []Piece { return stored.Notes }

// gap is a stretch of the text being rebuilt, which is size bytes from a place in some earlier request.
type gap struct{ at, from, size int }

// rebuild works back along the bases and writes each byte once, so a long chain costs its pieces and not its requests.
func (all requests) rebuild(seq int64, pictures Pictures, part func(*StoredRequest) []Piece) (text []byte, _ error) {
	var gaps, earlier []gap
	var ends []int
	for at := seq; at == seq || len(gaps) > 0; at = all[at].Base {
		stored := all[at]
		if stored == nil || stored.Base >= at {
			return nil, fmt.Errorf("request %d: its base %d is missing", seq, at)
		}
		pieces, size := part(stored), 0
		ends = ends[:0]
		for _, p := range pieces {
			if size += len(p.Text) + p.Len; p.From < 0 || p.Len < 0 || size > maxSize {
				return nil, fmt.Errorf("request %d: a piece lies outside its base", seq)
			}
			ends = append(ends, size)
		}
		if at == seq {
			text, gaps = make([]byte, size), []gap{{size: size}}
		}
		for _, g := range gaps {
			if g.from > size-g.size {
				return nil, fmt.Errorf("request %d: a piece lies outside its base", seq)
			}
			for i, _ := slices.BinarySearch(ends, g.from+1); g.size > 0; i++ {
				p := pieces[i]
				into, n := g.from-(ends[i]-p.Len-len(p.Text)), min(g.size, ends[i]-g.from)
				written := copy(text[g.at:g.at+n], p.Text[min(into, len(p.Text)):])
				switch rest := (gap{g.at + written, p.From + max(into-len(p.Text), 0), n - written}); {
				case rest.size == 0:
				case p.Picture == "":
					earlier = append(earlier, rest)
				default:
					spelled, _ := spell(pictures(p.Picture), rest.from, rest.size) // the checksum tells if it was not there
					copy(text[rest.at:], spelled)
				}
				g = gap{g.at + n, g.from + n, g.size - n}
			}
		}
		gaps, earlier = earlier, gaps[:0]
	}
	return text, nil
}

func digest(body []byte) string {
	sum := sha256.Sum256(body)
	return hex.EncodeToString(sum[:])
}

// Call returns the model take that started at seq, or nil.
func (s *Session) Call(seq int64) *Take {
	if i, found := slices.BinarySearchFunc(s.Calls, seq, func(t *Take, seq int64) int { return int(t.Seq - seq) }); found {
		return s.Calls[i]
	}
	return nil
}
