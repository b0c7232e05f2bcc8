package model

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"unicode/utf8"

	"glassbox/internal/core/session"
)

// Body writes compact JSON and notes which bytes came from where. Unlike
// encoding/json it escapes only what JSON demands, so people read what they wrote.
type Body struct {
	data  []byte
	spans []Span
	// marked counts the bytes of cache markers so far.
	marked int
	memos  memos
}

// Start readies the body for a fitted request. Making room spares a long one from being copied as it grows.
func (b *Body) Start(r Request) {
	const frame = 120
	b.memos = r.memos
	size, sources := len(r.Instructions), 1+len(r.Tools)
	for _, def := range r.Tools {
		size += len(def.Description) + len(def.Schema)
	}
	for _, m := range r.Messages {
		for i := range m.Parts {
			size, sources = size+len(m.Parts[i].Text)+len(m.Parts[i].Data)*4/3, sources+1
		}
	}
	b.Grow(size + size/8 + sources*frame).spans = slices.Grow(b.spans, sources)
}

// Grow makes room for n more bytes.
func (b *Body) Grow(n int) *Body {
	b.data = slices.Grow(b.data, n)
	return b
}

// Raw appends JSON syntax as it is.
func (b *Body) Raw(syntax string) *Body {
	b.data = append(b.data, syntax...)
	return b
}

// Int appends a number.
func (b *Body) Int(n int) *Body {
	b.data = strconv.AppendInt(b.data, int64(n), 10)
	return b
}

// Float appends a number that may have a fraction.
func (b *Body) Float(n float64) *Body { return b.Raw(strconv.FormatFloat(n, 'g', -1, 64)) }

// Base64 appends data inside an open string.
func (b *Body) Base64(data []byte) *Body {
	b.data = base64.StdEncoding.AppendEncode(b.data, data)
	return b
}

// Quote appends text as a string.
func (b *Body) Quote(text string) *Body { return b.Raw(`"`).Escape(text).Raw(`"`) }

// Escape appends text inside an open string. Bytes that are not UTF-8 become U+FFFD.
func (b *Body) Escape(text string) *Body {
	const worthKeeping = 64
	now, earlier, start := b.memos.now, b.memos.earlier, len(b.data)
	if now == nil || len(text) < worthKeeping {
		return b.escape(text)
	}
	if kept, ok := now.texts.recall(earlier.texts, text); ok {
		b.data = append(b.data, earlier.body[kept.start:kept.end]...)
	} else {
		b.escape(text)
	}
	now.texts = append(now.texts, entry[extent]{text, extent{start, len(b.data)}})
	return b
}

func (b *Body) escape(text string) *Body {
	const hex = "0123456789abcdef"
	copied := 0
	for i := plainUntil(text, 0); i < len(text); i = plainUntil(text, i) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if i += size; r >= utf8.RuneSelf && r != utf8.RuneError {
			continue
		}
		b.Raw(text[copied : i-size])
		copied = i
		switch {
		case r == '"' || r == '\\':
			b.data = append(b.data, '\\', byte(r))
		case r == '\n':
			b.Raw(`\n`)
		case r == '\r':
			b.Raw(`\r`)
		case r == '\t':
			b.Raw(`\t`)
		case r < ' ':
			b.data = append(b.data, '\\', 'u', '0', '0', hex[r>>4], hex[r&0xf])
		default:
			b.data = utf8.AppendRune(b.data, r)
		}
	}
	return b.Raw(text[copied:])
}

// unescaped marks the ASCII that a JSON string holds as it is.
var unescaped = func() (is [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		is[c] = c != '"' && c != '\\'
	}
	return is
}()

func plainUntil(text string, i int) int {
	for i < len(text) && unescaped[text[i]] {
		i++
	}
	return i
}

// Comma separates the next item of an array from the one before, if any.
func (b *Body) Comma() *Body {
	if b.data[len(b.data)-1] != '[' {
		b.Raw(",")
	}
	return b
}

// CacheMarker asks Claude to cache up to the end of the open object.
func (b *Body) CacheMarker() {
	const marker = `,"cache_control":{"type":"ephemeral"}`
	b.Raw(marker).marked += len(marker)
}

// Span ties what write appends to a source. An empty source gets no span.
func (b *Body) Span(source string, write func()) {
	start, marked := len(b.data), b.marked
	write()
	if source != "" && len(b.data) > start {
		b.spans = append(b.spans, Span{Source: source, Start: start, End: len(b.data), Marker: b.marked - marked})
	}
}

// Joined writes several cards as one string, because many chat templates take
// neither a list of parts nor two messages of one role in a row.
func (b *Body) Joined(parts []Part) *Body {
	b.Raw(`"`)
	for i, p := range parts {
		if i > 0 {
			b.Escape("\n\n")
		}
		b.Span(p.CardID, func() { b.Escape(p.Text) })
	}
	return b.Raw(`"`)
}

// Functions writes a "tools" field in the form of Chat Completions, unless there are none.
func (b *Body) Functions(tools []session.ToolDef) {
	if len(tools) == 0 {
		return
	}
	b.Raw(`,"tools":[`)
	for _, def := range tools {
		b.Comma().Span(SourceTool+def.Name, func() {
			b.Raw(`{"type":"function","function":{"name":`).Quote(def.Name).Raw(`,"description":`).Quote(def.Description)
			b.Raw(`,"parameters":`).Raw(string(def.Schema)).Raw("}}")
		})
	}
	b.Raw("]")
}

// Bytes returns what was written so far.
func (b *Body) Bytes() []byte { return b.data }

// Rendered ends the body.
func (b *Body) Rendered(repairs Repairs) Rendered {
	b.memos.now.body = b.data
	return Rendered{Body: b.data, Spans: b.spans, Repairs: repairs, Memo: b.memos.now}
}

// Compact rewrites JSON without spaces or needless escapes, keeping the order
// of keys and the digits of numbers. Broken Unicode in a string, which
// providers refuse, becomes U+FFFD.
func Compact(source string) (string, error) {
	var tight bytes.Buffer
	if err := json.Compact(&tight, []byte(source)); err != nil {
		return "", err
	}
	data := tight.Bytes()
	if utf8.Valid(data) && !bytes.Contains(data, []byte(`\u`)) {
		return tight.String(), nil
	}
	var out Body
	for i := 0; i < len(data); i++ {
		if data[i] != '"' {
			out.data = append(out.data, data[i])
			continue
		}
		start := i
		for i++; data[i] != '"'; i++ {
			if data[i] == '\\' {
				i++
			}
		}
		var text string
		if err := json.Unmarshal(data[start:i+1], &text); err != nil {
			return "", err
		}
		out.Quote(text)
	}
	return string(out.data), nil
}
