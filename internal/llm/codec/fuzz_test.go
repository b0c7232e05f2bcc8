package codec_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"glassbox/internal/core/model"
	"glassbox/internal/testkit/double"
)

func FuzzAnthropicStream(f *testing.F) { fuzzStream(f, claude("")) }

func FuzzChatStream(f *testing.F) { fuzzStream(f, chatter("")) }

func FuzzOpenRouterStream(f *testing.F) { fuzzStream(f, makers["openrouter-claude"]("")) }

func FuzzOllamaStream(f *testing.F) { fuzzStream(f, ollamer("")) }

// fuzzStream holds that any bytes give valid text or an error without the key,
// however they are split, and that the words announced are the words kept.
func fuzzStream(f *testing.F, m model.Model) {
	for _, c := range oddStreams {
		f.Add(c.body)
	}
	f.Add(sse(`{"error":{"message":"` + double.Key + `"}}`))
	f.Fuzz(func(t *testing.T, body string) {
		var deltas []model.Delta
		reply, err := model.ReadStream(m, strings.NewReader(body), func(d model.Delta) { deltas = append(deltas, d) })
		slow, slowErr := model.ReadStream(m, iotest.OneByteReader(strings.NewReader(body)), func(model.Delta) {})
		got := outline(reply.Parts)
		if got != outline(slow.Parts) || (err == nil) != (slowErr == nil) {
			t.Fatalf("whole: %s, %v\nsplit: %s, %v", got, err, outline(slow.Parts), slowErr)
		}
		if !utf8.ValidString(got) || err != nil && (!utf8.ValidString(err.Error()) || strings.Contains(err.Error(), double.Key)) {
			t.Fatalf("reply %q, error %q", got, err)
		}
		replaced := slices.IndexFunc(deltas, func(d model.Delta) bool { return d.ReplacesText })
		for _, d := range only(deltas[replaced+1:], model.DeltaText) {
			if !model.Blank(d.Text) && !strings.Contains(got, d.Text) {
				t.Fatalf("%q was announced and is not in %q", d.Text, got)
			}
		}
		if u := reply.Usage; u != nil && min(u.InputTokens, u.OutputTokens, u.CacheReadTokens, u.CacheWriteTokens) < 0 {
			t.Fatalf("usage %+v", u)
		}
	})
}

// FuzzRender holds that any text, and any arguments, come out as valid JSON that reads back the same.
func FuzzRender(f *testing.F) {
	f.Add("<a>\x00\"\\", `{"a":"\u003c\\\ud800"}`)
	f.Fuzz(func(t *testing.T, text, args string) {
		if !json.Valid([]byte(args)) {
			args = "{}"
		}
		c := newTalk().hear(call("t1", args)).say(text)
		var sent struct{ Messages []struct{ Content any } }
		for _, connect := range makers {
			if body := render(t, connect(""), c.Request).Body; !utf8.Valid(body) || !json.Valid(body) {
				t.Fatalf("not valid: %q", body)
			}
		}
		if err := json.Unmarshal(render(t, chatter(""), c.Request).Body, &sent); err != nil {
			t.Fatal(err)
		}
		if got := sent.Messages[len(sent.Messages)-1].Content; got != string([]rune(text)) {
			t.Fatalf("sent %q, want %q", got, text)
		}
	})
}
