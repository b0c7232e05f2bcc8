package double

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// responsesStream writes the events of one response.
type responsesStream struct {
	request  *responsesRequest
	out      *events
	sequence int
	// output holds the items that are done.
	output []object
	// reasoning is the id of the latest reasoning item, and followers counts the items since.
	reasoning         string
	serial, followers int
}

func (s *responsesStream) send(name string, data object) {
	data["type"], data["sequence_number"] = name, s.sequence
	s.sequence++
	s.out.send(name, data)
}

func (s *responsesStream) nextID(prefix string) string {
	id := fmt.Sprintf("%s_%06d_%d", prefix, s.serial, s.followers)
	if s.followers++; s.reasoning != "" {
		id += "_after_" + s.reasoning
	}
	return id
}

// item announces an item, lets fill send its events, and repeats it with the fields that fill returns.
func (s *responsesStream) item(item object, fill func(send func(string, object)) object) {
	index := len(s.output)
	s.send("response.output_item.added", object{"output_index": index, "item": item})
	maps.Copy(item, fill(func(name string, data object) {
		data["item_id"], data["output_index"] = item["id"], index
		s.send("response."+name, data)
	}))
	s.send("response.output_item.done", object{"output_index": index, "item": item})
	s.output = append(s.output, item)
}

// reason sends each paragraph as a section. The item is announced with only
// part of its encrypted content, as OpenAI warns that it may be.
func (s *responsesStream) reason(model, summary string) {
	id := s.nextID("rs")
	s.reasoning, s.followers = id, 0
	encrypted := encryptedFor(model, id)
	s.item(object{"id": id, "type": "reasoning", "summary": []object{}, "encrypted_content": encrypted[:10]}, func(send func(string, object)) object {
		sections := []object{}
		for i, text := range strings.Split(summary, "\n\n") {
			if text == "" {
				continue
			}
			section := object{"type": "summary_text", "text": text}
			send("reasoning_summary_part.added", object{"summary_index": i, "part": object{"type": "summary_text", "text": ""}})
			for _, piece := range pieces(text) {
				send("reasoning_summary_text.delta", object{"summary_index": i, "delta": piece})
			}
			send("reasoning_summary_text.done", object{"summary_index": i, "text": text})
			send("reasoning_summary_part.done", object{"summary_index": i, "part": section})
			sections = append(sections, section)
		}
		return object{"summary": sections, "encrypted_content": encrypted}
	})
}

func (s *responsesStream) say(text, phase string) {
	part := func(text string) object {
		return object{"type": "output_text", "text": text, "annotations": []any{}, "logprobs": []any{}}
	}
	message := object{"id": s.nextID("msg"), "type": "message", "role": "assistant", "phase": phase, "status": "in_progress", "content": []any{}}
	s.item(message, func(send func(string, object)) object {
		send("content_part.added", object{"content_index": 0, "part": part("")})
		s.out.words(text, func(piece string) {
			weighed := []object{}
			if r := s.request; slices.Contains(r.Include, includeLogprobs) && r.TopLogprobs != nil {
				weighed = logprobs(piece, *r.TopLogprobs)
			}
			send("output_text.delta", object{"content_index": 0, "delta": piece, "logprobs": weighed})
		})
		send("output_text.done", object{"content_index": 0, "text": text, "logprobs": []any{}})
		send("content_part.done", object{"content_index": 0, "part": part(text)})
		return object{"status": "completed", "content": []object{part(text)}}
	})
}

func (s *responsesStream) call(call Call, tool offer, status string) {
	prefix, kind, field := "fc", "function_call", "arguments"
	if tool.custom {
		prefix, kind, field = "ctc", "custom_tool_call", "input"
	}
	item := object{"id": s.nextID(prefix), "type": kind, "status": "in_progress", "call_id": call.ID, "name": call.Name, field: ""}
	if tool.namespace != "" {
		item["namespace"] = tool.namespace
	}
	s.item(item, func(send func(string, object)) object {
		for _, piece := range pieces(call.Args) {
			send(kind+"_"+field+".delta", object{"delta": piece})
		}
		send(kind+"_"+field+".done", object{field: call.Args})
		return object{"status": status, field: call.Args}
	})
}

func (c *responsesCall) stream(out *events, reply Reply, serial int) {
	s := &responsesStream{request: &c.request, out: out, serial: serial, output: []object{}}
	report := func(name, status string, more object) {
		response := object{
			"id": fmt.Sprintf("resp_%06d", serial), "object": "response", "created_at": 1798156800, "status": status,
			"model": c.request.Model, "output": s.output, "error": nil, "incomplete_details": nil, "usage": nil,
		}
		maps.Copy(response, more)
		s.send("response."+name, object{"response": response})
	}
	report("created", "in_progress", nil)
	report("in_progress", "in_progress", nil)

	if !c.reasons() {
		reply.Reasoning, reply.Redacted = "", false
	}
	if reply.Reasoning != "" && c.request.Reasoning.Summary != "" {
		s.reason(c.request.Model, reply.Reasoning)
	} else if reply.Reasoning != "" {
		s.reason(c.request.Model, "")
	}
	if reply.Redacted {
		s.reason(c.request.Model, "")
	}
	switch {
	case reply.Text == "" && (len(reply.Calls) > 0 || reply.Truncated):
		out.words("", nil)
	case len(reply.Calls) > 0:
		s.say(reply.Text, "commentary")
	default:
		s.say(reply.Text, "final_answer")
	}
	for i, call := range reply.Calls {
		call.ID = cmp.Or(call.ID, fmt.Sprintf("call_%06d_%d", serial, i))
		if reply.Truncated && i == len(reply.Calls)-1 {
			s.call(call, c.offered[call.Name], "incomplete")
		} else {
			s.call(call, c.offered[call.Name], "completed")
		}
	}

	if c.request.stores() {
		c.store(fmt.Sprintf("resp_%06d", serial), s.output)
	}
	switch usage := c.usage(reply); {
	case reply.Error != "":
		report("failed", "failed", object{"error": object{"code": "server_error", "message": reply.Error}})
	case reply.Cut:
	case reply.Refusal != "":
		report("incomplete", "incomplete", object{"usage": usage, "incomplete_details": object{"reason": "content_filter"}})
	case reply.Truncated:
		report("incomplete", "incomplete", object{"usage": usage, "incomplete_details": object{"reason": "max_output_tokens"}})
	default:
		report("completed", "completed", object{"usage": usage})
	}
}

// usage caches up to the last user message or results, from 1,024 tokens.
func (c *responsesCall) usage(reply Reply) object {
	if n := len(c.stops); n > 0 {
		c.stops[n-1].marked = true
	}
	read, written := c.server.useCache(c.request.Model, c.stops, 1024)
	input := tokens(c.prompt.end().size)
	return object{
		"input_tokens": input, "input_tokens_details": object{"cached_tokens": read, "cache_write_tokens": written},
		"output_tokens": reply.tokens(), "output_tokens_details": object{"reasoning_tokens": len(reply.Reasoning) / 4},
		"total_tokens": input + reply.tokens(),
	}
}
