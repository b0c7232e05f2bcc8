package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

func isClaude(first gjson.Result) bool {
	switch first.Get("type").Str {
	case "user", "assistant":
		return has(first, "message") && firstOf(first, "uuid", "sessionId").Exists() && !has(first, "session_id")
	case "queue-operation", "file-history-snapshot", "api-request-route", "api-request", "permission-mode":
		return true
	}
	return has(first, "parentUuid", "isSidechain") || has(first, "leafUuid")
}

// claudeAside are the records that no model is sent.
var claudeAside = strings.Fields(`queue-operation last-prompt mode permission-mode cost-state atis-latch tools-used api-request-route
	file-history-snapshot progress summary agent-name pr-link tag`)

var claudeAccounts = []string{"session-owner", "bridge-session", "credential_org"}

// claude reads Claude Code's lines, which form a tree. Recent files hold each request besides.
type claude struct {
	*reading
	threads map[string]*thread
	points  map[string]*point
	claudeRequests
}

// thread is the main agent's lines, or a sub-agent's.
type thread struct {
	*Conversation
	tip, turn *point
	// asked is the latest request, until its reply comes.
	asked *Call
	// replyID and the rest are those of turn's reply.
	replyID, stopReason, usage string
	ends                       bool
	users, replies             merging
}

// point is a place in a conversation: a user's line, or a turn, which is a whole reply with its results.
type point struct {
	*thread
	// parent is nil for a turn, and at a start.
	parent      *point
	reply, user []*Text
	at          int64
	// call is the latest up to here. compacted is set if a summary has come since.
	call      *Call
	compacted bool
	history   *History
}

func readClaude(r *reading) error {
	c := &claude{reading: r, threads: map[string]*thread{}, points: map[string]*point{}, claudeRequests: newClaudeRequests()}
	err := r.records(c.record)
	if err == nil {
		err = r.beside(filepath.Join(strings.TrimSuffix(filepath.Base(r.file.Path), ".jsonl"), "subagents"), "agent-*.jsonl", c.subagent)
	}
	for _, t := range c.threads {
		c.end(t)
	}
	return err
}

func (c *claude) subagent(path string) error {
	known := len(c.Conversations)
	err := c.records(c.record)
	meta, _ := os.ReadFile(strings.TrimSuffix(path, ".jsonl") + ".meta.json") // older sub-agents have none
	for _, added := range c.Conversations[known:] {
		added.CallID, added.Title = gjson.GetBytes(meta, "toolUseId").Str, gjson.GetBytes(meta, "description").Str
	}
	return err
}

func (c *claude) threadOf(line gjson.Result, parent *point) *thread {
	key := line.Get("agentId").Str
	if key == "" && line.Get("isSidechain").Bool() {
		if key = line.Get("uuid").Str; parent != nil && parent.thread != c.threads[""] {
			return parent.thread
		}
	}
	if c.threads[key] == nil {
		key = strings.Clone(key)
		t := &thread{Conversation: c.addConversation(cmp.Or(key, kept(line.Get("sessionId"))))}
		t.tip, c.threads[key] = &point{thread: t}, t
	}
	return c.threads[key]
}

