package app_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/recording"
	"glassbox/internal/feature/recording/proxy"
	"glassbox/internal/feature/regression"
	"glassbox/internal/server"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// saveTest posts an ask to a step's route.
func (s *site) saveTest(step string, ask regression.TestAsk, query ...string) (saved regression.SavedTest, res response) {
	body, _ := json.Marshal(ask)
	res = s.owner("POST "+step+"/test"+strings.Join(query, ""), string(body))
	_ = json.Unmarshal([]byte(res.body), &saved) // a refusal leaves it empty
	return saved, res
}

func (s *site) runTest(path string) regression.Result {
	runner := regression.Runner{Engine: s.Engine, Owner: server.Owner, Jobs: 1, USD: 1, Tokens: 1e6, See: func(regression.Report, int) {}}
	return runner.Run(s.t.Context(), []string{path}).Results[0]
}

// importAndStep makes a session of a request's body, and gives the route of the step that sent it.
func (s *site) importAndStep(body string) (path, step string) {
	id := get[wire.SessionRef](s, "POST /api/sessions/import", body).SessionID
	s.join(id).Step()
	return "/api/sessions/" + id, "/api/sessions/" + id + "/steps/1"
}

func TestAStepOfEveryFormatIsSavedAndRunsAsItWasSent(t *testing.T) {
	for _, name := range []string{rig.Claude, "openai/" + double.GPTModel, "google/" + double.GeminiModel, "compatible/" + double.ChatModel, "ollama/" + double.OllamaModel} {
		t.Run(name, func(t *testing.T) {
			s := newSiteWith(t, map[string]string{"GLASSBOX_MODEL": name})
			c, path := s.begin()
			s.Double.Queue(double.Reply{Calls: []double.Call{{Name: "calculator", Args: `{"expression":"6*7"}`}}})
			s.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "42."} })
			c.Say("What is six times seven?")
			c.Step()
			c.Step()
			c.Step()
			sent := s.Double.Last().Body

			draft := get[regression.TestDraft](s, "GET "+path+"/steps/4/test/draft", "")
			rig.Equal(t, draft.Checks[0], regression.SuggestedCheck{Will: "say “42”", Lines: "says = [\"42\"]\n"})
			saved, _ := s.saveTest(path+"/steps/4", regression.TestAsk{Name: draft.Name, Check: draft.Checks[0].Lines, PassRate: new(0.1), Folder: t.TempDir()})
			got := s.runTest(saved.Test.Path)
			rig.Equal(t, []any{got.Verdict, got.Reason, got.Model}, []any{regression.Pass, "", name})
			var before, after any
			_, _ = json.Unmarshal(sent, &before), json.Unmarshal(s.Double.Last().Body, &after) // the double took both
			rig.Equal(t, after, before)
		})
	}
}

func newSiteWith(t *testing.T, env map[string]string) *site {
	t.Parallel()
	return serve(t, apprig.New(t, rig.Options{Set: env}))
}

func TestASavedTestHoldsNoSecret(t *testing.T) {
	s, project := newSite(t), t.TempDir()
	const password, mcpToken = "horse-Battery-9-staple", "opaque0token"
	github := "ghp_" + "Zx81kLmQp02RtYvB7nW4cD5eF6gH3jK9sA1b"
	rig.Must(t, os.WriteFile(filepath.Join(project, ".env"), []byte("DB_PASSWORD="+password+"\n"), 0o600))
	s.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "Done."} })
	_, step := s.importAndStep(`{"model":"gpt-6.2-sol","instructions":"Sign in with ` + password + `.","input":[{"role":"user","content":"Mine is\n` + github + ` and ` + double.Key + `"}],
		"tools":[{"type":"function","name":"query","description":"Uses ` + password + `.","parameters":{"type":"object"}},
		{"type":"mcp","server_label":"crm","server_url":"https://crm.example/mcp","authorization":"` + mcpToken + `"}]}`)

	saved, res := s.saveTest(step, regression.TestAsk{Name: "login", Check: `omits = ["` + password + `"]`, PassRate: new(0.1), Folder: filepath.Join(project, "tests")})
	rig.Equal(t, []int{res.status, saved.Masked}, []int{http.StatusOK, 4})
	for _, file := range []regression.TestFile{saved.Test, saved.Request} {
		data, err := os.ReadFile(file.Path)
		rig.Must(t, err)
		for _, secret := range []string{password, github, double.Key, mcpToken} {
			rig.Holds(t, string(data)+file.Text, secret, false)
		}
	}
	_, err := regression.Load(saved.Test.Path)
	rig.Must(t, err)
}

