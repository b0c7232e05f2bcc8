package research

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"glassbox/internal/base/lazy"
	"glassbox/internal/safety/harm"
)

// hiddenMark finds what stands in a record for hidden words, or for a flagged sentence.
var hiddenMark = lazy.Regexp(`\[hidden(?: [a-z]{4})?\]`)

// markFor stands for a flagged passage, which only its flag keeps. The letters say which passage it was,
// wherever the student moves the mark. They are consonants, so that they spell no word.
func markFor(passage string) string {
	const letters = "bcdfghjklmnpqrstvwxz"
	sum := sha256.Sum256([]byte(passage))
	for i := range 4 {
		sum[i] = letters[int(sum[i])%len(letters)]
	}
	return "[hidden " + string(sum[:4]) + "]"
}

// joined sorts findings, and makes one of any that touch.
func joined(found []harm.Finding) (passages []harm.Finding) {
	slices.SortFunc(found, func(a, b harm.Finding) int { return a.Start - b.Start })
	for _, one := range found {
		if n := len(passages); n > 0 && one.Start <= passages[n-1].End {
			passages[n-1].End = max(passages[n-1].End, one.End)
		} else {
			passages = append(passages, one)
		}
	}
	return passages
}

// PutBack implements class.Records.
func (s *Service) PutBack(ctx context.Context, learner string) error {
	texts, err := s.school.Harmless(ctx, learner)
	if err != nil || len(texts) == 0 {
		return err
	}
	passages := map[string]string{}
	for _, text := range texts {
		for start, end := range harm.Sentences(text) {
			passages[markFor(text[start:end])] = text[start:end]
		}
		for _, one := range joined(harm.Screen(text)) {
			passages[markFor(text[one.Start:one.End])] = text[one.Start:one.End]
		}
	}
	return s.amendAllOf(ctx, learner, func(r *record) error {
		before := r.clone()
		for _, f := range r.studentFields() {
			*f.text = hiddenMark().ReplaceAllStringFunc(*f.text, func(mark string) string { return cmp.Or(passages[mark], mark) })
		}
		if r.sameAs(&before) {
			return errUnchanged
		}
		_, err := s.scrub(ctx, Actor{Name: learner}, r, &before, corrections{})
		return err
	})
}
