package double

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

const (
	messagesPath = "/v1/messages"
	chatPath     = "/v1/chat/completions"

	hi     = `{"role":"user","content":"hi"}`
	hello  = `{"role":"assistant","content":"hello"}`
	marked = `{"type":"text","text":"a","cache_control":{"type":"ephemeral"}}`
	use    = `{"type":"tool_use","id":"t1","name":"add","input":{}}`
	result = `{"type":"tool_result","tool_use_id":"t1","content":"2"}`
	text   = `{"type":"text","text":"words"}`
	tools  = `"tools":[{"name":"add","input_schema":{"type":"object"}}],`
	thinks = `"thinking":{"type":"adaptive","display":"summarized"},`

	chatTools = `"tools":[{"type":"function","function":{"name":"add","parameters":{"type":"object"}}}],`
	chatUse   = `{"role":"assistant","content":null,"tool_calls":[{"id":"t1","type":"function","function":{"name":"add","arguments":"{}"}}]}`
	chatTool1 = `{"role":"tool","tool_call_id":"t1","content":"2"}`
)

func says(role string, blocks ...string) string {
	return fmt.Sprintf(`{"role":%q,"content":[%s]}`, role, strings.Join(blocks, ","))
}

func toClaude(extra string, messages ...string) string {
	return fmt.Sprintf(`{"model":%q,"max_tokens":2000,"stream":true,%s"messages":[%s]}`, ClaudeModel, extra, strings.Join(messages, ","))
}

func toChat(extra string, messages ...string) string {
	return fmt.Sprintf(`{"model":%q,"stream":true,%s"messages":[%s]}`, ChatModel, extra, strings.Join(messages, ","))
}

func swap(s, old, with string) string { return strings.ReplaceAll(s, old, with) }

func open(t *testing.T, s *Server, path, body string, without ...string) *http.Response {
	t.Helper()
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+path, strings.NewReader(body))
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "X-Api-Key": {Key}, "Anthropic-Version": {"2026-10-21"}, "Authorization": {"Bearer " + Key},
		"X-Goog-Api-Key": {Key},
	}
	for _, names := range without {
		for name := range strings.FieldsSeq(names) {
			req.Header.Del(name)
		}
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	return resp
}

func post(t *testing.T, s *Server, path, body string, without ...string) (int, string) {
	t.Helper()
	resp := open(t, s, path, body, without...)
	defer resp.Body.Close()
	answer, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, string(answer)
}

// expect sends a request that must be refused with the words in want, or accepted if want is empty.
func expect(t *testing.T, s *Server, path, body, want string, without ...string) {
	t.Helper()
	status, answer := post(t, s, path, body, without...)
	refused := s.Last().Refused
	if (status == http.StatusOK) != (want == "") || (refused == "") != (want == "") || !strings.Contains(refused, want) {
		t.Errorf("got %d %q, want a refusal with %q\n%s\n%s", status, refused, want, body, answer)
	}
}

