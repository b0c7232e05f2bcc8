package session

// CellRun is the little about a run that goes with its card to every client.
// An edit of the card keeps it, so RunID names the card that the run made.
type CellRun struct {
	RunID  string `json:"runId"`
	CellID string `json:"cellId"`
	// Number counts the cell's runs from 1, across branches.
	Number   int    `json:"number"`
	Language string `json:"language"`
	Success  bool   `json:"success"`
	// Stopped marks a run that the person ended.
	Stopped bool `json:"stopped,omitempty"`
	// Summary is the start of the error, or else of the output.
	Summary    string  `json:"summary"`
	ErrorLine  int     `json:"errorLine,omitempty"`
	DurationMs float64 `json:"durationMs"`
	TraceSteps int     `json:"traceSteps"`
	// Authorship says whose code it was: a model's unchanged, a model's changed, or the learner's.
	Authorship string `json:"origin" jsonschema:"enum=given,enum=adapted,enum=own"`
	// PredictedRight is present if the learner made a prediction.
	PredictedRight *bool `json:"predictedRight,omitempty"`
}

// CellRecord is the rest of a run. It is stored with the step and served by itself, never inside a state.
type CellRecord struct {
	CellRun
	Code       string `json:"code"`
	Prediction string `json:"prediction,omitempty"`
	Output     string `json:"output"`
	// Error is the language's own words, and Explanation is for a beginner.
	Error       string `json:"error,omitempty"`
	ErrorKind   string `json:"errorKind,omitempty"`
	Explanation string `json:"explanation,omitempty"`
	// Untraced says why a program that ran has no trace.
	Untraced string `json:"untraced,omitempty"`
}

// MaxTrace bounds what a stored trace may unpack to, since a log can be imported.
const MaxTrace = 64 << 20

// CellFinished is what a cell step adds to its end.
type CellFinished struct {
	CellRecord
	// Trace is gzipped JSON, since a trace repeats itself and a log is held in memory.
	Trace []byte `json:"trace,omitempty"`
}

// What a cell may ask a model for.
const (
	CellStarter     = "starter"
	CellExplanation = "explanation"
	// CellRemark is a reply about a run that no cell asked for.
	CellRemark = "remark"
)

// CellAsk marks a message, and its reminder, that opens a cell or asks about a run.
type CellAsk struct {
	Kind     string `json:"kind" jsonschema:"enum=starter,enum=explanation,enum=remark"`
	CellID   string `json:"cellId"`
	RunID    string `json:"runId,omitempty"`
	Language string `json:"language"`
}

// CellAnswer is what code made of a model's reply. The card's content stays as the model wrote it.
type CellAnswer struct {
	CellAsk
	// Text is the reply to show, in Markdown, with its citations linked to #trace-N. A starter's is all but its program.
	Text  string `json:"text,omitempty"`
	Cited []int  `json:"cited,omitempty"`
	// Unlinked counts the citations of steps that do not exist. Removed counts those that a stored Text lacks, and is only read.
	Unlinked int `json:"unlinked,omitempty"`
	Removed  int `json:"removed,omitempty"`
	// Code is the starter, or the program that tries Question.
	Code     string   `json:"code,omitempty"`
	Question string   `json:"question,omitempty"`
	Concepts []string `json:"concepts,omitempty"`
}
