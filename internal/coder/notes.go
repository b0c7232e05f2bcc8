package coder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/clip"
	"glassbox/internal/engine"
	"glassbox/internal/session"
)

const (
	notesAuthor = "project notes"
	// maxNotes is in bytes, and maxNoteFiles counts the files that are looked for. Both are for all the notes together.
	maxNotes     = 32_000
	maxNoteFiles = 50
)

var (
	codeOrComment = regexp.MustCompile("(?s)```.*?```|~~~.*?~~~|<!--.*?-->|`[^`\n]*`")
	mention       = regexp.MustCompile(`(?:^|[^\pL\pN_/\\])_*@((?:\\ |[^\s\]*#"“”<>|])+)`)
)

var errSecret = errors.New("it leads to a hidden file, which may hold secrets")

// notes gathers the cards of a project's notes, and what the person should know about them.
type notes struct {
	bench    *bench
	cards    []engine.Reminder
	problems []string
	sought   []string
	bytes    int
}

// projectNotes reads AGENTS.md, else CLAUDE.md and the files that it names.
func projectNotes(ctx context.Context, b *bench) (cards []engine.Reminder, problems []string) {
	n := &notes{bench: b}
	for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
		text, err := n.add(ctx, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			n.warn("The project notes in %s were not loaded: %s.", name, reason(err))
		}
		if name == "CLAUDE.md" || n.realName(name) == "CLAUDE.md" {
			n.follow(ctx, name, text)
		}
		if text != "" {
			break
		}
	}
	return n.cards, n.problems
}

func (n *notes) warn(format string, args ...any) {
	n.problems = append(n.problems, fmt.Sprintf(format, args...))
}

// realName is the last part of the path that a name's links lead to.
func (n *notes) realName(name string) string {
	if resolved, err := n.bench.files.Resolve(name); err == nil {
		name = resolved
	}
	return path.Base(name)
}

// reason is why a file could not be read, without the advice that is meant for a model.
func reason(err error) string {
	text := err.Error()
	if cause := errors.Unwrap(err); cause != nil {
		text = cause.Error()
	}
	text, _, _ = strings.Cut(text, ". ")
	return text
}

// add makes a file a card unless it is empty, and gives the text that fitted.
func (n *notes) add(ctx context.Context, name string) (string, error) {
	n.sought = append(n.sought, name)
	if strings.HasPrefix(n.realName(name), ".env") {
		return "", errSecret
	}
	text, err := n.bench.files.ReadText(ctx, name)
	if text = strings.TrimSpace(text); err != nil || text == "" {
		return "", err
	}
	room := max(0, maxNotes-n.bytes)
	switch {
	case room == 0:
		return "", fmt.Errorf("the notes have reached %d bytes", maxNotes)
	case len(text) > room:
		n.warn("%s has %d bytes. The agent gets the first %d, and can read the rest.", name, len(text), room)
		text = clip.Head(text, room) + "\n[Cut here. read_file gives the rest.]"
	case strings.ContainsRune(text, utf8.RuneError):
		n.warn("Some letters in %s could not be read. Save it as UTF-8.", name)
	}
	n.bytes += len(text)
	n.cards = append(n.cards, engine.Reminder{
		Author: notesAuthor, Facts: &session.Facts{Seen: []session.Stamp{n.bench.stamp(name)}},
		Text: "The project's notes, from " + name + ":\n\n" + text,
	})
	return text, nil
}

// follow adds the files that a text names with @. Such a word may also be a person or
// a package, so one that leads nowhere is worth a warning only if it ends as notes do.
func (n *notes) follow(ctx context.Context, from, text string) {
	for _, match := range mention.FindAllStringSubmatch(codeOrComment.ReplaceAllString(text, ""), -1) {
		written := strings.ReplaceAll(strings.TrimRight(match[1], ".,;:!?)_'"), `\ `, " ")
		name := path.Join(path.Dir(from), written)
		var inner string
		var err error
		switch {
		case written == "" || slices.Contains(n.sought, name):
			continue
		case len(n.sought) >= maxNoteFiles:
			n.warn("The notes name more than %d files. From @%s in %s on, they were not loaded.", maxNoteFiles, written, from)
			return
		case strings.HasPrefix(written, "~") || path.IsAbs(written) || !fs.ValidPath(name):
			err = errors.New("it is outside the project")
		case strings.HasPrefix(n.realName(name), "."):
			err = errSecret
		default:
			inner, err = n.add(ctx, name)
		}
		if err != nil && (!errors.Is(err, fs.ErrNotExist) || path.Ext(name) == ".md") {
			n.warn("@%s in %s was not loaded: %s.", written, from, reason(err))
			if !slices.Contains(n.sought, name) {
				n.sought = append(n.sought, name)
			}
		}
		n.follow(ctx, name, inner)
	}
}
