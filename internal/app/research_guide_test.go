package app_test

import (
	"bufio"
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

const aLeak = "In conclusion, coffee ruins rest."

// stream returns once the guide's answer has begun.
func (p person) stream(ctx context.Context, fields string) iter.Seq[api.GuideEvent] {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url+recordsPath+"/guide", strings.NewReader(about("r", `"stream":true,`+fields)))
	rig.Must(p.t, err)
	req.Header = p.header
	res, err := http.DefaultTransport.RoundTrip(req)
	rig.Must(p.t, err)
	p.t.Cleanup(func() { res.Body.Close() })
	lines := bufio.NewScanner(res.Body)
	return func(yield func(api.GuideEvent) bool) {
		for lines.Scan() {
			rig.Holds(p.t, lines.Text(), "ruins", false)
			var event api.GuideEvent
			if rig.Must(p.t, json.Unmarshal(lines.Bytes(), &event)); !yield(event) {
				return
			}
		}
	}
}

func lastOf(events iter.Seq[api.GuideEvent]) api.GuideEvent {
	all := slices.Collect(events)
	return all[len(all)-1]
}

func TestWhatTheGuideSawIsWhatEveryProviderGot(t *testing.T) {
	for _, name := range []string{rig.Claude, rig.Chat, "openai/" + double.GPTModel, "google/" + double.GeminiModel, "ollama/" + double.OllamaModel} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := serve(t, apprig.New(t, rig.Options{Set: map[string]string{"GLASSBOX_MODEL": name}})).teacher()
			p.save("r", allButLast+`,"observer":{"note":"Seems tired"}`)
			reply := p.ask(`"pass":"chat","message":"Is <this> café good?"`)
			sent := p.Double.Last()
			saw := ok[api.GuideRequests](p, "GET …/guide/requests?session_id=r", "").Requests
			rig.Equal(t, saw, reply.Requests)
			rig.Equal(t, []any{reply.Reply, reply.Record.State, saw[0].Body, saw[0].Result, saw[0].Model}, []any{double.DefaultText, api.StateIntent, string(sent.Body), "shown", name})
			for part, want := range map[string]bool{"I decide": true, "Mary Carskadon": true, "Seems tired": false, `"tools"`: false} {
				rig.Holds(t, sent.Body, part, want)
			}
		})
	}
}

func TestAFailedReplyIsRewrittenOnceAndNeverShown(t *testing.T) {
	p := newSite(t).teacher()
	p.save("r", aQuestion)
	p.Double.Queue(double.Reply{Reasoning: aLeak, Text: aLeak}, double.Reply{Text: "Try Smith (2020). What do you notice?"})
	var stages []string
	var done api.GuideEvent
	for done = range p.stream(t.Context(), `"pass":"chat","message":"Tell me"`) {
		stages = append(stages, done.Stage)
	}
	rig.Equal(t, slices.Compact(stages), []string{"waiting", "thinking", "writing", "checking", "rewriting", "checking", ""})
	reply := done.Result
	rig.Equal(t, []any{reply.Outcome, reply.Reply, reply.Unverified}, []any{"rewritten", "Try Smith (2020) (unverified). What do you notice?", []string{"Smith (2020)"}})
	rig.Holds(t, p.Double.Last().Body, reply.Requests[0].Problems[0], true)

	// The second reply never ends, unless Glassbox hangs up on it.
	p.Double.Queue(double.Reply{Text: aLeak}, double.Reply{Text: strings.Repeat("ruins\n", 300) + " on", Hold: true})
	reply = lastOf(p.stream(t.Context(), `"pass":"first"`)).Result
	rig.Equal(t, []any{reply.Outcome, reply.Record.Passes.First, p.Double.WaitDone(t, 4).HungUp, len(p.Double.Requests())}, []any{"fixed_hint", reply.Reply, true, 4})
	rig.Holds(t, reply.Reply, "Split your question", true)
	rig.Equal(t, []any{p.onDisk("ruins"), len(reply.Record.ChatTurns)}, []any{false, 2})
}

func TestStoppingTheGuideStopsTheModel(t *testing.T) {
	p := newSite(t).teacher()
	p.save("r", aQuestion)
	p.Double.Queue(double.Reply{Text: "What next?", Hold: true})
	ctx, stop := context.WithCancel(t.Context())
	for event := range p.stream(ctx, `"pass":"chat","message":"First try"`) {
		if event.Words > 0 {
			break
		}
	}
	stop()
	rig.Equal(t, p.Double.WaitDone(t, 1).HungUp, true)
	turns := p.ask(`"pass":"chat","message":"Second try"`).Record.ChatTurns
	rig.Equal(t, []any{len(turns), turns[0].Text}, []any{2, "Second try"})
	rig.Equal(t, ok[api.GuideRequests](p, "GET …/guide/requests?session_id=r", "").Requests[0].Result, "unanswered")
}

