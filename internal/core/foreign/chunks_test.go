package foreign_test

import (
	"strings"
	"testing"

	"glassbox/internal/core/foreign"
)

func TestAStreamedAnswerThatComesBackInPiecesIsOneCard(t *testing.T) {
	const call = `{"functionCall":{"name":"add","args":{}},"thoughtSignature":"c2ln"}`
	request := func(answer string) string {
		return ` {"contents":[{"role":"user","parts":[{"text":"a"},{"text":"b"}]},` + answer +
			`,{"role":"user","parts":[{"functionResponse":{"name":"add","response":{"output":"2"}}}]}]}`
	}
	whole := mustRead(t, foreign.Gemini, request(`{"role":"model","parts":[{"text":"Hm, so","thought":true},{"text":"I will \"add\"."},`+call+`]}`))
	for _, between := range []string{`,`, `]}, {"role":"model","parts":[`} {
		pieces := []string{`{"text":"Hm,","thought":true}`, `{"text":" so","thought":true}`, `{"text":"I will"}`, `{"text":" "}`, `{"text":"\"add\"."}`, call}
		body := request(`{"role":"model","parts":[` + strings.Join(pieces, between) + `]}`)
		r := mustRead(t, foreign.Gemini, body)
		if len(r.Parts) != 6 || r.Parts[2].Key != whole.Parts[2].Key || r.Parts[3].Key != whole.Parts[3].Key {
			t.Fatalf("%s was read as %+v", body, r.Parts)
		}
		change := unchanged(r)
		out := mustRewrite(t, r, change)
		spans := checkSpans(t, out)
		if string(out.Body) != body || `{"text":`+spans["c3"]+"}" != strings.Join(pieces[2:5], between) || !strings.Contains(spans["c4"], call) {
			t.Errorf("with no change it became %s, with the spans %q", out.Body, spans)
		}
		change.Items[3].Card.Content = "Edited."
		if edited := string(mustRewrite(t, r, change).Body); !strings.Contains(edited, `{"text":"Edited."}`) || strings.Contains(edited, "I will") {
			t.Errorf("an edit gave %s", edited)
		}
	}
}
