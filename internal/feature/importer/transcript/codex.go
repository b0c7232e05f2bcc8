package transcript

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

func isCodex(first gjson.Result) bool {
	kind := first.Get("type").Str
	return (kind == "session_meta" || kind == "response_item") && has(first, "payload") || first.Get("record_type").Str == "state"
}

// codex reads a rollout, whose items are those of the Responses API.
type codex struct {
	*reading
	*Conversation
	codexPlace
	instructions, tools, model, effort string
	// turns are the places before each thing that the person typed, and typedItems those things.
	turns      []codexPlace
	typedItems []*Text
	// open is the call whose reply is being read, and output that reply so far.
	open   *Call
	output []string
	// early is a usage that came before its reply. total is the session's count at the last one.
	early  *session.Usage
	total  int64
	lastAt int64
	inTask bool
	unsent bool
	// opens holds Call.Open, by whether the history holds the instructions.
	opens map[bool]*Text

	family *codexFamily
	spawns []spawn
	began  int64
	// inheriting is set while a forked sub-agent's rollout repeats its parent's.
	inheriting bool
}

type codexPlace struct {
	history *History
	call    *Call
	// holdsInstructions and holdsTools are set where those are items of the history.
	holdsInstructions, holdsTools, compacted bool
}

func readCodex(r *reading) error {
	return newCodex(r, &codexFamily{said: map[[sha256.Size]byte]bool{}}).readAll()
}

func newCodex(r *reading, family *codexFamily) *codex {
	return &codex{reading: r, Conversation: r.addConversation(""), opens: map[bool]*Text{}, family: family}
}

func (c *codex) readAll() error {
	err := c.records(c.record)
	if c.open != nil && c.inTask { // the rest of its reply, and its usage, are left for a later import
		c.Calls, c.Rest = c.Calls[:len(c.Calls)-1], c.open
	} else if c.closeReply(); c.unsent {
		c.Rest = c.ask()
	}
	if err != nil {
		return err
	}
	return c.readSubagents()
}

func (c *codex) record(line gjson.Result) {
	kind, payload, at := line.Get("type").Str, line.Get("payload"), timeOf(line.Get("timestamp"))
	switch {
	case kind == "session_meta" && c.ID == "": // a fork repeats its parent's
		c.ID, c.Folder, c.instructions = kept(payload.Get("id")), cmp.Or(c.Folder, kept(payload.Get("cwd"))), kept(firstOf(payload, "base_instructions.text", "base_instructions"))
		c.began, c.Title, c.inheriting = at, kept(line.Get(spawnedBy+".agent_path")), payload.Get("forked_from_id").Str != ""
		var tools []string
		for _, def := range payload.Get("dynamic_tools").Array() {
			schema := cmp.Or(firstOf(def, "inputSchema", "input_schema").Raw, `{"type":"object"}`)
			tools = append(tools, `{"type":"function","name":`+quote(def.Get("name").Str)+`,"description":`+quote(def.Get("description").Str)+`,"strict":false,"parameters":`+schema+`}`)
		}
		c.tools, c.opens = strings.Join(tools, ","), map[bool]*Text{}
	case kind == "turn_context":
		c.model, c.effort = kept(payload.Get("model")), kept(payload.Get("effort"))
	case kind == "response_item":
		c.item(payload, at)
	case kind == "compacted":
		c.compact(payload, at)
	case kind == "token_usage_record":
		c.usage(payload.Get("usage"), payload.Get("thread_token_usage.total_tokens").Int())
	case kind == "event_msg":
		c.event(payload)
	case kind == "session_meta":
		c.inheriting = len(c.Calls) == 0
	case kind == "world_state", has(line, "record_type"):
	case kind == "" && c.ID == "" && has(line, "id"): // the oldest files have a bare header, and bare items
		c.ID = kept(line.Get("id"))
	case !payload.Exists() && slices.Contains([]string{"message", "reasoning", "function_call", "function_call_output"}, kind):
		c.item(line, at)
	default:
		c.skip(kind)
	}
}

func (c *codex) event(e gjson.Result) {
	switch e.Get("type").Str {
	case "token_count":
		c.usage(e.Get("info.last_token_usage"), e.Get("info.total_token_usage.total_tokens").Int())
	case "task_started":
		c.inTask = true
	case "task_complete", "turn_aborted":
		c.inTask = false
		c.closeReply()
	case "exec_command_end":
		if e.Get("exit_code").Int() != 0 {
			c.Failed[kept(e.Get("call_id"))] = true
		}
	case "thread_rolled_back":
		if n := min(count(e.Get("num_turns")), len(c.turns)); n > 0 {
			c.closeReply()
			c.codexPlace, c.turns, c.typedItems = c.turns[len(c.turns)-n], c.turns[:len(c.turns)-n], c.typedItems[:len(c.turns)-n]
			c.unsent = false
		}
	}
}

