package session

// Origin says where a session's beginning came from, when it was not typed here.
type Origin struct {
	// Kind is "recording" for the example, "request" for another program's request body, "transcript" for another agent's own file,
	// "coding" for a coding session that an import parted from its workspace, "lesson", and "test" for a run of a test's file.
	Kind OriginKind `json:"kind" jsonschema:"enum=recording,enum=request,enum=transcript,enum=coding,enum=lesson,enum=test"`
	// Source names the model that was recorded, the request's format, the transcript's agent, the lesson's id, or the test's file.
	Source string `json:"source,omitempty"`
	// Revision tells a lesson from the others that have had its id.
	Revision string `json:"revision,omitempty"`
	// Notes say in plain words what to look at, or what was changed or left out.
	Notes []string `json:"notes,omitempty"`
	// Level decides which controls a lesson shows, and TokenLimit caps each of its requests.
	Level      int `json:"level,omitempty"`
	TokenLimit int `json:"tokenLimit,omitempty"`
}

// OriginKind is the kind of an Origin.
type OriginKind string

// The kinds of origin.
const (
	FromRecording  OriginKind = "recording"
	FromRequest    OriginKind = "request"
	FromTranscript OriginKind = "transcript"
	FromCoding     OriginKind = "coding"
	FromLesson     OriginKind = "lesson"
	FromTest       OriginKind = "test"
)

// BeganCoding reports whether the log was begun in a workspace, which it may since have lost.
func (s *Session) BeganCoding() bool {
	return s.Kind == Coding || s.Origin != nil && s.Origin.Kind == FromCoding
}

// OriginKinds lists them all. An import refuses any other.
var OriginKinds = []OriginKind{FromRecording, FromRequest, FromTranscript, FromCoding, FromLesson, FromTest}
