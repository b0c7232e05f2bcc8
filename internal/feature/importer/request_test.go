package importer_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func utf16File(text string) (file []byte) {
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		file = binary.LittleEndian.AppendUint16(file, unit)
	}
	return file
}

func TestEachFormatBecomesTheSameSessionReadyToStep(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{})
	for name, want := range map[string]struct {
		source, model string
		notes         []string
	}{
		"messages":  {"Anthropic Messages", rig.Claude, nil},
		"chat":      {"OpenAI Chat Completions", rig.Claude, []string{`"llama-3.1-8b", which is not set up`, "not carried over: response_format."}},
		"responses": {"OpenAI Responses", rig.Models[1], []string{"previous_response_id"}},
		"gemini":    {"Gemini", rig.Claude, []string{"does not name its model", "not carried over: generationConfig, safetySettings."}},
	} {
		c := open(t, r, read(t, name+".json"))
		rig.Equal(t, c.Context(), []string{
			"document: Leave at nine.", "document: A picture, 2 × 1 pixels", "user: It's sunny in São Paulo, isn't it?",
			"reasoning: I should look.", `tool-call: {"city":"São Paulo"}`, "tool-result: Rain",
		})
		s := c.State
		rig.Equal(t, []any{s.Instructions, s.EnabledTools[0], s.Tuning.MaxOutput, len(s.Origin.Notes)}, []any{"You plan trips.\n\nBe brief.", "get_weather", 2000, len(want.notes)})
		rig.Equal(t, []string{s.Origin.Source, s.SelectedModel, s.Next.Action}, []string{want.source, want.model, "model"})
		for _, note := range want.notes {
			rig.Holds(t, strings.Join(s.Origin.Notes, "\n"), note, true)
		}

		// A model of another format is sent the cards. The tool has a built-in one's name, and is still the person's to answer.
		c.Do(engine.SettingsUpdate{SelectedModel: new("ollama/" + double.OllamaModel)})
		r.Double.Queue(double.Reply{Calls: []double.Call{{Name: "get_weather", Args: `{"city":"Oslo"}`}}})
		step := c.Step()
		rig.Equal(t, step.Status, "done")
		rig.Holds(t, r.Double.Last().Body, "The forecast.", true)
		rig.Holds(t, r.Double.Last().Body, "Leave at nine.", true)
		c.Do(engine.ToolAnswer{CallID: step.ToolCalls[0].CardID, Result: new(wire.Text("Snow"))})
		rig.Equal(t, c.Step().ToolResults[0].Result, "Snow")
		rig.Equal(t, open(t, r, encode(t, c.Session.Export())).Context(), c.Context())
	}
}

func TestAnImportedRequestIsSentAsItCame(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{})
	const gemini = `{"contents": [{"role": "user", "parts": [{"text": "Hi"}]}], "generationConfig": {"responseMimeType": "application/json"}}`
	for name, c := range map[string]struct{ body, file string }{
		"Codex": {body: `{"model": "gpt-6.2-sol", "instructions": "Be brief.", "input": [{"role": "user", "content": "Hi"}],
			"tools": [{"type": "custom", "name": "apply_patch", "description": "Edits.", "format": {"type": "grammar", "syntax": "lark", "definition": "start: /.+/"}},
				{"type": "web_search"}, {"type": "function", "name": "shell", "strict": false, "parameters": {"type": "object"}}],
			"tool_choice": "required", "parallel_tool_calls": false, "reasoning": {"effort": "low", "summary": "auto"}, "text": {"verbosity": "low"},
			"store": false, "stream": true, "include": ["reasoning.encrypted_content"], "prompt_cache_key": "k"}`},
		"Claude, with no thinking or stream": {body: `{"model": "claude-sonnet-5-5", "max_tokens": 500, "stop_sequences": ["."], "messages": [{"role": "user", "content": "Hi"}]}`},
		"Gemini":                             {gemini, "curl http://127.0.0.1/v1beta/models/" + double.GeminiModel + ":generateContent -d '" + gemini + "'"},
	} {
		t.Log(name)
		session := open(t, r, []byte(cmp.Or(c.file, c.body)))
		r.Double.Queue(double.Reply{Reasoning: "Hm.", Text: "Hello."})
		step := session.Step()
		rig.Equal(t, []any{step.Status, len(step.Repairs), len(session.State.Origin.Notes), string(r.Double.Last().Body)}, []any{"done", 0, 0, c.body})

		// It stays the base as the conversation goes on.
		session.Say("More")
		rig.Equal(t, session.Step().Status, "done")
		before, after, _ := strings.Cut(c.body, `"Hi"`)
		for _, kept := range []string{before, "Hello.", "More", after[strings.LastIndex(after[:strings.Index(after+`"`, `"`)], "]"):]} {
			rig.Holds(t, r.Double.Last().Body, kept, true)
		}
	}
}

