// Package inspect writes JavaScript values as Node's console does.
package inspect

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/feature/cell/qjs"
)

// DefaultDepth is how many levels below a value console.log shows.
const DefaultDepth = 2

// maxText is more than a cell may print, so no text that is cut at it is ever shown whole.
const maxText = 1 << 17

const (
	briefLength = 160
	briefItems  = 30
)

// printer writes one value.
type printer struct {
	vm *qjs.VM
	// brief is one short line, for which none of the program's code may run.
	brief bool
	// oneLine never breaks a line.
	oneLine  bool
	maxDepth int
	maxItems int
	// budget is how much more text is of any use.
	budget int

	indent int
	// lastDepth is the depth of the object that was opened most recently.
	lastDepth int
	open      []qjs.Value
	circular  []qjs.Value
}

// Full writes v as console.log would inside an array. Like Node, it may call
// the getters of an error's name and message and of Symbol.toStringTag.
func Full(vm *qjs.VM, v qjs.Value, depth int) string {
	return (&printer{vm: vm, maxDepth: depth, maxItems: 100, budget: maxText}).value(v, 0)
}

// Brief writes v on one short line, with its private fields. It runs none of the program's code.
func Brief(vm *qjs.VM, v qjs.Value) string {
	p := printer{vm: vm, brief: true, oneLine: true, maxDepth: DefaultDepth + 1, maxItems: briefItems, budget: 4 * briefLength}
	text := strings.ReplaceAll(p.value(v, 0), "\n", " ")
	if runes := []rune(text); len(runes) > briefLength {
		return string(runes[:briefLength-1]) + "…"
	}
	return text
}

func (p *printer) value(v qjs.Value, depth int) string {
	if p.budget <= 0 {
		return "…"
	}
	var text string
	if v = p.vm.Target(v); v.Type() == qjs.TypeObject {
		p.budget -= 2
		return p.object(v, depth)
	}
	text = p.primitive(v)
	p.budget -= len(text) + 1
	return text
}

// nested writes a value that stands inside another.
func (p *printer) nested(v qjs.Value, depth int) string {
	p.indent += 2
	defer func() { p.indent -= 2 }()
	return p.value(v, depth+1)
}

func (p *printer) primitive(v qjs.Value) string {
	switch v.Type() {
	case qjs.TypeString:
		return p.quoted(v)
	case qjs.TypeSymbol:
		return "Symbol(" + v.Text(p.budget) + ")"
	case qjs.TypeBigInt:
		if p.brief && v.BigIntWords() > 64 {
			return "[a very large BigInt]"
		}
		return p.vm.ToString(v).Text(maxText) + "n"
	case qjs.TypeNumber:
		if n := v.Number(); n == 0 && math.Signbit(n) {
			return "-0"
		}
	case qjs.TypeUnset:
		return "<uninitialized>"
	}
	return p.vm.ToString(v).Text(maxText)
}

// get reads a property, through its getter if code may run.
func (p *printer) get(v qjs.Value, key qjs.Atom) qjs.Value {
	if p.brief {
		return p.vm.Peek(v, key)
	}
	result := p.vm.Get(v, key)
	if result.Thrown() {
		p.vm.Catch()
		return qjs.Undefined
	}
	return result
}

// form is how an object is written: base open items… close.
type form struct {
	// base is text that can stand alone, such as a date's.
	base        string
	open, close string
	// items writes what is inside, apart from properties. It is nil if nothing is.
	items func() []string
	// columns says that short items may be laid out as a grid.
	columns bool
	keys    []qjs.Atom
	// moreKeys counts the properties that keys leaves out.
	moreKeys int
}

func (p *printer) object(v qjs.Value, depth int) string {
	if slices.Contains(p.open, v) {
		if !slices.Contains(p.circular, v) {
			p.circular = append(p.circular, v)
		}
		return fmt.Sprintf("[Circular *%d]", slices.Index(p.circular, v)+1)
	}
	name := p.nameOf(v)
	f := p.formOf(v, name, depth)
	if f.items == nil && len(f.keys) == 0 {
		return cmp.Or(f.base, f.open+f.close)
	}
	if depth > p.maxDepth {
		label := strings.TrimSuffix(name.prefix(fallbackName(v), ""), " ")
		if name.constructor == "" {
			return label
		}
		return "[" + label + "]"
	}

	p.open, p.lastDepth = append(p.open, v), depth
	var items []string
	if f.items != nil {
		items = f.items()
	}
	for _, key := range f.keys {
		if p.budget > 0 {
			items = append(items, p.property(v, key, depth))
		}
	}
	if f.moreKeys > 0 {
		items = append(items, more(f.moreKeys, "item"))
	}
	p.open = p.open[:len(p.open)-1]

	if i := slices.Index(p.circular, v); i >= 0 {
		f.base = strings.TrimSuffix(fmt.Sprintf("<ref *%d> %s", i+1, f.base), " ")
	}
	return p.layOut(v, f, items, depth)
}

