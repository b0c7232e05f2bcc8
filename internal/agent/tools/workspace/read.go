package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"glassbox/internal/base/clip"
	"glassbox/internal/core/tool"
)

type readArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset"`
	Limit  int    `json:"limit"`
	Column int    `json:"column"`
}

// readFile adds no line numbers, so what it gives can be copied into old_text.
func (w *Workspace) readFile(ctx context.Context, args readArgs, call tool.Call) (result string, err error) {
	err = w.withText(ctx, args.Path, func(rel string, s source) error {
		if result, err = s.part(ctx, max(args.Offset, 1), args.Limit, max(args.Column, 1)-1); err == nil {
			call.Facts.Read = []string{rel}
		}
		return err
	})
	if errors.Is(err, errBinary) {
		if told, err := w.showPicture(ctx, args.Path, call); told != "" || err != nil {
			return told, err
		}
	}
	return result, err
}

// part gives up to limit lines from first on, less the first skip bytes of that line.
func (s source) part(ctx context.Context, first, limit, skip int) (string, error) {
	if s.stream == nil && s.whole == "" {
		return "[The file is empty.]", nil
	}
	if s.stream == nil && first == 1 && limit == 0 && skip == 0 {
		if all := readable(s.whole); len(all) <= tool.MaxText {
			return all + noteOn(s.whole), nil
		}
	}
	var out strings.Builder
	var mark, note string
	last, err := s.each(ctx, first, func(p piece) bool {
		if p.line == first && p.at < skip {
			n := len(clip.Head(p.text, skip-p.at))
			p.text, p.at = p.text[n:], p.at+n
		}
		room := tool.MaxText - out.Len()
		taken := clip.Head(p.text, room)
		for len(readable(taken)) > room {
			taken = clip.Head(taken, len(taken)*3/4)
		}
		fits := len(taken) == len(p.text)
		switch {
		case limit > 0 && p.line-first >= limit, !fits && p.line > first:
			mark = fmt.Sprintf("[Lines %d-%d of %s. Read on with offset=%d.]", first, p.line-1, s.extent(), p.line)
		case !fits:
			out.WriteString(readable(taken))
			note = cmp.Or(note, noteOn(taken))
			mark = fmt.Sprintf("\n[Line %d is cut. Read on with offset=%[1]d, column=%d.]", p.line, p.at+len(taken)+1)
		default:
			out.WriteString(readable(taken))
			note = cmp.Or(note, noteOn(taken))
		}
		return mark == ""
	})
	switch {
	case err != nil:
		return "", err
	case last < first:
		return "", fmt.Errorf("offset %d is past its last line, %d", first, last)
	case out.Len() == 0:
		return "", fmt.Errorf("column %d is past the end of line %d", skip+1, first)
	}
	return out.String() + mark + note, nil
}

// extent gives a large file's size, since counting its lines would mean reading it all.
func (s source) extent() string {
	if s.stream != nil {
		return "a file of " + humanize.Bytes(uint64(s.size))
	}
	return fmt.Sprint(lineCount(s.whole))
}

func lineCount(plain string) int {
	if plain == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(plain, "\n"), "\n") + 1
}