func TestMessagesRules(t *testing.T) {
	loop := toClaude(tools, hi, says("assistant", text, use), says("user", result, text))
	for name, c := range map[string]struct{ body, want, without string }{
		"a tool loop":               {body: loop},
		"same roles merge":          {body: toClaude(tools, hi, hi, says("assistant", use), says("user", result), hi)},
		"four markers":              {body: toClaude("", says("user", marked, marked, marked, marked))},
		"a surrogate pair":          {body: swap(loop, "words", `\ud83d\ude00 \\ud800`)},
		"no key":                    {loop, "invalid x-api-key", "X-Api-Key Authorization"},
		"no version":                {loop, "anthropic-version", "Anthropic-Version"},
		"no content type":           {loop, "Content-Type", "Content-Type"},
		"unknown model":             {body: swap(loop, ClaudeModel, "claude-2"), want: "model: claude-2"},
		"no max_tokens":             {body: swap(loop, `"max_tokens":2000,`, ""), want: "max_tokens"},
		"temperature":               {body: toClaude(`"temperature":1,`, hi), want: "temperature"},
		"top_k":                     {body: toClaude(`"top_k":1,`, hi), want: "top_k"},
		"unknown field":             {body: toClaude(`"seed":1,`, hi), want: `unknown field "seed"`},
		"unknown block field":       {body: swap(loop, `"text":"words"`, `"text":"w","card":1`), want: `unknown field "card"`},
		"another block's field":     {body: swap(loop, `"text":"words"`, `"text":"w","id":"a"`), want: "Extra inputs"},
		"trailing bytes":            {body: loop + "}", want: "not valid"},
		"not UTF-8":                 {body: swap(loop, "words", "\xff"), want: "UTF-8"},
		"lone surrogate":            {body: swap(loop, "words", `\ud800`), want: "surrogate"},
		"budget on a new model":     {body: toClaude(`"thinking":{"type":"enabled","budget_tokens":1024},`, hi), want: "thinking.type"},
		"budget too large":          {body: swap(toClaude(`"thinking":{"type":"enabled","budget_tokens":2000},`, hi), ClaudeModel, "claude-haiku-4-5"), want: "budget_tokens"},
		"no messages":               {body: toClaude(""), want: "first message"},
		"assistant first":           {body: toClaude("", hello, hi), want: "first message"},
		"prefill":                   {body: toClaude("", hi, hello), want: "prefill"},
		"system role":               {body: toClaude("", says("system", text), hi), want: "must follow a 'user'"},
		"a system message last":     {body: toClaude("", hi, says("system", text))},
		"a user after a system":     {body: toClaude("", hi, says("system", text), hi), want: "precede an 'assistant'"},
		"a beta's field without it": {body: toClaude(`"context_management":{},`, hi), want: "context_management"},
		"a scope without its beta":  {body: toClaude("", says("user", swap(marked, `"ephemeral"`, `"ephemeral","scope":"global"`))), want: "scope: Extra inputs"},
		"a choice of no tool":       {body: toClaude(tools+`"tool_choice":{"type":"tool","name":"sub"},`, hi), want: "not found in provided tools"},
		"empty content":             {body: toClaude("", says("user")), want: "non-empty content"},
		"empty text":                {body: swap(loop, "words", ""), want: "non-whitespace"},
		"blank text":                {body: swap(loop, "words", ` \n`), want: "non-whitespace"},
		"blank system":              {body: toClaude(`"system":" ",`, hi), want: "non-whitespace"},
		"unanswered call":           {body: toClaude(tools, hi, says("assistant", use), hi), want: "without `tool_result`"},
		"one of two answered":       {body: toClaude(tools, hi, says("assistant", use, swap(use, "t1", "t2")), says("user", result)), want: "[t2]"},
		"text after a call":         {body: toClaude(tools, hi, says("assistant", use, text), says("user", result)), want: "without `tool_result`"},
		"text before a result":      {body: toClaude(tools, hi, says("assistant", use), says("user", text, result)), want: "without `tool_result`"},
		"orphan result":             {body: toClaude(tools, says("user", result)), want: "unexpected `tool_use_id`"},
		"answered twice":            {body: toClaude(tools, hi, says("assistant", use), says("user", result, result)), want: "unexpected `tool_use_id`"},
		"duplicate id":              {body: toClaude(tools, hi, says("assistant", use), says("user", result), says("assistant", use), says("user", result)), want: "unique"},
		"malformed id":              {body: swap(loop, "t1", "functions.add:0"), want: "tool_use.id"},
		"malformed call name":       {body: swap(loop, `"name":"add","input"`, `"name":"a b","input"`), want: "tool_use.name"},
		"input is missing":          {body: swap(loop, `,"input":{}`, ""), want: "tool_use.input"},
		"call from the user":        {body: toClaude(tools, says("user", use)), want: "not allowed"},
		"calls but no tools":        {body: swap(loop, tools, ""), want: "must define tools"},
		"empty failure":             {body: swap(loop, `"content":"2"`, `"content":"","is_error":true`), want: "is_error"},
		"malformed tool name":       {body: toClaude(swap(tools, "add", "a.b"), hi), want: "tools.0.name"},
		"schema without a type":     {body: toClaude(swap(tools, `"type":"object"`, ""), hi), want: "input_schema"},
		"five markers":              {body: toClaude(`"cache_control":{"type":"ephemeral"},`, says("user", marked, marked, marked, marked)), want: "Found 5"},
		"marker on thinking":        {body: toClaude("", hi, says("assistant", `{"type":"thinking","thinking":"a","signature":"b","cache_control":{"type":"ephemeral"}}`, text), hi), want: "cannot be set on a thinking"},
		"made-up signature":         {body: toClaude("", hi, says("assistant", `{"type":"thinking","thinking":"a","signature":"b"}`, text), hi), want: "Invalid `signature`"},
		"longer than the window":    {body: swap(loop, "words", strings.Repeat("long ", 500)), want: "prompt is too long"},
	} {
		t.Run(name, func(t *testing.T) {
			s := New(t)
			s.Configure(Options{Window: 500})
			expect(t, s, messagesPath, c.body, c.want, c.without)
		})
	}
}

