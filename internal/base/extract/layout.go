package extract

import (
	"strings"
	"unicode"
)

// layout writes a structured document as plain text in the manner of Markdown.
// Breaks, list markers and cell borders wait until there is text to follow
// them, so empty paragraphs and rows leave no trace.
type layout struct {
	out strings.Builder
	// lineStart is where in out the present line began.
	lineStart int
	// Waiting to be written: line ends, a space, a list marker and cells.
	newlines int
	space    bool
	marker   string
	cells    int
	// inRow is true inside a table row, and rowWritten once it has text.
	inRow, rowWritten bool
}

// longCell is the length past which a table is taken to arrange a page rather
// than hold data, so that paragraphs inside it keep their own lines.
const longCell = 400

func (l *layout) full() bool { return l.out.Len() > MaxBytes }

// gap asks for at least n line ends before the next text.
func (l *layout) gap(n int) { l.newlines = max(l.newlines, n) }

func (l *layout) lineBreak() { l.newlines = min(l.newlines+1, 2) }

// words writes s with each run of white space as one space.
func (l *layout) words(s string, marks ...mark) {
	l.space = l.space || strings.TrimLeftFunc(s, unicode.IsSpace) != s
	for word := range strings.FieldsSeq(s) {
		l.write(wrap(word, marks))
		l.space = true
	}
	if s != "" {
		l.space = strings.TrimRightFunc(s, unicode.IsSpace) != s
	}
}

// write keeps the white space in s.
func (l *layout) write(s string) {
	if s == "" || l.full() {
		return
	}
	if l.inRow {
		s = strings.ReplaceAll(s, "|", `\|`)
	}
	switch {
	case l.rowWritten && l.cells > 0:
		l.out.WriteString(strings.Repeat(" |", l.cells) + " ")
	case l.rowWritten && l.newlines > 0 && l.out.Len()-l.lineStart < longCell:
		l.out.WriteByte(' ')
	case l.newlines > 0 || l.cells > 0 || l.out.Len() == 0:
		if l.out.Len() > 0 {
			l.out.WriteString(strings.Repeat("\n", max(l.newlines, 1)))
		}
		l.lineStart = l.out.Len()
		l.out.WriteString(strings.Repeat("| ", l.cells))
		l.rowWritten = l.rowWritten || l.cells > 0
	case l.space:
		l.out.WriteByte(' ')
	}
	l.out.WriteString(l.marker)
	l.out.WriteString(s)
	l.newlines, l.space, l.marker, l.cells = 0, false, "", 0
}

// paragraphGap is gap for a block that may be the first thing in a table row,
// where it must not put an empty line between rows.
func (l *layout) paragraphGap(n int) {
	if !l.inRow || l.rowWritten {
		l.gap(n)
	}
}

func (l *layout) addCells(n int) {
	l.inRow = true
	l.cells = min(l.cells+max(n, 0), maxColumns)
}

const maxColumns = 16_384

func (l *layout) endRow() {
	if l.rowWritten && !l.full() {
		l.out.WriteString(strings.Repeat(" |", l.cells+1))
		l.newlines = 1
	}
	l.cells, l.inRow, l.rowWritten = 0, false, false
}

func (l *layout) tableEdge() {
	l.endRow()
	l.gap(2)
}

func (l *layout) String() string {
	return spellMarks(strings.TrimRightFunc(l.out.String(), unicode.IsSpace))
}

func indent(depth int) string { return strings.Repeat("  ", min(max(depth, 0), 8)) }
