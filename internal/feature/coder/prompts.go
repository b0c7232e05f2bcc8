package coder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/fspath"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/feature/coder/skill"
)

const (
	// PromptAuthor writes the card of a prompt file or a skill that the person called by name.
	PromptAuthor = harness.PromptAuthor
	// PromptPrefix may stand before a prompt's name, for when a command has that too.
	PromptPrefix = "prompt:"
	promptKind   = "prompt"
	maxPrompt    = 64_000
)

// Prompt is a prompt file or a skill that the person can call as /Name.
type Prompt struct {
	// Takes hints at its arguments.
	Name, Takes, About, File string

	place place
	// skill is nil for a prompt file.
	skill *skill.Skill
}

var promptName = lazy.Regexp(`^[\pL\pN_][\pL\pM\pN_.:-]{0,99}$`)

// Prompts lists what the person can call by name, as the files are now.
func (o *Opened) Prompts() []Prompt {
	a, err := o.running()
	if err != nil {
		return nil
	}
	all, _ := a.prompts(secret.With(context.Background(), o.Masker()))
	return all
}

// promptFiles reads none of them. Of two with one name the earlier is meant: a skill, then the project's, then the person's.
func (ws *sharedWorkspace) promptFiles() (all []Prompt, passed []Source) {
	for _, s := range ws.skills.Skills {
		if !s.Background {
			all = append(all, Prompt{Name: strings.ReplaceAll(s.Name, " ", "-"), Takes: s.Takes, About: s.Description, File: ws.skillFile(s), skill: &s})
		}
	}
	var folders []place
	for _, dir := range ws.folders() {
		folders = append(folders, place{name: path.Join(dir, ".claude/commands")})
	}
	homes := ws.config.AgentHomes
	for _, own := range [][2]string{{ws.config.ConfigDir, "commands"}, {homes.Claude, "commands"}, {homes.Codex, "prompts"}} {
		if dir := filepath.Join(own[0], own[1]); own[0] != "" && fspath.Exists(dir) && !slices.Contains(folders, ws.placeOf(dir)) {
			folders = append(folders, ws.placeOf(dir))
		}
	}
	for _, folder := range folders {
		names, err := ws.markdownIn(folder)
		if err != nil {
			passed = append(passed, Source{Kind: promptKind, Name: folder.name, Note: reason(err)})
		}
		for _, name := range names {
			p := Prompt{Name: strings.NewReplacer("/", ":", " ", "-").Replace(strings.TrimSuffix(name, path.Ext(name))), File: path.Join(folder.name, name), place: ws.inFolder(folder, name)}
			switch i := slices.IndexFunc(all, func(other Prompt) bool { return strings.EqualFold(other.Name, p.Name) }); {
			case !promptName().MatchString(p.Name):
				passed = append(passed, Source{Kind: promptKind, Name: p.File, Note: "its name must be letters, digits and hyphens"})
			case i >= 0:
				passed = append(passed, Source{Kind: promptKind, Name: p.File, Note: "/" + p.Name + " is " + all[i].File})
			default:
				all = append(all, p)
			}
		}
	}
	return all, passed
}

func (s setup) skillFile(of skill.Skill) string {
	file := filepath.Join(of.Dir, "SKILL.md")
	if rel, err := filepath.Rel(s.project.Dir(), file); err == nil && of.InProject {
		return filepath.ToSlash(rel)
	}
	return s.shortName(file)
}

func (ws *sharedWorkspace) prompts(ctx context.Context) (usable []Prompt, passed []Source) {
	all, passed := ws.promptFiles()
	for _, p := range all {
		if p.skill == nil {
			read, err := ws.readPrompt(ctx, p)
			if p.Takes, p.About = read.Takes, read.Description; err != nil {
				passed = append(passed, Source{Kind: promptKind, Name: p.File, Note: reason(err)})
				continue
			} else if len(read.Ignored) > 0 {
				passed = append(passed, Source{Kind: promptKind, Name: strings.Join(read.Ignored, ", ") + " in " + p.File, Note: "a file cannot change a setting or grant a permission"})
			}
		}
		usable = append(usable, p)
	}
	return usable, passed
}