// usage is written up to three times for a call, each with the session's total.
func (c *codex) usage(u gjson.Result, total int64) {
	usage := usageOf(count(u.Get("input_tokens")), count(u.Get("cached_input_tokens")), count(u.Get("cache_write_input_tokens")), count(u.Get("output_tokens")), gjson.Result{})
	if usage == nil || total == c.total && total != 0 {
		return
	}
	if c.closeReply(); c.last() != nil && c.last().Usage == nil {
		c.last().Usage = usage
	} else if total != 0 {
		c.early = usage
	}
	c.total = total
}

func isModelItem(item gjson.Result) bool {
	kind := item.Get("type").Str
	return item.Get("role").Str == "assistant" || kind == "reasoning" || strings.HasSuffix(kind, "_call")
}

func (c *codex) item(item gjson.Result, at int64) {
	switch text := item.Get("content.0.text").Str; {
	case !item.IsObject(), item.Get("type").Str == "ghost_snapshot":
		return
	case isModelItem(item) && c.inherits(item):
		c.FirstMessage = ""
	case isModelItem(item):
		if c.open == nil {
			c.open = c.ask()
			c.open.Usage, c.early, c.call, c.compacted = c.early, nil, c.open, false
			c.addCall(c.Conversation, c.open)
		}
		c.open.timed(c.open.At, at)
		c.output, c.unsent = append(c.output, item.Raw), false
	case item.Get("role").Str == "user" && !strings.HasPrefix(text, "<") && !strings.HasPrefix(text, "# AGENTS.md"):
		c.turns, c.typedItems = append(c.turns, c.codexPlace), append(c.typedItems, c.text(item.Raw))
		c.typed(text)
		fallthrough
	default:
		c.closeReply()
		c.unsent = true
	}
	if c.hold(item, at); !c.inheriting {
		c.noteSpawn(item)
	} else {
		c.early = nil // it was the parent's
	}
}

func (c *codex) hold(item gjson.Result, at int64) {
	c.holdsTools = c.holdsTools || item.Get("type").Str == "additional_tools"
	c.holdsInstructions = c.holdsInstructions || c.instructions != "" && item.Get("content.0.text").Str == c.instructions
	c.history, c.lastAt = c.add(c.history, c.text(item.Raw), at), at
}

func (c *codex) closeReply() {
	if c.open != nil {
		c.reply(c.open, c.output...)
		c.open, c.output = nil, nil
	}
}

func (c *codex) compact(payload gjson.Result, at int64) {
	c.closeReply()
	if call := c.last(); call != nil && call.Reply != nil && !c.unsent {
		summary := gjson.Get(c.read(call.Reply), "output.@reverse.0.content.0.text").Str
		if summary != "" && strings.HasSuffix(payload.Get("message").Str, summary) {
			call.Notes = append(call.Notes, "Codex asked for a summary here, in a last message that the file does not hold.")
		}
	}
	c.codexPlace, c.early, c.unsent = codexPlace{call: c.call, compacted: true}, nil, true
	items := payload.Get("replacement_history").Array()
	if len(items) == 0 { // older files keep only the summary, which follows what the person typed
		for _, item := range c.typedItems {
			c.history = c.add(c.history, item, at)
		}
		items = append(items, gjson.Parse(`{"type":"message","role":"user","content":[{"type":"input_text","text":`+quote(payload.Get("message").Str)+`}]}`))
	}
	for _, item := range items {
		c.hold(item, at)
	}
}

func (c *codex) ask() *Call {
	call := &Call{After: c.call, At: c.lastAt, Compacted: c.compacted, Format: foreign.Responses, Model: c.model, History: c.history, Known: session.Rebuilt}
	if c.opens[c.holdsInstructions] == nil {
		open := "{"
		if c.instructions != "" && !c.holdsInstructions {
			open += `"instructions":` + quote(c.instructions) + ","
		}
		if c.tools != "" {
			open += `"tools":[` + c.tools + "],"
		}
		c.opens[c.holdsInstructions] = c.text(open + `"input":[`)
	}
	closing := `],"model":` + quote(c.model)
	if c.effort != "" {
		closing += `,"reasoning":{"effort":` + quote(c.effort) + `}`
	}
	call.Open, call.Close = c.opens[c.holdsInstructions], c.text(closing+`,"stream":true,"store":false,"include":["reasoning.encrypted_content"]}`)
	if c.instructions == "" {
		call.Missing = append(call.Missing, session.NoInstructions)
	}
	if !c.holdsTools && c.tools != "" {
		call.Missing = append(call.Missing, session.SomeTools)
	} else if !c.holdsTools {
		call.Missing = append(call.Missing, session.NoTools)
	}
	return call
}
