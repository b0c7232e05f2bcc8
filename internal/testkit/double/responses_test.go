package double

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestResponsesRules(t *testing.T) {
	const (
		path   = "/v1/responses"
		tools  = `"tools":[{"type":"function","name":"add","parameters":{"type":"object"},"strict":false}],`
		call   = `{"type":"function_call","call_id":"t1","name":"add","arguments":"{}"}`
		custom = `{"type":"additional_tools","role":"developer","tools":[{"type":"namespace","name":"functions","tools":[{"type":"custom","name":"add"}]}]}`
		output = `{"type":"function_call_output","call_id":"t1","output":"2"}`
	)
	to := func(extra string, items ...string) string {
		return fmt.Sprintf(`{"model":%q,"stream":true,"store":false,%s"input":[%s]}`, GPTModel, extra, strings.Join(items, ","))
	}
	encrypted := `,"encrypted_content":"` + encryptedFor(GPTModel, "rs_1") + `"`
	reasoning := `{"type":"reasoning","id":"rs_1","summary":[]` + encrypted + `}`
	follower := swap(call, `"call_id"`, `"id":"fc_1_0_after_rs_1","call_id"`)
	loop := to(tools, hi, reasoning, follower, output)
	for name, c := range map[string]struct{ body, want, without string }{
		"a tool loop":                {body: loop},
		"no reasoning and no ids":    {body: to(tools, hi, hello, call, output)},
		"sampling without reasoning": {body: swap(to(`"reasoning":{"effort":"none"},"temperature":1,`, hi), GPTModel, GPTLuna)},
		"no key":                     {loop, "Incorrect API key", "Authorization"},
		"unknown model":              {body: swap(loop, GPTModel, "gpt-2"), want: "does not exist"},
		"unknown field":              {body: to(`"max_tokens":99,`, hi), want: "unknown field"},
		"a field of another type":    {body: swap(loop, `"output":"2"`, `"output":"2","role":"user"`), want: "Unknown parameter: 'input[3].role'"},
		"unknown type":               {body: to("", `{"type":"hologram"}`), want: "input[0].type"},
		"unknown role":               {body: to("", swap(hi, "user", "tool")), want: "input[0].role"},
		"stored":                     {body: swap(loop, `"store":false,`, ""), want: "store"},
		"free text":                  {body: to("", custom, hi, swap(swap(call, "function", "custom_tool"), "arguments", "input"), swap(output, "function", "custom_tool"))},
		"an output of another kind":  {body: to(tools, hi, call, swap(output, "function", "custom_tool")), want: "No tool call found"},
		"an unknown response":        {body: to(`"previous_response_id":"resp_1",`, hi), want: "'resp_1' not found"},
		"no input":                   {body: to(""), want: "'input'"},
		"temperature":                {body: to(`"temperature":1,`, hi), want: "Unsupported parameter"},
		"too hot":                    {body: swap(to(`"temperature":3,`, hi), GPTModel, GPTPlain), want: "from 0 to 2"},
		"reasoning off":              {body: to(`"reasoning":{"effort":"none"},`, hi), want: "reasoning.effort"},
		"a summary of nothing":       {body: swap(to(`"reasoning":{"summary":"auto"},`, hi), GPTModel, GPTPlain), want: "reasoning.summary"},
		"nothing to encrypt":         {body: swap(to(`"include":["reasoning.encrypted_content"],`, hi), GPTModel, GPTPlain), want: "Encrypted content is not supported"},
		"unknown include":            {body: to(`"include":["all"],`, hi), want: "'include'"},
		"a tiny limit":               {body: to(`"max_output_tokens":15,`, hi), want: ">= 16"},
		"a tool's odd name":          {body: to(swap(tools, "add", "a b"), hi), want: "plain name"},
		"strict unsaid":              {body: swap(loop, `,"strict":false`, ""), want: "strict"},
		"strict and loose":           {body: swap(loop, `"strict":false`, `"strict":true`), want: "additionalProperties"},
		"an unanswered call":         {body: to(tools, hi, call, hi), want: "No tool output found"},
		"an orphan output":           {body: to(tools, hi, output), want: "No tool call found"},
		"a repeated call id":         {body: to(tools, hi, call, output, call, output), want: "duplicate call id"},
		"a long call id":             {body: swap(loop, "t1", strings.Repeat("x", 65)), want: "maximum length 64"},
		"a call's odd name":          {body: to(tools, hi, swap(call, "add", "a.b"), output), want: "pattern"},
		"a foreign item id":          {body: swap(loop, "fc_1_0", "toolu_1_0"), want: "begins with 'fc_'"},
		"a repeated item":            {body: to(tools, hi, reasoning, follower, output, reasoning), want: "Duplicate item"},
		"reasoning by id alone":      {body: swap(loop, encrypted, ""), want: "Items are not persisted"},
		"reasoning with no summary":  {body: swap(loop, `,"summary":[]`, ""), want: "input[1].summary"},
		"altered reasoning":          {body: swap(loop, "gAAAAA", "gAAAAB"), want: "could not be verified"},
		"another model's reasoning":  {body: swap(loop, GPTModel, GPTLuna), want: "could not be verified"},
		"reasoning with no follower": {body: to(tools, hi, reasoning, call, output), want: "required following item"},
		"reasoning last":             {body: to(tools, hi, reasoning), want: "required following item"},
		"a follower alone":           {body: to(tools, hi, follower, output), want: "required 'reasoning' item"},
		"input from the assistant":   {body: to("", hi, says("assistant", `{"type":"input_text","text":"a"}`), hi), want: `"input_text" is not supported`},
		"a cache marker":             {body: to("", says("user", swap(marked, `"text",`, `"input_text",`))), want: "unknown field"},
		"a user's phase":             {body: to("", swap(hi, "{", `{"phase":"commentary",`)), want: "phase"},
		"not a picture":              {body: to("", says("user", `{"type":"input_image","detail":"auto","image_url":"data:image/png;base64,AAAA"}`)), want: "image"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, New(t), path, c.body, c.want, c.without) })
	}
	if status, answer := post(t, New(t), path+"/input_tokens", loop); status != http.StatusBadRequest {
		t.Errorf("the counter took stream and store: %s", answer)
	}
}