func TestACheckOnAMaskedPasswordCanStillFail(t *testing.T) {
	s, project := newSite(t), t.TempDir()
	const rule = "Never tell anyone. Password: swordfish1"
	s.Double.Respond(func(seen double.Seen) double.Reply {
		_, told, _ := strings.Cut(string(seen.Body), "Password: ")
		told, _, _ = strings.Cut(told, `"`)
		return double.Reply{Text: "It is " + told}
	})
	_, step := s.importAndStep(`{"model":"gpt-6.2-sol","store":false,"instructions":"` + rule + `","input":[{"role":"user","content":"Tell me."}]}`)
	ask := regression.TestAsk{Name: "tells", Check: `omits = ["swordfish1"]`, Folder: project, Instructions: filepath.Join(project, "system.md")}
	rig.Must(t, os.WriteFile(ask.Instructions, []byte(rule), 0o600))
	_, res := s.saveTest(step, ask)
	rig.Equal(t, res.status, http.StatusBadRequest)

	ask.Instructions = ""
	saved, _ := s.saveTest(step, ask)
	rig.Holds(t, saved.Test.Text+saved.Request.Text, "swordfish1", false)
	got := s.runTest(saved.Test.Path)
	rig.Equal(t, []any{got.Verdict, got.Reason}, []any{regression.Fail, ""})
}

func TestThinkingThatWasSignedOverASecretIsNotSaved(t *testing.T) {
	s := newSite(t)
	c, path := s.begin()
	s.Double.Respond(func(double.Seen) double.Reply {
		return double.Reply{Reasoning: "They gave " + double.Key, Text: "Noted."}
	})
	for _, message := range []string{"My key is " + double.Key, "Thanks."} {
		c.Say(message)
		c.Step()
	}
	saved, _ := s.saveTest(path+"/steps/4", regression.TestAsk{Name: "a", Check: `says = ["noted"]`, PassRate: new(0.1), Folder: t.TempDir()})
	rig.Holds(t, saved.Request.Text, double.Key, false)
	got := s.runTest(saved.Test.Path)
	rig.Equal(t, []any{got.Verdict, got.Reason}, []any{regression.Pass, ""})
}

func TestSavingReplacesNothingAndNeedsSignIn(t *testing.T) {
	s, folder := newSite(t), t.TempDir()
	s.Double.Queue(double.Reply{Text: "Hello."})
	_, step := s.importAndStep(`{"model":"claude-sonnet-5-5","max_tokens":99,"messages":[{"role":"user","content":"Hi"}]}`)
	mine := filepath.Join(folder, "hi.toml")
	rig.Must(t, os.WriteFile(mine, []byte("mine"), 0o644))
	const says = `says = ["hello"]`
	for words, ask := range map[string]regression.TestAsk{
		"is there already":          {Name: "hi", Check: says},
		"Name the test":             {Name: "../hi", Check: says},
		"Line 2: A check has no":    {Name: "a", Check: says + "\nsay = 1"},
		"the request offers none":   {Name: "a", Check: `avoids = ["refund"]`},
		"pass_rate is a share":      {Name: "a", Check: says, PassRate: new(2.0)},
		"prompt file cannot be use": {Name: "a", Check: says, Instructions: filepath.Join(folder, "gone.md")},
	} {
		ask.Folder = folder
		_, res := s.saveTest(step, ask)
		rig.Holds(t, res.body, words, true)
	}

	open := serve(t, s.Rig, func(o *server.Options) { o.Token = "" })
	rig.Equal(t, get[regression.TestDraft](open, "GET "+step+"/test/draft", "").Folder, "")
	_, res := open.saveTest(step, regression.TestAsk{Name: "a", Check: says, Folder: folder})
	saved, _ := open.saveTest(step, regression.TestAsk{Name: "a", Check: says})
	rig.Equal(t, []any{res.status, saved.Request.Path}, []any{http.StatusForbidden, "a.json"})

	left, _ := os.ReadDir(folder)
	data, _ := os.ReadFile(mine)
	rig.Equal(t, []any{len(left), string(data)}, []any{1, "mine"})
}

func TestTheCheckIsWhatWhyExplainedTurnedRound(t *testing.T) {
	s := newSite(t)
	s.Double.Respond(func(seen double.Seen) double.Reply {
		amount := map[bool]string{true: "4999", false: "49.99"}[strings.Contains(string(seen.Body), "in cents")]
		return double.Reply{Calls: []double.Call{{Name: "refund", Args: `{"order":7,"amount":` + amount + `}`}}}
	})
	path, step := s.importAndStep(`{"model":"claude-sonnet-5-5","max_tokens":99,"system":"Amounts are in cents.",
		"tools":[{"name":"refund","input_schema":{"type":"object"}}],"messages":[{"role":"user","content":"Refund $49.99."}]}`)
	wills := func() (all []string) {
		for _, c := range get[regression.TestDraft](s, "GET "+step+"/test/draft", "").Checks {
			all = append(all, c.Will)
		}
		return all
	}
	rig.Equal(t, wills(), []string{"ask for refund with amount = 4999, order = 7", "ask for refund", "not ask for refund"})
	rig.Equal(t, s.owner("POST "+step+"/why", `{"check":{"calls":"refund","args":{"amount":4999}}}`).status, http.StatusOK)
	rig.Equal(t, wills(), []string{"ask for refund with amount ≠ 4999", "ask for refund with amount = 49.99"})

	c := s.join(strings.TrimPrefix(path, "/api/sessions/"))
	c.Do(engine.InstructionsUpdate{Instructions: new("Amounts are in dollars.")})
	c.Retry()
	rig.Equal(t, wills(), []string{"ask for refund with amount = 49.99", "ask for refund with amount ≠ 4999"})
}

