// Package textfile turns bytes into text. It reads UTF-8, UTF-16 that starts
// with its byte-order mark, and an encoding that the caller names. It never guesses one.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"glassbox/internal/base/fault"
)

// The causes of a fault.UnreadableFile from Decode.
var (
	ErrBinary   = errors.New("binary data")
	ErrEncoding = errors.New("bytes of another encoding")
)

const howToSave = "Save it as UTF-8 (in Notepad, under Save As; in Excel, as “CSV UTF-8”)."

// Decode gives a file's text, with "\n" line ends and no byte-order mark. With
// ErrEncoding it gives the text too, with U+FFFD for the bytes that it could not read.
func Decode(data []byte) (string, error) { return DecodeAs(data, "") }

// DecodeAs is Decode for data in the named encoding, such as "windows-1252". A
// byte-order mark overrules the name. An empty name is UTF-8, and an unknown one gives fault.BadRequest.
func DecodeAs(data []byte, name string) (string, error) {
	e, label := unicode.UTF8, "UTF-8"
	if name != "" {
		var err error
		if e, err = htmlindex.Get(name); err != nil || e == encoding.Replacement {
			return "", fault.New(fault.BadRequest, "There is no encoding %.40q. Use a name such as windows-1252, windows-1251, shift_jis, gbk or utf-16le.", name)
		}
		label = name
	}
	if UTF16(data) != nil {
		label = "UTF-16"
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(e.NewDecoder()), data) // a decoder replaces what it cannot read
	if IsBinary(decoded) {
		return "", fault.New(fault.UnreadableFile, "This file holds zero bytes or control codes, so it is not plain text, or is UTF-16 with no byte-order mark. %s", howToSave).Because(ErrBinary)
	}
	text := UnixLines(strings.ToValidUTF8(string(decoded), "\ufffd"))
	if at := strings.IndexRune(text, utf8.RuneError); at >= 0 && (e != unicode.UTF8 || !utf8.Valid(data)) {
		why := fmt.Sprintf("This file's text is not in %s: line %d has bytes that cannot be read.", label, strings.Count(text[:at], "\n")+1)
		return text, fault.New(fault.UnreadableFile, "%s %s", why, howToSave).Because(ErrEncoding)
	}
	return text, nil
}

// UTF16 gives the encoding of data that starts with a mark of UTF-16, and nil for
// other data. The encoding leaves the mark in the text, so that writing it back is exact.
func UTF16(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// Raw converts marked UTF-16 to UTF-8, drops a byte-order mark, and leaves all other bytes as they are.
func Raw(data []byte) []byte {
	raw, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // as in DecodeAs
	return raw
}

// UnixLines gives a text "\n" line ends. "\r\r\n" is "\r\n" converted once too often.
func UnixLines(s string) string {
	if !strings.Contains(s, "\r") {
		return s
	}
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(s)
}

// IsControl is false for white space, and for the escape that terminal logs are full of.
func IsControl(r rune) bool { return r < '\a' || '\r' < r && r < ' ' && r != 0x1b }

// IsBinary reports a zero byte, or more than one control code in twenty bytes.
func IsBinary(data []byte) bool {
	if bytes.IndexByte(data, 0) >= 0 {
		return true
	}
	controls := 0
	for _, b := range data {
		if IsControl(rune(b)) {
			controls++
		}
	}
	return controls*20 > len(data)
}
