package foreign

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

// UnknownPart is the Author of the reminder that holds a block which is not understood.
const UnknownPart = "part not understood"

// layout is where everything lies in a request's body.
type layout struct {
	// source is the body, but for its joints.
	source string
	joints []joint
	// envelope is Code Assist's, around top. It is empty for any other request.
	envelope, top jsonObject
	history       jsonList
	messages      []message
	// preamble is the top-level field of system blocks, and leading counts the messages that hold more of them.
	preamble message
	leading  int
	system   []block
	// blocks has an entry for each of Parts.
	blocks []block
	tools  []toolSlot
	// toolItem is the first item of the history, where that holds the tools, as Codex's does.
	toolItem jsonObject
}

// message is an item of the history.
type message struct {
	jsonObject
	// holder names the member that has its content.
	holder  string
	content jsonList
	calls   jsonList
	// first and end bound its parts.
	first, end int
}

type blockKind int

const (
	wordsBlock blockKind = iota
	thoughtBlock
	callBlock
	resultBlock
	fileBlock
	unknownBlock
)

// place is where in its message a block lies.
type place int

const (
	inContent place = iota
	// asMessage is a block that is a whole item of the history.
	asMessage
	inCalls
	// inMembers is Chat's reasoning, refusal or old function_call. Its object has only those members.
	inMembers
	inResult
)

// The sides of a conversation. Results are the user's.
const (
	userSide   = "user"
	agentSide  = "assistant"
	systemSide = "system"
)

// block is how a part lies in the body. Content that is one string is a block with no members.
type block struct {
	jsonObject
	kind  blockKind
	side  string
	place place
	// message and at are -1 for a block that is in no message, or in no list.
	message, at int
	// path leads to its words, arguments or output.
	path []string
	// id and name are a call's, or those that a result gives. id also ties unknown blocks together.
	id, name string
	freeText bool
	// pair is the part that is a call's result, a result's call, or the result that a file is in. It may be -1.
	pair int
	// next is the part that follows it and whatever is inside it.
	next int
	// turn is the first part of the reply that it is in, or -1 for a block that is no part.
	turn int
}

// value is what its path leads to.
func (b *block) value() gjson.Result {
	if len(b.path) == 0 {
		return gjson.Parse(b.raw)
	}
	o := b.jsonObject
	for _, name := range b.path[:len(b.path)-1] {
		o = o.child(name)
	}
	return o.get(b.path[len(b.path)-1])
}

type reader struct {
	*Request
	// open holds the calls that have no result yet, by id or else by name.
	open map[string][]int
	// turn is the first part of the agent's latest run of parts.
	turn     int
	pictures int
}

// Read fails only for a body that is no request in that format. Its cards keep none of the body in memory.
func Read(f Format, body []byte) (*Request, error) {
	switch {
	case !slices.Contains([]Format{Messages, Chat, Responses, Gemini}, f):
		return nil, fmt.Errorf("%q is not a wire format", f)
	case !json.Valid(body):
		return nil, errors.New("the body is not JSON")
	case tooMany(body):
		return nil, errors.New("the body has more than 500,000 values")
	}
	r := reader{Request: &Request{Format: f, Body: body}, open: map[string][]int{}}
	if r.source = string(body); f == Gemini {
		r.source, r.joints = joinChunks(r.source)
	}
	if r.top = objectOf(strings.TrimSpace(r.source)); f == Gemini && r.top.child("request").is() {
		r.envelope, r.top = r.top, r.top.child("request")
	}
	name := r.historyName()
	switch history := r.top.get(name); {
	case !r.top.is():
		return nil, errors.New("the body is not a JSON object")
	case history.IsArray(), f == Gemini && history.IsObject(), f == Responses && (history.Type == gjson.String || history.Type == gjson.Null):
		r.history = listOf(history)
	default:
		return nil, fmt.Errorf("%s must be a list", name)
	}
	r.readSettings()
	r.readTools()
	r.readPreamble()
	r.messages = make([]message, len(r.history.items))
	r.Parts, r.blocks = slices.Grow(r.Parts, len(r.messages)), slices.Grow(r.blocks, len(r.messages))
	for i, item := range r.history.items {
		m := &r.messages[i]
		if m.jsonObject, m.first = objectOf(item.Raw), len(r.Parts); !r.history.is() && f == Responses {
			m.jsonObject = objectOf(`{"role":"user","content":` + item.Raw + `}`)
		}
		r.readMessage(i)
		m.end = len(r.Parts)
	}
	r.readTuning()
	r.Instructions = detached(strings.Join(r.systemTexts(), paragraph))
	return r.Request, nil
}

// tooMany bounds the memory that reading takes, which for a tiny value is hundreds of times its size.
func tooMany(valid []byte) bool {
	const most = 500_000
	if bytes.Count(valid, []byte(",")) <= most {
		return false
	}
	values, inString := 0, false
	for i := 0; i < len(valid) && values <= most; i++ {
		switch c := valid[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case c == ',' && !inString:
			values++
		}
	}
	return values > most
}

