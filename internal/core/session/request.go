package session

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
)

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
func (s *Session) Request(seq int64) (r Request, err error) {
	if r.Body, err = s.rebuild(seq, func(stored *StoredRequest) []Piece { return stored.Body }); err != nil {
		return r, err
	}
	if digest(r.Body) != s.requests[seq].SHA256 {
		return r, fmt.Errorf("request %d: its checksum does not match", seq)
	}
	r.Notes, err = s.Notes(seq)
	return r, err
}

// Notes rebuilds only a request's notes, which is much less work.
func (s *Session) Notes(seq int64) ([]byte, error) {
	return s.rebuild(seq, func(stored *StoredRequest) []Piece { return stored.Notes })
}

func (s *Session) rebuild(seq int64, part func(*StoredRequest) []Piece) ([]byte, error) {
	var chain []*StoredRequest
	for at := seq; at != 0 || chain == nil; at = chain[len(chain)-1].Base {
		stored := s.requests[at]
		if stored == nil || stored.Base >= at {
			return nil, fmt.Errorf("request %d: its base %d is missing", seq, at)
		}
		chain = append(chain, stored)
	}
	var text, spare []byte
	for _, stored := range slices.Backward(chain) {
		next, ok := patch(spare[:0], text, part(stored))
		if !ok {
			return nil, fmt.Errorf("request %d: a piece lies outside its base", seq)
		}
		text, spare = next, text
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
