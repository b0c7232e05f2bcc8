package inspect

import (
	"slices"
	"strconv"
	"strings"

	"glassbox/internal/feature/cell/qjs"

	"github.com/clipperhouse/displaywidth"
)

// More rows or columns than these could not be printed within the limit on output.
const (
	maxRows         = maxText / 16
	maxTableColumns = 256
)

type column struct {
	title string
	cells map[int]string
}

// Table draws an object as console.table does. If only is an array, it names the columns.
func Table(vm *qjs.VM, data, only qjs.Value) string {
	p := &printer{vm: vm, oneLine: true, maxItems: 3}
	data = vm.Target(data)
	index, values := column{"(index)", map[int]string{}}, column{"Values", map[int]string{}}
	var named []column

	if class := data.Class(); class == qjs.ClassMap || class == qjs.ClassSet {
		index.title = "(iteration index)"
		if class == qjs.ClassMap {
			named = []column{{"Key", map[int]string{}}}
		}
		entries, _ := vm.Entries(data, maxRows)
		for i, entry := range entries {
			index.cells[i], values.cells[i] = strconv.Itoa(i), p.cell(entry.Value)
			if class == qjs.ClassMap {
				named[0].cells[i] = p.cell(entry.Key)
			}
		}
		return draw(slices.Concat([]column{index}, named, []column{values}))
	}

	chosen := only.Class() == qjs.ClassArray
	if chosen {
		for _, key := range p.rowKeys(only, maxTableColumns) {
			named = append(named, column{vm.Peek(only, key).Text(maxText), map[int]string{}})
		}
	}
	for i, key := range p.rowKeys(data, maxRows) {
		index.cells[i] = vm.Key(key).Text(maxText)
		row := vm.Target(p.get(data, key))
		if row.Type() != qjs.TypeObject {
			if !chosen {
				values.cells[i] = p.cell(row)
			}
			continue
		}
		for _, field := range p.rowKeys(row, maxTableColumns) {
			title := vm.Key(field).Text(maxText)
			at := slices.IndexFunc(named, func(c column) bool { return c.title == title })
			if at < 0 && !chosen {
				at, named = len(named), append(named, column{title, map[int]string{}})
			}
			if at >= 0 {
				named[at].cells[i] = p.cell(p.get(row, field))
			}
		}
	}
	if len(values.cells) > 0 {
		named = append(named, values)
	}
	return draw(append([]column{index}, named...))
}

// rowKeys is the start of Object.keys.
func (p *printer) rowKeys(v qjs.Value, limit int) (keys []qjs.Atom) {
	list := v.Class() == qjs.ClassArray || v.Class() == qjs.ClassTypedArray || v.Class() == qjs.ClassArguments
	if list {
		for i := range min(p.vm.Length(v), limit) {
			if _, ok := p.vm.Own(v, qjs.IndexAtom(i)); ok {
				keys = append(keys, qjs.IndexAtom(i))
			}
		}
	}
	others, _ := p.keysOf(v)
	for _, key := range others {
		if _, index := key.Index(); (!list || !index) && len(keys) < limit && p.vm.Key(key).Type() == qjs.TypeString {
			keys = append(keys, key)
		}
	}
	return keys
}

func (p *printer) cell(v qjs.Value) string {
	p.maxDepth, p.budget = 0, maxText
	if v.Type() == qjs.TypeObject && v.Class() != qjs.ClassArray && len(p.rowKeys(v, 3)) > 2 {
		p.maxDepth = -1
	}
	return p.value(v, 0)
}

func draw(columns []column) string {
	rows := len(columns[0].cells)
	widths, rules := make([]int, len(columns)), make([]string, len(columns))
	for i, c := range columns {
		widths[i] = displaywidth.String(c.title)
		for _, cell := range c.cells {
			widths[i] = max(widths[i], displaywidth.String(cell))
		}
		rules[i] = strings.Repeat("─", widths[i]+2)
	}
	var b strings.Builder
	line := func(text func(column) string) {
		for i, c := range columns {
			b.WriteString("│ " + text(c) + strings.Repeat(" ", widths[i]-displaywidth.String(text(c))+1))
		}
		b.WriteString("│\n")
	}
	b.WriteString("┌" + strings.Join(rules, "┬") + "┐\n")
	line(func(c column) string { return c.title })
	b.WriteString("├" + strings.Join(rules, "┼") + "┤\n")
	for row := 0; row < rows && b.Len() < maxText; row++ {
		line(func(c column) string { return c.cells[row] })
	}
	return b.String() + "└" + strings.Join(rules, "┴") + "┘"
}
