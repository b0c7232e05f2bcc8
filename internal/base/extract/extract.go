// Package extract takes the text that a person sees out of a document: plain text, HTML, PDF or .docx.
//
// Its errors are *fault.Error, except that of a cancelled context.
package extract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/textfile"
)

// MaxBytes limits both a file and the text taken from it.
const MaxBytes = 20 << 20

// readTimeout ends the reading of a file that would keep a parser busy for ever.
const readTimeout = time.Minute

// Text is what a file says.
type Text struct {
	// Content is valid UTF-8 with "\n" line ends, and is never blank.
	Content string
	// Note says in plain words what was left out. It is empty if nothing was.
	Note string
}

// Read lets the content decide the format; name only settles doubtful cases.
// encoding is that of plain text or HTML, as textfile.DecodeAs takes it. A file
// that it cannot read gives fault.UnreadableFile, and one past a limit fault.TooLarge.
func Read(ctx context.Context, name string, data []byte, encoding string) (text Text, err error) {
	if len(data) > MaxBytes {
		return Text{}, fault.New(fault.TooLarge, "This file is larger than 20 MiB, the limit for an attachment. Split it, or attach only the part you need.")
	}
	defer func() {
		if cause := recover(); cause != nil {
			text, err = Text{}, damaged("file").Because(fmt.Errorf("panic: %v", cause))
		}
	}()
	text, err = read(ctx, strings.ToLower(path.Ext(name)), data, encoding)
	switch {
	case ctx.Err() != nil:
		return Text{}, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return Text{}, errTooComplex
	case err != nil:
		return Text{}, err
	case len(text.Content) > MaxBytes:
		return Text{}, errTooMuchText
	case blank(text.Content):
		return Text{}, unreadable("This file is empty. Check that it was saved, then attach it again.")
	}
	text.Content = textfile.UnixLines(text.Content) // markup can spell a "\r", as "&#13;"
	return text, nil
}

func read(ctx context.Context, extension string, data []byte, encoding string) (Text, error) {
	if isPDF(extension, data) {
		return readPDF(ctx, data)
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return readZip(ctx, data)
	}
	if err := cmp.Or(refuseByMagic(data), refuseByName(extension)); err != nil {
		return Text{}, err
	}
	webPage := slices.Contains([]string{".html", ".htm", ".xhtml"}, extension)
	office := slices.Contains([]string{".pdf", ".docx", ".doc", ".xls", ".xlsx"}, extension)
	// Under any other name, such as .php or .txt, markup is source code and stays as it is.
	mayBeHTML := webPage || office || extension == ""
	if encoding == "" && mayBeHTML {
		encoding = Declared(data, "")
	}
	content, err := textfile.DecodeAs(data, encoding)
	switch {
	case fault.Is(err, fault.UnreadableFile):
		return Text{}, refuseBinary(extension, data, err)
	case err != nil || blank(content):
		return Text{}, err
	case webPage || mayBeHTML && looksLikeHTML(content):
		return readHTML(ctx, content)
	}
	return Text{content, when(office, fmt.Sprintf("The name ends in %s, but the file holds plain text.", extension))}, nil
}

// Declared names the encoding that a web page or its Content-Type declares, if any. It is
// empty for valid UTF-8, since a declaration is often left over from before a page was converted.
func Declared(data []byte, contentType string) string {
	// The library's default for a page that declares nothing is this very value, and a declared one is wrapped.
	if e, name, _ := charset.DetermineEncoding(data, contentType); e != charmap.Windows1252 && name != "utf-8" && !utf8.Valid(data) {
		return name
	}
	return ""
}

var (
	errTooMuchText = fault.New(fault.TooLarge, "This file holds more than 20 MiB of text, the limit for an attachment. Split it, or attach only the part you need.")
	errTooComplex  = unreadable("This file is damaged, or too complex to read within a minute and 256 MiB of memory. Split it, or save it as plain text.")
)

func unreadable(format string, args ...any) *fault.Error {
	return fault.New(fault.UnreadableFile, format, args...)
}

func damaged(what string) *fault.Error {
	return unreadable("This %s is damaged or incomplete. Download or save it again, then attach the new copy.", what)
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

// notes joins the sentences that are not empty.
func notes(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, blank), " ")
}

// when returns the sentence if it applies.
func when(applies bool, sentence string) string {
	if applies {
		return sentence
	}
	return ""
}

const picturesLeftOut = "Pictures were left out."
