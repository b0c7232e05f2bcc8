// Package cause finds the pieces of a request that make a model do something, in few calls. It does no I/O.
//
// It searches first, by leaving pieces out, and trusts nothing that it sees there: the search only chooses
// what to claim. Each claim is then tested on fresh runs, and only what passes is named. So the chance of
// naming a false cause rests on confirm.go alone, however the search is led astray.
package cause

import (
	"errors"
	"math/bits"
	"slices"
)

// Piece is the least that can be left out of a request: a sentence, a short card or a tool.
// Pieces are in the order in which a provider caches them.
type Piece struct {
	// Unit numbers the card, tool or pair of call and result that it belongs to. A unit's pieces lie together.
	// Text tells a unit's texts apart, such as a tool's description and its schema.
	Unit, Text int
	// Head marks a unit's first piece if the others cannot stay without it, as a result cannot without its call.
	Head bool
	// Given marks the tool whose call is being explained. It stays in, unless nothing else explains the call.
	Given bool
	// Aside marks what the question says besides asking. It stays in, unless the model does it with nothing else.
	Aside bool
}

// Set says of each piece whether it is left out.
type Set []bool

// Plus also leaves out those pieces.
func (s Set) Plus(pieces ...[]int) Set { return s.marking(true, pieces) }

func (s Set) less(pieces ...[]int) Set { return s.marking(false, pieces) }

func (s Set) marking(out bool, pieces [][]int) Set {
	s = slices.Clone(s)
	for _, i := range slices.Concat(pieces...) {
		s[i] = out
	}
	return s
}

// Outcome is what one run did.
type Outcome uint8

// The outcomes.
const (
	Miss Outcome = iota
	Hit
	// NoCall is a run that did not make the call whose arguments are being explained.
	NoCall
)

// Unsendable stands for a request that would leave the model nothing to answer.
const Unsendable = -1

// Model is what the search asks. Requests are known by number, and two that have the same bytes have the same one.
type Model interface {
	Request(without Set) (int, error)
	// Pair is Request for the two sides of a test. Whatever the second loses to a repair, the first must lack too.
	Pair(with, without Set) (int, int, error)
	Run(request, times int) ([]Outcome, error)
	// Suspect is told the pieces among which the search is looking, and those that it has settled on.
	Suspect(among []int, leads [][]int)
	// Claim is told what is about to be tested. Only runs after that are evidence for it.
	Claim(Claim) error
}

// Question is what a search is given.
type Question struct {
	Pieces []Piece
	// Samples is the most runs of any one request, and Limit the most in all.
	Samples, Limit int
	// OfArgument is set when runs can be NoCall.
	OfArgument bool
}

// MostCalls is the limit that leaves room for several causes among that many pieces, or for one that is weak.
func MostCalls(pieces, samples int) int { return 4*samples + 10*bits.Len(uint(pieces)) }

// LikelyCalls is about what one plain cause takes.
func LikelyCalls(pieces int) int { return 22 + bits.Len(uint(pieces)) }

// Stop says why a search made no further claim.
type Stop string

// The reasons.
const (
	// Confirmed means that its last claim passed whole.
	Confirmed Stop = "confirmed"
	// Never means that no unchanged run did it.
	Never Stop = "never"
	// Anyway means that the model does it about as often whatever is left out.
	Anyway Stop = "anyway"
	// Unclear means that no suspect's effect could be told from luck.
	Unclear Stop = "unclear"
	// OnlyTheCall means that nothing changed an argument, although something stopped the call.
	OnlyTheCall Stop = "call"
	// OutOfCalls means that the limit was reached.
	OutOfCalls Stop = "limit"
)

// Stops lists them.
var Stops = []Stop{Confirmed, Never, Anyway, Unclear, OnlyTheCall, OutOfCalls}

// Result is how a search ended. What it found is in its claims.
type Result struct {
	Stop Stop
	// Bare is the request without all that can be left out, or Unsendable if that was not tried.
	Bare int
}

