package foreign

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
)

// placeholderSignature is what Google asks for on a call that has no signature.
const placeholderSignature = "skip_thought_signature_validator"

// writeBlock writes an entry as an object.
func (w *rewriter) writeBlock(e *entry) fragment {
	switch {
	case e.kind == wordsBlock:
		return w.wordsBlock(e, true)
	case e.kind == callBlock && e.edited:
		return w.callBlock(e)
	case e.kind == resultBlock:
		return w.resultBlock(e)
	case e.kind == thoughtBlock && e.part < 0:
		return w.newThought(e).from(e.source, 0)
	}
	return w.finish(e)
}

// finish writes an entry's object with some settings, and with what it gains or loses of marker, id and signature.
func (w *rewriter) finish(e *entry, settings ...setting) fragment {
	markerBytes := e.markerBytes()
	if e.marker != "" {
		settings, markerBytes = append(settings, setting{cacheControl, verbatim(e.marker)}), addedMarkerBytes(e.marker)
	}
	switch signature := e.spelling(signatureNames...); {
	case e.standIn:
		settings = append(settings, setting{signature, quoted(placeholderSignature)})
	case e.unsealed && w.Format == Gemini:
		settings = append(settings, unset(signature))
	case w.Format == Responses && e.place == asMessage && e.part >= 0 && (e.unsealed || e.edited) && e.str("type") != "item_reference":
		settings = append(settings, unset("id"))
	}
	out := verbatim(e.raw)
	if len(settings) > 0 && (e.is() || e.raw == "") {
		out = e.with(settings...)
	}
	if e.kind == wordsBlock {
		return out
	}
	return out.from(e.source, markerBytes)
}

// wordsBlock writes text as a string or as a block. Only the string has a span, so that its size is the same in both forms.
func (w *rewriter) wordsBlock(e *entry, asBlock bool) fragment {
	words := quoted(e.text)
	if !e.edited {
		words = verbatim(e.value().Raw)
	}
	switch words = words.from(e.source, 0); {
	case !asBlock:
		return words
	case e.is() && e.place == inContent:
		return w.finish(e, setting{e.path[0], words})
	}
	bare := *e
	bare.jsonObject = jsonObject{}
	return w.finish(&bare, w.textSettings(e.side, words)...)
}

func (w *rewriter) textSettings(side string, words fragment) []setting {
	kind := "text"
	switch {
	case w.Format == Gemini:
		return []setting{{"text", words}}
	case w.Format == Responses && side == agentSide:
		kind = "output_text"
	case w.Format == Responses:
		kind = "input_text"
	}
	return []setting{{"type", quoted(kind)}, {"text", words}}
}

// arguments gives a call's arguments as an object, as the text of one, or as free text.
func (w *rewriter) arguments(e *entry, asText bool) fragment {
	text := strings.TrimSpace(strings.ToValidUTF8(e.text, "\uFFFD"))
	switch isObject := prompt.IsObject(text); {
	case e.freeText && isObject && objectOf(text).get("input").Type == gjson.String:
		return quoted(objectOf(text).str("input"))
	case e.freeText:
		return quoted(e.text)
	case !isObject:
		w.note(e, "broken_arguments", "A tool call's arguments are not a JSON object, so they were sent as text inside one.")
		text = newObject(setting{"unparsed_arguments", quoted(e.text)}).text
	}
	if asText {
		return quoted(text)
	}
	return verbatim(compacted(text))
}

func (w *rewriter) toolNamed(name string) toolSlot {
	for i, def := range w.Tools {
		if def.Name == name {
			return w.tools[i]
		}
	}
	return toolSlot{}
}

func (w *rewriter) callBlock(e *entry) fragment {
	asText := w.Format == Chat || w.Format == Responses
	if e.part >= 0 {
		return w.finish(e, e.nested(w.arguments(e, asText), e.path...))
	}
	tool, seal := w.toolNamed(e.name), w.seal(e)
	e.freeText = tool.freeText
	id, name, arguments := quoted(e.id), setting{"name", quoted(e.name)}, w.arguments(e, asText)
	var settings []setting
	switch w.Format {
	case Messages:
		settings = []setting{{"type", quoted("tool_use")}, {"id", id}, name, {"input", arguments}}
	case Chat:
		kind, holder := "function", "arguments"
		if e.freeText {
			kind, holder = "custom", "input"
		}
		settings = []setting{{"id", id}, {"type", quoted(kind)}, {kind, newObject(name, setting{holder, arguments})}}
		if seal.Kind == stateSeal && prompt.IsObject(seal.Signature) && !w.fromOtherModel(e) {
			settings = append(settings, setting{"extra_content", verbatim(objectOf(seal.Signature).get("extra_content").Raw)})
		}
	case Responses:
		if tool.namespace != "" { // where its name may be another tool's too
			name.value = quoted(tool.str("name"))
		}
		kind, holder := "function_call", "arguments"
		if e.freeText {
			kind, holder = "custom_tool_call", "input"
		}
		settings = []setting{{"type", quoted(kind)}, w.itemID(e), {"call_id", id}, name, {"namespace", quotedIfAny(tool.namespace)}, {holder, arguments}}
	case Gemini:
		if settings = []setting{{"functionCall", newObject(setting{"id", quotedIfAny(e.id)}, name, setting{"args", arguments})}}; e.sealed {
			settings = append(settings, setting{signatureNames[0], quotedIfAny(seal.Signature)})
		}
	}
	return w.finish(e, settings...)
}