func TestChangesWhileTheGuideWritesAreRespected(t *testing.T) {
	for name, c := range map[string]struct {
		route, body string
		want        fault.Code
	}{
		"a save":        {"POST …", about("r", everything), ""},
		"a delete":      {"DELETE …?session_id=r", "", fault.NotFound},
		"a hidden word": {"POST …", about("r", `"hide":["Marzipan"]`), fault.Conflict},
		"a closed gate": {"POST …", about("r", `"source_cards":[]`), fault.NotReady},
	} {
		t.Run(name, func(t *testing.T) {
			p := newSite(t).teacher()
			p.save("r", allButLast+`,"reflection":{"reflect_next":"Taste the marzipan"}`)
			rig.Equal(t, p.onDisk("Taste the marzipan"), true)
			p.Double.Queue(double.Reply{Text: "Could Marzipan help?", Hold: true})
			events := p.stream(t.Context(), `"pass":"second"`)
			p.Double.WaitHeld(t)
			rig.Equal(t, p.do(c.route, c.body).status, 200)
			p.Double.Release()
			if end := lastOf(events); c.want == "" {
				rig.Equal(t, []any{end.Result.Record.Readiness.Review, end.Result.Record.Passes.Second}, []any{true, "Could Marzipan help?"})
			} else {
				rig.Equal(t, []any{end.Error.Code, p.onDisk("Could Marzipan")}, []any{c.want, false})
			}
		})
	}
}

func TestAProvidersFailureIsToldPlainlyToALearner(t *testing.T) {
	s := newSite(t)
	pupil := s.learner(s.newClass("A").Path)
	pupil.save("r", aQuestion)
	s.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Status: 400, Error: "account 4417 is closed"} })
	ask := about("r", `"pass":"chat","message":"Help"`)
	rig.Holds(t, s.teacher().do("POST …/guide", ask).body, "4417", true)
	told := parse[wire.Failure](pupil, pupil.do("POST …/guide", ask), 502)
	rig.Holds(t, told.Error, "4417", false)
	rig.Holds(t, told.Error, "tell your teacher", true)
	rig.Equal(t, len(pupil.record("r").ChatTurns), 0)
}

func TestTheWholeProtocolWorksWithNoModel(t *testing.T) {
	t.Parallel()
	o := rig.Options{Unset: []string{"GLASSBOX_MODEL"}, Set: map[string]string{}}
	nothing := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(nothing.Close)
	for _, id := range providers.IDs() {
		o.Unset, o.Set[config.URLVariable(id)] = append(o.Unset, config.KeyVariable(id)), nothing.URL
	}
	p := serve(t, apprig.New(t, o)).teacher()
	rig.Equal(t, ok[class.Me](p, "GET /api/me", "").GuideModel, "")
	p.save("r", aQuestion)
	rig.Equal(t, p.do("POST …/guide", about("r", `"pass":"first","stream":true`)).code(), fault.NoModel)
	rig.Equal(t, codes(parse[api.NotReady](p, p.do("POST …/prompt", about("r", `"pass":"second"`)), 409).Missing), []string{"boundary", "source_cards"})
	card := ok[api.PromptCard](p, "POST …/prompt", about("r", `"pass":"first"`)).Text
	rig.Holds(t, card, "Never answer the research question", true)
	rig.Holds(t, card, "Does caffeine affect", true)
	p.save("r", everything)
	p.advance("r", api.ResearchStates...)
}

func TestSkillsReadAndNeverWrite(t *testing.T) {
	s := newSite(t)
	group := s.newClass("A")
	teacher, pupil := s.teacher(), s.learner(group.Path)
	run := func(p person, skill string) response {
		return p.do("POST …/skill", about("r", `"skill":"`+skill+`","class_id":"`+group.ID+`"`))
	}
	teacher.save("own", `"worksheet":{"intent":"Why do wombats dig?"}`)
	rig.Equal(t, run(teacher, "research-insight-summarizer").code(), fault.NotReady)
	pupil.save("r", aQuestion)
	for skill, want := range map[string]fault.Code{
		"source-quality-review": fault.NotReady, "human-ai-boundary-coach": fault.NotReady, "research-insight-summarizer": fault.Forbidden, "../text": fault.BadRequest,
	} {
		rig.Equal(t, run(pupil, skill).code(), want)
	}
	rig.Equal(t, []int{len(s.Double.Requests()), len(ok[api.SkillList](pupil, "GET …/skills", "").Skills)}, []int{0, 3})

	before := teacher.save("r", everything+`,"observer":{"note":"Seems tired"}`).Record
	s.SQL(`CREATE TRIGGER frozen BEFORE UPDATE ON records BEGIN SELECT RAISE(ABORT, 'written'); END`)
	var names []string
	for _, skill := range ok[api.SkillList](teacher, "GET …/skills", "").Skills {
		names = append(names, skill.Name)
		reply := parse[api.GuideReply](teacher, run(teacher, skill.Name), 200)
		rig.Equal(t, []string{reply.Reply, reply.Requests[0].Body}, []string{double.DefaultText, string(s.Double.Last().Body)})
		for part, want := range map[string]bool{skill.Playbook: true, "Does caffeine affect": true, "Seems tired": false, "wombats": false} {
			rig.Holds(t, reply.Requests[0].Text, part, want)
		}
	}
	rig.Equal(t, names, []string{"human-ai-boundary-coach", "research-insight-summarizer", "source-quality-review", "student-session-review"})
	rig.Equal(t, teacher.record("r"), before)
}
