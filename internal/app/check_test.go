package app_test

import (
	"fmt"
	"net/url"
	"strconv"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/assessment"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/unit"
	"glassbox/internal/testkit/rig"
)

const askingLesson = "id='ask'\ntitle='Ask'\nlevel=1\n[[tasks]]\ntext='Which?'\nchoices=['Red','Green']\nright='Green'\n[[tasks]]\ntext='Why?'\ncheck.do='write'"

// sit answers every question of a check with its first choice.
func (p person) sit(when string) (check assessment.CourseCheck) {
	p.t.Helper()
	check = ok[assessment.CourseCheck](p, "POST /api/check/start", `{"when":"`+when+`"}`)
	for n := range check.Before.Questions {
		rig.Holds(p.t, p.do("GET /api/check", "").body, `"why"`, false)
		check = ok[assessment.CourseCheck](p, "POST /api/check/answers", fmt.Sprintf(`{"when":%q,"question":%d,"choice":0}`, when, n))
	}
	return check
}

func TestAClassWithLessonsAloneShowsWhatItUnderstands(t *testing.T) {
	s := newSite(t)
	teacher := s.teacher()
	group := get[class.ClassLink](s, "POST /api/classes", `{"name":"7B","surfaces":["lessons"],"keep_days":30}`)
	ok[lesson.Lesson](teacher, "POST /api/lessons", askingLesson)
	teacher.assign(group, holding(class.UnitItem{Lesson: "ask", Open: true}))
	pupil := s.learner(group.Path)
	sheet := func() map[string]string { return teacher.sheet("GET /api/classes/" + group.ID + "/results.csv")[0] }

	rig.Equal(t, pupil.do("POST /api/check/start", `{"when":"after"}`).code(), fault.Conflict)
	first := pupil.sit("before")
	rig.Equal(t, []any{first.Before.State, first.After.State, len(first.Review)}, []any{"done", "early", 0})
	rig.Equal(t, pupil.sheet("GET /api/check/answers.csv")[0]["right answer"], "")
	for body, want := range map[string]fault.Code{
		`{"when":"before","question":0,"choice":1}`: fault.Conflict, `{"when":"after","question":0,"choice":1}`: fault.Conflict,
		`{"when":"before","question":99,"choice":1}`: fault.BadRequest, `{"when":"before","question":0}`: fault.BadRequest, `{"when":"soon"}`: fault.BadRequest,
	} {
		rig.Equal(t, []any{body, pupil.do("POST /api/check/answers", body).code()}, []any{body, want})
	}
	rig.Equal(t, ok[assessment.CourseCheck](pupil, "POST /api/check/start", `{"when":"before"}`), first)

	// A wrong first pick stays on the sheet, though its session is deleted.
	_, session := pupil.play("ask")
	ok[lesson.LessonStatus](pupil, "POST "+session+"/lesson/answers", `{"task":0,"choice":0}`)
	pupil.do("DELETE "+session, "")
	_, session = pupil.play("ask")
	ok[lesson.LessonStatus](pupil, "POST "+session+"/lesson/answers", `{"task":0,"choice":1}`)
	rig.Equal(t, pupil.do("POST "+session+"/lesson/answers", `{"task":1,"text":`+strconv.Quote(disclosure)+`}`).code(), fault.Flagged)
	rig.Holds(t, pupil.do("POST "+session+"/lesson/answers", `{"task":1,"text":"Leaves are. Write to kid@example.org"}`).body, "hiddenDetails", true)
	row := sheet()
	rig.Equal(t, []string{row["Ask: state"], row["Ask: written answers"], row["first guesses"], row["first-guess accuracy (%)"], row["check after"]},
		[]string{"done", "Task 2: Leaves are. Write to [email]", "1", "0", ""})
	rig.Equal(t, []string{row["Ask: first guesses"], row["Ask: first guesses right"]}, []string{"1", "0"})

	rig.Equal(t, []any{pupil.do("POST /api/check/start", `{"when":"after"}`).code(), ok[assessment.CourseCheck](pupil, "GET /api/check", "").After.State}, []any{fault.Conflict, "early"})
	teacher.assign(group, func(u *class.Unit) { u.CheckAfter = true })
	last := pupil.sit("after")
	right := map[bool]int{true: 1}
	var before, after int
	for _, r := range last.Review {
		before, after = before+right[r.Before.Right == 0], after+right[r.After.Right == 0]
		rig.Equal(t, r.Before.Choices[r.Before.Right] != r.After.Choices[r.After.Right], true)
	}
	want := assessment.CheckScores{Before: &assessment.CheckScore{Right: before, Of: 15}, After: &assessment.CheckScore{Right: after, Of: 15, LessonsDone: 1}}
	rig.Equal(t, assessment.CheckScores{Before: last.Before.Score, After: last.After.Score}, want)
	rig.Equal(t, ok[unit.ClassResults](teacher, "GET /api/classes/"+group.ID+"/results", "").Learners[0].Check, want)
	row = sheet()
	rig.Equal(t, []string{row["check before"], row["check after"], row["check out of"], row["lessons done at check after"]}, []string{strconv.Itoa(before), strconv.Itoa(after), "15", "1"})
	rig.Equal(t, pupil.sheet("GET /api/check/answers.csv")[15]["right answer"], last.Review[0].After.Choices[last.Review[0].After.Right])
	rig.Equal(t, len(s.Double.Requests()), 0)

	// The check expires by its own last change, though an open flag keeps its learner.
	s.expireIn(29)
	rig.Equal(t, sheet()["check out of"], "15")
	s.expireIn(31)
	rig.Equal(t, sheet()["check out of"], "")
}

func TestACheckIsForItsOwnClassAndGoesWithItsLearner(t *testing.T) {
	s := newSite(t)
	other := s.invite("Mr Lund", "")
	ours, theirs := s.labClass(`"keep_days":30`), other.ownClass("B", "")
	pupil := s.learner(ours.Path)
	name := s.nameOf(ours, pupil)
	pupil.sit("before")
	pupil = pupil.alsoJoin(theirs)
	rig.Equal(t, ok[unit.ClassResults](other.person, "GET /api/classes/"+theirs.ID+"/results", "").Learners[0].Check, assessment.CheckScores{})
	pupil = pupil.alsoJoin(ours)
	s.owner("DELETE /api/classes/"+ours.ID+"/learners/"+url.PathEscape(pupil.seat().Label), "")
	school{site: s}.holdsNothingOf(name)
}
