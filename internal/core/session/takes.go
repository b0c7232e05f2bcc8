package session

import "slices"

// noteOutput remembers the last step's output as it stands in b's context, before another take's replaces it.
func (s *Session) noteOutput(b *Branch) {
	s.Weight += len(b.Context) / 2
	output := slices.DeleteFunc(slices.Clone(b.Context), func(id string) bool { return s.Cards[id].Metadata.StepNumber != len(b.Steps) })
	if len(output) > 0 && len(b.Steps) > 0 {
		b.left[b.LastStep().Take().Seq] = slices.Clone(output) // not the whole context's room
	}
}

// outputOf gives what choosing a take puts in b's context. A fork may lack the edits that its parent made later.
func (b *Branch) outputOf(take *Take) []string {
	if left := b.left[take.Seq]; left != nil && !slices.ContainsFunc(left, func(id string) bool { return !b.Has(id) }) {
		return left
	}
	return take.Staged
}

// noteEdit has an edit of a take's card come back with that take, even if it was made offstage.
func (b *Branch) noteEdit(edit *Card) {
	meta, step := edit.Metadata, b.LastStep()
	if step == nil || meta.StepNumber != step.Number || meta.Take < 1 || meta.Take > len(step.Takes) {
		return
	}
	take := step.Takes[meta.Take-1]
	output := slices.Clone(b.outputOf(take))
	if i := slices.Index(output, meta.EditOf); i >= 0 {
		output[i] = edit.ID
		b.left[take.Seq] = output
	}
}
