package double

import (
	"strings"
	"testing"
)

// dot is a PNG of one pixel.
const dot = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

func TestEachDialectsRules(t *testing.T) {
	loop := toChat(chatTools, hi, swap(chatUse, "t1", "shortid01"), swap(chatTool1, "t1", "shortid01"))
	with := func(fields string) string { return toChat("", hi, `{"role":"assistant","content":"a",`+fields+`}`, hi) }
	pictures := func(n int) string {
		return toChat("", says("user", strings.Repeat(`{"type":"image_url","image_url":{"url":"data:image/png;base64,`+dot+`"}},`, n)+text))
	}
	long := swap(hi, `"hi"`, `"`+strings.Repeat("long ", 2000)+`"`)
	for _, c := range []struct{ dialect, body, want string }{
		{"mistral", loop, ""},
		{"mistral", swap(loop, "shortid01", "call_1"), "not valid"},
		{"mistral", swap(loop, `"2"}`, `"2"},`+hi), "after role 'tool'"},
		{"mistral", toChat(`"stream_options":{"include_usage":true},`, hi), "Extra inputs"},
		{"mistral", toChat(`"temperature":1.6,`, hi), "temperature"},
		{"mistral", with(`"reasoning":"r"`), "unsupported"},
		{"mistral", pictures(9), "Too many"},
		{"groq", with(`"reasoning_content":"r"`), "unsupported"},
		{"groq", toChat(`"reasoning_effort":"max",`, hi), "reasoning_effort"},
		{"groq", toChat("", says("user", marked)), "cache_control"},
		{"groq", pictures(5), ""},
		{"groq", pictures(6), "Too many"},
		{"groq", swap(pictures(1), "image/png", "image/jpeg"), "does not match"},
		{"groq", swap(pictures(1), dot, "aGk="), "Could not process"},
		{"deepseek", loop, "passed back"},
		{"deepseek", swap(loop, `"tools"`, `"thinking":{"type":"disabled"},"tools"`), ""},
		{"deepseek", swap(loop, ChatModel, "deepseek-chat"), "Model Not Exist"},
		{"fireworks", with(`"reasoning_details":[]`), "unsupported"},
		{"together", toChat(`"plugins":[],`, hi), "Extra inputs"},
		{"openrouter", with(`"reasoning_details":[{"type":"reasoning.text","format":"anthropic-claude-v1","text":"r"}]`), "Invalid `signature`"},
		{"openrouter", with(`"reasoning_details":[{"type":"reasoning.encrypted","format":"google-gemini-v1","data":"r"}]`), "another model's"},
		{"openrouter", toChat("", says("user", marked, marked, marked, marked, marked)), "maximum of 4"},
		{"openrouter", toChat("", long), ""},
		{"openrouter", toChat(`"plugins":[{"id":"context-compression","enabled":false}],`, long), "maximum context length"},
	} {
		s := New(t)
		s.Configure(Options{Window: 2000})
		for _, d := range dialects {
			if d.name == c.dialect {
				expect(t, s, "/"+d.name+chatPath, swap(c.body, ChatModel, d.usual), c.want)
			}
		}
	}
}

func TestOllamaRules(t *testing.T) {
	long := swap(hi, `"hi"`, `"`+strings.Repeat("long ", 4000)+`"`)
	for _, c := range []struct {
		body, want string
		options    Options
	}{
		{body: toChat("", long, hello, hi)},
		{body: toChat(`"truncate":false,`, long, hello, hi), want: "exceeds the context length"},
		{body: toChat(`"truncate":false,"options":{"num_ctx":8192},`, long, hello, hi)},
		{toChat(`"truncate":false,`, long, hello, hi), "", Options{OllamaVersion: "0.12.5"}},
		{body: toChat(`"think":true,`, hi), want: "does not support thinking"},
		{toChat(`"think":"none",`, hi), "invalid think", Options{Thinking: true}},
		{toChat(chatTools, hi), "does not support tools", Options{NoTools: true}},
		{body: toChat(swap(chatTools, `"object"`, `"object","properties":{"a":true}`), hi), want: "cannot unmarshal bool"},
		{body: toChat(chatTools, hi, swap(chatUse, `"type":"function",`, ""), chatTool1), want: "cannot unmarshal string"},
	} {
		s := New(t)
		s.Configure(c.options)
		expect(t, s, "/api/chat", swap(c.body, ChatModel, OllamaModel), c.want)
	}
}
