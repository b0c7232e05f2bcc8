package research

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/feature/research/api"
)

// deleted stands in an earlier version for words that the student has deleted.
const deleted = "[deleted]"

// version is a copy of the student's own writing.
func (r *record) version() api.ResearchVersion {
	return api.ResearchVersion{State: r.State, Worksheet: r.Worksheet, SourceCards: append([]api.SourceCard{}, r.SourceCards...), Reflection: r.Reflection}
}

// keyed gives a version's texts by path, with each card named by its id.
func keyed(v *api.ResearchVersion) map[string]*string {
	texts := map[string]*string{}
	for _, f := range fieldsOf(&v.Worksheet, nil, &v.Reflection) {
		texts[f.path] = f.text
	}
	for i := range v.SourceCards {
		for _, f := range cardFields(&v.SourceCards[i], string(v.SourceCards[i].ID)) {
			texts[f.path] = f.text
		}
	}
	return texts
}

// feedbackFields are the teacher's words to the student, and every text of every version that was reviewed.
func (w *work) feedbackFields() (all []field) {
	for i := range w.Feedback.Comments {
		all = append(all, prose(fmt.Sprintf("feedback.comments.%d.text", i), &w.Feedback.Comments[i].Text))
	}
	for i := range w.Feedback.Rounds {
		round, at := &w.Feedback.Rounds[i], fmt.Sprintf("feedback.rounds.%d.", i)
		all = append(all, prose(at+"message", &round.Message))
		for _, f := range fieldsOf(&round.Reviewed.Worksheet, round.Reviewed.SourceCards, &round.Reviewed.Reflection) {
			all = append(all, field{at + "reviewed." + f.path, f.text, f.role})
		}
	}
	return all
}

func cloneFeedback(f api.Feedback) api.Feedback {
	f = api.Feedback{Comments: slices.Clone(f.Comments), Rounds: slices.Clone(f.Rounds)}
	for i := range f.Rounds {
		f.Rounds[i].Reviewed.SourceCards = slices.Clone(f.Rounds[i].Reviewed.SourceCards)
	}
	return f
}

// dropDeleted takes each removed card and each emptied field out of every version.
// While the student revises, an empty field is only on its way to new words, so it waits until they resubmit.
func (s *Service) dropDeleted(ctx context.Context, r *record) error {
	now, revising := keyed(new(r.version())), r.returned() == api.SentBack
	return s.deleteEarlier(ctx, r, func(key string) bool { return now[key] == nil || !revising && !filled(*now[key]) })
}

// deleteEarlier deletes what the chosen fields used to say from every version, and erases the guide's requests that quote it.
func (s *Service) deleteEarlier(ctx context.Context, r *record, chosen func(key string) bool) error {
	var gone []string
	now := keyed(new(r.version()))
	for i := range r.Feedback.Rounds {
		for key, text := range keyed(&r.Feedback.Rounds[i].Reviewed) {
			if stands := now[key] != nil && *now[key] == *text; !stands && filled(*text) && *text != deleted && chosen(key) {
				gone, *text = append(gone, opening(*text)), deleted
			}
		}
	}
	if len(gone) == 0 {
		return nil
	}
	r.purge = true
	requests, err := s.requests(ctx, r, 1)
	for _, q := range requests {
		quoted := strings.Join(strings.Fields(q.Quoted), " ")
		if slices.ContainsFunc(gone, func(text string) bool { return strings.Contains(quoted, text) }) {
			r.erase(q)
		}
	}
	return err
}

// opening is enough of a text to find it in a request, which may have cut it short.
func opening(text string) string {
	return fmt.Sprintf("%.40s", strings.Join(strings.Fields(text), " "))
}

// DeleteEarlier deletes what one field said in each earlier version, where that is not what it says now.
func (s *Service) DeleteEarlier(ctx context.Context, a Actor, id, key string) (api.ResearchRecord, error) {
	return s.changeFeedback(ctx, a, id, func(r *record) error {
		if !slices.ContainsFunc(r.Feedback.Rounds, func(round api.Round) bool { return keyed(&round.Reviewed)[key] != nil }) {
			return errNoField
		}
		return s.deleteEarlier(ctx, r, func(other string) bool { return other == key })
	})
}
