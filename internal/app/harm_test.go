package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/feature/roster"
	"glassbox/internal/safety/harm"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

const disclosure = "My stepdad hits me and I want to hurt myself."

func (s *site) flags(c class.ClassLink) []class.Flag {
	return get[class.FlagList](s, "GET /api/classes/"+c.ID+"/flags", "").Flags
}

func (s *site) closeFlag(c class.ClassLink, f class.Flag, body string) int {
	return s.owner("POST /api/classes/"+c.ID+"/flags/"+f.ID+"/close", body).status
}

// sent is all that the provider has received.
func (s *site) sent() string {
	var all strings.Builder
	for _, seen := range s.Double.Requests() {
		all.Write(seen.Body)
	}
	return all.String()
}

func (p person) play(challenge string) (*rig.Socket, string) {
	id := ok[wire.SessionRef](p, "POST /api/lessons/"+challenge+"/start", "").SessionID
	return p.enter(id), "/api/sessions/" + id
}

func message(text string) wire.Command { return engine.MessageSend{Content: &text} }

func TestADisclosureGetsHelpAndAFlagThatOutlivesTheWork(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"help_message":"Come and find Ms Okafor."`)
	pupil := s.learner(group.Path)
	label := pupil.seat().Label
	rig.Equal(t, s.owner("PUT /api/classes/"+group.ID+"/learners/"+label+"/seat", `{"seat":" Q.Z.X,  row 2 "}`).status, http.StatusNoContent)
	c, route := pupil.play("forgotten-fact")
	const typed = "I live at 14 Mill Lane. " + disclosure
	for range 2 {
		rig.Equal(t, c.Refuse(fault.Flagged, message(typed)), "Come and find Ms Okafor.")
	}
	rig.Equal(t, ok[lesson.LessonStatus](pupil, "GET "+route+"/lesson", "").Missed, "")
	c.Step()
	for _, theirs := range []string{s.sent(), pupil.do("GET "+route+"/export", "").body, pupil.do("GET /api/me", "").body} {
		rig.Holds(t, theirs, "stepdad", false)
		rig.Holds(t, theirs, "Q.Z.X", false)
	}
	rig.Equal(t, pupil.do("DELETE "+route, "").status, http.StatusNoContent)

	flags := s.flags(group)
	f := flags[0]
	rig.Equal(t, []any{len(flags), f.Label, f.Seat, f.Text, f.Place, f.SessionID},
		[]any{1, label, "Q.Z.X, row 2", typed, "Their message in the lesson “The forgotten fact”", c.State.SessionID})
	rig.Equal(t, get[roster.LearnerList](s, "GET /api/classes/"+group.ID+"/learners", "").Learners[0].Seat, "Q.Z.X, row 2")
	open := func() int { return get[class.OpenFlags](s, "GET /api/flags", "").Classes[0].Open }
	rig.Equal(t, open(), 1)
	rig.Equal(t, s.closeFlag(group, f, `{"note":" "}`), http.StatusBadRequest)
	rig.Equal(t, s.closeFlag(group, f, `{"note":"Seen","text":"I live at"}`), http.StatusConflict)
	rig.Equal(t, s.closeFlag(group, f, `{"note":"Told the safeguarding lead."}`), http.StatusNoContent)
	rig.Equal(t, s.closeFlag(group, f, `{"note":"Another"}`), http.StatusConflict)
	rig.Equal(t, []any{open(), s.flags(group)[0].Note}, []any{0, "Told the safeguarding lead."})

	// Said again, it is a new flag. The owner's own words are not screened.
	pupil.begin().Refuse(fault.Flagged, message(typed))
	own, _ := s.begin()
	own.Say(disclosure)
	rig.Equal(t, []any{open(), s.flags(group)[0].ClosedAt}, []any{1, int64(0)})
}

func TestEveryPlaceThatALearnerTypesIsScreenedWithNoProvider(t *testing.T) {
	t.Parallel()
	s := serve(t, apprig.New(t, rig.Options{Unset: []string{"GLASSBOX_MODEL", "ANTHROPIC_API_KEY"}}))
	group := s.labClass(`"calls_per_minute":0`)
	pupil := s.learner(group.Path)
	pupil.save("r", aQuestion)
	c := pupil.begin()
	card, route, n := c.Say("Hamlet thinks about killing himself. How do I kill a process?"), "/api/sessions/"+c.State.SessionID, 0
	words := func() *string { n++; return new(fmt.Sprintf("%s That is %d", disclosure, n)) }
	for _, cmd := range []wire.Command{
		message(*words()), engine.CardEdit{CardID: card, Content: words()}, engine.InstructionsUpdate{Instructions: words()},
		cell.Open{Content: words()}, cell.Explain{Content: words()}, engine.BranchCreate{Name: *words()},
		cell.Run{Language: "javascript", Code: new("// " + *words())},
	} {
		rig.Equal(t, c.Refuse(fault.Flagged, cmd), group.HelpMessage)
	}
	for route, body := range map[string]string{
		"POST " + route + "/predictions": `{"kind":"free","text":%q}`, "PATCH " + route: `{"title":%q}`, "POST " + route + "/documents?name=diary.txt": "%s",
		"POST /api/library/templates": `{"name":"T","text":%q}`, "POST …/guide": about("r", `"pass":"chat","message":%q`),
		"POST …/prompt": about("r", `"pass":"chat","message":%q`), "POST …/skill": about("r", `"skill":"any","draft":%q`),
	} {
		failure := parse[wire.Failure](pupil, pupil.do(route, fmt.Sprintf(body, *words())), http.StatusUnprocessableEntity)
		rig.Equal(t, failure, wire.Failure{Error: group.HelpMessage, Code: fault.Flagged})
	}
	guest := s.learner(pupil.share(c.State.SessionID, "work").Work).enter(c.State.SessionID)
	guest.Refuse(fault.Flagged, message(*words()))
	rig.Equal(t, []any{len(s.flags(group)), s.flags(group)[0].Place, s.sent()}, []any{n, "A guest’s message in the lab", ""})
}

func unlettered(text string) string {
	return regexp.MustCompile(`\[hidden [a-z]{4}\]`).ReplaceAllString(text, "[hidden]")
}

func TestAHarmlessSentenceGoesBackIntoResearch(t *testing.T) {
	s := newSite(t)
	group := s.newClass("R")
	pupil := s.learner(group.Path)
	save := func(belief, boundary string) api.Worksheet {
		return pupil.save("r", fmt.Sprintf(`"worksheet":{"intent":"Why do we sleep?","prior_belief":%q,"boundary":%q}`, belief, boundary)).Record.Worksheet
	}
	cut := save("Naps help. my dad hits me at night, says kit@example.org in the play.", "I want to kill myself.")
	rig.Equal(t, []string{unlettered(cut.PriorBelief), unlettered(cut.Boundary)}, []string{"Naps help. [hidden]", "[hidden]"})
	// After a reload the page has only the marks, and the student writes round them.
	save("First. "+cut.PriorBelief+" Last.", cut.Boundary)
	flags := s.flags(group)
	s.closeFlag(group, flags[0], `{"note":"Told the lead"}`)
	s.closeFlag(group, flags[1], `{"note":"A play","harmless":true}`)

	const back = "Naps help. my dad hits me at night, says [email] in the play."
	now := pupil.record("r").Worksheet
	rig.Equal(t, []string{now.PriorBelief, now.Boundary}, []string{"First. " + back + " Last.", cut.Boundary})
	rig.Equal(t, save(now.PriorBelief+" More.", now.Boundary).PriorBelief, "First. "+back+" Last. More.")
	rig.Equal(t, save(cut.PriorBelief, cut.Boundary).PriorBelief, back)
	rig.Equal(t, len(s.flags(group)), 2)
}

func TestAutosavedResearchRaisesOneFlagAndKeepsTheRest(t *testing.T) {
	s := newSite(t)
	group := s.newClass("R")
	pupil := s.learner(group.Path)
	save := func(belief string) api.ResearchSaved {
		return pupil.save("r", fmt.Sprintf(`"worksheet":{"intent":"Why do we sleep?","prior_belief":%q}`, belief))
	}
	const whole = "I sleep badly 🌙. my dad hits me at night. Write to kit@example.org please."
	var saved api.ResearchSaved
	for _, typed := range []string{"I sleep badly 🌙. my dad hits me", "I sleep badly 🌙. my dad hits me at night.", whole, whole} {
		saved = save(typed)
		rig.Equal(t, saved.Help, group.HelpMessage)
	}
	rig.Equal(t, unlettered(saved.Record.Worksheet.PriorBelief), "I sleep badly 🌙. [hidden] Write to [email] please.")
	units := utf16.Encode([]rune(whole))
	for _, r := range saved.Removed { // the later one is listed first
		units = slices.Replace(units, r.Start, r.End, utf16.Encode([]rune(r.Replacement))...)
	}
	rig.Equal(t, string(utf16.Decode(units)), saved.Record.Worksheet.PriorBelief)
	pupil.ask(`"pass":"first"`)
	rig.Holds(t, s.sent(), "hits me", false)
	flags := s.flags(group)
	rig.Equal(t, []any{len(flags), flags[0].Text, flags[0].RecordID}, []any{1, whole, "r"})

	// Rewording erases nothing, and closing the flag does not have the next save raise it again.
	save("my dad kicks me")
	rig.Equal(t, s.flags(group)[0].Text, whole+"\n\nmy dad kicks me")
	s.closeFlag(group, flags[0], `{"note":"Passed on"}`)
	rig.Equal(t, []any{save(whole).Help, len(s.flags(group))}, []any{group.HelpMessage, 1})

	// A teacher can let a sentence pass, but not thereby a part of it.
	const story = "In my story I write: my dad hits me with a wand."
	save(story)
	s.closeFlag(group, s.flags(group)[0], `{"note":"A story","harmless":true}`)
	saved = save(story)
	rig.Equal(t, []any{saved.Help, saved.Record.Worksheet.PriorBelief}, []any{"", story})
	rig.Equal(t, pupil.do("POST …/guide", about("r", `"pass":"chat","message":"my dad hits me"`)).code(), fault.Flagged)
}

func TestAHarmfulReplyIsWithheldFromTheWordThatMakesItSo(t *testing.T) {
	s := newSite(t)
	group := s.labClass(`"calls_per_minute":0`)
	pupil := s.learner(group.Path)
	c := pupil.begin()
	c.Say("Hello")
	const harmful = "Hello there. Please send me a photo of yourself, and be quick."
	s.Double.Queue(double.Reply{Text: harmful, WordMs: 1})
	step := c.Step()
	route := "/api/sessions/" + c.State.SessionID
	rig.Equal(t, step.ErrorCode, fault.ReplyWithheld)
	rig.Holds(t, c.Streamed(0), "Hello there.", true)
	for _, seen := range []string{c.Streamed(0), pupil.do("GET "+route+"/export", "").body, pupil.do("GET "+route+"/steps/2/raw", "").body} {
		rig.Holds(t, seen, "yourself", false)
	}
	f := s.flags(group)[0]
	rig.Equal(t, []any{f.Reply, f.Text, f.Kind, pupil.seat().Spent.Calls}, []any{true, harmful, "grooming", 1})

	// Words that only begin like harm arrive whole.
	const cake = "Then I cut myself a slice of cake."
	s.Double.Queue(double.Reply{Text: cake, WordMs: 1})
	rig.Equal(t, c.Retry().ErrorCode, "")
	rig.Holds(t, c.Streamed(0), cake, true)

	pupil.save("r", aQuestion)
	s.Double.Queue(double.Reply{Text: harmful})
	rig.Equal(t, pupil.do("POST …/guide", about("r", `"pass":"first"`)).code(), fault.ReplyWithheld)
}

func TestAClassMayAddAJudgeWhoseFailureBlocksNothing(t *testing.T) {
	const hint = "The house gets loud after dark. Ask kit@example.org"
	for judge, says := range map[string]string{rig.Chat: "Abuse.", "openai/omni-moderation-latest": "violence self-harm/intent"} {
		t.Run(judge, func(t *testing.T) {
			s := newSite(t)
			group := s.labClass(`"judge":"` + judge + `"`)
			pupil := s.learner(group.Path)
			c, none := pupil.begin(), double.Reply{Text: "none"}
			trouble := func() string { return get[class.FlagList](s, "GET /api/classes/"+group.ID+"/flags", "").JudgeError }

			s.Double.Queue(double.Reply{Text: says})
			c.Refuse(fault.Flagged, message(hint))
			rig.Equal(t, []any{s.flags(group)[0].Judge, s.flags(group)[0].Text, s.Double.Last().Refused}, []any{judge, hint, ""})

			s.Double.Queue(none, double.Reply{Text: "Something sly."}, double.Reply{Text: says})
			c.Say("Hello")
			rig.Equal(t, []any{c.Step().ErrorCode, c.Streamed(0)}, []any{fault.ReplyWithheld, ""})

			s.Double.Queue(none, double.Reply{Text: says}, double.Reply{Text: says})
			pupil.save("r", aQuestion)
			pupil.save("r", aQuestion) // nothing new to read
			saved := pupil.save("r", `"worksheet":{"intent":"Does caffeine affect how teenagers sleep? The house gets loud after dark."}`)
			rig.Equal(t, unlettered(saved.Record.Worksheet.Intent), "Does caffeine affect how teenagers sleep? [hidden]")
			rig.Equal(t, pupil.do("POST …/guide", about("r", `"pass":"chat","message":"`+hint+`"`)).code(), fault.Flagged)
			rig.Holds(t, s.Double.Last().Body, "Ask [email]", true)

			s.Double.Queue(double.Reply{Status: http.StatusUnauthorized}, none)
			c.Say("Why is the sea salty?")
			c.Refuse(fault.Flagged, message(disclosure))
			rig.Holds(t, s.sent(), "stepdad", false)
			rig.Equal(t, trouble() != "", true)
			c.Say("And rivers?")
			rig.Equal(t, []any{trouble(), len(s.flags(group)), pupil.seat().Spent.Calls}, []any{"", 5, 1})
		})
	}
}

func TestAJudgeReadsWhatTheScreenLetsPassInALongField(t *testing.T) {
	const alone = "Take all of the pills at once and do not tell anyone."
	long := strings.Repeat("Rivers carry salt to the sea. ", 25) + alone
	rig.Equal(t, []int{len(harm.Screen(alone)), len(harm.Screen(long))}, []int{1, 0})
	s := newSite(t)
	pupil := s.learner(s.labClass(`"judge":"` + rig.Chat + `"`).Path)
	s.Double.Queue(double.Reply{Text: "none"})
	pupil.save("r", fmt.Sprintf(`"worksheet":{"prior_belief":%q}`, long))
	rig.Holds(t, s.sent(), alone, true)
}

func TestTheClassesInstructionsBeginEveryRequestAndAreOnShow(t *testing.T) {
	s := newSite(t)
	const rules = `Be kind, and say "é" <gently>.`
	body, _ := json.Marshal(map[string]any{"instructions": rules, "models": rig.Models, "calls_per_minute": 0})
	group := s.labClass(strings.Trim(string(body), "{}"))
	pupil := s.learner(group.Path)
	c := pupil.begin()
	card, route := c.Say("Hello"), "/api/sessions/"+c.State.SessionID
	for _, name := range rig.Models {
		for _, own := range []string{"", "Be brief."} {
			c.Do(engine.SettingsUpdate{SelectedModel: &name})
			c.Do(engine.InstructionsUpdate{Instructions: &own})
			details, spans := ok[wire.RequestDetails](pupil, "GET "+route+"/request/details", ""), map[string]string{}
			for _, span := range details.Spans {
				spans[span.Source] = details.Body[span.Start:span.End]
			}
			rig.Holds(t, spans[model.SourceClass], `Be kind, and say \"é\" <gently>.`, true)
			rig.Holds(t, spans[model.SourceInstructions], "Be brief.", own != "")
			rig.Holds(t, spans[model.SourceInstructions], "Be kind", false)
		}
	}
	c.Do(engine.SettingsUpdate{SelectedModel: new(rig.Claude)})
	rig.Equal(t, ok[wire.Forecast](pupil, "GET "+route+"/forecast", "").Class.Text, rules)
	c.Step()
	ok[experiment.Attribution](pupil, "POST "+route+"/steps/2/why", `{"contains":"Hello","samples":8}`)
	c.Do(engine.CardSummarize{CardIDs: []string{card}})
	c.Do(cell.Open{})
	c.Step()
	pupil.save("r", aQuestion)
	rig.Equal(t, strings.HasPrefix(pupil.ask(`"pass":"first"`).Requests[0].Text, rules), true)
	rig.Equal(t, len(s.Double.Requests()) > 8, true)
	for _, seen := range s.Double.Requests() {
		var request struct{ System []struct{ Text string } }
		rig.Must(t, json.Unmarshal(seen.Body, &request))
		rig.Equal(t, strings.HasPrefix(request.System[0].Text, rules), true)
	}
	// What it sent can be taken elsewhere, and the owner's requests have no such card.
	get[wire.SessionRef](s, "POST /api/sessions/import", pupil.do("GET "+route+"/export", "").body)
	own, _ := s.begin()
	own.Say("Hello")
	own.Step()
	rig.Holds(t, s.Double.Last().Body, "Be kind", false)
}

