package plain

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/trace"
)

// chartWidth is how many columns a chart may have. A longer session puts several calls in each.
const chartWidth = 48

// Trace prints a timeline, the findings, an overview and the totals. The last two are what stays on the screen after a long session.
func Trace(out io.Writer, t trace.Timeline) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s  %s\n\n", t.SessionID, Line(t.Title, 55))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "STEP\tKIND\tTIME\tCONTEXT\tCACHED\tCOST\tWHAT")
	for _, s := range t.Steps {
		var size, hit, cost string
		if s.Counted {
			size = fmt.Sprint(s.ContextTokens)
		} else if s.ContextTokens > 0 {
			size = fmt.Sprint("~", s.ContextTokens)
		}
		if s.Cached != nil {
			hit = percent(*s.Cached)
		}
		if s.Usage != nil {
			if cost = "unknown"; s.Usage.CostUSD != nil {
				cost = Cost(*s.Usage.CostUSD)
			}
		}
		what := s.What
		if s.Status != "done" {
			what = s.Status + ": " + what
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\t%s\n", s.StepNumber, s.Kind, time.Duration(s.DurationMs)*time.Millisecond, size, hit, cost, Line(what, 30))
	}
	_ = table.Flush() // a Builder takes everything

	text.WriteString("\n")
	if len(t.Findings) == 0 {
		text.WriteString("No loops, cache breaks, oversized results, failed calls or unverified endings were found.\n")
	}
	for _, f := range t.Findings {
		fmt.Fprintf(&text, "- %s\n", Visible(trace.Line(f)))
	}
	overview(&text, t)
	fmt.Fprintf(&text, "\nIn all: %s\n", spent(t.Totals, wire.Totals{}))
	_, err := io.WriteString(out, text.String())
	return err
}

// percent rounds down, as everywhere.
func percent(share float64) string { return fmt.Sprintf("%d%%", int(100*share+1e-9)) }

// unknown is a value that a chart leaves out.
const unknown = -math.MaxFloat64

// chart draws each column's mean, with top as the full height.
func chart(values []float64, top float64) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	var line []rune
	for column := range slices.Chunk(values, (len(values)+chartWidth-1)/chartWidth) {
		column = slices.DeleteFunc(slices.Clone(column), func(v float64) bool { return v == unknown })
		if len(column) == 0 {
			line = append(line, ' ')
			continue
		}
		var sum float64
		for _, v := range column {
			sum += v
		}
		height := int(sum/float64(len(column))/cmp.Or(top, 1)*float64(len(bars)-1) + 0.5)
		line = append(line, bars[max(0, min(height, len(bars)-1))])
	}
	return string(line)
}
