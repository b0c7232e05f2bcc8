package codec_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/llm/codec/ollama"
	"glassbox/internal/testkit/double"
)

func describe(t *testing.T, url, id string, window int) (model.Target, error) {
	return ollama.Format.(model.Describer).Describe(t.Context(), model.Target{ID: id, BaseURL: url, Info: model.Info{Window: window}})
}

func TestOllamaReportsOverflowInPlaceOfDroppingMessages(t *testing.T) {
	s := double.New(t)
	c := newTalk().hear(call("t1", "{}"))
	c.Messages[2].Parts[0].Text = strings.Repeat("word ", 8000)
	if _, reply := c.step(t, ollamer(s.URL)); reply.Usage.Prompt() < 10_000 {
		t.Errorf("the model read %d tokens", reply.Usage.Prompt())
	}

	small := ollamer(s.URL, func(t *model.Target) { t.Info.Window = 4096 })
	r := render(t, small, c.Request)
	_, err := small.Stream(t.Context(), r, func(model.Delta) {})
	wantFault(t, err, fault.ContextOverflow, "offstage")

	r.Body = bytes.Replace(r.Body, []byte(`"truncate":false,`), nil, 1)
	if reply, err := small.Stream(t.Context(), r, func(model.Delta) {}); err != nil || reply.Usage.Prompt() > 100 {
		t.Errorf("left to itself, the double should drop the result: %+v, %v", reply.Usage, err)
	}
}

func TestAnOllamaThatIgnoresTruncateIsRefused(t *testing.T) {
	s := double.New(t)
	for version, want := range map[string]string{
		"0.9.6": "Update it", "0.12.5": "Update it", "0.12.6-rc1": "", "0.100.0": "", "1.0.0": "", "0.0.0": "does not give its version",
	} {
		s.Configure(double.Options{OllamaVersion: version})
		target, err := describe(t, s.URL, double.OllamaModel, 0)
		if want == "Update it" {
			wantFault(t, err, fault.ModelNotReady, version, want)
		} else if notice := target.Info.Notice; err != nil || (notice == "") != (want == "") || !strings.Contains(notice, want) {
			t.Errorf("%s: notice %q, %v", version, notice, err)
		}
	}
}

func TestOllamaDescribesItsModel(t *testing.T) {
	s := double.New(t)
	for _, c := range []struct {
		options double.Options
		window  int
		want    string
	}{
		{double.Options{}, 0, "16384 false false [] "},
		{double.Options{Window: 8192, NoTools: true}, 0, "8192 true false [] "},
		{double.Options{Vision: true, Thinking: true}, 64_000, "64000 false true [none] adaptive"},
		{double.Options{Window: 8192}, 64_000, "8192 false false [] "},
	} {
		s.Configure(c.options)
		target, err := describe(t, s.URL, double.OllamaModel, c.window)
		info := target.Info
		if got := fmt.Sprintln(info.Window, info.NoTools, info.Images, info.Efforts, target.Options.Thinking); err != nil || got != c.want+"\n" {
			t.Errorf("%+v gave %s, %v", c.options, got, err)
		}
		r, _ := newTalk().step(t, model.New(ollama.Format, target))
		if bytes.Contains(r.Body, []byte(`"think"`)) != c.options.Thinking {
			t.Errorf("%+v was sent %s", c.options, r.Body)
		}
	}
	_, err := describe(t, s.URL, "typo", 0)
	wantFault(t, err, fault.UnknownModel, "ollama pull")
	_, err = describe(t, serveText(t, "{}"), "m", 0)
	wantFault(t, err, fault.ProviderError, "address")
}

func TestOllamaModelsWithWaysOfTheirOwn(t *testing.T) {
	show := func(fields string) (model.Target, error) {
		return describe(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"version":"0.40.4","details":{},%s}`, fields)
		}), "m", 0)
	}
	for fields, want := range map[string]string{
		`"capabilities":["completion","thinking"],"details":{"family":"gptoss"}`:                "[low medium high]",
		`"capabilities":["completion","thinking"],"thinking":{"values":["high",true,false,{}]}`: "[none high]",
		`"system":"You are Mario."`: "instructions of its own", `"messages":[{}]`: "example messages", `"remote_host":"x"`: "another computer",
	} {
		target, err := show(fields)
		wantIn(t, fmt.Sprint(target.Info.Efforts, target.Info.Notice, err), want)
	}
	_, err := show(`"capabilities":["embedding"]`)
	wantFault(t, err, fault.UnknownModel, "not made for chat")
}

func TestOllamaIsSentNoBareTrueAsASchema(t *testing.T) {
	c := newTalk()
	c.Tools[0].Schema = []byte(`{"type":"object","additionalProperties":false,"properties":{"a":true,"b":{"anyOf":[false]}}}`)
	r, _ := c.step(t, ollamer(double.New(t).URL))
	wantRepairs(t, r, "tool_schema[]")
	wantIn(t, r.Body, `{"additionalProperties":false,"properties":{"a":{},"b":{"anyOf":[{"not":{}}]}},"type":"object"}`)
}

func TestANewerOllamaReportsItsCache(t *testing.T) {
	reply, _, err := ask(t, ollamer(serveText(t, `{"done":true,"prompt_eval_count":100,"prompt_eval_cached_count":90,"eval_count":3}`)))
	if got := fmt.Sprint(reply.Usage); err != nil || got != "&{10 90 0 3 <nil>}" {
		t.Errorf("got %s, %v", got, err)
	}
}
