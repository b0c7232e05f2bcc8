package proxy

import (
	"io"
	"sync"
)

// queue carries bytes from one writer to one reader, and never makes the writer wait unasked.
type queue struct {
	mu      sync.Mutex
	changed sync.Cond
	unread  []byte
	err     error
}

func newQueue() *queue {
	q := new(queue)
	q.changed.L = &q.mu
	return q
}

// add copies the piece. After end it does nothing.
func (q *queue) add(piece []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.err == nil && len(piece) > 0 {
		q.unread = append(q.unread, piece...)
		q.changed.Broadcast()
	}
}

// end sets what the reader gets after the last byte. The first call counts.
func (q *queue) end(err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.err == nil {
		q.err = err
		q.changed.Broadcast()
	}
}

func (q *queue) isEmpty() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.unread) == 0
}

// waitBelow returns once at most size bytes are unread, or the queue has ended.
func (q *queue) waitBelow(size int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.unread) > size && q.err == nil {
		q.changed.Wait()
	}
}

// take waits for bytes or the end, and gives at most size bytes.
func (q *queue) take(size int) ([]byte, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.unread) == 0 {
		if q.err != nil {
			return nil, q.err
		}
		q.changed.Wait()
	}
	piece := q.unread[:min(size, len(q.unread))]
	q.unread = q.unread[len(piece):]
	q.changed.Broadcast()
	return piece, nil
}

func (q *queue) Read(p []byte) (int, error) {
	piece, err := q.take(len(p))
	return copy(p, piece), err
}

// WriteTo writes all that is unread in one piece, as soon as there is any.
func (q *queue) WriteTo(w io.Writer) (written int64, _ error) {
	for {
		piece, err := q.take(MaxBody)
		if err == io.EOF { //nolint:errorlint // a reader's end is never wrapped
			return written, nil
		}
		if err == nil {
			_, err = w.Write(piece)
		}
		if err != nil {
			return written, err
		}
		written += int64(len(piece))
	}
}
