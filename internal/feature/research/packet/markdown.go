package packet

import (
	"fmt"
	"strings"
	"unicode"

	"glassbox/internal/base/lazy"
	"glassbox/internal/feature/research/api"
)

// Markdown writes the packet. People's text is quoted and escaped, so it cannot
// become a heading, an image, a disguised link or HTML.
func Markdown(p api.ReviewPacket) string {
	d := outline(p)
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n%s\n", d.Title, d.Caution)
	for _, s := range d.Sections {
		fmt.Fprintf(&out, "\n## %s\n", s.Heading)
		if len(s.Facts) > 0 {
			out.WriteString("\n")
		}
		for _, f := range s.Facts {
			fmt.Fprintf(&out, "- %s: %s\n", f.Label, escape(f.Text))
		}
		for _, e := range s.Entries {
			fmt.Fprintf(&out, "\n**%s**\n\n", e.Label)
			lines := lineBreak().Split(e.Text, -1)
			for i, line := range lines {
				lines[i] = strings.TrimSpace("> " + escape(strings.TrimSpace(line)))
			}
			out.WriteString(strings.Join(lines, "  \n") + "\n") // two spaces keep a line break
		}
	}
	return out.String()
}

var (
	lineBreak = lazy.Regexp(`\r\n|[\n\r]`)
	// Only what a renderer would act on is escaped, since the file is also read as it is.
	active   = lazy.Regexp("[\\\\`*~|]|\\]\\(|\\]:|^[#>=]|^-[-\\s]*$|^:-|\\b_+|_+\\b")
	entity   = lazy.Regexp(`&(#?\w+;)`)
	tagStart = lazy.Regexp(`<(\S|$)`)
	// A list's item may hold a heading or a quotation of its own.
	inItem = lazy.Regexp(`^((?:(?:[-+]|\d+[.)])\s+)+)([#>])`)
)

func escape(line string) string {
	line = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar // it could drive the terminal that shows the file
		}
		return r
	}, line)
	line = active().ReplaceAllStringFunc(line, func(mark string) string {
		switch mark[0] {
		case ']':
			return `]\` + mark[1:]
		case '_':
			return strings.Repeat(`\_`, len(mark))
		}
		return `\` + mark
	})
	line = entity().ReplaceAllString(inItem().ReplaceAllString(line, `$1\$2`), "&amp;$1")
	if tagStart().MatchString(line) {
		line = strings.ReplaceAll(line, "<", "&lt;")
	}
	return line
}
