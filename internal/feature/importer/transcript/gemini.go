package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

func isGemini(first gjson.Result) bool { return has(first, "projectHash") }

// gemini reads a list of messages, which later records replace, patch and cut.
type gemini struct {
	*reading
	*Conversation
	messages []*geminiMessage
	// known has every message that was ever in the list, by its id.
	known map[string]*geminiMessage
	// settled counts the first messages, whose history is as it was worked out.
	settled   int
	after     *Call
	compacted bool
}

type geminiMessage struct {
	id string
	at int64
	// index is its place in the list, while it is there.
	index int
	// results are those of a reply's calls. Newer files hold them in the next message too, which then answers.
	content, results *Text
	isUser, answers  bool
	call             *Call
	history          *History
}

func readGemini(r *reading) error {
	read := func(string) error {
		g := &gemini{reading: r, Conversation: r.addConversation(""), known: map[string]*geminiMessage{}}
		defer g.end()
		if len(r.Conversations) > 1 || !has(r.first, "messages") {
			return r.records(g.record)
		}
		return r.each([]string{".messages[]"}, func(path string, value gjson.Result) {
			switch path {
			case ".messages[]":
				g.message(value)
			case ".sessionId":
				g.ID = kept(value)
			}
		})
	}
	if err := read(""); err != nil || r.Conversations[0].ID == "" {
		return err
	}
	return r.beside(r.Conversations[0].ID, "*.jsonl", read)
}

func (g *gemini) record(line gjson.Result) {
	switch {
	case has(line, "id", "type"):
		g.message(line)
	case has(line, "$rewindTo"):
		from := 0
		if m := g.listed(line.Get("$rewindTo").Str); m != nil {
			from = m.index
		}
		g.messages, g.settled, g.after = g.messages[:from], min(g.settled, max(from-1, 0)), nil
		for i := from - 1; i >= 0 && g.after == nil; i-- {
			g.after = g.messages[i].call
		}
	case has(line, "$patch"):
		g.patch(line.Get("$patch"))
	case has(line, "$set"):
		g.Title = cmp.Or(kept(line.Get("$set.summary")), g.Title)
		if all := line.Get("$set.messages"); all.IsArray() {
			g.messages, g.settled = nil, 0
			for _, m := range all.Array() {
				g.message(m)
			}
		}
	case has(line, "projectHash"):
		g.ID = cmp.Or(g.ID, kept(line.Get("sessionId")))
	default:
		g.skip(line.Get("@keys.0").Str)
	}
}

func (g *gemini) listed(id string) *geminiMessage {
	if m := g.known[id]; m != nil && m.index < len(g.messages) && g.messages[m.index] == m {
		return m
	}
	return nil
}

// partsOf leaves out thoughts, which are never sent back.
func partsOf(content gjson.Result) (parts []string) {
	for _, part := range content.Array() {
		if part.Type == gjson.String && part.Str != "" {
			parts = append(parts, `{"text":`+part.Raw+`}`)
		} else if part.IsObject() && !part.Get("thought").Bool() {
			parts = append(parts, part.Raw)
		}
	}
	return parts
}

func (g *gemini) item(role string, parts []string) *Text {
	if len(parts) == 0 {
		return nil
	}
	return g.text(`{"role":"` + role + `","parts":` + listOf(parts) + `}`)
}

func (g *gemini) message(record gjson.Result) {
	kind, id, content := record.Get("type").Str, kept(record.Get("id")), record.Get("content")
	if kind != "user" && kind != "gemini" {
		if !slices.Contains([]string{"info", "warning", "error"}, kind) {
			g.skip(kind)
		}
		return
	}
	m := g.known[id]
	if m == nil || id == "" {
		m = &geminiMessage{id: id, at: timeOf(record.Get("timestamp")), isUser: kind == "user"}
		if g.known[id] = m; m.isUser {
			g.compacted = g.compacted || strings.Contains(content.Raw, "state_snapshot>")
			g.typed(cmp.Or(content.Str, content.Get("0.text").Str))
		} else if !g.compacted || has(record, "model") { // else the agent itself wrote it, to follow a summary
			m.call = g.ask(kept(record.Get("model")))
			m.call.timed(m.call.At, m.at)
			g.after, g.compacted = m.call, false
			g.addCall(g.Conversation, m.call)
		}
	}
	if g.listed(id) == nil {
		m.index, g.messages = len(g.messages), append(g.messages, m)
	}
	parts := partsOf(content)
	var results []string
	for _, call := range record.Get("toolCalls").Array() {
		if !content.Get("#.functionCall|0").Exists() {
			parts = append(parts, `{"functionCall":{"id":`+quote(call.Get("id").Str)+`,"name":`+quote(call.Get("name").Str)+`,"args":`+cmp.Or(call.Get("args").Raw, "{}")+`}}`)
		}
		for _, result := range partsOf(call.Get("result")) {
			if !slices.Contains(results[max(len(results)-256, 0):], result) { // each call may hold the results of all
				results = append(results, result)
			}
		}
		if call.Get("status").Str == "error" {
			g.Failed[kept(call.Get("id"))] = true
		}
	}
	m.results = g.item("user", results)
	if g.change(m, parts); m.call != nil && m.call == g.last() {
		g.answer(m.call, record, parts)
	}
}

