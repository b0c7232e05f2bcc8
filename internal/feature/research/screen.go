package research

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/safety/harm"
	"glassbox/internal/server"
)

// screenAsk refuses a flagged message, or draft, for the guide. It comes before every other refusal, and needs no model.
func (s *Service) screenAsk(ctx context.Context, v server.Visitor, ask api.PromptAsk, judged bool) error {
	l := class.LearnerOf(v.Learner)
	text := strings.Join([]string{ask.Message, ask.Draft}, "\n\n")
	if !v.InClass() {
		return nil
	}
	place := class.Place{Name: "Their message to the research guide", RecordID: clipID(ask.SessionID)}
	found, err := s.school.Gate.Screen(ctx, l, place, text)
	if len(found) == 0 && judged && l.Class.Judge != "" {
		card, err := s.Prompt(ctx, ActorOf(v), ask)
		if err != nil {
			return err
		}
		found, err = s.school.Gate.Judge(ctx, l, place, text, without(cmp.Or(ask.Message, ask.Draft), card.Removed))
		return l.Class.Refuse(found, err)
	}
	return l.Class.Refuse(found, err)
}

// clipID bounds an id that has not been checked yet.
func clipID(id string) string { return fmt.Sprintf("%.128s", id) }

// without gives a text as its removals leave it.
func without(text string, removed []api.Removal) string {
	units := utf16.Encode([]rune(text))
	for _, r := range slices.Backward(removed) {
		units = slices.Replace(units, min(r.Start, len(units)), min(r.End, len(units)), utf16.Encode([]rune(r.Replacement))...)
	}
	return string(utf16.Decode(units))
}

// saveScreened saves a learner's research with each flagged sentence set aside, so that
// the rest of their work is kept and no request to a model can hold those words.
func (s *Service) saveScreened(ctx context.Context, v server.Visitor, save api.ResearchSave) (api.ResearchSaved, error) {
	l := class.LearnerOf(v.Learner)
	if !v.InClass() {
		return s.Save(ctx, ActorOf(v), save)
	}
	fields, cuts := savedFields(&save), map[string][]api.Removal{}
	findings, err := s.screenFields(ctx, v, save, fields)
	if err != nil {
		return api.ResearchSaved{}, err
	}
	marked := slices.ContainsFunc(fields, func(f savedField) bool { return hiddenMark().MatchString(*f.text) })
	for i, f := range fields {
		cuts[f.path] = append(cuts[f.path], f.cut(findings[i])...)
	}
	saved, err := s.Save(ctx, ActorOf(v), save)
	if err == nil && marked && !save.Preview { // a page that was open as the flag closed still has the mark
		if err = s.PutBack(ctx, v.Name); err == nil {
			saved.Record, err = s.Get(ctx, ActorOf(v), saved.SessionID)
		}
	}
	for i := range saved.Removed {
		// Its place is in the text that was saved, and must be in the text that was sent.
		r := &saved.Removed[i]
		for _, c := range cuts[r.Field] {
			if longer := c.End - c.Start - len(c.Replacement); c.Start < r.Start {
				r.Start, r.End = r.Start+longer, r.End+longer
			}
		}
	}
	for _, f := range fields {
		if len(cuts[f.path]) > 0 {
			saved.Removed, saved.Help = append(saved.Removed, cuts[f.path]...), l.Class.HelpMessage
			delete(cuts, f.path)
		}
	}
	return saved, err
}

