// Package api defines the JSON of the research routes. Times are RFC 3339 in UTC.
package api

import "glassbox/internal/core/wire"

// ResearchState is one of the protocol's seven states.
type ResearchState string

// The states.
const (
	StateIntent     ResearchState = "intent"
	StateFirstPass  ResearchState = "ai_first_pass"
	StateBoundary   ResearchState = "human_boundary"
	StateSources    ResearchState = "source_check"
	StateSecondPass ResearchState = "ai_second_pass"
	StateReflection ResearchState = "reflection"
	StateReview     ResearchState = "review"
)

// ResearchStates are in the protocol's order.
var ResearchStates = []ResearchState{
	StateIntent, StateFirstPass, StateBoundary, StateSources, StateSecondPass, StateReflection, StateReview,
}

// ResearchRecord is one student's inquiry, already redacted. Times are RFC 3339.
// A field is named by a path such as worksheet.intent or source_cards.0.title.
type ResearchRecord struct {
	// Version is that of the format.
	Version   int    `json:"version"`
	SessionID string `json:"session_id"`
	SavedAt   string `json:"saved_at"`
	// Label is the anonymous one of the learner who began it.
	Label string `json:"label,omitempty"`
	// Revision grows when the worksheet, the cards or the reflection change.
	Revision    int           `json:"revision"`
	State       ResearchState `json:"state"`
	Readiness   Readiness     `json:"readiness"`
	Worksheet   Worksheet     `json:"worksheet"`
	SourceCards []SourceCard  `json:"source_cards"`
	Reflection  Reflection    `json:"reflection"`
	// Observer is absent for a learner.
	Observer  *Observer       `json:"observer,omitempty"`
	Passes    Passes          `json:"passes"`
	ChatTurns []ChatTurn      `json:"chat_turns"`
	Signals   ResearchSignals `json:"research_signals"`
	// Gates has an entry for each state, in order.
	Gates []Gate `json:"gates"`
	// Evidence has an entry for each signal, except the observer's for a learner.
	Evidence []Evidence `json:"evidence"`
	// KeptNames are wrong guesses that were corrected, and are no longer removed.
	KeptNames []string `json:"kept_names"`
	// EarlierPasses are oldest first.
	EarlierPasses []EarlierPass `json:"earlier_passes"`
	Feedback      Feedback      `json:"feedback"`
	// Shut is set for a learner while its question is not open in the unit. They can then only read it and hide words.
	// Saves with a base_revision are taken for a minute from the first, so that an open page loses nothing.
	Shut bool `json:"shut,omitempty"`
	// Returned is absent unless it has been sent back.
	Returned string `json:"returned,omitempty" jsonschema:"enum=sent_back,enum=resubmitted"`
}

// Worksheet is the student's own planning.
type Worksheet struct {
	Intent      string `json:"intent"`
	PriorBelief string `json:"prior_belief"`
	AIPlanNotes string `json:"ai_plan_notes"`
	Boundary    string `json:"boundary"`
	SourceNotes string `json:"source_notes"`
	RevisedPlan string `json:"revised_plan"`
}

// SourceCard is one source that the student inspected.
type SourceCard struct {
	// ID is made by the server when it is empty or taken.
	ID           wire.Text `json:"id"`
	Title        string    `json:"title"`
	URL          string    `json:"url"`
	Author       string    `json:"author"`
	Date         wire.Text `json:"date"`
	Evidence     string    `json:"evidence"`
	Uncertainty  string    `json:"uncertainty"`
	OutsideCheck string    `json:"outside_check"`
	Decision     string    `json:"decision" jsonschema:"enum=pending,enum=accepted,enum=rejected"`
}

// Reflection is the student's look back.
type Reflection struct {
	Help           string `json:"reflect_help"`
	Verify         string `json:"reflect_verify"`
	Responsibility string `json:"reflect_responsibility"`
	Next           string `json:"reflect_next"`
}

// Observer is a checklist and a note, which only a teacher reads or writes.
type Observer struct {
	ExplainedQuestion  string `json:"student_explained_question" jsonschema:"enum=yes,enum=no,enum="`
	NamedSourceIssue   string `json:"named_source_issue" jsonschema:"enum=yes,enum=no,enum="`
	KeptResponsibility string `json:"kept_human_responsibility" jsonschema:"enum=yes,enum=no,enum="`
	UsedAIForHints     string `json:"used_ai_for_hints" jsonschema:"enum=yes,enum=no,enum="`
	Note               string `json:"note"`
}

// Passes are the guide's two plans, each empty until it is asked for.
type Passes struct {
	First  string `json:"first"`
	Second string `json:"second"`
}

// ChatTurn is one message between the student and the guide.
type ChatTurn struct {
	Role      string    `json:"role" jsonschema:"enum=student,enum=agent"`
	Text      string    `json:"text"`
	CreatedAt wire.Text `json:"created_at"`
}

// ResearchSignals are counted from the record. There are four reflection fields, and an observer's check counts if it is "yes".
// A learner is always given 0 for those checks.
type ResearchSignals struct {
	SourceCardsTotal         int  `json:"source_cards_total"`
	SourceCardsComplete      int  `json:"source_cards_complete"`
	AcceptedSources          int  `json:"accepted_sources"`
	ReflectionFieldsComplete int  `json:"reflection_fields_complete"`
	ChatTurnsTotal           int  `json:"chat_turns_total"`
	HasHumanBoundary         bool `json:"has_human_boundary"`
	HasRevisedPlan           bool `json:"has_revised_plan"`
	ObserverCheckCount       int  `json:"observer_check_count"`
}

