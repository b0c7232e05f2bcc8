package tutor

import (
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/signal"
)

const (
	// sameLine is how like a line of the program a line of a block must be, to be read as a change to it.
	sameLine = 0.6
	// mostComparisons bounds the work of placing a block. Past it, the block is taken as a whole program.
	mostComparisons = 100_000
)

// elision is a line that stands for code left out.
var elision = lazy.Regexp(`(?i)^\s*(?:(?://|#|/\*).*(?:\.\.\.|…|\b(?:rest of|same as|unchanged)\b).*|\.\.\.|…)\s*$`)

// experiment gives the whole program that a block suggests, or nothing if it only quotes the run's.
// A model often writes just the lines that change, and those are put in their places.
func experiment(p piece, language runner.Language, ran string) string {
	blockLanguage, block := p.program(language)
	tokens, program := signal.Parse(language, block), signal.Parse(language, ran)
	if blockLanguage != language || len(tokens) == 0 || program.Contains(tokens) {
		return ""
	}
	old, changed := strings.Split(strings.TrimRight(ran, "\r\n"), "\n"), strings.Split(block, "\n")
	if len(old)*len(changed) > mostComparisons {
		return block
	}
	pairs := align(language, old, changed)
	fragment := tokens.Needs(program) || slices.ContainsFunc(changed, elision().MatchString) ||
		len(pairs) > 0 && (len(changed) == 1 || 2*len(changed) <= len(old))
	if !fragment {
		return block
	}
	if merged := merge(old, changed, pairs); !slices.Equal(signal.Parse(language, merged), program) {
		return merged
	}
	return ""
}

// pair is a line of the program, and the line of a block that stands for it.
type pair struct{ old, changed int }

// align pairs lines that are alike, in order, so that the likeness is greatest in all.
func align(language runner.Language, old, changed []string) (pairs []pair) {
	parse := func(lines []string) (codes []signal.Code) {
		for _, line := range lines {
			codes = append(codes, signal.Parse(language, line))
		}
		return codes
	}
	a, b := parse(old), parse(changed)
	best := make([][]float64, len(a)+1)
	for i := len(a); i >= 0; i-- {
		best[i] = make([]float64, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1])
			likeness := signal.Likeness(a[i], b[j])
			// A new value for a name takes the old one's place, however unlike they are.
			if at := slices.Index(a[i], "="); at > 0 && at <= 2 && len(b[j]) > at && slices.Equal(a[i][:at+1], b[j][:at+1]) {
				likeness++
			}
			if likeness > sameLine {
				best[i][j] = max(best[i][j], likeness+best[i+1][j+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch best[i][j] {
		case best[i+1][j]:
			i++
		case best[i][j+1]:
			j++
		default:
			pairs, i, j = append(pairs, pair{i, j}), i+1, j+1
		}
	}
	// Closing brackets alone say nothing of where a block belongs.
	if !slices.ContainsFunc(pairs, func(p pair) bool { return len(a[p.old]) > 2 }) {
		return nil
	}
	return pairs
}

// merge puts a block's lines into the program. Between two pairs its lines replace the program's, and elsewhere they are added.
func merge(old, changed []string, pairs []pair) string {
	var lines []string
	from, to := "", ""
	add := func(block []string) {
		for _, line := range block {
			if !elision().MatchString(line) {
				lines = append(lines, to+strings.TrimPrefix(line, from))
			}
		}
	}
	margin := func(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
	var next pair
	for n, p := range pairs {
		between := changed[next.changed:p.changed]
		if n == 0 || slices.ContainsFunc(between, elision().MatchString) || strings.TrimSpace(strings.Join(between, "")) == "" {
			lines = append(lines, old[next.old:p.old]...)
			between = slices.DeleteFunc(slices.Clone(between), func(line string) bool { return strings.TrimSpace(line) == "" })
		}
		// A block may be written flush left, so it is moved by as much as its paired line was.
		if shift, ok := strings.CutSuffix(margin(old[p.old]), margin(changed[p.changed])); ok {
			from, to = "", shift
		} else {
			from, to = margin(changed[p.changed]), margin(old[p.old])
		}
		add(between)
		add(changed[p.changed : p.changed+1])
		next = pair{p.old + 1, p.changed + 1}
	}
	if len(pairs) == 0 {
		lines, next.old = slices.Clone(old), len(old)
	}
	add(changed[next.changed:])
	return strings.Join(append(lines, old[next.old:]...), "\n")
}
