package secret

import (
	"bytes"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
)

const (
	privateKeyName = "private-key"
	// minLine is less than any full line of a key, and maxGap more than any headers or line prefix between two.
	minLine, maxGap = 40, 200
	// Reach is how much text on either side of a part is enough to tell what is secret in it.
	Reach = 16 << 10
)

var marker = lazy.Regexp(`-----(BEGIN|END)[ A-Z0-9]{0,30} PRIVATE KEY(?: BLOCK)?-----`)

// privateKey is a key in PEM form, or as much of one as a text has.
type privateKey struct {
	whole Span
	lines []Span
}

// StartsKey reports whether a line opens a private key.
func StartsKey(line []byte) bool {
	return bytes.Contains(line, []byte("-----BEGIN")) && bytes.Contains(line, []byte(" PRIVATE KEY"))
}

// privateKeys reads on from each first marker line and back from each last one. The lines between
// may have a prefix, as in a diff, a search's result or source code. A marker with no key is left alone.
func privateKeys(text string) (keys []privateKey) {
	if !strings.Contains(text, " PRIVATE KEY") {
		return nil
	}
	var markers [][2]int
	for at := range indexes(text, " PRIVATE KEY") {
		from := max(0, at-45)
		if m := marker().FindStringIndex(text[from:min(len(text), at+25)]); m != nil && (markers == nil || from+m[0] >= markers[len(markers)-1][1]) {
			markers = append(markers, [2]int{from + m[0], from + m[1]})
		}
	}
	begins := func(i int) bool { return i < len(markers) && text[markers[i][0]+5] == 'B' }
	for i, done := 0, 0; i < len(markers); i++ {
		key, m := privateKey{whole: Span{markers[i][0], markers[i][1], privateKeyName}}, markers[i]
		added := m[0] > 0 && text[m[0]-1] == '+'
		if begins(i) {
			limit, closed := len(text), i+1 < len(markers) && !begins(i+1)
			if i+1 < len(markers) {
				limit = markers[i+1][0]
			}
			key.lines = linesAfter(text[:limit], m[1], added)
			if closed && key.lines == nil && limit-m[1] < maxGap && !strings.ContainsAny(text[m[1]:limit], `"'.,(<[$`) {
				key.lines = runs(text[:limit], m[1], 4, added)
			}
			if n := len(key.lines); n > 0 {
				if key.whole.To = key.lines[n-1].To; closed && limit-key.whole.To <= maxGap {
					i++
					key.whole.To = markers[i][1]
				}
			}
		} else if key.lines = linesBefore(text[:m[0]], max(done, m[0]-Reach), added); key.lines != nil {
			key.whole.From = key.lines[0].From
		}
		if done = key.whole.To; key.lines != nil {
			keys = append(keys, key)
		}
	}
	return keys
}

// runs gives the runs of Base64 of some length. Where added is set, the plus that starts a line is a diff's.
func runs(text string, at, least int, added bool) (lines []Span) {
	for from, to := nextRun(text, at, isBase64); from < to; from, to = nextRun(text, to, isBase64) {
		if added && from > 0 && text[from-1] == '\n' && text[from] == '+' {
			from++
		}
		if to-from >= least && (least < minLine || looksRandom(text[from:to])) {
			lines = append(lines, Span{from, to, privateKeyName})
		}
	}
	return lines
}

func linesAfter(text string, at int, added bool) []Span {
	lines := runs(text[:min(len(text), at+Reach)], at, minLine, added)
	for i, line := range lines {
		if line.From-at > maxGap {
			return withLast(text, lines[:i], added)
		}
		at = line.To
	}
	return withLast(text, lines, added)
}

func linesBefore(text string, limit int, added bool) []Span {
	lines, at := runs(text, limit, minLine, added), len(text)
	for i, line := range slices.Backward(lines) {
		if at-line.To > maxGap {
			return withLast(text, lines[i+1:], added)
		}
		at = line.From
	}
	return withLast(text, lines, added)
}

// withLast adds the short line that ends a key: the first run that nothing but marks follow on its line.
// Where no marker comes after it, it must not read as a word.
func withLast(text string, lines []Span, added bool) []Span {
	if len(lines) == 0 {
		return nil
	}
	at := lines[len(lines)-1].To
	for _, run := range runs(text[:min(len(text), at+maxGap)], at, 1, added) {
		line, closed := text[run.From:run.To], len(text)-run.To <= maxGap
		rest, _, _ := strings.Cut(text[run.To:min(len(text), run.To+maxGap)], "\n")
		if strings.Trim(rest, "\"'+, \r") == "" && strings.Trim(line, "+/") != "" && strings.Count(text[at:run.From], "\n") <= 2 &&
			(closed && strings.Count(text[run.To:], "\n") <= 2 || looksRandom(line) || strings.HasSuffix(line, "=")) {
			return append(lines, run)
		}
	}
	return lines
}
