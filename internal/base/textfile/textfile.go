// Package textfile turns a file's bytes into the text that a person sees in it.
//
// Its errors are *fault.Error, except that of a cancelled context.
package textfile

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

	"glassbox/internal/base/fault"
)

// MaxBytes limits both a file and the text taken from it.
const MaxBytes = 20 << 20

// readTimeout ends the reading of a file that would keep a parser busy for ever.
const readTimeout = time.Minute

// Text is what a file says.
type Text struct {
	// Content is valid UTF-8 with "\n" line ends, and is never blank.
	Content string
	// Note says in plain words what was left out or guessed. It is empty if nothing was.
	Note string
}

// Extract reads plain text, HTML, PDF and .docx. The content decides the format,
// and name only settles doubtful cases. A file that it cannot read gives
// fault.UnreadableFile, and one past a limit fault.TooLarge.
func Extract(ctx context.Context, name string, data []byte) (text Text, err error) {
	if len(data) > MaxBytes {
		return Text{}, fault.New(fault.TooLarge, "This file is larger than 20 MiB, the limit for an attachment. Split it, or attach only the part you need.")
	}
	defer func() {
		if cause := recover(); cause != nil {
			text, err = Text{}, damaged("file").Because(fmt.Errorf("panic: %v", cause))
		}
	}()
	text, err = extract(ctx, strings.ToLower(path.Ext(name)), data)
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
	text.Content = unixLines(text.Content) // markup can spell a "\r", as "&#13;"
	return text, nil
}

func extract(ctx context.Context, extension string, data []byte) (Text, error) {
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
	declared := ""
	if mayBeHTML || extension == ".xml" || extension == ".py" || extension == ".rb" {
		declared = declaredCharset(data)
	}
	text, err := decode(data, declared)
	switch {
	case errors.Is(err, errBinary):
		return Text{}, refuseBinary(extension, data)
	case err != nil || blank(text.Content):
		return text, err
	case webPage || mayBeHTML && looksLikeHTML(text.Content):
		page, err := readHTML(ctx, text.Content)
		return Text{page.Content, notes(text.Note, page.Note)}, err
	case office:
		text.Note = notes(fmt.Sprintf("The name ends in %s, but the file holds plain text.", extension), text.Note)
	}
	return text, nil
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