func (ws *sharedWorkspace) readPrompt(ctx context.Context, p Prompt) (read skill.Prompt, err error) {
	if p.skill != nil {
		read, err = ws.skills.Prompt(ctx, *p.skill)
	} else if strings.HasPrefix(filepath.Base(fspath.Real(ws.absolute(p.place.name))), ".") {
		err = errSecret
	} else if read.Body, err = ws.read(ctx, p.place); err == nil {
		read, err = skill.ParsePrompt(read.Body)
	}
	switch {
	case err != nil:
	case read.Body == "":
		err = errors.New("it is empty")
	case strings.ContainsRune(read.Body, utf8.RuneError) && p.skill == nil:
		err = errors.New("some of its letters cannot be read, so save it as UTF-8")
	case len(read.Body) > maxPrompt:
		err = fmt.Errorf("it has %d bytes, and a prompt may have %d", len(read.Body), maxPrompt)
	}
	return read, err
}

// called finds the prompt that a message starts with. One in a subfolder also answers to its last name, if no other has that.
func (ws *sharedWorkspace) called(message string) (p *Prompt, arguments string) {
	name, isCall := strings.CutPrefix(message, "/")
	if i := strings.IndexFunc(name, unicode.IsSpace); i >= 0 {
		name, arguments = name[:i], strings.TrimSpace(name[i:])
	}
	if !isCall || !promptName().MatchString(name) {
		return nil, ""
	}
	all, _ := ws.promptFiles()
	name = strings.TrimPrefix(strings.ToLower(name), PromptPrefix)
	if i := slices.IndexFunc(all, func(p Prompt) bool { return strings.EqualFold(p.Name, name) }); i >= 0 {
		return &all[i], arguments
	}
	if all = slices.DeleteFunc(all, func(p Prompt) bool { return !strings.HasSuffix(strings.ToLower(p.Name), ":"+name) }); len(all) == 1 {
		return &all[0], arguments
	}
	return nil, ""
}

// CallsPrompt reports whether a message starts with the name of a prompt file or a skill.
func (o *Opened) CallsPrompt(message string) bool {
	a, err := o.running()
	if err != nil {
		return false
	}
	p, _ := a.called(message)
	return p != nil
}

// Send is message:send for a coding session. A message that starts with /NAME of a prompt file or a skill brings that along as a card.
type Send struct {
	Content *string `json:"content,omitempty" jsonschema:"required"`
}

func (Send) CommandType() string { return "agent:send" }

func send(ctx context.Context, v engine.View, cmd Send) (_ engine.Effect, err error) {
	var cards []engine.Reminder
	if a, ok := v.Runtime.Own.(*agent); ok && cmd.Content != nil {
		if p, arguments := a.called(*cmd.Content); p != nil {
			if cards, err = a.expand(secret.With(ctx, a.secrets.Masker(v.Session.Workspace.Reveal)), *p, arguments); err != nil {
				return engine.Effect{}, err
			}
		}
	}
	return engine.SendMessageAfter(ctx, v, engine.MessageSend(cmd), cards)
}

// expand gives the cards of a prompt. It runs nothing: a command in the text is the agent's to call, under the usual rules.
func (ws *sharedWorkspace) expand(ctx context.Context, p Prompt, arguments string) ([]engine.Reminder, error) {
	read, err := ws.readPrompt(ctx, p)
	if err != nil {
		return nil, fault.New(fault.UnreadableFile, "/%s cannot be used. %s was not loaded: %s.", p.Name, p.File, reason(err))
	} else if strings.Count(read.Body, "$")*len(arguments) > engine.MaxText {
		return nil, fault.New(fault.BadRequest, "That is too much text for /%s. Put it in a file, and name that.", p.Name)
	}
	n := newNotes(ws, maxNotes)
	n.author = PromptAuthor
	n.follow(ctx, cmp.Or(p.place, ws.placeOf(ws.absolute(p.File))), read.Body)
	text := read.Fill(arguments)
	for _, s := range n.passed {
		if s.warns {
			text += "\n[" + s.Warning() + "]"
		}
	}
	head := fmt.Sprintf("/%s, from %s. The person's next message calls it, so do as it says:\n\n", p.Name, p.File)
	return append(n.cards, engine.Reminder{Author: PromptAuthor, Text: head + text}), nil
}