func TestSignatures(t *testing.T) {
	s := New(t)
	s.Respond(func(Seen) Reply { return Reply{Reasoning: "hmm", Text: "words"} })
	think := func(messages ...string) string {
		_, answer := post(t, s, messagesPath, toClaude(thinks, messages...))
		signature := regexp.MustCompile(`"signature":("[^"]+")`).FindStringSubmatch(answer)[1]
		return says("assistant", `{"type":"thinking","thinking":"hmm","signature":`+signature+`}`, text)
	}
	bare := says("assistant", text)
	a := think(hi)
	b := think(hi, a, hi)
	c := think(hi, a, hi, b, hi)
	afterGap := think(hi, bare, hi)

	const stale, modified = "different conversation", "cannot be modified"
	for name, c := range map[string]struct{ body, want string }{
		"all":                  {toClaude("", hi, a, hi, b, hi, c, hi), ""},
		"oldest left out":      {toClaude("", hi, bare, hi, b, hi, c, hi), ""},
		"newest left out":      {toClaude("", hi, a, hi, b, hi, bare, hi), ""},
		"a marker is exempt":   {toClaude("", says("user", swap(marked, `"a"`, `"hi"`)), a, hi), ""},
		"so is a billing line": {toClaude(`"system":"x-anthropic-billing-header: cch=1;",`, hi, a, hi), ""},
		"middle left out":      {toClaude("", hi, a, hi, bare, hi, c, hi), stale},
		"put back later":       {toClaude("", hi, a, hi, afterGap, hi), stale},
		"system changed":       {toClaude(`"system":"new",`, hi, a, hi), stale},
		"tools changed":        {toClaude(tools, hi, a, hi), stale},
		"earlier text changed": {toClaude("", swap(hi, "hi", "ho"), a, hi), stale},
		"thinking changed":     {toClaude("", hi, swap(a, `"hmm"`, `"aha"`), hi), modified},
		"its turn changed":     {toClaude("", hi, swap(a, `"words"`, `"other"`), hi), modified},
	} {
		t.Run(name, func(t *testing.T) { expect(t, s, messagesPath, c.body, c.want) })
	}
}

