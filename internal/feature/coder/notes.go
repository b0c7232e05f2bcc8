package coder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fspath"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder/skill"
)

const (
	notesAuthor, ownNotesAuthor = "project notes", "personal notes"
	notesKind                   = "notes"
	// maxNotes is in bytes, and maxNoteFiles counts the files that @ names. Both are for all the notes that arrive together.
	maxNotes     = 32_000
	maxNoteFiles = 50
	// maxOwnNotes is for the person's, and maxSessionNotes bounds what compaction must keep of a project's.
	maxOwnNotes     = 16_000
	maxSessionNotes = 2 * maxNotes
)

var (
	codeOrComment = lazy.Regexp("(?s)```.*?```|~~~.*?~~~|<!--.*?-->|`[^`\n]*`")
	mention       = lazy.Regexp(`(?:^|[^\pL\pN_/\\])_*@((?:\\ |[^\s\]*#"“”<>|])+)`)
)

var (
	// Of a folder's notesNames only the first is read, and all of its furtherNotes.
	notesNames   = []string{"AGENTS.override.md", "AGENTS.md", "CLAUDE.md"}
	furtherNotes = []string{".claude/CLAUDE.md", "CLAUDE.local.md"}
)

// notes gathers the cards of notes, and what the person should know about them.
type notes struct {
	ws    *sharedWorkspace
	cards []engine.Reminder
	// passed are the files that got no card, or not a whole one.
	passed []Source
	sought []string
	// told are the files, with links followed, that have a card already. texts gives the file that each text came from.
	told  []string
	texts map[string]string
	// room is how many more bytes fit.
	room int
	// author, if set, writes every card, which then is of a file that a prompt names.
	author string
}

func newNotes(ws *sharedWorkspace, room int) *notes {
	return &notes{ws: ws, room: room, texts: map[string]string{}}
}

// firstNotes gives the person's own notes, and then those of each folder from the top
// of the repository down to the workspace. The nearest have the first claim to the room.
func firstNotes(ctx context.Context, ws *sharedWorkspace) (cards []engine.Reminder, passed []Source) {
	n := newNotes(ws, maxNotes)
	for _, dir := range ws.folders() {
		n.addFolder(ctx, dir)
		n.addRules(ctx, place{name: path.Join(dir, ".claude/rules")})
		cards, n.cards = append(n.cards, cards...), nil
	}
	n.room, n.sought = maxOwnNotes, nil
	homes := ws.config.AgentHomes
	for _, folder := range [][]string{
		{ws.config.ConfigDir, "AGENTS.md"}, {homes.Claude, "CLAUDE.md"}, {homes.Codex, "AGENTS.override.md", "AGENTS.md"},
		{homes.OpencodeSettings, "AGENTS.md"}, {homes.Pi, "AGENTS.md"}, {homes.Gemini, "GEMINI.md"},
	} {
		var files []place
		for _, base := range folder[1:] {
			if file := filepath.Join(folder[0], base); folder[0] != "" && fspath.Exists(file) {
				files = append(files, ws.placeOf(file))
			}
		}
		n.addFirst(ctx, files...)
	}
	if rules := filepath.Join(homes.Claude, "rules"); homes.Claude != "" && fspath.Exists(rules) {
		n.addRules(ctx, ws.placeOf(rules))
	}
	return append(n.cards, cards...), n.passed
}

func (n *notes) addFolder(ctx context.Context, dir string) {
	var files []place
	for _, base := range notesNames {
		files = append(files, place{name: path.Join(dir, base)})
	}
	n.addFirst(ctx, files...)
	for _, base := range furtherNotes {
		n.addFirst(ctx, place{name: path.Join(dir, base)})
	}
}

// addFirst reads the first of the files that holds anything, and the files that it names. Other agents take no @ in a project's AGENTS.md for a file.
func (n *notes) addFirst(ctx context.Context, files ...place) {
	taken := ""
	for _, file := range files {
		if !fspath.Exists(n.ws.absolute(file.name)) {
			continue
		} else if taken != "" {
			if !slices.Contains(n.told, n.realPath(file)) {
				n.pass(file.name, "%s is read in its place", taken)
			}
			continue
		}
		text, err := n.add(ctx, file)
		if errors.Is(err, errTold) {
			return
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			n.warn(file.name, reason(err), "The %s in %s were not loaded: %s.", authorOf(file), file.name, reason(err))
		}
		if file.own || !strings.HasPrefix(path.Base(file.name), "AGENTS") || path.Base(n.realPath(file)) == "CLAUDE.md" {
			n.follow(ctx, file, text)
		}
		if text != "" {
			taken = file.name
		}
	}
}

// addRules reads a folder of notes. Those that are only for some paths are named, for the agent to read when it works there.
func (n *notes) addRules(ctx context.Context, folder place) {
	names, err := n.ws.markdownIn(folder)
	if err != nil {
		n.warn(folder.name, reason(err), "The notes in %s were not loaded: %s.", folder.name, reason(err))
	}
	var later []string
	for _, name := range names {
		file := n.ws.inFolder(folder, name)
		text, _ := n.ws.read(ctx, file) // addFirst reports a failure
		switch paths := skill.PathsOf(text); {
		case paths == "":
			n.addFirst(ctx, file)
		case file.own:
			n.pass(file.name, "it is only for %s, and the agent cannot reach your home folder", paths)
		default:
			n.pass(file.name, "it is only for %s, so the agent is told to read it when it works there", paths)
			later = append(later, "- "+file.name+": "+paths)
		}
	}
	if len(later) > 0 {
		text := "Before you change a file that fits one of these patterns, read the project's notes on it:\n\n" + clip.Head(strings.Join(later, "\n"), maxSkills)
		n.cards = append(n.cards, engine.Reminder{Author: notesAuthor, Text: text})
	}
}