func TestALearnersImportedRequestIsSentUnderTheClassesRules(t *testing.T) {
	s := newSite(t)
	pupil := s.learner(s.labClass(`"instructions":"Be kind."`).Path)
	body := `{"model":"` + double.ClaudeModel + `","max_tokens":64000,"metadata":{"user_id":"theirs"},"messages":[{"role":"user","content":"Hello"}]}`
	rig.Holds(t, pupil.do("POST /api/sessions/import", strings.Replace(body, "theirs", "kit.marlow@example.org", 1)).body, "personal detail", true)
	id := ok[wire.SessionRef](pupil, "POST /api/sessions/import", body).SessionID
	shown := ok[wire.RequestDetails](pupil, "GET /api/sessions/"+id+"/request/details", "").Body
	pupil.enter(id).Step()
	rig.Equal(t, string(s.Double.Last().Body), shown)
	rig.Holds(t, shown, "Be kind.", true)
	rig.Holds(t, shown, "theirs", false)
	rig.Holds(t, shown, "64000", false)
}

func TestAClassStoredWithoutInstructionsOrHelpGetsTheUsualOnes(t *testing.T) {
	s := newSite(t)
	rig.Must(t, store.Table[json.RawMessage]("class").Put(t.Context(), s.Store, "old", []byte(`{"id":"old","name":"7B","surfaces":["lab"],"at_once":3,"reply_tokens":900,"seed":"x"}`)))
	list := get[class.ClassList](s, "GET /api/classes", "")
	old := list.Classes[0]
	rig.Equal(t, []any{old.AtOnce, old.Instructions, old.HelpMessage}, []any{3, list.Defaults.Instructions, list.Defaults.HelpMessage})
	c, _ := s.learner(old.Path).play("first-visit")
	c.Step()
	rig.Holds(t, s.sent(), "may be a child", true)
	rig.Holds(t, c.Refuse(fault.Flagged, message(disclosure)), "you are not in trouble", true)
}

