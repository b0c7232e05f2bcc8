package app_test

import (
	"encoding/csv"
	"net/http"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// feedback sends a request about the record "r".
func (p person) feedback(route, fields string) api.ResearchRecord {
	p.t.Helper()
	return ok[api.ResearchRecord](p, route, about("r", fields))
}

const noFields = `"_":0`

func (p person) sheet(route string) (rows []map[string]string) {
	p.t.Helper()
	res := p.do(route, "")
	rig.Equal(p.t, res.status, http.StatusOK)
	all, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(res.body, "\ufeff"))).ReadAll()
	rig.Must(p.t, err)
	for _, cells := range all[1:] {
		rows = append(rows, map[string]string{})
		for i, cell := range cells {
			rows[len(rows)-1][all[0][i]] = cell
		}
	}
	return rows
}

func TestResearchIsSentBackRevisedAndResubmitted(t *testing.T) {
	s := newSite(t)
	teacher, pupil := s.teacher(), s.learner(s.newClass("A").Path)
	read := pupil.save("r", everything).Record
	pupil.advance("r", api.ResearchStates[1:]...)
	s.Double.Queue(double.Reply{Text: "Start with a dictionary."}, double.Reply{Text: "Start with a librarian."})
	pupil.ask(`"pass":"first"`)
	teacher.save("r", `"observer":{"note":"Rushed it","named_source_issue":"yes"}`)

	card := "source_cards." + string(read.SourceCards[1].ID) + ".evidence"
	teacher.feedback("POST …/comments", `"field":"`+card+`","text":" Which pupils? "`)
	for fields, want := range map[string]fault.Code{
		`"field":"observer.note","text":"x"`: fault.BadRequest, `"field":"source_cards.1.title","text":"x"`: fault.BadRequest, `"field":"worksheet.intent","text":" "`: fault.BadRequest,
		`"field":"worksheet.intent","text":"` + strings.Repeat("é", 2001) + `"`: fault.TooLarge,
	} {
		rig.Equal(t, teacher.do("POST …/comments", about("r", fields)).code(), want)
	}
	rig.Equal(t, pupil.do("POST …/resubmit", about("r", noFields)).code(), fault.Conflict)
	rig.Equal(t, teacher.do("POST …/send-back", about("r", `"message":"Late","base_revision":0`)).code(), fault.Conflict)
	teacher.feedback("POST …/send-back", `"message":"Meant for another"`)
	rig.Equal(t, teacher.do("POST …/send-back", about("r", `"message":"Again"`)).code(), fault.Conflict)
	rig.Equal(t, []any{teacher.feedback("DELETE …/send-back?session_id=r", noFields).Returned, s.onDisk("Meant for another")}, []any{"", false})
	teacher.feedback("POST …/send-back", `"message":"Say which towns.","base_revision":1`)

	seen := pupil.record("r")
	rig.Equal(t, []any{seen.Returned, seen.Feedback.Rounds[0].Message, seen.Feedback.Comments[0].Field, seen.Feedback.Comments[0].Text}, []any{api.SentBack, "Say which towns.", card, "Which pupils?"})
	glance := ok[api.ClassGlance](teacher, "GET …/glance", "")
	rig.Equal(t, []int{glance.Waiting, glance.SentBack}, []int{0, 1})
	for _, route := range []string{"GET …?session_id=r", "GET …?list=1", "GET …?session_id=r&format=packet"} {
		for _, private := range []string{"Rushed", "named_source_issue", `"observer_check_count":1`} {
			rig.Holds(t, pupil.do(route, "").body, private, false)
		}
	}

	// The plan is emptied on its way to new words.
	pupil.save("r", `"worksheet":{"intent":"Does caffeine affect how teenagers sleep?","boundary":"I decide"}`)
	rig.Equal(t, pupil.do("POST …/resubmit", about("r", noFields)).code(), fault.NotReady)
	pupil.save("r", `"worksheet":{"intent":"Does caffeine affect how teenagers sleep?","boundary":"I decide","revised_plan":"Compare two coastal towns"}`)
	pupil.ask(`"pass":"first"`)
	pupil.feedback("POST …/resubmit", noFields)
	pupil.feedback("POST …/resubmit", noFields)
	r := teacher.record("r")
	rig.Equal(t, []any{r.Returned, r.State, r.Feedback.Rounds[0].Reviewed.Worksheet.RevisedPlan, r.Worksheet.RevisedPlan, r.EarlierPasses[0].Text, r.Passes.First, r.Observer.Note},
		[]any{api.Resubmitted, api.StateReview, "Compare towns", "Compare two coastal towns", "Start with a dictionary.", "Start with a librarian.", "Rushed it"})
	rig.Equal(t, teacher.do("DELETE …/send-back?session_id=r", "").code(), fault.Conflict)
	for _, unsent := range []string{"Which pupils", "which towns", "Rushed"} {
		rig.Holds(t, teacher.do("GET …/guide/requests?session_id=r", "").body, unsent, false)
	}

	row := teacher.sheet("GET …?list=1&format=csv")[0]
	rig.Equal(t, []string{row["label"], row["returned"]}, []string{r.Label, api.Resubmitted})
	teacher.feedback("DELETE …/comments/"+r.Feedback.Comments[0].ID+"?session_id=r", noFields)
	rig.Equal(t, []any{len(pupil.record("r").Feedback.Comments), s.onDisk("Which pupils")}, []any{0, false})
}

