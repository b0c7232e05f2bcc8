package research

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/safety/redact"
)

// formatVersion is that of records and packets.
const formatVersion = 1

// work is all that people and the guide wrote. Readiness and signals are worked out from it, never stored in it.
type work struct {
	Worksheet   api.Worksheet    `json:"worksheet"`
	SourceCards []api.SourceCard `json:"source_cards"`
	Reflection  api.Reflection   `json:"reflection"`
	Observer    api.Observer     `json:"observer"`
	Passes      api.Passes       `json:"passes"`
	ChatTurns   []api.ChatTurn   `json:"chat_turns"`

	EarlierPasses []api.EarlierPass `json:"earlier_passes,omitempty"`
	Feedback      api.Feedback      `json:"feedback,omitzero"`
}

// record is what is stored.
type record struct {
	work
	Version    int               `json:"version"`
	State      api.ResearchState `json:"state"`
	StateSince time.Time         `json:"state_since"`
	CreatedAt  time.Time         `json:"created_at"`
	SavedAt    time.Time         `json:"saved_at"`
	Revision   int               `json:"revision"`
	Kept       []string          `json:"kept"`
	// Requests counts the guide's requests, which are stored beside the record.
	Requests int `json:"requests"`
	// Purges counts the writes that took stored text out.
	Purges int `json:"purges"`
	// Seed is the secret part of the resume link.
	Seed  string `json:"seed"`
	Label string `json:"label,omitempty"`
	// Assignment is the id of the item of its class's unit that it was begun from.
	Assignment string    `json:"assignment,omitempty"`
	LastWords  lastWords `json:"last_words,omitzero"`

	row    row
	extras rowExtras
	// purge is set when stored text has been taken out, and must also leave the database's files.
	purge bool
}

func (r *record) moveTo(state api.ResearchState) {
	if state != r.State {
		r.State, r.StateSince = state, time.Now()
	}
}

// field is one text of a record.
type field struct {
	path string
	text *string
	role redact.Role
}

func prose(path string, text *string) field { return field{path, text, redact.FreeText} }

func reflectionFields(r *api.Reflection) []field {
	return []field{
		prose("reflection.reflect_help", &r.Help), prose("reflection.reflect_verify", &r.Verify),
		prose("reflection.reflect_responsibility", &r.Responsibility), prose("reflection.reflect_next", &r.Next),
	}
}

func cardFields(c *api.SourceCard, name string) []field {
	at := "source_cards." + name + "."
	return []field{
		{at + "title", &c.Title, redact.SourceTitle}, {at + "url", &c.URL, redact.SourceURL}, {at + "author", &c.Author, redact.AuthorRole(c.Title)},
		prose(at+"date", (*string)(&c.Date)), prose(at+"evidence", &c.Evidence), prose(at+"uncertainty", &c.Uncertainty), prose(at+"outside_check", &c.OutsideCheck),
	}
}

func fieldsOf(s *api.Worksheet, cards []api.SourceCard, r *api.Reflection) []field {
	all := []field{
		prose("worksheet.intent", &s.Intent), prose("worksheet.prior_belief", &s.PriorBelief), prose("worksheet.ai_plan_notes", &s.AIPlanNotes),
		prose("worksheet.boundary", &s.Boundary), prose("worksheet.source_notes", &s.SourceNotes), prose("worksheet.revised_plan", &s.RevisedPlan),
	}
	for i := range cards {
		all = append(all, cardFields(&cards[i], strconv.Itoa(i))...)
	}
	return append(all, reflectionFields(r)...)
}

// studentFields are the texts of the worksheet, the cards and the reflection.
func (w *work) studentFields() []field { return fieldsOf(&w.Worksheet, w.SourceCards, &w.Reflection) }

func (w *work) turnFields(role string) (all []field) {
	for i := range w.ChatTurns {
		if turn := &w.ChatTurns[i]; turn.Role == role {
			all = append(all, prose(fmt.Sprintf("chat_turns.%d.text", i), &turn.Text))
		}
	}
	return all
}

