package assessment

import (
	"math/rand/v2"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
)

// recordTable is keyed by a learner's name.
const recordTable store.Table[record] = "course-check"

// record is one piece of work, so both sittings expire together.
type record struct {
	Before    *sitting `json:"before,omitempty"`
	After     *sitting `json:"after,omitempty"`
	UpdatedAt int64    `json:"updatedAt"`
}

type sitting struct {
	// Class is that whose teachers may read it.
	Class       string  `json:"class,omitempty"`
	LessonsDone int     `json:"lessonsDone"`
	Asked       []asked `json:"asked"`
	// Picked has a place in Order for each question so far.
	Picked []int `json:"picked"`
}

type asked struct {
	Idea string `json:"idea"`
	Form int    `json:"form"`
	// Order has a place in the question's options for each choice as it is shown.
	Order []int `json:"order"`
}

func (r *record) sitting(when string) (**sitting, error) {
	switch when {
	case before:
		return &r.Before, nil
	case after:
		return &r.After, nil
	}
	return nil, fault.New(fault.BadRequest, `"when" is "before" or "after".`)
}

// draw gives the form that the learner has not had. Which comes first is left to chance,
// so that a class's gain does not rest on the two being equally hard.
func (r *record) draw(all ideaList) (questions []asked) {
	form := rand.IntN(2)
	if r.Before != nil {
		form = 1 - r.Before.Asked[0].Form
	}
	for _, i := range all {
		questions = append(questions, asked{i.ID, form, rand.Perm(len(i.Forms[form].options()))})
	}
	return questions
}

var errMissed = fault.New(fault.Conflict, "You have begun the check after the course, so the one before is closed.")

// answer keeps the first answer to each question. The same one again changes nothing.
func (r *record) answer(a CheckAnswer) error {
	place, err := r.sitting(a.When)
	if err != nil {
		return err
	}
	switch s := *place; {
	case s == nil:
		return fault.New(fault.Conflict, "This check has not been started. Start it first.")
	case a.Question < 0 || a.Question >= len(s.Asked) || a.Question > len(s.Picked):
		return fault.New(fault.BadRequest, `That question has not been asked. "question" counts from 0.`)
	case a.Choice == nil || *a.Choice < 0 || *a.Choice >= len(s.Asked[a.Question].Order):
		return fault.New(fault.BadRequest, `Give a "choice" from 0 to %d.`, len(s.Asked[a.Question].Order)-1)
	case a.Question < len(s.Picked) && s.Picked[a.Question] == *a.Choice:
		return store.ErrUnchanged
	case a.Question < len(s.Picked):
		return fault.New(fault.Conflict, "You have answered that question already, and only the first answer counts.")
	case a.When == before && r.After != nil:
		return errMissed
	default:
		s.Picked = append(s.Picked, *a.Choice)
		return nil
	}
}

// score is nil until the end, so that it tells nothing about any one answer.
func (s *sitting) score() *CheckScore {
	if s == nil || len(s.Picked) < len(s.Asked) {
		return nil
	}
	score := &CheckScore{Of: len(s.Asked), LessonsDone: s.LessonsDone}
	for n, picked := range s.Picked {
		if s.Asked[n].Order[picked] == 0 {
			score.Right++
		}
	}
	return score
}

func (s *sitting) question(all ideaList, n int) CheckQuestion {
	_, q := all.behind(s.Asked[n])
	shown := CheckQuestion{Number: n, Arrangement: q.Arrangement, Text: q.Text}
	for _, option := range s.Asked[n].Order {
		shown.Choices = append(shown.Choices, q.options()[option])
	}
	return shown
}

func (s *sitting) marked(all ideaList, n int) CheckMarked {
	return CheckMarked{s.question(all, n), s.Picked[n], slices.Index(s.Asked[n].Order, 0)}
}

func (s *sitting) view(all ideaList) CheckSitting {
	if s == nil {
		return CheckSitting{State: "open", Questions: len(all)}
	} else if score := s.score(); score != nil {
		return CheckSitting{State: "done", Questions: len(s.Asked), Score: score}
	}
	return CheckSitting{State: "begun", Questions: len(s.Asked), Next: new(s.question(all, len(s.Picked)))}
}

func (r *record) view(all ideaList, lessonsDone int, waits bool) CourseCheck {
	check := CourseCheck{r.Before.view(all), r.After.view(all), lessonsDone, []CheckReview{}}
	if r.After == nil && (lessonsDone == 0 || waits) {
		check.After.State = "early"
	} else if r.After != nil && check.Before.Score == nil {
		check.Before.State, check.Before.Next = "missed", nil
	}
	if check.After.Score == nil {
		return check
	}
	for n, a := range r.After.Asked {
		about, _ := all.behind(a)
		review := CheckReview{Idea: about.Name, Why: about.Why, After: r.After.marked(all, n)}
		if r.Before != nil {
			if m := slices.IndexFunc(r.Before.Asked[:len(r.Before.Picked)], func(b asked) bool { return b.Idea == a.Idea }); m >= 0 {
				review.Before = new(r.Before.marked(all, m))
			}
		}
		check.Review = append(check.Review, review)
	}
	return check
}
