package app_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestARecordHasThePublishedShape(t *testing.T) {
	p := newSite(t).teacher()
	saved := ok[map[string]any](p, "POST …", `{"worksheet":{"question":"Why?"},"state":"review","passes":{"first":"mine"},
		"readiness":{"ready_for_review":true},"research_signals":{"accepted_sources":9},"source_cards":[{"id":7,"date":2019}],
		"chat_turns":[{"role":"student","text":"Hi","created_at":"2026-03-01T09:30:00Z"}],"observer":{"used_ai_for_hints":"yes","named_source_issue":"no"}}`)
	rig.Equal(t, []any{saved["status"], saved["private_pattern_detected"]}, []any{"saved", false})

	got := ok[map[string]any](p, fmt.Sprint("GET …?session_id=", saved["session_id"]), "")
	rig.Equal(t, []any{got["session_id"], got["saved_at"]}, []any{saved["session_id"], saved["saved_at"]})
	var want map[string]any
	rig.Must(t, json.Unmarshal([]byte(`{"version":1,"state":"intent","passes":{"first":"","second":""},
		"readiness":{"ready_for_first_pass":true,"ready_for_second_pass":false,"ready_for_review":false},
		"worksheet":{"intent":"Why?","prior_belief":"","ai_plan_notes":"","boundary":"","source_notes":"","revised_plan":""},
		"source_cards":[{"id":"7","title":"","url":"","author":"","date":"2019","evidence":"","uncertainty":"","outside_check":"","decision":"pending"}],
		"reflection":{"reflect_help":"","reflect_verify":"","reflect_responsibility":"","reflect_next":""},
		"observer":{"student_explained_question":"","named_source_issue":"no","kept_human_responsibility":"","used_ai_for_hints":"yes","note":""},
		"chat_turns":[{"role":"student","text":"Hi","created_at":"2026-03-01T09:30:00Z"}],
		"research_signals":{"source_cards_total":1,"source_cards_complete":0,"accepted_sources":0,"reflection_fields_complete":0,
			"chat_turns_total":1,"has_human_boundary":false,"has_revised_plan":false,"observer_check_count":1}}`), &want))
	for part := range want {
		rig.Equal(t, got[part], want[part])
	}
}

func TestAClosedGateSaysWhatIsMissing(t *testing.T) {
	p := newSite(t).teacher()
	p.save("r", `"worksheet":{"intent":"Why?","boundary":"Mine"},"source_cards":[{},`+aCard+`,{"title":"T","author":"A","evidence":"E","uncertainty":"\u200b "}]`)
	skipped := parse[api.NotReady](p, p.do("POST …/advance", about("r", `"to":"human_boundary"`)), 409)
	rig.Equal(t, skipped.Error, "No state can be skipped: ai_first_pass comes after intent.")
	p.advance("r", api.ResearchStates[:4]...)
	refused := parse[api.NotReady](p, p.do("POST …/advance", about("r", `"to":"ai_second_pass"`)), 409)
	rig.Equal(t, refused.Failure, wire.Failure{Code: fault.NotReady, Error: "Not ready yet. Complete two source cards. Source 3 still needs its date and what you are not sure about."})
	rig.Equal(t, refused.Missing[0].Fields, []string{"source_cards.2.date", "source_cards.2.uncertainty"})
	rig.Equal(t, codes(p.record("r").Gates[6].Missing), []string{"source_cards", "revised_plan", "reflect_help", "reflect_verify", "reflect_responsibility"})
}

