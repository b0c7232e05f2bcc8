package packet

import (
	"strconv"
	"strings"

	"glassbox/internal/base/sheet"
	"glassbox/internal/feature/research/api"
)

var columns = []string{
	"session_id", "class", "saved_at", "question", "state", "state_since", "missing_for_next_state",
	"ready_for_first_pass", "ready_for_second_pass", "ready_for_review",
	"source_cards_total", "source_cards_complete", "accepted_sources", "reflection_fields_complete", "chat_turns_total",
	"has_human_boundary", "has_revised_plan", "observer_check_count", "label", "returned",
}

// CSV writes a row for each record. classNames is keyed by class id.
func CSV(records []api.ResearchSummary, classNames map[string]string) []byte {
	rows := [][]string{columns}
	number, truth := strconv.Itoa, strconv.FormatBool
	for _, r := range records {
		var missing []string
		for _, m := range r.Missing {
			missing = append(missing, m.Code)
		}
		s := r.Signals
		rows = append(rows, []string{
			r.SessionID, classNames[r.ClassID], r.SavedAt, r.Question, string(r.State), r.StateSince, strings.Join(missing, " "),
			truth(r.Readiness.FirstPass), truth(r.Readiness.SecondPass), truth(r.Readiness.Review),
			number(s.SourceCardsTotal), number(s.SourceCardsComplete), number(s.AcceptedSources), number(s.ReflectionFieldsComplete), number(s.ChatTurnsTotal),
			truth(s.HasHumanBoundary), truth(s.HasRevisedPlan), number(s.ObserverCheckCount), r.Label, r.Returned,
		})
	}
	return sheet.CSV(rows)
}
