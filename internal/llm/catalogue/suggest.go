package catalogue

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"

	"github.com/agnivade/levenshtein"
)

const (
	mostSuggestions = 3
	// Insist ends a refusal that the person may know to be wrong.
	Insist = "If your server does have it, add it under [[models]] in config.toml."
)

// Retired refuses a model whose last day has come. The listing may be zero.
func (c Catalogue) Retired(name string, listed model.Listed) error {
	r, ok := ending(name, listed)
	if !ok || r.On > c.today() || listed.Callable || c.Vouched(name) {
		return nil
	}
	when, next := "", "Run glassbox models to see the others."
	if r.On != "" {
		when = " on " + spoken(r.On)
	}
	providerID, _, _ := strings.Cut(name, "/")
	lasts := func(e entry) bool {
		ends, known := ending(e.Name, model.Listed{})
		return strings.HasPrefix(e.Name, providerID+"/") && e.Name != name && (!known || ends.On > c.today())
	}
	if r.Use != "" {
		next = "Use " + r.Use + "."
	} else if i := slices.IndexFunc(data().Models, lasts); i >= 0 {
		next = "Use " + data().Models[i].Name + "."
	}
	return fault.New(fault.UnknownModel, "%s was retired%s. %s %s", name, when, next, Insist)
}

// CheckTypo refuses a name that is a known one but for its punctuation, its capitals
// or one letter. A different number is left alone: it may be a newer model.
func (c Catalogue) CheckTypo(name string) error {
	providerID, _, _ := strings.Cut(name, "/")
	typed := fold(name)
	for _, known := range c.Names(providerID) {
		meant := fold(known)
		if only(unicode.IsDigit, typed) != only(unicode.IsDigit, meant) || len(typed) > len(meant) && strings.HasPrefix(typed, meant) {
			continue
		}
		if d := levenshtein.ComputeDistance(typed, meant); d <= 1 || d == 2 && sameLetters(typed, meant) {
			return fault.New(fault.UnknownModel, "%.80q looks mistyped. Did you mean %s? %s", name, known, Insist)
		}
	}
	return nil
}

// Nearest returns the few of the valid names that are most like one that is
// not, which may lack its provider. Ties keep their order.
func (c Catalogue) Nearest(name string, valid []string) []string {
	providerID, _, hasProvider := strings.Cut(name, "/")
	typed := fold(strings.TrimSuffix(path.Base(name), ":latest"))
	type match struct {
		name     string
		distance int
	}
	var matches []match
	consider := func(like, suggest string) {
		meant := fold(strings.TrimSuffix(path.Base(like), ":latest"))
		d := levenshtein.ComputeDistance(typed, meant)
		if len(typed) >= 3 && strings.Contains(meant, typed) {
			d = min(d, 1)
		}
		if d > utf8.RuneCountInString(typed)/2 {
			return
		}
		if hasProvider && !strings.HasPrefix(suggest, providerID+"/") {
			d += 2
		}
		matches = append(matches, match{suggest, d})
	}
	for _, v := range valid {
		consider(v, v)
	}
	for _, r := range data().Retirements {
		if slices.Contains(valid, r.Use) {
			for _, old := range r.Names {
				consider(old, r.Use)
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.distance - b.distance })
	var names []string
	for _, m := range matches {
		if len(names) < mostSuggestions && m.name != name && m.distance <= matches[0].distance+3 && !slices.Contains(names, m.name) {
			names = append(names, m.name)
		}
	}
	return names
}

// fold keeps what tells one name from another.
func fold(name string) string {
	return only(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }, strings.ToLower(name))
}

func only(keep func(rune) bool, s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !keep(r) }), "")
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}
