package app_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"

	"github.com/pelletier/go-toml/v2"
)

func (s *site) remembered() int { return s.SQL(`SELECT count(*) FROM documents WHERE kind = 'caught'`) }

func (s *site) nowhere(details ...string) {
	s.t.Helper()
	var sent strings.Builder
	for _, seen := range s.Double.Requests() {
		sent.Write(seen.Body)
	}
	for _, detail := range details {
		if s.onDisk(detail) || s.onDisk(strings.ToUpper(detail)) || strings.Contains(strings.ToLower(sent.String()), strings.ToLower(detail)) {
			s.t.Errorf("%q was stored or sent", detail)
		}
	}
}

// says sends a message, and gives it as it is stored.
func says(c *rig.Socket, text string) string { return c.Card(c.Say(text)).Content }

func (p person) intent(id, text string) string {
	p.t.Helper()
	question, _ := json.Marshal(text)
	return p.save(id, `"question":`+string(question)).Record.Worksheet.Intent
}

func TestDetailsTypedOnEverySurfaceAreNeitherStoredNorSent(t *testing.T) {
	s := newSite(t)
	pupil := s.learner(s.labClass(`"calls_per_minute":0`).Path)
	c := pupil.begin()
	in := "/api/sessions/" + c.State.SessionID

	first := c.Say("Cerys thinks it is snow. Pupils at Birchwood High took my survey, so ring 07700 900123.")
	c.Do(engine.CardEdit{CardID: first, Content: new("Submitted by: Tamsin Quayle\nI live at 14 Larkspur Avenue")})
	c.Do(engine.InstructionsUpdate{Instructions: new("Be kind to Oluwatobi.")})
	c.Do(engine.SessionRename{Name: "Gethin and me"})
	c.Do(engine.SnapshotCreate{Name: "Before Morwenna came"})
	c.Do(engine.BranchCreate{Name: "Rafferty's idea"})
	c.Do(engine.SettingsUpdate{EnabledTools: []string{"post"}, CustomTools: []session.ToolDef{{
		Name: "post", Description: "Writes to Ottilie.", Schema: json.RawMessage(`{"type":"object","description":"A note for Benedikt"}`),
	}}})
	for route, body := range map[string]string{
		"PATCH " + in: `{"title":"With Anouk"}`,
		"POST " + in + "/documents?name=zofia_wieczorek.txt": "Imogen Thackeray\nThe Life Cycle of Frogs\nimogen@example.org",
		"POST " + in + "/predictions":                        `{"kind":"free","text":"It will agree with Priyanka","confidence":70}`,
		"POST /api/library/templates":                        `{"name":"For Kwesi","description":"From Xinyi","text":"Greet Thabo."}`,
		"POST /api/library/kits":                             `{"name":"Kit","instructions":"Help Bronwyn.","cards":[{"type":"user","content":"I am with Deshawn"}]}`,
	} {
		if told := ok[wire.DetailsHidden](pupil, route, body); len(told.HiddenDetails) == 0 {
			t.Errorf("%s did not say what it hid", route)
		}
	}
	s.Double.Queue(double.Reply{Calls: []double.Call{{Name: "post", Args: "{}"}}})
	c.Step()
	c.Do(engine.ToolAnswer{CallID: c.State.ContextIDs[len(c.State.ContextIDs)-1], Result: new(wire.Text(`{"from":"Siddharth","ok":true}`))})
	c.Step()
	c.Step()
	rig.Holds(t, s.Double.Last().Body, `{\"from\":\"[name]\",\"ok\":true}`, true)
	ok[experiment.Experiment](pupil, "POST "+in+"/experiments", `{"kind":"repeat","samples":2,"contains":"Thanks, Ludmila","subjects":[{"step":`+strconv.Itoa(c.Last().StepNumber)+`}]}`)
	// Whether this machine can run a cell makes no difference to what is stored.
	c.Try(cell.Open{Content: new("Show Meenakshi a loop")})
	rig.Equal(t, pupil.do("POST /api/sessions/import", `{"messages":[{"role":"user","content":"My name is Wiremu"}]}`).code(), fault.BadRequest)

	// A guest in the learner's session is held to the same check.
	guest := person{s, http.Header{}}.open(pupil.share(c.State.SessionID, "work").Work)
	guest.enter(c.State.SessionID).Do(engine.InstructionsUpdate{Instructions: new("Ask Nkechi.")})

	pupil.save("r", `"worksheet":{"intent":"Why does Takumi think that ice floats?","boundary":"Leilani checks it"},"source_cards":[{"title":"Interview with Bernadette Achterberg","author":"Gwenda Pritchett","evidence":"Shanice saw it"},{"title":"Our class survey","author":"Carys Prydderch"}],"reflection":{"reflect_next":"Ask Goran"}`)
	pupil.ask(`"pass":"chat","message":"is cerys right? Abdirahman says no"`)
	s.teacher().save("r", `"observer":{"note":"Eilidh hurried"}`)

	rig.Equal(t, s.onDisk("The Life Cycle of Frogs"), true)
	s.nowhere("Cerys", "Birchwood", "900123", "Tamsin", "Quayle", "Larkspur", "Oluwatobi", "Gethin", "Morwenna", "Rafferty", "Ottilie", "Benedikt", "Anouk", "Zofia",
		"Wieczorek", "Imogen", "Thackeray", "Priyanka", "Kwesi", "Xinyi", "Thabo", "Bronwyn", "Deshawn", "Siddharth", "Ludmila", "Meenakshi", "Wiremu", "Nkechi",
		"Takumi", "Leilani", "Bernadette", "Achterberg", "Gwenda", "Pritchett", "Carys", "Prydderch", "Shanice", "Goran", "Abdirahman", "Eilidh")

	owner, _ := s.begin()
	rig.Equal(t, says(owner, "My name is Cerys"), "My name is Cerys")
}