// screenFields gives each field's findings. A class's judge reads only the sentences that the record does not hold yet.
func (s *Service) screenFields(ctx context.Context, v server.Visitor, save api.ResearchSave, fields []savedField) (findings [][]harm.Finding, err error) {
	l := class.LearnerOf(v.Learner)
	place := func(f savedField) class.Place {
		return class.Place{Name: "Their research, under " + f.name, RecordID: clipID(save.SessionID), Draft: true}
	}
	findings = make([][]harm.Finding, len(fields))
	for i, f := range fields {
		if findings[i], err = s.school.Gate.Screen(ctx, l, place(f), *f.text); err != nil {
			return nil, err
		}
	}
	if l.Class.Judge == "" {
		return findings, nil
	}
	save.Preview = true
	preview, refused := s.Save(ctx, ActorOf(v), save)
	if refused != nil {
		return findings, nil //nolint:nilerr // the save itself will be refused, and say why
	}
	stored, _ := s.Get(ctx, ActorOf(v), save.SessionID) // a new record holds nothing
	was, will := textsByPath(stored), textsByPath(preview.Record)
	var typed, sent []string
	first, fresh := -1, make([][]harm.Finding, len(fields))
	for i, f := range fields {
		screened := harm.Screen(will[f.path])
		news := slices.DeleteFunc(newSentences(will[f.path], was[f.path]), func(n harm.Finding) bool {
			return slices.ContainsFunc(screened, func(s harm.Finding) bool { return s.Start < n.End && n.Start < s.End })
		})
		if len(news) == 0 {
			continue
		}
		for _, n := range news {
			sent = append(sent, will[f.path][n.Start:n.End])
		}
		fresh[i] = newSentences(*f.text, was[f.path])
		for _, n := range fresh[i] {
			typed = append(typed, (*f.text)[n.Start:n.End])
		}
		if first < 0 {
			first = i
		}
	}
	if first < 0 {
		return findings, nil
	}
	found, err := s.school.Gate.Judge(ctx, l, place(fields[first]), strings.Join(typed, "\n\n"), strings.Join(sent, "\n\n"))
	for i := range fields {
		if len(found) > 0 {
			findings[i] = append(findings[i], fresh[i]...)
		}
	}
	return findings, err
}

func newSentences(text, earlier string) (news []harm.Finding) {
	old := map[string]bool{}
	for start, end := range harm.Sentences(earlier) {
		old[earlier[start:end]] = true
	}
	for start, end := range harm.Sentences(text) {
		if !old[text[start:end]] {
			news = append(news, harm.Finding{Start: start, End: end})
		}
	}
	return news
}

// savedField is a text that a learner sends. Its path is the API's, and its name is for the teacher.
type savedField struct {
	path, name string
	text       *string
}

// cut sets findings aside, and gives where they were.
func (f savedField) cut(found []harm.Finding) (cuts []api.Removal) {
	var kept strings.Builder
	text, done, units := *f.text, 0, 0
	unitsTo := func(end int) int {
		units, done = units+len(utf16.Encode([]rune(text[done:end]))), end
		return units
	}
	for _, one := range joined(found) {
		mark := markFor(text[one.Start:one.End])
		kept.WriteString(text[done:one.Start] + mark)
		start := unitsTo(one.Start)
		cuts = append(cuts, api.Removal{Field: f.path, Kind: "flagged", Replacement: mark, Start: start, End: unitsTo(one.End)})
	}
	*f.text = kept.String() + text[done:]
	return cuts
}

func textsByPath(r api.ResearchRecord) map[string]string {
	texts := map[string]string{}
	for _, f := range savedFields(&api.ResearchSave{Worksheet: &api.WorksheetEntry{Worksheet: r.Worksheet}, SourceCards: &r.SourceCards, Reflection: &r.Reflection}) {
		texts[f.path] += *f.text
	}
	return texts
}

func savedFields(save *api.ResearchSave) []savedField {
	const intent, question = "worksheet.intent", "the question"
	all := []savedField{{intent, question, &save.Question}}
	if w := save.Worksheet; w != nil {
		all = append(all, []savedField{
			{intent, question, &w.Intent}, {intent, question, &w.Question},
			{"worksheet.prior_belief", "what they believed", &w.PriorBelief}, {"worksheet.ai_plan_notes", "notes on the plan", &w.AIPlanNotes},
			{"worksheet.boundary", "the boundary", &w.Boundary}, {"worksheet.source_notes", "notes on sources", &w.SourceNotes},
			{"worksheet.revised_plan", "the revised plan", &w.RevisedPlan},
		}...)
	}
	if r := save.Reflection; r != nil {
		all = append(all, []savedField{
			{"reflection.reflect_help", "how AI helped", &r.Help}, {"reflection.reflect_verify", "what they verified", &r.Verify},
			{"reflection.reflect_responsibility", "what stayed theirs", &r.Responsibility}, {"reflection.reflect_next", "what comes next", &r.Next},
		}...)
	}
	for i := 0; save.SourceCards != nil && i < len(*save.SourceCards); i++ {
		c := &(*save.SourceCards)[i]
		texts := []*string{&c.Title, &c.URL, &c.Author, (*string)(&c.Date), &c.Evidence, &c.Uncertainty, &c.OutsideCheck}
		for j, part := range []string{"title", "url", "author", "date", "evidence", "uncertainty", "outside_check"} {
			all = append(all, savedField{fmt.Sprintf("source_cards.%d.%s", i, part), "a source card", texts[j]})
		}
	}
	return all
}
