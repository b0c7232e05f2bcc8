package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

// Some files keep a conversation in a form of their own. Its requests are written in Anthropic's
// format for Claude, and for any other model as Chat Completions, which most servers take.

type blockKind int

const (
	words blockKind = iota
	thought
	toolCall
	toolResult
	picture
)

// block is a piece of a message.
type block struct {
	kind blockKind
	// text is words, a call's arguments, or a picture in base64. name is a tool's, or a picture's media type.
	text, id, name string
	failed         bool
	// inner is what a result holds.
	inner []block
}

func said(text string) block { return block{kind: words, text: text} }

// pointer stands for a picture or a file that the transcript does not hold.
func pointer(to string) block {
	if kind, data, ok := strings.Cut(strings.TrimPrefix(to, "data:"), ";base64,"); ok && strings.HasPrefix(kind, "image/") {
		return block{kind: picture, name: kind, text: data}
	}
	to, _, _ = strings.Cut(to, ";base64,")
	return said("[A file that the transcript only points to: " + to + "]")
}

// dialogue is one history in both formats.
type dialogue struct{ messages, chat *History }

// briefing is what stands ahead of a history.
type briefing struct {
	instructions string
	tools        []session.ToolDef
	// opens holds Call.Open for each format, once it has been written.
	opens map[foreign.Format]*Text
}

func quote(text string) string { return string(new(model.Body).Quote(text).Bytes()) }

func listOf(items []string) string { return "[" + strings.Join(items, ",") + "]" }

// textOf gives a string's text, and the JSON of any other value.
func textOf(value gjson.Result) string {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return value.Str
	}
	return value.Get("@ugly").Raw
}

func (b block) isBlank() bool { return b.kind <= thought && prompt.Blank(b.text) }

func asMessages(blocks []block) string {
	var items []string
	for _, b := range blocks {
		switch {
		case b.isBlank():
		case b.kind == words:
			items = append(items, `{"type":"text","text":`+quote(b.text)+`}`)
		case b.kind == thought:
			items = append(items, `{"type":"thinking","thinking":`+quote(b.text)+`,"signature":""}`)
		case b.kind == picture:
			items = append(items, `{"type":"image","source":{"type":"base64","media_type":`+quote(b.name)+`,"data":`+quote(b.text)+`}}`)
		case b.kind == toolCall:
			input := cmp.Or(b.text, "{}")
			if !prompt.IsObject(input) {
				input = `{"input":` + quote(input) + `}`
			}
			items = append(items, `{"type":"tool_use","id":`+quote(b.id)+`,"name":`+quote(b.name)+`,"input":`+input+`}`)
		case b.failed:
			items = append(items, `{"type":"tool_result","tool_use_id":`+quote(b.id)+`,"is_error":true,"content":`+asMessages(b.inner)+`}`)
		default:
			items = append(items, `{"type":"tool_result","tool_use_id":`+quote(b.id)+`,"content":`+asMessages(b.inner)+`}`)
		}
	}
	return listOf(items)
}

// asChat gives a message for each result, and then one for all else.
func asChat(role string, blocks []block) (messages []string) {
	var content, thoughts, calls []string
	for blocks = slices.Clone(blocks); len(blocks) > 0; blocks = blocks[1:] {
		switch b := blocks[0]; {
		case b.isBlank():
		case b.kind == words:
			content = append(content, `{"type":"text","text":`+quote(b.text)+`}`)
		case b.kind == thought:
			thoughts = append(thoughts, b.text)
		case b.kind == picture:
			content = append(content, `{"type":"image_url","image_url":{"url":`+quote("data:"+b.name+";base64,"+b.text)+`}}`)
		case b.kind == toolCall:
			calls = append(calls, `{"id":`+quote(b.id)+`,"type":"function","function":{"name":`+quote(b.name)+`,"arguments":`+quote(cmp.Or(b.text, "{}"))+`}}`)
		default:
			var texts []string
			for _, inner := range b.inner {
				if inner.kind == picture {
					blocks = append(blocks, inner)
				} else {
					texts = append(texts, inner.text)
				}
			}
			messages = append(messages, `{"role":"tool","tool_call_id":`+quote(b.id)+`,"content":`+quote(strings.Join(texts, "\n"))+`}`)
		}
	}
	message := `{"role":` + quote(role) + `,"content":`
	if len(content) == 0 {
		message += "null"
	} else if text := gjson.Get(content[0], "text"); len(content) == 1 && text.Exists() {
		message += text.Raw
	} else {
		message += listOf(content)
	}
	if len(thoughts) > 0 {
		message += `,"reasoning_content":` + quote(strings.Join(thoughts, "\n\n"))
	}
	if len(calls) > 0 {
		message += `,"tool_calls":` + listOf(calls)
	}
	if len(content)+len(thoughts)+len(calls) > 0 {
		messages = append(messages, message+"}")
	}
	return messages
}

// say adds a message of the "user" or the "assistant", unless it is empty.
func (r *reading) say(d dialogue, at int64, role string, blocks ...block) dialogue {
	if content := asMessages(blocks); content != "[]" {
		d.messages = r.add(d.messages, r.text(`{"role":`+quote(role)+`,"content":`+content+`}`), at)
	}
	for _, message := range asChat(role, blocks) {
		d.chat = r.add(d.chat, r.text(message), at)
	}
	for _, b := range blocks {
		if b.failed {
			r.Failed[strings.Clone(b.id)] = true
		}
	}
	return d
}

// defaultLimit stands in for max_tokens, which Anthropic insists on and few files keep.
const defaultLimit = `"max_tokens":8192`