func (c *claude) record(line gjson.Result) {
	kind, id := line.Get("type").Str, line.Get("uuid")
	if c.points[id.Str] != nil { // a session that is resumed may write its lines again
		return
	}
	parentID := firstOf(line, "parentUuid", "logicalParentUuid")
	parent := c.points[parentID.Str]
	t := c.threadOf(line, parent)
	if parent == nil || parent.thread != t {
		parent = t.tip
	}
	if t.ID == "" {
		t.ID = kept(line.Get("sessionId"))
	}
	if c.Folder == "" {
		c.Folder = kept(line.Get("cwd"))
	}
	at, here := timeOf(line.Get("timestamp")), parent
	switch {
	case slices.Contains(claudeAccounts, kind), kind == "attachment" && slices.Contains(claudeAccounts, line.Get("attachment.type").Str):
		c.accounts++
	case kind == "assistant":
		here = c.assistant(t, parent, line, at)
	case kind == "user":
		content := line.Get("message.content")
		if parentID.Type == gjson.Null && has(line, "parentUuid") && !content.Get(`#(type=="tool_result")`).Exists() {
			parent = &point{thread: t}
		}
		if here = c.user(t, parent, content, at); !line.Get("isMeta").Bool() && !line.Get("isCompactSummary").Bool() {
			t.typed(cmp.Or(content.Str, content.Get(`@reverse.#(type=="text").text`).Str))
		}
	case kind == "attachment":
		for _, rendered := range line.Get("rendered").Array() {
			here = here.then(c.blocks(rendered.Get("content")), at)
		}
	case kind == "system" && line.Get("subtype").Str == "compact_boundary":
		here = &point{thread: t, call: parent.call, compacted: true}
	case kind == "api-request":
		c.ask(t, c.request(t, line))
	case kind == "api-request-shape":
		c.shapes[kept(line.Get("shapeHash"))] = c.text(cmp.Or(line.Get("shape").Raw, "{}"))
	case kind == "api-request-blob":
		c.messages[hashKey(line.Get("hash").Str)] = &message{text: c.text(cmp.Or(line.Get("message").Raw, "{}"))}
	case kind == "custom-title", kind == "ai-title" && t.Title == "":
		t.Title = kept(firstOf(line, "customTitle", "aiTitle"))
	case kind != "system" && kind != "ai-title" && !slices.Contains(claudeAside, kind):
		c.skip(kind)
	}
	if id.Str != "" {
		if c.points[kept(id)] = here; len(c.points) > 4*maxMessages {
			c.fail(tooMuch("250,000 messages"))
		}
	}
	if here != parent || kind == "user" {
		t.tip = here
	}
}

func (p *point) then(user []*Text, at int64) *point {
	if len(user) == 0 {
		return p
	}
	return &point{thread: p.thread, parent: p, user: user, at: at, call: p.call, compacted: p.compacted}
}

// blocksOf gives a message's content as blocks.
func blocksOf(content gjson.Result) []gjson.Result {
	if content.Type == gjson.String {
		return []gjson.Result{gjson.Parse(`{"type":"text","text":` + content.Raw + `}`)}
	}
	return content.Array()
}

func (c *claude) blocks(content gjson.Result) (texts []*Text) {
	for _, b := range blocksOf(content) {
		texts = append(texts, c.text(b.Raw))
	}
	return texts
}

// user puts results in their turn, since each names its own call as its parent.
func (c *claude) user(t *thread, parent *point, content gjson.Result, at int64) *point {
	blocks := c.blocks(content)
	c.merge(&t.users, "user", content, blocks)
	if t.turn == nil || parent.call != t.turn.call || !content.Get(`#(type=="tool_result")`).Exists() {
		return parent.then(blocks, at)
	}
	t.turn.user, t.turn.at = append(t.turn.user, blocks...), at
	if t.tip.call == t.turn.call {
		return t.tip
	}
	return parent
}

func (c *claude) ask(t *thread, call *Call) {
	t.asked = call
	c.addCall(t.Conversation, call)
}