func more(n int, what string) string {
	return fmt.Sprintf("... %d more %s", n, english.PluralWord(n, what, ""))
}

// keysOf returns the keys to show in the language's order: indexes, names, symbols.
func (p *printer) keysOf(v qjs.Value) (keys []qjs.Atom, more int) {
	limit := maxText
	if p.brief {
		limit = briefItems
	}
	keys, more = p.vm.Keys(v, limit)
	rank := make(map[qjs.Atom]int, len(keys))
	keys = slices.DeleteFunc(keys, func(key qjs.Atom) bool {
		if i, ok := key.Index(); ok {
			rank[key] = i
			return false
		}
		name := p.vm.Key(key)
		if rank[key] = math.MaxInt - 1; name.Type() == qjs.TypeSymbol {
			rank[key] = math.MaxInt
		}
		return name.IsPrivate() && (!p.brief || name.Text(1) != "#")
	})
	slices.SortStableFunc(keys, func(a, b qjs.Atom) int { return cmp.Compare(rank[a], rank[b]) })
	return keys, more
}

func (p *printer) property(v qjs.Value, key qjs.Atom, depth int) string {
	property, _ := p.vm.Own(v, key)
	value := p.propertyValue(property, depth)
	name := p.vm.Key(key)
	label := name.Text(maxText)
	p.budget -= len(label)
	switch {
	case name.IsPrivate():
	case name.Type() == qjs.TypeSymbol:
		label = "[Symbol(" + label + ")]"
	case label == "__proto__":
		label = "['__proto__']"
	case !property.Enumerable:
		label = "[" + label + "]"
	case !isPlainKey(label):
		label = quote(name.Units(maxText))
	}
	return label + ": " + value
}

func (p *printer) propertyValue(property qjs.Property, depth int) string {
	switch {
	case property.Get && property.Set:
		return "[Getter/Setter]"
	case property.Get:
		return "[Getter]"
	case property.Set:
		return "[Setter]"
	}
	return p.nested(property.Value, depth)
}

func isPlainKey(key string) bool {
	for i, c := range key {
		if letter := c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z'; !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return key != ""
}

// objectName is what an object calls itself. An empty constructor is a null prototype.
type objectName struct{ constructor, tag string }

func (p *printer) nameOf(v qjs.Value) (name objectName) {
	vm := p.vm
	for holder := v; holder.Type() == qjs.TypeObject && name.constructor == ""; holder = vm.Prototype(holder) {
		own, _ := vm.Own(holder, vm.Atom("constructor"))
		if c := vm.Target(own.Value); vm.IsFunction(c) && p.inherits(v, vm.Peek(c, vm.Atom("prototype"))) {
			name.constructor = vm.Name(c)
		}
	}
	if name.constructor == "" && vm.Prototype(v).Type() == qjs.TypeObject {
		name.constructor = "Object <[Object: null prototype] {}>"
	}
	if own, _ := vm.Own(v, qjs.ToStringTag); !own.Enumerable {
		name.tag = p.get(v, qjs.ToStringTag).Text(briefLength)
	}
	// The engine's generators and iterators have a constructor that Node's lack.
	if name.tag != "" && v.Class() == qjs.ClassOther && name.constructor == "Iterator" {
		name.constructor = "Object"
	}
	if name.tag == name.constructor {
		name.tag = ""
	}
	return name
}

func (p *printer) inherits(v, prototype qjs.Value) bool {
	for v = p.vm.Prototype(v); v.Type() == qjs.TypeObject; v = p.vm.Prototype(v) {
		if v == prototype {
			return true
		}
	}
	return false
}

// prefix is the name as it stands before a brace, with a space after it.
func (n objectName) prefix(fallback, size string) string {
	text := n.constructor + size + " "
	if n.constructor == "" {
		text = "[" + fallback + size + ": null prototype] "
	}
	if n.tag != "" && (n.constructor != "" || n.tag != fallback) {
		text += "[" + n.tag + "] "
	}
	return text
}

// unless returns the prefix, or nothing for an ordinary object of that constructor.
func (n objectName) unless(ordinary, size string) string {
	if n == (objectName{constructor: ordinary}) {
		return ""
	}
	return n.prefix(ordinary, size)
}

func fallbackName(v qjs.Value) string {
	if v.Class() == qjs.ClassArray {
		return "Array"
	}
	return "Object"
}
