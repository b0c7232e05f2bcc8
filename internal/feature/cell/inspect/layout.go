package inspect

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"glassbox/internal/feature/cell/qjs"

	"github.com/clipperhouse/displaywidth"
)

// These numbers are Node's, and the tests compare with it.
const (
	lineWidth = 80
	// flatLevels is how many innermost levels may share a line.
	flatLevels = 3
	// shortList is the longest list that is never a grid.
	shortList  = 6
	maxColumns = 12
	maxString  = 10000
)

// Units returns the length of s as JavaScript counts it.
func Units(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// layOut puts an object's items on one line if they fit, else on one line each or in a grid.
func (p *printer) layOut(v qjs.Value, f form, items []string, depth int) string {
	open := f.open
	if f.base != "" {
		open = f.base + " " + open
	}
	rows := items
	if f.columns && len(items) > shortList && !p.oneLine {
		rows = p.grid(v, items)
	}
	if len(rows) == len(items) {
		const margin = 10
		line := strings.Join(items, ", ")
		width := p.indent + Units(f.base) + Units(f.open) + Units(line) + 2 + margin
		if p.oneLine || p.lastDepth-depth < flatLevels && width <= lineWidth && !strings.Contains(open+line, "\n") {
			return open + " " + line + " " + f.close
		}
	}
	newline := "\n" + strings.Repeat(" ", p.indent)
	return open + newline + "  " + strings.Join(rows, ","+newline+"  ") + newline + f.close
}

// grid joins a list's short items into rows, aiming at a square.
func (p *printer) grid(list qjs.Value, items []string) []string {
	const gap, lineHeight = 2, 2.5
	cells := items
	if len(items) > p.maxItems {
		cells = items[:len(items)-1]
	}
	widths, total := make([]int, len(cells)), 0
	for i, cell := range cells {
		widths[i] = displaywidth.String(cell)
		total += widths[i] + gap
	}
	widest := slices.Max(widths) + gap
	if widest*3+p.indent >= lineWidth || total <= 5*widest && widest-gap > 6 {
		return items
	}
	slack := math.Sqrt(float64(widest) - float64(total)/float64(len(items)))
	typical := max(float64(widest)-3-slack, 1)
	square := math.Round(math.Sqrt(lineHeight*typical*float64(len(cells))) / typical)
	count := min(int(square), (lineWidth-p.indent)/widest, maxColumns)
	if count <= 1 {
		return items
	}
	columns, numeric := make([]int, count), true
	for i, width := range widths {
		columns[i%count] = max(columns[i%count], width)
	}
	for i := range items {
		element, _ := p.vm.Own(list, qjs.IndexAtom(i))
		numeric = numeric && (element.Value.Type() == qjs.TypeNumber || element.Value.Type() == qjs.TypeBigInt)
	}

	var rows []string
	var row strings.Builder
	for i, cell := range cells {
		padding := strings.Repeat(" ", columns[i%count]-widths[i])
		if numeric {
			cell, padding = padding+cell, ""
		}
		if i%count < count-1 && i < len(cells)-1 {
			row.WriteString(cell + ", " + padding)
			continue
		}
		rows = append(rows, row.String()+cell)
		row.Reset()
	}
	return append(rows, items[len(cells):]...)
}

// quoted writes a string, a long one with each of its lines apart.
func (p *printer) quoted(v qjs.Value) string {
	if p.brief {
		return quote(v.Units(briefLength))
	}
	units, trailer := v.Units(maxString), ""
	if rest := v.Len() - len(units); rest > 0 {
		trailer = more(rest, "character")
	}
	if p.oneLine || len(units) <= max(16, lineWidth-p.indent-4) {
		return quote(units) + trailer
	}
	var lines []string
	for len(units) > 0 {
		end := slices.Index(units, '\n') + 1
		if end == 0 {
			end = len(units)
		}
		lines, units = append(lines, quote(units[:end])), units[end:]
	}
	return strings.Join(lines, " +\n"+strings.Repeat(" ", p.indent+2)) + trailer
}

// quote picks the kind of quotation mark that needs no escaping, if there is one.
func quote(units []uint16) string {
	mark := '\''
	if text := string(utf16.Decode(units)); strings.Contains(text, "'") {
		if !strings.Contains(text, `"`) {
			mark = '"'
		} else if !strings.Contains(text, "`") && !strings.Contains(text, "${") {
			mark = '`'
		}
	}
	var b strings.Builder
	b.WriteRune(mark)
	for i := 0; i < len(units); i++ {
		c := rune(units[i])
		if i+1 < len(units) {
			if pair := utf16.DecodeRune(c, rune(units[i+1])); pair > math.MaxUint16 {
				c = pair
				i++
			}
		}
		switch named := strings.IndexRune("\b\t\n\f\r", c); {
		case c == mark || c == '\\':
			b.WriteString(`\` + string(c))
		case utf16.IsSurrogate(c):
			fmt.Fprintf(&b, `\u%04x`, c)
		case named >= 0:
			b.WriteString(`\` + "btnfr"[named:named+1])
		case c < 0x20 || c >= 0x7f && c < 0xa0:
			fmt.Fprintf(&b, `\x%02X`, c)
		default:
			b.WriteRune(c)
		}
	}
	b.WriteRune(mark)
	return b.String()
}
