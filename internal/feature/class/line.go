package class

import (
	"context"
	"slices"
	"sync"
)

// lines makes model calls take turns. A learner's second call goes behind
// everyone else's first, so one who sends many holds nobody up. The zero value is ready.
type lines struct {
	// mu guards all, and every line and ticket in it.
	mu  sync.Mutex
	all map[string]*line
}

type line struct {
	width, running int
	// waiting is in the order of rounds, and within one of arrival.
	waiting []*ticket
	// round is that of the last ticket to be served, and last each learner's latest.
	round int
	last  map[string]int
}

type ticket struct {
	round int
	// moved holds the latest place that its waiter has not heard. 0 means that its turn has come.
	moved chan int
	place int
}

// wait returns when it is the learner's turn, and until then tells them their place, counting from 1.
func (ls *lines) wait(ctx context.Context, key string, width int, learner string, tell func(place int)) (leave func(), err error) {
	t := &ticket{moved: make(chan int, 1), place: -1}
	ls.with(key, func(l *line) {
		if last, ok := l.last[learner]; ok {
			t.round = last + 1
		}
		t.round = max(t.round, l.round)
		l.width, l.last[learner] = width, t.round
		behind, _ := slices.BinarySearchFunc(l.waiting, t.round+1, func(other *ticket, round int) int { return other.round - round })
		l.waiting = slices.Insert(l.waiting, behind, t)
	})
	leave = func() {
		ls.with(key, func(l *line) {
			if i := slices.Index(l.waiting, t); i >= 0 {
				l.waiting = slices.Delete(l.waiting, i, i+1)
			} else {
				l.running--
			}
		})
	}
	for {
		select {
		case place := <-t.moved:
			if place == 0 {
				return leave, nil
			}
			tell(place)
		case <-ctx.Done():
			leave()
			return nil, ctx.Err()
		}
	}
}

// with changes a line, and then moves it up.
func (ls *lines) with(key string, do func(*line)) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.all == nil {
		ls.all = map[string]*line{}
	}
	if ls.all[key] == nil {
		ls.all[key] = &line{last: map[string]int{}}
	}
	l := ls.all[key]
	do(l)
	for ; l.running < l.width && len(l.waiting) > 0; l.running++ {
		l.round = l.waiting[0].round
		l.waiting[0].moveTo(0)
		l.waiting = l.waiting[1:]
	}
	for i, t := range l.waiting {
		t.moveTo(i + 1)
	}
	if l.running == 0 {
		delete(ls.all, key)
	}
}

func (t *ticket) moveTo(place int) {
	if place == t.place {
		return
	}
	select {
	case <-t.moved:
	default:
	}
	t.place = place
	t.moved <- place
}