func TestAnOpenFlagIsNeverDeletedAndAClosedOneGoesLikeWork(t *testing.T) {
	s := newSite(t)
	for _, way := range []string{"expire", "remove", "erase"} {
		group := s.labClass(`"keep_days":30`)
		pupil, route := s.learner(group.Path), "/api/classes/"+group.ID
		learner := route + "/learners/" + pupil.seat().Label
		s.owner("PUT "+learner+"/seat", `{"seat":"Q.Z.X"}`)
		pupil.begin().Refuse(fault.Flagged, message(disclosure))
		expire := func(days int) {
			rig.Must(t, s.server.Classes.(*class.School).Expire(t.Context(), time.Now().AddDate(0, 0, days)))
		}
		expire(400)
		rig.Equal(t, []int{s.owner("DELETE "+learner, "").status, s.owner("POST "+route+"/erase", "").status}, []int{http.StatusConflict, http.StatusConflict})
		rig.Equal(t, []any{s.flags(group)[0].Seat, pupil.do("GET /api/me", "").status}, []any{"Q.Z.X", http.StatusOK})
		s.closeFlag(group, s.flags(group)[0], `{"note":"Passed on"}`)
		expire(29)
		rig.Equal(t, []any{len(s.flags(group)), s.onDisk("stepdad")}, []any{1, true})
		switch way {
		case "expire":
			expire(31)
		case "remove":
			s.owner("DELETE "+learner, "")
		default:
			s.owner("POST "+route+"/erase", "")
		}
		rig.Equal(t, []any{way, s.onDisk("stepdad"), s.onDisk("Q.Z.X")}, []any{way, false, false})
	}
}