func TestAnImportedRequestKeepsItsTools(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{})
	tools := `{"name": "files.read", "parameters": {"type": "object", "properties": {"any": true}}}, {"name": "files_read"}`
	for i := range 200 {
		tools += fmt.Sprintf(`, {"name": "t%d"}`, i)
	}
	body := `{"contents": [{"role": "user", "parts": [{"text": "Hi"}]}], "tools": [{"functionDeclarations": [` + tools + `]}]}`
	c := open(t, r, []byte("curl http://127.0.0.1/v1beta/models/"+double.GeminiModel+":generateContent -d '"+body+"'"))
	rig.Equal(t, []any{len(c.State.EnabledTools), len(c.State.Origin.Notes)}, []any{202, 0})
	c.Step()
	rig.Equal(t, string(r.Double.Last().Body), body)
	rig.Equal(t, open(t, r, encode(t, c.Session.Export())).State.EnabledTools, c.State.EnabledTools)

	// A model of another format knows the tool by a plain name, and the session by its own.
	c.Do(engine.SettingsUpdate{SelectedModel: new(rig.Claude)})
	c.Say("Read it")
	r.Double.Queue(double.Reply{Calls: []double.Call{{Name: "files_read_2", Args: `{}`}}})
	step := c.Step()
	rig.Equal(t, []string{step.Status, step.ToolCalls[0].ToolName}, []string{"done", "files.read"})
	rig.Holds(t, encode(t, step.Repairs), "sent as files_read_2", true)
	c.Do(engine.ToolAnswer{CallID: step.ToolCalls[0].CardID, Result: new(wire.Text("Done"))})
	c.Step()
	rig.Equal(t, c.Step().Status, "done")
	rig.Equal(t, strings.Count(string(r.Double.Last().Body), `"name":"files_read_2"`), 2)
}

func TestAnImportedRequestIsNamedAfterWhatThePersonTyped(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{})
	for _, c := range [][]string{
		{"Fix it", "<system-reminder>\nBe good.\n</system-reminder>\n", "Fix it", "And then?"},
		{"Fix it", "<system-reminder>One</system-reminder>\n<system-reminder>Two</system-reminder>\nFix it"},
		{"Fix it", "# AGENTS.md instructions for /a\n\n<INSTRUCTIONS>\nUse tabs.\n</INSTRUCTIONS>", "<environment_context>\n<cwd>/a</cwd>\n</environment_context>", "Fix it"},
		{"Fix it", "<session_context>\nThis is the Gemini CLI.\n</session_context>", "Fix it"},
		{"<b>Why</b> bold?", "<b>Why</b> bold?"},
		{"<my-tag> is not closed", "<my-tag> is not closed", "Why?"},
		{"<user_query>Hi</user_query>", "<user_query>Hi</user_query>"},
	} {
		var messages []string
		for _, text := range c[1:] {
			messages = append(messages, `{"role": "user", "content": `+string(encode(t, text))+`}`)
		}
		rig.Equal(t, open(t, r, []byte(`{"messages": [`+strings.Join(messages, ",")+`]}`)).State.Title, c[0])
	}
}

