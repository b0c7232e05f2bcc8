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
	// Waiting marks a run that has ended at a question. The run that answers it has the same Number, and Continues it.
	Waiting   bool   `json:"waiting,omitempty"`
	Continues string `json:"continues,omitempty"`
	// Summary is the start of the question or the error, or else of the output.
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
	// Input is the lines that it was given. Output holds its questions, and not these.
	Input  []string `json:"input,omitempty"`
	Output string   `json:"output"`
	// Strayed is set if, on its way back to a question, it did not print what it had before.
	Strayed bool `json:"strayed,omitempty"`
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
	// Trace is gzipped JSON, since a trace repeats itself and a log is held in memory. It also holds what was read and drawn.
	Trace []byte `json:"trace,omitempty"`
	// Exercise is present if a lesson set the cell.
	Exercise *CellExercise `json:"exercise,omitempty"`
}

// CellExercise is what a lesson judges a run by.
type CellExercise struct {
	// Starter is the lesson's code.
	Starter string `json:"starter"`
	// Said is the start of the output, without the program's questions.
	Said   string      `json:"said"`
	Trials []CellTrial `json:"trials,omitempty"`
}

// CellTrial is a run of the same code on one of the lesson's inputs.
type CellTrial struct {
	Input []string `json:"input"`
	Said  string   `json:"said"`
	Error string   `json:"error,omitempty"`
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
