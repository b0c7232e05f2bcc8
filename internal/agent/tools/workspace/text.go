package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
	"golang.org/x/text/encoding"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/textfile"
)

const byteOrderMark = "\ufeff"

// NotUTF8 follows text in which bytes could not be read.
const NotUTF8 = "\n[This file is not in UTF-8. Each \ufffd stands for bytes that cannot be read; an edit around them keeps them.]"

var errBinary = errors.New("it is binary, or is UTF-16 with no byte-order mark")

// text is a file's content, and all that it takes to write the same bytes again.
type text struct {
	// body has the file's own line ends. Bytes that are not UTF-8 are still in it.
	body string
	// utf16 is nil for any other file.
	utf16  encoding.Encoding
	marked bool
	// declared is another encoding that a file of plain ASCII names for itself.
	declared string
}

func decode(data []byte) (text, error) {
	t := text{utf16: textfile.UTF16(data)}
	if t.utf16 != nil {
		decoded, _ := t.utf16.NewDecoder().Bytes(data) // damage shows on the way back
		if again, _ := t.utf16.NewEncoder().Bytes(decoded); !bytes.Equal(again, data) {
			return text{}, errors.New("it is binary, or damaged UTF-16 text")
		}
		data = decoded
	}
	if isBinary(data) {
		return text{}, errBinary
	}
	t.body, t.marked = strings.CutPrefix(string(data), byteOrderMark)
	return t, nil
}

// isBinary lets UTF-8 hold any number of control codes but zero.
func isBinary(data []byte) bool {
	return bytes.IndexByte(data, 0) >= 0 || !utf8.Valid(data) && textfile.IsBinary(data)
}

// encode writes body as t's file was written.
func (t text) encode(body string) ([]byte, error) {
	if t.marked {
		body = byteOrderMark + body
	}
	if t.utf16 == nil {
		return []byte(body), nil
	}
	return t.utf16.NewEncoder().Bytes([]byte(body))
}

var (
	declaring   = []string{".py", ".rb", ".xml", ".xsd", ".xsl", ".xslt", ".svg", ".html", ".htm", ".xhtml"}
	declaration = lazy.Regexp(`(?i)(?:<meta\s[^>]*charset|<\?xml\s[^>]*encoding|\A(?:.*\n)?#.*coding)\s*[=:]\s*["']?([\w-]+)`)
)

// declaredIn finds the encoding, other than Unicode, in which a file of plain ASCII says that it is to be read.
func (t text) declaredIn(name string) string {
	if t.marked || !slices.Contains(declaring, strings.ToLower(path.Ext(name))) || !isASCII(t.body) {
		return ""
	}
	if m := declaration().FindStringSubmatch(clip.Head(t.body, 16<<10)); m != nil && !strings.HasPrefix(strings.ToLower(m[1]), "utf") {
		return m[1]
	}
	return ""
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// admits says why the file cannot take some new text, if it cannot. One in
// another encoding takes only ASCII, and the characters that it already holds as UTF-8.
func (t text) admits(added string) error {
	if t.declared == "" && utf8.ValidString(t.body) {
		return nil
	}
	held := map[rune]bool{}
	for _, r := range t.body {
		held[r] = true
	}
	for _, r := range added {
		switch {
		case r == utf8.RuneError && t.declared == "":
			return errors.New("the text has \ufffd where the file has bytes that could not be read, which would be lost. Use edit_file on the text around them")
		case r >= utf8.RuneSelf && !held[r]:
			return fmt.Errorf("it is in %s, so only ASCII can be added, not %q. Use an escape, or ask the person to save it as UTF-8", cmp.Or(t.declared, "an encoding other than UTF-8"), r)
		}
	}
	return nil
}

// readable is text as a model is shown it.
func readable(body string) string { return strings.ToValidUTF8(body, "\ufffd") }

// noteOn is NotUTF8 for text that readable would change.
func noteOn(body string) string {
	if utf8.ValidString(body) {
		return ""
	}
	return NotUTF8
}

// separator is the last byte of each line end in a text. A lone "\r" ends a
// line only where there is no "\n", as in files from old Macs.
func separator(body string) byte {
	if strings.IndexByte(body, '\n') < 0 && strings.IndexByte(body, '\r') >= 0 {
		return '\r'
	}
	return '\n'
}

// lines splits a text, and leaves each line its end.
func lines(body string) []string {
	all := strings.SplitAfter(body, string(separator(body)))
	if all[len(all)-1] == "" {
		return all[:len(all)-1]
	}
	return all
}

// cutEnd parts a line from its end.
func cutEnd(line string) (content, end string) {
	content = strings.TrimRight(line, "\r\n")
	return content, line[len(content):]
}

// withLF returns a text with "\n" for every line end.
func withLF(body string) string {
	if strings.IndexByte(body, '\r') < 0 {
		return body
	}
	return strings.Join(eachWithLF(lines(body)), "")
}

func eachWithLF(raw []string) []string {
	plain := slices.Clone(raw)
	for i, line := range raw {
		if content, end := cutEnd(line); end != "" && end != "\n" {
			plain[i] = content + "\n"
		}
	}
	return plain
}

// splice replaces the lines raw[from:to] with a text that has "\n" line ends.
// Lines that stay keep their own ends, and new ones take their neighbour's.
func splice(raw []string, from, to int, replacement string) string {
	endNear := func(i int) string {
		for i = min(i, len(raw)-1); i >= 0; i-- {
			// Among lines that end in "\n", a last one's lone "\r" would end no other.
			if _, end := cutEnd(raw[i]); end != "" && separator(end) == separator(raw[0]) {
				return end
			}
		}
		return "\n"
	}
	wanted := slices.Collect(strings.Lines(replacement))
	var out strings.Builder
	kept := 0
	for _, d := range lcs.DiffLines(eachWithLF(raw[from:to]), wanted) {
		out.WriteString(strings.Join(raw[kept:from+d.Start], ""))
		for i, line := range wanted[d.ReplStart:d.ReplEnd] {
			out.WriteString(strings.Replace(line, "\n", endNear(from+max(d.Start, min(d.Start+i, d.End-1))), 1))
		}
		kept = from + d.End
	}
	out.WriteString(strings.Join(raw[kept:], ""))
	return out.String()
}
