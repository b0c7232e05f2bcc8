package transcript

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"glassbox/internal/base/fault"
)

// File is what is imported.
type File struct {
	Data io.ReaderAt
	Size int64
	// Path is set for a file on this computer, beside which its sub-agents' files may lie.
	Path string
}

// Open gives a file on this computer.
func Open(path string) (f File, done func(), err error) {
	file, err := os.Open(path)
	if err != nil {
		return f, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return f, nil, errors.Join(err, file.Close())
	}
	return File{Data: file, Size: info.Size(), Path: path}, func() { _ = file.Close() }, nil
}

// ErrTooLarge refuses a file of more than MaxBytes.
var ErrTooLarge = fault.New(fault.TooLarge, "A transcript may be at most %d MiB, so nothing was imported.", MaxBytes>>20)

var (
	errLongRecord = errors.New("long record")
	errNotUTF8    = errors.New("not UTF-8")
	// errEnough ends a walk early.
	errEnough = errors.New("enough")
)

// halfLine ends a walk whose last line, of that number, cannot be read. The agent may still be writing it.
type halfLine int

func (n halfLine) Error() string { return fmt.Sprintf("line %d is not whole", int(n)) }

// stream is a file's text from its start.
type stream struct {
	file *io.SectionReader
	text io.Reader
	// read counts what has been given, and may not pass limit.
	read, limit int64
}

// open reads through the compression that Codex gives its older files.
func (f File) open() *stream {
	s := &stream{file: io.NewSectionReader(f.Data, 0, f.Size), limit: MaxBytes + 1}
	raw := bufio.NewReaderSize(s.file, 1<<16)
	var text io.Reader = raw
	if magic, _ := raw.Peek(4); string(magic) == "\x28\xb5\x2f\xfd" {
		text, _ = zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(64<<20)) // the options are right, and start no goroutine
	}
	s.text = transform.NewReader(text, unicode.BOMOverride(transform.Nop))
	return s
}

func (s *stream) Read(p []byte) (int, error) {
	switch {
	case s.read > MaxBytes:
		return 0, ErrTooLarge
	case s.read > s.limit:
		return 0, errLongRecord
	}
	n, err := s.text.Read(p)
	s.read += int64(n)
	return n, err
}

// walk goes through a file's JSON values. A list of them counts as one value a line would.
type walk struct {
	*json.Decoder
	source *stream
	// lists are the paths, such as ".steps[]", that lead into a value. Anything else is given whole.
	lists []string
	visit func(path string, value gjson.Result) error
	// began is where the latest value was looked for, and outer where the outermost was.
	began, outer int64
	complete     int
}

// each shows visit every value that no path of lists leads into. A value's strings keep all of it in memory, so clone those that are kept.
func (f File) each(ctx context.Context, lists []string, progress func(share float64), visit func(path string, value gjson.Result) error) error {
	w := &walk{source: f.open(), lists: lists}
	w.Decoder = json.NewDecoder(w.source)
	w.visit = func(path string, value gjson.Result) error {
		at, _ := w.source.file.Seek(0, io.SeekCurrent) // it only reports
		if progress(float64(at) / float64(f.Size)); ctx.Err() != nil {
			return ctx.Err()
		}
		return visit(path, value)
	}
	err := w.all()
	if _, isFault := errors.AsType[*fault.Error](err); err == nil || isFault || errors.Is(err, errEnough) || ctx.Err() != nil {
		return err
	}
	if line, isLast := f.lineAt(w.outer); isLast && w.complete > 0 && !errors.Is(err, errLongRecord) && !errors.Is(err, errNotUTF8) {
		return halfLine(line)
	}
	line, _ := f.lineAt(w.began)
	switch {
	case errors.Is(err, errLongRecord):
		return fault.New(fault.TooLarge, "The record on line %d is longer than %d MiB, so nothing was imported.", line, maxRecord>>20)
	case errors.Is(err, errNotUTF8):
		return Unreadable("The record on line %d has bytes that are not UTF-8. Use the file as the agent wrote it.", line)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return Unreadable("This file is cut short, in the record on line %d. Copy or save all of it.", line)
	}
	return Unreadable("The record on line %d cannot be read: %.200v. Mend or remove it.", line, err)
}

func (w *walk) all() error {
	for w.More() {
		w.outer = w.InputOffset()
		if err := w.value("", w.next() == '['); err != nil {
			return err
		}
		w.complete++
	}
	w.outer, w.began = w.InputOffset(), w.InputOffset()
	if _, err := w.Token(); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// next gives the byte that More has found.
func (w *walk) next() byte {
	var b [1]byte
	_, _ = w.Buffered().Read(b[:]) // it is there
	return b[0]
}

func (w *walk) value(path string, isList bool) error {
	w.began = w.InputOffset()
	w.source.limit = w.began + maxRecord
	if !isList && !slices.ContainsFunc(w.lists, func(list string) bool { return strings.HasPrefix(list, path+".") || strings.HasPrefix(list, path+"[") }) {
		var raw json.RawMessage
		if err := w.Decode(&raw); err != nil {
			return err
		} else if !utf8.Valid(raw) {
			return errNotUTF8
		}
		return w.visit(path, gjson.ParseBytes(raw))
	}
	opening, err := w.Token()
	if _, holds := opening.(json.Delim); err != nil || !holds {
		return err
	}
	for err == nil && w.More() {
		inner := path + "[]"
		if w.began = w.InputOffset(); isList {
			inner = path
		} else if opening == json.Delim('{') {
			var name json.Token
			name, err = w.Token()
			key, _ := name.(string)
			inner = path + "." + key
		}
		if err == nil {
			err = w.value(inner, false)
		}
	}
	if err == nil {
		w.began = w.InputOffset()
		_, err = w.Token()
	}
	return err
}

// lineAt gives the line of the first value from an offset of the text on, and whether nothing follows that line.
func (f File) lineAt(offset int64) (line int, isLast bool) {
	const between = " \t\r\n,:\x00"
	text, line, found := bufio.NewReader(f.open()), 1, false
	for at := int64(0); ; {
		chunk, err := text.ReadSlice('\n')
		ends := bytes.HasSuffix(chunk, []byte("\n"))
		found = found || len(bytes.TrimLeft(chunk[min(max(offset-at, 0), int64(len(chunk))):], between)) > 0
		switch at += int64(len(chunk)); {
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return line, errors.Is(err, io.EOF)
		case found && ends:
			rest, _ := io.ReadAll(io.LimitReader(text, 1<<16)) // what cannot be read is no more lines
			return line, len(bytes.TrimLeft(rest, between)) == 0
		case ends:
			line++
		}
	}
}

// Unreadable is the error for a file that cannot be imported.
func Unreadable(format string, args ...any) error {
	return fault.New(fault.UnreadableFile, format+" Nothing was imported.", args...)
}
