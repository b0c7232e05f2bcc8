package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"glassbox/internal/base/textfile"
)

const byteOrderMark = "\ufeff"

var errBinary = errors.New("it is binary, not text")

// text is a file's content, and all that it takes to write the same bytes again.
type text struct {
	// body has the file's own line ends. Bytes that could not be decoded are still in it.
	body    string
	charset textfile.Charset
	marked  bool
}

func decode(data []byte) (text, error) {
	if at := textfile.Appended(data); at > 0 {
		return text{}, fmt.Errorf("it turns from UTF-8 to UTF-16 after %d bytes, as PowerShell's >> leaves a file. It must be saved in one encoding", at)
	}
	charset, ok := textfile.Sniff(data)
	if !ok {
		return text{}, errBinary
	}
	if e := charset.Encoding; e != nil {
		decoded, err := e.NewDecoder().Bytes(data)
		again, againErr := e.NewEncoder().Bytes(decoded)
		switch {
		case err == nil && againErr == nil && bytes.Equal(again, data):
			data = decoded
		case strings.HasPrefix(charset.Name, "UTF"):
			return text{}, fmt.Errorf("it is binary, or damaged %s text", charset.Name)
		default:
			charset = textfile.Charset{}
		}
	}
	t := text{charset: charset}
	t.body, t.marked = strings.CutPrefix(string(data), byteOrderMark)
	return t, nil
}

// encode writes body as t's file was written.
func (t text) encode(body string) ([]byte, error) {
	if t.marked {
		body = byteOrderMark + body
	}
	if t.charset.Encoding == nil {
		return []byte(body), nil
	}
	return t.charset.Encoding.NewEncoder().Bytes([]byte(body))
}

// admits says why the file cannot take some new text, if it cannot.
func (t text) admits(added string) error {
	if strings.ContainsRune(added, utf8.RuneError) && !utf8.ValidString(t.body) {
		return errors.New("the text has \ufffd where the file has bytes that could not be read, which would be lost. Use edit_file on the text around them")
	}
	for _, r := range added {
		if r < utf8.RuneSelf {
			continue
		}
		if t.charset.Name == "" {
			return fmt.Errorf("its encoding is unknown, so only ASCII can be added, not %q", r)
		}
		if _, err := t.encode(string(r)); err != nil {
			return fmt.Errorf("it is in %s, which has no %q. Use another character or an escape", t.charset.Name, r)
		}
	}
	return nil
}

// readable is text as a model is shown it.
func readable(body string) string { return strings.ToValidUTF8(body, "\ufffd") }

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
