package transcript

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"
)

func isOpencode(first gjson.Result) bool {
	return has(first, "info.id") && (has(first, "messages.0.parts") || firstOf(first, "info.projectID", "info.directory").Exists())
}

// opencode reads what `opencode export` prints. Those of its sub-agents may follow it.
type opencode struct {
	*reading
	*Conversation
	entry    *entry
	briefing briefing
	model    string
	// cleared holds the results that will be taken out of the context, with when.
	cleared []clearing
	// question is the message that asked for a summary, and tail the first of those that outlast it.
	question, tail    string
	compacted, unsent bool
	// started gives the call that started each sub-agent, by its id.
	started map[string]string
}

type clearing struct {
	id string
	at int64
}

func readOpencode(r *reading) error {
	o := &opencode{reading: r, Conversation: r.addConversation(""), started: map[string]string{}}
	err := r.each([]string{".messages[]"}, func(path string, value gjson.Result) {
		switch role := value.Get("info.role").Str; {
		case path == ".info":
			if o.ID != "" {
				o.end()
				o = &opencode{reading: r, Conversation: r.addConversation(""), started: o.started}
			}
			o.ID, o.Title, r.Folder = kept(value.Get("id")), kept(value.Get("title")), cmp.Or(r.Folder, kept(value.Get("directory")))
		case path != ".messages[]":
		case role == "user":
			o.user(value.Get("info"), value.Get("parts").Array())
		case role == "assistant":
			o.assistant(value.Get("info"), value.Get("parts").Array())
		default:
			r.skip("message of " + role)
		}
	})
	o.end()
	for _, c := range r.Conversations[1:] {
		c.CallID = o.started[c.ID]
		delete(o.started, c.ID)
	}
	if len(o.started) > 0 {
		r.note(subagentsUnread)
	}
	return err
}

func (o *opencode) end() {
	if o.unsent {
		o.Rest = o.ask(0)
	}
}

func (o *opencode) user(info gjson.Result, parts []gjson.Result) {
	var blocks []block
	for _, part := range parts {
		switch kind, mime := part.Get("type").Str, part.Get("mime").Str; {
		case part.Get("ignored").Bool(), kind == "agent":
		case kind == "text":
			if blocks = append(blocks, said(part.Get("text").Str)); !part.Get("synthetic").Bool() {
				o.typed(part.Get("text").Str)
			}
		case kind == "file" && (mime == "text/plain" || mime == "application/x-directory"): // a text part holds what was read
		case kind == "file":
			blocks = append(blocks, pointer(part.Get("url").Str))
		case kind == "compaction":
			blocks, o.question, o.tail = append(blocks, said("What did we do so far?")), kept(info.Get("id")), kept(part.Get("tail_start_id"))
		case kind == "subtask":
			blocks = append(blocks, said("The following tool was executed by the user"))
		default:
			o.skip(kind)
		}
	}
	o.model, o.unsent = cmp.Or(kept(info.Get("model.modelID")), o.model), true
	o.entry = o.enter(o.entry, kept(info.Get("id")), timeOf(info.Get("time.created")), "user", blocks...)
}

// assistant reads a message, which in older files holds several calls.
func (o *opencode) assistant(info gjson.Result, parts []gjson.Result) {
	o.model = cmp.Or(kept(info.Get("modelID")), o.model)
	if has(info, "time.created") && !firstOf(info, "time.completed", "error", "finish").Exists() && !slices.ContainsFunc(parts, isStepFinish) {
		return // it is still being written
	}
	began := timeOf(info.Get("time.created"))
	for {
		n := slices.IndexFunc(parts, isStepFinish) + 1
		if n == 0 || !slices.ContainsFunc(parts[n:], isStepFinish) {
			o.step(info, parts, began, timeOf(info.Get("time.completed")))
			break
		}
		began, parts = o.step(info, parts[:n], began, 0), parts[n:]
	}
	if !info.Get("summary").Bool() || has(info, "error") {
		return
	}
	summary := o.since(o.entry, o.question)
	retained := o.since(o.entry, o.tail)
	if len(summary) > 0 {
		o.entry, o.compacted = nil, true
		for _, e := range slices.Concat(summary, retained[:max(len(retained)-len(summary), 0)]) {
			o.entry = o.again(o.entry, e)
		}
	}
}

func isStepFinish(part gjson.Result) bool { return part.Get("type").Str == "step-finish" }

// step gives when its last tool ended.
func (o *opencode) step(info gjson.Result, parts []gjson.Result, began, ended int64) (done int64) {
	call, counted := o.ask(began), info
	var reply, results []block
	for _, part := range parts {
		switch kind, state := part.Get("type").Str, part.Get("state"); kind {
		case "text":
			reply = append(reply, said(part.Get("text").Str))
		case "reasoning":
			reply = append(reply, block{kind: thought, text: part.Get("text").Str})
		case "tool":
			id := kept(part.Get("callID"))
			reply = append(reply, block{kind: toolCall, id: id, name: part.Get("tool").Str, text: textOf(state.Get("input"))})
			if child := kept(state.Get("metadata.sessionId")); child != "" && part.Get("tool").Str == "task" {
				o.started[child] = cmp.Or(o.started[child], id)
			}
			result := block{kind: toolResult, id: id, failed: state.Get("status").Str != "completed", inner: []block{said(textOf(state.Get("output")))}}
			if result.failed {
				result.inner = []block{said(cmp.Or(state.Get("error").Str, "[Tool execution was interrupted]"))}
			}
			for _, file := range state.Get("attachments").Array() {
				result.inner = append(result.inner, pointer(file.Get("url").Str))
			}
			if at := timeOf(state.Get("time.compacted")); at != 0 {
				o.cleared = append(o.cleared, clearing{id, at})
			}
			results, ended, done = append(results, result), cmp.Or(timeOf(state.Get("time.start")), ended), timeOf(state.Get("time.end"))
		case "step-finish":
			counted = part
		case "step-start", "snapshot", "patch", "retry":
		default:
			o.skip(kind)
		}
	}
	t := counted.Get("tokens")
	read, written := count(t.Get("cache.read")), count(t.Get("cache.write"))
	asked, output := count(t.Get("input"))+read+written, count(t.Get("output"))+count(t.Get("reasoning"))
	if total := count(t.Get("total")); total > asked { // versions differ in whether the output includes the reasoning
		output = min(output, total-asked)
	}
	call.Usage, call.Error = usageOf(asked, read, written, output, counted.Get("cost")), kept(firstOf(info, "error.data.message", "error.name"))
	call.timed(began, ended)
	o.answer(call, reply)
	o.addCall(o.Conversation, call)
	if o.compacted, o.unsent = false, len(results) > 0; call.Error != "" && info.Get("error.name").Str != "MessageAbortedError" {
		return done // opencode does not send it back
	}
	o.entry = o.enter(o.entry, kept(info.Get("id")), ended, "assistant", reply...)
	for _, result := range results {
		o.entry = o.enter(o.entry, result.id, done, "user", result)
	}
	return done
}

func (o *opencode) ask(at int64) *Call {
	var due []string
	o.cleared = slices.DeleteFunc(o.cleared, func(c clearing) bool {
		if c.at <= at {
			due = append(due, c.id)
		}
		return c.at <= at
	})
	o.entry = o.replace(o.entry, due, at, []block{said("[Old tool result content cleared]")})
	call := o.reading.ask(o.entry.dialogue(), &o.briefing, o.model)
	call.After, call.Compacted = o.last(), o.compacted
	return call
}
