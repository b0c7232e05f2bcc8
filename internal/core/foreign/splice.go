package foreign

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/model"
)

// fragment is JSON text with the sources of its bytes. The empty one stands for a value that is left out.
type fragment struct {
	text  string
	spans []model.Span
}

func verbatim(text string) fragment { return fragment{text: text} }

func quoted(text string) fragment {
	return verbatim(string(new(model.Body).Grow(len(text) + 2).Quote(text).Bytes()))
}

func concat(all ...fragment) fragment {
	var text strings.Builder
	size, count := 0, 0
	for _, f := range all {
		size, count = size+len(f.text), count+len(f.spans)
	}
	text.Grow(size)
	spans := slices.Grow([]model.Span(nil), count)
	for _, f := range all {
		for _, s := range f.spans {
			s.Start, s.End = s.Start+text.Len(), s.End+text.Len()
			spans = append(spans, s)
		}
		text.WriteString(f.text)
	}
	return fragment{text.String(), spans}
}

// from gives a source to the bytes that have none. marker counts those of a cache marker among them.
func (f fragment) from(source string, marker int) fragment {
	if source == "" {
		return f
	}
	var spans []model.Span
	at := 0
	for _, s := range append(slices.Clip(f.spans), model.Span{Start: len(f.text)}) {
		if s.Start > at {
			own := model.Span{Source: source, Start: at, End: s.Start}
			own.Marker = min(marker, own.End-own.Start)
			spans, marker = append(spans, own), marker-own.Marker
		}
		if at = s.End; s.Source != "" {
			spans = append(spans, s)
		}
	}
	return fragment{f.text, spans}
}

// jsonObject is valid JSON with the place of each member. Any other value has no members.
type jsonObject struct {
	raw     string
	members []member
}

type member struct {
	name string
	// start is where its name starts in raw, as value.Index is for the value.
	start int
	value gjson.Result
}

func (m member) end() int { return m.value.Index + len(m.value.Raw) }

func objectOf(raw string) jsonObject {
	o := jsonObject{raw: raw}
	if o.is() {
		gjson.Result{Type: gjson.JSON, Raw: raw}.ForEach(func(name, value gjson.Result) bool {
			o.members = append(o.members, member{name.Str, name.Index, value})
			return true
		})
	}
	return o
}

func (o jsonObject) is() bool { return strings.HasPrefix(o.raw, "{") }

// get gives the last member of that name, as providers read it.
func (o jsonObject) get(name string) gjson.Result {
	for i := len(o.members) - 1; i >= 0; i-- {
		if o.members[i].name == name {
			return o.members[i].value
		}
	}
	return gjson.Result{}
}

func (o jsonObject) has(name string) bool { return o.get(name).Type != gjson.Null }

func (o jsonObject) str(name string) string { return o.get(name).Str }

func (o jsonObject) child(name string) jsonObject { return objectOf(o.get(name).Raw) }

// spelling gives the first of the names that it has, or else the first.
func (o jsonObject) spelling(names ...string) string {
	return names[max(0, slices.IndexFunc(names, o.has))]
}

// setting is a member's new value. With none, the member is left out.
type setting struct {
	name  string
	value fragment
}

func unset(name string) setting { return setting{name: name} }

// with replaces, removes or appends members, and keeps every other byte. Of two settings of one name the later counts.
func (o jsonObject) with(settings ...setting) fragment {
	open, closing := "{", "}"
	if n := len(o.members); n > 0 {
		open, closing = o.raw[:o.members[0].start], o.raw[o.members[n-1].end():]
	} else if o.is() {
		closing = o.raw[1:]
	}
	last := func(name string) int {
		i := len(settings) - 1
		for i >= 0 && settings[i].name != name {
			i--
		}
		return i
	}
	out := append(make([]fragment, 0, 3*len(o.members)+2), verbatim(open))
	add := func(gap string, pieces ...fragment) {
		if len(out) > 1 {
			out = append(out, verbatim(gap))
		}
		out = append(out, pieces...)
	}
	for i, m := range o.members {
		gap := ","
		if i > 0 {
			gap = o.raw[o.members[i-1].end():m.start]
		}
		if k := last(m.name); k < 0 {
			add(gap, verbatim(o.raw[m.start:m.end()]))
		} else if settings[k].value.text != "" && o.get(m.name).Index == m.value.Index {
			add(gap, verbatim(o.raw[m.start:m.value.Index]), settings[k].value)
		}
	}
	for i, s := range settings {
		if s.value.text != "" && last(s.name) == i && !o.get(s.name).Exists() {
			add(",", quoted(s.name), verbatim(":"), s.value)
		}
	}
	return concat(append(out, verbatim(closing))...)
}

