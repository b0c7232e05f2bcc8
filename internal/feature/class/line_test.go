package class

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"glassbox/internal/core/wire"
)

func TestOneLearnersManyCallsHoldNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ls lines
		var served []string
		places := map[string][]int{}
		done := make(chan struct{})
		impatient, giveUp := context.WithCancel(t.Context())
		told := make(chan func(), 100)
		for _, name := range []string{"a1", "a2", "a3", "a4", "b1", "x1", "c1", "b2"} {
			ctx := t.Context()
			if name == "x1" {
				ctx = impatient
			}
			go func() {
				leave, err := ls.wait(ctx, "class", 1, name[:1], func(place int) { told <- func() { places[name] = append(places[name], place) } })
				if err == nil {
					told <- func() { served = append(served, name) }
					<-done
					leave()
				}
			}()
			synctest.Wait()
		}
		giveUp()
		for range 7 {
			synctest.Wait()
			done <- struct{}{}
		}
		synctest.Wait()
		for len(told) > 0 {
			(<-told)()
		}
		if want := []string{"a1", "b1", "c1", "a2", "b2", "a3", "a4"}; !slices.Equal(served, want) {
			t.Errorf("served %v, want %v", served, want)
		}
		if want := []int{3, 2, 1}; !slices.Equal(places["c1"], want) || len(ls.all) != 0 {
			t.Errorf("c1 was told %v, want %v; %d lines are left", places["c1"], want, len(ls.all))
		}
	})
}

func TestNoTwoLearnersShareALabel(t *testing.T) {
	given := map[string]bool{}
	for n := range 2 * MaxSeats {
		given[label("abc", n)] = true
	}
	if len(given) != 2*MaxSeats {
		t.Errorf("only %d labels differ", len(given))
	}
}

func TestTheHoldOfADeadServerIsChargedInFullAndOnce(t *testing.T) {
	var a account
	now, limit := time.Now(), Cap{Tokens: 100}
	h := hold{ID: "h", Most: wire.Spent{Tokens: 60}, Until: now.UnixMilli()}
	got := []verdict{a.reserve(limit, h), a.reserve(limit, h)}
	a.catchUp(0, now.Add(time.Second))
	a.settle("h", wire.Spent{Tokens: 10})
	if got = append(got, a.reserve(limit, h)); !slices.Equal(got, []verdict{fits, fitsLater, tooMuch}) || a.Spent.Tokens != 60 {
		t.Errorf("got %v and %+v", got, a)
	}
}
