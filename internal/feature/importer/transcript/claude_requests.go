package transcript

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

// Claude Code describes a request as a shape (its system prompt and tools), the first messages of an earlier request,
// the hashes of further messages, and where the cache markers go. A message is a blob, or else lines of the conversation.

type claudeRequests struct {
	shapes   map[string]*Text
	messages map[[16]byte]*message
	requests map[string]claudeRequest
	// shape is the latest one with its markers, and members are its own in canonical form.
	shape struct {
		key     string
		open    *Text
		members map[string]string
	}
	// checked is the latest history that was hashed, after the text before. hashes has the state at each of its items.
	checked []*History
	before  string
	hashes  []hash.Hash
}

type claudeRequest struct {
	call *Call
	// unmarked is its history without cache markers. whole is set if every message was found.
	unmarked *History
	whole    bool
}

// message is a text, or the blocks that will make one.
type message struct {
	text   *Text
	role   string
	blocks []*Text
}

// merging is a run of lines that make one message.
type merging struct {
	hash   hash.Hash
	blocks []*Text
}

func newClaudeRequests() claudeRequests {
	return claudeRequests{shapes: map[string]*Text{}, messages: map[[16]byte]*message{}, requests: map[string]claudeRequest{}}
}

func hashKey(digest string) (key [16]byte) {
	sum, _ := hex.DecodeString(digest) // one that is broken finds nothing
	copy(key[:], sum)
	return key
}

func write(h io.Writer, text string) { _, _ = io.WriteString(h, text) } // neither a hash nor a builder fails

// merge adds a line to a run, and notes the message that the run now makes.
func (c *claude) merge(m *merging, role string, content gjson.Result, blocks []*Text) {
	if m.hash == nil {
		m.hash = sha256.New()
		write(m.hash, `{"content":[`)
	}
	for i, b := range blocksOf(content) {
		if len(m.blocks) > 0 {
			write(m.hash, ",")
		}
		canonical(m.hash, b, "cache_control", 0)
		m.blocks = append(m.blocks, blocks[i])
	}
	whole := session.CopyHash(m.hash)
	write(whole, `],"role":"`+role+`"}`)
	if key := [16]byte(whole.Sum(nil)); c.messages[key] == nil {
		c.messages[key] = &message{role: role, blocks: slices.Clip(m.blocks)}
	}
}

// canonical writes a value as JavaScript would, with each object's keys in order, and without one of its own.
func canonical(out io.Writer, value gjson.Result, without string, depth int) {
	const deepest = 64
	switch {
	case value.Type == gjson.String && (strings.Contains(value.Raw, `\u`) || strings.Contains(value.Raw, `\/`)) && !strings.ContainsRune(value.Str, utf8.RuneError):
		write(out, quote(value.Str))
	case value.Type != gjson.JSON || depth > deepest:
		write(out, value.Raw)
	case value.IsArray():
		write(out, "[")
		for i, item := range value.Array() {
			write(out, ","[:min(i, 1)])
			canonical(out, item, "", depth+1)
		}
		write(out, "]")
	default:
		members := value.Map()
		if without != "" {
			delete(members, without)
		}
		write(out, "{")
		for i, name := range slices.Sorted(maps.Keys(members)) {
			write(out, ","[:min(i, 1)]+quote(name)+":")
			canonical(out, members[name], "", depth+1)
		}
		write(out, "}")
	}
}

func canonicalMembers(object string) map[string]string {
	members := map[string]string{}
	for name, value := range gjson.Parse(object).Map() {
		var text strings.Builder
		canonical(&text, value, "", 0)
		members[name] = text.String()
	}
	return members
}

// withBlocks makes one block of a message's content, if that is a string.
func withBlocks(message string) string {
	content := gjson.Get(message, "content")
	if content.Type != gjson.String {
		return message
	}
	return message[:content.Index] + "[" + blocksOf(content)[0].Raw + "]" + message[content.Index+len(content.Raw):]
}

// marked puts a cache marker on the object at a path.
func marked(json string, path []gjson.Result, marker gjson.Result) string {
	target := gjson.Parse(json)
	for _, step := range path {
		target = target.Get(gjson.Escape(step.String()))
	}
	if !target.IsObject() || target.Raw == "{}" || marker.Raw == "" {
		return json
	}
	end := target.Index + len(target.Raw) - 1
	return json[:end] + `,"cache_control":` + marker.Raw + json[end:]
}

// members gives an object's, each after a comma, less those named.
func members(object gjson.Result, without ...string) string {
	var out strings.Builder
	if object.IsObject() {
		object.ForEach(func(name, value gjson.Result) bool {
			if !slices.Contains(without, name.Str) {
				out.WriteString("," + name.Raw + ":" + value.Raw)
			}
			return true
		})
	}
	return out.String()
}