func (g *gemini) change(m *geminiMessage, parts []string) {
	role := "model"
	if m.isUser {
		role, m.answers = "user", gjson.Get(listOf(parts), "#.functionResponse|0").Exists()
	}
	m.content, g.settled = g.item(role, parts), min(g.settled, max(m.index-1, 0))
}

func (g *gemini) answer(call *Call, record gjson.Result, parts []string) {
	var thoughts strings.Builder
	for _, t := range record.Get("thoughts").Array() {
		if subject := t.Get("subject").Str; subject != "" {
			thoughts.WriteString("\n\n**" + subject + "** ")
		}
		thoughts.WriteString(t.Get("description").Str)
	}
	if text := strings.TrimSpace(thoughts.String()); text != "" {
		parts = slices.Insert(parts, 0, `{"text":`+quote(text)+`,"thought":true}`)
	}
	g.reply(call, `{"parts":`+listOf(parts)+`}`)
	t := record.Get("tokens")
	call.Usage = cmp.Or(usageOf(count(t.Get("input"))+count(t.Get("tool")), count(t.Get("cached")), 0, count(t.Get("output"))+count(t.Get("thoughts")), gjson.Result{}), call.Usage)
}

func (g *gemini) patch(patch gjson.Result) {
	for _, update := range append(patch.Get("updates").Array(), patch) {
		if m := g.listed(update.Get("id").Str); m != nil && has(update, "content") {
			g.change(m, partsOf(update.Get("content")))
		}
	}
	if !has(patch, "removeIds") && !has(patch, "orderIds") {
		return
	}
	var ordered []*geminiMessage
	moves := map[string]bool{}
	for _, id := range patch.Get("removeIds").Array() {
		moves[id.Str] = true
	}
	for _, id := range patch.Get("orderIds").Array() {
		if m := g.listed(id.Str); m != nil && !moves[m.id] {
			ordered, moves[m.id] = append(ordered, m), true
		}
	}
	g.messages = append(slices.DeleteFunc(g.messages, func(m *geminiMessage) bool { return moves[m.id] }), ordered...)
	for i, m := range g.messages {
		m.index = i
	}
	g.settled, g.entries = 0, g.entries+len(g.messages)/16
	g.countEntry()
}

func (g *gemini) ask(modelName string) *Call {
	call := &Call{
		After: g.after, Compacted: g.compacted, Format: foreign.Gemini, Model: cmp.Or(modelName, cmp.Or(g.last(), &Call{}).Model), DropsThoughts: true,
		Open: g.text(`{"contents":[`), Close: g.text(`]}`), Known: session.Rebuilt, Missing: []string{session.NoInstructions, session.NoTools},
	}
	if g.settled > 0 {
		call.History = g.messages[g.settled-1].history
	}
	for ; g.settled < len(g.messages); g.settled++ {
		m, next := g.messages[g.settled], g.settled+1
		if h := call.History; m.content != nil && !m.isUser && h != nil && strings.HasPrefix(g.read(h.Item), `{"role":"model"`) {
			call.History = g.add(h.Earlier, g.text(g.read(h.Item)+","+g.read(m.content)), m.at) // as foreign.Split would keep them
		} else if m.content != nil {
			call.History = g.add(call.History, m.content, m.at)
		}
		if m.results != nil && (next == len(g.messages) || !g.messages[next].answers) {
			call.History = g.add(call.History, m.results, m.at)
		}
		m.history = call.History
	}
	if n := len(g.messages); n > 0 && g.messages[n-1].isUser {
		call.At = g.messages[n-1].at
	}
	return call
}

func (g *gemini) end() {
	if n := len(g.messages); n > 0 && (g.messages[n-1].isUser || g.messages[n-1].results != nil) {
		g.Rest = g.ask("")
	}
}