func TestHiddenAndDeletedWordsLeaveEveryVersion(t *testing.T) {
	const word = "zorblat"
	for name, remove := range map[string]func(teacher, pupil person){
		"hidden by the student": func(_, p person) { p.save("r", `"hide":["zorblat"]`) },
		"hidden by the teacher": func(p, _ person) { p.save("r", `"hide":["zorblat"]`) },
		"hidden in other work":  func(_, p person) { p.save("other", aQuestion+`,"hide":["zorblat"]`) },
		"caught as a name":      func(_, p person) { p.save("r", `"worksheet":{"intent":"My name is Zorblat. Why sleep?"}`) },
		"the work deleted":      func(_, p person) { ok[api.ResearchDeleted](p, "DELETE …?session_id=r", "") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			teacher, pupil := s.teacher(), s.learner(s.newClass("A").Path)
			s.Double.Queue(double.Reply{Text: "What does zorblat mean?"}, double.Reply{Text: "Start with a librarian."})
			for _, plan := range []string{"Visit zorblat park", "Photograph zorblat park"} {
				pupil.save("r", `"worksheet":{"intent":"Why sleep?","revised_plan":"`+plan+`"}`)
				pupil.ask(`"pass":"first"`)
				teacher.feedback("POST …/comments", `"field":"worksheet.revised_plan","text":"Why zorblat park?"`)
				teacher.feedback("POST …/send-back", `"message":"Leave zorblat park out."`)
				pupil.save("r", `"worksheet":{"intent":"Why sleep?","revised_plan":"Compare towns"}`)
				pupil.feedback("POST …/resubmit", noFields)
			}
			rig.Equal(t, strings.Count(teacher.do("GET …?session_id=r", "").body, word), 7)
			remove(teacher, pupil)
			rig.Equal(t, s.onDisk(word), false)
		})
	}

	s := newSite(t)
	teacher, pupil := s.teacher(), s.learner(s.newClass("A").Path)
	kept := `{"id":"kept",` + aCard[1:]
	pupil.save("r", `"worksheet":{"intent":"Why sleep?","prior_belief":"quokka","boundary":"numbat"},"source_cards":[`+kept+`,{"title":"wombat"}]`)
	s.Double.Queue(double.Reply{Text: "Start with a librarian."})
	pupil.ask(`"pass":"first"`)
	teacher.feedback("POST …/send-back", `"message":"Go on."`)
	left := func() []string {
		return slices.DeleteFunc([]string{"numbat", "quokka", "wombat"}, func(word string) bool { return !s.onDisk(word) })
	}
	pupil.save("r", `"worksheet":{"intent":"Why sleep?","boundary":"I decide"},"source_cards":[`+kept+`]`)
	rig.Equal(t, left(), []string{"numbat", "quokka"})
	pupil.feedback("POST …/resubmit", noFields)
	rig.Equal(t, left(), []string{"numbat"})
	reviewed := pupil.feedback("DELETE …/earlier?session_id=r&field=worksheet.boundary", noFields).Feedback.Rounds[0].Reviewed
	rig.Equal(t, []any{len(left()), reviewed.Worksheet.Boundary, reviewed.Worksheet.Intent, reviewed.SourceCards[0].Author}, []any{0, "[deleted]", "Why sleep?", "Mary Carskadon"})
}
