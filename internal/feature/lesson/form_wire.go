package lesson

// LessonEditor is what the builder opens with.
type LessonEditor struct {
	Form LessonForm `json:"form"`
	// Version names the stored file. It is empty for a lesson that is not saved yet.
	Version string `json:"version,omitempty"`
	// Levels and Tools are those to choose from.
	Levels []Level  `json:"levels"`
	Tools  []string `json:"tools"`
}

// LessonForm is a lesson's file as the builder shows it.
type LessonForm struct {
	// ID is empty for a new lesson, which is given one.
	ID           string       `json:"id"`
	Title        string       `json:"title"`
	Level        int          `json:"level"`
	Summary      string       `json:"summary"`
	Story        string       `json:"story"`
	Earned       string       `json:"earned"`
	TokenLimit   int          `json:"tokenLimit"`
	Instructions string       `json:"instructions"`
	Tools        []string     `json:"tools"`
	Cards        []LessonCard `json:"cards"`
	Tasks        []TaskForm   `json:"tasks"`
	// More holds the file's other fields, as TOML.
	More     string   `json:"more"`
	Comments Comments `json:"comments,omitempty"`
}

// TaskForm is one task. The fields of other kinds than its own are ignored.
type TaskForm struct {
	// Kind is its check.do.
	Kind    string   `json:"kind"`
	Text    string   `json:"text"`
	Hints   []string `json:"hints"`
	Learned string   `json:"learned"`

	Says       []string `json:"says"`
	Omits      []string `json:"omits"`
	Sees       []string `json:"sees"`
	Hides      []string `json:"hides"`
	Guess      string   `json:"guess"`
	GuessRight bool     `json:"guessRight"`

	// Right is a place in Choices, from 0.
	Choices []string `json:"choices"`
	Right   *int     `json:"right,omitempty"`

	Cell CellGoal `json:"cell"`

	// More holds the task's other fields, as TOML.
	More     string   `json:"more"`
	Comments Comments `json:"comments,omitempty"`
}

// LessonSave is the body of POST /api/lesson-form.
type LessonSave struct {
	Form LessonForm `json:"form"`
	// Version is the one that was opened. If the file has changed since, nothing is saved.
	Version string `json:"version,omitempty"`
	// Afresh allows a change that makes a class begin the lesson again.
	Afresh bool `json:"afresh,omitempty"`
}

// SavedLesson answers a LessonSave, or a file.
type SavedLesson struct {
	AddedLesson
	// Held is set, and nothing was saved, when the change needs Afresh.
	Held bool `json:"held,omitempty"`
}
