// Package sheet writes CSV files for spreadsheets, in which no cell can become a formula.
package sheet

import (
	"bytes"
	"encoding/csv"
	"strings"

	"glassbox/internal/base/lazy"
)

// CSV makes every cell inert, the headings too.
func CSV(rows [][]string) []byte {
	// Without the byte order mark, Excel does not read it as UTF-8.
	file := bytes.NewBufferString("\ufeff")
	out := csv.NewWriter(file)
	out.UseCRLF = true
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = inert(cell)
		}
		_ = out.Write(cells) // a buffer takes everything
	}
	out.Flush()
	return file.Bytes()
}

// formula also looks after a semicolon, a tab or a line break, where a
// spreadsheet that is set to another separator starts a new cell.
var formula = lazy.Regexp(`(^|[;\t\r\n])([\pZ\p{Cf}\x00"]*[=+\-@＝＋－＠])`)

func inert(cell string) string {
	cell = formula().ReplaceAllString(cell, "$1'$2")
	if strings.IndexAny(cell, "\t\r\n\x00") == 0 {
		return "'" + cell
	}
	return cell
}
