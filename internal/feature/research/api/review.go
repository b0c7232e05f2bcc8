package api

import "slices"

// ResearchList answers GET …?list=1, newest first.
type ResearchList struct {
	Sessions []ResearchSummary `json:"sessions"`
	// Total counts all that match the filter, on every page.
	Total int `json:"total"`
}

// ResearchSummary is one row of a list.
type ResearchSummary struct {
	SessionID string          `json:"session_id"`
	SavedAt   string          `json:"saved_at"`
	Question  string          `json:"question"`
	Signals   ResearchSignals `json:"research_signals"`
	Readiness Readiness       `json:"readiness"`
	State     ResearchState   `json:"state"`
	// StateSince is when it entered that state.
	StateSince string `json:"state_since"`
	// Missing is what the next state needs.
	Missing []Missing `json:"missing"`
	// ClassID is empty for a record that the owner began.
	ClassID string `json:"class_id"`
	// Label is the anonymous one of the learner who began it.
	Label string `json:"label,omitempty"`
	// Returned is absent unless it has been sent back. Comments counts the teacher's.
	Returned string `json:"returned,omitempty" jsonschema:"enum=sent_back,enum=resubmitted"`
	Comments int    `json:"comments,omitempty"`
	// Assignment is the id of the item of the class's unit that it was begun from.
	Assignment string `json:"assignment,omitempty"`
}

// Step numbers its state from 1, and says how many there are.
func (s ResearchSummary) Step() (step, of int) {
	return slices.Index(ResearchStates, s.State) + 1, len(ResearchStates)
}

// ClassGlance answers GET …/glance.
type ClassGlance struct {
	Total int `json:"total"`
	// Waiting counts those in review that are not sent back, and SentBack those in any state that are being revised.
	Waiting  int `json:"waiting"`
	SentBack int `json:"sent_back"`
	// States has an entry for each state, in order.
	States []StateGlance `json:"states"`
}

// StateGlance counts the records in one state.
type StateGlance struct {
	State ResearchState `json:"state"`
	Count int           `json:"count"`
	// Stuck counts those that lack something for the next state, and Needs says what, commonest first.
	Stuck int          `json:"stuck"`
	Needs []NeedGlance `json:"needs"`
}

// NeedGlance counts the records that lack one thing.
type NeedGlance struct {
	Code string `json:"code"`
	// Label is a noun phrase, such as "a boundary".
	Label string `json:"label"`
	Count int    `json:"count"`
}

// ReviewPacket is a record for handing on. It has no field for chat text, a
// link, a cookie or the guide's requests, so no export can hold one.
type ReviewPacket struct {
	Version     int             `json:"version"`
	SessionID   string          `json:"session_id"`
	Label       string          `json:"label,omitempty"`
	SavedAt     string          `json:"saved_at"`
	State       ResearchState   `json:"state"`
	Readiness   Readiness       `json:"readiness"`
	Missing     []Missing       `json:"missing"`
	Signals     ResearchSignals `json:"research_signals"`
	Evidence    []Evidence      `json:"evidence"`
	Worksheet   Worksheet       `json:"worksheet"`
	Passes      Passes          `json:"passes"`
	SourceCards []SourceCard    `json:"source_cards"`
	Reflection  Reflection      `json:"reflection"`
	// Observer is absent for a learner.
	Observer *Observer `json:"observer,omitempty"`
}