func (c *claude) request(t *thread, line gjson.Result) *Call {
	params, at := line.Get("params"), timeOf(line.Get("timestamp"))
	call := &Call{After: t.tip.call, At: at, Compacted: t.tip.compacted, Format: foreign.Messages, Model: kept(params.Get("model")), Known: session.Rebuilt}
	if t.asked != nil { // it got no reply
		call.After, call.Compacted = t.asked, false
	}
	var betas []string
	for _, beta := range params.Get("betas").Array() {
		betas = append(betas, beta.Str)
	}
	call.Betas, call.Close = strings.Clone(strings.Join(betas, ",")), c.text("]"+members(params, "betas", "metadata", "stream", "messages")+`,"stream":true}`)
	markers := line.Get("cacheControl").Array()
	markers = markers[:min(len(markers), 16)] // Anthropic takes four
	hasShape := c.useShape(line.Get("shapeHash").Str, markers)
	if call.Open = c.shape.open; !hasShape {
		call.Missing = []string{session.NoInstructions, session.NoTools}
	}

	r := c.history(line, at)
	c.requests[kept(line.Get("id"))] = claudeRequest{call, r.unmarked, r.whole}
	if !r.whole {
		call.History, call.Notes = c.historyAt(t.tip), []string{"The file lacks a part of this request, so it was rebuilt from the conversation."}
		return call
	}
	call.History = r.unmarked
	for _, marker := range markers {
		path := marker.Get("path").Array()
		if len(path) < 2 || path[0].Str != "messages" || path[1].Int() < 0 || path[1].Int() >= int64(call.History.Len()) {
			continue
		}
		h, rest := call.History.cut(int(path[1].Int()))
		h = c.add(h, c.text(marked(withBlocks(c.read(rest[0].Item)), path[2:], marker.Get("value"))), rest[0].At)
		for _, item := range rest[1:] {
			h = c.add(h, item.Item, item.At)
		}
		call.History = h
	}
	if c.digest(params, call.History) == line.Get("requestDigest").Str {
		call.Known = session.Verified
	} else {
		call.Notes = []string{"This request does not match the file's checksum for it."}
	}
	return call
}

func (c *claude) history(line gjson.Result, at int64) claudeRequest {
	keep, base := count(line.Get("keep")), c.requests[line.Get("base").Str]
	if keep > 0 && (!base.whole || keep > base.unmarked.Len()) {
		return claudeRequest{}
	}
	h := base.unmarked
	for h.Len() > keep {
		h = h.Earlier
	}
	for _, digest := range line.Get("tail").Array() {
		m := c.messages[hashKey(digest.Str)]
		if m == nil {
			return claudeRequest{}
		} else if m.text == nil {
			*m = message{text: c.joined(m.role, m.blocks)}
		}
		h = c.add(h, m.text, at)
	}
	return claudeRequest{unmarked: h, whole: true}
}

// useShape reports whether the file has it.
func (c *claude) useShape(id string, markers []gjson.Result) bool {
	markers = slices.DeleteFunc(slices.Clone(markers), func(m gjson.Result) bool { return m.Get("path.0").Str == "messages" })
	key, text := id, c.shapes[id]
	for _, marker := range markers {
		key += marker.Raw
	}
	if key != c.shape.key || c.shape.open == nil {
		shape := "{}"
		if text != nil {
			shape = c.read(text)
		}
		for _, marker := range markers {
			shape = marked(shape, marker.Get("path").Array(), marker.Get("value"))
		}
		c.shape.key, c.shape.members = strings.Clone(key), canonicalMembers(shape)
		c.shape.open = c.text("{" + (members(gjson.Parse(shape), "messages") + `,"messages":[`)[1:])
	}
	return text != nil
}

// digest hashes a request's canonical form, and only as much of its history as is new.
func (c *claude) digest(params gjson.Result, h *History) string {
	all := canonicalMembers(params.Raw)
	maps.Copy(all, c.shape.members)
	before, after := "{", []string{"]"}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if name < "messages" {
			before += quote(name) + ":" + all[name] + ","
		} else {
			after = append(after, ","+quote(name)+":", all[name])
		}
	}
	if before != c.before {
		c.before, c.checked, c.hashes = before, nil, []hash.Hash{sha256.New()}
		write(c.hashes[0], before+`"messages":[`)
	}
	shared, added := h.Since(c.checked)
	c.checked, c.hashes = append(c.checked[:shared], added...), c.hashes[:shared+1]
	for _, item := range added {
		next := session.CopyHash(c.hashes[len(c.hashes)-1])
		write(next, ","[:min(item.Len()-1, 1)])
		canonical(next, gjson.Parse(withBlocks(c.read(item.Item))), "", 0)
		c.hashes = append(c.hashes, next)
	}
	whole := session.CopyHash(c.hashes[len(c.hashes)-1])
	for _, text := range append(after, "}") {
		write(whole, text)
	}
	return hex.EncodeToString(whole.Sum(nil))
}
