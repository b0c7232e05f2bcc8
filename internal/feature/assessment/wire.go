package assessment

import "glassbox/internal/core/session"

// The two sittings.
const (
	before = "before"
	after  = "after"
)

// CourseCheck answers GET /api/check.
type CourseCheck struct {
	Before CheckSitting `json:"before"`
	After  CheckSitting `json:"after"`
	// LessonsDone counts the lessons that are finished by now.
	LessonsDone int `json:"lessonsDone"`
	// Review is empty until the check after is done, since the two ask about the same ideas.
	Review []CheckReview `json:"review"`
}

// CheckSitting is the check before the course, or the one after.
type CheckSitting struct {
	// State is "early" for the one after until a lesson is finished and any teacher has opened it, and "missed" for the one before once the one after has begun.
	State     string `json:"state" jsonschema:"enum=early,enum=open,enum=begun,enum=done,enum=missed"`
	Questions int    `json:"questions"`
	// Next is the question to answer, and Score is set once there is none.
	Next  *CheckQuestion `json:"next,omitempty"`
	Score *CheckScore    `json:"score,omitempty"`
}

// CheckScore is that of a finished sitting. LessonsDone had been finished when it began.
type CheckScore struct {
	Right       int `json:"right"`
	Of          int `json:"of"`
	LessonsDone int `json:"lessonsDone"`
}

// CheckScores are one learner's. Each is absent until its sitting is finished.
type CheckScores struct {
	Before *CheckScore `json:"before,omitempty"`
	After  *CheckScore `json:"after,omitempty"`
}

// Arrangement is what an agent has been given.
type Arrangement struct {
	Instructions string      `json:"instructions,omitempty"`
	Tools        []string    `json:"tools,omitempty"`
	Cards        []CheckCard `json:"cards,omitempty"`
}

// CheckCard is a card of an Arrangement. Name is a document's or a tool's.
type CheckCard struct {
	Type     session.CardType `json:"type" jsonschema:"enum=user,enum=assistant,enum=reasoning,enum=tool-call,enum=tool-result,enum=document,enum=summary,enum=reminder,enum=cell"`
	Name     string           `json:"name,omitempty"`
	Content  string           `json:"content"`
	Offstage bool             `json:"offstage,omitempty"`
}

// CheckQuestion has its choices in an order that was drawn for this learner. Number counts from 0.
type CheckQuestion struct {
	Number int `json:"number"`
	Arrangement
	Text    string   `json:"text"`
	Choices []string `json:"choices"`
}

// CheckReview is how one idea went. Before is absent if that question was never answered.
type CheckReview struct {
	Idea   string       `json:"idea"`
	Why    string       `json:"why"`
	Before *CheckMarked `json:"before,omitempty"`
	After  CheckMarked  `json:"after"`
}

// CheckMarked is a question with the places of the learner's choice and of the right one.
type CheckMarked struct {
	CheckQuestion
	Picked int `json:"picked"`
	Right  int `json:"right"`
}

// CheckStart is the body of POST /api/check/start.
type CheckStart struct {
	When string `json:"when" jsonschema:"enum=before,enum=after"`
}

// CheckAnswer is the body of POST /api/check/answers. Question and Choice count from 0.
type CheckAnswer struct {
	CheckStart
	Question int  `json:"question"`
	Choice   *int `json:"choice"`
}
