package foreign

import (
	"cmp"
	"slices"
	"strings"

	"glassbox/internal/core/model"
)

// writeHistory groups the entries into messages.
func (w *rewriter) writeHistory(all []*entry) (history []element) {
	w.needsThought = strings.HasPrefix(cmp.Or(w.change.Model, w.Model), "deepseek-") || slices.ContainsFunc(w.messages, func(m message) bool { return m.get(plainThoughts[0]).Exists() })
	for _, e := range all {
		if e.part < 0 && (e.kind == resultBlock && (w.Format == Chat || w.Format == Responses) || e.kind == thoughtBlock && w.Format == Responses) {
			e.place = asMessage
		} else if e.part < 0 && e.kind == thoughtBlock && w.Format == Chat {
			e.place = inMembers
		}
	}
	var previous *entry
	for start, end := 0, 0; start < len(all); start = end {
		for end = start + 1; end < len(all) && w.joins(all[end-1], all[end]); {
			end++
		}
		first := all[start]
		if first.message >= 0 && first.part == w.messages[first.message].first {
			asSent := (first.follows(previous) || previous == nil && first.part == 0) && (previous == nil || !previous.unsealed)
			history = append(history, w.partless(first.message, asSent, first.side == agentSide && previous != nil && previous.side != agentSide)...)
		}
		if previous = all[end-1]; first.place == asMessage {
			history = append(history, element{w.writeBlock(first), first.message})
		} else if written := w.writeMessage(all[start:end]); written.text != "" {
			history = append(history, written)
		}
	}
	if previous == nil {
		return w.partless(len(w.messages), w.asItCame, false)
	}
	return append(history, w.partless(len(w.messages), w.keepsSequel(previous, nil), previous.side != agentSide)...)
}

// partless gives the messages with no part that come just before the one at end, if they stand as the agent sent
// them. Those in which Claude is given an effort need only stand after the user and before the agent.
func (w *rewriter) partless(end int, asSent, beforeAgent bool) (kept []element) {
	start := end
	for start > w.leading && w.messages[start-1].first == w.messages[start-1].end {
		start--
	}
	for i := start; i < end; i++ {
		if m := w.shell(i); asSent || beforeAgent && m.effort() != "" {
			kept = append(kept, element{verbatim(m.raw), i})
		}
	}
	return kept
}

// joins reports whether an entry goes in the same message as the one before it.
func (w *rewriter) joins(previous, e *entry) bool {
	same := e.message >= 0 && e.message == previous.message
	switch {
	case e.place == asMessage || previous.place == asMessage:
		return false
	case e.follows(previous) && e.message >= 0 && previous.message >= 0:
		return same
	case e.side != previous.side:
		return false
	case w.Format == Responses || e.side == systemSide:
		return same
	case w.Format == Gemini && e.side == userSide && (e.kind == resultBlock || previous.kind == resultBlock):
		return e.kind == previous.kind // words beside results are refused
	case w.Format == Chat || w.Format == Gemini && e.side == agentSide: // whose roles must alternate
		return true
	}
	return same || e.message < 0 || previous.message < 0 || previous.kind == resultBlock
}

// writeMessage puts a group in the message that its first part came from, or else in a new one.
func (w *rewriter) writeMessage(group []*entry) element {
	at, m := -1, w.newMessage(group[0])
	if i := slices.IndexFunc(group, func(e *entry) bool { return e.message >= 0 }); i >= 0 {
		at, m = group[i].message, w.shell(group[i].message)
	}
	intact := at >= 0 && group[0].part == m.first && group[len(group)-1].next == m.end
	var content, calls, members []*entry
	for i, e := range group {
		intact = intact && e.message == at && !e.unsealed && (i == 0 || e.follows(group[i-1]))
	}
	for _, e := range group {
		switch {
		case e.place == inCalls:
			calls = append(calls, e)
		case e.place == inMembers && (e.kind != wordsBlock || intact):
			members = append(members, e)
		default:
			content = append(content, e)
		}
	}
	var settings []setting
	if w.Format == Chat && group[0].side == agentSide {
		settings = w.chatMembers(m, members, intact)
		if elements := w.writeList(m.calls, calls, at, intact); len(calls) > 0 {
			settings = append(settings, setting{"tool_calls", m.calls.of(elements)})
		} else if !intact {
			settings = append(settings, unset("tool_calls"))
		}
	}
	if written := w.writeContent(m, content, at, intact); written.text != "" {
		settings = append(settings, setting{m.holder, written})
	} else if w.Format != Chat && !intact {
		return element{}
	} else if !intact && (at < 0 || len(m.content.items) > 0 && m.content.raw != `""`) {
		settings = append(settings, setting{m.holder, verbatim("null")})
	}
	if w.Format == Responses && at >= 0 && (!intact || slices.ContainsFunc(group, func(e *entry) bool { return e.edited })) {
		settings = append(settings, unset("id"))
	}
	return element{m.with(settings...), at}
}