// nested is the setting that puts a value at a path of objects, which it makes where they are missing.
func (o jsonObject) nested(value fragment, path ...string) setting {
	if len(path) > 1 {
		inner := o.child(path[0])
		value = inner.with(inner.nested(value, path[1:]...))
	}
	return setting{path[0], value}
}

func newObject(settings ...setting) fragment { return jsonObject{}.with(settings...) }

const cacheControl = "cache_control"

// markerBytes counts the bytes that its cache marker adds.
func (o jsonObject) markerBytes() int {
	for i, m := range o.members {
		switch {
		case m.name != cacheControl:
		case i > 0:
			return m.end() - o.members[i-1].end()
		case len(o.members) > 1:
			return o.members[1].start - m.start
		}
	}
	return 0
}

// jsonList is valid JSON with the place of each item. Any other value but null is a list of itself alone.
type jsonList struct {
	raw   string
	items []gjson.Result
}

func listOf(value gjson.Result) jsonList {
	l := jsonList{raw: value.Raw}
	if value.Index = 0; l.is() {
		value.ForEach(func(_, item gjson.Result) bool {
			l.items = append(l.items, item)
			return true
		})
	} else if value.Type != gjson.Null {
		l.items = []gjson.Result{value}
	}
	return l
}

func (l jsonList) is() bool { return strings.HasPrefix(l.raw, "[") }

func (l jsonList) end(i int) int { return l.items[i].Index + len(l.items[i].Raw) }

// element is an item of a list that is being written. at is its place in the list that was read, or -1.
type element struct {
	fragment
	at int
}

// of writes other items with the list's own spacing.
func (l jsonList) of(elements []element) fragment {
	open, closing := "[", "]"
	switch n := len(l.items); {
	case !l.is() && n == 1 && len(elements) == 1 && elements[0].at == 0 && elements[0].text[0] == l.raw[0]:
		return elements[0].fragment
	case l.is() && n > 0:
		open, closing = l.raw[:l.items[0].Index], l.raw[l.end(n-1):]
	case l.is():
		closing = l.raw[1:]
	}
	out := append(make([]fragment, 0, 2*len(elements)+2), verbatim(open))
	for i, e := range elements {
		if i > 0 && e.at > 0 && e.at < len(l.items) {
			out = append(out, verbatim(l.raw[l.end(e.at-1):l.items[e.at].Index]))
		} else if i > 0 {
			out = append(out, verbatim(","))
		}
		out = append(out, e.fragment)
	}
	return concat(append(out, verbatim(closing))...)
}

// replacing gives the list's items, some of them replaced or, by an empty fragment, left out.
func (l jsonList) replacing(others map[int]fragment) (elements []element) {
	for i, item := range l.items {
		if f, replaced := others[i]; !replaced {
			elements = append(elements, element{verbatim(item.Raw), i})
		} else if f.text != "" {
			elements = append(elements, element{f, i})
		}
	}
	return elements
}

// spelled gives a string's text, and any other value's JSON without spacing.
func spelled(value gjson.Result) string {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return value.Str
	}
	return compacted(value.Raw)
}

func compacted(valid string) string {
	out, _ := model.Compact(valid) // it is valid
	return out
}

// detached is text that is valid UTF-8 and keeps no request's body in memory.
func detached(text string) string {
	if !utf8.ValidString(text) {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	return strings.Clone(text)
}
