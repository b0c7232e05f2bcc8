package foreign

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
)

// identity matches the block that must come first for a Claude subscription to be accepted.
var identity = lazy.Regexp(`^You are (Claude Code|a Claude agent),[^\n]*$`)

const (
	paragraph = "\n\n"
	// billingHeader starts Claude Code's first system block, which changes from call to call and which Anthropic takes off.
	billingHeader = "x-anthropic-billing-header:"
)

func (r *reader) readPreamble() {
	m := &r.preamble
	switch m.jsonObject = r.top; r.Format {
	case Messages:
		m.holder = "system"
	case Responses:
		m.holder = "instructions"
	case Gemini:
		if m.holder = r.top.spelling("systemInstruction", "system_instruction"); r.top.child(m.holder).is() {
			m.jsonObject, m.holder = r.top.child(m.holder), "parts"
		}
	default:
		return
	}
	m.content = listOf(m.get(m.holder))
	r.readSystem(m, -1)
}

// readSystem takes a message's text as instructions. In the history, it takes only a message that is all text.
func (r *reader) readSystem(m *message, index int) bool {
	var found []block
	for at, item := range m.content.items {
		b := block{jsonObject: objectOf(item.Raw), side: systemSide, message: index, at: at}
		switch {
		case item.Type == gjson.String:
		case isText(b.jsonObject):
			b.path = []string{"text"}
		case index >= 0:
			return false
		case !b.is():
			r.flaw(b, "must be text or a list of objects")
		}
		if text := b.value().Str; !prompt.Blank(text) && (!strings.HasPrefix(text, billingHeader) || strings.Contains(strings.TrimSpace(text), "\n")) {
			found = append(found, b)
		}
	}
	r.system = append(r.system, found...)
	return true
}

func (r *Request) systemTexts() []string {
	texts := make([]string, len(r.system))
	for i := range r.system {
		texts[i] = strings.ToValidUTF8(r.system[i].value().Str, "\uFFFD")
	}
	return texts
}

// shareOut gives each block its share of edited instructions. A block that is still there keeps
// its own text. What lies between two such goes to the blocks that lay between them, or to a neighbour.
func shareOut(blocks []string, text string) []string {
	shares, rest, from := make([]string, len(blocks)), paragraph+text+paragraph, 0
	join := func(a, b string) string {
		return strings.Join(slices.DeleteFunc([]string{a, b}, prompt.Blank), paragraph)
	}
	fill := func(to int, between string) {
		between = strings.TrimSuffix(strings.TrimPrefix(between, paragraph), paragraph)
		switch {
		case from < to:
			paragraphs := strings.Split(between, paragraph)
			for i := from; i < to; i++ {
				n := len(paragraphs)
				if i < to-1 {
					n = min(n, strings.Count(blocks[i], paragraph)+1)
				}
				shares[i], paragraphs = strings.Join(paragraphs[:n], paragraph), paragraphs[n:]
			}
		case to < len(blocks):
			shares[to] = join(between, shares[to])
		default:
			shares[to-1] = join(shares[to-1], between)
		}
	}
	for i, own := range blocks {
		if before, after, found := strings.Cut(rest, paragraph+own+paragraph); found {
			shares[i] = own
			fill(i, before)
			rest, from = paragraph+after, i+1
		}
	}
	fill(len(blocks), rest)
	return shares
}

// shares gives the text of each system block, and what none of them can take.
func (w *rewriter) shares() (shares []string, extra string) {
	blocks, text := w.systemTexts(), w.change.Instructions
	if text == w.Instructions {
		return blocks, ""
	}
	if w.Format == Messages && len(blocks) > 0 && identity().MatchString(blocks[0]) && w.preamble.content.is() {
		if !strings.HasPrefix(text+paragraph, blocks[0]+paragraph) {
			w.repairs.Add("first_system_block", "Anthropic knows this agent by the first line of its instructions, so that line was sent first and unchanged.")
		}
		before, after, _ := strings.Cut(text, blocks[0])
		shares, blocks, text = blocks[:1:1], blocks[1:], before+strings.TrimPrefix(after, paragraph)
	}
	if len(blocks) == 0 {
		return shares, text
	}
	return append(shares, shareOut(blocks, text)...), ""
}

// writeInstructions gives the settings of the top-level field, and the messages that open the history, with Codex's item of tools as given.
func (w *rewriter) writeInstructions(toolItem fragment) (settings []setting, leading []element) {
	shares, extra := w.shares()
	own, replaced, marker := w.systemTexts(), map[int]map[int]fragment{}, ""
	for i, b := range slices.Backward(w.system) {
		if replaced[b.message] == nil {
			replaced[b.message] = map[int]fragment{}
		}
		if prompt.Blank(shares[i]) {
			if replaced[b.message][b.at] = (fragment{}); b.has(cacheControl) {
				marker = b.get(cacheControl).Raw
			}
			continue
		}
		e := entry{block: b, source: model.SourceInstructions, text: shares[i], edited: shares[i] != own[i]}
		if marker != "" && b.is() && !b.has(cacheControl) {
			e.marker = marker
			w.noteMarker()
		}
		replaced[b.message][b.at], marker = w.wordsBlock(&e, b.is()), ""
	}
	w.sentSystem = slices.DeleteFunc(append(shares, extra), prompt.Blank)

	m, added := w.preamble, &entry{block: block{side: systemSide}, source: model.SourceInstructions, text: extra, edited: true}
	elements := m.content.replacing(replaced[-1])
	content := m.content.of(elements)
	switch {
	case prompt.Blank(extra) && len(elements) == 0:
		content = fragment{}
	case prompt.Blank(extra):
	case w.Format == Chat:
		leading = append(leading, element{newObject(setting{"role", quoted("system")}, setting{"content", w.wordsBlock(added, false)}), -1})
	case w.Format == Gemini:
		if content = (jsonList{}).of([]element{{w.wordsBlock(added, true), -1}}); m.holder != "parts" {
			content = newObject(setting{"parts", content})
		}
	case m.content.is():
		content = m.content.of(append(elements, element{w.wordsBlock(added, true), -1}))
	default:
		content = w.wordsBlock(added, false)
	}
	switch {
	case w.Format == Chat || len(replaced[-1]) == 0 && prompt.Blank(extra):
	case m.holder != "parts":
		settings = append(settings, setting{m.holder, content})
	case content.text == "":
		settings = append(settings, unset(w.top.spelling("systemInstruction", "system_instruction")))
	default:
		settings = append(settings, setting{w.top.spelling("systemInstruction", "system_instruction"), m.with(setting{m.holder, content})})
	}
	for i, m := range w.messages[:w.leading] {
		written := verbatim(m.raw)
		if elements := m.content.replacing(replaced[i]); i == 0 && w.toolItem.is() {
			written = toolItem
		} else if len(replaced[i]) > 0 && len(elements) > 0 {
			written = m.with(setting{m.holder, m.content.of(elements)})
		} else if len(replaced[i]) > 0 {
			continue
		}
		if written.text != "" {
			leading = append(leading, element{written, i})
		}
	}
	return settings, leading
}