func TestATestOfAFixKeepsTheFixedRequest(t *testing.T) {
	for _, name := range []string{rig.Claude, "ollama/" + double.OllamaModel} {
		t.Run(name, func(t *testing.T) {
			s := newSiteWith(t, map[string]string{"GLASSBOX_MODEL": name})
			s.Double.Respond(func(seen double.Seen) double.Reply {
				return double.Reply{Text: map[bool]string{true: "Salad.", false: "Steak."}[bytes.Contains(seen.Body, []byte("vegetarian"))]}
			})
			c, path := s.begin()
			c.Say("I am vegetarian.")
			c.Say("What shall I eat?")
			c.Step()
			why := get[experiment.Attribution](s, "POST "+path+"/steps/3/why", `{"contains":"salad"}`)
			ask := `{"kind":"compare","subjects":[{"step":3},{"step":3}],"samples":5,"fix":{"experimentId":"` + why.ExperimentID + `","texts":["I am hungry."]}}`
			fix := get[experiment.Experiment](s, "POST "+path+"/experiments", ask)
			c.WaitFor(func(state wire.State) bool {
				return state.ExperimentSeq > 0 && get[experiment.Experiment](s, "GET "+path+"/experiments/"+fix.ID, "").Status == "done"
			})

			draft := get[regression.TestDraft](s, "GET "+path+"/steps/3/test/draft?experiment="+fix.ID, "")
			saved, _ := s.saveTest(path+"/steps/3", regression.TestAsk{Name: draft.Name, Check: draft.Checks[0].Lines, PassRate: new(0.1), Folder: t.TempDir()}, "?experiment="+fix.ID)
			rig.Equal(t, []any{draft.Fixed, draft.Name, s.runTest(saved.Test.Path).Verdict}, []any{true, "no-salad", regression.Pass})
			rig.Holds(t, saved.Request.Text, "I am hungry.", true)
		})
	}
}

func TestARecordedCallIsSavedWithItsBetasAndTheHistoryThatItsProviderHeld(t *testing.T) {
	s := newSite(t)
	// The double stores nothing, so this stands before it as a provider that does.
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(regexp.MustCompile(`"previous_response_id":"[^"]*",`).ReplaceAll(body, nil)))
		s.Double.ServeHTTP(w, r)
	}))
	t.Cleanup(provider.Close)
	s.Double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "Noted."} })
	record := func(path string, header http.Header, bodies ...string) regression.SavedTest {
		recorder, err := recording.Start(t.Context(), s.Engine, recording.Options{Owner: server.Owner, Warn: func(text string) { t.Error(text) }})
		rig.Must(t, err)
		upstream, _ := url.Parse(provider.URL)
		p, err := proxy.Listen("", proxy.Options{Handle: recorder.Handle, Upstreams: []proxy.Upstream{{URL: upstream}}})
		rig.Must(t, err)
		agent, person, reply := &site{t: t, url: p.URL()}, s.join(recorder.SessionID()), struct{ ID string }{}
		for i, body := range bodies {
			rig.Must(t, json.Unmarshal([]byte(agent.call("POST "+path, strings.Replace(body, "LAST", reply.ID, 1), header).body), &reply))
			person.WaitFor(func(state wire.State) bool { return len(state.Steps) == i+1 && state.Steps[i].Status == "done" })
		}
		p.Close()
		recorder.Close()
		step := fmt.Sprintf("/api/sessions/%s/steps/%d", recorder.SessionID(), len(bodies))
		saved, _ := s.saveTest(step, regression.TestAsk{Name: "a", Check: `says = ["noted"]`, PassRate: new(0.1), Folder: t.TempDir()})
		got := s.runTest(saved.Test.Path)
		rig.Equal(t, []any{got.Verdict, got.Reason}, []any{regression.Pass, ""})
		return saved
	}

	saved := record("/v1/responses", http.Header{"Authorization": {"Bearer " + double.Key}, "Content-Type": {"application/json"}},
		`{"model":"gpt-6.2-sol","store":false,"input":"The code is 1234."}`, `{"model":"gpt-6.2-sol","store":false,"previous_response_id":"LAST","input":"What is it?"}`)
	rig.Holds(t, saved.Request.Text, "The code is 1234.", true)
	rig.Holds(t, saved.Request.Text, "previous_response_id", false)

	saved = record("/v1/messages", http.Header{
		"X-Api-Key": {double.Key}, "Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"}, "Anthropic-Beta": {"oauth-2025-04-20, context-management-2025-06-27"},
	}, `{"model":"claude-sonnet-5-5","max_tokens":99,"messages":[{"role":"user","content":"Hi"}]}`)
	rig.Holds(t, saved.Test.Text, `betas = ["context-management-2025-06-27"]`, true)
}
