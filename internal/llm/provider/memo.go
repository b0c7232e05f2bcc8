package provider

import (
	"context"
	"sync"
	"time"

	"glassbox/internal/base/fault"
)

const (
	// askTime bounds a question to a server. Callers wait for less, counted from
	// when it was asked: stepWait before a step or its preview, listWait for a
	// list of all providers' models, and glanceWait for what is merely offered.
	askTime    = 15 * time.Second
	stepWait   = 3 * time.Second
	listWait   = time.Second
	glanceWait = 300 * time.Millisecond
	// An answer is kept for answerLife, because a server can be restarted with
	// another model. A failure is kept just long enough not to slow every preview.
	answerLife  = 30 * time.Second
	failureLife = 5 * time.Second
)

var errSlow = fault.New(fault.ProviderUnreachable, "The server has not answered yet. Try again in a moment.")

type memoKey struct{ provider, baseURL, key, model string }

func (a access) memoKey(id string) memoKey { return memoKey{a.ID, a.baseURL, a.key, id} }

// memo remembers servers' answers. Once it has one it never waits again: an
// old answer is given while a new one is fetched, and outlives a failure, so a
// busy server neither slows a preview nor changes its bytes.
type memo[T any] struct {
	// live turns that round: every call asks and waits, the last outcome is
	// given only when the server is slow, and a failure replaces an answer.
	live bool

	mu      sync.Mutex
	entries map[memoKey]*remembered[T]
}

// remembered is guarded by its memo's mutex.
type remembered[T any] struct {
	value          T
	err            error
	known          bool
	asked, expires time.Time
	// asking is closed when the question in flight ends, and nil when there is none.
	asking chan struct{}
}

func (m *memo[T]) get(ctx context.Context, key memoKey, wait time.Duration, ask func(context.Context) (T, error)) (T, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.entries[key]
	if e == nil {
		const most = 256
		if m.entries == nil || len(m.entries) >= most {
			m.entries = map[memoKey]*remembered[T]{}
		}
		e = &remembered[T]{err: errSlow}
		m.entries[key] = e
	}
	if e.asking == nil && (m.live || time.Now().After(e.expires)) {
		e.asking, e.asked = make(chan struct{}), time.Now()
		go m.refresh(e, ask)
	}
	if asking := e.asking; asking != nil && (m.live || !e.known) {
		late := time.After(time.Until(e.asked.Add(wait)))
		m.mu.Unlock()
		select {
		case <-asking:
		case <-late:
		case <-ctx.Done():
		}
		m.mu.Lock()
		if err := ctx.Err(); err != nil {
			return e.value, err
		}
	}
	return e.value, e.err
}

// peek gives the last answer, if any, and asks nothing.
func (m *memo[T]) peek(key memoKey) (value T, fresh bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e := m.entries[key]; e != nil && e.known {
		return e.value, time.Now().Before(e.expires)
	}
	return value, false
}

// refresh has its own context, since several callers may be waiting for it.
func (m *memo[T]) refresh(e *remembered[T], ask func(context.Context) (T, error)) {
	ctx, cancel := context.WithTimeout(context.Background(), askTime)
	defer cancel()
	value, err := ask(ctx)

	m.mu.Lock()
	defer m.mu.Unlock()
	e.expires = time.Now().Add(failureLife)
	if err == nil {
		e.value, e.err, e.known, e.expires = value, nil, true, time.Now().Add(answerLife)
	} else if m.live || !e.known {
		e.err = err
	}
	close(e.asking)
	e.asking = nil
}

func (m *memo[T]) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries = nil
}
