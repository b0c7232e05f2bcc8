package foreign

import "strings"

type messagesAssembler struct {
	message *tree
	// blocks are those that were started, by index. inputs hold their arguments as text.
	blocks map[string]*tree
	inputs map[*tree]*tree
	whole  bool
}

func newMessagesAssembler() assembler {
	return &messagesAssembler{
		message: treeWith("type", "message", "role", "assistant", "content", []*tree{}),
		blocks:  map[string]*tree{}, inputs: map[*tree]*tree{},
	}
}

func (a *messagesAssembler) add(event *tree) {
	index := event.get("index").String()
	switch event.str("type") {
	case "message_start":
		a.message.update(event.get("message"))
	case "content_block_start":
		if block := event.get("content_block"); block.is('{') {
			a.blocks[index], a.inputs[block] = block, treeWith()
			a.message.push("content", block)
		}
	case "content_block_delta":
		block := a.blocks[index]
		for key, value := range event.get("delta").members {
			switch key {
			case "type":
			case "partial_json":
				a.inputs[block].extend(key, value)
			case "citation":
				block.push("citations", value)
			default:
				block.extend(key, value)
			}
		}
	case "message_delta":
		a.message.update(event.get("delta")).update(event, "type", "delta", "usage")
		a.message.set("usage", treeWith().update(a.message.get("usage")).update(event.get("usage")))
	case "message_stop":
		a.whole = true
	}
}

// answer keeps arguments that are not a JSON object as a string, since that is what the model wrote.
func (a *messagesAssembler) answer() (*tree, bool) {
	for block, input := range a.inputs {
		if text := input.str("partial_json"); strings.TrimSpace(text) != "" {
			if object := parseTree([]byte(text)); object.is('{') {
				block.set("input", object)
			} else {
				block.set("input", text)
			}
		}
	}
	return a.message, a.whole
}

// withObjectInputs empties broken arguments, which only a stream can carry.
func withObjectInputs(message *tree) *tree {
	for _, block := range message.list("content") {
		if block.get("input").is('"') {
			block.set("input", treeWith())
		}
	}
	return message
}

func streamMessage(message *tree, out *eventWriter) {
	start := message.clone().set("content", []*tree{}).set("stop_reason", nil).set("stop_sequence", nil).remove("stop_details")
	usage := treeWith("input_tokens", 0, "output_tokens", 0).update(message.get("usage"))
	out.event("message_start", "message", start.set("usage", usage))
	for i, block := range message.list("content") {
		var deltas []*tree
		// move takes a member out of the block's start, and leaves it empty there.
		move := func(key, kind string) {
			if block.str(key) != "" {
				deltas = append(deltas, treeWith("type", kind, key, block.get(key)))
				block.set(key, "")
			}
		}
		switch kind := block.str("type"); {
		case kind == "text":
			for _, citation := range block.list("citations") {
				deltas = append(deltas, treeWith("type", "citations_delta", "citation", citation))
				block.set("citations", []*tree{})
			}
			move("text", "text_delta")
		case kind == "thinking":
			move("thinking", "thinking_delta")
			move("signature", "signature_delta")
		case kind == "compaction":
			deltas = append(deltas, treeWith("type", "compaction_delta").update(block, "type"))
			block.set("content", "")
		case strings.HasSuffix(kind, "tool_use") && block.get("input") != nil:
			text := block.get("input").String()
			if block.get("input").is('"') {
				text = block.str("input")
			}
			deltas = append(deltas, treeWith("type", "input_json_delta", "partial_json", text))
			block.set("input", treeWith())
		}
		out.event("content_block_start", "index", i, "content_block", block)
		for _, delta := range deltas {
			out.event("content_block_delta", "index", i, "delta", delta)
		}
		out.event("content_block_stop", "index", i)
	}
	end := treeWith("stop_reason", nil, "stop_sequence", nil)
	for _, key := range []string{"stop_reason", "stop_sequence", "stop_details", "container"} {
		if value := message.get(key); value != nil {
			end.set(key, value)
		}
	}
	out.event("message_delta", "delta", end, "usage", usage, "context_management", message.get("context_management"))
	out.event("message_stop")
}
