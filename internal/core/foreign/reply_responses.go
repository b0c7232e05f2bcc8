package foreign

import "strings"

type responsesAssembler struct {
	response *tree
	// items are as the events gave them, and at finds one by its output_index. Those that are done are final.
	items []*tree
	at    map[string]int
	done  map[int]bool
	whole bool
}

func newResponsesAssembler() assembler {
	return &responsesAssembler{response: treeWith("object", "response"), at: map[string]int{}, done: map[int]bool{}}
}

func (a *responsesAssembler) add(event *tree) {
	kind, index := strings.TrimPrefix(event.str("type"), "response."), event.get("output_index").String()
	i, known := a.at[index]
	known = known && !a.done[i]
	switch {
	case event.get("response").is('{'):
		a.response.update(event.get("response"))
		a.whole = kind == "completed" || kind == "incomplete"
	case (kind == "output_item.added" || kind == "output_item.done") && event.get("item").is('{'):
		if !known {
			i, a.items = len(a.items), append(a.items, nil)
		}
		a.at[index], a.items[i], a.done[i] = i, event.get("item"), kind == "output_item.done"
	case known:
		extendItem(a.items[i], kind, event)
	}
}

// extendItem matters only if the stream breaks off, since an item comes whole when it is done.
func extendItem(item *tree, kind string, event *tree) {
	write := func(list, partType, key string) {
		if lastTree(item.list(list)) == nil {
			item.push(list, treeWith("type", partType))
		}
		lastTree(item.list(list)).extend(key, event.get("delta"))
	}
	switch kind {
	case "content_part.added":
		item.push("content", event.get("part"))
	case "reasoning_summary_part.added":
		item.push("summary", event.get("part"))
	case "output_text.delta":
		write("content", "output_text", "text")
	case "refusal.delta":
		write("content", "refusal", "refusal")
	case "reasoning_text.delta":
		write("content", "reasoning_text", "text")
	case "reasoning_summary_text.delta":
		write("summary", "summary_text", "text")
	case "function_call_arguments.delta":
		item.extend("arguments", event.get("delta"))
	case "custom_tool_call_input.delta":
		item.extend("input", event.get("delta"))
	}
}

// answer falls back on the events' items, since ChatGPT's server leaves them out of its last event.
func (a *responsesAssembler) answer() (*tree, bool) {
	if len(a.response.list("output")) == 0 {
		a.response.set("output", a.items)
	}
	return a.response, a.whole
}

func streamResponse(response *tree, out *eventWriter) {
	sequence := 0
	send := func(kind string, pairs ...any) {
		out.event("response."+kind, append(pairs, "sequence_number", sequence)...)
		sequence++
	}
	start := response.clone().set("status", "in_progress").set("output", []*tree{}).set("usage", nil).set("incomplete_details", nil).set("error", nil)
	send("created", "response", start)
	send("in_progress", "response", start)
	for i, item := range response.list("output") {
		send("output_item.added", "output_index", i, "item", emptyItem(item))
		streamItem(item, func(kind string, pairs ...any) {
			send(kind, append(pairs, "item_id", item.str("id"), "output_index", i)...)
		})
		send("output_item.done", "output_index", i, "item", item)
	}
	switch status := response.str("status"); status {
	case "incomplete", "failed":
		send(status, "response", response)
	default:
		send("completed", "response", response)
	}
}

// emptyItem is an item as it is announced, without what its events will bring.
func emptyItem(item *tree) *tree {
	empty := item.clone()
	switch item.str("type") {
	case "message", "reasoning":
		for _, list := range []string{"content", "summary"} {
			if item.get(list).is('[') {
				empty.set(list, []*tree{})
			}
		}
	case "function_call":
		empty.set("arguments", "")
	case "custom_tool_call":
		empty.set("input", "")
	}
	if item.get("status") != nil {
		empty.set("status", "in_progress")
	}
	return empty
}

func streamItem(item *tree, send func(kind string, pairs ...any)) {
	write := func(kind string, holder *tree, key string, pairs ...any) {
		send(kind+".delta", append([]any{"delta", holder.str(key)}, pairs...)...)
		send(kind+".done", append([]any{key, holder.str(key)}, pairs...)...)
	}
	switch item.str("type") {
	case "function_call":
		write("function_call_arguments", item, "arguments", "name", item.str("name"))
	case "custom_tool_call":
		write("custom_tool_call_input", item, "input")
	case "message", "reasoning":
		for n, part := range item.list("summary") {
			send("reasoning_summary_part.added", "summary_index", n, "part", part.clone().set("text", ""))
			write("reasoning_summary_text", part, "text", "summary_index", n)
			send("reasoning_summary_part.done", "summary_index", n, "part", part)
		}
		for n, part := range item.list("content") {
			kind, key, empty := part.str("type"), "text", part.clone()
			switch kind {
			case "refusal":
				key = "refusal"
			case "output_text":
				empty.set("annotations", []*tree{})
			}
			known := kind == "refusal" || kind == "output_text" || kind == "reasoning_text"
			if known {
				empty.set(key, "")
			}
			send("content_part.added", "content_index", n, "part", empty)
			if known {
				write(kind, part, key, "content_index", n, "logprobs", part.list("logprobs"))
			}
			for k, note := range part.list("annotations") {
				send("output_text.annotation.added", "content_index", n, "annotation_index", k, "annotation", note)
			}
			send("content_part.done", "content_index", n, "part", part)
		}
	}
}
