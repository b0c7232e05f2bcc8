package class

import (
	"context"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/safety/harm"
	"glassbox/internal/safety/redact"
)

// wholeText is the longest text, in bytes, that a flag keeps whole.
const wholeText = 4000

// mostPassages is how many flagged sentences it keeps of a longer one.
const mostPassages = 50

// Refuse answers what Screen or Judge found with the class's help message.
func (c Class) Refuse(found []harm.Finding, err error) error {
	if err == nil && len(found) > 0 {
		return fault.New(fault.Flagged, "%s", c.HelpMessage)
	}
	return err
}

// Screen flags what the built-in screen finds in a text of a learner's, and gives those findings.
// It gives them also with an error, which says that the teacher could not be told.
func (g *Gate) Screen(ctx context.Context, l Learner, p Place, text string) ([]harm.Finding, error) {
	return g.flag(ctx, l, p, "", text, harm.Screen(text))
}

// flag leaves out the findings that a teacher has found harmless.
func (g *Gate) flag(ctx context.Context, l Learner, p Place, judge, text string, found []harm.Finding) ([]harm.Finding, error) {
	if found = g.unexcused(ctx, l, text, found); len(found) == 0 {
		return nil, nil
	}
	passages := make([]string, min(len(found), mostPassages))
	for i, f := range found[:len(passages)] {
		passages[i] = clip.Bytes(text[f.Start:f.End], maxFlagText)
	}
	if len(text) > wholeText {
		text = clip.Bytes(strings.Join(passages, "\n\n"), maxFlagText)
		passages = slices.DeleteFunc(passages, func(passage string) bool { return !strings.Contains(text, passage) })
	}
	err := g.classes.raise(ctx, l, p, Flag{Kind: string(found[0].Kind), Text: strings.TrimSpace(text), Judge: judge}, passages)
	if err != nil {
		err = fault.New(fault.NotSaved, "%s\n\nGlassbox could not pass this on, so please tell your teacher yourself.", l.Class.HelpMessage).Because(err)
	}
	return found, err
}

// unexcused also lets the teacher's own question pass. Flags that cannot be read excuse nothing.
func (g *Gate) unexcused(ctx context.Context, l Learner, text string, found []harm.Finding) []harm.Finding {
	if len(found) == 0 {
		return nil
	}
	earlier, _ := flagsTable.Get(ctx, g.classes.store, l.Name)
	harmless := earlier.harmless()
	for start, end := range harm.Sentences(l.Class.Question) {
		harmless[l.Class.Question[start:end]] = true
	}
	return slices.DeleteFunc(found, func(f harm.Finding) bool {
		passage := text[f.Start:f.End]
		for start, end := range harm.Sentences(passage) {
			if !isAmong(passage[start:end], harmless) {
				return false
			}
		}
		return true
	})
}

// isAmong knows a harmless sentence also with its personal details hidden, as it comes back into research.
func isAmong(sentence string, harmless map[string]bool) bool {
	if harmless[sentence] {
		return true
	}
	form := redact.Unredacted(sentence)
	for other, found := range harmless {
		if found && form != nil && form.MatchString(other) {
			return true
		}
	}
	return false
}
