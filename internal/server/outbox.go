package server

import (
	"sync"

	"glassbox/internal/core/wire"
)

// maxBacklog is how many messages may wait for a client before it is dropped.
// They share their text with the session, so a backlog is small.
const maxBacklog = 1 << 16

// outbox is one socket's queue. The engine's messages and the acks share it,
// which is what puts an ack after the events that its command caused.
type outbox struct {
	// ready has a value when there is something for take.
	ready chan struct{}

	mu     sync.Mutex
	queue  []wire.Message
	closed bool
}

func newOutbox() *outbox { return &outbox{ready: make(chan struct{}, 1)} }

// Send implements engine.Subscriber.
func (o *outbox) Send(messages ...wire.Message) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.queue) > maxBacklog {
		// It will reconnect and be sent the state, so the backlog is of no use.
		o.queue, o.closed = nil, true
	}
	if !o.closed {
		o.queue = append(o.queue, messages...)
	}
	o.wake()
	return !o.closed
}

// close lets what is queued be sent, and nothing more.
func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	o.wake()
}

func (o *outbox) wake() {
	select {
	case o.ready <- struct{}{}:
	default:
	}
}

func (o *outbox) take() (messages []wire.Message, closed bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	messages, o.queue = o.queue, nil
	return messages, o.closed
}

func (o *outbox) isClosed() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.closed
}
