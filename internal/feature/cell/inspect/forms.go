package inspect

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/feature/cell/qjs"
)

func (p *printer) formOf(v qjs.Value, name objectName, depth int) form {
	f := form{open: "{", close: "}"}
	f.keys, f.moreKeys = p.keysOf(v)
	switch v.Class() {
	case qjs.ClassArray, qjs.ClassTypedArray:
		p.list(&f, v, name, depth)
	case qjs.ClassArguments:
		f.open, f.keys = "[Arguments] {", p.rowKeys(v, maxRows)
	case qjs.ClassMap, qjs.ClassSet, qjs.ClassMapIterator, qjs.ClassSetIterator:
		p.collection(&f, v, name, depth)
	case qjs.ClassFunction:
		f.base = p.function(v, name)
	case qjs.ClassError:
		p.failure(&f, v, name)
	case qjs.ClassDate:
		f.base = name.unless("Date", "") + isoDate(p.vm.Unboxed(v).Number())
	case qjs.ClassRegExp:
		pattern, flags := v.RegExp()
		f.base = name.unless("RegExp", "") + "/" + cmp.Or(escapeSlashes(pattern.Text(maxText)), "(?:)") + "/" + flags
	case qjs.ClassBoxed:
		f.base = "[" + name.constructor + ": " + p.primitive(p.vm.Unboxed(v)) + "]"
	case qjs.ClassPromise:
		f.open = name.prefix("Promise", "") + "{"
		f.items = func() []string { return []string{p.promise(v, depth)} }
	case qjs.ClassWeak:
		f.open = name.prefix("WeakMap", "") + "{"
		f.items = func() []string { return []string{"<items unknown>"} }
	case qjs.ClassArrayBuffer:
		f.open = name.prefix("ArrayBuffer", "") + "{"
		f.items = func() []string { return p.buffer(v.Bytes()) }
	default:
		f.open = name.unless("Object", "") + "{"
	}
	return f
}

func (p *printer) list(f *form, v qjs.Value, name objectName, depth int) {
	length := p.vm.Length(v)
	f.open, f.close, f.columns = name.unless("Array", fmt.Sprintf("(%d)", length))+"[", "]", true
	// Only a sparse array has indexes among its keys.
	var present []int
	f.keys = slices.DeleteFunc(f.keys, func(key qjs.Atom) bool {
		i, ok := key.Index()
		if ok {
			present = append(present, i)
		}
		return ok
	})
	known := length
	if f.moreKeys > 0 && len(present) > 0 {
		known, f.moreKeys = present[len(present)-1]+1, 0
	}
	if length == 0 {
		return
	}
	f.items = func() (items []string) {
		i := 0
		for i < known && len(items) < p.maxItems {
			if element, ok := p.vm.Own(v, qjs.IndexAtom(i)); ok {
				items = append(items, p.propertyValue(element, depth))
				i++
				continue
			}
			next := length
			if at, _ := slices.BinarySearch(present, i+1); at < len(present) {
				next = present[at]
			}
			items = append(items, fmt.Sprintf("<%d empty %s>", next-i, english.PluralWord(next-i, "item", "")))
			i = next
		}
		if i < length {
			items = append(items, more(length-i, "item"))
		}
		return items
	}
}

func (p *printer) collection(f *form, v qjs.Value, name objectName, depth int) {
	entries, rest := p.vm.Entries(v, p.maxItems)
	size := fmt.Sprintf("(%d)", len(entries)+rest)
	write := func(e qjs.Entry) string { return p.nested(e.Key, depth) }
	switch v.Class() {
	case qjs.ClassMap:
		f.open = name.prefix("Map", size) + "{"
		write = func(e qjs.Entry) string { return p.nested(e.Key, depth) + " => " + p.nested(e.Value, depth) }
	case qjs.ClassSet:
		f.open = name.prefix("Set", size) + "{"
	default:
		f.open = "[" + name.tag + "] {"
		f.items = func() []string { return nil }
		if keys, values := v.Yields(); keys && values {
			f.open = strings.Replace(f.open, "Iterator", "Entries", 1)
			write = func(e qjs.Entry) string {
				return "[ " + p.nested(e.Key, depth) + ", " + p.nested(e.Value, depth) + " ]"
			}
		} else if values {
			write = func(e qjs.Entry) string { return p.nested(e.Value, depth) }
		}
	}
	if len(entries) == 0 {
		return
	}
	f.items = func() (items []string) {
		for _, entry := range entries {
			items = append(items, write(entry))
		}
		if rest > 0 {
			items = append(items, more(rest, "item"))
		}
		return items
	}
}

