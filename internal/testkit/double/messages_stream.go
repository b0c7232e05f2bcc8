package double

import (
	"cmp"
	"fmt"
)

func (c *messagesCall) stream(out *events, reply Reply, serial int) {
	send := func(name string, data object) {
		data["type"] = name
		out.send(name, data)
	}
	index := -1
	start := func(b object) {
		index++
		send("content_block_start", object{"index": index, "content_block": b})
	}
	delta := func(kind, field, text string) {
		send("content_block_delta", object{"index": index, "delta": object{"type": kind, field: text}})
	}
	stop := func() { send("content_block_stop", object{"index": index}) }

	read, written := c.server.useCache(c.model.id, c.prompt, c.model.cacheMinimum)
	usage := object{
		"input_tokens": tokens(c.prompt.end().size) - read - written, "output_tokens": 1,
		"cache_read_input_tokens": read, "cache_creation_input_tokens": written,
	}
	send("message_start", object{"message": object{
		"id": fmt.Sprintf("msg_%06d", serial), "type": "message", "role": "assistant", "model": c.model.id,
		"content": []any{}, "stop_reason": nil, "stop_sequence": nil, "usage": usage,
	}})
	send("ping", object{})

	turn, ids := replyBlocks(reply, serial)
	if reply.Reasoning != "" {
		// An adaptive model shows no thinking unless a summary was asked for.
		words := reply.Reasoning
		if t := c.request.Thinking; c.model.thinking == "adaptive" && (t == nil || t.Display != "summarized") {
			words = ""
		}
		start(object{"type": "thinking", "thinking": "", "signature": ""})
		for _, piece := range pieces(words) {
			delta("thinking_delta", "thinking", piece)
		}
		delta("signature_delta", "signature", c.run.sign(block{Type: "thinking", Thinking: &words}, turn))
		stop()
	}
	if reply.Redacted {
		start(object{"type": "redacted_thinking", "data": c.run.sign(block{Type: "redacted_thinking"}, turn)})
		stop()
	}
	if reply.Text != "" {
		start(object{"type": "text", "text": ""})
	}
	out.words(reply.Text, func(piece string) { delta("text_delta", "text", piece) })
	if reply.Text != "" {
		stop()
	}
	for i, call := range reply.Calls {
		start(object{"type": "tool_use", "id": ids[i], "name": call.Name, "input": object{}})
		for _, piece := range append([]string{""}, pieces(call.Args)...) {
			delta("input_json_delta", "partial_json", piece)
		}
		stop()
	}

	switch {
	case reply.Error != "":
		out.send("error", c.errorBody(&refusal{kind: "overloaded_error", message: reply.Error}))
	case !reply.Cut:
		usage["output_tokens"] = reply.tokens()
		reason := reply.finish("end_turn", "tool_use", "max_tokens", "refusal")
		end := object{"stop_reason": reason, "stop_sequence": nil}
		if reply.Refusal != "" {
			end["stop_details"] = object{"type": "refusal", "category": "cyber", "explanation": reply.Refusal}
		}
		send("message_delta", object{"delta": end, "usage": usage})
		send("message_stop", object{})
	}
}

// replyBlocks returns the reply, less its thinking, as a client would send it back.
func replyBlocks(reply Reply, serial int) (turn blocks, callIDs []string) {
	if !blank(reply.Text) {
		turn = append(turn, block{Type: "text", Text: reply.Text})
	}
	for i, call := range reply.Calls {
		b := block{Type: "tool_use", ID: cmp.Or(call.ID, fmt.Sprintf("toolu_%06d_%d", serial, i)), Name: call.Name}
		if strict([]byte(cmp.Or(call.Args, "{}")), &b.Input) != nil {
			b.Input = nil // broken arguments can never be sent back unchanged
		}
		turn, callIDs = append(turn, b), append(callIDs, b.ID)
	}
	return turn, callIDs
}
