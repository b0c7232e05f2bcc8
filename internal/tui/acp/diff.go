package acp

import (
	"cmp"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"glassbox/internal/base/lazy"
)

var hunkHeader = lazy.Regexp(`^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// hunk is a part of a file, before and after a change.
type hunk struct {
	path          string
	line          int64
	before, after string
	created       bool
}

// changes gives a unified diff in the editor's form. The session holds only the lines around each change, masked,
// so each hunk is a diff of its own. A diff that was cut short is shown as text.
func (t *thread) changes(diff string) (content []sdk.ToolCallContent, places []sdk.ToolCallLocation) {
	hunks, whole := hunksOf(diff)
	for _, h := range hunks {
		path := t.path(h.path)
		if len(places) == 0 || places[len(places)-1].Path != path {
			places = append(places, sdk.ToolCallLocation{Path: path, Line: &h.line})
		}
		if h.created {
			content = append(content, sdk.ToolDiffContent(path, h.after))
		} else {
			content = append(content, sdk.ToolDiffContent(path, h.after, h.before))
		}
	}
	if diff != "" && (!whole || len(hunks) == 0) {
		content = []sdk.ToolCallContent{words(fenced("diff", diff))}
	}
	return content, places
}

// hunksOf counts each hunk's lines, since a removed "-- x" looks like a header.
func hunksOf(diff string) (hunks []hunk, whole bool) {
	var from, to string
	lines := strings.SplitAfter(diff, "\n")
	for i := 0; i < len(lines); i++ {
		if name, found := strings.CutPrefix(lines[i], "--- "); found {
			from = fileOf(name)
		} else if name, found := strings.CutPrefix(lines[i], "+++ "); found {
			to = fileOf(name)
		} else if strings.HasPrefix(lines[i], "[") { // the mark of a cut
			return hunks, false
		}
		m := hunkHeader().FindStringSubmatch(lines[i])
		if m == nil {
			continue
		}
		h := hunk{path: cmp.Or(to, from), line: max(1, number(m[2])), created: from == ""}
		var before, after strings.Builder
		changed := false
		for old, fresh := number(m[1]), number(m[3]); old > 0 || fresh > 0; {
			if i++; i == len(lines) || lines[i] == "" || !strings.ContainsAny(lines[i][:1], " +-") {
				return hunks, false
			}
			sign, text := lines[i][0], lines[i][1:]
			if i+1 < len(lines) && strings.HasPrefix(lines[i+1], `\`) { // no line end follows
				i, text = i+1, strings.TrimSuffix(text, "\n")
			}
			if sign != '+' {
				before.WriteString(text)
				old--
			}
			if sign != '-' {
				after.WriteString(text)
				fresh--
			}
			if changed = changed || sign != ' '; !changed {
				h.line++
			}
		}
		h.before, h.after = before.String(), after.String()
		hunks = append(hunks, h)
	}
	return hunks, true
}

// fileOf reads a header's name, which is empty for a file that is not there.
func fileOf(header string) string {
	name := strings.TrimRight(header, "\t\r\n")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if name == "/dev/null" {
		return ""
	}
	_, name, _ = strings.Cut(name, "/")
	return name
}

// number reads a hunk's start or length, which is 1 when left out.
func number(digits string) int64 {
	n, _ := strconv.ParseInt(cmp.Or(digits, "1"), 10, 64) // the pattern let only digits through
	return n
}