// Find searches, and tests what it finds. An error is the model's.
func Find(q Question, m Model) (Result, error) {
	s := &search{Question: q, model: m, none: make(Set, len(q.Pieces)), requests: map[string]int{}, runs: map[int][]Outcome{}, bare: Unsendable}
	stop := s.find()
	if errors.Is(s.err, errOutOfCalls) {
		return Result{OutOfCalls, s.bare}, nil
	}
	return Result{stop, s.bare}, s.err
}

var errOutOfCalls = errors.New("out of calls")

// search is one Find under way. Once err is set it makes no call, and every loop ends.
type search struct {
	Question
	model Model
	err   error
	calls int
	// none leaves nothing out.
	none     Set
	requests map[string]int
	runs     map[int][]Outcome
	// whole is the unchanged request, and floor one with which the model seldom does it.
	// Their runs teach the search how far to trust any other.
	whole, floor, bare int
}

func (s *search) find() Stop {
	if s.whole = s.request(s.none); !s.comesBack() {
		return Never
	}
	pool := s.those(func(p Piece) bool { return !p.Given && !p.Aside })
	s.model.Suspect(pool, nil)
	if s.bare = s.request(s.none.Plus(pool)); !s.lowers(s.bare) {
		if pool = s.lastResort(pool); pool == nil {
			return s.whyNothing()
		}
	}
	for round := range MostClaims {
		claim := s.claim(s.explain(pool))
		if len(claim.Tests) == 0 && len(claim.Needs) > 0 && s.err == nil {
			s.err = s.model.Claim(claim)
			return OnlyTheCall
		}
		if len(claim.Tests) == 0 {
			break
		} else if s.confirm(claim, round) {
			return Confirmed
		}
	}
	return Unclear
}

func (s *search) those(are func(Piece) bool) (pieces []int) {
	for i, p := range s.Pieces {
		if are(p) {
			pieces = append(pieces, i)
		}
	}
	return pieces
}

// lastResort is for a model that does it without the whole pool. It gives other pieces without which it does not, or nil.
func (s *search) lastResort(pool []int) []int {
	if wider := s.those(func(p Piece) bool { return !p.Given }); len(wider) > len(pool) {
		if s.bare = s.request(s.none.Plus(wider)); s.lowers(s.bare) {
			return wider
		}
	}
	if half := s.overriding(pool); half != nil {
		return half
	}
	return s.offered(s.those(func(p Piece) bool { return p.Given }))
}

// whyNothing blames no piece only if the bare request was seen to do as well as the whole.
func (s *search) whyNothing() Stop {
	if s.tally(s.bare).hits == 0 || contrast(s.tally(s.whole), s.tally(s.bare)) > 1 {
		return Unclear
	}
	return Anyway
}

func (s *search) request(without Set) int {
	key := make([]byte, len(without)/8+1)
	for i, out := range without {
		if out {
			key[i/8] |= 1 << (i % 8)
		}
	}
	request, known := s.requests[string(key)]
	if known {
		return request
	} else if s.err != nil {
		return Unsendable
	}
	request, s.err = s.model.Request(without)
	s.requests[string(key)] = request
	return request
}

// run makes up to that many runs, and reports whether it could make any.
func (s *search) run(request, times int) bool {
	if times = min(times, s.Samples-len(s.runs[request])); s.err != nil || request == Unsendable || times <= 0 {
		return false
	} else if times = min(times, s.Limit-s.calls); times == 0 {
		s.err = errOutOfCalls
		return false
	}
	var outcomes []Outcome
	outcomes, s.err = s.model.Run(request, times)
	s.runs[request], s.calls = append(s.runs[request], outcomes...), s.calls+times
	return s.err == nil
}

// spare is how many more runs of a request the search may use, and still leave enough to confirm with.
func (s *search) spare(request int) int {
	if request == Unsendable || s.err != nil {
		return 0
	}
	return min(s.Samples/2, s.Samples-fewestPairs-1) - len(s.runs[request])
}

// probe is run for the search.
func (s *search) probe(request, times int) bool { return s.run(request, min(times, s.spare(request))) }

// tally counts a run that made no call as a miss, so that what the call depends on is found like any cause.
func (s *search) tally(request int) (t tally) {
	if request == Unsendable {
		return tally{misses: 3}
	}
	for _, o := range s.runs[request] {
		if o == Hit {
			t.hits++
		} else {
			t.misses++
		}
	}
	return t
}
