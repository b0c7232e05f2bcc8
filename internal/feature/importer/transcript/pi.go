package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/session"
)

func isPi(first gjson.Result) bool {
	return first.Get("type").Str == "session" && has(first, "id", "timestamp")
}

// pi reads a tree of entries.
type pi struct {
	*reading
	*Conversation
	places map[string]piPlace
	piPlace
}

// piPlace is how things stand after an entry.
type piPlace struct {
	entry             *entry
	prompt            *piPrompt
	call              *Call
	model             string
	compacted, unsent bool
}

// piPrompt is made of sections, which later system messages patch by name.
type piPrompt struct {
	briefing
	sections [][2]string
}

func readPi(r *reading) error {
	p := &pi{reading: r, Conversation: r.addConversation(""), places: map[string]piPlace{}, piPlace: piPlace{prompt: &piPrompt{}}}
	err := r.records(p.record)
	if p.unsent {
		p.Rest = p.ask()
	}
	return err
}

func (p *pi) record(line gjson.Result) {
	id, at := kept(line.Get("id")), timeOf(line.Get("timestamp"))
	if parent, known := p.places[line.Get("parentId").Str]; known {
		p.piPlace = parent
	} else if line.Get("parentId").Raw == "null" {
		p.piPlace = piPlace{prompt: &piPrompt{}, model: p.model}
	}
	role, blocks := "user", []block(nil)
	switch kind := line.Get("type").Str; kind {
	case "session":
		p.ID, p.Folder = id, kept(line.Get("cwd"))
		return
	case "message":
		role, blocks = p.message(line.Get("message"), at)
	case "compaction":
		p.compact(line, at)
	case "context_edit":
		p.entry = p.replace(p.entry, []string{line.Get("targetId").Str}, at, piBlocks(firstOf(line, "replacement.content", "replacement")))
	case "branch_summary":
		blocks = []block{said("The following is a summary of a branch that this conversation came back from:\n\n<summary>\n" + line.Get("summary").Str + "</summary>")}
	case "custom_message":
		blocks = piBlocks(line.Get("content"))
	case "model_change":
		p.model = kept(line.Get("modelId"))
	case "session_info":
		p.Title = kept(line.Get("name"))
	case "thinking_level_change", "custom", "label", "usage":
	default:
		p.skip(kind)
	}
	if p.entry = p.enter(p.entry, id, at, role, blocks...); len(blocks) > 0 {
		p.unsent = role == "user"
	}
	if id != "" {
		p.places[id] = p.piPlace
	}
}

func (p *pi) message(m gjson.Result, at int64) (role string, blocks []block) {
	content := piBlocks(m.Get("content"))
	switch role := m.Get("role").Str; role {
	case "system":
		p.prompt = p.prompt.patched(m)
	case "user":
		p.typed(cmp.Or(m.Get("content").Str, m.Get("content.0.text").Str))
		blocks = content
	case "custom", "hookMessage":
		blocks = content
	case "toolResult":
		blocks = []block{{kind: toolResult, id: kept(m.Get("toolCallId")), failed: m.Get("isError").Bool(), inner: content}}
	case "bashExecution":
		if !m.Get("excludeFromContext").Bool() {
			blocks = []block{said(piCommand(m))}
		}
	case "assistant":
		p.model = cmp.Or(kept(m.Get("model")), p.model)
		call, u := p.ask(), m.Get("usage")
		read, written := count(u.Get("cacheRead")), count(u.Get("cacheWrite"))
		call.Usage = usageOf(count(u.Get("input"))+read+written, read, written, count(u.Get("output")), u.Get("cost.total"))
		call.timed(timeOf(m.Get("timestamp")), at)
		p.answer(call, content)
		p.addCall(p.Conversation, call)
		p.call, p.compacted, p.unsent = call, false, false
		if why := m.Get("stopReason").Str; why == "error" || why == "aborted" { // pi does not send such a reply back
			call.Error, content = cmp.Or(kept(m.Get("errorMessage")), "The call was stopped."), nil
		}
		return "assistant", content
	default:
		p.skip("message of " + role)
	}
	return "user", blocks
}

func (p *pi) ask() *Call {
	call := p.reading.ask(p.entry.dialogue(), &p.prompt.briefing, p.model)
	call.After, call.Compacted = p.call, p.compacted
	return call
}

func (p *pi) compact(line gjson.Result, at int64) {
	retained := p.since(p.entry, line.Get("firstKeptEntryId").Str)
	p.entry = p.enter(nil, "", at, "user", said("The conversation history before this point was compacted into the following summary:\n\n<summary>\n"+line.Get("summary").Str+"\n</summary>"))
	for _, e := range retained {
		p.entry = p.again(p.entry, e)
	}
	if p.compacted, p.unsent = true, true; line.Get("systemMessage").IsObject() {
		p.prompt = new(piPrompt).patched(line.Get("systemMessage"))
	}
}

func piBlocks(content gjson.Result) (blocks []block) {
	for _, b := range blocksOf(content) {
		switch b.Get("type").Str {
		case "thinking":
			blocks = append(blocks, block{kind: thought, text: b.Get("thinking").Str})
		case "toolCall":
			blocks = append(blocks, block{kind: toolCall, id: b.Get("id").Str, name: b.Get("name").Str, text: textOf(b.Get("arguments"))})
		case "image":
			blocks = append(blocks, block{kind: picture, name: b.Get("mimeType").Str, text: b.Get("data").Str})
		case "text":
			blocks = append(blocks, said(b.Get("text").Str))
		default:
			blocks = append(blocks, said(textOf(b)))
		}
	}
	return blocks
}

// piCommand is what the model reads of a command that the person ran.
func piCommand(m gjson.Result) string {
	text := "Ran `" + m.Get("command").Str + "`\n(no output)"
	if output := m.Get("output").Str; output != "" {
		text = "Ran `" + m.Get("command").Str + "`\n```\n" + output + "\n```"
	}
	if code := m.Get("exitCode").Int(); m.Get("cancelled").Bool() {
		text += "\n\n(command cancelled)"
	} else if code != 0 {
		text += fmt.Sprintf("\n\nCommand exited with code %d", code)
	}
	return text
}

func (old *piPrompt) patched(m gjson.Result) *piPrompt {
	p := &piPrompt{briefing: briefing{tools: slices.Clone(old.tools)}, sections: slices.Clone(old.sections)}
	for _, b := range piBlocks(m.Get("content")) {
		p.sections = append(p.sections, [2]string{"", strings.Clone(b.text)})
	}
	m.Get("sections").ForEach(func(name, text gjson.Result) bool {
		if i := slices.IndexFunc(p.sections, func(s [2]string) bool { return s[0] == name.Str }); i >= 0 {
			p.sections[i][1] = kept(text)
		} else {
			p.sections = append(p.sections, [2]string{kept(name), kept(text)})
		}
		return true
	})
	p.sections = slices.DeleteFunc(p.sections, func(s [2]string) bool { return s[1] == "" })
	var texts []string
	for _, s := range p.sections {
		texts = append(texts, s[1])
	}
	p.instructions = strings.Join(texts, "\n\n")
	leaving := map[string]bool{}
	for _, def := range slices.Concat(m.Get("toolsRemoved").Array(), m.Get("toolsAdded").Array()) {
		leaving[def.Get("name").Str] = true
	}
	p.tools = slices.DeleteFunc(p.tools, func(def session.ToolDef) bool { return leaving[def.Name] })
	for _, def := range m.Get("toolsAdded").Array() {
		p.addTool(def)
	}
	return p
}