// ask gives the request for a dialogue.
func (r *reading) ask(d dialogue, b *briefing, modelName string) *Call {
	modelName = bareModel(modelName)
	c := &Call{Format: foreign.Chat, Model: modelName, History: d.chat, Known: session.Rebuilt}
	closing := `"stream_options":{"include_usage":true}`
	if strings.HasPrefix(modelName, "claude") {
		c.Format, c.History, closing = foreign.Messages, d.messages, defaultLimit
	}
	if b.opens[c.Format] == nil {
		b.opens = map[foreign.Format]*Text{c.Format: r.text(b.open(c.Format))}
	}
	c.Open, c.Close = b.opens[c.Format], r.text(`],"model":`+quote(modelName)+`,"stream":true,`+closing+`}`)
	if b.instructions == "" {
		c.Missing = append(c.Missing, session.NoInstructions)
	}
	if len(b.tools) == 0 {
		c.Missing = append(c.Missing, session.NoTools)
	}
	return c
}

// bareModel takes off the provider that libraries put before a model's name.
func bareModel(name string) string {
	for _, provider := range []string{"anthropic/", "openai/", "gemini/", "google/", "models/"} {
		name = strings.TrimPrefix(name, provider)
	}
	return strings.Clone(name)
}

func (b *briefing) open(f foreign.Format) string {
	var tools []string
	for _, def := range b.tools {
		about := `{"name":` + quote(def.Name) + `,"description":` + quote(def.Description)
		if f == foreign.Messages {
			tools = append(tools, about+`,"input_schema":`+string(def.Schema)+`}`)
		} else {
			tools = append(tools, `{"type":"function","function":`+about+`,"parameters":`+string(def.Schema)+`}}`)
		}
	}
	open := "{"
	if len(tools) > 0 {
		open += `"tools":` + listOf(tools) + ","
	}
	switch {
	case b.instructions == "":
		return open + `"messages":[`
	case f == foreign.Messages:
		return open + `"system":` + quote(b.instructions) + `,"messages":[`
	}
	return open + `"messages":[{"role":"system","content":` + quote(b.instructions) + `}`
}

// addTool reads a definition in any of the usual shapes, or in a string that holds one.
func (b *briefing) addTool(def gjson.Result) {
	if def = parsed(def); def.Get("function").IsObject() {
		def = def.Get("function")
	}
	schema := textOf(parsed(firstOf(def, "parameters", "input_schema", "inputSchema")))
	if !prompt.IsObject(schema) {
		schema = `{"type":"object","properties":{}}`
	}
	if name := def.Get("name"); name.Str != "" {
		b.tools, b.opens = append(b.tools, session.ToolDef{Name: kept(name), Description: kept(def.Get("description")), Schema: []byte(schema)}), nil
	}
}

// parsed reads the JSON in a string, and gives any other value as it is.
func parsed(value gjson.Result) gjson.Result {
	if text := strings.TrimSpace(value.Str); text != "" && (text[0] == '{' || text[0] == '[') && gjson.Valid(text) {
		return gjson.Parse(text)
	}
	return value
}

// answer gives a call of ask's its reply.
func (r *reading) answer(c *Call, blocks []block) {
	if c.Format == foreign.Messages {
		r.reply(c, `{"role":"assistant","content":`+asMessages(blocks)+`}`)
	} else if messages := asChat("assistant", blocks); len(messages) > 0 {
		r.reply(c, messages[len(messages)-1])
	}
}

// reply gives a call the reply that would come back in its history as these items.
func (r *reading) reply(c *Call, items ...string) {
	first, body := gjson.Parse(items[0]), `{"model":`+quote(c.Model)
	switch c.Format {
	case foreign.Messages:
		content, why := first.Get("content"), "end_turn"
		if content.Get(`#(type=="tool_use")`).Exists() {
			why = "tool_use"
		}
		if !content.IsArray() {
			content.Raw = asMessages([]block{said(content.Str)})
		}
		body += `,"type":"message","role":"assistant","content":` + content.Raw + `,"stop_reason":"` + why + `"}`
	case foreign.Chat:
		why := "stop"
		if first.Get("tool_calls.0").Exists() {
			why = "tool_calls"
		}
		body += `,"object":"chat.completion","choices":[{"index":0,"message":` + first.Raw + `,"finish_reason":"` + why + `"}]}`
	case foreign.Responses:
		body += `,"object":"response","status":"completed","output":` + listOf(items) + `}`
	case foreign.Gemini:
		var parts []string
		for _, part := range gjson.Get(listOf(items), "#.parts|@flatten").Array() {
			parts = append(parts, part.Raw)
		}
		body = `{"modelVersion":` + quote(c.Model) + `,"candidates":[{"content":{"role":"model","parts":` + listOf(parts) + `},"finishReason":"STOP"}]}`
	}
	c.Reply = r.text(body)
}

// usageOf is for counts whose prompt includes what was read from the cache and written to it. It gives nil if nothing was counted.
func usageOf(promptTokens, read, written, output int, cost gjson.Result) *session.Usage {
	if promptTokens < read+written { // then it cannot include them
		promptTokens += read + written
	}
	u := &session.Usage{InputTokens: promptTokens - read - written, CacheReadTokens: read, CacheWriteTokens: written, OutputTokens: output}
	if usd := cost.Float(); usd > 0 && usd < 1e6 { // agents write 0 for a price that they do not know
		u.CostUSD = &usd
	}
	if u.Total() == 0 && u.CostUSD == nil {
		return nil
	}
	return u
}
