package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
)

const (
	searchTime = 30 * time.Second
	// maxRow is how much of a line is shown.
	maxRow = 300
)

type grepArgs struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path"`
	Glob    string `json:"glob"`
	Offset  int    `json:"offset"`
}

type search struct {
	pattern *regexp.Regexp
	links   linkFinder
	found   listing
	// name gives an entry's path from the workspace.
	name func(Entry) string
	// unread names what should have been searched and could not be.
	unread []string
	// notUTF8 names the files whose other encoding shows in a row, or may have hidden a match.
	notUTF8 []string
	// lookalike tells of the first line that only looks as if it matched.
	lookalike string
}

func (w *Workspace) grep(parent context.Context, args grepArgs, _ *session.Facts) (string, error) {
	pattern, err := regexp.Compile(args.Pattern)
	if err != nil {
		return "", fmt.Errorf("%.300s. To find plain text, put a backslash before each of ()[]{}.*+?|^$", err.Error())
	}
	if !doublestar.ValidatePattern(args.Glob) {
		return "", errors.New("glob is not valid. Write it like *.go or src/**/*.{ts,tsx}")
	}
	holder, rel, err := w.locate(args.Path)
	if err != nil {
		return "", failure("search", args.Path, err)
	}
	ctx, cancel := context.WithTimeout(parent, searchTime)
	defer cancel()
	s := &search{pattern: pattern, links: linkFinder{w: holder}, found: listing{skip: args.Offset}}
	s.name = func(e Entry) string { return shown(w.pathTo(holder, e.Path)) }
	err = holder.Visit(rel, func(start Entry) error {
		if !start.Info.IsDir() {
			return s.file(ctx, start)
		}
		return holder.Walk(ctx, rel, func(e Entry) error {
			err := e.Err
			if e.Info.Mode().IsRegular() && matchesGlob(args.Glob, rel, e.Path) {
				err = s.file(ctx, e)
			}
			if err != nil && !errors.Is(err, errBinary) {
				s.unread = append(s.unread, s.name(e))
			}
			if s.found.full {
				return fs.SkipAll
			}
			return ctx.Err()
		})
	})
	result := s.found.result("[No match. Ignored and binary files are not searched.]" + s.lookalike)
	if errors.Is(err, context.DeadlineExceeded) && parent.Err() == nil {
		return fmt.Sprintf("%s[The search stopped after %v. Give a narrower path.]", s.found.String(), searchTime), nil
	}
	if err != nil {
		return "", failure("search", args.Path, err)
	}
	if len(s.unread) > 0 {
		result += fmt.Sprintf("\n[Could not read %d: %s]", len(s.unread), clip.Head(strings.Join(s.unread, ", "), maxRow))
	}
	if len(s.notUTF8) > 0 {
		result += fmt.Sprintf("\n[Not in UTF-8, so only ASCII is found, and other letters show as \ufffd: %s]", clip.Head(strings.Join(s.notUTF8, ", "), maxRow))
	}
	return result, nil
}

// matchesGlob takes a glob for a name, or for a path from the workspace or from the folder searched.
func matchesGlob(glob, folder, rel string) bool {
	return glob == "" || doublestar.MatchUnvalidated(glob, path.Base(rel)) || doublestar.MatchUnvalidated(glob, rel) ||
		doublestar.MatchUnvalidated(glob, strings.TrimPrefix(rel, folder+"/"))
}

func (s *search) file(ctx context.Context, e Entry) error {
	valid, mayMiss := true, !isASCII(s.pattern.String())
	defer func() {
		if !valid {
			s.notUTF8 = append(s.notUTF8, s.name(e))
		}
	}()
	return e.withText(ctx, &s.links, func(text source) error {
		valid = !mayMiss || utf8.ValidString(text.whole)
		// The masked text is what is searched. To spare the masking, an ordinary file must also match as it is.
		text.wanted = func(line string) bool {
			found := s.pattern.MatchString(strings.TrimSuffix(line, "\n"))
			valid = valid && (!found && !mayMiss || utf8.ValidString(line))
			return found
		}
		s.noteLookalike(e, text)
		mayPass := text.stream == nil && !secret.IsFile(e.Path, func() []byte { return []byte(text.whole) })
		if prefix, _ := s.pattern.LiteralPrefix(); mayPass && (!strings.Contains(text.whole, prefix) || !anyLine(text.whole, text.wanted)) {
			return nil
		}
		_, err := text.masked().each(ctx, 1, func(p piece) bool {
			match := s.pattern.FindStringIndex(strings.TrimSuffix(p.text, "\n"))
			valid = valid && (match == nil || utf8.ValidString(p.text))
			return match == nil || s.found.add(fmt.Sprintf("%s:%d:%s", s.name(e), p.line, p.around(match[0])))
		})
		return err
	})
}

// noteLookalike reads a small file for plain words that differ from the pattern's by a character that is not ASCII.
func (s *search) noteLookalike(e Entry, text source) {
	words, plain := s.pattern.LiteralPrefix()
	if !plain || s.lookalike != "" || isASCII(words) && isASCII(text.whole) || strings.Contains(text.whole, words) {
		return
	}
	wanted, number := looks(words), 0
	alike := func(line string) bool { return !isASCII(line+words) && strings.Contains(looks(line), wanted) }
	if !anyLine(text.whole, alike) {
		return
	}
	for line := range strings.Lines(text.masked().whole) {
		if number++; !alike(line) {
			continue
		}
		if difference := unseenDifference(line, words, "the pattern", false); difference != "" {
			s.lookalike = fmt.Sprintf("\n[%s:%d looks the same, but %s.]", s.name(e), number, difference)
			return
		}
	}
}

func anyLine(text string, wanted func(string) bool) bool {
	for line := range strings.Lines(text) {
		if wanted(line) {
			return true
		}
	}
	return false
}

// around gives a short line whole, and of a long one the part near an offset.
func (p piece) around(offset int) string {
	line := strings.TrimSuffix(p.text, "\n")
	if len(line) <= maxRow && p.at == 0 {
		return readable(line)
	}
	start := len(clip.Head(line, max(0, offset-maxRow/3)))
	return fmt.Sprintf("%s [part of a long line, from column=%d]", readable(clip.Head(line[start:], maxRow)), p.at+start+1)
}
