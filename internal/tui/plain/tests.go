package plain

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"glassbox/internal/base/clip"
	"glassbox/internal/feature/regression"
)

const (
	// replyShown is how many characters of a failing reply are printed.
	replyShown = 1200
	// progressEvery paces the lines of progress in a log.
	progressEvery = 10 * time.Second
)

// Tests shows glassbox test: each result as it ends on Out, and progress on Log.
type Tests struct {
	Out, Log io.Writer
	// Width is that of Log's terminal, where one line of progress is redrawn, or 0.
	Width int
	// Models are those that were asked for.
	Models []string

	shown time.Time
}

// Begin says what is about to run.
func (t *Tests) Begin(files int, usd float64) {
	on := ""
	if len(t.Models) > 1 {
		on = fmt.Sprintf(" on %d models", len(t.Models))
	}
	fmt.Fprintf(t.Log, "Running %s%s, within %s.\n", english.Plural(files, "test", ""), on, Cost(usd))
	t.shown = time.Now()
}

// See is a regression.Runner's.
func (t *Tests) See(report regression.Report, changed int) {
	r := report.Results[changed]
	if t.erase(); r.Verdict != "" {
		t.result(r)
	}
	progress := fmt.Sprintf("%d of %d done, %s", len(report.Results)-report.Count(""), len(report.Results), testsSpent(report.Spent))
	if r.Verdict == "" {
		progress += fmt.Sprintf(" · %s: %d of %d passed", Line(r.File, 200), r.Passed, r.Runs)
	}
	if t.Width > 0 {
		fmt.Fprint(t.Log, ansi.Truncate(progress, t.Width-1, "…"))
	} else if time.Since(t.shown) >= progressEvery {
		fmt.Fprintln(t.Log, progress)
		t.shown = time.Now()
	}
}

func (t *Tests) erase() {
	if t.Width > 0 {
		fmt.Fprint(t.Log, "\r"+ansi.EraseEntireLine)
	}
}

func (t *Tests) result(r regression.Result) {
	head := []string{fmt.Sprintf("%-9s", strings.ToUpper(string(r.Verdict))), Line(r.File, 200)}
	if r.Model != "" {
		head = append(head, Line(r.Model, 100))
	}
	if r.Runs > 0 && r.Verdict != regression.Error {
		head = append(head, r.Rate())
	}
	fmt.Fprintln(t.Out, strings.Join(head, "  "))
	details := slices.Concat(r.Details(), r.Repairs)
	if r.Verdict != regression.Pass && r.Spent.Calls > 0 {
		details = append(details, "Session "+r.SessionID)
	}
	for _, item := range details {
		fmt.Fprintln(t.Out, "    "+strings.ReplaceAll(Visible(clip.Chars(item, replyShown)), "\n", "\n    "))
	}
}

// End sums up, after a table if models were compared.
func (t *Tests) End(report regression.Report) {
	t.erase()
	if fmt.Fprintln(t.Out); len(t.Models) > 1 {
		t.table(report)
	}
	counts := []string{fmt.Sprintf("%d passed", report.Count(regression.Pass))}
	for i, v := range []regression.Verdict{regression.Fail, regression.Undecided, regression.Error} {
		if n := report.Count(v); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, []string{"failed", "undecided", "could not run"}[i]))
		}
	}
	fmt.Fprintf(t.Out, "%s. Spent: %s.\n", strings.Join(counts, ", "), testsSpent(report.Spent))
	if slices.ContainsFunc(report.Results, func(r regression.Result) bool { return r.Verdict != regression.Pass && r.Failing != nil }) {
		fmt.Fprintln(t.Out, "To open a failing reply and ask Why?, run glassbox and choose the test on the home page.")
	}
}

func (t *Tests) table(report regression.Report) {
	table, n := tabwriter.NewWriter(t.Out, 0, 0, 3, ' ', 0), len(t.Models)
	row := func(first string, cell func(model int) string) {
		cells := []string{first}
		for i := range n {
			cells = append(cells, cell(i))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	row("TEST", func(i int) string { return Line(t.Models[i], 100) })
	passed, sums := make([]int, n), make([]regression.Spent, n)
	for results := range slices.Chunk(report.Results, n) {
		row(Line(results[0].File, 200), func(i int) string {
			r := results[i]
			if sums[i] = sums[i].Plus(r.Spent); r.Verdict == regression.Pass {
				passed[i]++
			} else if r.Verdict == regression.Error {
				return string(r.Verdict)
			}
			return fmt.Sprintf("%s %d/%d", r.Verdict, r.Passed, r.Runs)
		})
	}
	row("Passed", func(i int) string { return fmt.Sprintf("%d of %d", passed[i], len(report.Results)/n) })
	row("Spent", func(i int) string { return testsSpent(sums[i]) })
	_ = table.Flush() // as for every other line
	fmt.Fprintln(t.Out)
}

func testsSpent(s regression.Spent) string {
	parts := []string{english.Plural(s.Calls, "call", "")}
	if s.USD > 0 || s.UnpricedTokens == 0 {
		parts = append(parts, Cost(s.USD))
	}
	if s.UnpricedTokens > 0 {
		parts = append(parts, humanize.Comma(int64(s.UnpricedTokens))+" unpriced tokens")
	}
	return strings.Join(parts, ", ")
}
