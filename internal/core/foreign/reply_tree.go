package foreign

import (
	"bytes"
	"encoding/json"
	"slices"

	"glassbox/internal/base/plainjson"
)

// tree is a JSON value that can be changed. It is parsed only as deep as it is visited, and keeps the order
// of keys and the spelling of the rest. A nil tree is a missing value, which can be read but not changed.
type tree struct {
	// raw is the value until it is opened. Then kind is '{' or '[', and keys name an object's values.
	raw    []byte
	kind   byte
	keys   []string
	values []*tree
	at     map[string]int
}

// parseTree returns nil for what is not JSON.
func parseTree(data []byte) *tree {
	var compact bytes.Buffer
	if json.Compact(&compact, data) != nil {
		return nil
	}
	return &tree{raw: compact.Bytes()}
}

// treeOf takes a tree, a list of trees, or a string, number, boolean or nil.
func treeOf(v any) *tree {
	switch v := v.(type) {
	case *tree:
		return v
	case []*tree:
		return &tree{kind: '[', values: v}
	}
	raw, _ := plainjson.Marshal(v) // a scalar
	return &tree{raw: raw}
}

// treeWith makes an object of keys, each followed by its value.
func treeWith(pairs ...any) *tree {
	t := &tree{kind: '{', at: map[string]int{}}
	for pair := range slices.Chunk(pairs, 2) {
		key, _ := pair[0].(string)
		t.set(key, pair[1])
	}
	return t
}

// is says whether the value opens with this byte.
func (t *tree) is(kind byte) bool {
	return t != nil && (t.kind == kind || len(t.raw) > 0 && t.raw[0] == kind)
}

func (t *tree) null() bool { return t == nil || t.is('n') }

// open parses one level, if the value is of this kind.
func (t *tree) open(kind byte) bool {
	if !t.is(kind) || t.kind != 0 {
		return t.is(kind)
	}
	dec := json.NewDecoder(bytes.NewReader(t.raw))
	t.raw, t.kind, t.at = nil, kind, map[string]int{}
	for _, err := dec.Token(); err == nil && dec.More(); {
		var key json.Token
		var value json.RawMessage
		if kind == '{' {
			key, _ = dec.Token() // it is valid
		}
		err = dec.Decode(&value)
		if name, ok := key.(string); ok {
			t.set(name, &tree{raw: value})
		} else {
			t.values = append(t.values, &tree{raw: value})
		}
	}
	return true
}

func (t *tree) get(path ...string) *tree {
	for _, key := range path {
		if !t.open('{') {
			return nil
		}
		i, ok := t.at[key]
		if !ok {
			return nil
		}
		t = t.values[i]
	}
	return t
}

// str is the string at a path, or "".
func (t *tree) str(path ...string) (s string) {
	if t = t.get(path...); t.is('"') {
		_ = json.Unmarshal(t.raw, &s) // it is valid
	}
	return s
}

// list is the array at a path, or nil.
func (t *tree) list(path ...string) []*tree {
	if t = t.get(path...); t.open('[') {
		return t.values
	}
	return nil
}

func (t *tree) first(path ...string) *tree {
	if all := t.list(path...); len(all) > 0 {
		return all[0]
	}
	return nil
}

// members visits an object in order.
func (t *tree) members(yield func(string, *tree) bool) {
	if !t.open('{') {
		return
	}
	for i, key := range t.keys {
		if t.values[i] != nil && !yield(key, t.values[i]) {
			return
		}
	}
}

// set takes what treeOf does. A nil tree removes the key. Anything but an object is left as it is.
func (t *tree) set(key string, value any) *tree {
	if !t.open('{') {
		return t
	}
	if i, ok := t.at[key]; ok {
		t.values[i] = treeOf(value)
	} else {
		t.at[key], t.keys, t.values = len(t.keys), append(t.keys, key), append(t.values, treeOf(value))
	}
	return t
}

func (t *tree) remove(keys ...string) *tree {
	for _, key := range keys {
		t.set(key, (*tree)(nil))
	}
	return t
}

// update takes another object's members, except that null replaces nothing.
func (t *tree) update(from *tree, except ...string) *tree {
	for key, value := range from.members {
		if !slices.Contains(except, key) && (!value.null() || t.get(key) == nil) {
			t.set(key, value)
		}
	}
	return t
}

// extend adds to a member: a string to a string, an array to an array, and an object's members likewise.
// Strings join as they are spelled, so a character that was split between two escapes comes out whole.
func (t *tree) extend(key string, more *tree) {
	switch old := t.get(key); {
	case more == nil, more.null() && old != nil:
	case old.is('"') && more.is('"'):
		old.raw = append(old.raw[:len(old.raw)-1], more.raw[1:]...)
	case more.is('[') && old.open('['):
		old.values = append(old.values, more.list()...)
	case old.is('{') && more.is('{'):
		for name, value := range more.members {
			old.extend(name, value)
		}
	default:
		t.set(key, more.clone())
	}
}

func (t *tree) push(key string, value *tree) {
	if list := t.get(key); list.open('[') {
		list.values = append(list.values, value)
	} else {
		t.set(key, []*tree{value})
	}
}

func (t *tree) clone() *tree {
	if t == nil {
		return nil
	}
	return &tree{raw: t.write(nil)}
}

func (t *tree) String() string { return string(t.write(nil)) }

// write appends the value, on one line.
func (t *tree) write(out []byte) []byte {
	switch {
	case t == nil:
		return append(out, "null"...)
	case t.kind == 0:
		return append(out, t.raw...)
	}
	out = append(out, t.kind)
	start := len(out)
	for i, value := range t.values {
		if value == nil {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		if t.kind == '{' {
			out = append(treeOf(t.keys[i]).write(out), ':')
		}
		out = value.write(out)
	}
	if t.kind == '{' {
		return append(out, '}')
	}
	return append(out, ']')
}
