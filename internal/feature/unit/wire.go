package unit

import "glassbox/internal/feature/assessment"

// OwnUnit answers GET /api/unit. It is empty for anyone in no class.
type OwnUnit struct {
	Items []OwnItem `json:"items"`
	// Commented are the learner's sessions in which a teacher has commented, the latest comment first.
	Commented []CommentedSession `json:"commented"`
}

// OwnItem is one item of a unit, as a learner sees it.
type OwnItem struct {
	ID   string `json:"id"`
	Kind string `json:"kind" jsonschema:"enum=lesson,enum=question"`
	// Title is a lesson's, or the question itself, which is empty until it is opened or begun.
	Title  string `json:"title"`
	Lesson string `json:"lesson,omitempty"`
	Open   bool   `json:"open"`
	Standing
}

// Standing is how far one learner has come in a lesson or a piece of research.
type Standing struct {
	// State is done for research that has come to review and is not being revised.
	State string `json:"state" jsonschema:"enum=not_started,enum=started,enum=done,enum=sent_back,enum=resubmitted"`
	// Step counts from 1, and is the task or the step of research that they are on. There are Steps of them.
	Step  int `json:"step,omitempty"`
	Steps int `json:"steps,omitempty"`
	// SessionID or RecordID names the work, if you may open it.
	SessionID string `json:"session_id,omitempty"`
	RecordID  string `json:"record_id,omitempty"`
}

// The states of a Standing, besides those of research that was sent back.
const (
	notStarted = "not_started"
	started    = "started"
	done       = "done"
)

// The kinds of item.
const (
	kindLesson   = "lesson"
	kindQuestion = "question"
)

// CommentedSession counts the comments in one session.
type CommentedSession struct {
	SessionID string `json:"session_id"`
	Title     string `json:"title"`
	Comments  int    `json:"comments"`
}

// BegunResearch answers POST /api/unit/{item}/start.
type BegunResearch struct {
	RecordID string `json:"record_id"`
}

// StepComments are a session's, oldest first.
type StepComments struct {
	Comments []StepComment `json:"comments"`
	// CanWrite is set for a teacher of the session's class.
	CanWrite bool `json:"canWrite"`
}

// StepComment is a teacher's comment on a step.
type StepComment struct {
	ID string `json:"id"`
	StepCommentEntry
	// By is what the teacher is called.
	By string `json:"by"`
	// CreatedAt is in Unix milliseconds.
	CreatedAt int64 `json:"createdAt"`
}

// StepCommentEntry is the body of POST /api/sessions/{id}/comments.
type StepCommentEntry struct {
	// StartSeq is that of the take which was read.
	StartSeq int64  `json:"startSeq"`
	Text     string `json:"text"`
}

// ClassResults answers GET /api/classes/{id}/results, in the order of the labels.
type ClassResults struct {
	// Columns are the unit's items, then each other lesson that was begun, and then research on a question of their own.
	Columns  []ResultColumn   `json:"columns"`
	Learners []LearnerResults `json:"learners"`
}

// ResultColumn is a lesson, by its id, or a question, by its item's. That of their own research has no id.
type ResultColumn struct {
	ID    string `json:"id"`
	Kind  string `json:"kind" jsonschema:"enum=lesson,enum=question"`
	Title string `json:"title"`
}

// LearnerResults is one row, with a cell for each column.
type LearnerResults struct {
	Label string       `json:"label"`
	Seat  string       `json:"seat"`
	Cells []ResultCell `json:"cells"`
	// Guesses counts the first guess in each task that asks for one, if it was at something new.
	Guesses      int                    `json:"guesses"`
	GuessesRight int                    `json:"guesses_right"`
	Check        assessment.CheckScores `json:"check"`
	Mark         string                 `json:"mark"`
}

// ResultCell has tries and hints for a lesson, over their sessions of it in this class.
type ResultCell struct {
	Standing
	Tries int `json:"tries"`
	Hints int `json:"hints"`
	// Guesses counts the lesson's tasks whose first guess has been scored.
	Guesses      int `json:"guesses"`
	GuessesRight int `json:"guesses_right"`

	// sessions are those of the lesson that the teacher may read, oldest first.
	sessions []string
}

// MarkEntry is the body of PUT /api/classes/{id}/learners/{label}/mark.
type MarkEntry struct {
	Mark string `json:"mark"`
}
