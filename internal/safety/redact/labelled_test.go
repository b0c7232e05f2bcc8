package redact

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// example is a record and, for each field, what should be removed from it.
type example struct {
	line   string
	fields []Field
	labels [][]span
	given  []string
}

var (
	labelMark = regexp.MustCompile(`\{([a-z]+):([^}]*)\}`)
	roleMarks = map[string]Role{"title| ": SourceTitle, "author| ": SourceAuthor, "url| ": SourceURL}
	// A character of Chinese or Japanese counts as a word.
	countedWord = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]|[^\s\pP\pS\p{Han}\p{Hiragana}\p{Katakana}]+`)
)

func parseExample(line string) example {
	e := example{line: line}
	for i, part := range strings.Split(strings.ReplaceAll(line, `\n`, "\n"), " ¶ ") {
		field := Field{Name: fmt.Sprint(i)}
		part, isGiven := strings.CutPrefix(part, "given| ")
		for mark, role := range roleMarks {
			if rest, ok := strings.CutPrefix(part, mark); ok {
				part, field.Role = rest, role
			}
		}
		if field.Role == SourceAuthor && i > 0 && e.fields[i-1].Role == SourceTitle {
			field.Role = AuthorRole(e.fields[i-1].Text)
		}
		var labels []span
		done := 0
		for _, m := range labelMark.FindAllStringSubmatchIndex(part, -1) {
			field.Text += part[done:m[0]]
			labels = append(labels, span{len(field.Text), len(field.Text) + m[5] - m[4], Kind(part[m[2]:m[3]]), false})
			field.Text += part[m[4]:m[5]]
			done = m[1]
		}
		field.Text += part[done:]
		if isGiven {
			e.given = append(e.given, field.Text)
		}
		e.fields, e.labels = append(e.fields, field), append(e.labels, labels)
	}
	return e
}

func readExamples(t testing.TB, name string) []example {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	var examples []example
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			examples = append(examples, parseExample(line))
		}
	}
	return examples
}

// wanted gives the texts with exactly the labels removed.
func (e example) wanted() []string {
	var texts []string
	for i, field := range e.fields {
		text := field.Text
		for _, l := range slices.Backward(e.labels[i]) {
			if l.kind != studiedName {
				text = text[:l.from] + l.kind.Placeholder() + text[l.to:]
			}
		}
		texts = append(texts, text)
	}
	return texts
}

func TestTheDevelopmentSetComesOutAsLabelled(t *testing.T) {
	for _, e := range readExamples(t, "development") {
		if got := Record(e.fields, Options{Given: e.given}).Texts; !slices.Equal(got, e.wanted()) {
			t.Errorf("%s\n got %q", e.line, got)
		}
	}
}

var kindRows = map[Kind]string{Name: "Names gone", School: "Schools gone"}

type ratio struct{ good, all int }

func (r ratio) with(good bool) ratio {
	if good {
		r.good++
	}
	r.all++
	return r
}

const (
	// studiedName labels a name that should stay.
	studiedName Kind = "studied"

	otherKinds    = "Other details gone"
	allKinds      = "All details gone"
	studiedKept   = "Studied names kept with no press"
	wordsKept     = "Words outside a detail kept"
	recordsIntact = "Records with no wrong removal"
)

// score counts a detail as found only if none of its letters or digits is left,
// and any other word as preserved only if none of it is gone.
func score(missed func(string, ...any), examples []example) map[string]ratio {
	figures := map[string]ratio{}
	count := func(row string, good bool) { figures[row] = figures[row].with(good) }
	for _, e := range examples {
		result := Record(e.fields, Options{Given: e.given})
		complete, intact := true, true
		for i, field := range e.fields {
			gone, labelled := make([]bool, len(field.Text)), make([]bool, len(field.Text))
			for _, f := range result.Findings {
				for at := f.Start; f.Field == field.Name && at < f.End; at++ {
					gone[at] = true
				}
			}
			for _, l := range e.labels[i] {
				if l.kind == studiedName {
					count(studiedKept, !slices.Contains(gone[l.from:l.to], true))
					continue
				}
				found := true
				for at, r := range field.Text[l.from:l.to] {
					labelled[l.from+at] = true
					found = found && (gone[l.from+at] || !unicode.In(r, unicode.L, unicode.N))
				}
				count(cmp.Or(kindRows[l.kind], otherKinds), found)
				count(allKinds, found)
				complete = complete && found
			}
			for _, w := range countedWord.FindAllStringIndex(field.Text, -1) {
				if !slices.Contains(labelled[w[0]:w[1]], true) {
					kept := !slices.Contains(gone[w[0]:w[1]], true)
					count(wordsKept, kept)
					intact = intact && kept
				}
			}
		}
		count(recordsIntact, intact)
		if !complete || !intact {
			missed("%s\n got %q", e.line, result.Texts)
		}
	}
	return figures
}

// TestTheTuningSetKeepsItsFigures prints each miss under -v.
func TestTheTuningSetKeepsItsFigures(t *testing.T) {
	holdFloors(t, score(t.Logf, readExamples(t, "tuning")), map[string]float64{allKinds: 95, studiedKept: 96, wordsKept: 99})
}

// TestFigures does not print the misses, since rules that were fitted to them would make the figures untrue.
func TestFigures(t *testing.T) {
	holdFloors(t, score(func(string, ...any) {}, readExamples(t, "heldout")), map[string]float64{allKinds: 95, studiedKept: 92, wordsKept: 99})
}

// holdFloors prints the figures under -v, and fails for each that is under its floor, in per cent.
func holdFloors(t *testing.T, figures map[string]ratio, floors map[string]float64) {
	for _, row := range []string{kindRows[Name], kindRows[School], otherKinds, allKinds, studiedKept, wordsKept, recordsIntact} {
		r := figures[row]
		share := 100 * float64(r.good) / float64(max(r.all, 1))
		t.Logf("%s: %d/%d (%.1f%%)", row, r.good, r.all, share)
		if share < floors[row] {
			t.Errorf("%s is under %v%%", row, floors[row])
		}
	}
}
