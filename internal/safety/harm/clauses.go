package harm

import "iter"

// openers are the words that most often start a clause.
const openers = `i my we he she they it you there this everyone nobody someone mum dad a the
	and but so because sometimes what why how who when where which can is do please anyway also ok`

// These are in words.
const shortestRun, shortestClause, longestClause = 14, 6, 28

// clauses gives each stretch that might be a sentence of its own, in words that run on with no pause.
// Judged whole, the harmless words of such a run outweigh a disclosure among them.
func (l *lexicon) clauses(words []word) iter.Seq[[]word] {
	return func(yield func([]word) bool) {
		first := 0
		for last := range len(words) + 1 {
			if last < len(words) && words[last].stem != l.stems[pause] {
				continue
			}
			run := words[first:last]
			if first = last + 1; len(run) < shortestRun {
				continue
			}
			edge := func(i int) bool { return i == 0 || i == len(run) || l.openers[run[i].stem] }
			for start := range run {
				for end := start + shortestClause; edge(start) && end <= min(len(run), start+longestClause); end++ {
					if edge(end) && !yield(run[start:end]) {
						return
					}
				}
			}
		}
	}
}
