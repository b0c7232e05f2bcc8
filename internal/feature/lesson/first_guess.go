package lesson

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/check"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
)

// The verdicts of a first guess, besides right and wrong.
const (
	// waiting is a guess that the model has not answered.
	waiting = "waiting"
	// seen is a task whose answer the learner had seen before they guessed, if they did.
	seen = "seen"
)

// FirstGuess is how a learner first met a task that asks for one.
type FirstGuess struct {
	// Claim is in the lesson's words and never the learner's, so that it can be shown to a class.
	Claim   string `json:"claim,omitempty"`
	Verdict string `json:"verdict"`
	// At is when they could first see the answer, and 0 until then. A kind of task gives seq, that event, and work fills this in.
	At  int64 `json:"at"`
	seq int64
	// Arrangement is that of the request that was guessed about, if any.
	Arrangement string `json:"arrangement,omitempty"`
	// Request is its checksum, by which an experiment or another session is known to have sent the same.
	Request string `json:"request,omitempty"`
	// Class is that whose teachers may know of it.
	Class string `json:"class,omitempty"`
}

// shows reports whether a take let anything be read, as one that was stopped halfway does.
func shows(take *session.Take) bool {
	return take.Status == session.Done || take.Status == session.InFlight || len(take.CardIDs) > 0
}

// arrangement names what a model was given, alike on any branch and in any session.
func (j judge) arrangement(in session.Point) string {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q%q", strings.TrimSpace(in.Setup.Instructions), in.Setup.EnabledTools)
	for _, card := range j.Lookup(in.Context) {
		if j.digests[card.ID] == nil {
			sum := sha256.Sum256([]byte(string(card.Type) + "\n" + strings.TrimSpace(card.Content)))
			j.digests[card.ID] = sum[:]
		}
		hash.Write(j.digests[card.ID])
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func (f *file) asksGuess() bool {
	return slices.ContainsFunc(f.Tasks, func(t task) bool { return t.Check.Guess != "" })
}

// looks gives when the model's answer to each arrangement was first on show, for a lesson that asks for guesses about any.
func (f *file) looks(s *session.Session) map[string]int64 {
	if !f.asksGuess() {
		return nil
	}
	j, looks := f.judge(s), map[string]int64{}
	for _, take := range slices.Backward(s.Calls) {
		if shows(take) {
			looks[j.arrangement(take.Input)] = take.Timestamp
		}
	}
	return looks
}

func checksum(r *session.StoredRequest) string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf("%.20s", r.SHA256)
}

// answered gives when each request of a session, in a step or an experiment, first had an answer on show. An imported one was another's.
func answered(s *session.Session, log []session.Event) map[string]int64 {
	looks := map[string]int64{}
	note := func(seq, at int64) {
		if sum := checksum(session.RequestOf(log[seq-1].Body)); sum != "" && seq > s.Imported {
			looks[sum] = min(at, cmp.Or(looks[sum], at))
		}
	}
	for _, take := range s.Calls {
		if shows(take) {
			note(take.Seq, take.Timestamp)
		}
	}
	for _, x := range experiment.StateOf(s).Experiments {
		for _, arm := range x.Arms {
			if len(arm.Trials) > 0 {
				note(arm.Seq, x.Timestamp)
			}
		}
	}
	return looks
}

// firstGuess finds the first answer to what the task asks for, on any branch, and the guess that stood when it began.
// The verdict is on the lesson's own question, so a guess that is worded to hold either way gains nothing.
func (j judge) firstGuess(c goal, after int64) *FirstGuess {
	if c.Guess == "" || c.Luck {
		return nil
	}
	look := j.firstLook(c, after)
	for _, p := range experiment.StateOf(j.Session).Predictions {
		claim, about := j.claimOf(p.Expected(), c.Guess)
		if !about {
			continue
		}
		_, outcome := p.Outcome(j.Session)
		first := &FirstGuess{Claim: "it will " + claim.Will(), Verdict: waiting}
		switch {
		case look == nil && outcome == nil:
			return first
		case look == nil || p.Seq > look.Seq || !j.took(p.BranchID, look) || outcome != nil && outcome.Seq < look.Seq:
			continue
		}
		first.seq, first.Arrangement = look.Seq, j.arrangement(look.Input)
		if outcome != nil && j.arrangement(outcome.Input) == first.Arrangement {
			first.Verdict = j.verdict(c, claim, outcome)
		}
		return first
	}
	if look == nil {
		return nil
	}
	return &FirstGuess{Verdict: seen, seq: look.Seq}
}

// verdict judges a claim on the first answer to those cards, from that one on, that is what the task waits for.
// A small model sometimes strays, which makes neither a sound guess wrong nor a poor one right.
func (j judge) verdict(c goal, claim check.Check, from *session.Take) string {
	cards := j.arrangement(from.Input)
	for _, take := range j.answers {
		if take.Seq < from.Seq || j.arrangement(take.Input) != cards {
			continue
		}
		switch reply := experiment.AsTrial(j.Session, take).Reply(); {
		case !c.Judge(reply).Passed:
		case claim.Judge(reply).Passed:
			return experiment.Right
		default:
			return experiment.Wrong
		}
	}
	return waiting
}

func (j judge) firstLook(c goal, after int64) *session.Take {
	earlier := 0
	for _, take := range j.Calls {
		if take.Seq > after && shows(take) && j.inputLacks(c, take.Input, j.answers[:earlier]) == "" {
			return take
		} else if take.Status == session.Done {
			earlier++
		}
	}
	return nil
}

func (j judge) took(branchID string, take *session.Take) bool {
	for _, step := range j.Branch(branchID).Steps {
		if slices.Contains(step.Takes, take) {
			return true
		}
	}
	return false
}

// claimOf reads a guess as a yes or a no about the words.
func (j judge) claimOf(expected check.Check, words string) (claim check.Check, about bool) {
	if j.says(strings.Join(expected.Says, "\n"), words) {
		return check.Check{Says: []string{words}}, true
	}
	return check.Check{Omits: []string{words}}, j.says(strings.Join(expected.Omits, "\n"), words)
}
