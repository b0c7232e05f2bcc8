// Package packet writes review packets and the class CSV. It is given only
// types with no private fields, and what people wrote stays text in each format.
package packet

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"glassbox/internal/feature/research/api"
)

const (
	title   = "Research review packet"
	caution = "This text was checked for common personal details, which does not make it anonymous. Read it before you share it. The chat with the guide is left out. Signals count what was written, and are no grade."
	blank   = "(not written)"
)

// document is what Markdown and the page both show, so that they cannot differ.
type document struct {
	Title, Caution string
	Sections       []section
}

type section struct {
	Heading string
	// Facts are the program's own short lines. Entries are people's text, or the guide's.
	Facts, Entries []entry
	// Paired sections show their entries side by side where they can.
	Paired bool
}

type entry struct{ Label, Text string }

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

func outline(p api.ReviewPacket) document {
	w := p.Worksheet
	progress := section{Heading: "Progress", Facts: []entry{
		{"Record", p.SessionID}, {"Saved", p.SavedAt},
		{"State", fmt.Sprintf("%s (%d of %d)", p.State, slices.Index(api.ResearchStates, p.State)+1, len(api.ResearchStates))},
		{"Ready for first pass", yesNo(p.Readiness.FirstPass)}, {"Ready for second pass", yesNo(p.Readiness.SecondPass)}, {"Ready for review", yesNo(p.Readiness.Review)},
	}}
	if p.Label != "" {
		progress.Facts = slices.Insert(progress.Facts, 0, entry{"Learner", p.Label})
	}
	for _, m := range p.Missing {
		progress.Facts = append(progress.Facts, entry{"Still to do", m.Text})
	}
	signals := section{Heading: "Signals"}
	for _, e := range p.Evidence {
		signals.Facts = append(signals.Facts, entry{e.Label, e.Value})
	}
	sections := []section{
		{Heading: "Question", Entries: []entry{{"In the student's words", w.Intent}, {"What they believed at first", w.PriorBelief}}},
		progress, signals,
		{Heading: "Boundary", Entries: []entry{{"What stays with the student", w.Boundary}}},
		{Heading: "Plans", Paired: true, Entries: []entry{
			{"First pass, by the guide", p.Passes.First}, {"Second pass, by the guide", p.Passes.Second},
			{"The student's notes on the first plan", w.AIPlanNotes}, {"The student's revised plan", w.RevisedPlan},
		}},
	}
	for i, c := range p.SourceCards {
		sections = append(sections, section{Heading: fmt.Sprintf("Source %d: %s", i+1, c.Decision), Paired: true, Entries: []entry{
			{"Title", c.Title}, {"Address", c.URL}, {"Author", c.Author}, {"Date", string(c.Date)},
			{"Evidence", c.Evidence}, {"Uncertainty", c.Uncertainty}, {"What an independent source says", c.OutsideCheck},
		}})
	}
	sections = append(sections,
		section{Heading: "Source notes", Entries: []entry{{"On the sources together", w.SourceNotes}}},
		section{Heading: "Reflection", Entries: []entry{
			{"What the AI helped with", p.Reflection.Help}, {"What the student checked", p.Reflection.Verify},
			{"What remains their responsibility", p.Reflection.Responsibility}, {"Next time", p.Reflection.Next},
		}})
	if o := p.Observer; o != nil {
		const unmarked = "not marked"
		sections = append(sections, section{Heading: "Observer", Entries: []entry{{"Note", o.Note}}, Facts: []entry{
			{"Explained the question", cmp.Or(o.ExplainedQuestion, unmarked)}, {"Named a problem with a source", cmp.Or(o.NamedSourceIssue, unmarked)},
			{"Kept responsibility", cmp.Or(o.KeptResponsibility, unmarked)}, {"Used the AI for hints", cmp.Or(o.UsedAIForHints, unmarked)},
		}})
	}
	for _, s := range sections {
		for i, e := range s.Entries {
			s.Entries[i].Text = cmp.Or(strings.TrimSpace(e.Text), blank)
		}
	}
	return document{Title: title, Caution: caution, Sections: sections}
}

//go:embed page.html
var pageHTML string

var page = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(pageHTML)) })

// HTML writes a page to print. It has no script and loads nothing, also when saved as a file.
func HTML(w io.Writer, p api.ReviewPacket) error { return page().Execute(w, outline(p)) }
