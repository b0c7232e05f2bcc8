package sdkcheck

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/llm/codec/anthropic"
	"glassbox/internal/llm/codec/chat"
	"glassbox/internal/llm/codec/gemini"
	"glassbox/internal/llm/codec/openai"
	"glassbox/internal/testkit/double"
)

// reading is what an SDK made of a stream.
type reading struct {
	parts  []model.Part
	finish string
	// prompt includes the tokens read from the cache and written to it.
	prompt, read, written, output int64
	// signatures must all be in the next request.
	signatures []string
}

func (r *reading) add(kind model.PartKind, text string) {
	if text != "" {
		r.parts = append(r.parts, model.Part{Kind: kind, Text: text})
	}
}

func (r *reading) call(id, name, args string) {
	r.parts = append(r.parts, model.Part{Kind: model.PartCall, CallID: id, ToolName: name, Text: args})
}

func (r reading) String() string {
	text := fmt.Sprintf("%s, prompt %d (read %d, written %d), output %d", r.finish, r.prompt, r.read, r.written, r.output)
	for _, p := range r.parts {
		if p.Kind == model.PartCall {
			p.Text = plainjson.Canonical(cmp.Or(p.Text, "{}"))
		}
		if p.Text != "" {
			text += fmt.Sprintf("\n%s %s %s %q", p.Kind, p.CallID, p.ToolName, p.Text)
		}
	}
	return text
}

type provider struct {
	format   model.Format
	id, path string
	efforts  []string
	// hottest is the model's highest temperature.
	hottest float64
	// relay has the SDK read a body, send it to a base address and read the answer.
	relay func(t *testing.T, base, id string, body []byte) (reading, error)
	// bare replies have no reasoning, for which OpenAI's Chat Completions has no field.
	bare bool
}

var providers = map[string]provider{
	"anthropic":        {format: anthropic.Format, id: double.ClaudeModel, efforts: []string{"high"}, relay: relayMessages},
	"responses":        {format: openai.Format, id: double.GPTModel, path: "/v1", efforts: []string{"high"}, relay: relayResponses},
	"responses, plain": {format: openai.Format, id: double.GPTPlain, path: "/v1", hottest: 2, relay: relayResponses},
	"chat":             {format: chat.Format, id: double.ChatModel, path: "/v1", efforts: []string{"high"}, hottest: 2, relay: relayChat, bare: true},
	"gemini":           {format: gemini.Format, id: double.GeminiModel, efforts: []string{"high"}, relay: relayGemini},
}

func (p provider) at(s *double.Server) model.Model {
	t := model.Target{ID: p.id, BaseURL: s.URL + p.path, Key: double.Key, Info: model.Info{Images: true, Efforts: p.efforts, MaxTemperature: p.hottest}}
	if p.efforts != nil {
		t.Options.Thinking = model.ThinkingAdaptive
	}
	return model.New(p.format, t)
}

// opening has every kind of part, another model's turn, and enough words for every cache.
func opening(t *testing.T) model.Request {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	return model.Request{
		Instructions: strings.Repeat("Be brief. ", 2000),
		Tools:        []session.ToolDef{{Name: "add", Description: "Adds.", Schema: json.RawMessage(`{"type":"object","properties":{"a":{"type":"number"}},"required":["a"]}`)}},
		Tuning:       session.Tuning{Effort: "high", Temperature: new(0.5), MaxOutput: 4000},
		Messages: []model.Message{
			{Role: model.RoleUser, Parts: []model.Part{{Kind: model.PartText, Text: "What is <this> 思考?"}, {Kind: model.PartImage, MediaType: "image/png", Data: picture.Bytes()}}},
			{Role: model.RoleAssistant, Parts: []model.Part{{Kind: model.PartText, Text: "Let me see."}, {Kind: model.PartCall, CallID: "t0", ToolName: "add", Text: `{"a":1}`}}},
			{Role: model.RoleUser, Parts: []model.Part{{Kind: model.PartResult, CallID: "t0", Text: "Too big", IsError: true}, {Kind: model.PartText, Text: "Try again."}}},
		},
	}
}

func answer(req *model.Request, reply model.Reply) {
	said, next := model.Message{Role: model.RoleAssistant, Parts: reply.Parts}, model.Message{Role: model.RoleUser}
	for _, call := range said.Only(model.PartCall) {
		next.Parts = append(next.Parts, model.Part{Kind: model.PartResult, CallID: call.CallID, Text: "42"})
	}
	if next.Parts == nil {
		next.Parts = []model.Part{{Kind: model.PartText, Text: "Go on."}}
	}
	req.Messages = append(req.Messages, said, next)
}