func (w *rewriter) newMessage(first *entry) message {
	settings := []setting{{"role", quoted(first.side)}}
	switch seal := w.seal(first); {
	case w.Format == Gemini && first.side == agentSide:
		return message{jsonObject: objectOf(`{"role":"model"}`), holder: "parts"}
	case w.Format == Gemini:
		return message{jsonObject: objectOf(`{"role":"user"}`), holder: "parts"}
	case w.Format == Responses:
		if settings = []setting{{"type", quoted("message")}, settings[0], w.itemID(first)}; first.sealed {
			settings = append(settings, setting{"status", quoted("completed")})
		}
		if first.side == agentSide && seal.Format == string(Responses) && (seal.Kind == "commentary" || seal.Kind == "final_answer") {
			settings = append(settings, setting{"phase", quoted(seal.Kind)})
		}
	}
	return message{jsonObject: objectOf(newObject(settings...).text), holder: "content"}
}

// writeList writes blocks for a list of the message at. Where that is intact, its blank blocks stay.
func (w *rewriter) writeList(list jsonList, all []*entry, at int, intact bool) (elements []element) {
	replaced := map[int]fragment{}
	for _, e := range all {
		var written fragment
		if intact && e.kind == wordsBlock && !e.is() && e.marker == "" {
			written = w.wordsBlock(e, false)
		} else {
			written = w.writeBlock(e)
		}
		if replaced[e.at] = written; written.text != "" && e.message == at {
			elements = append(elements, element{written, e.at})
		} else if written.text != "" {
			elements = append(elements, element{written, -1})
		}
	}
	if intact {
		return list.replacing(replaced)
	}
	return elements
}

// writeContent writes plain words as one string where they were not a list, since many chat templates take no list.
func (w *rewriter) writeContent(m message, all []*entry, at int, intact bool) fragment {
	listed := w.Format == Gemini || w.Format != Chat && len(all) > 1 || slices.ContainsFunc(all, func(e *entry) bool {
		return e.kind != wordsBlock || e.marker != "" || e.is() && e.place == inContent || e.part < 0 && e.sealed && w.Format == Responses
	})
	if len(all) == 0 {
		return fragment{}
	} else if intact || listed {
		if elements := w.writeList(m.content, all, at, intact); len(elements) > 0 {
			return m.content.of(elements)
		}
		return fragment{}
	}
	pieces := []fragment{verbatim(`"`)}
	for i, e := range all {
		words := w.wordsBlock(e, false).text
		if len(all) == 1 {
			return verbatim(words).from(e.source, 0)
		} else if i > 0 {
			pieces = append(pieces, verbatim(`\n\n`))
		}
		pieces = append(pieces, verbatim(words[1:len(words)-1]).from(e.source, 0))
	}
	return concat(append(pieces, verbatim(`"`))...)
}

// chatMembers gives the settings for what Chat keeps beside an agent's content and calls.
func (w *rewriter) chatMembers(m message, all []*entry, intact bool) (settings []setting) {
	if !intact {
		for _, own := range picked(m.jsonObject, slices.Concat(plainThoughts, sealedThoughts, []string{"refusal", "function_call"})...).members {
			settings = append(settings, unset(own.name))
		}
		if w.needsThought {
			settings = append(settings, setting{plainThoughts[0], quoted("")})
		}
	}
	var details []element
	taken := map[string]bool{}
	for _, e := range all {
		if e.kind == wordsBlock {
			settings = append(settings, setting{e.path[0], w.wordsBlock(e, false)})
			continue
		}
		for _, own := range objectOf(w.writeBlock(e).text).members {
			switch value := verbatim(own.value.Raw).from(e.source, 0); {
			case own.name == "reasoning_details" && e.part < 0:
				for _, detail := range listOf(own.value).items {
					details = append(details, element{verbatim(detail.Raw).from(e.source, 0), -1})
				}
				settings = append(settings, setting{own.name, jsonList{}.of(details)})
			case taken[own.name]:
				w.note(e, model.RepairAlteredReasoning, "A message has room for one piece of reasoning, and two replies became one message, so the second was left out.")
			default:
				settings, taken[own.name] = append(settings, setting{own.name, value}), true
			}
		}
	}
	return settings
}
