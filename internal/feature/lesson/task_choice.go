package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/prompt"
	"glassbox/internal/feature/experiment"
)

const mostChoices = 8

// choiceTask is a multiple choice. The learner goes on once they pick the right one, and their first pick is their first guess.
type choiceTask struct{ plain }

// right is the place of the right choice, or -1.
func (t *task) right() int { return slices.Index(t.Choices, t.Right) }

func (k choiceTask) validate(t *task) error {
	t.Right = strings.TrimSpace(t.Right)
	for i := range t.Choices {
		t.Choices[i] = strings.TrimSpace(t.Choices[i])
	}
	switch {
	case len(t.Choices) < 2 || len(t.Choices) > mostChoices:
		return fmt.Errorf("needs from 2 to %d choices", mostChoices)
	case slices.ContainsFunc(t.Choices, prompt.Blank):
		return errors.New("has an empty choice")
	case len(slices.Compact(slices.Sorted(slices.Values(t.Choices)))) < len(t.Choices):
		return errors.New("has the same choice twice")
	case t.Right == "":
		return errors.New("needs its right answer. Mark one of its choices as right")
	case t.right() < 0:
		return errors.New("needs its right answer, which is one of its choices word for word")
	}
	return k.plain.validate(t)
}

// picks gives the answers that name one of a task's choices, oldest first.
func (j judge) picks(t *task) []answer {
	return slices.DeleteFunc(j.answersTo(t), func(a answer) bool { return a.Choice == nil || *a.Choice < 0 || *a.Choice >= len(t.Choices) })
}

func (choiceTask) meets(j judge, t *task, after int64) (seq int64, missed string) {
	for _, a := range j.picks(t) {
		if *a.Choice == t.right() {
			return max(a.seq, after), ""
		}
		missed = "That is not the one. Think again, and pick another."
	}
	return 0, missed
}

func (choiceTask) show(j judge, t *task, view *LessonTask) {
	view.Choices = t.Choices
	for _, a := range j.picks(t) {
		view.Picked = append(view.Picked, *a.Choice)
	}
}

func (choiceTask) tried(j judge, t *task, _, _ int64) (w TaskWork) {
	for _, a := range j.picks(t) {
		picked, verdict := t.Choices[*a.Choice], experiment.Right
		if w.Tries, w.Reason = w.Tries+1, ""; picked != t.Right {
			w.Reason, verdict = fmt.Sprintf("Picked “%s”.", picked), experiment.Wrong
		}
		if w.Guess == nil {
			w.Guess = &FirstGuess{Claim: picked, Verdict: verdict, seq: a.seq}
		}
	}
	return w
}