func (r *Request) historyName() string {
	return map[Format]string{Messages: "messages", Chat: "messages", Responses: "input", Gemini: "contents"}[r.Format]
}

// flaw notes what is wrong with a block, unless something else already is.
func (r *reader) flaw(b block, what string) {
	if r.Flaw != nil {
		return
	}
	where := r.preamble.holder
	if b.message >= 0 {
		where = fmt.Sprintf("%s[%d]", r.historyName(), b.message)
		switch b.place {
		case inCalls:
			where += ".tool_calls"
		case inContent:
			where += "." + r.messages[b.message].holder
		}
	}
	if b.at >= 0 && b.is() {
		where += fmt.Sprintf("[%d]", b.at)
	}
	r.Flaw = errors.New(where + " " + what)
}

var sides = map[string]string{
	"user": userSide, "tool": userSide, "function": userSide, "assistant": agentSide, "system": systemSide, "developer": systemSide,
}

func (r *reader) readMessage(i int) {
	m := &r.messages[i]
	role := m.str("role")
	whole := block{jsonObject: m.jsonObject, side: sides[role], place: asMessage, message: i, at: -1}
	if m.holder = "content"; r.Format == Gemini {
		m.holder, whole.side = "parts", cmp.Or(map[string]string{"model": agentSide}[role], whole.side, userSide)
	}
	switch kind := m.str("type"); {
	case i == 0 && r.toolItem.is():
		r.leading++
	case !m.is():
		r.flaw(whole, "must be an object")
		r.addUnknown(whole)
	case r.Format != Gemini && kind != "" && kind != "message" && (role == "" || !m.has("content")):
		if whole.side = cmp.Or(whole.side, agentSide); strings.HasSuffix(kind, "_output") || strings.HasSuffix(kind, "_response") || strings.HasPrefix(kind, "compaction") {
			whole.side = userSide
		}
		r.readTyped(whole)
	case whole.side == "" && role == "":
		r.flaw(whole, `has no "role"`)
		r.addUnknown(whole)
	case whole.side == "":
		r.flaw(whole, fmt.Sprintf("has the role %.40q. The roles are system, developer, user, assistant and tool", role))
		r.addUnknown(whole)
	case r.Format != Gemini && (role == "tool" || role == "function"):
		whole.id, whole.name, whole.path = m.str("tool_call_id"), m.str("name"), []string{"content"}
		r.addResult(whole, false)
	default:
		if m.content = listOf(m.get(m.holder)); whole.side == systemSide && r.leading == i && r.readSystem(m, i) {
			r.leading++
		} else if whole.side == agentSide && r.Format == Chat {
			r.readChatReply(m, whole)
		} else {
			r.readContent(m, whole)
		}
	}
}

func (r *reader) readContent(m *message, whole block) {
	for at, item := range m.content.items {
		b := block{jsonObject: objectOf(item.Raw), side: whole.side, message: whole.message, at: at}
		switch {
		case item.Type == gjson.String:
			r.addWords(b, item.Str)
		case !b.is():
			r.flaw(b, "must be text or a list of objects")
			r.addUnknown(b)
		case r.Format == Gemini:
			r.readGeminiPart(b)
		default:
			r.readTyped(b)
		}
	}
}

// add keys a part by its kind, its side and what it says.
func (r *reader) add(b block, card session.Card, says ...string) {
	h := sha256.New()
	for _, s := range append(says, b.side, string(card.Type)) {
		h.Write(binary.AppendUvarint(nil, uint64(len(s))))
		h.Write([]byte(s))
	}
	m := &card.Metadata
	for _, text := range []*string{&card.Content, &m.ToolName, &m.CallID, &m.FileName, &m.Author} {
		*text = detached(*text)
	}
	n := len(r.Parts)
	if b.side == agentSide && (n == 0 || r.blocks[n-1].side != agentSide) {
		r.turn = n
	}
	if b.next, b.turn = n+1, r.turn; b.kind != resultBlock && b.place != inResult {
		b.pair = -1
	}
	r.Parts, r.blocks = append(r.Parts, Part{Card: card, Key: Key(h.Sum(nil)[:len(Key{})])}), append(r.blocks, b)
}

func (r *reader) seal(kind, id, signature string) *session.Seal {
	return &session.Seal{Format: string(r.Format), Model: r.Model, Kind: detached(kind), ID: detached(id), Signature: detached(signature)}
}

// addWords makes no part of blank text, which clients drop when they echo it. It stays with its message.
func (r *reader) addWords(b block, text string) {
	if prompt.Blank(text) {
		return
	}
	m, card := &r.messages[b.message], session.Card{Type: session.User, Content: text}
	switch b.kind = wordsBlock; b.side {
	case agentSide:
		if card.Type = session.Assistant; r.Format == Responses && (m.has("id") || m.has("phase")) {
			card.Metadata.Seal = r.seal(m.str("phase"), m.str("id"), "")
		}
	case systemSide:
		card.Type, card.Metadata.Author = session.Reminder, m.str("role")+" message"
	}
	r.add(b, card, strings.TrimSpace(text))
}

