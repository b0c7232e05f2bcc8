package lesson

import (
	"slices"

	"glassbox/internal/core/check"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
)

// judge reads one session for one lesson.
type judge struct {
	*session.Session
	lesson *file
	// answers are the model's finished takes on every branch, oldest first.
	answers []*session.Take
	texts   map[string]*check.Text
	// digests are by a card's id.
	digests map[string][]byte
}

func (f *file) judge(s *session.Session) judge {
	return judge{s, f, slices.DeleteFunc(slices.Clone(s.Calls), func(t *session.Take) bool { return t.Status != session.Done }), map[string]*check.Text{}, map[string][]byte{}}
}

// status does the tasks in order: each is met by the earliest event after the one that met the last.
// So nothing that happens later can undo a task.
func (f *file) status(s *session.Session) LessonStatus {
	j := f.judge(s)
	status := LessonStatus{Lesson: f.describe(), Seq: s.Seq, Story: f.Story, Controls: f.controls()}
	var after int64
	for i := range f.Tasks {
		t := &f.Tasks[i]
		view := LessonTask{Kind: t.Check.Do, Text: t.Text, Hints: append([]string{}, t.Hints...), Guess: t.Check.Guess, Messages: t.Messages}
		if status.TasksDone == i {
			t.kind().show(j, t, &view)
			if seq, missed := t.kind().meets(j, t, after); seq > 0 {
				status.hadGuess = status.hadGuess || t.kind().tried(j, t, after, seq).Guess != nil
				after, view.Learned = seq, t.Learned
				status.TasksDone++
			} else {
				status.Unready, status.Missed = t.kind().unready(j, t), missed
				status.Unsent = status.Unready == noMessage
				status.Stuck = status.Unready == movedOn
			}
		}
		status.Tasks = append(status.Tasks, view)
	}
	status.Cells = f.cells(status.TasksDone)
	status.Typing = f.typing(s, status.TasksDone)
	status.Guessed = slices.ContainsFunc(experiment.StateOf(s).Predictions, func(p *experiment.StoredPrediction) bool {
		_, take := p.Outcome(s)
		return take == nil && p.BranchID == s.Active.ID
	})
	return status
}

// says looks for words in a card or the instructions, which it splits only once however many takes were given them.
func (j judge) says(text, words string) bool {
	if j.texts[text] == nil {
		j.texts[text] = check.NewText(text)
	}
	return j.texts[text].Says(words)
}

func wording(card *session.Card) string {
	if card.Type == session.ToolCall {
		return check.Readable(card.Content)
	}
	return card.Content
}
