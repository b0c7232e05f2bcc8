package foreign

import "slices"

type chatAssembler struct {
	completion *tree
	// choices are by index, and calls by their choice's index and their own.
	choices map[string]*tree
	calls   map[[2]string]*tree
	done    bool
}

func newChatAssembler() assembler {
	return &chatAssembler{completion: treeWith("choices", []*tree{}), choices: map[string]*tree{}, calls: map[[2]string]*tree{}}
}

func (a *chatAssembler) add(chunk *tree) {
	a.done = a.done || chunk.str() == "[DONE]"
	a.completion.update(chunk, "choices", "obfuscation")
	for _, c := range chunk.list("choices") {
		index := c.get("index").String()
		if a.choices[index] == nil {
			a.choices[index] = treeWith("index", len(a.choices), "message", treeWith("role", "assistant", "content", nil), "finish_reason", nil)
			a.completion.push("choices", a.choices[index])
		}
		choice := a.choices[index].update(c, "delta", "message", "logprobs")
		choice.extend("logprobs", c.get("logprobs"))
		message := choice.get("message")
		for key, value := range c.get("delta").members {
			switch key {
			case "role":
			case "content":
				extendContent(message, value)
			case "tool_calls":
				for _, fragment := range value.list() {
					a.call(message, [2]string{index, fragment.get("index").String()}, fragment)
				}
			case "reasoning_details":
				for _, fragment := range value.list() {
					extendDetails(message, fragment)
				}
			case "channel":
				message.set(key, value)
			default:
				message.extend(key, value)
			}
		}
	}
}

// call joins fragments by index. A new id with a name is a new call even at the same index, because some servers number every call 0.
func (a *chatAssembler) call(message *tree, at [2]string, fragment *tree) {
	call, id, name := a.calls[at], fragment.str("id"), fragment.str("function", "name")
	if call == nil || id != "" && name != "" && call.str("id") != "" && id != call.str("id") {
		call = treeWith("id", "", "type", "function")
		a.calls[at] = call
		message.push("tool_calls", call)
	}
	for key, value := range fragment.members {
		switch {
		case key == "index", value.null(), value.is('"') && value.str() == "", key == "id" && call.str("id") != "":
		case key == "function" || key == "custom":
			if call.str(key, "name") != "" {
				value.remove("name")
			}
			call.extend(key, value)
		default:
			call.set(key, value)
		}
	}
	if function := call.get("function"); function.get("arguments").null() {
		function.set("arguments", "")
	}
}

// extendContent also takes Mistral's, which mixes strings with lists of pieces.
func extendContent(message, more *tree) {
	old := message.get("content")
	if !old.is('[') && !more.is('[') {
		message.extend("content", more)
		return
	}
	pieces := func(t *tree) []*tree {
		if t.str() != "" {
			return []*tree{treeWith("type", "text", "text", t)}
		}
		return t.list()
	}
	message.set("content", joinPieces(pieces(old), pieces(more)))
}

func joinPieces(all, more []*tree) []*tree {
	for _, piece := range more {
		kind := piece.str("type")
		switch last := lastTree(all); {
		case kind != last.str("type") || kind != "text" && kind != "thinking":
			all = append(all, piece)
		case piece.get(kind).is('['):
			last.set(kind, joinPieces(last.list(kind), piece.list(kind))).update(piece, kind)
		default:
			last.update(piece, kind).extend(kind, piece.get(kind))
		}
	}
	return all
}

// extendDetails joins OpenRouter's reasoning. A signature ends an entry, and encrypted data arrives whole.
func extendDetails(message, fragment *tree) {
	last := lastTree(message.list("reasoning_details"))
	if last == nil || last.str("signature")+last.str("data") != "" ||
		last.str("type") != fragment.str("type") || last.get("index").String() != fragment.get("index").String() {
		message.push("reasoning_details", fragment)
		return
	}
	last.update(fragment, "text", "summary")
	last.extend("text", fragment.get("text"))
	last.extend("summary", fragment.get("summary"))
}

func lastTree(all []*tree) *tree {
	if len(all) == 0 {
		return nil
	}
	return all[len(all)-1]
}

func (a *chatAssembler) answer() (*tree, bool) {
	choices := a.completion.list("choices")
	open := slices.ContainsFunc(choices, func(c *tree) bool { return c.str("finish_reason") == "" })
	failed := slices.ContainsFunc(choices, func(c *tree) bool {
		return c.str("finish_reason") == "error" || c.str("finish_reason") == "insufficient_system_resource"
	})
	return a.completion.set("object", "chat.completion"), len(choices) > 0 && (a.done || !open) && !failed
}

// streamCompletion puts the usage beside the last finish reason, since a client that did not ask for it fails on a chunk with no choice.
func streamCompletion(completion *tree, out *eventWriter) {
	head := treeWith().update(completion, "choices", "usage", "x_groq").set("object", "chat.completion.chunk")
	choices := completion.list("choices")
	for i, choice := range choices {
		send := func(delta, logprobs *tree) {
			out.data(head.set("choices", []*tree{treeWith("index", i, "delta", delta, "logprobs", logprobs, "finish_reason", nil)}))
		}
		message := choice.get("message")
		send(treeWith("role", "assistant"), nil)
		send(treeWith().update(message, "role", "tool_calls"), choice.get("logprobs"))
		for n, call := range message.list("tool_calls") {
			send(treeWith("tool_calls", []*tree{call.set("index", n)}), nil)
		}
		if i == len(choices)-1 {
			head.update(completion, "object")
		}
		out.data(head.set("choices", []*tree{treeWith("index", i, "delta", treeWith()).update(choice, "index", "message", "logprobs")}))
	}
	*out = append(*out, "data: [DONE]\n\n"...)
}