// assistant reads one block of a reply.
func (c *claude) assistant(t *thread, parent *point, line gjson.Result, at int64) *point {
	m := line.Get("message")
	content, id := m.Get("content"), cmp.Or(m.Get("id").Str, line.Get("uuid").Str)
	if m.Get("model").Str == "<synthetic>" { // Claude Code's own words
		if !line.Get("isApiErrorMessage").Bool() {
			return parent
		} else if t.asked == nil {
			c.ask(t, c.rebuilt(parent, cmp.Or(t.last(), &Call{}).Model))
		}
		call := t.asked
		call.Error, t.asked = cmp.Or(kept(content.Get("0.text")), "The call failed."), nil
		call.timed(call.At, at)
		return &point{thread: t, parent: parent, call: call, history: call.History}
	}
	here := parent
	if t.turn == nil || id != t.replyID || id == "" {
		c.closeTurn(t)
		call := c.requests[line.Get("requestRef").Str].call
		if call == nil || call != t.asked {
			call = c.rebuilt(parent, kept(m.Get("model")))
			c.addCall(t.Conversation, call)
		}
		t.asked, t.replyID, t.users, t.replies = nil, strings.Clone(id), merging{}, merging{}
		t.turn = &point{thread: t, call: call}
		here = t.turn
	} else if t.tip.call == t.turn.call {
		here = t.tip
	}
	blocks := c.blocks(content)
	c.merge(&t.replies, "assistant", content, blocks)
	t.turn.reply, t.stopReason, t.usage = append(t.turn.reply, blocks...), kept(m.Get("stop_reason")), strings.Clone(m.Get("usage").Raw)
	t.turn.call.timed(t.turn.call.At, at)
	return here
}

// rebuilt gives the request that the lines up to a point suggest.
func (c *claude) rebuilt(p *point, modelName string) *Call {
	return &Call{
		After: p.call, At: p.at, Compacted: p.compacted, Format: foreign.Messages, Model: modelName, History: c.historyAt(p),
		Open: c.text(`{"messages":[`), Close: c.text(`],"model":` + quote(modelName) + `,"stream":true,` + defaultLimit + `}`),
		Known: session.Rebuilt, Missing: []string{session.NoInstructions, session.NoTools},
	}
}

func (c *claude) historyAt(p *point) *History {
	var path []*point
	for ; p != nil && p.history == nil; p = p.parent {
		path = append(path, p)
	}
	var h *History
	if p != nil {
		h = p.history
	}
	for _, p := range slices.Backward(path) {
		if p.parent == nil && p.call != nil && !p.compacted {
			if h = p.call.History; len(p.reply) > 0 {
				h = c.add(h, c.joined("assistant", p.reply), p.call.At+p.call.Took)
			}
		}
		if len(p.user) > 0 {
			h = c.add(h, c.joined("user", p.user), p.at)
		}
		p.history = h
	}
	return h
}

func (c *claude) list(blocks []*Text) string {
	texts := make([]string, len(blocks))
	for i, b := range blocks {
		texts[i] = c.read(b)
	}
	return listOf(texts)
}

func (c *claude) joined(role string, blocks []*Text) *Text {
	return c.text(`{"role":"` + role + `","content":` + c.list(blocks) + `}`)
}

func (c *claude) closeTurn(t *thread) {
	if t.turn == nil {
		return
	}
	call, content := t.turn.call, c.list(t.turn.reply)
	why := "end_turn"
	if gjson.Get(content, `#(type=="tool_use")`).Exists() {
		why = "tool_use"
	}
	t.ends = t.ends || t.stopReason != ""
	call.Reply = c.text(`{"id":` + quote(t.replyID) + `,"type":"message","role":"assistant","model":` + quote(call.Model) + `,"content":` + content +
		`,"stop_reason":` + quote(cmp.Or(t.stopReason, why)) + `,"usage":` + cmp.Or(t.usage, "null") + `}`)
}

// end leaves a call that is still being answered for a later import.
func (c *claude) end(t *thread) {
	open := t.ends && t.stopReason == "" && t.tip == t.turn && len(t.turn.user) == 0 && t.turn.call == t.last()
	c.closeTurn(t)
	if last := t.last(); open || last != nil && last == t.asked {
		t.Calls, t.Rest = t.Calls[:len(t.Calls)-1], last
	} else if len(t.tip.user) > 0 {
		t.Rest = c.rebuilt(t.tip, "")
		t.Rest.like(last)
	}
}

// like gives a Rest the instructions, tools and settings of the last call, if there is one.
func (c *Call) like(last *Call) {
	if last != nil {
		c.Model, c.Open, c.Close, c.Betas, c.Missing = last.Model, last.Open, last.Close, last.Betas, last.Missing
	}
}
