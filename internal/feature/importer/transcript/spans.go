package transcript

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/tidwall/gjson"

	"glassbox/internal/core/foreign"
)

func isSpans(first gjson.Result) bool {
	return has(first, "resourceSpans") || has(first, "resource_spans") || has(first, "batches")
}

// spanLists are where OTLP keeps spans, in today's names, older ones and Tempo's.
var spanLists = []string{
	".resourceSpans[].scopeSpans[].spans[]", ".resourceSpans[].instrumentationLibrarySpans[].spans[]", ".resource_spans[].scope_spans[].spans[]",
	".batches[].scopeSpans[].spans[]", ".batches[].instrumentationLibrarySpans[].spans[]",
}

// attributes are a span's, or those under one prefix.
type attributes map[string]gjson.Result

// plain gives the JSON of one of OTLP's values.
func plain(value gjson.Result, depth int) string {
	var items []string
	switch list, object := firstOf(value, "arrayValue", "array_value"), firstOf(value, "kvlistValue", "kvlist_value"); {
	case depth > 32:
		return "null"
	case list.Exists():
		for _, item := range list.Get("values").Array() {
			items = append(items, plain(item, depth+1))
		}
		return listOf(items)
	case object.Exists():
		for _, item := range object.Get("values").Array() {
			items = append(items, quote(item.Get("key").Str)+":"+plain(item.Get("value"), depth+1))
		}
		return "{" + strings.Join(items, ",") + "}"
	}
	if whole := firstOf(value, "intValue", "int_value"); whole.Exists() {
		return strconv.FormatInt(whole.Int(), 10)
	}
	return cmp.Or(value.Get("*").Raw, "null")
}

func attributesOf(span gjson.Result) attributes {
	all := attributes{}
	for _, holder := range append(span.Get("events").Array(), span) {
		for _, a := range holder.Get("attributes").Array() {
			all[a.Get("key").Str] = gjson.Parse(plain(a.Get("value"), 0))
		}
	}
	return all
}

func (a attributes) get(names ...string) gjson.Result {
	for _, name := range names {
		if a[name].Type != gjson.Null {
			return a[name]
		}
	}
	return gjson.Result{}
}

// list gathers what was flattened as prefix.N.name, in the order of N.
func (a attributes) list(prefix string) (items []attributes) {
	numbered := map[int]attributes{}
	for name, value := range a {
		rest, under := strings.CutPrefix(name, prefix+".")
		number, inner, _ := strings.Cut(rest, ".")
		if n, err := strconv.Atoi(number); under && err == nil {
			if numbered[n] == nil {
				numbered[n] = attributes{}
			}
			numbered[n][strings.TrimPrefix(inner, "message.")] = value
		}
	}
	for _, n := range slices.Sorted(maps.Keys(numbered)) {
		items = append(items, numbered[n])
	}
	return items
}

// spanMessage is one in any of the conventions.
type spanMessage struct {
	role   string
	blocks []block
}

func readSpans(r *reading) error {
	l := &callLog{reading: r, answered: map[string]*Call{}}
	// A library's span for a call may hold the client's for the same call. Only that one counts.
	parentOf, ids, empty := map[string]string{}, map[*logged]string{}, map[string]bool{}
	err := r.each(spanLists, func(path string, span gjson.Result) {
		if !slices.Contains(spanLists, path) {
			return
		}
		a, trace := attributesOf(span), firstOf(span, "traceId", "trace_id").Str
		if !a.isCall() {
			return
		}
		id, parent := trace+"/"+firstOf(span, "spanId", "span_id").Str, trace+"/"+firstOf(span, "parentSpanId", "parent_span_id").Str
		call := l.span(a)
		if parentOf[id] = parent; call == nil {
			empty[id] = true
			return
		}
		call.timed(timeOf(firstOf(span, "startTimeUnixNano", "start_time_unix_nano")), timeOf(firstOf(span, "endTimeUnixNano", "end_time_unix_nano")))
		if code := span.Get("status.code").String(); code == "2" || code == "STATUS_CODE_ERROR" {
			call.Error = cmp.Or(kept(span.Get("status.message")), "The call failed.")
		}
		call.thread, ids[call] = kept(a.get("gen_ai.conversation.id", "session.id")), id
		l.keep(call)
	})
	parents, seen := map[string]bool{}, map[string]bool{}
	for _, id := range ids {
		for id = parentOf[id]; id != "" && !strings.HasSuffix(id, "/") && !parents[id]; id = parentOf[id] {
			parents[id] = true
		}
	}
	l.calls = slices.DeleteFunc(l.calls, func(call *logged) bool {
		id := ids[call]
		repeated := seen[id] && !strings.HasSuffix(id, "/")
		seen[id] = true
		return parents[id] || repeated
	})
	maps.DeleteFunc(empty, func(id string, _ bool) bool { return parents[id] })
	if len(empty) > 0 {
		r.note("Skipped " + english.Plural(len(empty), "model call", "") + " with no messages. Instrumentation leaves those out until it is told to capture content.")
	}
	slices.SortStableFunc(l.calls, func(a, b *logged) int { return cmp.Compare(a.At, b.At) })
	l.group()
	return err
}

func (a attributes) isCall() bool {
	if kind := a["openinference.span.kind"].Str; kind != "" {
		return kind == "LLM"
	} else if operation := a.get("gen_ai.operation.name", "llm.request.type").Str; operation != "" {
		return slices.Contains([]string{"chat", "text_completion", "completion", "generate_content"}, operation)
	}
	return a.get("gen_ai.request.model", "gen_ai.input.messages").Exists()
}

