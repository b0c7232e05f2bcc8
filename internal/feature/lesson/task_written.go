package lesson

// longestWritten limits a written answer, in characters.
const longestWritten = 2000

// writtenTask asks for the learner's own words. They are for the teacher: no model reads them, and any will do to go on.
type writtenTask struct{ plain }

func (writtenTask) meets(j judge, t *task, after int64) (seq int64, missed string) {
	if given := j.answersTo(t); len(given) > 0 {
		return max(given[0].seq, after), ""
	}
	return 0, ""
}

func (writtenTask) show(j judge, t *task, view *LessonTask) {
	for _, a := range j.answersTo(t) {
		view.Written = a.Text
	}
}

func (writtenTask) tried(j judge, t *task, _, _ int64) TaskWork {
	return TaskWork{Tries: min(1, len(j.answersTo(t)))}
}
