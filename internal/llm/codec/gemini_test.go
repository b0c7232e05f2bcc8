package codec_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/llm/codec/gemini"
	"glassbox/internal/testkit/double"
)

const standIn = `"thoughtSignature":"skip_thought_signature_validator"`

func isStandIn(r session.Repair) bool { return r.Kind == gemini.RepairStandIn }

// geminier builds a current Gemini, which takes no temperature.
func geminier(url string, changes ...func(*model.Target)) model.Model {
	target := model.Target{ID: double.GeminiModel, BaseURL: url, Info: model.Info{Efforts: []string{"low", "high"}}}
	return build(gemini.Format, target, append(changes, func(t *model.Target) { t.Info.MaxTemperature = 0 }))
}

func geminiParts(parts ...string) string {
	return `{"responseId":"r1","candidates":[{"content":{"role":"model","parts":[` + strings.Join(parts, ",") + `]}}]}`
}

func geminiFinish(reason string) string { return `{"candidates":[{"finishReason":"` + reason + `"}]}` }

func TestGeminiGetsAStandInForTheFirstOfAnotherModelsCalls(t *testing.T) {
	s, c := double.New(t), newTalk()
	s.Queue(double.Reply{Reasoning: "hmm", Calls: []double.Call{{Name: "add"}, {Name: "add"}}}, double.Reply{Calls: []double.Call{{Name: "add"}}})
	c.step(t, claude(s.URL))
	for range 3 { // also once the turn is over, so that each request extends the last
		r, _ := c.step(t, geminier(s.URL))
		wantRepairs(t, r, "foreign_reasoning[c2] stand_in_signature[c3]")
		if bytes.Count(r.Body, []byte(standIn)) != 1 {
			t.Errorf("sent %s", r.Body)
		}
	}
}

func TestGeminisOwnSignaturesSurviveStorage(t *testing.T) {
	s := double.New(t)
	c := thoughtful(t, geminier(s.URL), s)
	c.step(t, geminier(s.URL))
	stored, _ := json.Marshal(c.Request)
	c.Request = model.Request{}
	if err := json.Unmarshal(stored, &c.Request); err != nil {
		t.Fatal(err)
	}
	r, _ := c.step(t, geminier(s.URL))
	wantRepairs(t, r, "")
	wantIn(t, r.Body, `{"text":"`+double.DefaultText+`"},{"text":"","thoughtSignature":"`)
	if bytes.Count(r.Body, []byte("thoughtSignature")) != 4 || bytes.Contains(r.Body, []byte(standIn)) {
		t.Errorf("sent %s", r.Body)
	}
}

func TestAChangedGeminiReplyLosesItsSignatureAndNoOtherDoes(t *testing.T) {
	for name, change := range changesToAReply {
		t.Run(name, func(t *testing.T) {
			s := double.New(t)
			c := thoughtful(t, geminier(s.URL), s)
			change(c)
			r, _ := c.step(t, geminier(s.URL))
			if name == "edited call" { // whose signature went with the edit
				wantRepairs(t, r, "altered_reasoning[c6] stand_in_signature[c8]")
			} else {
				wantRepairs(t, r, "altered_reasoning[c6 c8] stand_in_signature[c8]")
			}
			if thoughtsIn(r) != "thought1 thought3" || bytes.Count(r.Body, []byte(standIn)) != 1 {
				t.Errorf("sent %s", r.Body)
			}
		})
	}
}

func TestReasoningMovedOffstageDoesNotTravelInASignature(t *testing.T) {
	s := double.New(t)
	c := thoughtful(t, geminier(s.URL), s)
	c.Messages[3].Parts = c.Messages[3].Parts[1:]
	r, _ := c.step(t, geminier(s.URL))
	if bytes.Contains(r.Body, []byte(c.Messages[3].Parts[1].Seal.Signature)) {
		t.Errorf("sent %s", r.Body)
	}
}

