package importer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// readMessage reads an entry of "messages" or "input".
func (r *request) readMessage(ctx context.Context, m fields, where string) error {
	switch role := m.text("role"); role {
	case "":
		if m.text("type") == "" || r.format != responsesFormat && !strings.HasPrefix(m.text("type"), "function_call") && m.text("type") != "reasoning" {
			return unreadable(`In this request, %s has no "role".`, where)
		}
		return r.readPart(ctx, "assistant", m, where)
	case "system", "developer", "user":
		return r.readContent(ctx, role, m["content"], where+".content")
	case "tool", "function":
		return r.result(ctx, wire.KitCard{CallID: m.text("tool_call_id"), Name: m.text("name")}, m["content"], where+".content")
	case "assistant":
		r.think(cmp.Or(m.text("reasoning_content"), m.text("reasoning"), m.text("thinking")))
		if err := r.readContent(ctx, role, m["content"], where+".content"); err != nil {
			return err
		}
		r.say(role, m.text("refusal"))
		if f := m.object("function_call"); f != nil {
			if err := r.call("", f, f["arguments"], where+".function_call"); err != nil {
				return err
			}
		}
		return each(m["tool_calls"], where+".tool_calls", func(c fields, where string) error {
			r.format = chatFormat
			if custom := c.object("custom"); custom != nil {
				return r.call(c.text("id"), custom, freeText(custom), where)
			}
			return r.call(c.text("id"), c.object("function"), c.object("function")["arguments"], where)
		})
	default:
		return unreadable("In this request, %s has the role %.40q. The roles are system, developer, user, assistant and tool.", where, role)
	}
}

// readContent reads words, or a list of parts.
func (r *request) readContent(ctx context.Context, role string, content json.RawMessage, where string) error {
	var words string
	switch {
	case absent(content):
		return nil
	case json.Unmarshal(content, &words) == nil:
		r.say(role, words)
		return nil
	case content[0] != '[':
		return unreadable("In this request, %s must be text or a list.", where)
	}
	return each(content, where, func(part fields, where string) error { return r.readPart(ctx, role, part, where) })
}

func (r *request) readPart(ctx context.Context, role string, p fields, where string) error {
	switch kind := p.text("type"); kind {
	case "text", "input_text", "output_text", "refusal":
		if !bytes.HasPrefix(p["text"], []byte(`"`)) && kind != "refusal" {
			return unreadable(`In this request, %s has no "text".`, where)
		}
		r.say(role, p.text("text")+p.text("refusal"))
	case "thinking", "redacted_thinking", "reasoning":
		thoughts := []string{p.text("thinking")}
		for _, list := range []string{"summary", "content"} {
			if err := each(p[list], where+"."+list, func(t fields, _ string) error { thoughts = append(thoughts, t.text("text")); return nil }); err != nil {
				return err
			}
		}
		if words := strings.TrimSpace(strings.Join(thoughts, "\n\n")); words != "" {
			r.think(words)
		} else {
			r.note("Reasoning that only its provider can read was left out.")
		}
	case "tool_use":
		r.format = messagesFormat
		return r.call(p.text("id"), p, p["input"], where)
	case "function_call":
		return r.call(p.text("call_id"), p, p["arguments"], where)
	case "custom_tool_call":
		return r.call(p.text("call_id"), p, freeText(p), where)
	case "tool_result":
		return r.result(ctx, wire.KitCard{CallID: p.text("tool_use_id"), IsError: string(p["is_error"]) == "true"}, p["content"], where+".content")
	case "function_call_output", "custom_tool_call_output":
		return r.result(ctx, wire.KitCard{CallID: p.text("call_id")}, p["output"], where+".output")
	case "image", "image_url", "input_image":
		r.picture(p)
	case "document", "file", "input_file":
		r.document(ctx, p)
	case "":
		return unreadable(`In this request, %s has no "type".`, where)
	default:
		r.note("Parts of the type %.60q have no card here, and were left out.", kind)
	}
	return nil
}

// think keeps reasoning offstage: without a seal that holds here, it could be sent only as ordinary text.
func (r *request) think(words string) {
	if !prompt.Blank(words) {
		r.note("The model's earlier reasoning is offstage, because its signature holds only for the original request.")
		r.Cards = append(r.Cards, wire.KitCard{Type: session.Reasoning, Content: words, Offstage: true})
	}
}

// call takes arguments as an object, or as the JSON text of one.
func (r *request) call(id string, f fields, arguments json.RawMessage, where string) error {
	if f.text("name") == "" {
		return unreadable("In this request, the tool call at %s has no name.", where)
	}
	r.Cards = append(r.Cards, wire.KitCard{Type: session.ToolCall, Name: r.toolName(f.text("name")), CallID: id, Content: cmp.Or(spelled(arguments), "{}")})
	return nil
}

// spelled gives a JSON string's text, and any other value's own JSON.
func spelled(value json.RawMessage) string {
	var text string
	if absent(value) || json.Unmarshal(value, &text) == nil {
		return text
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // it is valid
	return compact.String()
}

// freeText wraps the input of a tool that takes plain text, as readTool does its schema.
func freeText(call fields) json.RawMessage {
	return fmt.Appendf(nil, `{"input":%s}`, cmp.Or(string(call["input"]), `""`))
}

// result makes one card of a result's text. Its pictures and files follow as cards of their own.
func (r *request) result(ctx context.Context, card wire.KitCard, content json.RawMessage, where string) error {
	if card.Type = session.ToolResult; card.Name != "" {
		card.Name = r.toolName(card.Name)
	}
	var parts []struct{ Type string }
	if isList := json.Unmarshal(content, &parts) == nil; !isList || len(parts) == 0 || !isPart[parts[0].Type] {
		card.Content = spelled(content)
		r.Cards = append(r.Cards, card)
		return nil
	}
	at := len(r.Cards)
	r.Cards = append(r.Cards, card)
	var texts []string
	err := each(content, where, func(p fields, where string) error {
		switch kind := p.text("type"); {
		case strings.HasSuffix(kind, "text"):
			texts = append(texts, p.text("text"))
		case isPart[kind]:
			r.note("A picture or file in a tool result became a card of its own, after the result.")
			return r.readPart(ctx, "user", p, where)
		default:
			whole, _ := json.Marshal(p) // it was JSON
			texts = append(texts, string(whole))
		}
		return nil
	})
	r.Cards[at].Content = strings.Join(texts, "\n")
	return err
}

// isPart tells a result that is a list of parts from one that is a tool's own list.
var isPart = map[string]bool{
	"text": true, "input_text": true, "output_text": true, "image": true, "image_url": true, "input_image": true, "document": true, "input_file": true,
}
