// Package guide writes the model's tasks, runs them and checks the replies. It
// is handed redacted records, and has no way to store or change one.
package guide

import (
	"embed"
	"fmt"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/feature/research/api"
)

//go:embed text skills
var files embed.FS

func text(name string) string {
	data, err := files.ReadFile(name)
	if err != nil {
		panic(err) // the files are embedded, and a test reads each
	}
	return strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
}

// The passes.
const (
	First  = "first"
	Second = "second"
	Chat   = "chat"
)

const (
	// The check allows more words than a task asks for, since models count badly.
	chatWords = 130
	passWords = 230
	// recentTurns is how much of the chat the guide is shown.
	recentTurns = 8
)

// Task is one thing to ask a model, with what is needed to check its reply.
type Task struct {
	// Name is a pass or a skill.
	Name string
	// Quoted is all the text that came from people. It follows the instructions,
	// which never vary, and comes before the job, so that a cache keeps the most.
	Quoted            string
	instructions, job string
	// lead is a chat's job. It comes before Quoted, since a small model answers whatever it read last.
	lead string
	// examples come first, as earlier turns. Without them a small model carries on the student's part.
	examples []example

	maxWords int
	// forTeacher spares a reply the checks that keep answers from a student.
	forTeacher bool
	// topic is the research question, and known is the text that names the student's own sources.
	topic, known string
	// hint takes the place of a reply that fails twice.
	hint string
}

func (t Task) prompt() string {
	return strings.TrimSpace(t.lead + "\n\n" + t.Quoted + "\n\n" + strings.TrimSpace(t.job))
}

// Text is the whole task as one text.
func (t Task) Text() string {
	whole := t.instructions
	for _, e := range t.examples {
		whole += "\n\nA made-up example:\n" + e.prompt + "\nThe guide replies: " + e.reply
	}
	if len(t.examples) > 0 {
		whole += "\n\nNow the real student:"
	}
	return whole + "\n\n" + t.prompt()
}

type example struct{ prompt, reply string }

// chatExamples reads paragraphs of three lines: a question, a message and a reply.
func chatExamples() (all []example) {
	for paragraph := range strings.SplitSeq(text("text/examples.txt"), "\n\n") {
		lines := strings.Split(paragraph, "\n")
		var q quote
		q.section("record", func() { q.line("Question", lines[0]) })
		q.message(lines[1])
		all = append(all, example{strings.TrimSpace(q.String()), lines[2]})
	}
	return all
}

func recordTask(r api.ResearchRecord) Task {
	t := Task{instructions: text("text/instructions.txt"), topic: r.Worksheet.Intent, known: r.Worksheet.Intent}
	for _, c := range r.SourceCards {
		t.known += "\n" + c.Title + "\n" + c.URL + "\n" + c.Author + " " + string(c.Date)
	}
	return t
}

// ForPass writes the task for First, Second or Chat.
func ForPass(r api.ResearchRecord, pass, message string) Task {
	t := recordTask(r)
	t.Name, t.maxWords, t.job, t.hint = pass, passWords, text("text/"+pass+".txt"), text("text/hint-"+pass+".txt")
	var q quote
	q.section("record", func() { q.record(r, pass) })
	if pass == Chat {
		t.maxWords, t.lead, t.job = chatWords, strings.Replace(t.job, "{role}", stateLine("text/roles.txt", r.State), 1), ""
		t.examples = chatExamples()
		t.hint += " " + stateLine("text/hints.txt", r.State)
		q.section("earlier_chat", func() { q.turns(r.ChatTurns) })
	}
	q.message(message)
	t.Quoted = strings.TrimSpace(q.String())
	return t
}

// stateLine reads a file of lines "state: text".
func stateLine(name string, state api.ResearchState) string {
	for line := range strings.Lines(text(name)) {
		if rest, ok := strings.CutPrefix(line, string(state)+": "); ok {
			return strings.TrimSpace(rest)
		}
	}
	return ""
}

// quote writes people's text so that it cannot pass for anything else.
type quote struct{ strings.Builder }

var (
	// markup would open or close a section, or be read as a chat template's own token.
	markup    = lazy.Regexp(`<(\s*/|[|｜]|\pL)|\[(/?(?:INST|SYSTEM_PROMPT)\])`)
	lineBreak = lazy.Regexp(`\r\n|[\n\r\v\f\x{85}\x{2028}\x{2029}]`)
)

// line indents a value's later lines, so that only a true label starts one.
func (q *quote) line(label, value string) {
	if value = strings.TrimSpace(value); value != "" {
		fmt.Fprintf(q, "%s: %s\n", label, lineBreak().ReplaceAllString(markup().ReplaceAllString(value, "‹$1$2"), "\n    "))
	}
}

// section is left out if it would be empty.
func (q *quote) section(tag string, write func()) {
	before := q.String()
	q.Reset()
	write()
	inside := q.String()
	q.Reset()
	q.WriteString(before)
	if inside != "" {
		fmt.Fprintf(q, "<%s>\n%s</%s>\n", tag, inside, tag)
	}
}

func (q *quote) message(text string) { q.section("message", func() { q.line("Message", text) }) }

// record never writes the observer's part. A pass is not shown the reply that it will replace.
func (q *quote) record(r api.ResearchRecord, pass string) {
	w := r.Worksheet
	q.line("Question", w.Intent)
	q.line("What the student believed at first", w.PriorBelief)
	if pass != First {
		q.line("The guide's first plan", r.Passes.First)
	}
	q.line("Notes on the plan", w.AIPlanNotes)
	q.line("Boundary (what the student keeps for themselves)", w.Boundary)
	for i, c := range r.SourceCards {
		source := fmt.Sprintf("Source %d ", i+1)
		for _, f := range [][2]string{
			{"title", c.Title}, {"address", c.URL}, {"author", c.Author}, {"date", string(c.Date)}, {"evidence", c.Evidence},
			{"uncertainty", c.Uncertainty}, {"outside check", c.OutsideCheck}, {"decision", c.Decision},
		} {
			q.line(source+f[0], f[1])
		}
	}
	q.line("Notes on the sources", w.SourceNotes)
	if pass != First && pass != Second {
		q.line("The guide's second plan", r.Passes.Second)
	}
	q.line("The student's revised plan", w.RevisedPlan)
	q.line("Reflection, what AI helped with", r.Reflection.Help)
	q.line("Reflection, what was checked", r.Reflection.Verify)
	q.line("Reflection, what stays the student's", r.Reflection.Responsibility)
	q.line("Reflection, next time", r.Reflection.Next)
	if r.State == api.StateReview {
		q.signals(r)
	}
}

func (q *quote) signals(r api.ResearchRecord) {
	var counts []string
	for _, e := range r.Evidence {
		if e.Signal != "observer_check_count" {
			counts = append(counts, e.Label+": "+e.Value)
		}
	}
	q.line("Counted by the program", strings.Join(counts, "; "))
}

func (q *quote) turns(turns []api.ChatTurn) {
	if older := len(turns) - recentTurns; older > 0 {
		q.line("Left out", fmt.Sprintf("%d older messages", older))
		turns = turns[older:]
	}
	for _, turn := range turns {
		speaker := "Student"
		if turn.Role == "agent" {
			speaker = "Guide"
		}
		q.line(speaker, turn.Text)
	}
}
