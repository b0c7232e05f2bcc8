package assessment

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"glassbox/internal/testkit/rig"
)

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
}

// shared is the part of a choice's words that are in a text.
func shared(choice, text string) float64 {
	own, others := words(choice), words(text)
	n := len(own)
	return 1 - float64(len(slices.DeleteFunc(own, func(w string) bool { return slices.Contains(others, w) })))/float64(n)
}

func TestNoWayOfGuessingGetsHalfRight(t *testing.T) {
	all, err := ideas()
	rig.Must(t, err)
	for name, measure := range map[string]func(q question, choice string) float64{
		"length": func(_ question, choice string) float64 { return float64(len(choice)) },
		"words from the cards": func(q question, choice string) float64 {
			shown := q.Instructions + " " + q.Text + " " + strings.Join(q.Tools, " ")
			for _, c := range q.Cards {
				shown += " " + c.Name + " " + c.Content
			}
			return shared(choice, shown)
		},
		"likeness to the others": func(q question, choice string) float64 {
			return shared(choice, strings.Join(slices.DeleteFunc(q.options(), func(o string) bool { return o == choice }), " "))
		},
		"doubt":    func(_ question, choice string) float64 { return shared(choice, "not no none cannot could may some") },
		"a reason": func(_ question, choice string) float64 { return shared(choice, "because since as so") },
	} {
		for form := range 2 {
			for end, pick := range map[string]func([]float64) float64{"most": slices.Max[[]float64], "least": slices.Min[[]float64]} {
				right := 0.0
				for _, i := range all {
					var scores []float64
					for _, choice := range i.Forms[form].options() {
						scores = append(scores, measure(i.Forms[form], choice))
					}
					if best := pick(scores); scores[0] == best {
						right += 1 / float64(len(slices.DeleteFunc(scores, func(s float64) bool { return s != best })))
					}
				}
				if right > 0.4*float64(len(all)) {
					t.Errorf("in form %d, picking the %s %s gets %.1f of %d", form, end, name, right, len(all))
				}
			}
		}
	}
}

func TestTheFormsAreParallelAndStoredAnswersKeepTheirIdeas(t *testing.T) {
	all, err := ideas()
	rig.Must(t, err)
	var ids []string
	for _, i := range all {
		a, b := i.Forms[0], i.Forms[1]
		distinct := func(q question) int { return len(slices.Compact(slices.Sorted(slices.Values(q.options())))) }
		rig.Equal(t, []any{i.ID, distinct(a), distinct(b), len(a.Cards), len(a.Tools), a.Right != b.Right}, []any{i.ID, 4, 4, len(b.Cards), len(b.Tools), true})
		ids = append(ids, i.ID)
	}
	rig.Equal(t, strings.Join(ids, " "), "context chance tool instructions summary injection goal approval permission cases invention sent examples cause trace")
}

func TestChanceDecidesTheFormAndWhereTheRightChoiceStands(t *testing.T) {
	all, err := ideas()
	rig.Must(t, err)
	seen := map[[2]int]bool{}
	for range 500 {
		var r record
		r.Before = &sitting{Asked: r.draw(all)}
		first := r.Before.Asked[0]
		seen[[2]int{first.Form, slices.Index(first.Order, 0)}] = true
		rig.Equal(t, r.draw(all)[0].Form, 1-first.Form)
	}
	rig.Equal(t, len(seen), 8)
}