func TestARequestOpensAsPeopleHaveIt(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{})
	const messages = `[{"role": "user", "content": "It's \"é\" 🙂\n{x}"}]`
	const body = `{"stream": true, "messages": ` + messages + `}`
	quoted := "'" + strings.ReplaceAll(body, "'", `'\''`) + "'"
	for name, file := range map[string]string{
		"UTF-16":            string(utf16File(body)),
		"a fence and prose": "Here's my {request}:\r\n```json\r\n" + body + "\r\n```\r\nWhy does it fail?",
		"only the messages": "```\n" + messages + "\n```",
		"a batch's line":    `{"custom_id": "1", "method": "POST", "body": ` + body + "}\n",
		"a JSON string":     string(encode(t, body)),
		"curl":              "curl http://127.0.0.1/v1/messages \\\n  -H \"x-api-key: ${KEY:-sk-secret}\" \\\n  -d " + quoted + " | jq",
		"curl from Windows": `curl --data-raw "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(body) + `"`,
		"a browser's curl":  "curl --data-raw $'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(body) + "'",
		"the lab's curl":    "printf '%s' " + quoted + " |\n  curl --data-binary @-",
		"a control code":    `printf '%s' '{'"$(printf '\011')"'"messages":' ` + "'" + strings.ReplaceAll(messages, "'", `'\''`) + "}' | curl --json @-",
		"a joined flag":     "```sh\n$ curl -sd" + quoted + "\n```",
		"a here-document":   "curl -d @- <<EOF\n" + body + "\nEOF",
		"a quoted one":      "curl --data=\"$(cat <<'EOF'\n" + body + "\nEOF\n)\"",
	} {
		t.Log(name)
		c := open(t, r, []byte(file))
		rig.Equal(t, c.Context(), []string{"user: It's \"é\" 🙂\n{x}"})
		rig.Holds(t, encode(t, c.Session.Export()), "sk-secret", false)
	}
}

func TestOddConversations(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{})
	c := open(t, r, []byte(`{"temperature": "0", "reasoning_effort": "low", "functions": [{"name": "files.read", "parameters": {}}], "messages": [
		{"role": "user", "content": "Go"},
		{"role": "assistant", "function_call": {"name": "files.read", "arguments": "{broken"}},
		{"role": "function", "name": "files.read", "content": [1, 2]},
		{"role": "assistant", "tool_calls": [{"id": "lost", "function": {"name": "files.read"}}]},
		{"role": "system", "content": "Hurry."},
		{"role": "user", "content": "Well?"},
		{"role": "assistant", "content": "", "tool_calls": [{"id": "open", "function": {"name": "files.read", "arguments": {"n": 12345678901234567890}}}]}
	]}`))
	rig.Equal(t, c.Context(), []string{"user: Go", "tool-call: {broken", "tool-result: [1,2]", "tool-call: {}", "reminder: Hurry.", "user: Well?", `tool-call: {"n":12345678901234567890}`})
	rig.Equal(t, []any{c.State.EnabledTools, *c.State.Tuning.Temperature, c.State.Tuning.Effort}, []any{[]string{"files.read"}, 0.0, "low"})
	// Only the call that nobody has answered or spoken after waits, on a fork too.
	c.Do(engine.BranchCreate{Name: "fork"})
	rig.Equal(t, c.State.Next.WaitingIDs, c.State.ContextIDs[6:])
	rig.Equal(t, open(t, r, []byte(`{"input": "Hello"}`)).Context(), []string{"user: Hello"})

	noModel := rig.New(t, rig.Options{Unset: []string{"OPENAI_API_KEY"}})
	rig.Equal(t, open(t, noModel, read(t, "responses.json")).State.SelectedModel, rig.Claude)
}

func TestAWrongRequestIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{})
	const hello = `{"messages": [{"role": "user", "content": "Hi"}]}`
	var tools []string
	for i := range 2049 {
		tools = append(tools, fmt.Sprintf(`{"name": "t%d"}`, i))
	}
	for _, c := range [][2]string{
		{" \n", "This is empty"},
		{"Dear teacher", "neither JSON nor a curl command"},
		{`client.messages.create(system="Be brief.", messages=[{"role": "user", "content": "Hi"}])`, "Python and JavaScript cannot be read"},
		{"{'messages': []}", "Python and JavaScript cannot be read"},
		{"{\n\"input\": \"caf\xe9\"}", "not in UTF-8: line 2"},
		{`curl -d '{"input": "'"$WORDS"'"}'`, "comes from a variable"},
		{`curl -d "$(cat body.json)"`, "comes from a variable"},
		{"curl localhost ^\r\n -d \"{}\"", "Windows cmd"},
		{"curl ^\"localhost^\" ^\n -d ^\"(", "Windows cmd"},
		{"curl -d @body.json", "import that file"},
		{"curl -d '" + hello + "'\ncurl -d '" + hello + "'", "one body, after -d, --data or --json, and has 2"},
		{"curl -d '" + hello, "that bash can read"},
		{"curl -d " + strings.Repeat("$(", 100_000), "nesting"},
		{"42", `no "messages"`},
		{"PK\x03\x04\x00\x00\x01\x02", "not text"},
		{"<!DOCTYPE html><p>{a: 1}", "a web page"},
		{`{"name": "x"}`, `no "messages"`},
		{`{"choices": [{"message": {}}]}`, "a model's reply"},
		{`{"candidates": []}`, "a model's reply"},
		{`{"contents": []}`, "holds nothing"},
		{`{"messages": []}`, "holds nothing"},
		{`{"messages": "Hi"}`, "messages must be a list"},
		{`{"messages": ["Hi"]}`, "messages[0] must be an object"},
		{`{"messages": [{"role": "wizard"}]}`, `messages[0] has the role "wizard"`},
		{`{"messages": [{"role": "user", "content": 5}]}`, "messages[0].content must be text"},
		{`{"messages": [{"role": "assistant", "tool_calls": [{}]}]}`, "tool_calls[0] has no name"},
		{`{"input": "Hi", "tools": [{"name": "a"}, {"name": "a"}]}`, "two tools are named a"},
		{`{"input": "Hi", "tools": [{"name": "a", "parameters": {"type": "string"}}]}`, "schema of a"},
		{"```\n" + hello + "\n" + hello + "\n```", "more than one JSON object"},
		{`{"input": "Hi", "tools": [` + strings.Join(tools, ",") + `]}`, "at most 2048 tools"},
		{hello + `, "a": 1}`, "more follows"},
		{hello[:len(hello)-2], "cut short"},
		{"Look:\n```\n{\n\"model\": \"m\"\n\"messages\": []}\n```", "broken on line 5"},
		{"{\n\"messages\": [...]}", `line 2, from "...]}" on`},
		{"{“messages”: []}", `from "“messages”`},
		{`{"messages": ` + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + "}", "max depth"},
	} {
		refuse(t, r, []byte(c[0]), c[1])
	}
}

func TestAnImportKeepsNoTokenOfAnMCPServer(t *testing.T) {
	r := apprig.New(t, rig.Options{})
	got := importOK(t, r, []byte(`{"model":"gpt-6.2-sol","input":"Hi.","tools":[{"type":"mcp","server_label":"files","authorization":"secret-one","headers":{"X-Key":"secret-two"}}]}`))
	rig.Holds(t, strings.Join(got.Notes, ""), "MCP servers were removed", true)
	rig.Equal(t, r.SQL(`SELECT count(*) FROM events WHERE data LIKE '%secret-%'`), 0)
}
