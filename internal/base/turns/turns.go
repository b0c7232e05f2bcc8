// Package turns keeps work in line by a key, such as whose it is, so that nobody waits behind another's.
package turns

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Lines holds a line for each key. The zero value serves one of each at a time.
type Lines struct {
	// AtOnce is how many of one key are served together.
	AtOnce int

	// mu guards lines, which holds only those that are in use.
	mu    sync.Mutex
	lines map[string]*line
}

type line struct {
	places *semaphore.Weighted
	users  int
}

// Wait returns when it is the caller's turn, in the order of asking, or when ctx ends.
func (l *Lines) Wait(ctx context.Context, key string) (leave func(), err error) {
	l.mu.Lock()
	if l.lines == nil {
		l.lines = map[string]*line{}
	}
	if l.lines[key] == nil {
		l.lines[key] = &line{places: semaphore.NewWeighted(int64(max(l.AtOnce, 1)))}
	}
	own := l.lines[key]
	own.users++
	l.mu.Unlock()
	forget := func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if own.users--; own.users == 0 {
			delete(l.lines, key)
		}
	}
	if err := own.places.Acquire(ctx, 1); err != nil {
		forget()
		return nil, err
	}
	return func() {
		own.places.Release(1)
		forget()
	}, nil
}
