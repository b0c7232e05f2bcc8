package cause

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// mostEither and mostTogether limit the parts of a group, and the groups.
	mostEither, mostTogether = 6, 4
	// mostInText is how many pieces of one text are named before the text is, as a whole.
	mostInText = 3
	// sure is the odds at which the search acts on a belief.
	sure = 40
	// mostMisses is how many unchanged runs must all miss before the search gives up.
	mostMisses = 10
)

// group is parts of which any one is enough, in their order. The model does not do it once they are all out.
type group struct {
	parts [][]int
	// out is the parts, and if the group is open, also all that follows them.
	out  Set
	open bool
}

// comesBack runs the unchanged request until it has done it three times, or as often as can be spared.
func (s *search) comesBack() bool {
	const enough = 3
	for s.probe(s.whole, enough-s.tally(s.whole).hits) {
		if t := s.tally(s.whole); t.hits == 0 && t.misses >= mostMisses-enough {
			break
		}
	}
	for s.tally(s.whole).hits == 0 && s.run(s.whole, mostMisses-len(s.runs[s.whole])) {
	}
	return s.tally(s.whole).hits > 0
}

// lowers reports whether a request has a lower rate than the whole. If so, it becomes the floor.
func (s *search) lowers(request int) bool {
	if request == s.whole {
		return false
	}
	for {
		odds := contrast(s.tally(s.whole), s.tally(request))
		settled := odds > sure || odds < 2.0/sure
		if !settled && (len(s.runs[request]) > len(s.runs[s.whole]) && odds > 0.5 && s.probe(s.whole, 1) || s.probe(request, 1)) {
			continue
		}
		if odds > 3 {
			s.floor = request
		}
		return odds > 3
	}
}

// holds reports whether the model still does it without those pieces.
func (s *search) holds(without Set) bool {
	request := s.request(without)
	if request == s.whole || request == s.floor {
		return request == s.whole
	}
	for {
		with, lacking, t := s.tally(s.whole), s.tally(s.floor), s.tally(request)
		odds := likelihood(with.plus(t), lacking) / likelihood(with, lacking.plus(t))
		if odds > sure || odds < 1.0/sure || !s.probe(request, 1) {
			return odds > 1
		}
	}
}

// overriding is for a model that does it with no pieces at all. One piece may still be the cause, by overriding another
// that forbids it. Halving the units by each bit of their number parts any two, so one half stops it. That half is returned.
func (s *search) overriding(pool []int) []int {
	if t := s.tally(s.whole).plus(s.tally(s.bare)); len(pool) == 0 || t.hits < 3*t.misses {
		return nil
	}
	// Within a single unit, its pieces are halved instead.
	number := func(i int) int { return s.Pieces[i].Unit }
	for _, number := range []func(int) int{number, func(i int) int { return i - s.firstOf(i) }} {
		top := 0
		for _, i := range pool {
			top = max(top, number(i))
		}
		for bit := bits.Len(uint(top)) - 1; bit >= 0; bit-- {
			for _, side := range []int{1, 0} {
				half := slices.DeleteFunc(slices.Clone(pool), func(i int) bool { return number(i)>>bit&1 != side })
				s.model.Suspect(half, nil)
				request := s.request(s.none.Plus(half))
				if len(s.runs[request]) == 0 {
					s.probe(request, 1)
				}
				if request != Unsendable && s.tally(request).misses > 0 && s.lowers(request) {
					return half
				}
			}
		}
	}
	return nil
}

// offered returns the tool, if being offered is what makes the model call it. That says nothing of an argument.
func (s *search) offered(given []int) []int {
	if len(given) == 0 || s.OfArgument {
		return nil
	}
	if tool := s.unitOf(given[0]); s.lowers(s.request(s.none.Plus(tool))) {
		return tool
	}
	return nil
}

// firstOf gives the first piece of a piece's unit.
func (s *search) firstOf(piece int) int {
	first, _ := slices.BinarySearchFunc(s.Pieces, s.Pieces[piece].Unit, func(p Piece, unit int) int { return p.Unit - unit })
	return first
}

func (s *search) unitOf(piece int) []int {
	return s.those(func(p Piece) bool { return p.Unit == s.Pieces[piece].Unit })
}

// explain finds a group, and then further ones for as long as those found are not enough by themselves.
func (s *search) explain(pool []int) (groups []group) {
	var leads [][]int
	for len(pool) > 0 && len(groups) < mostTogether && (len(groups) == 0 || s.canAfford(leads) && !s.holds(s.none.Plus(pool))) {
		g := s.findGroup(pool, leads)
		if len(g.parts) == 0 {
			break
		}
		groups, leads = append(groups, g), append(leads, g.parts...)
		kept := s.none.Plus(g.parts...)
		for _, part := range g.parts {
			if head := s.firstOf(part[0]); s.Pieces[head].Head {
				kept[head] = true
			}
		}
		pool = slices.DeleteFunc(slices.Clone(pool), func(i int) bool { return kept[i] })
	}
	return groups
}