// Readiness is true when the gate of ai_first_pass, ai_second_pass or review lacks nothing.
type Readiness struct {
	FirstPass  bool `json:"ready_for_first_pass"`
	SecondPass bool `json:"ready_for_second_pass"`
	Review     bool `json:"ready_for_review"`
}

// Gate lists all that a state still needs, earlier states' needs included.
type Gate struct {
	State   ResearchState `json:"state"`
	Missing []Missing     `json:"missing"`
}

// Missing is one thing that the student has yet to do.
type Missing struct {
	Code string `json:"code" jsonschema:"enum=intent,enum=boundary,enum=source_cards,enum=revised_plan,enum=reflect_help,enum=reflect_verify,enum=reflect_responsibility"`
	// Text is a sentence for the student.
	Text string `json:"text"`
	// State is where it is done, and Fields are the empty fields.
	State  ResearchState `json:"state"`
	Fields []string      `json:"fields"`
}

// Evidence ties a signal to the fields that it counted.
type Evidence struct {
	Signal string   `json:"signal"`
	Label  string   `json:"label"`
	Value  string   `json:"value"`
	Fields []string `json:"fields"`
}

// ResearchSave is the body of POST /api/student-sandbox-session. A part that is present replaces the stored one, whole,
// and the others stay. Any state, readiness, passes or research_signals is ignored.
type ResearchSave struct {
	// SessionID has up to 128 letters, digits and the marks -_.: and is not redacted.
	SessionID   string          `json:"session_id,omitempty"`
	Worksheet   *WorksheetEntry `json:"worksheet,omitempty"`
	SourceCards *[]SourceCard   `json:"source_cards,omitempty"`
	Reflection  *Reflection     `json:"reflection,omitempty"`
	Observer    *Observer       `json:"observer,omitempty"`
	// ChatTurns may be imported by the owner. A learner's are ignored.
	ChatTurns *[]ChatTurn `json:"chat_turns,omitempty"`
	// Question stands for a missing worksheet.intent.
	Question string `json:"question,omitempty"`
	// BaseRevision gives 404 if the record is gone, and 409 if this save has
	// a worksheet, cards or a reflection and the record's revision is another.
	BaseRevision *int `json:"base_revision,omitempty"`
	// BaseObserver is the observer's part as it was last read. The save gives 409 if it would overwrite another.
	BaseObserver *Observer `json:"base_observer,omitempty"`
	// Hide removes these words from the whole record. They are not stored, but go from
	// later text too. The guide's replies lose them as well, and stored requests that held them are erased.
	Hide []string `json:"hide,omitempty"`
	// Keep leaves these wrongly guessed names in the text that is sent with them, and undoes an earlier Hide.
	// A name stays among the record's kept_names until it is hidden or leaves the record.
	Keep []string `json:"keep,omitempty"`
	// Preview answers as a save would, and stores nothing.
	Preview bool `json:"preview,omitempty"`
}

// WorksheetEntry is a Worksheet whose intent may be given as question.
type WorksheetEntry struct {
	Worksheet
	Question string `json:"question,omitempty"`
}

// ResearchSaved answers a ResearchSave.
type ResearchSaved struct {
	Status                 string         `json:"status" jsonschema:"enum=saved,enum=preview"`
	SessionID              string         `json:"session_id"`
	SavedAt                string         `json:"saved_at"`
	PrivatePatternDetected bool           `json:"private_pattern_detected"`
	Removed                []Removal      `json:"removed"`
	Record                 ResearchRecord `json:"record"`
	// Help is the class's help message, when words of this save were flagged. Removed lists them, with the kind "flagged".
	Help string `json:"help,omitempty"`
}

// Removal is a stretch of the text that was sent. Start and End count UTF-16
// units, as JavaScript's slice does, so the removed text never has to come back.
type Removal struct {
	Field string `json:"field"`
	// Kind is a word such as email, phone or name. Replacement is what was stored instead.
	Kind        string `json:"kind"`
	Replacement string `json:"replacement"`
	Start       int    `json:"start"`
	End         int    `json:"end"`
	// CanKeep is set on a guess that keep can undo.
	CanKeep bool `json:"can_keep"`
	// Guessed is set on those of them that the writer did not give as their own, or as someone's near them.
	Guessed bool `json:"guessed,omitempty"`
}

// ResearchDeleted answers DELETE …?session_id=ID.
type ResearchDeleted struct {
	Status    string `json:"status" jsonschema:"enum=deleted"`
	SessionID string `json:"session_id"`
}

// ResearchAdvance is the body of POST …/advance, which answers with the record.
type ResearchAdvance struct {
	SessionID string        `json:"session_id"`
	To        ResearchState `json:"to"`
}

// NotReady is the 409 of a closed gate.
type NotReady struct {
	wire.Failure
	Missing []Missing `json:"missing"`
}

// ResumeAsk is the body of POST …/resume.
type ResumeAsk struct {
	SessionID string `json:"session_id"`
	// Renew ends the old link, and the access of those who came by it.
	Renew bool `json:"renew,omitempty"`
}

// ResumeLink opens a record from any browser: a learner's, as that learner. Path follows the server's origin.
type ResumeLink struct {
	Path string `json:"path"`
}