func quotedIfAny(text string) fragment {
	if text == "" {
		return fragment{}
	}
	return quoted(text)
}

// itemID ties a new item to the reasoning before it, if its reply is whole.
func (w *rewriter) itemID(e *entry) setting {
	if !e.sealed {
		return unset("id")
	}
	return setting{"id", quoted(w.seal(e).ID)}
}

// newThought writes reasoning from its seal. For Chat it is an object of the members that its message gains.
func (w *rewriter) newThought(e *entry) fragment {
	seal, words := w.seal(e), quoted(e.text)
	switch {
	case w.Format == Gemini && prompt.Blank(e.text):
		return fragment{}
	case w.Format == Gemini:
		return newObject(setting{"text", words}, setting{"thought", verbatim("true")})
	case w.Format == Responses:
		var summary []element
		if e.text != "" {
			summary = []element{{newObject(setting{"type", quoted("summary_text")}, setting{"text", words}), -1}}
		}
		return newObject(setting{"type", quoted("reasoning")}, w.itemID(e), setting{"summary", jsonList{}.of(summary)}, setting{"encrypted_content", quotedIfAny(seal.Signature)})
	case w.Format == Messages && seal.Kind == "redacted_thinking":
		return newObject(setting{"type", quoted(seal.Kind)}, setting{"data", quoted(seal.Signature)})
	case w.Format == Messages:
		return newObject(setting{"type", quoted("thinking")}, setting{"thinking", words}, setting{"signature", quoted(seal.Signature)})
	case seal.Kind == stateSeal && prompt.IsObject(seal.Signature):
		return verbatim(picked(objectOf(seal.Signature), slices.Concat(plainThoughts, sealedThoughts)...).raw)
	case slices.Contains(plainThoughts, seal.Kind):
		return newObject(setting{seal.Kind, words})
	case !prompt.IsObject(seal.Kind):
		return fragment{}
	}
	label := objectOf(strings.TrimSpace(seal.Kind)) // as Chat's codec keeps one of OpenRouter's details
	settings := []setting{{"text", words}, {"signature", quotedIfAny(seal.Signature)}}
	switch label.str("type") {
	case "reasoning.encrypted":
		settings = []setting{{"data", quoted(seal.Signature)}}
	case "reasoning.summary":
		settings = []setting{{"summary", words}}
	}
	return newObject(setting{"reasoning_details", jsonList{}.of([]element{{label.with(settings...), -1}})})
}

// renamed reports whether a result answers another call than it did in the request, under another id.
func (w *rewriter) renamed(e *entry) bool {
	return e.kind == resultBlock && e.mate != nil && (e.part < 0 || e.pair != e.mate.part || e.pair < 0) && (e.id != e.mate.id || w.Format == Gemini && e.name != e.mate.name)
}

func (w *rewriter) resultBlock(e *entry) fragment {
	failed := e.card != nil && e.card.Metadata.IsError
	if e.edited && prompt.Blank(e.text) && len(e.files) == 0 {
		w.note(e, "empty_result", "A tool returned nothing, and empty text is refused. A note saying so was sent.")
		e.text = emptyResult
	}
	if e.part < 0 {
		return w.finish(e, w.newResult(e, failed)...)
	}
	if w.renamed(e) {
		rename := []setting{{e.spelling("call_id", "tool_use_id", "tool_call_id"), quoted(e.mate.id)}}
		if w.Format == Gemini {
			rename = []setting{{e.path[0], e.child(e.path[0]).with(setting{"id", quotedIfAny(e.mate.id)}, setting{"name", quoted(e.mate.name)})}}
		}
		e.jsonObject = objectOf(e.with(rename...).text)
	}
	inner, listed := w.insideResult(&e.block)
	switch {
	case w.Format == Gemini:
		return w.geminiResult(e, inner)
	case w.Format == Chat && len(inner.items) == 1 && isText(objectOf(inner.items[0].Raw)), w.Format == Chat && e.value().Type == gjson.String:
		return w.chatResult(e, inner)
	case listed && len(inner.items) > 0:
		if elements := w.resultContent(e, inner); len(elements) > 0 {
			return w.finish(e, setting{e.path[0], inner.of(elements)})
		}
		w.note(e, "empty_result", "A tool returned nothing, and empty text is refused. A note saying so was sent.")
		return w.finish(e, setting{e.path[0], quoted(emptyResult)})
	case e.edited:
		return w.finish(e, setting{e.path[0], quoted(e.text)})
	}
	return w.finish(e)
}