// canAfford reports whether one more part could be looked for, and all of them still be confirmed.
func (s *search) canAfford(leads [][]int) bool {
	return s.Limit-s.calls >= bits.Len(uint(len(s.Pieces)))+6+(len(leads)+2)*(fewestPairs+3)
}

// findGroup finds the first piece with which the model does it, leaves that out, and looks for the next, until it no longer does.
func (s *search) findGroup(rest []int, leads [][]int) group {
	g := group{out: s.none}
	for len(rest) > 0 {
		first := rest[s.locate(rest, g.out, slices.Concat(leads, g.parts))]
		g.parts = s.withPart(g.parts, first)
		g.out = s.none.Plus(g.parts...)
		rest = slices.DeleteFunc(slices.Clone(rest), func(i int) bool { return i < first || g.out[i] })
		s.model.Suspect(nil, slices.Concat(leads, g.parts))
		if !s.holds(g.out) {
			break
		}
		if len(rest) == 0 {
			return group{}
		} else if len(g.parts) == mostEither || !s.canAfford(slices.Concat(leads, g.parts)) {
			g.out, g.open = g.out.Plus(rest), true
			break
		}
	}
	// A part that does not bring it back by itself was luck, or is overridden by something later. It goes back in.
	for i := len(g.parts) - 1; i >= 0 && len(g.parts) > 1; i-- {
		if back := g.out.less(g.parts[i]); !s.holds(back) {
			g.out, g.parts = back, slices.Delete(g.parts, i, i+1)
		}
	}
	return g
}

// withPart adds a piece as a part. A head brings its unit along, and one piece too many of a text brings that text.
func (s *search) withPart(parts [][]int, piece int) [][]int {
	p := s.Pieces[piece]
	if p.Head {
		return append(parts, s.unitOf(piece))
	}
	sameText := func(other Piece) bool { return other.Unit == p.Unit && other.Text == p.Text && !other.Head }
	others := slices.DeleteFunc(slices.Clone(parts), func(part []int) bool { return sameText(s.Pieces[part[0]]) })
	if len(parts)-len(others) < mostInText {
		return append(parts, []int{piece})
	}
	return append(others, s.those(sameText))
}

// locate finds the shortest start of the candidates with which the model does it, and returns the index of its last.
// It only ever cuts from the end, so each request begins as the step's did, and a provider's cache serves that much.
//
// It is a binary search that one wrong answer cannot derail: it keeps a probability for each
// candidate, and makes one run at a time at the cut that divides that probability most evenly.
func (s *search) locate(candidates []int, out Set, leads [][]int) int {
	n := len(candidates)
	prior, opens := make([]float64, n), make([]bool, n)
	for from, to := 0, 0; from < n; from = to {
		for to < n && s.Pieces[candidates[to]].Unit == s.Pieces[candidates[from]].Unit {
			to++
		}
		for k := from; k < to; k++ {
			prior[k], opens[k] = 1/float64(to-from), k == from
		}
	}
	// cuts[j] is the request that keeps j candidates.
	cuts := map[int]int{}
	for {
		belief := s.believe(prior, cuts)
		next, evenness, before := 0, 0.0, 0.0
		from, to := 0, n
		for j := 1; j < n; j++ {
			if before += belief[j-1]; before < 0.1 {
				from = j
			} else if before > 0.9 {
				to = min(to, j)
			}
			even := min(before, 1-before)
			if !opens[j] {
				even *= 0.7 // whole cards make a more natural request
			}
			if request, tried := cuts[j]; even > evenness && (!tried || s.spare(request) > 0) {
				next, evenness = j, even
			}
		}
		if best := slices.Max(belief); s.err != nil || best > 1-1.0/sure || evenness < 0.2/sure {
			return slices.Index(belief, best)
		}
		s.model.Suspect(candidates[from:to], leads)
		request, tried := cuts[next]
		if !tried {
			request = s.request(out.Plus(candidates[next:]))
			cuts[next] = request
		}
		if tried || len(s.runs[request]) == 0 { // else its earlier runs speak first
			s.probe(request, 1)
		}
	}
}

// believe gives each candidate's probability of being the one that locate looks for.
func (s *search) believe(prior []float64, cuts map[int]int) []float64 {
	with, without := s.tally(s.whole), s.tally(s.floor)
	for _, request := range cuts {
		with = with.plus(s.tally(request))
	}
	belief, chance, sum := make([]float64, len(prior)), likelihood(with, without), 0.0
	for k := range prior {
		if request, tried := cuts[k]; tried { // from here on, that cut lacks the candidate
			t := s.tally(request)
			with, without = with.plus(tally{-t.hits, -t.misses}), without.plus(t)
			chance = likelihood(with, without)
		}
		belief[k] = max(prior[k]*chance, math.SmallestNonzeroFloat64)
		sum += belief[k]
	}
	for k := range belief {
		belief[k] /= sum
	}
	return belief
}
