package lesson

// Lesson describes a challenge.
type Lesson struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Level is from 1 to 8, or 0 for the first visit.
	Level   int    `json:"level"`
	Summary string `json:"summary"`
	// Needs says what kind of model it takes, when not every model will do. A built-in lesson leaves it out where the model in use surely will.
	Needs     string `json:"needs,omitempty"`
	BuiltIn   bool   `json:"builtIn,omitempty"`
	TaskCount int    `json:"taskCount"`
	// Live is set when a task waits for a model, and no recording can stand in for it.
	Live bool `json:"live,omitempty"`
	// Own is set for a teacher who may replace or remove it, and Draft too while no class of theirs is assigned it.
	Own   bool `json:"own,omitempty"`
	Draft bool `json:"draft,omitempty"`
}

// AddedLesson answers a request that adds a lesson.
type AddedLesson struct {
	Lesson
	// Afresh is set when it replaced one with another start or other checks, so that nobody has done it yet.
	Afresh bool `json:"afresh,omitempty"`
}

// LessonList answers GET /api/lessons, in the order of play.
type LessonList struct {
	Lessons []Lesson `json:"lessons"`
}

// Level is a group of challenges.
type Level struct {
	Number int    `json:"number"`
	Name   string `json:"name"`
	Idea   string `json:"idea"`
	// Reveals names the controls that it adds, and Tip is one thing to try in any other assistant.
	Reveals string `json:"reveals"`
	Tip     string `json:"tip"`
}

// LessonProgress is a lesson and how far someone has got in it.
type LessonProgress struct {
	Lesson
	Done bool `json:"done"`
	// SessionID is their latest session of it, in which TasksDone of its Tasks are done.
	SessionID string `json:"sessionId,omitempty"`
	TasksDone int    `json:"tasksDone"`
	Tasks     int    `json:"tasks"`
}

// LevelProgress is Done once all its built-in challenges are.
type LevelProgress struct {
	Level
	Done    bool             `json:"done"`
	Lessons []LessonProgress `json:"lessons"`
}

// Progress answers GET /api/progress.
type Progress struct {
	// Level is the first level that is not done, or the last. It is 0 until a challenge has been started.
	Level int `json:"level"`
	// Next is the id of the lesson to play now. It is absent when all are done.
	Next   string          `json:"next,omitempty"`
	Levels []LevelProgress `json:"levels"`
	// Latest is the id of the lesson that was worked on last.
	Latest string `json:"latest,omitempty"`
	// Sessions, Retries and Branches count all the person's own work in the lab.
	Sessions int `json:"sessions"`
	Retries  int `json:"retries"`
	Branches int `json:"branches"`
	// Guesses counts their first guesses at something new, in lessons.
	Guesses      int `json:"guesses"`
	GuessesRight int `json:"guessesRight"`
	LessonChoices
}

// LessonChoices is the body of PUT /api/progress.
type LessonChoices struct {
	ShowEverything bool `json:"showEverything"`
}

// LessonStatus answers GET /api/sessions/{id}/lesson.
type LessonStatus struct {
	Lesson
	// Seq is the last event that was checked.
	Seq   int64        `json:"seq"`
	Story string       `json:"story"`
	Tasks []LessonTask `json:"tasks"`
	// Replaced is set, and there are no tasks, when the lesson's start or checks have changed since the session began.
	Replaced bool `json:"replaced,omitempty"`
	// Controls are those that the tasks need, which show whatever the level.
	Controls []string `json:"controls"`
	// Cells are those of the tasks that have been reached.
	Cells []LessonCell `json:"cells,omitempty"`
	// Typing is what may be written at this point in a class without free talk.
	Typing []string `json:"typing,omitempty" jsonschema:"enum=message,enum=edit,enum=instructions,enum=attach,enum=defineTool,enum=reason"`
	// TasksDone counts from the first, since tasks are done in order.
	TasksDone int `json:"tasksDone"`
	// Unready says what the context still lacks for the present task, and Missed why the last try did not count.
	Unready string `json:"unready,omitempty"`
	Missed  string `json:"missed,omitempty"`
	// Unsent is set when what it lacks is a message, and no card needs to change.
	Unsent bool `json:"unsent,omitempty"`
	// Stuck says that the present task can no longer be met here, so the lesson must be started again.
	Stuck bool `json:"stuck,omitempty"`
	// Guessed is set while a prediction waits for the model.
	Guessed bool  `json:"guessed,omitempty"`
	Stage   Level `json:"stage"`
	// Earned is what the lesson says of a learner who has finished it with every first guess right.
	Earned string `json:"earned,omitempty"`
	// Next follows this lesson. EndsLevel is set when it is the last built-in one of its level, and the others are done.
	Next      *Lesson `json:"next,omitempty"`
	EndsLevel bool    `json:"endsLevel,omitempty"`
	LessonChoices

	// hadGuess is set once a task that asks for a guess is done. Only then are the learner's other sessions read.
	hadGuess bool
}

// LessonTask is one thing to do.
type LessonTask struct {
	// Kind is the task's check.do: "answer" waits for the model, "choose" and "write" for the learner's answer, and others for an action.
	Kind  string   `json:"kind"`
	Text  string   `json:"text"`
	Hints []string `json:"hints"`
	// Guess holds words about which a prediction must be made first.
	Guess string `json:"guess,omitempty"`
	// Messages are on offer, each to be sent with one press.
	Messages []string `json:"messages,omitempty"`
	// Choices are those of a multiple choice that has been reached, and Picked the places of those tried, in order.
	Choices []string `json:"choices,omitempty"`
	Picked  []int    `json:"picked,omitempty"`
	// Written is the latest written answer.
	Written string `json:"written,omitempty"`
	// First is how their very first guess at a task that is done turned out, in any session. "seen" means that they had seen the answer by then.
	First string `json:"first,omitempty" jsonschema:"enum=right,enum=wrong,enum=seen"`
	// Learned explains what happened. It is absent until the task is done.
	Learned string `json:"learned,omitempty"`
}

// LessonDraft is the body of POST /api/sessions/{id}/lesson, which makes a lesson of one task from a snapshot.
type LessonDraft struct {
	SnapshotID string `json:"snapshotId"`
	Title      string `json:"title"`
	Level      int    `json:"level"`
	Task       string `json:"task"`
	Hint       string `json:"hint,omitempty"`
	// Says and Omits are words that the answer must, and must not, have. One is needed.
	Says       string `json:"says,omitempty"`
	Omits      string `json:"omits,omitempty"`
	TokenLimit int    `json:"tokenLimit,omitempty"`
}
