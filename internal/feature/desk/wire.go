package desk

import (
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
)

// Grid answers GET /api/classes/{id}/grid.
type Grid struct {
	// Lesson is the one whose tasks are shown. A class without lessons has none.
	Lesson *lesson.Lesson `json:"lesson,omitempty"`
	Tasks  []GridTask     `json:"tasks"`
	// Learners begin with those who need help, and are otherwise in the order of their labels.
	Learners []GridRow `json:"learners"`
	// Stuck begins with the largest group.
	Stuck []StuckGroup `json:"stuck"`
}

// GridTask is one column.
type GridTask struct {
	Text string `json:"text"`
	// Question is what the learners are asked to guess, if the task asks.
	Question string `json:"question,omitempty"`
	// Done counts the learners who have done it.
	Done int `json:"done"`
	// Guesses are the learners' first at this task, the commonest first.
	Guesses []GuessGroup `json:"guesses"`
}

// GuessGroup counts the learners who made one guess. Those who are neither right nor wrong wait for the model.
type GuessGroup struct {
	Claim    string `json:"claim"`
	Learners int    `json:"learners"`
	Right    int    `json:"right"`
	Wrong    int    `json:"wrong"`
}

// The states of a learner.
const (
	Done       = "done"
	Working    = "working"
	Stuck      = "stuck"
	Away       = "away"
	FreeTalk   = "free_talk"
	Elsewhere  = "other_lesson"
	Research   = "research"
	NotStarted = "not_started"
)

// GridRow is one learner.
type GridRow struct {
	Label string `json:"label"`
	// Seat is what the teacher wrote beside the label.
	Seat  string `json:"seat,omitempty"`
	State string `json:"state" jsonschema:"enum=done,enum=working,enum=stuck,enum=away,enum=free_talk,enum=other_lesson,enum=research,enum=not_started"`
	// Flagged is set while a flag of theirs is open, and Capped when a cap refused their last call.
	Flagged bool `json:"flagged,omitempty"`
	Capped  bool `json:"capped,omitempty"`
	// HandAt is when they raised their hand, in Unix milliseconds.
	HandAt int64 `json:"hand_at,omitempty"`
	// SessionID is the one to open: what they worked on last or, once they are done or away, this lesson's. It is absent if that is private.
	SessionID string `json:"session_id,omitempty"`
	// RecordID is their latest research, to open instead. It is present while they are in research, or have no session to open.
	RecordID string `json:"record_id,omitempty"`
	// Private is set when their session of this lesson cannot be read, and so has no Tasks.
	Private   bool `json:"private,omitempty"`
	TasksDone int  `json:"tasks_done"`
	// Tasks are those done in their latest session of the lesson, and then the present one.
	Tasks []GridCell `json:"tasks"`
}

// GridCell is one learner's work on one task.
type GridCell struct {
	Tries   int `json:"tries"`
	Hints   int `json:"hints"`
	Seconds int `json:"seconds"`
}

// StuckGroup is the learners who are stuck at one task for one reason.
type StuckGroup struct {
	// Task counts from 0.
	Task   int      `json:"task"`
	Reason string   `json:"reason"`
	Labels []string `json:"labels"`
}

// LessonChoice is the body of POST /api/classes/{id}/send.
type LessonChoice struct {
	Lesson string `json:"lesson"`
}

// Room answers GET /api/me/room with what a learner's page must follow.
type Room struct {
	Paused  bool   `json:"paused"`
	Message string `json:"message,omitempty"`
	// Sent is present for an hour after the teacher sent everyone to a lesson.
	Sent   *class.Sending `json:"sent,omitempty"`
	HandUp bool           `json:"hand_up"`
	// AskAgainMs is longer in a very large class.
	AskAgainMs int `json:"ask_again_ms"`
}

// Hand is the body of PUT /api/me/hand.
type Hand struct {
	Up bool `json:"up"`
}

// Watched answers GET /api/sessions/{id}/learner.
type Watched struct {
	ClassID string `json:"class_id"`
	Label   string `json:"label"`
	Seat    string `json:"seat,omitempty"`
	// Sessions are all of theirs that you may read, newest first.
	Sessions []WatchedSession `json:"sessions"`
}

// WatchedSession names one session of a learner's.
type WatchedSession struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	UpdatedAt int64  `json:"updated_at"`
}