func TestBadSavesNameTheCauseAndChangeNothing(t *testing.T) {
	p := newSite(t).teacher()
	half := `"` + strings.Repeat("x", 530<<10) + `"`
	before := p.save("r", `"worksheet":{"intent":"Why?","source_notes":`+half+`}`).Record
	for _, c := range []struct {
		body   string
		status int
		says   string
	}{
		{``, 400, "not valid JSON"},
		{`[]`, 400, "JSON object"},
		{about("../r", aQuestion), 400, "session_id"},
		{about("maya@example.com", aQuestion), 400, "session_id"},
		{about("r", `"worksheet":{"intent":5}`), 400, "intent"},
		{about("r", `"source_cards":[{"decision":"maybe"}]`), 400, "source_cards.0.decision"},
		{about("r", `"observer":{"named_source_issue":"Maya did"}`), 400, "named_source_issue"},
		{about("r", `"chat_turns":[{"role":"system"}]`), 400, "chat_turns.0.role"},
		{about("r", `"chat_turns":[{"role":"agent","created_at":"call Maya"}]`), 400, "chat_turns.0.created_at"},
		{about("r", `"source_cards":[{}`+strings.Repeat(",{}", 50)+`]`), 413, "50 source cards"},
		{about("r", `"reflection":{"reflect_help":`+half+`}`), 413, "1 MiB"},
		{about("r", aQuestion+`,"base_revision":0`), 409, "another tab"},
		{about("gone", aQuestion+`,"base_revision":3`), 404, "deleted"},
	} {
		failure := parse[wire.Failure](p, p.do("POST …", c.body), c.status)
		rig.Holds(t, failure.Error, c.says, true)
		rig.Holds(t, strings.ToLower(failure.Error), "maya", false)
	}
	rig.Equal(t, p.record("r"), before)
	rig.Equal(t, p.list(""), []string{"r"})

	again := aQuestion + `,"base_revision":1`
	rig.Equal(t, []int{p.save("r", again).Record.Revision, p.save("r", again).Record.Revision}, []int{2, 2})
	rig.Equal(t, p.save("r", `"source_cards":[{}`+strings.Repeat(",{}", 49)+`]`).Record.Signals.SourceCardsTotal, 50)
}

func TestAFullDiskIsNotCalledSaved(t *testing.T) {
	p := newSite(t).teacher()
	p.save("r", aQuestion)
	p.SQL(`CREATE TRIGGER full BEFORE UPDATE ON records BEGIN SELECT RAISE(ABORT, 'disk full'); END`)
	rig.Equal(t, p.do("POST …", about("r", everything)).code(), fault.NotSaved)
	rig.Equal(t, p.do("POST …/guide", about("r", `"pass":"first"`)).code(), fault.NotSaved)
	rig.Equal(t, len(p.Double.Requests()), 0)
}

func TestSavesFromTwoProcessesNeverOverwriteEachOther(t *testing.T) {
	s := newSite(t)
	pupil, teacher := s.learner(s.newClass("A").Path), serve(t, s.Another()).teacher()
	pupil.save("r", aQuestion)
	var both sync.WaitGroup
	for _, side := range []struct {
		person
		part string
		read func(api.ResearchRecord) string
	}{
		{pupil, `"reflection":{"reflect_next":"%d"}`, func(r api.ResearchRecord) string { return r.Reflection.Next }},
		{teacher, `"observer":{"note":"%d"}`, func(r api.ResearchRecord) string { return r.Observer.Note }},
	} {
		both.Go(func() {
			for i := range 30 {
				side.save("r", fmt.Sprintf(side.part, i))
				if got := side.read(side.record("r")); got != fmt.Sprint(i) {
					t.Errorf("saved %d and read back %q", i, got)
				}
			}
		})
	}
	both.Wait()
	r := teacher.record("r")
	rig.Equal(t, []any{r.Reflection.Next, r.Observer.Note, r.Revision}, []any{"29", "29", 31})
}