func (w *work) guideFields() []field {
	all := append(w.turnFields(agent), prose("passes.first", &w.Passes.First), prose("passes.second", &w.Passes.Second))
	for i := range w.EarlierPasses {
		all = append(all, prose(fmt.Sprintf("earlier_passes.%d.text", i), &w.EarlierPasses[i].Text))
	}
	return all
}

// sharedFields are the texts that both the student and the owner see.
func (w *work) sharedFields() []field {
	return slices.Concat(w.studentFields(), w.turnFields(student), w.guideFields(), w.feedbackFields())
}

func (w *work) noteField() field { return prose("observer.note", &w.Observer.Note) }

func checklist(o *api.Observer) []field {
	return []field{
		prose("observer.student_explained_question", &o.ExplainedQuestion), prose("observer.named_source_issue", &o.NamedSourceIssue),
		prose("observer.kept_human_responsibility", &o.KeptResponsibility), prose("observer.used_ai_for_hints", &o.UsedAIForHints),
	}
}

// The roles in a chat.
const (
	student = "student"
	agent   = "agent"
)

func (w *work) clone() work {
	c := *w
	c.SourceCards, c.ChatTurns = slices.Clone(w.SourceCards), slices.Clone(w.ChatTurns)
	c.EarlierPasses, c.Feedback = slices.Clone(w.EarlierPasses), cloneFeedback(w.Feedback)
	return c
}

// sameAs compares the parts that Revision follows.
func (w *work) sameAs(other *work) bool {
	return w.Worksheet == other.Worksheet && w.Reflection == other.Reflection && slices.Equal(w.SourceCards, other.SourceCards)
}

// view is the record as the actor may see it.
func (r *record) view(a Actor) api.ResearchRecord {
	v := api.ResearchRecord{
		Version: r.Version, SessionID: r.row.ID, SavedAt: wire.Timestamp(r.SavedAt), Label: r.Label, Revision: r.Revision, State: r.State, Readiness: r.readiness(),
		Worksheet: r.Worksheet, SourceCards: append([]api.SourceCard{}, r.SourceCards...), Reflection: r.Reflection,
		Passes: r.Passes, ChatTurns: append([]api.ChatTurn{}, r.ChatTurns...), KeptNames: foundIn(r.sharedFields(), r.Kept),
		EarlierPasses: append([]api.EarlierPass{}, r.EarlierPasses...), Returned: r.returned(),
		Feedback: api.Feedback{Comments: append([]api.FieldComment{}, r.Feedback.Comments...), Rounds: append([]api.Round{}, r.Feedback.Rounds...)},
	}
	v.Signals, v.Evidence = r.signals()
	for _, state := range api.ResearchStates {
		v.Gates = append(v.Gates, api.Gate{State: state, Missing: r.missing(state)})
	}
	if a.Teacher {
		v.Observer = new(r.Observer)
		return v
	}
	// Even a count can tell the observer's answers.
	v.Signals.ObserverCheckCount = 0
	v.Evidence = slices.DeleteFunc(v.Evidence, func(e api.Evidence) bool { return e.Signal == "observer_check_count" })
	return v
}

func (r *record) summary() api.ResearchSummary {
	next := api.ResearchStates[min(place(r.State)+1, len(api.ResearchStates)-1)]
	s := api.ResearchSummary{
		SessionID: r.row.ID, SavedAt: wire.Timestamp(r.SavedAt), Question: r.Worksheet.Intent, Readiness: r.readiness(),
		State: r.State, StateSince: wire.Timestamp(r.StateSince), Missing: r.missing(next), ClassID: r.row.Class, Label: r.Label,
		Returned: r.returned(), Comments: len(r.Feedback.Comments), Assignment: r.Assignment,
	}
	s.Signals, _ = r.signals()
	return s
}

// encode leaves <, > and & as they are, so that a record's size is near that of its text.
func encode(v any) []byte {
	data, _ := plainjson.Marshal(v) // this package's types always encode
	return data
}