func (p *printer) function(v qjs.Value, name objectName) string {
	own := p.vm.Name(v)
	if rest, ok := bytes.CutPrefix(v.Source(), []byte("class")); ok && len(rest) > 0 && strings.ContainsRune(" \t\r\n{/", rune(rest[0])) {
		text := "[class " + cmp.Or(own, "(anonymous)")
		if parent := p.vm.Name(p.vm.Prototype(v)); parent != "" {
			text += " extends " + parent
		}
		return text + "]"
	}
	kind := "Function"
	if strings.HasSuffix(name.constructor, kind) {
		kind = name.constructor
	}
	if own == "" {
		return "[" + kind + " (anonymous)]"
	}
	return "[" + kind + ": " + own + "]"
}

// Heading returns an error's first line, such as "TypeError: f is not a function".
// It runs none of the program's code.
func Heading(vm *qjs.VM, v qjs.Value) string {
	p := printer{vm: vm, brief: true}
	return p.heading(v, p.nameOf(v))
}

func (p *printer) heading(v qjs.Value, name objectName) string {
	title := cmp.Or(p.get(v, p.vm.Atom("name")).Text(briefLength), "Error")
	// A subclass that kept its parent's name is shown under its own.
	if class := name.constructor; strings.HasSuffix(title, "Error") && class != "" {
		if !strings.Contains(class, title) {
			class += " [" + title + "]"
		}
		title = class
	}
	if message := p.get(v, p.vm.Atom("message")).Text(maxText); message != "" {
		return title + ": " + message
	}
	return title
}

func (p *printer) failure(f *form, v qjs.Value, name objectName) {
	vm := p.vm
	f.base = p.heading(v, name)
	f.keys = slices.DeleteFunc(f.keys, func(key qjs.Atom) bool {
		repeats := key == vm.Atom("name") || key == vm.Atom("message")
		return key == vm.Atom("stack") || repeats && strings.Contains(f.base, vm.Peek(v, key).Text(maxText))
	})
	for _, key := range []qjs.Atom{vm.Atom("cause"), vm.Atom("errors")} {
		if _, ok := vm.Own(v, key); ok && !slices.Contains(f.keys, key) {
			f.keys = append(f.keys, key)
		}
	}
	if p.brief {
		return
	}
	const call = "\n    at "
	if _, calls, ok := strings.Cut(p.get(v, vm.Atom("stack")).Text(maxText), call); ok {
		f.base += call + calls
	} else {
		f.base = "[" + f.base + "]"
	}
	p.budget -= len(f.base)
	f.base = strings.ReplaceAll(f.base, "\n", "\n"+strings.Repeat(" ", p.indent))
}

func (p *printer) promise(v qjs.Value, depth int) string {
	switch state, result := p.vm.Promise(v); state {
	case qjs.Pending:
		return "<pending>"
	case qjs.Rejected:
		return "<rejected> " + p.nested(result, depth)
	default:
		return p.nested(result, depth)
	}
}

func (p *printer) buffer(data []byte) []string {
	shown := data[:min(len(data), p.maxItems)]
	contents := fmt.Sprintf("% x", shown)
	if rest := len(data) - len(shown); rest > 0 {
		contents += " " + more(rest, "byte")
	}
	return []string{"[Uint8Contents]: <" + contents + ">", fmt.Sprintf("byteLength: %d", len(data))}
}

func isoDate(ms float64) string {
	if math.IsNaN(ms) {
		return "Invalid Date"
	}
	t := time.UnixMilli(int64(ms)).UTC()
	year := fmt.Sprintf("%04d", t.Year())
	if t.Year() < 0 || t.Year() > 9999 {
		year = fmt.Sprintf("%+07d", t.Year())
	}
	return year + t.Format("-01-02T15:04:05.000Z")
}

// escapeSlashes makes a pattern fit between two slashes.
func escapeSlashes(pattern string) string {
	var b strings.Builder
	escaped, inClass := false, false
	for _, c := range pattern {
		switch {
		case c == '\n':
			b.WriteByte('\\')
			c = 'n'
		case escaped:
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			b.WriteByte('\\')
		}
		escaped = c == '\\' && !escaped
		b.WriteRune(c)
	}
	return b.String()
}
