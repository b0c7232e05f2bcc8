package model

import (
	"errors"
	"io"
	"time"
)

// A reply that passes any of these does not mean to end. No model writes as much, and no token is as long on average.
const (
	maxWords    = 4 << 20
	maxStream   = 64 << 20
	bytesAToken = 64
	// leastWords allows for a provider that applies a very small limit loosely.
	leastWords = 16 << 10
)

var (
	errStalled = errors.New("the stream stalled")
	errEndless = errors.New("the reply does not end")
)

// watched ends a stream that has stalled or is endless. Only what adds to the draft is life, and pings are not.
// The watchdog runs only while it waits for bytes, so a slow reader of deltas is not taken for a silent provider.
type watched struct {
	io.Reader
	draft    *Draft
	watchdog *time.Timer
	// patience is how long it may wait for more of the reply, and left how much of that remains.
	patience, left time.Duration
	// maxOutput is the request's limit in tokens, or 0.
	maxOutput   int
	read, heard int
}

func (w *watched) Read(p []byte) (int, error) {
	if w.endless() {
		return 0, errEndless
	}
	if w.draft.heard != w.heard {
		w.heard, w.left = w.draft.heard, w.patience
	}
	if w.left <= 0 {
		return 0, errStalled
	}
	began := time.Now()
	w.watchdog.Reset(w.left)
	n, err := w.Reader.Read(p)
	w.watchdog.Stop()
	w.read, w.left = w.read+n, w.left-time.Since(began)
	return n, err
}

// endless leaves reasoning out of the request's limit, as some providers do.
func (w *watched) endless() bool {
	words, answer := 0, 0
	for _, b := range w.draft.blocks {
		if words += b.words.Len() + 256; b.Kind != PartReasoning {
			answer += b.words.Len()
		}
	}
	return w.read > maxStream || words > maxWords || w.maxOutput > 0 && answer > leastWords+min(w.maxOutput, maxWords)*bytesAToken
}
