package lesson

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"glassbox/internal/core/check"
	"glassbox/internal/core/session"
)

const (
	// LongestThought is the most that the time between two changes counts for, so that a lunch break is not time on a task.
	LongestThought = 5 * time.Minute
	// Break is how long a session lies untouched before its learner is taken to have stopped.
	Break = 30 * time.Minute
)

// TaskWork is how one task went.
type TaskWork struct {
	// Tries counts the model's answers, the one that met the task included. Hints counts those opened.
	Tries, Hints int
	// Ms is the time on it up to the session's last change. Since is when it began, or was taken up after a Break.
	Ms, Since int64
	// Reason says why the last try missed, or else what the context lacks. Only the present task has one.
	Reason string
	Guess  *FirstGuess
}

// work follows the tasks as status does. log is what the session is the fold of.
func (f *file) work(s *session.Session, log []session.Event) (tasks []TaskWork, done int) {
	j := f.judge(s)
	var after int64
	for i := range f.Tasks {
		t := &f.Tasks[i]
		met, _ := t.kind().meets(j, t, after)
		w := t.kind().tried(j, t, after, met)
		if w.Guess != nil && w.Guess.seq > 0 {
			e := log[w.Guess.seq-1]
			w.Guess.At, w.Guess.Request = e.At, checksum(session.RequestOf(e.Body))
		}
		from, to := max(after, 1)-1, cmp.Or(met, s.Seq)
		w.Since = log[from].At
		for n := from + 1; n < to; n++ {
			gap := max(0, log[n].At-log[n-1].At)
			if w.Ms += min(gap, LongestThought.Milliseconds()); gap > Break.Milliseconds() {
				w.Since = log[n].At
			}
		}
		for _, e := range log {
			if hint, ok := e.Body.(*HintOpened); ok && hint.Task == i {
				w.Hints++
			}
		}
		if tasks = append(tasks, w); met == 0 {
			break
		}
		after, done = met, done+1
	}
	return tasks, done
}

// tried counts the answers after one event, up to that which met the goal if any did.
func (j judge) tried(c goal, after, met int64) (w TaskWork) {
	for i, take := range j.answers {
		if take.Seq <= after || met > 0 && take.Seq > met || j.onTheWay(c, take) {
			continue
		}
		earlier := j.answers[:i]
		why := cmp.Or(j.inputReason(c, take.Input, earlier), j.guessLacks(c, take), j.replyLacks(c, take, earlier))
		if why != stillAsking {
			w.Tries, w.Reason = w.Tries+1, strings.TrimSuffix(why, c.again())
		}
	}
	if met == 0 && w.Tries == 0 {
		w.Reason = j.inputReason(c, j.upcoming(), j.answers)
	}
	return w
}

// inputReason is inputLacks without its count of cards, so that one mistake has one wording.
func (j judge) inputReason(c goal, in session.Point, earlier []*session.Take) string {
	for _, words := range c.Hides {
		if slices.ContainsFunc(j.Lookup(in.Context), func(card *session.Card) bool { return j.says(wording(card), words) }) {
			return fmt.Sprintf("A card in the context still says %s.", check.Quote(words))
		}
	}
	return j.inputLacks(c, in, earlier)
}
