package double

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestGeminiRules(t *testing.T) {
	const (
		path     = geminiPath + "/" + GeminiModel + ":streamGenerateContent?alt=sse"
		tools    = `"tools":[{"functionDeclarations":[{"name":"add","parametersJsonSchema":{"type":"object"}}]}],`
		words    = `{"text":"words"}`
		unsigned = `{"functionCall":{"id":"t1","name":"add","args":{"a":1}}}`
		response = `{"functionResponse":{"id":"t1","name":"add","response":{"output":"2"}}}`
	)
	turn := func(role string, parts ...string) string { return swap(says(role, parts...), `"content"`, `"parts"`) }
	to := func(extra string, turns ...string) string {
		return fmt.Sprintf(`{%s"contents":[%s]}`, extra, strings.Join(turns, ","))
	}
	hi, answered := turn("user", words), turn("user", response)
	config := func(fields string) string { return to(`"generationConfig":{`+fields+`},`, hi) }
	signed := string(encode(geminiPart{Call: &geminiFunction{"t1", "add", object{"a": 1}}}.signed(GeminiModel)))
	signedEmpty := string(encode(geminiPart{Text: new("")}.signed(GeminiModel)))
	loop := to(tools, hi, turn("model", words, signed), answered)
	for name, c := range map[string]struct{ body, want, without string }{
		"a tool loop":                {body: loop},
		"the placeholder":            {body: to(tools, hi, turn("model", swap(unsigned, "}}}", `}},"thoughtSignature":"skip_thought_signature_validator"}`)), answered)},
		"a second call is unsigned":  {body: to(tools, hi, turn("model", signed, unsigned), turn("user", response, response))},
		"an earlier turn's call":     {body: to(tools, hi, turn("model", unsigned), answered, hi)},
		"a signed empty part":        {body: to("", hi, turn("model", words, signedEmpty), hi)},
		"no key":                     {loop, "unregistered callers", "X-Goog-Api-Key"},
		"unknown field":              {body: to(`"stream":true,`, hi), want: "unknown field"},
		"temperature":                {body: config(`"temperature":1`), want: "Sampling parameters"},
		"logprobs":                   {body: config(`"responseLogprobs":true`), want: "Logprobs"},
		"minimal thinking":           {body: config(`"thinkingConfig":{"thinkingLevel":"MINIMAL"}`), want: "Thinking level"},
		"a huge limit":               {body: config(`"maxOutputTokens":65537`), want: "max_output_tokens"},
		"a tool named with a digit":  {body: to(swap(tools, "add", "3d"), hi), want: "Must start with a letter"},
		"a tool twice":               {body: to(swap(tools, `[{"name"`, `[{"name":"add"},{"name"`), hi), want: "Duplicate function"},
		"a schema of another type":   {body: to(swap(tools, "object", "string"), hi), want: "type object"},
		"no contents":                {body: to(""), want: "not specified"},
		"unknown role":               {body: to("", hi, turn("assistant", words), hi), want: "valid role"},
		"the model first":            {body: to("", turn("model", words), hi), want: "start with a user turn"},
		"prefill":                    {body: to("", hi, turn("model", words)), want: "ending with a model turn"},
		"no parts":                   {body: to("", hi, turn("model"), hi), want: "must not be empty"},
		"empty text":                 {body: to("", turn("user", `{"text":""}`)), want: "oneof"},
		"empty instructions":         {body: to(`"systemInstruction":{"parts":[{"text":""}]},`, hi), want: "systemInstruction.parts[0]"},
		"a call after a model turn":  {body: to(tools, hi, turn("model", words), turn("model", signed), answered), want: "function call turn comes immediately after"},
		"a call with no name":        {body: to(tools, hi, turn("model", swap(unsigned, "add", "")), answered), want: "Name cannot be empty"},
		"an unanswered call":         {body: to(tools, hi, turn("model", signed), hi), want: "number of function response parts"},
		"answers in two turns":       {body: to(tools, hi, turn("model", signed, unsigned), answered, answered), want: "number of function response parts"},
		"an orphan response":         {body: to(tools, hi, answered), want: "function response turn comes immediately after"},
		"a response with another id": {body: to(tools, hi, turn("model", signed), swap(answered, "t1", "t2")), want: "id and name"},
		"text after a response":      {body: to(tools, hi, turn("model", signed), turn("user", response, words)), want: "mixes function responses"},
		"an unsigned first call":     {body: to(tools, hi, turn("model", unsigned), answered), want: "missing a thought_signature"},
		"an unsigned earlier step":   {body: to(tools, hi, turn("model", unsigned), answered, turn("model", signed), answered), want: "position 2"},
		"an edited call":             {body: swap(loop, `"a":1`, `"a":2`), want: "Corrupted thought signature"},
		"a signature on other text":  {body: to("", hi, turn("model", swap(signedEmpty, `""`, `"words"`)), hi), want: "Corrupted thought signature"},
		"not a picture":              {body: to("", turn("user", `{"inlineData":{"mimeType":"image/png","data":"AAAA"}}`)), want: "image"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, New(t), path, c.body, c.want, c.without) })
	}

	s := New(t)
	expect(t, s, swap(path, GeminiModel, GeminiCarbon), loop, "Corrupted thought signature")
	expect(t, s, swap(path, GeminiModel, "gemini-1"), loop, "is not found")
	if status, answer := post(t, s, geminiPath+"/"+GeminiModel+":countTokens", `{"generateContentRequest":`+loop+`}`); status != http.StatusBadRequest {
		t.Errorf("the counter needed no model: %s", answer)
	}
}
