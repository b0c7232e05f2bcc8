package class

// FlagList answers GET /api/classes/{id}/flags, newest first.
type FlagList struct {
	Flags []Flag `json:"flags"`
	// JudgeError says why the class's judge last failed, until it next answers.
	JudgeError string `json:"judge_error,omitempty"`
}

// Flag holds words that suggest harm, for the teacher alone. Times are Unix milliseconds.
type Flag struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Seat is as in LearnerRow.
	Seat string `json:"seat,omitempty"`
	Kind string `json:"kind" jsonschema:"enum=self-harm,enum=abuse,enum=neglect,enum=grooming,enum=bullying"`
	// Text is as it was written, with nothing hidden. Of a long text it is the part around what was flagged.
	Text string `json:"text"`
	// Reply is set when a model wrote it.
	Reply bool `json:"reply,omitempty"`
	// Place says where in words. The session or the record may since have been deleted.
	Place     string `json:"place"`
	SessionID string `json:"session_id,omitempty"`
	RecordID  string `json:"record_id,omitempty"`
	// SessionOpens is set while the flag is open, if you may read that session.
	SessionOpens bool `json:"session_opens,omitempty"`
	// Judge is set when the class's judge raised it, and not the built-in screen.
	Judge     string `json:"judge,omitempty"`
	CreatedAt int64  `json:"created_at"`
	// ClosedAt is absent while it is open.
	ClosedAt int64 `json:"closed_at,omitempty"`
	// ClosedBy is the teacher's name. It is absent for the owner.
	ClosedBy string `json:"closed_by,omitempty"`
	Note     string `json:"note,omitempty"`
	Harmless bool   `json:"harmless,omitempty"`
}

// FlagClosing is the body of POST /api/classes/{id}/flags/{flag}/close.
type FlagClosing struct {
	// Note says what was done.
	Note string `json:"note"`
	// Harmless lets that learner use the same words from then on.
	Harmless bool `json:"harmless,omitempty"`
	// Text, if set, is the flag's as the teacher read it. The flag stays open if it has grown since.
	Text string `json:"text,omitempty"`
}

// OpenFlags answers GET /api/flags, with an entry for every class whose flags you may read.
type OpenFlags struct {
	Classes []ClassFlags `json:"classes"`
}

// ClassFlags counts one class's open flags.
type ClassFlags struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Teacher is whose class it is. It is absent for the owner's.
	Teacher string `json:"teacher,omitempty"`
	Open    int    `json:"open"`
}

// SeatEntry is the body of PUT /api/classes/{id}/learners/{label}/seat.
type SeatEntry struct {
	// Seat is initials, or where they sit. Empty removes it.
	Seat string `json:"seat"`
}
