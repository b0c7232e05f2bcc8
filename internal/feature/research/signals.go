package research

import (
	"fmt"
	"strconv"

	"glassbox/internal/feature/research/api"
)

// signals counts the work. Each figure is the length of its own list of evidence, so the two cannot disagree.
func (w *work) signals() (s api.ResearchSignals, evidence []api.Evidence) {
	count := func(signal, label string, fields []string) int {
		evidence = append(evidence, api.Evidence{Signal: signal, Label: label, Value: strconv.Itoa(len(fields)), Fields: fields})
		return len(fields)
	}
	has := func(signal, label, path, text string) bool {
		e := api.Evidence{Signal: signal, Label: label, Value: "no", Fields: []string{}}
		if answered(text) {
			e.Value, e.Fields = "yes", []string{path}
		}
		evidence = append(evidence, e)
		return answered(text)
	}
	cards := func(counts func(api.SourceCard) bool) []string {
		return indexes("source_cards", w.SourceCards, counts)
	}

	s.SourceCardsTotal = count("source_cards_total", "Source cards", cards(func(api.SourceCard) bool { return true }))
	s.SourceCardsComplete = count("source_cards_complete", "Complete source cards", cards(func(c api.SourceCard) bool { return len(cardGaps(c)) == 0 }))
	s.AcceptedSources = count("accepted_sources", "Accepted sources", cards(func(c api.SourceCard) bool { return c.Decision == "accepted" }))
	s.ReflectionFieldsComplete = count("reflection_fields_complete", "Reflections written", paths(reflectionFields(&w.Reflection), answered))
	s.ChatTurnsTotal = count("chat_turns_total", "Chat messages", indexes("chat_turns", w.ChatTurns, func(api.ChatTurn) bool { return true }))
	s.HasHumanBoundary = has("has_human_boundary", "Set a boundary", "worksheet.boundary", w.Worksheet.Boundary)
	s.HasRevisedPlan = has("has_revised_plan", "Revised the plan", "worksheet.revised_plan", w.Worksheet.RevisedPlan)
	s.ObserverCheckCount = count("observer_check_count", "Observer's checks marked yes", paths(checklist(&w.Observer), func(answer string) bool { return answer == "yes" }))
	return s, evidence
}

func indexes[T any](part string, items []T, counts func(T) bool) []string {
	all := []string{}
	for i, item := range items {
		if counts(item) {
			all = append(all, fmt.Sprintf("%s.%d", part, i))
		}
	}
	return all
}

func paths(fields []field, counts func(string) bool) []string {
	all := []string{}
	for _, f := range fields {
		if counts(*f.text) {
			all = append(all, f.path)
		}
	}
	return all
}
