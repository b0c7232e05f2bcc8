package coder

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"glassbox/internal/base/fspath"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// Source is a file, a rule or a server of the person's set-up or the project's, and what became of it.
type Source struct {
	// Kind is notes, prompt, skill, settings, rule or server.
	Kind, Name string
	Used       bool
	// Note is the reason for passing it over, or else where it is from.
	Note string

	// warns is set when the person is told at the start, in warning's words if it has any.
	warns   bool
	warning string
}

const skillKind, ruleKind, serverKind = "skill", "rule", "server"

// Warning is a sentence about a source that was passed over.
func (s Source) Warning() string {
	return cmp.Or(s.warning, fmt.Sprintf("Not used: %s: %s.", s.Name, strings.TrimSuffix(s.Note, ".")))
}

func warningsOf(sources []Source) (warnings []string) {
	for _, s := range sources {
		if s.warns {
			warnings = append(warnings, s.Warning())
		}
	}
	return warnings
}

// othersFiles set up other agents in ways that Glassbox does not follow.
var othersFiles = strings.Fields("GEMINI.md .cursorrules .cursor/rules .cursor/mcp.json .windsurfrules .github/copilot-instructions.md .claude/agents .claudeignore .vscode/mcp.json")

// Sources lists what the session has of the person's set-up and the project's, and what is there and is passed over.
func (o *Opened) Sources() (all []Source) {
	a, err := o.running()
	if err != nil {
		return nil
	}
	ctx := secret.With(context.Background(), o.Masker())
	all = o.notesSources(ctx, a.sharedWorkspace)

	prompts, passed := a.prompts(ctx)
	for _, p := range prompts {
		if p.skill == nil {
			all = append(all, Source{Kind: promptKind, Name: "/" + p.Name, Used: true, Note: strings.TrimSuffix(path.Dir(p.File), "/"+path.Dir(strings.ReplaceAll(p.Name, ":", "/")))})
		}
	}
	all = append(all, passed...)
	for _, s := range a.skills.Skills {
		all = append(all, Source{Kind: skillKind, Name: s.Name, Used: true, Note: path.Dir(path.Dir(a.skillFile(s)))})
	}
	for _, p := range slices.Concat(a.skills.Problems, a.skills.Shadowed) {
		all = append(all, Source{Kind: skillKind, Name: a.shortName(p.Path), Note: p.Reason})
	}

	for _, rule := range a.rules.Understood {
		s := Source{Kind: ruleKind, Name: rule.Text, Used: true, Note: "denied by " + rule.Source}
		if rule.Asks {
			s.Note = "asked about, by " + rule.Source
		}
		all = append(all, s)
	}
	_, passed = a.unguarded.readSettings(context.Background())
	all = slices.Concat(all, a.ruleProblems(), passed)

	for _, own := range a.Config.MCP {
		all = append(all, Source{Kind: serverKind, Name: own.Name, Used: true, Note: "config.toml"})
	}
	all = append(all, offerSources(a.unguarded.offers(a.Environ))...)
	for _, dir := range a.folders() {
		for _, name := range othersFiles {
			if name = path.Join(dir, name); fspath.Exists(a.absolute(name)) {
				all = append(all, Source{Kind: settingsKind, Name: name, Note: "it is another agent's, and Glassbox does not read it"})
			}
		}
	}
	return all
}

// notesSources goes by the session's cards for what it has, since the files may have changed.
func (o *Opened) notesSources(ctx context.Context, ws *sharedWorkspace) (all []Source) {
	var told []string
	o.Read(func(v engine.View) {
		for _, c := range v.Session.Lookup(v.Session.Active.CardIDs) {
			seen, author := c.Did().Seen, c.Metadata.Author
			if c.Type != session.Reminder || author != notesAuthor && author != ownNotesAuthor || len(seen) == 0 || c.Metadata.EditOf != "" {
				continue
			}
			s := Source{Kind: notesKind, Name: seen[0].Path, Used: slices.Contains(v.Session.Active.Context, c.ID)}
			if told = append(told, s.Name); !s.Used {
				s.Note = "its card is offstage, or has been edited"
			}
			all = append(all, s)
		}
	})
	cards, passed := firstNotes(ctx, ws)
	for _, c := range cards {
		if c.Facts != nil && !slices.Contains(told, c.Facts.Seen[0].Path) {
			all = append(all, Source{Kind: notesKind, Name: c.Facts.Seen[0].Path, Note: "this session began without it; a new one reads it"})
		}
	}
	return append(all, slices.DeleteFunc(passed, func(s Source) bool { return slices.Contains(told, s.Name) })...)
}

func (ws *sharedWorkspace) ruleProblems() (all []Source) {
	for _, p := range ws.rules.Problems {
		all = append(all, Source{
			Kind: ruleKind, Name: p.String(), Note: p.Reason, warns: !p.Idle,
			warning: fmt.Sprintf("The rule %s was not understood, and has no effect: %s.", p.String(), p.Reason),
		})
	}
	return all
}

func offerSources(offers []Offer) (all []Source) {
	for _, o := range offers {
		s := Source{Kind: serverKind, Name: strings.TrimPrefix(o.Name+" in "+o.File, " in "), Note: o.Problem, warns: o.Name == ""}
		if o.Status == Approved {
			s.Name, s.Used, s.Note = o.Name, true, o.File
		} else if o.Status != Unusable {
			s.Note, s.warns = fmt.Sprintf("%s. To see it and approve it: glassbox mcp approve %s", o.Status, o.Name), o.Waits()
			s.warning = fmt.Sprintf("The MCP server %s is off: %s", s.Name, s.Note)
		}
		all = append(all, s)
	}
	return all
}

// SourceLines gives sources as rows to print. Those in use share a row when they are of one kind and from one place.
func SourceLines(sources []Source) (used, passed [][2]string) {
	var groups [][]Source
	for _, s := range sources {
		if i := slices.IndexFunc(groups, func(g []Source) bool { return g[0].Kind == s.Kind && g[0].Note == s.Note }); !s.Used {
			passed = append(passed, [2]string{s.Kind, s.Name + ": " + s.Note})
		} else if i >= 0 {
			groups[i] = append(groups[i], s)
		} else {
			groups = append(groups, []Source{s})
		}
	}
	for _, group := range groups {
		var names []string
		for _, s := range group {
			names = append(names, s.Name)
		}
		used = append(used, [2]string{group[0].Kind, strings.TrimSuffix(strings.Join(names, ", ")+" ("+group[0].Note+")", " ()")})
	}
	return used, passed
}