func (r *reader) addThought(b block, text string, seal *session.Seal, says ...string) {
	b.kind, b.side = thoughtBlock, agentSide
	meta := session.Metadata{Seal: seal, Summarized: r.Format != Chat && text != ""}
	r.add(b, session.Card{Type: session.Reasoning, Content: text, Metadata: meta}, append(says, strings.TrimSpace(text))...)
}

// addCall gives free text as the one argument "input".
func (r *reader) addCall(b block, seal *session.Seal) {
	if b.name == "" {
		r.flaw(b, "has no name")
		r.addUnknown(b)
		return
	}
	arguments := spelled(b.value())
	if b.kind, b.side = callBlock, agentSide; b.freeText {
		arguments = newObject(setting{"input", quoted(arguments)}).text
	} else if strings.TrimSpace(arguments) == "" {
		arguments = "{}"
	}
	key := cmp.Or(b.id, b.name)
	if waiting := r.open[key]; len(waiting) > 0 && (waiting[0] < r.turn || r.blocks[len(r.blocks)-1].side != agentSide) {
		delete(r.open, key) // ids are used again, and an earlier turn's call stays unanswered
	}
	r.open[key] = append(r.open[key], len(r.Parts))
	id := b.id
	if r.Format == Gemini { // whose clients make ids up
		id = ""
	}
	meta := session.Metadata{ToolName: b.name, CallID: b.id, Seal: seal}
	r.add(b, session.Card{Type: session.ToolCall, Content: arguments, Metadata: meta}, id, b.name, plainjson.Canonical(arguments))
}

// addResult makes one card of a result's text. Its pictures and files follow as parts of their own.
func (r *reader) addResult(b block, failed bool) {
	b.kind, b.side, b.pair = resultBlock, userSide, -1
	meta := session.Metadata{ToolName: cmp.Or(b.name, "unknown"), CallID: b.id, IsError: failed}
	for _, key := range []string{b.id, b.name} {
		if waiting := r.open[key]; len(waiting) > 0 && b.pair < 0 {
			b.pair, r.open[key] = waiting[0], waiting[1:]
			call := &r.blocks[b.pair]
			call.pair, meta.ToolName, meta.CallID = len(r.Parts), call.name, call.id
		}
	}
	var texts []string
	var files []block
	inner, listed := r.insideResult(&b)
	if !listed || r.Format == Gemini {
		texts = append(texts, spelled(b.value()))
	}
	for at, item := range inner.items {
		o := objectOf(item.Raw)
		if _, isFile := attachmentIn(o); isFile {
			files = append(files, block{jsonObject: o, side: userSide, place: inResult, message: b.message, at: at, pair: len(r.Parts)})
		} else if isText(o) {
			texts = append(texts, o.str("text"))
		} else {
			texts = append(texts, compacted(o.with(unset(cacheControl)).text))
		}
	}
	text, own := strings.Join(texts, "\n"), len(r.Parts)
	r.add(b, session.Card{Type: session.ToolResult, Content: text, Metadata: meta}, b.id, b.name, fmt.Sprint(failed), strings.TrimSpace(text))
	for _, file := range files {
		r.addFile(file)
	}
	r.blocks[own].next = len(r.Parts)
}

// insideResult gives a result's blocks, unless its output is one text or the tool's own JSON.
func (r *Request) insideResult(b *block) (inner jsonList, listed bool) {
	if r.Format == Gemini {
		inner = listOf(b.child(b.path[0]).get("parts"))
	} else {
		inner = listOf(b.value())
	}
	if !inner.is() || r.Format != Gemini && slices.ContainsFunc(inner.items, func(item gjson.Result) bool { return !item.IsObject() || item.Get("type").Str == "" }) {
		return jsonList{}, false
	}
	return inner, true
}

func (r *reader) addUnknown(b block) {
	b.kind, b.side, b.path = unknownBlock, cmp.Or(b.side, userSide), nil
	b.id = cmp.Or(b.str("call_id"), b.str("tool_use_id"), b.str("approval_request_id"), b.str("id"))
	shown, said := b.raw, b.raw
	if b.is() {
		shown = b.with(unset(cacheControl)).text
		settings := []setting{unset(cacheControl), unset("status"), unset(b.spelling(signatureNames...))}
		if r.Format == Responses && b.str("type") != "item_reference" {
			settings = append(settings, unset("id"))
		}
		for _, m := range b.members {
			if m.value.Type == gjson.Null && len(settings) < 64 {
				settings = append(settings, unset(m.name))
			}
		}
		said = b.with(settings...).text
	}
	r.add(b, session.Card{Type: session.Reminder, Content: compacted(shown), Metadata: session.Metadata{Author: UnknownPart}}, plainjson.Canonical(said))
}