// chatResult gives only the text a span, since clients make a list of it to put a cache marker there.
func (w *rewriter) chatResult(e *entry, inner jsonList) fragment {
	words := *e
	if words.marker = ""; len(inner.items) == 0 {
		return e.with(setting{e.path[0], w.wordsBlock(&words, false)})
	}
	words.block = block{jsonObject: objectOf(inner.items[0].Raw), path: []string{"text"}}
	return e.with(setting{e.path[0], inner.of([]element{{w.wordsBlock(&words, true), 0}})})
}

// resultContent keeps a result's blocks, less the files that have left and the references to tools that have. Edited words become one block.
func (w *rewriter) resultContent(e *entry, inner jsonList) []element {
	replaced, text := map[int]fragment{}, -1
	for at, item := range inner.items {
		o := objectOf(item.Raw)
		if _, isFile := attachmentIn(o); isFile || e.edited && w.Format != Gemini {
			replaced[at] = fragment{}
		} else if o.str("type") == "tool_reference" && w.withdrawn[o.str("tool_name")] {
			replaced[at] = fragment{}
			w.note(e, "tool_reference", "A tool result points to a tool that is switched off, which is refused, so that pointer was left out.")
		}
		if isText(o) && (text < 0 || o.has(cacheControl)) {
			text = at
		}
	}
	for _, file := range e.files {
		replaced[file.at] = w.finish(file)
	}
	switch {
	case !e.edited || w.Format == Gemini || prompt.Blank(e.text):
	case text >= 0:
		replaced[text] = objectOf(inner.items[text].Raw).with(setting{"text", quoted(e.text)})
	default:
		return append([]element{{newObject(w.textSettings(userSide, quoted(e.text))...), -1}}, inner.replacing(replaced)...)
	}
	return inner.replacing(replaced)
}

func (w *rewriter) geminiResult(e *entry, inner jsonList) fragment {
	response := e.child(e.path[0])
	var settings []setting
	switch text := strings.TrimSpace(e.text); {
	case !e.edited:
	case len(e.path) > 2:
		settings = append(settings, response.nested(quoted(e.text), e.path[1:]...))
	case prompt.IsObject(text):
		settings = append(settings, setting{"response", verbatim(compacted(text))})
	default:
		settings = append(settings, setting{"response", newObject(setting{"output", quoted(e.text)})})
	}
	if elements := w.resultContent(e, inner); len(elements) > 0 {
		settings = append(settings, setting{"parts", inner.of(elements)})
	} else if len(inner.items) > 0 {
		settings = append(settings, unset("parts"))
	}
	return w.finish(e, setting{e.path[0], response.with(settings...)})
}

func (w *rewriter) newResult(e *entry, failed bool) []setting {
	call := e.mate
	id, text := quoted(call.id), quoted(e.text)
	switch w.Format {
	case Messages:
		settings := []setting{{"type", quoted("tool_result")}, {"tool_use_id", id}, {"content", text}}
		if failed {
			settings = append(settings, setting{"is_error", verbatim("true")})
		}
		return settings
	case Gemini:
		output := newObject(setting{cmp.Or(map[bool]string{true: "error"}[failed], "output"), text})
		return []setting{{"functionResponse", newObject(setting{"id", quotedIfAny(call.id)}, setting{"name", quoted(call.name)}, setting{"response", output})}}
	}
	text = quoted(w.repairs.SpellFailure(model.Part{CardID: e.source, Text: e.text, IsError: failed}))
	switch {
	case w.Format == Chat && call.place == inMembers:
		return []setting{{"role", quoted("function")}, {"name", quoted(call.name)}, {"content", text}}
	case w.Format == Chat:
		return []setting{{"role", quoted("tool")}, {"tool_call_id", id}, {"content", text}}
	case call.freeText:
		return []setting{{"type", quoted("custom_tool_call_output")}, {"call_id", id}, {"output", text}}
	}
	return []setting{{"type", quoted("function_call_output")}, {"call_id", id}, {"output", text}}
}
