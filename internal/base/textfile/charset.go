package textfile

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// Charset is how a plain text file is encoded.
type Charset struct {
	// Name is empty if the encoding could not be told.
	Name string
	// Encoding is nil for UTF-8, which may have stray bytes, and when Name is
	// empty. It leaves a byte-order mark in the text.
	Encoding encoding.Encoding
}

// Declared is the encoding that a file of plain ASCII names for itself, if any.
// Its bytes cannot tell, and what is added to it must keep to that.
func Declared(fileName string, data []byte) (Charset, bool) {
	if !slices.Contains(declaring, strings.ToLower(path.Ext(fileName))) || bytes.ContainsFunc(data, func(r rune) bool { return r == 0 || r >= utf8.RuneSelf }) {
		return Charset{}, false
	}
	name := declaredCharset(data)
	if _, ok := decodeAs(name, data); !ok {
		return Charset{}, false
	}
	// Browsers take ASCII and Latin-1 for Windows-1252, but Python and XML do not.
	e, err := ianaindex.IANA.Encoding(name)
	if strings.EqualFold(name, "ascii") {
		e, err = ianaindex.IANA.Encoding("US-ASCII")
	}
	if err != nil || e == nil {
		e, _ = htmlindex.Get(name) // decodeAs has found it
	}
	return Charset{name, e}, true
}

var declaring = []string{".py", ".rb", ".xml", ".xsd", ".xsl", ".xslt", ".svg", ".html", ".htm", ".xhtml"}

// Sniff tells the encoding of plain text, for callers that will write it back.
// It reports false for binary data.
func Sniff(data []byte) (Charset, bool) {
	// Wide text has zero bytes or a mark, and most files can be spared the search for it.
	if bytes.IndexByte(data, 0) >= 0 || hasPrefix(data, "\xff\xfe") || hasPrefix(data, "\xfe\xff") {
		wide := wideEncoding(data)
		if wide == nil {
			return Charset{}, false
		}
		return Charset{fmt.Sprint(wide)[:len("UTF-16LE")], wide}, true
	}
	if utf8.Valid(data) {
		return Charset{Name: "UTF-8"}, true
	}
	if isBinary(data) {
		return Charset{}, false
	}
	name := declaredCharset(data)
	if _, ok := decodeAs(name, data); !ok {
		if _, ok := mendUTF8(data); ok {
			return Charset{Name: "UTF-8"}, true
		}
		sample := nonASCIILines(data)
		western := looksWestern(sample)
		if name = detect(sample, western); name == "" && western {
			name = "Windows-1252"
		}
	}
	if e, err := htmlindex.Get(name); err == nil {
		return Charset{name, e}, true
	}
	return Charset{}, true
}