// span gives nil for a call that has no messages.
func (l *callLog) span(a attributes) *logged {
	call := l.wholeRequest(a)
	if call == nil {
		call = l.spanMessages(a)
	}
	if call != nil {
		call.Usage = usageOf(
			count(a.get("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt")),
			count(a.get("gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens", "llm.token_count.prompt_details.cache_read")),
			count(a.get("gen_ai.usage.cache_creation.input_tokens", "gen_ai.usage.cache_creation_input_tokens", "llm.token_count.prompt_details.cache_write")),
			count(a.get("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion")), a.get("llm.cost.total", "gen_ai.usage.cost"))
	}
	return call
}

// wholeRequest reads OpenInference's input and output, where those are the provider's own.
func (l *callLog) wholeRequest(a attributes) *logged {
	body, found := requestIn(a["input.value"])
	if format, ok := foreign.Detect([]byte(body.Raw)); !found || !ok || !has(body, "model") {
		return nil
	} else if r, err := foreign.Read(format, []byte(body.Raw)); err != nil || r.Flaw != nil {
		return nil
	}
	if call := l.request(body.Raw); call != nil && (l.answer(call.Call, a["output.value"]) || len(a.list("llm.output_messages")) == 0) {
		return call
	}
	return nil
}

func (l *callLog) spanMessages(a attributes) *logged {
	input, output := a.messages("gen_ai.input.messages", "gen_ai.prompt", "llm.input_messages"), a.messages("gen_ai.output.messages", "gen_ai.completion", "llm.output_messages")
	if len(input) == 0 {
		return nil
	}
	system := genAIBlocks(parsed(a["gen_ai.system_instructions"]))
	for ; len(input) > 0 && (input[0].role == "system" || input[0].role == "developer"); input = input[1:] {
		system = append(system, input[0].blocks...)
	}
	var b briefing
	for _, text := range system {
		b.instructions = strings.TrimPrefix(b.instructions+"\n\n"+text.text, "\n\n")
	}
	for _, def := range parsed(a["gen_ai.tool.definitions"]).Array() {
		b.addTool(def)
	}
	for _, def := range a.list("llm.tools") {
		b.addTool(def["tool.json_schema"])
	}
	for _, def := range a.list("llm.request.functions") {
		b.addTool(gjson.Parse(fmt.Sprintf(`{"name":%s,"description":%s,"parameters":%s}`, quote(def["name"].Str), quote(def["description"].Str), quote(textOf(def.get("parameters", "input_schema", "arguments"))))))
	}
	var d dialogue
	for _, m := range input {
		role := "user"
		if m.role == "assistant" || m.role == "model" {
			role = "assistant"
		}
		if d = l.say(d, 0, role, m.blocks...); slices.ContainsFunc(m.blocks, func(b block) bool { return b.text == "__REDACTED__" }) {
			l.note("Some messages read __REDACTED__, because the instrumentation was told to hide them.")
		}
	}
	call := l.ask(d, &b, a.get("gen_ai.request.model", "llm.model_name", "gen_ai.response.model").Str)
	if len(output) > 0 {
		l.reading.answer(call, output[0].blocks)
	}
	return &logged{Call: call, instructions: l.text(b.instructions)}
}

// messages reads a list in GenAI's form, or one that was flattened under one of the prefixes.
func (a attributes) messages(name string, prefixes ...string) (messages []spanMessage) {
	if whole := parsed(a[name]); whole.IsArray() {
		for _, m := range whole.Array() {
			messages = append(messages, spanMessage{m.Get("role").Str, genAIBlocks(firstOf(m, "parts", "content"))})
		}
		return messages
	}
	for _, prefix := range prefixes {
		for _, m := range a.list(prefix) {
			messages = append(messages, spanMessage{m["role"].Str, m.flatBlocks()})
		}
		if len(messages) > 0 {
			break
		}
	}
	return messages
}

func genAIBlocks(parts gjson.Result) (blocks []block) {
	for _, part := range blocksOf(parts) {
		switch id, text := part.Get("id").Str, firstOf(part, "content", "text"); part.Get("type").Str {
		case "text":
			blocks = append(blocks, said(textOf(text)))
		case "reasoning":
			blocks = append(blocks, block{kind: thought, text: textOf(text)})
		case "tool_call":
			blocks = append(blocks, block{kind: toolCall, id: id, name: part.Get("name").Str, text: textOf(part.Get("arguments"))})
		case "tool_call_response":
			blocks = append(blocks, block{kind: toolResult, id: id, inner: []block{said(textOf(firstOf(part, "response", "result")))}})
		case "blob":
			blocks = append(blocks, pointer("data:"+part.Get("mime_type").Str+";base64,"+text.Str))
		case "uri":
			blocks = append(blocks, pointer(part.Get("uri").Str))
		default:
			blocks = append(blocks, said(textOf(part)))
		}
	}
	return blocks
}

func (a attributes) flatBlocks() []block {
	blocks := []block{said(textOf(a["content"]))}
	for _, part := range a.list("contents") {
		switch text := part["message_content.text"].Str; part["message_content.type"].Str {
		case "reasoning":
			blocks = append(blocks, block{kind: thought, text: text})
		case "image":
			blocks = append(blocks, pointer(part["message_content.image.image.url"].Str))
		default:
			blocks = append(blocks, said(text))
		}
	}
	if id := a["tool_call_id"].Str; id != "" {
		return []block{{kind: toolResult, id: id, inner: slices.DeleteFunc(blocks, block.isBlank)}}
	}
	for _, call := range a.list("tool_calls") {
		blocks = append(blocks, block{
			kind: toolCall, id: call.get("id", "tool_call.id").Str, name: call.get("name", "tool_call.function.name").Str, text: textOf(call.get("arguments", "tool_call.function.arguments")),
		})
	}
	return blocks
}
