package model

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"glassbox/internal/base/fault"
)

// longestWait is the longest Retry-After worth sitting through. Beyond it the
// step fails and says when to come back.
const longestWait = 5 * time.Minute

// failedAttempt is a failed attempt.
type failedAttempt struct {
	fault *fault.Error
	// passing is set when the same request may work later.
	passing bool
	// after is the wait that the provider asked for, if told.
	after time.Duration
	told  bool
}

// wait is the pause before a retry, counting from 1: what the provider asked
// for, or else half a second doubling up to eight, less up to a quarter.
func (s *failedAttempt) wait(retry int) time.Duration {
	if s.told {
		return s.after
	}
	d := 500 * time.Millisecond << min(retry-1, 4)
	return d - rand.N(d/4)
}

// obey lets the provider call off a retry. It cannot ask for one, so that a
// refusal or a used-up allowance is never sent again.
func (s *failedAttempt) obey(h http.Header) {
	if should, err := strconv.ParseBool(h.Get("X-Should-Retry")); err == nil && !should {
		s.passing = false
	}
	s.passing = s.passing && s.after <= longestWait
}

func (s *failedAttempt) advice() string {
	if s.after > longestWait {
		return fmt.Sprintf("It asks you to wait %.0f minutes. Try again then, or choose another model.", s.after.Minutes())
	}
	return "Wait a little and try again, or choose another model."
}

func retryAfter(h http.Header, now time.Time) (wait time.Duration, told bool) {
	const year = 365 * 24 * time.Hour
	number := func(name string, unit time.Duration) (time.Duration, bool) {
		n, err := strconv.ParseFloat(h.Get(name), 64)
		return time.Duration(min(n*float64(unit), float64(year))), err == nil && n >= 0
	}
	if d, ok := number("Retry-After-Ms", time.Millisecond); ok {
		return d, true
	}
	if d, ok := number("Retry-After", time.Second); ok {
		return d, true
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(at.Sub(now), 0), true
	}
	return 0, false
}