func TestEveryTextIsRedactedBeforeItIsStoredOrSent(t *testing.T) {
	p := newSite(t).teacher()
	const email = "zq.pupil@example.com"
	var whole map[string]any
	rig.Must(t, json.Unmarshal([]byte(p.do("POST …", about("r", twoCards+`,"chat_turns":[{"role":"student"},{"role":"agent"}]`)).body), &whole))
	// Every string of every part is filled, so that a field added later is covered too.
	fixed := " role created_at decision student_explained_question named_source_issue kept_human_responsibility used_ai_for_hints "
	var fill func(any)
	fill = func(v any) {
		switch v := v.(type) {
		case []any:
			for _, item := range v {
				fill(item)
			}
		case map[string]any:
			for key, value := range v {
				if _, isText := value.(string); isText && !strings.Contains(fixed, " "+key+" ") {
					v[key] = "Write to " + email
				}
				fill(value)
			}
		}
	}
	record, _ := whole["record"].(map[string]any)
	fill(record)
	record["session_id"] = "r"
	body, err := json.Marshal(record)
	rig.Must(t, err)
	res := p.do("POST …", string(body))
	saved := parse[api.ResearchSaved](p, res, 200)
	rig.Equal(t, []any{saved.PrivatePatternDetected, len(saved.Removed)}, []any{true, 6 + 2*7 + 4 + 2 + 1})

	p.Double.Queue(double.Reply{Text: "Could you ask " + email + " about it?"})
	reply := p.do("POST …/guide", about("r", `"pass":"chat","message":"I am `+email+`"`))
	rig.Equal(t, parse[api.GuideReply](p, reply, 200).Reply, "Could you ask [email] about it?")
	coach := p.do("POST …/skill", about("r", `"skill":"human-ai-boundary-coach","draft":"Ask `+email+`"`))
	card := p.do("POST …/prompt", about("r", `"pass":"chat","message":"I am `+email+`"`))
	sent := p.Double.Requests()
	for _, text := range []string{res.body, reply.body, coach.body, card.body, string(sent[0].Body), string(sent[1].Body)} {
		rig.Holds(t, text, email, false)
		rig.Holds(t, text, "[email]", true)
	}
	rig.Equal(t, []bool{p.onDisk(email), p.onDisk("[email]")}, []bool{false, true})
}

func TestAStudentSeesWhatWasRemovedAndCanCorrectIt(t *testing.T) {
	p := newSite(t).teacher()
	const text = "😀 é: my name is Ozymandias, he says."
	sheet := `"worksheet":{"intent":"` + text + `"}`
	preview := p.save("r", sheet+`,"preview":true`)
	rig.Equal(t, []any{preview.Status, len(p.list(""))}, []any{"preview", 0})
	removed := p.save("r", sheet).Removed
	rig.Equal(t, removed, preview.Removed)
	rig.Equal(t, []any{string(utf16.Decode(utf16.Encode([]rune(text))[removed[0].Start:removed[0].End])), removed[0].CanKeep}, []any{"Ozymandias", true})
	rig.Equal(t, p.onDisk("Ozymandias"), false)

	p.save("r", sheet+`,"keep":["Ozymandias","Zebulon"]`)
	kept := p.save("r", `"reflection":{}`).Record
	rig.Equal(t, []any{kept.Worksheet.Intent, kept.KeptNames, p.onDisk("Zebulon")}, []any{text, []string{"Ozymandias"}, false})
	hidden := p.save("r", `"hide":["Ozymandias"]`).Record
	rig.Equal(t, []any{len(hidden.KeptNames), p.onDisk("Ozymandias")}, []any{0, false})
}

func TestWhatTurnsOutToBePrivateLeavesEarlierTextToo(t *testing.T) {
	for name, later := range map[string]string{
		"hidden": `"hide":["Marzipan"]`,
		"cued":   `"reflection":{"reflect_next":"My name is Marzipan."}`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			p := s.learner(s.newClass("A").Path)
			p.save("r", aQuestion)
			p.ask(`"pass":"first"`)
			p.Double.Queue(double.Reply{Text: "What do you think, Marzipan?"})
			p.ask(`"pass":"chat","message":"Marzipan needs help"`)
			rig.Equal(t, s.onDisk("Marzipan"), true)

			p.save("r", later)
			rig.Equal(t, s.onDisk("Marzipan"), false)
			saw := ok[api.GuideRequests](p, "GET …/guide/requests?session_id=r", "").Requests
			rig.Equal(t, []any{saw[0].Body, saw[1].Erased, saw[1].Body}, []any{string(p.Double.Requests()[0].Body), true, ""})
		})
	}
}

