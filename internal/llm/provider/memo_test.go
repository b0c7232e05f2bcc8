package provider

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestMemo(t *testing.T) {
	down := errors.New("down")
	type step struct {
		after, takes time.Duration
		answer       int
		fail         error
		want         int
		wantError    error
		waits        time.Duration
	}
	for name, steps := range map[string][]step{
		"kept": {
			{fail: down, wantError: down},
			{after: time.Second, answer: 1, wantError: down},
			{after: failureLife, answer: 2, want: 2},
			{after: time.Second, answer: 3, want: 2},
			{after: answerLife, fail: down, want: 2},
			{after: 2 * failureLife, answer: 4, want: 2},
			{answer: 5, want: 4},
		},
		"slow": {
			{takes: 10 * time.Second, answer: 1, wantError: errSlow, waits: listWait},
			{wantError: errSlow},
			{after: 10 * time.Second, want: 1},
		},
		"live": {
			{answer: 1, want: 1},
			{fail: down, want: 1, wantError: down},
			{answer: 2, want: 2},
			{takes: 2 * listWait, answer: 3, want: 2, waits: listWait},
			{after: 2 * listWait, takes: listWait / 2, answer: 4, want: 4, waits: listWait / 2},
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			m := memo[int]{live: name == "live"}
			for i, step := range steps {
				<-time.After(step.after)
				start := time.Now()
				got, err := m.get(t.Context(), memoKey{}, listWait, func(context.Context) (int, error) {
					if step.takes > 0 {
						<-time.After(step.takes)
					}
					return step.answer, step.fail
				})
				synctest.Wait()
				if got != step.want || !errors.Is(err, step.wantError) || time.Since(start) != step.waits {
					t.Errorf("%s, step %d: got %d, %v after %v", name, i, got, err, time.Since(start))
				}
			}
		})
	}
}
