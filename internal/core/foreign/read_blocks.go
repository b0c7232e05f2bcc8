package foreign

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/session"
)

func isText(o jsonObject) bool {
	kind := o.str("type")
	return o.get("text").Type == gjson.String && (kind == "" || kind == "text" || kind == "input_text" || kind == "output_text")
}

// readTyped reads a block or an item of any format but Gemini's. One reader takes all three, since their types have different names.
func (r *reader) readTyped(b block) {
	_, isFile := attachmentIn(b.jsonObject)
	switch kind := b.str("type"); {
	case b.place == inContent && isText(b.jsonObject):
		b.path = []string{"text"}
		r.addWords(b, b.str("text"))
	case b.place == inContent && kind == "refusal" && b.str("refusal") != "":
		b.path = []string{"refusal"}
		r.addWords(b, b.str("refusal"))
	case isFile:
		r.addFile(b)
	case kind == "thinking", kind == "redacted_thinking":
		signature := b.str("signature") + b.str("data")
		r.addThought(b, textsIn(b.get("thinking")), r.seal(kind, "", signature), signature)
	case kind == "reasoning":
		// The encrypted form is no part of the key, since a stream may give it twice and differently.
		r.addThought(b, textsIn(b.get("summary"), b.get("content")), r.seal("", b.str("id"), b.str("encrypted_content")))
	case kind == "tool_use":
		b.id, b.name, b.path = b.str("id"), b.str("name"), []string{"input"}
		r.addCall(b, nil)
	case kind == "function_call", kind == "custom_tool_call":
		if b.id, b.name, b.path = b.str("call_id"), b.str("name"), []string{"arguments"}; kind == "custom_tool_call" {
			b.freeText, b.path = true, []string{"input"}
		}
		r.addCall(b, r.seal("", b.str("id"), ""))
	case kind == "tool_result":
		b.id, b.path = b.str("tool_use_id"), []string{"content"}
		r.addResult(b, b.get("is_error").Bool())
	case kind == "function_call_output", kind == "custom_tool_call_output":
		b.id, b.path = b.str("call_id"), []string{"output"}
		r.addResult(b, false)
	default:
		switch kind {
		case "":
			r.flaw(b, `has no "type"`)
		case "text", "input_text", "output_text":
			r.flaw(b, `has no "text"`)
		}
		r.addUnknown(b)
	}
}

// textsIn joins strings, and the words of lists of blocks.
func textsIn(values ...gjson.Result) string {
	var texts []string
	for _, value := range values {
		for _, item := range listOf(value).items {
			o := objectOf(item.Raw)
			if text := cmp.Or(item.Str, o.str("text"), o.str("summary"), o.str("thinking")); text != "" {
				texts = append(texts, text)
			}
		}
	}
	return strings.Join(texts, paragraph)
}

// The members in which servers of Chat Completions keep reasoning: as plain words, and in a form of their own.
var (
	plainThoughts  = []string{"reasoning_content", "reasoning", "reasoning_text", "thinking"}
	sealedThoughts = []string{"reasoning_details", "thinking_blocks", "reasoning_opaque"}
)

// stateSeal is the Seal.Kind, here and in Chat's codec, whose Signature is members that go back as they came.
const stateSeal = "state"

// picked gives an object of those of the named members that hold something.
func picked(o jsonObject, names ...string) jsonObject {
	var settings []setting
	for _, name := range names {
		if v := o.get(name); v.Str != "" || v.IsObject() || v.IsArray() && len(listOf(v).items) > 0 {
			settings = append(settings, setting{name, verbatim(v.Raw)})
		}
	}
	return objectOf(newObject(settings...).text)
}

func (r *reader) readChatReply(m *message, whole block) {
	b := block{side: agentSide, place: inMembers, message: whole.message, at: -1}
	if b.jsonObject = picked(m.jsonObject, slices.Concat(plainThoughts, sealedThoughts)...); len(b.members) > 0 {
		plain := b.spelling(plainThoughts...)
		seal := r.seal(plain, "", "")
		if slices.ContainsFunc(sealedThoughts, b.has) {
			seal = r.seal(stateSeal, "", b.raw)
		}
		r.addThought(b, cmp.Or(b.str(plain), textsIn(b.get("reasoning_details"), b.get("thinking_blocks"))), seal)
	}
	r.readContent(m, whole)
	b.jsonObject, b.path = picked(m.jsonObject, "refusal"), []string{"refusal"}
	r.addWords(b, b.str("refusal"))
	if b.jsonObject = picked(m.jsonObject, "function_call"); len(b.members) > 0 {
		b.name, b.path = b.child("function_call").str("name"), []string{"function_call", "arguments"}
		r.addCall(b, nil)
	}
	m.calls = listOf(m.get("tool_calls"))
	for at, item := range m.calls.items {
		b := block{jsonObject: objectOf(item.Raw), side: agentSide, place: inCalls, message: whole.message, at: at, path: []string{"function", "arguments"}}
		if b.freeText = b.has("custom"); b.freeText {
			b.path = []string{"custom", "input"}
		}
		b.id, b.name = b.str("id"), b.child(b.path[0]).str("name")
		var seal *session.Seal
		if b.has("extra_content") {
			seal = r.seal(stateSeal, "", picked(b.jsonObject, "extra_content").raw)
		}
		r.addCall(b, seal)
	}
}

var signatureNames = []string{"thoughtSignature", "thought_signature"}

// outputNames are where Gemini's clients put a result that is one text.
var outputNames = []string{"output", "error", "result", "content"}

func (r *reader) readGeminiPart(b block) {
	signature := b.str(b.spelling(signatureNames...))
	call, response := b.spelling("functionCall", "function_call"), b.spelling("functionResponse", "function_response")
	switch _, isFile := attachmentIn(b.jsonObject); {
	case b.has(call):
		inner := b.child(call)
		b.id, b.name, b.path = inner.str("id"), inner.str("name"), []string{call, "args"}
		r.addCall(b, r.seal("", "", signature))
	case b.child(response).is():
		inner := b.child(response)
		output := inner.child("response")
		b.id, b.name, b.path = inner.str("id"), inner.str("name"), []string{response, "response"}
		if name := output.spelling(outputNames...); len(output.members) == 1 && output.get(name).Type == gjson.String {
			b.path = append(b.path, name)
		}
		r.addResult(b, output.has("error"))
	case isFile:
		r.addFile(b)
	case b.get("thought").Bool() && b.str("text") != "":
		r.addThought(b, b.str("text"), r.seal("", "", ""))
	case isText(b.jsonObject) || signature != "" && len(b.members) == 1:
		b.path = []string{"text"}
		r.addWords(b, b.str("text"))
	default:
		r.addUnknown(b)
	}
}
