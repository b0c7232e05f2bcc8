package plain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/core/session"
	"glassbox/internal/feature/trace"
)

// listed is how many rows each list of the overview has. The JSON has more.
const listed = 5

// overview prints what filled the context, the cards that weighed most, and what the cache's misses cost.
func overview(text *strings.Builder, t trace.Timeline) {
	calls := slices.DeleteFunc(slices.Clone(t.Steps), func(s trace.TimelineStep) bool { return s.Context == nil })
	if len(calls) < 2 {
		return
	}
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	contextCharts(table, t, calls)
	callCharts(table, calls)
	for _, list := range []struct {
		title string
		cards []trace.CardUse
	}{{"LARGEST CARDS", t.Cards.Largest}, {"MOST OFTEN RESENT", t.Cards.MostResent}, {"MOST TOKENS IN ALL", t.Cards.Heaviest}} {
		if len(list.cards) > 0 {
			fmt.Fprintf(table, "\n%s\tSTEP\tTOKENS\tSENT\tIN ALL\n", list.title)
		}
		for _, c := range list.cards[:min(listed, len(list.cards))] {
			fmt.Fprintf(table, "%s\t%d\t~%d\t%d\t~%d\n", Line(string(c.Type)+": "+c.What, 44), c.Step, c.Tokens, c.Sent, c.Tokens*c.Sent)
		}
	}
	_ = table.Flush() // a Builder takes everything
	cacheMisses(text, t.CacheMisses)
	if len(t.Gaps) > 0 {
		fmt.Fprintf(text, "\n%s\n", strings.Join(t.Gaps, "\n"))
	}
}

// callCharts draws the cache's share and the cost under the context, with a blank where they are not known.
func callCharts(table *tabwriter.Writer, calls []trace.TimelineStep) {
	hits, costs := slices.Repeat([]float64{unknown}, len(calls)), slices.Repeat([]float64{unknown}, len(calls))
	for i, s := range calls {
		if s.Cached != nil {
			hits[i] = *s.Cached
		}
		if s.Usage != nil && s.Usage.CostUSD != nil {
			costs[i] = *s.Usage.CostUSD
		}
	}
	if most := slices.Max(hits); most != unknown {
		fmt.Fprintf(table, "cached\t%s\tup to %s\n", chart(hits, 1), percent(most))
	}
	if most := slices.Max(costs); most != unknown {
		fmt.Fprintf(table, "cost\t%s\tup to %s\n", chart(costs, most), Cost(most))
	}
}

// contextCharts draws every part to one scale, over a line of marks.
func contextCharts(table *tabwriter.Writer, t trace.Timeline, calls []trace.TimelineStep) {
	peak := slices.MaxFunc(calls, func(a, b trace.TimelineStep) int { return a.ContextTokens - b.ContextTokens })
	fmt.Fprintf(table, "\nCONTEXT\tsteps %d to %d\tAT STEP %d\n", calls[0].StepNumber, calls[len(calls)-1].StepNumber, peak.StepNumber)
	row := func(name, about string, of func(trace.TimelineStep) int) {
		values := make([]float64, len(calls))
		for i, s := range calls {
			values[i] = float64(of(s))
		}
		if slices.Max(values) > 0 || of(peak) != 0 {
			fmt.Fprintf(table, "%s\t%s\t%s%d\n", name, chart(values, float64(peak.ContextTokens)), about, of(peak))
		}
	}
	row("instructions", "~", func(s trace.TimelineStep) int { return s.Context.Instructions })
	row("tools", "~", func(s trace.TimelineStep) int { return s.Context.Tools })
	for _, kind := range session.CardTypes {
		row(string(kind), "~", func(s trace.TimelineStep) int { return s.Context.Cards[kind] })
	}
	row("in no card", "~", func(s trace.TimelineStep) int { return max(s.Context.Rest, 0) })
	about := ""
	if !peak.Counted {
		about = "~"
	}
	row("in all", about, func(s trace.TimelineStep) int { return s.ContextTokens })

	marks := func(name string, steps []int) {
		perColumn := (len(calls) + chartWidth - 1) / chartWidth
		line := []rune(strings.Repeat(" ", (len(calls)+perColumn-1)/perColumn))
		for _, step := range steps {
			i, _ := slices.BinarySearchFunc(calls, step, func(s trace.TimelineStep, step int) int { return s.StepNumber - step })
			line[min(i, len(calls)-1)/perColumn] = '^'
		}
		if len(steps) > 0 {
			fmt.Fprintf(table, "%s\t%s\t%s\n", name, string(line), trace.Steps(slices.Compact(steps)))
		}
	}
	var compacted, missed []int
	for _, c := range t.Compactions {
		compacted = append(compacted, c.Step)
	}
	for _, m := range t.CacheMisses {
		missed = append(missed, m.Step)
	}
	marks("compactions", compacted)
	marks("cache misses", missed)
}

func cacheMisses(text *strings.Builder, misses []trace.CacheMiss) {
	if len(misses) == 0 {
		return
	}
	tokens, usd, unpriced := 0, 0.0, 0
	for _, m := range misses {
		if tokens += m.Tokens; m.CostUSD == nil {
			unpriced++
		} else {
			usd += *m.CostUSD
		}
	}
	cost := RoughCost(usd) + " extra"
	if unpriced == len(misses) {
		cost = "cost unknown"
	} else if unpriced > 0 {
		cost += fmt.Sprintf(", and %d of unknown cost", unpriced)
	}
	fmt.Fprintf(text, "\n%s: ~%d tokens, %s\n", english.Plural(len(misses), "cache miss", "cache misses"), tokens, cost)
	largest := slices.SortedStableFunc(slices.Values(misses), func(a, b trace.CacheMiss) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for _, m := range largest[:min(listed, len(largest))] {
		cost := "cost unknown"
		if m.CostUSD != nil {
			cost = RoughCost(*m.CostUSD)
		}
		fmt.Fprintf(text, "- step %d, ~%d tokens, %s: %s\n", m.Step, m.Tokens, cost, Visible(strings.TrimSpace(m.Message+" "+m.Detail)))
	}
	if len(largest) > listed {
		fmt.Fprintf(text, "- and %d smaller, which --json lists\n", len(largest)-listed)
	}
}
