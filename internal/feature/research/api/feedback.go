package api

// Feedback is what a teacher has written to the student, oldest first. Unlike the Observer, the student reads all of it.
type Feedback struct {
	Comments []FieldComment `json:"comments"`
	Rounds   []Round        `json:"rounds"`
}

// FieldComment is a teacher's comment on one field.
type FieldComment struct {
	ID string `json:"id"`
	// Field is a path such as worksheet.intent. A card is named by its id, as in source_cards.ID.title, so that it may move.
	Field string `json:"field"`
	Text  string `json:"text"`
	// By is what the teacher is called.
	By        string `json:"by"`
	CreatedAt string `json:"created_at"`
}

// Round is one time that the work was sent back.
type Round struct {
	Message    string `json:"message"`
	By         string `json:"by"`
	SentBackAt string `json:"sent_back_at"`
	// ResubmittedAt is absent while the student revises.
	ResubmittedAt string `json:"resubmitted_at,omitempty"`
	// Reviewed is the work as the teacher read it, less any words that were hidden or deleted since.
	Reviewed ResearchVersion `json:"reviewed"`
}

// ResearchVersion is a student's own writing at one time.
type ResearchVersion struct {
	State       ResearchState `json:"state"`
	Worksheet   Worksheet     `json:"worksheet"`
	SourceCards []SourceCard  `json:"source_cards"`
	Reflection  Reflection    `json:"reflection"`
}

// EarlierPass is a plan of the guide's that a later one replaced.
type EarlierPass struct {
	Pass       string `json:"pass" jsonschema:"enum=first,enum=second"`
	Text       string `json:"text"`
	ReplacedAt string `json:"replaced_at"`
}

// What has become of work that was sent back.
const (
	SentBack    = "sent_back"
	Resubmitted = "resubmitted"
)

// FieldCommentEntry is the body of POST …/comments.
type FieldCommentEntry struct {
	SessionID string `json:"session_id"`
	Field     string `json:"field"`
	Text      string `json:"text"`
}

// SendingBack is the body of POST …/send-back.
type SendingBack struct {
	SessionID string `json:"session_id"`
	Message   string `json:"message"`
	// BaseRevision is the one that was read. Any other gives 409.
	BaseRevision *int `json:"base_revision,omitempty"`
}

// Resubmission is the body of POST …/resubmit.
type Resubmission struct {
	SessionID string `json:"session_id"`
}