func render(t *testing.T, m model.Model, req model.Request) model.Rendered {
	r, err := m.Render(req)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// Two doubles that hear the same requests give the same answers, cache and signatures included.
func TestTheSDKsKnowOurRequestsAndReadStreamsAsWeDo(t *testing.T) {
	for name, p := range providers {
		t.Run(name, func(t *testing.T) {
			ours, theirs := double.New(t), double.New(t)
			m, req := p.at(ours), opening(t)
			var sdk reading
			for i, queued := range []double.Reply{
				{Reasoning: "First this.\n\nThen 思考.", Text: "Adding two 😀.", Calls: []double.Call{{Name: "add", Args: `{"a": 1.5, "b": ["<é>"]}`}, {Name: "add"}}},
				{Redacted: true, Calls: []double.Call{{Name: "add", Args: `{"a":2}`}}},
				{Reasoning: "Done.", Text: "It is 42."},
				{Text: "And then", Truncated: true},
			} {
				if p.bare {
					queued.Reasoning = ""
				}
				ours.Queue(queued)
				theirs.Queue(queued)
				r := render(t, m, req)
				for _, signature := range sdk.signatures {
					if !bytes.Contains(r.Body, []byte(`"`+signature+`"`)) {
						t.Errorf("step %d: the signature %s did not go back", i, signature)
					}
				}
				reply, err := m.Stream(t.Context(), r, func(model.Delta) {})
				if err != nil {
					t.Fatal(err)
				}
				sdk, err = p.relay(t, theirs.URL+p.path, p.id, r.Body)
				if lost := lostFields(t, r.Body, theirs.Last().Body); err != nil || len(lost) > 0 {
					t.Fatalf("step %d: the SDK lost %v; error: %v", i, lost, err)
				}
				u := reply.Usage
				we := reading{reply.Parts, reply.FinishReason, int64(u.Prompt()), int64(u.CacheReadTokens), int64(u.CacheWriteTokens), int64(u.OutputTokens), nil}
				if we.String() != sdk.String() || len(sdk.parts) == 0 || (sdk.read > 0) != (i > 0) {
					t.Errorf("step %d:\nwe read %s\nthe SDK %s", i, we, sdk)
				}
				answer(&req, reply)
			}
		})
	}
}

func TestTheSDKsSeeAnErrorInsideAStream(t *testing.T) {
	for name, p := range providers {
		s := double.New(t)
		s.Queue(double.Reply{Text: "So", Error: "Out of puff"})
		if _, err := p.relay(t, s.URL+p.path, p.id, render(t, p.at(s), opening(t)).Body); err == nil || !strings.Contains(err.Error(), "Out of puff") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTheSDKsGiveARefusalTheReasonThatWeDo(t *testing.T) {
	for name, p := range providers {
		s, refusal := double.New(t), double.Reply{Text: "So", Refusal: "Not this."}
		s.Queue(refusal, refusal)
		r := render(t, p.at(s), opening(t))
		reply, failure := p.at(s).Stream(t.Context(), r, func(model.Delta) {})
		if sdk, err := p.relay(t, s.URL+p.path, p.id, r.Body); err != nil || failure == nil || sdk.finish != reply.FinishReason || !strings.Contains(failure.Error(), sdk.finish) {
			t.Errorf("%s: the SDK read %s, %v, and we %v", name, sdk, err, failure)
		}
	}
}

// The first check is worth something only if it can fail, at the top of a request and deep inside it.
func TestAnUnknownFieldIsCaught(t *testing.T) {
	for name, p := range providers {
		for _, before := range []string{`"tools":`, `"description":`, `"role":"user"`, `"text":"What is`} {
			s := double.New(t)
			body := bytes.Replace(render(t, p.at(s), opening(t)).Body, []byte(before), []byte(`"colour":"red",`+before), 1)
			if _, err := p.relay(t, s.URL+p.path, p.id, body); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if lost := lostFields(t, body, s.Last().Body); len(lost) != 1 || !strings.HasSuffix(lost[0], ".colour") {
				t.Errorf("%s: a field before %s was reported as %v", name, before, lost)
			}
		}
	}
}

// lostFields lists the paths of what is in our body and is missing or different in the SDK's.
func lostFields(t *testing.T, ours, theirs []byte) []string {
	var a, b any
	if err := cmp.Or(json.Unmarshal(standardAlphabet(ours), &a), json.Unmarshal(theirs, &b)); err != nil {
		t.Errorf("compare the bodies: %v", err)
	}
	return lost("", a, b)
}

func lost(path string, ours, theirs any) (paths []string) {
	switch ours := ours.(type) {
	case map[string]any:
		theirs, ok := theirs.(map[string]any)
		if !ok && (len(ours) > 0 || !strings.HasSuffix(path, ".functionCall.args")) { // Gemini's SDK leaves out empty arguments
			return []string{path}
		}
		for _, key := range slices.Sorted(maps.Keys(ours)) {
			if key != "text" || ours[key] != "" { // and empty text
				paths = append(paths, lost(path+"."+key, ours[key], theirs[key])...)
			}
		}
	case []any:
		theirs, ok := theirs.([]any)
		if !ok || len(theirs) != len(ours) {
			return []string{path}
		}
		for i := range ours {
			paths = append(paths, lost(fmt.Sprintf("%s[%d]", path, i), ours[i], theirs[i])...)
		}
	default:
		// Anthropic's SDK spells a result's text out as one block.
		spelled := strings.HasSuffix(path, ".content") && reflect.DeepEqual(theirs, []any{map[string]any{"type": "text", "text": ours}})
		if !spelled && !reflect.DeepEqual(ours, theirs) {
			return []string{path}
		}
	}
	return paths
}