func (s setup) inFolder(folder place, name string) place {
	if folder.own {
		return s.placeOf(filepath.Join(s.absolute(folder.name), name))
	}
	return place{name: path.Join(folder.name, name)}
}

func (n *notes) pass(name, format string, args ...any) {
	n.passed = append(n.passed, Source{Kind: notesKind, Name: name, Note: fmt.Sprintf(format, args...)})
}

// warn passes a file over, with a sentence of its own for the start of the session.
func (n *notes) warn(name, why, format string, args ...any) {
	n.passed = append(n.passed, Source{Kind: notesKind, Name: name, Note: why, warns: true, warning: fmt.Sprintf(format, args...)})
}

// realPath is the path that a name's links lead to.
func (n *notes) realPath(file place) string {
	if file.own {
		return n.ws.shortName(fspath.Real(n.ws.absolute(file.name)))
	} else if resolved, err := n.ws.project.Locate(file.name); err == nil {
		return resolved
	}
	return file.name
}

func authorOf(file place) string {
	if file.own {
		return ownNotesAuthor
	}
	return notesAuthor
}

var errTold = errors.New("it has a card already")

// add makes a file a card unless it is empty or another has the same words, and gives the text that fitted.
func (n *notes) add(ctx context.Context, file place) (string, error) {
	name, resolved := file.name, n.realPath(file)
	if strings.HasPrefix(path.Base(resolved), ".env") {
		return "", errSecret
	} else if slices.Contains(n.told, resolved) {
		return "", errTold
	}
	text, err := n.ws.read(ctx, file)
	if text = strings.TrimSpace(text); err != nil || text == "" {
		return "", err
	}
	if twin := n.texts[text]; twin != "" {
		n.pass(name, "it has the same text as %s", twin)
		n.told = append(n.told, resolved)
		return text, nil
	}
	if n.texts[text] = name; strings.ContainsRune(text, utf8.RuneError) {
		n.warn("some letters in "+name, "it is not in UTF-8", "Some letters in %s could not be read. Save it as UTF-8.", name)
	}
	if room := max(0, n.room); len(text) > room {
		rest, mark := ", and can read the rest", " read_file gives the rest."
		if file.own {
			rest, mark = "", ""
		}
		n.warn("the end of "+name, fmt.Sprintf("only %d of its %d bytes fit", room, len(text)), "%s has %d bytes. The agent gets the first %d%s.", name, len(text), room, rest)
		text = clip.Head(text, room) + "\n[Cut here." + mark + "]"
	}
	n.room, n.told = n.room-len(text), append(n.told, resolved)
	card := engine.Reminder{Author: authorOf(file), Facts: &session.Facts{Seen: []session.Stamp{n.ws.stamp(resolved)}}, Text: "The project's notes, from "}
	if n.author != "" {
		card.Author, card.Text = n.author, "A file that the prompt names, from "
	} else if file.own {
		card.Text = "The person's notes for every project, from "
	}
	card.Text += name + ":\n\n" + text
	n.cards = append(n.cards, card)
	return text, nil
}

// follow adds the files that a text names with @. Such a word may also be a person or
// a package, so one that leads nowhere is worth a warning only if it ends as notes do.
func (n *notes) follow(ctx context.Context, from place, text string) {
	for _, match := range mention().FindAllStringSubmatch(codeOrComment().ReplaceAllString(text, ""), -1) {
		written := strings.ReplaceAll(strings.TrimRight(match[1], ".,;:!?)_'"), `\ `, " ")
		file, outside := n.named(from, written)
		if written == "" || slices.Contains(n.sought, file.name) {
			continue
		} else if len(n.sought) >= maxNoteFiles {
			n.warn("@"+written+" in "+from.name+", and those after it", "too many files are named",
				"The notes name more than %d files. From @%s in %s on, they were not loaded.", maxNoteFiles, written, from.name)
			return
		}
		n.sought = append(n.sought, file.name)
		var inner string
		var err error
		switch {
		case outside:
			err = errors.New("it is outside the project")
		case strings.HasPrefix(path.Base(n.realPath(file)), "."):
			err = errSecret
		default:
			inner, err = n.add(ctx, file)
		}
		if err != nil && !errors.Is(err, errTold) && (!errors.Is(err, fs.ErrNotExist) || path.Ext(file.name) == ".md") {
			n.warn("@"+written+" in "+from.name, reason(err), "@%s in %s was not loaded: %s.", written, from.name, reason(err))
		}
		n.follow(ctx, file, inner)
	}
}

// named gives the file that an @ stands for. Only the person's own files can name one outside the project.
// In a prompt, a path starts from the workspace unless nothing is there.
func (n *notes) named(from place, written string) (file place, outside bool) {
	full := strings.HasPrefix(written, "~") || path.IsAbs(written)
	switch {
	case full && from.own:
		return n.ws.placeOf(n.ws.absolute(written)), false
	case full:
		return place{name: written}, true
	case n.author != "" && fspath.Exists(n.ws.absolute(written)):
		return place{name: path.Clean(written)}, false
	}
	return n.ws.inFolder(place{path.Dir(from.name), from.own}, written), false
}
