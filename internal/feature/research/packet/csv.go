package packet

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/feature/research/api"
)

var columns = []string{
	"session_id", "class", "saved_at", "question", "state", "state_since", "missing_for_next_state",
	"ready_for_first_pass", "ready_for_second_pass", "ready_for_review",
	"source_cards_total", "source_cards_complete", "accepted_sources", "reflection_fields_complete", "chat_turns_total",
	"has_human_boundary", "has_revised_plan", "observer_check_count",
}

// CSV writes a row for each record. classNames is keyed by class id.
func CSV(w io.Writer, records []api.ResearchSummary, classNames map[string]string) error {
	// Without the byte order mark, Excel does not read it as UTF-8.
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	rows := [][]string{columns}
	number, truth := strconv.Itoa, strconv.FormatBool
	for _, r := range records {
		var missing []string
		for _, m := range r.Missing {
			missing = append(missing, m.Code)
		}
		s := r.Signals
		rows = append(rows, []string{
			inert(r.SessionID), inert(classNames[r.ClassID]), r.SavedAt, inert(r.Question), string(r.State), r.StateSince, strings.Join(missing, " "),
			truth(r.Readiness.FirstPass), truth(r.Readiness.SecondPass), truth(r.Readiness.Review),
			number(s.SourceCardsTotal), number(s.SourceCardsComplete), number(s.AcceptedSources), number(s.ReflectionFieldsComplete), number(s.ChatTurnsTotal),
			truth(s.HasHumanBoundary), truth(s.HasRevisedPlan), number(s.ObserverCheckCount),
		})
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	return out.WriteAll(rows)
}

// formula also looks after a semicolon, a tab or a line break, where a
// spreadsheet that is set to another separator starts a new cell.
var formula = lazy.Regexp(`(^|[;\t\r\n])([\pZ\p{Cf}\x00"]*[=+\-@＝＋－＠])`)

func inert(cell string) string {
	cell = formula().ReplaceAllString(cell, "$1'$2")
	if strings.IndexAny(cell, "\t\r\n\x00") == 0 {
		return "'" + cell
	}
	return cell
}
