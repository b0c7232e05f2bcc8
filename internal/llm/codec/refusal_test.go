package codec_test

import (
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/testkit/double"
)

func TestARefusalFailsOnceAnnouncesNoCallAndKeepsItsUsage(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		if via(t, "ollama") { // which has no filter
			return
		}
		for i, reply := range []double.Reply{{}, {Text: "First, take"}, {Reasoning: "Hm.", Calls: []double.Call{{Name: "add", Args: "{}"}}}} {
			reply.Refusal = "Not this."
			s.Queue(reply)
			got, deltas, err := ask(t, connect(s.URL, func(t *model.Target) { t.Info.Price = &model.Price{Input: 1, Output: 1} }))
			wantFault(t, err, fault.ReplyRefused, "No tool was run")
			if len(s.Requests()) != i+1 || len(only(deltas, model.DeltaCall)) > 0 || got.Usage == nil || *got.Usage.CostUSD == 0 || words(deltas, model.DeltaText) != reply.Text {
				t.Errorf("%+v gave %+v after %d requests", reply, got, len(s.Requests()))
			}
		}
	})
}

func TestARefusalGivesTheProvidersReason(t *testing.T) {
	const completed = `{"type":"response.completed","response":{}}`
	stop := func(fields string) string { return `{"type":"message_delta","delta":{` + fields + `}}` }
	finish := func(fields string) string { return `{"choices":[{"delta":{},` + fields + `}]}` }
	for want, c := range map[string]struct {
		connect maker
		body    string
	}{
		"(refusal: bio). It said: “Not this.”": {claude, sse(stop(`"stop_reason":"refusal","stop_details":{"category":"bio","explanation":"Not\u001b this."}`), `{"type":"message_stop"}`)},
		"(refusal). No tool":                   {claude, sse(stop(`"stop_reason":"refusal","stop_details":null`))},
		"(schema_enforcement_failed)":          {claude, sse(stop(`"stop_reason":"schema_enforcement_failed"`), `{"type":"message_stop"}`)},
		"(RECITATION)":                         {geminier, sse(geminiParts(`{"text":"a"}`), geminiFinish("RECITATION"))},
		"(NEXT_YEARS_FILTER)":                  {geminier, sse(geminiFinish("NEXT_YEARS_FILTER"))},
		"(SAFETY, HARM_B). It said: “No”":      {geminier, sse(`{"candidates":[{"finishReason":"SAFETY","finishMessage":"No","safetyRatings":[{"category":"HARM_A"},{"category":"HARM_B","blocked":true}]}]}`)},
		"blocked: BLOCKLIST). It said: “No”":   {geminier, sse(`{"promptFeedback":{"blockReason":"BLOCKLIST","blockReasonMessage":"No"}}`)},
		"(content_filter)":                     {chatter, sse(finish(`"finish_reason":"content_filter"`), "[DONE]")},
		"(stop: refusal)":                      {makers["openrouter"], sse(finish(`"finish_reason":"stop","native_finish_reason":"refusal"`), "[DONE]")},
		"“I cannot help.”":                     {chatter, sse(delta(`"refusal":"I"`), delta(`"refusal":" "`), delta(`"refusal":"cannot help."`), finish(`"finish_reason":"stop"`), "[DONE]")},
		"“Filtered”":                           {chatter, sse(`{"error":{"code":"content_filter","message":"Filtered"}}`)},
		"“No, sorry.”":                         {gpt, sse(output("added", 0, `"type":"message"`), outputDelta("refusal", 0, "No, "), outputDelta("refusal", 0, "sorry."), output("done", 0, `"type":"message","content":[{"refusal":"No, sorry."}]`), completed)},
		"“Whole.”":                             {gpt, sse(output("done", 0, `"type":"message","content":[{"refusal":"Whole."}]`), completed)},
		"“Policy”":                             {gpt, sse(`{"type":"response.failed","response":{"error":{"code":"bio_policy","message":"Policy"}}}`)},
	} {
		retry, err := firstRetry(t, c.connect(serveText(t, c.body)))
		if wantFault(t, err, fault.ReplyRefused, want); retry != nil {
			t.Errorf("%s was tried again", want)
		}
	}
	if _, _, err := ask(t, chatter(serveText(t, sse(delta(`"content":"a","refusal":""`), delta(`"refusal":null`), "[DONE]")))); err != nil {
		t.Errorf("an empty refusal gave %v", err)
	}
}