func TestAnotherGeminisSignaturesAreLeftOut(t *testing.T) {
	s := double.New(t)
	c := thoughtful(t, geminier(s.URL), s)
	r, _ := c.step(t, geminier(s.URL, named(double.GeminiCarbon)))
	wantRepairs(t, r, "foreign_reasoning[c2 c6 c10] foreign_reasoning[c4 c8 c12] stand_in_signature[c4 c8 c12]")
}

func TestASignatureGoesBackOnThePartThatItCameOn(t *testing.T) {
	const (
		thought     = `{"text":"r","thought":true}`
		signedEmpty = `{"text":"","thoughtSignature":"S2"}`
		signedCall  = `{"functionCall":{"id":"t1","name":"add","args":{}},"thoughtSignature":"S1"}`
	)
	for _, c := range []struct{ parts, cards string }{
		{`{"text":"é "},{"text":"b","thoughtSignature":"S1"},{"text":" c"},` + signedEmpty, "text:é b c"},
		{thought + `,{"text":"","thought":true,"thoughtSignature":"S1"},{"text":"a"}`, "reasoning:r|text:a"},
		{signedEmpty + `,{"text":"a"}`, "text:a"},
		{signedCall + "," + signedEmpty, "call:add{}"},
		{thought + "," + signedEmpty + "," + signedCall, "reasoning:r|reasoning:|call:add{}"},
		{`{"text":"\n","thoughtSignature":"S2"},` + signedCall, "reasoning:\n|call:add{}"},
	} {
		m := geminier(serveText(t, sse(geminiParts(c.parts), geminiParts(`{"text":""}`), geminiFinish("STOP"))))
		talk := newTalk()
		if _, reply := talk.step(t, m); outline(reply.Parts) != c.cards {
			t.Errorf("got %q, want %q", outline(reply.Parts), c.cards)
		}
		r := render(t, m, talk.Request)
		wantIn(t, r.Body, `{"role":"model","parts":[`+c.parts+`]}`)
		wantRepairs(t, r, "")
	}
}

func TestAGeminiCallWithNoIDGetsOneAndKeepsItsSignature(t *testing.T) {
	m, c := geminier(serveText(t, sse(geminiParts(`{"functionCall":{"name":"add"},"thoughtSignature":"S1"}`, `{"functionCall":{"name":"add"}}`), geminiFinish("STOP")))), newTalk()
	c.step(t, m)
	r := render(t, m, c.Request)
	wantRepairs(t, r, "")
	wantIn(t, r.Body, `"args":{}},"thoughtSignature":"S1"}`)
}

func TestGeminiIsNeverLeftWithItsOwnTurnOrAMixedOneLast(t *testing.T) {
	c := newTalk().hear(call("t1", "{}")).say("And this")
	c.Messages[2].Parts[0].IsError = true
	r, _ := c.step(t, geminier(double.New(t).URL))
	wantIn(t, r.Body, `{"functionResponse":{"id":"t1","name":"add","response":{"error":"42"}}}]},{"role":"user","parts":[{"text":"And this"}]}]}`)
}

func TestGeminiKnowsAToolThatStartsWithADigitByAnotherName(t *testing.T) {
	s, c := double.New(t), newTalk()
	c.Tools = []session.ToolDef{{Name: "3d", Schema: addTool.Schema}, {Name: "_3d", Schema: addTool.Schema}}
	s.Queue(double.Reply{Calls: []double.Call{{Name: "__3d"}, {Name: "_3d"}}})
	if _, reply := c.step(t, geminier(s.URL)); outline(reply.Parts) != "call:3d{}|call:_3d{}" {
		t.Errorf("got %s", outline(reply.Parts))
	}
	r, _ := c.step(t, geminier(s.URL))
	wantRepairs(t, r, "tool_name[]")
}

