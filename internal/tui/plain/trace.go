package plain

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/trace"
)

// chartWidth is how many columns a chart may have. A longer session puts several calls in each.
const chartWidth = 48

// Trace prints a timeline, charts over the model calls, the totals and the findings.
func Trace(out io.Writer, t trace.Timeline) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s  %s\n\n", t.SessionID, Line(t.Title, 55))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "STEP\tKIND\tTIME\tCONTEXT\tCACHED\tCOST\tWHAT")
	var sizes, hits, costs []float64
	for _, s := range t.Steps {
		var size, hit, cost string
		if s.Usage != nil {
			share := float64(100*s.Usage.CacheReadTokens/max(s.ContextTokens, 1)) / 100 // rounded down, as everywhere
			size, hit, cost = fmt.Sprint(s.ContextTokens), fmt.Sprintf("%.0f%%", 100*share), "unknown"
			sizes, hits = append(sizes, float64(s.ContextTokens)), append(hits, share)
			if usd := s.Usage.CostUSD; usd != nil {
				cost, costs = Cost(*usd), append(costs, *usd)
			}
		} else if s.ContextTokens > 0 {
			size = fmt.Sprint("~", s.ContextTokens)
		}
		what := s.What
		if s.Status != "done" {
			what = s.Status + ": " + what
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\t%s\n", s.StepNumber, s.Kind, time.Duration(s.DurationMs)*time.Millisecond, size, hit, cost, Line(what, 30))
	}
	_ = table.Flush() // a Builder takes everything

	if len(sizes) > 1 {
		fmt.Fprintf(&text, "\ncontext  %s  up to %.0f tokens\n", chart(sizes, slices.Max(sizes)), slices.Max(sizes))
		fmt.Fprintf(&text, "cached   %s  up to %.0f%%\n", chart(hits, 1), 100*slices.Max(hits))
		if len(costs) == len(sizes) {
			fmt.Fprintf(&text, "cost     %s  up to %s\n", chart(costs, slices.Max(costs)), Cost(slices.Max(costs)))
		}
	}
	fmt.Fprintf(&text, "\nIn all: %s\n\n", spent(t.Totals, wire.Totals{}))
	if len(t.Findings) == 0 {
		text.WriteString("No loops, cache breaks, oversized results, failed calls or unverified endings were found.\n")
	}
	for _, f := range t.Findings {
		fmt.Fprintf(&text, "- %s\n", Visible(trace.Line(f)))
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// chart draws each column's mean, with top as the full height.
func chart(values []float64, top float64) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	var line []rune
	for column := range slices.Chunk(values, (len(values)+chartWidth-1)/chartWidth) {
		var sum float64
		for _, v := range column {
			sum += v
		}
		height := int(sum/float64(len(column))/cmp.Or(top, 1)*float64(len(bars)-1) + 0.5)
		line = append(line, bars[max(0, min(height, len(bars)-1))])
	}
	return string(line)
}