func TestChatRules(t *testing.T) {
	loop := toChat(chatTools, hi, chatUse, chatTool1)
	reasoned := toChat("", hi, `{"role":"assistant","content":"a","reasoning_content":""}`, hi)
	for name, c := range map[string]struct {
		body, want string
		options    Options
	}{
		"a tool loop":         {body: loop},
		"user after tool":     {body: toChat(chatTools, hi, chatUse, chatTool1, hi)},
		"unknown model":       {body: swap(loop, ChatModel, "other"), want: "does not exist"},
		"unknown field":       {body: toChat(`"cache":1,`, hi), want: "unknown field"},
		"llama's own field":   {body: toChat(`"thinking_budget_tokens":1,`, hi), want: "Unrecognized"},
		"empty tools":         {body: toChat(`"tools":[],`, hi), want: "empty array"},
		"logprobs with tools": {body: toChat(chatTools+`"logprobs":true,`, hi), want: "logprobs"},
		"assistant first":     {body: toChat("", hello, hi), want: "first message"},
		"prefill":             {body: toChat("", hi, hello), want: "prefill"},
		"two users in a row":  {body: toChat("", hi, hi), want: "alternate"},
		"late system":         {body: toChat("", hi, swap(hi, "user", "system"), hi), want: "beginning"},
		"blank text":          {body: toChat("", swap(hi, `"hi"`, `" "`)), want: "must not be empty"},
		"unanswered call":     {body: toChat(chatTools, hi, chatUse, hi), want: "must be followed"},
		"orphan result":       {body: toChat(chatTools, hi, chatTool1), want: "must be a response"},
		"duplicate id":        {body: toChat(chatTools, hi, chatUse, chatTool1, chatUse, chatTool1), want: "duplicate"},
		"long id":             {body: swap(loop, "t1", strings.Repeat("t", 41)), want: "not valid"},
		"broken arguments":    {body: swap(loop, `"{}"`, `"{"`), want: "parse"},
		"calls but no tools":  {body: swap(loop, chatTools, ""), want: "must define tools"},
		"id is not short":     {loop, "not valid", Options{ShortIDs: true}},
		"reasoning refused":   {reasoned, "unsupported", Options{RefuseReasoning: true}},
		"reasoning demanded":  {loop, "passed back", Options{NeedReasoning: true}},
		"overflow":            {loop, "maximum context length", Options{Window: 10}},
		"llama overflow":      {loop, "exceeds the available", Options{Window: 10, Llama: true}},
	} {
		t.Run(name, func(t *testing.T) {
			s := New(t)
			s.Configure(c.options)
			expect(t, s, chatPath, c.body, c.want)
		})
	}
	expect(t, New(t), chatPath, loop, "Incorrect API key", "Authorization")
}

func TestARefusalLeavesTheQueue(t *testing.T) {
	s := New(t)
	s.Queue(Reply{Text: "queued"})
	post(t, s, chatPath, toChat(""))
	for _, want := range []string{"queued", "Hello "} {
		if _, answer := post(t, s, chatPath, toChat("", hi)); !strings.Contains(answer, want) {
			t.Errorf("want %q in %s", want, answer)
		}
	}
}

func TestHold(t *testing.T) {
	s := New(t)
	s.Queue(Reply{Text: "first second", Hold: true}, Reply{Text: "first second", Hold: true})
	for n, hangUp := range []bool{false, true} {
		resp := open(t, s, chatPath, toChat("", hi))
		lines := bufio.NewScanner(resp.Body)
		for lines.Scan() && !strings.Contains(lines.Text(), "first") {
		}
		s.WaitHeld(t)
		if s.Last().Done {
			t.Fatal("a held reply ended")
		}
		if !hangUp {
			s.Release()
			for lines.Scan() {
			}
		}
		resp.Body.Close()
		if seen := s.WaitDone(t, n+1); seen.HungUp != hangUp {
			t.Errorf("HungUp = %v, want %v", seen.HungUp, hangUp)
		}
	}
}

func TestWeather(t *testing.T) {
	s := New(t)
	get := func(path string) (status int, body map[string]json.RawMessage) {
		resp, err := http.Get(s.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		if err := json.NewDecoder(resp.Body).Decode(&body); err != nil {
			t.Fatal(err)
		}
		return resp.StatusCode, body
	}
	if _, body := get("/v1/search?name=tokyo"); !strings.Contains(string(body["results"]), "Japan") {
		t.Errorf("Tokyo: %s", body)
	}
	if _, body := get("/v1/search?name=Atlantis"); body["results"] != nil {
		t.Errorf("Atlantis: %s", body)
	}
	if _, body := get("/v1/forecast?latitude=35.7&longitude=139.7&current=temperature_2m"); !strings.Contains(string(body["current"]), `"temperature_2m":22`) {
		t.Errorf("forecast: %s", body)
	}
	for _, query := range []string{"latitude=99&longitude=0", "latitude=0&longitude=0&current=mood"} {
		if status, _ := get("/v1/forecast?" + query); status != http.StatusBadRequest {
			t.Errorf("%s: %d", query, status)
		}
	}
}
