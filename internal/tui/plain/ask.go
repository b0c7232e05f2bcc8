package plain

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// Asker puts a session's questions to a person at a terminal, one at a time.
type Asker struct {
	out    io.Writer
	answer func(engine.ToolAnswer) error

	mu sync.Mutex
	// waiting[0] is on the screen.
	waiting []wire.Question
	// closed is set when the input has ended.
	closed bool
}

// NewAsker reads lines from in until it ends. A line typed while nothing is asked is dropped, so that it approves nothing.
func NewAsker(in io.Reader, out io.Writer, answer func(engine.ToolAnswer) error) *Asker {
	a := &Asker{out: out, answer: answer}
	go func() {
		for lines := bufio.NewScanner(in); lines.Scan(); {
			a.take(strings.TrimSpace(lines.Text()))
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		a.closed = true
		a.showLocked()
	}()
	return a
}

// See takes a session's next message.
func (a *Asker) See(message wire.Message) {
	update, ok := message.(wire.StateUpdated)
	if !ok {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	before := a.waiting
	a.waiting = update.Partial.Questions
	if len(a.waiting) > 0 && (len(before) == 0 || before[0].CardID != a.waiting[0].CardID || before[0].Reason != a.waiting[0].Reason) {
		a.showLocked()
	}
}

func (a *Asker) showLocked() {
	if len(a.waiting) == 0 {
		return
	}
	q := a.waiting[0]
	switch {
	case a.closed:
		_ = a.answer(engine.ToolAnswer{CallID: q.CardID, Approve: new(false), Result: new(wire.Text("[No response]"))}) // it may have lapsed
	case q.Kind == string(session.AskResult):
		fmt.Fprintf(a.out, "\nThe agent asks: %s\n", Visible(q.Reason))
		for i, choice := range q.Choices {
			fmt.Fprintf(a.out, "  %d. %s\n", i+1, Visible(choice))
		}
		fmt.Fprint(a.out, "Your answer: ")
	default:
		fmt.Fprintf(a.out, "\n%s needs your permission. %s\n\n%s\n\n", Visible(q.ToolName), Visible(q.Reason), indent(Visible(strings.TrimRight(q.Detail, "\n"))))
		fmt.Fprintln(a.out, "  y  allow it once")
		if q.Grant != "" {
			fmt.Fprintf(a.out, "  s  allow for this session (%s)\n  a  always allow that for this project\n", Line(q.Grant, 300))
		}
		if q.Wider != "" {
			fmt.Fprintf(a.out, "  w  allow more widely for this session (%s)\n  p  always allow those for this project\n", Line(q.Wider, 200))
		}
		fmt.Fprint(a.out, "  n  deny it; add a reason after the n\nYour choice: ")
	}
}

func indent(text string) string { return "  │ " + strings.ReplaceAll(text, "\n", "\n  │ ") }

func (a *Asker) take(line string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.waiting) == 0 {
		return
	}
	cmd, understood := reply(a.waiting[0], line)
	if !understood {
		fmt.Fprint(a.out, "That is none of the choices. Try again: ")
	} else if err := a.answer(cmd); err != nil {
		fmt.Fprintln(a.out, Visible(err.Error()))
	}
}

func reply(q wire.Question, line string) (cmd engine.ToolAnswer, understood bool) {
	cmd = engine.ToolAnswer{CallID: q.CardID}
	if q.Kind == string(session.AskResult) {
		if n, err := strconv.Atoi(line); err == nil && n >= 1 && n <= len(q.Choices) {
			line = q.Choices[n-1]
		}
		cmd.Result = new(wire.Text(line))
		return cmd, line != ""
	}
	word, rest, _ := strings.Cut(line, " ")
	is := func(words ...string) bool {
		return slices.Contains(words, strings.TrimRight(strings.ToLower(word), ",.:"))
	}
	cmd.Approve = new(true)
	switch {
	case is("n", "no"):
		cmd.Approve, cmd.Reason = new(false), strings.TrimSpace(rest)
	case rest != "":
		return cmd, false
	case is("s") && q.Grant != "":
		cmd.Scope = session.ForSession
	case is("a") && q.Grant != "":
		cmd.Scope = session.ForProject
	case is("w") && q.Wider != "":
		cmd.Scope, cmd.Grant = session.ForSession, q.Wider
	case is("p") && q.Wider != "":
		cmd.Scope, cmd.Grant = session.ForProject, q.Wider
	default:
		return cmd, is("y", "yes")
	}
	return cmd, true
}
