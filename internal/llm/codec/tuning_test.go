package codec_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math"
	"reflect"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/double"
)

// able makes a model take pictures and every kind of setting.
func able(t *model.Target) {
	t.Info.Images, t.Info.Efforts, t.Info.MaxTemperature = true, []string{"low", "high"}, 1.5
	t.Options.Thinking = model.ThinkingAdaptive
}

var picture = func() []byte {
	var b bytes.Buffer
	if err := png.Encode(&b, image.NewGray(image.Rect(0, 0, 60, 50))); err != nil {
		panic(err)
	}
	return b.Bytes()
}()

// show attaches n pictures, each made longer by padding bytes.
func (c *talk) show(n, padding int) *talk {
	data := append(bytes.Clone(picture), make([]byte, padding)...)
	for i := range n {
		c.add(model.RoleUser, model.Part{Kind: model.PartImage, Text: fmt.Sprintf("cat%d.png", i), MediaType: "image/png", Data: data})
	}
	return c
}

func TestWhatAModelDoesNotTakeIsDroppedOrLowered(t *testing.T) {
	plain := model.Info{MaxOutput: 500}
	rich := model.Info{Efforts: []string{"low"}, MaxTemperature: 1, MaxOutput: 500, OutputLimit: 900}
	for _, c := range []struct {
		info        model.Info
		asked, sent session.Tuning
		repairs     int
	}{
		{model.Info{}, session.Tuning{}, session.Tuning{}, 0},
		{model.Info{MaxOutput: 500, OutputLimit: 100}, session.Tuning{}, session.Tuning{MaxOutput: 100}, 0},
		{plain, session.Tuning{Effort: "low", Temperature: new(0.0), MaxOutput: 9000}, session.Tuning{MaxOutput: 9000}, 2},
		{rich, session.Tuning{Effort: "low", Temperature: new(0.0), MaxOutput: 900}, session.Tuning{Effort: "low", Temperature: new(0.0), MaxOutput: 900}, 0},
		{rich, session.Tuning{Effort: "max", Temperature: new(1.1), MaxOutput: 901}, session.Tuning{Temperature: new(1.0), MaxOutput: 900}, 3},
		{rich, session.Tuning{Temperature: new(math.NaN()), MaxOutput: -1}, session.Tuning{MaxOutput: 500}, 1},
	} {
		got, repairs, err := model.Fit(model.Target{Info: c.info}, "", model.Request{Tuning: c.asked})
		if err != nil || !reflect.DeepEqual(got.Tuning, c.sent) || len(repairs) != c.repairs {
			t.Errorf("%+v became %+v, with %+v, %v", c.asked, got.Tuning, repairs, err)
		}
	}
}

func TestEachProviderHasItsOwnWordsForSettings(t *testing.T) {
	const usual = `"max_tokens":700,"reasoning_effort":"low","temperature":0.5`
	want := map[string][2]string{
		"anthropic": {`"max_tokens":700,"stream":true,"thinking":{"type":"adaptive","display":"summarized"},"output_config":{"effort":"low"},"tools"`, "tuning[]"},
		"ollama":    {`"think":"low","options":{"num_ctx":100000,"num_predict":700,"temperature":0.5}`},
		"chat":      {usual}, "mistral": {`"prompt_cache_key":"glassbox",` + usual},
		"fireworks": {`"context_length_exceeded_behavior":"error",` + usual}, "together": {usual},
		"groq":              {`"max_completion_tokens":700,"reasoning_effort":"low","temperature":0.5`},
		"deepseek":          {`"max_tokens":700,"reasoning_effort":"low","tools"`, "tuning[]"},
		"openrouter":        {`"max_completion_tokens":700,"reasoning":{"effort":"low"},"temperature":0.5`},
		"openrouter-claude": {`"reasoning":{"effort":"low"}`},
	}
	for name, want := range want {
		s, c := double.New(t), newTalk()
		s.Configure(double.Options{Thinking: true})
		c.Tuning = session.Tuning{Effort: "low", Temperature: new(0.5), MaxOutput: 700}
		r, _ := c.step(t, makers[name](s.URL, able))
		wantIn(t, r.Body, want[0])
		wantRepairs(t, r, want[1])
	}
}

