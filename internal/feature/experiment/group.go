package experiment

import (
	"cmp"
	"maps"
	"slices"

	"glassbox/internal/core/check"
)

// mostWords is how many of the words that come and go are listed.
const mostWords = 12

// group puts together the runs that gave one answer, the commonest first. A reply that was cut short is not one that ended.
func group(c check.Check, trials []Trial) []OutcomeGroup {
	type outcome struct {
		key       string
		truncated bool
	}
	groups, places := []OutcomeGroup{}, map[outcome]int{}
	for _, t := range trials {
		o := outcome{t.Reply().Key(), t.Truncated}
		if _, known := places[o]; !known {
			places[o], groups = len(groups), append(groups, OutcomeGroup{})
		}
		g := &groups[places[o]]
		g.Runs++
		if same := slices.IndexFunc(g.Replies, func(r TrialReply) bool { return r.Text == t.Text && slices.Equal(r.Calls, t.Calls) }); same >= 0 {
			g.Replies[same].Runs++
		} else {
			g.Replies = append(g.Replies, replyView(c, t))
		}
	}
	for _, g := range groups {
		slices.SortStableFunc(g.Replies, func(a, b TrialReply) int { return b.Runs - a.Runs })
	}
	slices.SortStableFunc(groups, func(a, b OutcomeGroup) int { return b.Runs - a.Runs })
	return groups
}

// varyingWords shows chance in long answers, where no two runs are alike: the words that several used, but not all.
// Those that divide the runs most evenly come first.
func varyingWords(trials []Trial) []WordCount {
	runs := map[string]int{}
	for _, t := range trials {
		for _, w := range slices.Compact(slices.Sorted(slices.Values(check.NewText(t.Text).Words()))) {
			runs[w]++
		}
	}
	counts := []WordCount{}
	for _, w := range slices.Sorted(maps.Keys(runs)) {
		if runs[w] > 1 && runs[w] < len(trials) {
			counts = append(counts, WordCount{Word: w, Runs: runs[w]})
		}
	}
	evenness := func(c WordCount) int { return min(c.Runs, len(trials)-c.Runs) }
	slices.SortStableFunc(counts, func(a, b WordCount) int { return cmp.Or(evenness(b)-evenness(a), len(b.Word)-len(a.Word)) })
	return counts[:min(len(counts), mostWords)]
}
