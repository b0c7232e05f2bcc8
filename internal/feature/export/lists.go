package export

import (
	"slices"

	"glassbox/internal/core/session"
)

// Branches share most of what they hold. To list it all under each would make a page grow with
// branches times cards, so past these sizes a branch names the earlier one that shows it.
const (
	mostRepeated     = 12
	mostRepeatedText = 2000
)

// neighbours are two cards in a row.
type neighbours struct{ first, second string }

// list gives a branch's cards, with one entry for each long run that an earlier branch lists.
func (w *builder) list(b *session.Branch, ids []string) (views []card) {
	for len(ids) > 0 {
		n, where := 1, (*session.Branch)(nil)
		for ; n < len(ids); n++ {
			listed := w.listed[neighbours{ids[n-1], ids[n]}]
			if listed == nil || where != nil && listed != where {
				break
			}
			where = listed
		}
		if n > mostRepeated {
			ends := w.cards([]string{ids[0], ids[n-1]}, false)
			views = append(views, card{Run: &run{Between: n - 2, In: where, Ends: ends}})
		} else {
			views = append(views, w.cards(ids[:n], true)...)
			for i := 1; i <= n && i < len(ids); i++ {
				w.listed[neighbours{ids[i-1], ids[i]}] = b
			}
		}
		ids = ids[n:]
	}
	return views
}

// run stands for cards that are listed In another branch.
type run struct {
	Ends    []card
	Between int
	In      *session.Branch
}

// sharedSteps counts the first steps, if they are many, that earlier branches have shown with all their takes.
func (w *builder) sharedSteps(b *session.Branch) (steps int) {
	size := 0
	for _, step := range b.Steps {
		if slices.ContainsFunc(step.Takes, func(t *session.Take) bool { return !w.shown[t] }) {
			break
		}
		for _, t := range step.Takes {
			size += max(1, len(t.CardIDs))
		}
		steps++
	}
	if size <= mostRepeated {
		return 0
	}
	return steps
}

// sameSetup gives the earlier branch that shows the same long instructions and tools, or nil.
func (w *builder) sameSetup(b *session.Branch) *session.Branch {
	text := []byte(b.Setup.Instructions)
	for _, def := range b.Setup.CustomTools {
		text = append(append(text, "\x00"+def.Name+"\x00"+def.Description...), def.Schema...)
	}
	if len(text) <= mostRepeatedText {
		return nil
	}
	first := w.setups[string(text)]
	if first == nil {
		w.setups[string(text)] = b
	}
	return first
}
