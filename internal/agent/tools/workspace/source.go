package workspace

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"glassbox/internal/base/secret"
	"glassbox/internal/base/textfile"
)

const (
	// maxWhole is the size above which a file is read as a stream.
	maxWhole = 1 << 20
	// sampleSize is how much of a larger file is used to tell text from binary data.
	sampleSize = 64 << 10
)

// source is a text file that is open for reading. A small one is in whole, with
// "\n" line ends. A large one has a stream instead.
type source struct {
	whole     string
	stream    *bufio.Reader
	separator byte
	size      int64
	name      string
	// masker has yet to be applied. With wanted set, a stream's other pieces are passed over.
	masker *secret.Masker
	wanted func(text string) bool
}

// masked hides the secrets of a small file, before any of it is searched or cut. A stream's are hidden piece by piece.
func (s source) masked() source {
	if s.stream == nil {
		s.whole = s.masker.File(s.name, s.whole)
	}
	return s
}

// withText calls use with the text of the file that a name leads to.
func (w *Workspace) withText(ctx context.Context, name string, use func(rel string, s source) error) error {
	holder, rel, err := w.locate(name)
	if err == nil {
		err = holder.Visit(rel, func(e Entry) error {
			return e.withText(ctx, &linkFinder{w: holder}, func(s source) error { return use(w.pathTo(holder, rel), s.masked()) })
		})
	}
	return failure("read", name, err)
}

// ReadText returns a text file of up to 1 MB under the rules of read_file, as
// UTF-8 with "\n" line ends. A missing file gives fs.ErrNotExist.
func (w *Workspace) ReadText(ctx context.Context, name string) (content string, err error) {
	err = w.withText(ctx, name, func(_ string, s source) error {
		if s.stream != nil {
			return errors.New("it is larger than 1 MB")
		}
		content = readable(s.whole)
		return nil
	})
	return content, err
}

func (e Entry) withText(ctx context.Context, links *linkFinder, use func(source) error) error {
	if err := links.mayRead(ctx, e); err != nil {
		return err
	}
	file, err := e.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	s := source{size: e.Info.Size(), name: e.Path, masker: secret.From(ctx)}
	if s.size > maxWhole {
		err = s.startStream(file)
	} else {
		var t text
		t, err = readText(file, e.Info)
		s.whole = withLF(t.body)
	}
	if err != nil {
		return err
	}
	return use(s)
}

func readText(file *os.File, info fs.FileInfo) (text, error) {
	data := make([]byte, info.Size())
	n, err := io.ReadFull(file, data)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return text{}, err
	}
	return decode(data[:n])
}

func (s *source) startStream(file *os.File) error {
	mark := make([]byte, 2)
	if _, err := file.ReadAt(mark, 0); err != nil {
		return err
	}
	var reader io.Reader = file
	if utf16 := textfile.UTF16(mark); utf16 != nil {
		reader = utf16.NewDecoder().Reader(file)
	}
	s.stream = bufio.NewReaderSize(reader, maxWhole)
	start, _ := s.stream.Peek(sampleSize)
	if isBinary(start) {
		return errBinary
	}
	s.separator = separator(string(start))
	if bytes.HasPrefix(start, []byte(byteOrderMark)) {
		_, _ = s.stream.Discard(len(byteOrderMark))
	}
	return nil
}

// piece is a line, or up to 1 MB of a longer one. The last piece of a line has
// its end, as "\n", unless the file lacks one.
type piece struct {
	text string
	// line counts from 1. at is how many of the line's bytes came before.
	line, at int
}

// each calls use with the pieces from a line on, until it returns false. It
// returns the number of the last line that it reached.
func (s source) each(ctx context.Context, first int, use func(piece) bool) (int, error) {
	last := 0
	if s.stream == nil {
		for line := range strings.Lines(s.whole) {
			if last++; last >= first && !use(piece{line, last, 0}) {
				break
			}
		}
		return last, nil
	}
	var held []byte
	for at := 0; ; {
		data, err := s.stream.ReadSlice(s.separator)
		if held != nil {
			data, held = append(held, data...), nil
		}
		if s.masker != nil && errors.Is(err, bufio.ErrBufferFull) {
			// A piece ends between words, so that no secret lies in two.
			if end := bytes.LastIndexAny(data, " \t,;") + 1; end > len(data)-secret.Reach {
				data, held = data[:end], bytes.Clone(data[end:])
			}
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) && (len(data) == 0 || !errors.Is(err, io.EOF)) {
			if errors.Is(err, io.EOF) {
				return last, nil
			}
			return last, err
		}
		if at == 0 {
			last++
		}
		if (at > 0 || last%1024 == 0) && ctx.Err() != nil {
			return last, ctx.Err()
		}
		if s.masker != nil && secret.StartsKey(data) {
			// Masking a private key whole makes each of its lines known, wherever the reading starts.
			data = bytes.Clone(data)
			ahead, _ := s.stream.Peek(secret.Reach)
			s.masker.Mask(string(data) + string(ahead))
		}
		size := len(data)
		if last >= first {
			next := piece{string(data), last, at}
			if content, end := cutEnd(next.text); err == nil && end != "\n" {
				next.text = content + "\n"
			}
			if s.wanted == nil || s.wanted(next.text) {
				next.text = s.masker.File(s.name, next.text)
				if size = len(next.text); !use(next) {
					return last, nil
				}
			}
		}
		if at += size; err == nil {
			at = 0
		}
	}
}