func TestDeleteLeavesNothingInTheFiles(t *testing.T) {
	p := newSite(t).teacher()
	p.save("other", aQuestion)
	p.save("r", `"worksheet":{"intent":"Wombat one?"}`)
	p.Double.Queue(double.Reply{Text: "Why a Wombat?"})
	p.ask(`"pass":"chat","message":"Wombat two"`)
	p.save("r", `"worksheet":{"intent":"Why?","source_notes":"`+strings.Repeat("Wombat three. ", 500)+`"},"observer":{"note":"Wombat four"}`)
	rig.Equal(t, p.onDisk("Wombat"), true)
	rig.Equal(t, p.do("DELETE …?session_id=r", "").status, 200)
	rig.Equal(t, p.onDisk("Wombat"), false)
	rig.Equal(t, []int{p.do("GET …?session_id=r", "").status, p.do("DELETE …?session_id=r", "").status}, []int{404, 404})
	rig.Equal(t, p.list(""), []string{"other"})
}

func TestTheTeacherFindsWhoIsStuck(t *testing.T) {
	s := newSite(t)
	class, teacher := s.newClass("=Period 3"), s.teacher()
	pupil := s.learner(class.Path)
	teacher.save("own", `"worksheet":{"intent":"=SUM(A1) ÉCLAIRS"}`)
	pupil.save("blank", `"worksheet":{}`)
	pupil.save("stuck", allButLast)
	pupil.advance("stuck", api.ResearchStates[:6]...)
	pupil.save("done", everything)

	for query, want := range map[string][]string{
		"": {"done", "stuck", "blank", "own"}, "&limit=2&offset=1": {"stuck", "blank"}, "&offset=9": nil, "&q=%C3%A9clair+sum": {"own"}, "&q=%25": nil,
		"&state=reflection": {"stuck"}, "&ready=second": {"done", "stuck"}, "&ready=review": {"done"}, "&ready=not_review&class_id=" + class.ID: {"stuck", "blank"},
	} {
		rig.Equal(t, teacher.list(query), want)
	}
	rig.Equal(t, ok[api.ResearchList](teacher, "GET …?list=1&limit=1", "").Total, 4)
	for _, query := range []string{"limit=0", "limit=x", "offset=-1", "state=done", "ready=yes", "format=pdf"} {
		rig.Equal(t, teacher.do("GET …?list=1&"+query, "").code(), fault.BadRequest)
	}

	glance := ok[api.ClassGlance](teacher, "GET …/glance?class_id="+class.ID, "")
	rig.Equal(t, glance.States[0], api.StateGlance{State: api.StateIntent, Count: 2, Stuck: 1, Needs: []api.NeedGlance{{Code: "intent", Label: "a question", Count: 1}}})
	rig.Equal(t, []int{glance.Total, glance.States[5].Stuck, len(glance.States[5].Needs)}, []int{3, 1, 3})

	rows, err := csv.NewReader(strings.NewReader(teacher.do("GET …?list=1&format=csv", "").body)).ReadAll()
	rig.Must(t, err)
	rig.Equal(t, []any{len(rows), rows[1][1], rows[4][3]}, []any{5, "'=Period 3", "'=SUM(A1) ÉCLAIRS"})
}

func TestAPacketHoldsTheWorkAndNothingPrivate(t *testing.T) {
	s := newSite(t)
	teacher, pupil := s.teacher(), s.learner(s.newClass("A").Path)
	pupil.save("r", everything)
	teacher.save("r", `"observer":{"note":"Careful worker"}`)
	s.Double.Queue(double.Reply{Text: "What is a wombat?"}, double.Reply{Text: "Start with a dictionary."})
	pupil.ask(`"pass":"chat","message":"I like wombats"`)
	pupil.ask(`"pass":"first"`)
	link := ok[api.ResumeLink](pupil, "POST …/resume", `{"session_id":"r"}`).Path
	for _, format := range []string{"markdown", "packet", "html"} {
		route := "GET …?session_id=r&format=" + format
		text := teacher.do(route, "").body
		for part, want := range map[string]bool{
			"Does caffeine affect how teenagers sleep?": true, "Mary Carskadon": true, "Compare towns": true, "Start with a dictionary.": true, "Careful worker": true,
			"wombat": false, "learner-": false, link[len(link)-20:]: false,
		} {
			rig.Holds(t, text, part, want)
		}
		rig.Holds(t, pupil.do(route, "").body, "Careful worker", false)
	}
}
