package tutor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/feature/cell/runner"
)

// Run is a program and what it did.
type Run struct {
	// Number counts the runs of its cell from 1.
	Number     int
	Language   runner.Language
	Code       string
	Prediction string
	runner.Result
}

// Steps is the length of the trace.
func (r Run) Steps() int {
	if r.Trace == nil {
		return 0
	}
	return len(r.Trace.Steps)
}

// The room, in bytes, for each part of a card. A short program's card is far smaller than their sum.
const (
	codeRoom   = 3000
	outputRoom = 500
	traceRoom  = 2000
	lineRoom   = 200
	valueRoom  = 60
)

func (r Run) waiting() bool { return r.Error != nil && r.Error.Kind == runner.FailInput }

// BareCard is a run's card with none of the learner's words in it.
func BareCard(r Run) string {
	return fmt.Sprintf("Run %d of a %s cell in a lesson. Its code and output are not sent to the model.", r.Number, label(r.Language))
}

// Card is a run as a model reads it. Whatever is left out is marked.
func Card(r Run) string {
	var card strings.Builder
	outcome := "It finished."
	if e := r.Error; r.waiting() {
		outcome = fmt.Sprintf("It is waiting on line %d for the learner to type a line.", e.Line)
	} else if e != nil && e.Line > 0 {
		outcome = fmt.Sprintf("It failed on line %d: %s", e.Line, clip.Bytes(e.Message, lineRoom))
	} else if e != nil {
		outcome = "It failed: " + clip.Bytes(e.Message, lineRoom)
	}
	fmt.Fprintf(&card, "Run %d of a %s cell. %s\n\nCode:\n%s\n", r.Number, label(r.Language), outcome, r.listing())
	if r.Prediction != "" {
		fmt.Fprintf(&card, "\nThe learner predicted:\n%s\n", ends(r.Prediction, lineRoom))
	}
	heading := "Output"
	if len(r.Reads) > 0 {
		heading = "Output, with what the learner typed after each question"
	}
	fmt.Fprintf(&card, "\n%s:\n%s\n", heading, cmp.Or(ends(strings.TrimSuffix(r.Transcript(), "\n"), outputRoom), "(none)"))
	if r.Drawing != nil {
		fmt.Fprintf(&card, "\nTurtle:\n%s\n", clip.Bytes(r.Drawing.Description, outputRoom))
	}
	if r.Steps() == 0 {
		return card.String() + "\nThere is no trace. " + cmp.Or(r.Untraced, "No line ran.")
	}
	shown := pick(r.traceLines(), traceRoom)
	if len(shown) < r.Steps() {
		fmt.Fprintf(&card, "\nTrace (%d of its %d steps):\n", len(shown), r.Steps())
	} else {
		card.WriteString("\nTrace:\n")
	}
	card.WriteString(joinLines(shown) + "\n")
	if r.Trace.Cut != "" {
		card.WriteString(r.Trace.Cut + "\n")
	}
	return card.String() + "\n" + fill("cite", "{example}", r.exampleStep())
}

// line is a numbered line of code or of a trace. Where not all fit, those of a higher rank are kept.
type line struct {
	number, rank int
	text         string
}

func pick(lines []line, room int) []line {
	lines = slices.Clone(lines)
	slices.SortStableFunc(lines, func(a, b line) int { return b.rank - a.rank })
	for i, l := range lines {
		if room -= len(l.text) + 1; room < 0 {
			lines = lines[:i]
			break
		}
	}
	slices.SortFunc(lines, func(a, b line) int { return a.number - b.number })
	return lines
}

func joinLines(lines []line) string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return strings.Join(texts, "\n")
}

func (r Run) listing() string {
	var lines []line
	for text := range strings.Lines(r.Code) {
		l := line{number: len(lines) + 1}
		l.text = fmt.Sprintf("%d| %s", l.number, clip.Bytes(strings.TrimRight(text, " \t\r\n"), lineRoom))
		if r.Error != nil && r.Error.Line > 0 && max(l.number-r.Error.Line, r.Error.Line-l.number) <= 5 {
			l.rank = 1
		}
		lines = append(lines, l)
	}
	shown := pick(lines, codeRoom)
	if len(shown) == len(lines) {
		return joinLines(shown)
	}
	return fmt.Sprintf("%s\n(%d of %d lines are shown)", joinLines(shown), len(shown), len(lines))
}

// ends keeps the start and the end of a long text.
func ends(text string, room int) string {
	if len(text) <= room {
		return text
	}
	head, tail := text[:room*2/3], text[len(text)-room/3:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n(%d bytes are left out)\n%s", head, len(text)-len(head)-len(tail), tail), "")
}
