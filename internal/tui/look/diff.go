package look

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"glassbox/internal/base/lazy"

	"charm.land/lipgloss/v2"
)

var hunkHeader = lazy.Regexp(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// diffLine is a line of a hunk, with its sign and number, or has sign 0 and stands between hunks.
type diffLine struct {
	sign   byte
	number int
	text   string
	// isFile marks a file's name.
	isFile bool
}

// readDiff counts each hunk's lines, since a removed "-- x" looks like a header.
func readDiff(diff string) (lines []diffLine) {
	var oldAt, oldLeft, newAt, newLeft int
	var oldName string
	for line := range strings.Lines(diff) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		inHunk := oldLeft > 0 || newLeft > 0
		switch {
		case inHunk && strings.HasPrefix(line, "-"):
			lines = append(lines, diffLine{sign: '-', number: oldAt, text: line[1:]})
			oldAt, oldLeft = oldAt+1, oldLeft-1
		case inHunk && strings.HasPrefix(line, "+"):
			lines = append(lines, diffLine{sign: '+', number: newAt, text: line[1:]})
			newAt, newLeft = newAt+1, newLeft-1
		case inHunk && strings.HasPrefix(line, " "):
			lines = append(lines, diffLine{sign: ' ', number: newAt, text: line[1:]})
			oldAt, oldLeft, newAt, newLeft = oldAt+1, oldLeft-1, newAt+1, newLeft-1
		case hunkHeader().MatchString(line):
			m := hunkHeader().FindStringSubmatch(line)
			oldAt, oldLeft, newAt, newLeft = number(m[1]), number(m[2]), number(m[3]), number(m[4])
			if len(lines) > 0 && lines[len(lines)-1].sign != 0 {
				lines = append(lines, diffLine{text: "   ⋮"})
			}
		case strings.HasPrefix(line, "diff --git "):
			// A file with no lines to compare has no other header.
			_, name, _ := strings.Cut(line, " b/")
			lines = append(lines, diffLine{text: cmp.Or(name, line), isFile: true})
			oldName = "given"
		case strings.HasPrefix(line, "--- "):
			oldName = cmp.Or(oldName, strings.TrimPrefix(line[4:], "a/"))
		case strings.HasPrefix(line, "+++ "):
			if oldName != "given" {
				name := strings.TrimPrefix(line[4:], "b/")
				if name == "/dev/null" {
					name = oldName
				}
				lines = append(lines, diffLine{text: name, isFile: true})
			}
			oldName = ""
		default:
			lines = append(lines, diffLine{text: line})
		}
	}
	return lines
}

// number reads a hunk's start or length, which is 1 when left out.
func number(digits string) int {
	n, _ := strconv.Atoi(cmp.Or(digits, "1")) // the pattern let only digits through
	return n
}

// Diff draws a unified diff, with line numbers.
func (l Look) Diff(diff string) []string { return l.diffLines(readDiff(diff)) }

func (l Look) diffLines(diff []diffLine) (lines []string) {
	for _, d := range diff {
		style := lipgloss.NewStyle()
		switch {
		case d.isFile:
			lines = append(lines, l.Verbatim(l.Bold, d.text)...)
			continue
		case d.sign == 0:
			lines = append(lines, l.Verbatim(l.Dim, d.text)...)
			continue
		case d.sign == '+':
			style = l.Good
		case d.sign == '-':
			style = l.Bad
		}
		number := fmt.Sprintf("%4d ", d.number)
		indent := len(number) + 2
		lines = append(lines, hang(l.Dim.Render(number)+style.Render(string(d.sign))+" ", strings.Repeat(" ", indent), l.inset(indent).Verbatim(style, d.text))...)
	}
	return lines
}

func (l Look) diffStat(diff []diffLine) string {
	signs := map[byte]int{}
	for _, d := range diff {
		signs[d.sign]++
	}
	return l.Good.Render(fmt.Sprint("+", signs['+'])) + " " + l.Bad.Render(fmt.Sprint("−", signs['-']))
}