func TestGeminiSettings(t *testing.T) {
	req := newTalk().Request
	req.Tuning = session.Tuning{Effort: "low", Temperature: new(0.5), MaxOutput: 700}
	for want, info := range map[string]model.Info{
		`{"generationConfig":{"maxOutputTokens":700,"thinkingConfig":{"includeThoughts":true,"thinkingLevel":"LOW"}},`: {Efforts: []string{"low"}},
		`{"generationConfig":{"maxOutputTokens":700,"temperature":0.5},`:                                               {MaxTemperature: 2},
	} {
		wantIn(t, render(t, model.New(gemini.Format, model.Target{Info: info}), req).Body, want)
	}
}

func TestGeminiAddresses(t *testing.T) {
	s := double.New(t)
	newTalk().step(t, geminier(s.URL+"/v1beta", named("models/"+double.GeminiModel)))
	wantIn(t, geminier("", named("a/../b?c")).Endpoint().URL, "/v1beta/models/a%2F..%2Fb%3Fc:stream")

	list, err := model.List(t.Context(), gemini.Format, model.Target{BaseURL: s.URL, Key: double.Key})
	want := model.Listed{ID: double.GeminiModel, Window: 1_000_000, MaxOutput: 65_536, Thinking: model.ThinkingAdaptive}
	if err != nil || !reflect.DeepEqual(list[0], want) || !list[len(list)-1].NoChat {
		t.Errorf("got %+v, %v", list, err)
	}
	_, err = model.List(t.Context(), gemini.Format, model.Target{BaseURL: s.URL, Key: "wrong-key"})
	wantFault(t, err, fault.ProviderAuth)
}

func TestGeminiWaitsOutAMinutesQuotaButNotADays(t *testing.T) {
	for _, c := range []struct {
		period, delay string
		code          fault.Code
		wait          time.Duration
	}{
		{"PerMinute", "36.5s", fault.RateLimited, 36500 * time.Millisecond},
		{"PerMinute", "3600s", fault.RateLimited, 0},
		{"PerDay", "36s", fault.QuotaExhausted, 0},
	} {
		retry, err := firstRetry(t, geminier(serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusTooManyRequests)
			fmt.Fprintf(w, `{"error":{"code":429,"message":"You exceeded your current quota, please check your plan and billing details.","status":"RESOURCE_EXHAUSTED","details":[
				{"violations":[{"quotaId":"GenerateRequests%sPerProjectPerModel-FreeTier"}]},{"retryDelay":%q}]}}`, c.period, c.delay)
		})))
		wantFault(t, err, c.code)
		if (retry == nil) != (c.wait == 0) || retry != nil && retry.Wait != c.wait {
			t.Errorf("%+v: retry %+v", c, retry)
		}
	}
}

func init() {
	a := geminiParts(`{"text":"a"}`)
	for name, c := range map[string]oddStream{
		"unknown parts":     {geminier, sse(geminiParts(`{"executableCode":{"code":"1"}}`), `{"candidates":[]}`, a, geminiFinish("STOP")), "text:a", ""},
		"no finish reason":  {geminier, sse(a, geminiFinish("FINISH_REASON_UNSPECIFIED")), "text:a", fault.StreamBroken},
		"a bare error":      {geminier, sse(a) + "{\n  \"error\": {\n    \"code\": 429,\n    \"message\": \"No\"\n  }\n}\n", "text:a", fault.RateLimited},
		"a malformed call":  {geminier, sse(a, geminiFinish("MALFORMED_FUNCTION_CALL")), "text:a", fault.ProviderError},
		"missing signature": {geminier, sse(geminiFinish("MISSING_THOUGHT_SIGNATURE")), "", fault.ProviderRefused},
		"signed parts":      {geminier, sse(geminiParts(`{"text":"r","thought":true,"thoughtSignature":"S"}`, `{"functionCall":{"name":"f","args":null}}`), geminiFinish("CONTINUATION")), "reasoning:r|call:f{}", ""},
	} {
		oddStreams["Gemini: "+name] = c
	}
}

func FuzzGeminiStream(f *testing.F) { fuzzStream(f, geminier("")) }
