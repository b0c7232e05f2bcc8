package chat

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// A gateway hands over what the model behind it needs back, such as Gemini's
// thought signature, in fields of its own. Those of a call are kept in its seal,
// and those of the whole reply in a reasoning card with no words. In such a seal
// Signature is the fields, ID names the server, and Prefix the request answered.

// stateKind is the Seal.Kind of fields that go back as they came.
const stateKind = "state"

// stateWords tell a reply's opaque fields from remarks on the stream, which servers refuse to take back.
var stateWords = []string{"extra_content", "signature", "opaque", "encrypted", "state", "thinking_blocks"}

// state holds JSON fields whose meaning only the server knows.
type state map[string]any

type stateReader struct {
	server  string
	request []byte
	reply   state
	calls   map[*model.Block]state
}

func namesState(data []byte) bool {
	return slices.ContainsFunc(stateWords, func(w string) bool { return bytes.Contains(data, []byte(w)) })
}

// read takes a chunk, and the blocks that its call fragments went to. s may be nil.
func (s *stateReader) read(data []byte, calls []*model.Block) {
	if s == nil || len(calls) == 0 && !namesState(data) {
		return
	}
	var c struct{ Choices []struct{ Delta state } }
	numbers := json.NewDecoder(bytes.NewReader(data))
	if numbers.UseNumber(); numbers.Decode(&c) != nil || len(c.Choices) == 0 {
		return
	}
	delta := c.Choices[0].Delta
	fragments, _ := delta["tool_calls"].([]any)
	for i, f := range fragments[:min(len(fragments), len(calls))] {
		fields, _ := f.(map[string]any)
		function, _ := fields["function"].(map[string]any)
		maps.DeleteFunc(function, func(field string, _ any) bool { return field == "name" || field == "arguments" })
		maps.DeleteFunc(fields, func(field string, _ any) bool { return field == "index" || field == "id" || field == "type" })
		s.calls[calls[i]] = merge(s.calls[calls[i]], fields)
	}
	if own, ok := delta["provider_specific_fields"].(map[string]any); ok { // LiteLLM's, with much else in it
		maps.DeleteFunc(own, func(field string, _ any) bool { return !strings.Contains(field, "signature") })
	}
	maps.DeleteFunc(delta, func(field string, _ any) bool {
		return field != "provider_specific_fields" && !namesState([]byte(field))
	})
	s.reply = merge(s.reply, delta)
}

// merge adds a chunk's fields: objects are joined, lists grow, any other value replaces, and empty ones are left out.
func merge(into, from state) state {
	for field, value := range from {
		switch v := value.(type) {
		case nil:
			continue
		case map[string]any:
			old, _ := into[field].(state)
			if value = merge(old, v); len(value.(state)) == 0 {
				continue
			}
		case []any:
			old, _ := into[field].([]any)
			if value = extend(old, v); len(v) == 0 {
				continue
			}
		case string:
			if v == "" {
				continue
			}
		}
		if into == nil {
			into = state{}
		}
		into[field] = value
	}
	return into
}

// pieces are the words of a thinking block, which LiteLLM streams as items of a list until one brings the signature.
type pieces []string

func (p pieces) MarshalJSON() ([]byte, error) { return json.Marshal(strings.Join(p, "")) }

func extend(list, more []any) []any {
	for _, item := range more {
		block, _ := item.(map[string]any)
		text, thinks := block["thinking"].(string)
		if thinks {
			var earlier pieces
			if n := len(list); n > 0 {
				last, _ := list[n-1].(map[string]any)
				signature, _ := last["signature"].(string)
				if begun, ok := last["thinking"].(pieces); ok && signature == "" {
					earlier, list = begun, list[:n-1]
				}
			}
			block["thinking"] = append(earlier, text)
		}
		list = append(list, item)
	}
	return list
}

func (s state) String() string {
	text, _ := json.Marshal(s) // it was read from JSON
	return string(text)
}

// sealState completes the seals of a reply that arrived whole.
func (d *decoder) sealState() {
	s := d.state
	seal := func(fields state) *session.Seal {
		return &session.Seal{Format: name, Model: d.model, Kind: stateKind, Signature: fields.String(), ID: s.server}
	}
	for call, fields := range s.calls {
		if len(fields) > 0 {
			call.Seal = seal(fields)
		}
	}
	if len(s.reply) > 0 {
		d.draft.OpenReasoning(seal(s.reply))
	}
	var asked setting
	for _, b := range d.draft.Kept(true) {
		if b.Kind == model.PartReasoning && b.Seal.Signature != "" {
			b.Seal.ID, b.Seal.Prefix = s.server, asked.of(bytes.TrimSuffix(s.request, []byte("]}")))
		}
	}
}

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

// setting hashes a body's tools and messages as the body grows.
type setting struct {
	hash hash.Hash
	read int
}

func (s *setting) of(body []byte) string {
	if s.hash == nil {
		if s.hash, s.read = sha256.New(), bytes.Index(body, []byte(`,"messages":[`)); s.read > 0 {
			if tools := bytes.Index(body[:s.read], []byte(`,"tools":[`)); tools >= 0 {
				s.read = tools
			}
		}
	}
	s.hash.Write(body[max(s.read, 0):])
	s.read = len(body)
	return fmt.Sprintf("%.12x", s.hash.Sum(nil))
}

// inItsSetting reports whether signed reasoning may go back to a server that is
// not in the table. Claude may be behind it, and refuses that after any change.
func (r *renderer) inItsSetting(p model.Part) bool {
	switch {
	case r.rules.Format != name || p.Seal.Signature == "":
		return true
	case p.Seal.ID != r.server:
		r.repairs.Note(p, model.RepairForeignReasoning, "Another server sealed this, or its reply broke off, so it was left out.")
	case p.Seal.Prefix != r.setting.of(r.body.Bytes()):
		r.repairs.Note(p, model.RepairStaleReasoning, "The server sealed this together with everything that came before it. The instructions, the tools or an earlier card have changed since, so it was left out.")
	default:
		return true
	}
	return false
}

// stateOf returns the fields that this server's model attached to a part.
// The seal of an imported session may hold anything.
func (r *renderer) stateOf(p model.Part) (fields map[string]json.RawMessage) {
	if s := p.Seal; s != nil && s.Kind == stateKind && s.Format == r.rules.Format && s.Model == r.model && s.ID == r.server {
		_ = json.Unmarshal([]byte(s.Signature), &fields)
	}
	return fields
}

func (r *renderer) fields(fields map[string]json.RawMessage, written ...string) {
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(written, field) {
			r.body.Raw(",").Quote(field).Raw(":").Raw(string(fields[field]))
		}
	}
}
