package coder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

const (
	notesAuthor = "project notes"
	// maxNotes is in bytes, and maxNoteFiles counts the files that @ names. Both are for all the notes that arrive together.
	maxNotes     = 32_000
	maxNoteFiles = 50
	// maxSessionNotes bounds what compaction must keep.
	maxSessionNotes = 2 * maxNotes
)

var (
	codeOrComment = lazy.Regexp("(?s)```.*?```|~~~.*?~~~|<!--.*?-->|`[^`\n]*`")
	mention       = lazy.Regexp(`(?:^|[^\pL\pN_/\\])_*@((?:\\ |[^\s\]*#"“”<>|])+)`)
)

var (
	errSecret = errors.New("it leads to a hidden file, which may hold secrets")
	errTold   = errors.New("it has a card already")
)

// notesNames are tried in order.
var notesNames = []string{"AGENTS.md", "CLAUDE.md"}

// notes gathers the cards of a project's notes, and what the person should know about them.
type notes struct {
	ws       *sharedWorkspace
	cards    []engine.Reminder
	problems []string
	sought   []string
	// told are the files, with links followed, that have a card already.
	told []string
	// room is how many more bytes fit.
	room int
}

// projectNotes gives the notes of each folder from the top of the repository down to the workspace.
// The nearest have the first claim to the room.
func projectNotes(ctx context.Context, ws *sharedWorkspace) (cards []engine.Reminder, problems []string) {
	n := &notes{ws: ws, room: maxNotes}
	for dir := "."; ; dir = path.Join(dir, "..") {
		if _, err := ws.files.Locate(dir); err != nil {
			return cards, n.problems
		}
		n.addFolder(ctx, dir)
		cards, n.cards = append(n.cards, cards...), nil
	}
}

// addFolder reads AGENTS.md, else CLAUDE.md and the files that it names.
func (n *notes) addFolder(ctx context.Context, dir string) {
	for _, base := range notesNames {
		name := path.Join(dir, base)
		text, err := n.add(ctx, name)
		if errors.Is(err, errTold) {
			return
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			n.warn("The project notes in %s were not loaded: %s.", name, reason(err))
		}
		if base == "CLAUDE.md" || n.realName(name) == "CLAUDE.md" {
			n.follow(ctx, name, text)
		}
		if text != "" {
			return
		}
	}
}

func (n *notes) warn(format string, args ...any) {
	n.problems = append(n.problems, fmt.Sprintf(format, args...))
}

// realPath is the path that a name's links lead to.
func (n *notes) realPath(name string) string {
	if resolved, err := n.ws.files.Locate(name); err == nil {
		return resolved
	}
	return name
}

func (n *notes) realName(name string) string { return path.Base(n.realPath(name)) }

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
	resolved := n.realPath(name)
	if strings.HasPrefix(path.Base(resolved), ".env") {
		return "", errSecret
	} else if slices.Contains(n.told, resolved) {
		return "", errTold
	}
	text, err := n.ws.files.ReadText(ctx, name)
	if text = strings.TrimSpace(text); err != nil || text == "" {
		return "", err
	}
	if strings.ContainsRune(text, utf8.RuneError) {
		n.warn("Some letters in %s could not be read. Save it as UTF-8.", name)
	}
	if room := max(0, n.room); len(text) > room {
		n.warn("%s has %d bytes. The agent gets the first %d, and can read the rest.", name, len(text), room)
		text = clip.Head(text, room) + "\n[Cut here. read_file gives the rest.]"
	}
	n.room, n.told = n.room-len(text), append(n.told, resolved)
	n.cards = append(n.cards, engine.Reminder{
		Author: notesAuthor, Facts: &session.Facts{Seen: []session.Stamp{n.ws.stamp(resolved)}},
		Text: "The project's notes, from " + name + ":\n\n" + text,
	})
	return text, nil
}

// follow adds the files that a text names with @. Such a word may also be a person or
// a package, so one that leads nowhere is worth a warning only if it ends as notes do.
func (n *notes) follow(ctx context.Context, from, text string) {
	for _, match := range mention().FindAllStringSubmatch(codeOrComment().ReplaceAllString(text, ""), -1) {
		written := strings.ReplaceAll(strings.TrimRight(match[1], ".,;:!?)_'"), `\ `, " ")
		name := path.Join(path.Dir(from), written)
		if written == "" || slices.Contains(n.sought, name) {
			continue
		} else if len(n.sought) >= maxNoteFiles {
			n.warn("The notes name more than %d files. From @%s in %s on, they were not loaded.", maxNoteFiles, written, from)
			return
		}
		n.sought = append(n.sought, name)
		var inner string
		var err error
		switch {
		case strings.HasPrefix(written, "~") || path.IsAbs(written):
			err = errors.New("it is outside the project")
		case strings.HasPrefix(n.realName(name), "."):
			err = errSecret
		default:
			inner, err = n.add(ctx, name)
		}
		if err != nil && !errors.Is(err, errTold) && (!errors.Is(err, fs.ErrNotExist) || path.Ext(name) == ".md") {
			n.warn("@%s in %s was not loaded: %s.", written, from, reason(err))
		}
		n.follow(ctx, name, inner)
	}
}