func TestWhatWasCaughtStaysCaughtForThatLearnerEverywhere(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"keep_days":30`)
	pupil, other := s.learner(group.Path), s.learner(group.Path)
	rig.Equal(t, pupil.intent("r", "My name is Jonah Whitlock."), "My name is [name].")
	pupil.save("r", `"reflection":{"reflect_next":"Ask the marzipan twins"}`)
	s.teacher().save("r", `"hide":["Marzipan twins"]`)

	// Another server has nothing of it but the database and the token.
	pupil = person{serve(t, s.Another()), http.Header{}}.typeIn(ok[class.PrivateCode](pupil, "POST /api/me/code", "").Code)
	const again = "whitlock wrote on WHITLOCK's card about the MARZIPAN twins"
	const hidden = "[name] wrote on [name]'s card about the [hidden]"
	c := pupil.begin()
	card := pupil.save("second", `"source_cards":[{"title":"Notes of jonah whitlock","author":"Jonah Whitlock"}],"keep":["marzipan twins"]`).Record.SourceCards[0]
	rig.Equal(t, []string{pupil.intent("second", again), says(c, again), card.Title, card.Author}, []string{hidden, hidden, "Notes of [name]", "[name]"})
	rig.Equal(t, pupil.do("POST /api/me/studied", `{"name":"marzipan twins"}`).code(), fault.BadRequest)
	s.nowhere("Jonah", "Whitlock", "marzipan")
	rig.Equal(t, other.intent("theirs", "the marzipan twins like whitlock"), "the marzipan twins like whitlock")

	// It goes with the last of their work.
	for _, route := range []string{"DELETE …?session_id=r", "DELETE …?session_id=second", "DELETE /api/sessions/" + c.State.SessionID} {
		rig.Equal(t, s.remembered(), 1)
		pupil.do(route, "")
	}
	rig.Equal(t, s.remembered(), 0)

	other.intent("theirs", "Cerys thinks so")
	rig.Equal(t, s.remembered(), 1)
	s.owner("DELETE /api/classes/"+group.ID, "")
	s.owner("POST /api/classes/"+group.ID+"/erase", "")
	rig.Equal(t, s.remembered(), 0)
}

func TestWhatIsCaughtLeavesTheRecordsThatWereSavedBefore(t *testing.T) {
	s := newSite(t)
	class := s.labClass(`"calls_per_minute":0`)
	pupil, other := s.learner(class.Path), s.learner(class.Path)
	const text, theirs = "Do the marzipan twins, a whitlock, a quayle or a prydderch like frogs?", "Do the marzipan twins like frogs?"
	other.intent("theirs", theirs)
	// Only a stored request to the guide still holds the first question.
	pupil.intent("r", "Does a trelawny like frogs?")
	pupil.ask(`"pass":"chat","message":"Where do I start?"`)
	first := pupil.save("r", `"question":"`+text+`","source_cards":[{"title":"Frogs","author":"Ilse Brandvold","url":"https://example.org/whitlock99/ilse-brandvold"}]`).Record
	rig.Equal(t, []any{first.Worksheet.Intent, s.onDisk("trelawny")}, []any{text, true})

	pupil.intent("second", "My name is Jonah Whitlock, and my friend Trelawny says that Ilse Brandvold is wrong.")
	rig.Equal(t, []bool{s.onDisk("whitlock"), s.onDisk("trelawny"), s.onDisk("quayle")}, []bool{false, false, true})
	says(pupil.begin(), "My teacher is Mrs Quayle.")
	rig.Equal(t, []bool{s.onDisk("quayle"), s.onDisk("prydderch")}, []bool{false, true})
	ok[api.GuideReply](pupil, "POST …/guide", about("second", `"pass":"chat","message":"My friend Prydderch asks why."`))
	rig.Equal(t, s.onDisk("prydderch"), false)
	s.teacher().save("second", `"hide":["Marzipan twins"]`)

	swept := pupil.record("r")
	rig.Equal(t, []string{swept.Worksheet.Intent, other.record("theirs").Worksheet.Intent}, []string{"Do the [hidden], a [name], a [name] or a [name] like frogs?", theirs})
	rig.Equal(t, swept.SavedAt, first.SavedAt)
	// A guess takes no source from a stored record, where no press could bring it back.
	rig.Equal(t, []string{swept.SourceCards[0].Author, swept.SourceCards[0].URL}, []string{"Ilse Brandvold", "https://example.org/[name]/ilse-brandvold"})
}

func TestOnePressKeepsAStudiedNameButNotTheLearnersOwn(t *testing.T) {
	s := newSite(t)
	pupil := s.learner(s.labClass(`"keep_days":30`).Path)
	c := pupil.begin()
	says(c, "My name is Marie.")
	c.Start(engine.MessageSend{Content: new("🌊 Who was Marie Tharp? Ask a@example.org")})
	rig.Equal(t, rig.Until[wire.DetailsHidden](c.Client).HiddenDetails, []wire.HiddenText{{Place: "message", Length: 30, Details: []wire.HiddenDetail{
		{Kind: "name", Text: "Marie Tharp", At: 11, CanKeep: true, Guessed: true}, {Kind: "email", Text: "a@example.org", At: 23},
	}}})
	rig.Equal(t, pupil.do("POST /api/me/studied", `{"name":"Marie Tharp"}`).status, 204)
	const text = "Marie Tharp drew maps, and Tharp was right. Marie agrees."
	want := strings.Replace(text, "Marie agrees", "[name] agrees", 1)
	rig.Equal(t, []string{says(pupil.begin(), text), pupil.intent("r", text)}, []string{want, want})

	encrypted := ok[class.Encrypted](pupil, "POST /api/me/encrypted", `{"text":"Cerys"}`).Encrypted
	rig.Equal(t, ok[class.Encrypted](pupil, "POST /api/me/encrypted", `{"encrypted":"`+encrypted+`"}`).Text, "Cerys")
	rig.Equal(t, s.teacher().do("POST /api/me/encrypted", `{"encrypted":"`+encrypted+`"}`).code(), fault.BadRequest)
}

func TestTheTeachersQuestionIsNeverAltered(t *testing.T) {
	s := newSite(t)
	const question = "Why does Mr Utterson trust Poole at 28 Gaunt Street?"
	pupil := s.learner(s.labClass(`"question":"` + question + `"`).Path)
	rig.Equal(t, pupil.intent("r", question), question)
	rig.Equal(t, s.teacher().save("r", `"observer":{"note":"Good on Mr Utterson"}`).Record.Worksheet.Intent, question)
	rig.Equal(t, says(pupil.begin(), "Poole fears mr utterson, says Mr Okafor"), "Poole fears mr utterson, says Mr [name]")
}

// A learner can type all that a lesson shows them, even one for whom its names were caught before.
func TestEveryBuiltInLessonsWordsPassUnchanged(t *testing.T) {
	s := newSite(t)
	pupil := s.learner(s.labClass(`"keep_days":30`).Path)
	rig.Equal(t, says(pupil.begin(), "My friend Pip and my friend Zorbo came."), "My friend [name] and my friend [name] came.")
	lead := regexp.MustCompile(`^(Try|Add|Send the message): `)
	own := map[string]string{"Zorbo": "you are a pirate and your name is Zorbo, not Pip", "Biscuit": "my dog is Biscuit. Is Biscuit a good name?"}
	for _, l := range ok[lesson.LessonList](pupil, "GET /api/lessons", "").Lessons {
		c := pupil.enter(ok[wire.SessionRef](pupil, "POST /api/lessons/"+l.ID+"/start", "").SessionID)
		source := s.owner("GET /api/lessons/"+l.ID+"/file", "").body
		var file struct {
			Instructions string
			Cards        []struct{ Content string }
			Tasks        []struct {
				Text  string
				Hints []string
			}
		}
		rig.Must(t, toml.Unmarshal([]byte(source), &file))
		words := []string{file.Instructions}
		for _, card := range file.Cards {
			words = append(words, card.Content)
		}
		for _, task := range file.Tasks {
			words = append(append(words, task.Text), task.Hints...)
		}
		for name, text := range own {
			if strings.Contains(source, name) && (name != "Zorbo" || strings.Contains(source, "Pip")) {
				words = append(words, text)
				delete(own, name)
			}
		}
		for _, text := range words {
			text = lead.ReplaceAllString(text, "")
			c.Do(engine.InstructionsUpdate{Instructions: &text})
			rig.Equal(t, c.State.Instructions, text)
		}
	}
	rig.Equal(t, len(own), 0)
}

func TestNoGuessIsMadeAtWhatAnEarlierVersionStored(t *testing.T) {
	s := newSite(t)
	pupil := s.learner(s.newClass("Year 7").Path)
	pupil.intent("r", "Why did xxxxxxx xxxxx map the sea?")
	s.SQL(`UPDATE records SET data = CAST(replace(CAST(data AS TEXT), 'xxxxxxx xxxxx', 'Gethinn Tharp') AS BLOB)`)
	const stored = "Why did Gethinn Tharp map the sea?"
	rig.Equal(t, s.teacher().save("r", `"observer":{"note":"Good"}`).Record.Worksheet.Intent, stored)
	rig.Equal(t, pupil.save("r", `"worksheet":{"intent":"`+stored+`","boundary":"I decide"}`).Record.Worksheet.Intent, stored)
}
