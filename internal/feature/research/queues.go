package research

import (
	"context"
	"sync"
)

// queues is a lock for each record, which a waiter can give up on. The zero value is ready.
type queues struct {
	// mu guards held, whose channels close when their holders leave.
	mu   sync.Mutex
	held map[string]chan struct{}
}

func (q *queues) wait(ctx context.Context, id string) (leave func(), err error) {
	for {
		q.mu.Lock()
		turn, taken := q.held[id]
		if !taken {
			if q.held == nil {
				q.held = map[string]chan struct{}{}
			}
			turn = make(chan struct{})
			q.held[id] = turn
		}
		q.mu.Unlock()
		if !taken {
			return func() {
				q.mu.Lock()
				defer q.mu.Unlock()
				delete(q.held, id)
				close(turn)
			}, nil
		}
		select {
		case <-turn:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