func TestReasoningCanBeSwitchedOff(t *testing.T) {
	for name, want := range map[string]string{"deepseek": `"thinking":{"type":"disabled"},"temperature":1`, "ollama": `"think":false`} {
		c := newTalk()
		c.Tuning = session.Tuning{Effort: "none", Temperature: new(1.0)}
		r, _ := c.step(t, makers[name](double.New(t).URL, able, func(t *model.Target) { t.Info.Efforts = []string{"none"} }))
		wantIn(t, r.Body, want)
	}
}

func TestAPictureIsSeenOrNamed(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		s.Configure(double.Options{Thinking: true})
		encoded := base64.StdEncoding.EncodeToString(picture)
		r, _ := newTalk().show(1, 0).step(t, connect(s.URL, able))
		wantRepairs(t, r, "")
		last := r.Spans[len(r.Spans)-1]
		wantIn(t, last.Source+string(r.Body[last.Start:last.End]), "c2", encoded)

		r, _ = newTalk().show(1, 0).step(t, connect(s.URL))
		wantRepairs(t, r, "no_images[c2]")
		if wantIn(t, r.Body, `[A picture named \"cat0.png\"`); bytes.Contains(r.Body, []byte(encoded)) {
			t.Error("the picture was sent")
		}
	})
}

func TestTheOldestPicturesGiveWay(t *testing.T) {
	for _, c := range []struct {
		maker             string
		pictures, padding int
		repairs           string
	}{
		{"anthropic", 100, 0, ""}, {"anthropic", 102, 0, "too_many_images[c2 c3]"},
		{"mistral", 9, 0, "too_many_images[c2]"}, {"fireworks", 31, 0, "too_many_images[c2]"},
		{"groq", 6, 0, "too_many_images[c2]"}, {"groq", 2, 3<<20 - len(picture), "too_many_images[c2]"},
	} {
		r, _ := newTalk().show(c.pictures, c.padding).step(t, makers[c.maker](double.New(t).URL, able))
		wantRepairs(t, r, c.repairs)
	}
}

func TestACountIsWhatTheCallThenReports(t *testing.T) {
	s := double.New(t)
	s.Configure(double.Options{Llama: true})
	counts := func(t *model.Target) { t.Info.Counting, t.Info.Images = model.CountLocal, true }
	for _, c := range []struct {
		m    model.Model
		talk *talk
	}{{claude(s.URL, counts), newTalk().show(1, 0)}, {chatter(s.URL, counts), newTalk()}, {gpt(s.URL, counts), newTalk().show(1, 0)}, {geminier(s.URL, counts), newTalk().show(1, 0)}} {
		r, reply := c.talk.say("<思考>").hear(call("t1", `{"a":1}`)).step(t, c.m)
		calls := len(s.Requests())
		if n, err := c.m.Count(t.Context(), r); err != nil || n != reply.Usage.Prompt() || len(s.Requests()) != calls {
			t.Errorf("counted %d, %v; usage %+v", n, err, reply.Usage)
		}
	}

	for _, c := range []struct {
		m    model.Model
		talk *talk
		code fault.Code
	}{
		{chatter(s.URL, counts), newTalk().show(1, 0), fault.BadRequest},
		{chatter(s.URL), newTalk(), fault.BadRequest},
		{ollamer(s.URL, counts), newTalk(), fault.BadRequest},
		{claude(serveText(t, "{}"), counts), newTalk(), fault.ProviderError},
		{gpt(serveText(t, "{}"), counts), newTalk(), fault.ProviderError},
		{geminier(serveText(t, "{}"), counts), newTalk(), fault.ProviderError},
		{chatter(serveText(t, "<html>"), counts), newTalk(), fault.ProviderError},
	} {
		_, err := c.m.Count(t.Context(), render(t, c.m, c.talk.Request))
		wantFault(t, err, c.code)
	}
}
