package double

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
)

// unstreamed is an exchange whose client may ask for one JSON answer.
type unstreamed interface {
	streams() bool
	// whole makes that answer from the events that would have been sent, and the reply that they told.
	whole(sent []json.RawMessage, reply Reply) any
}

// serveWhole fails with a status, or drops the connection, where a stream would have broken.
func serveWhole(w http.ResponseWriter, call exchange, whole unstreamed, out *events, reply Reply, serial int) {
	out.kept = []json.RawMessage{}
	call.stream(out, reply, serial)
	switch {
	case reply.Error != "":
		writeJSON(w, http.StatusInternalServerError, call.errorBody(&refusal{status: http.StatusInternalServerError, kind: "api_error", message: reply.Error}))
	case reply.Cut:
		panic(http.ErrAbortHandler)
	default:
		writeJSON(w, http.StatusOK, whole.whole(out.kept, reply))
	}
}

func decoded[T any](event json.RawMessage) (v T) {
	_ = json.Unmarshal(event, &v) // the double wrote it, and another shape leaves v empty
	return v
}

func (c *messagesCall) streams() bool  { return c.request.Stream }
func (c *chatCall) streams() bool      { return c.request.Stream }
func (c *responsesCall) streams() bool { return c.request.Stream }
func (c *geminiCall) streams() bool    { return !c.unstreamed }

func (c *messagesCall) whole(sent []json.RawMessage, reply Reply) any {
	var message, block object
	content, calls := []object{}, reply.Calls
	for _, data := range sent {
		e := decoded[struct {
			Type                  string
			Message, Delta, Usage object
			Block                 object `json:"content_block"`
		}](data)
		switch e.Type {
		case "message_start":
			message = e.Message
		case "content_block_start":
			block, content = e.Block, append(content, e.Block)
			if block["type"] == "tool_use" {
				if args := json.RawMessage(calls[0].Args); json.Valid(args) {
					block["input"] = args
				}
				calls = calls[1:]
			}
		case "content_block_delta":
			joinStrings(block, e.Delta, "text", "thinking", "signature")
		case "message_delta":
			maps.Copy(message, e.Delta)
			message["usage"] = e.Usage
		}
	}
	message["content"] = content
	return message
}

func joinStrings(to, from object, keys ...string) {
	for _, key := range keys {
		if more, ok := from[key].(string); ok {
			before, _ := to[key].(string)
			to[key] = before + more
		}
	}
}

func (c *responsesCall) whole(sent []json.RawMessage, _ Reply) any {
	return decoded[struct{ Response json.RawMessage }](sent[len(sent)-1]).Response
}

func (c *chatCall) whole(sent []json.RawMessage, reply Reply) any {
	answer, message, reason := object{}, object{"role": "assistant", "content": nil}, ""
	var calls []object
	for _, data := range sent {
		maps.Copy(answer, decoded[object](data))
		for _, choice := range decoded[struct {
			Choices []struct {
				Delta  json.RawMessage
				Reason string `json:"finish_reason"`
			}
		}](data).Choices {
			reason = cmp.Or(choice.Reason, reason)
			joinStrings(message, decoded[object](choice.Delta), "content", "reasoning", "reasoning_content")
			for _, call := range decoded[struct {
				Calls []object `json:"tool_calls"`
			}](choice.Delta).Calls {
				if call["type"] != nil {
					said := reply.Calls[len(calls)]
					call["function"] = object{"name": said.Name, "arguments": said.Args}
					delete(call, "index")
					calls = append(calls, call)
					message["tool_calls"] = calls
				}
			}
		}
	}
	answer["object"], answer["choices"] = "chat.completion", []object{{"index": 0, "message": message, "finish_reason": reason}}
	return answer
}

func (c *geminiCall) whole(sent []json.RawMessage, _ Reply) any {
	type chunk struct {
		Candidates []struct{ Content geminiContent }
	}
	var parts []geminiPart
	plain := func(p geminiPart) bool { return p.Text != nil && p.Signature == "" }
	for _, data := range sent {
		p := decoded[chunk](data).Candidates[0].Content.Parts[0]
		switch n := len(parts) - 1; {
		case plain(p) && *p.Text == "":
		case plain(p) && n >= 0 && plain(parts[n]) && parts[n].Thought == p.Thought:
			parts[n].Text = new(*parts[n].Text + *p.Text)
		default:
			parts = append(parts, p)
		}
	}
	last := sent[len(sent)-1]
	answer, candidates := decoded[object](last), decoded[struct{ Candidates []object }](last).Candidates
	candidates[0]["content"], answer["candidates"] = geminiContent{"model", parts}, candidates
	return answer
}
