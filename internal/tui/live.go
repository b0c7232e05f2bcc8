package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/look"
	"glassbox/internal/tui/plain"

	"charm.land/bubbles/v2/spinner"
	"github.com/dustin/go-humanize/english"
)

// live is what the running step has done so far.
type live struct {
	text, reasoning []byte
	// settled is how much of text has been printed, and claimed how much of that the step's cards have accounted for.
	settled, claimed int
	// folded is set once the reasoning has been printed.
	folded bool
	// drawn caches the lines of the unsettled text.
	drawn []string

	// started are the ids of calls' cards. Only a step in this process tells of them.
	started []string
	results []wire.ToolResult

	// printing is the end of what the person's own command has printed.
	printing string

	retry     *wire.StepWaiting
	retryFrom time.Time
}

func (v *live) add(chunk wire.Chunk) {
	switch v.retry = nil; chunk.Type {
	case wire.ChunkText:
		v.text, v.drawn = append(v.text, chunk.TextDelta...), nil
	case wire.ChunkReasoning:
		if chunk.ReplacesText {
			v.text, v.settled, v.drawn = nil, 0, nil
		}
		v.reasoning = append(v.reasoning, chunk.Text...)
	}
}

func (v *live) unsettled() string { return string(v.text[v.settled:]) }

// remainder gives the part of a reply's card that was not printed while it streamed.
func (v *live) remainder(content string) (rest string, continues bool) {
	printed := string(v.text[v.claimed:v.settled])
	lead := len(printed) - len(strings.TrimLeft(printed, " \t\r\n"))
	head, body := strings.TrimSpace(printed), strings.TrimLeft(content, " \t\r\n")
	if rest, ok := strings.CutPrefix(body, head); ok && head != "" {
		v.claimed = v.settled
		return rest, true
	}
	if body = strings.TrimSpace(body); strings.HasPrefix(head, body) {
		v.claimed += lead + len(body)
		return "", true
	}
	return content, false
}

// settleStream prints the blocks of a reply that can no longer change, so a long one can be read from its start.
func (m *model) settleStream() {
	v := &m.live
	if m.runningStep().Kind != string(session.ModelStep) || len(v.text) == 0 {
		return
	}
	if len(v.reasoning) > 0 && !v.folded {
		v.folded = true
		m.print(m.look.Thought(string(v.reasoning)))
	}
	text := v.unsettled()
	if end, _ := scanBlocks(text); end > 0 {
		m.print(m.look.Reply(text[:end], v.settled > 0))
		v.settled, v.drawn = v.settled+end, nil
	}
}

// scanBlocks gives where the last block of Markdown starts, at the margin after
// a blank line, and the line that opened a fence of code which is still open.
func scanBlocks(text string) (last int, opener string) {
	at, afterBlank, begun := 0, false, false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if opener == "" && afterBlank && begun && trimmed != "" && line[0] != ' ' && line[0] != '\t' {
			last = at
		}
		switch fence := fenceOf(trimmed); {
		case opener == "" && fence != "":
			opener = trimmed
		case opener != "" && fence == trimmed && strings.HasPrefix(fence, fenceOf(opener)):
			opener = ""
		}
		at, afterBlank, begun = at+len(line), trimmed == "", begun || trimmed != ""
	}
	return last, opener
}

func fenceOf(line string) string {
	for _, mark := range []string{"`", "~"} {
		if rest := strings.TrimLeft(line, mark); len(line)-len(rest) >= 3 && !strings.Contains(rest, "`") {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

// streamLines draws no more of the unsettled text than a screen could hold.
func (m *model) streamLines() []string {
	if v := &m.live; v.drawn == nil {
		text, continues := v.unsettled(), v.settled > 0
		lines := strings.SplitAfter(text, "\n")
		shown := strings.Join(lines[max(0, len(lines)-m.height):], "")
		shown = shown[max(0, len(shown)-4*m.height*m.look.Width):]
		if len(shown) < len(text) {
			_, opener := scanBlocks(text[:len(text)-len(shown)])
			text, continues = opener+"\n"+strings.ToValidUTF8(shown, ""), true
		}
		v.drawn = m.look.Streaming(text, continues)
	}
	return m.live.drawn
}

// glimpse keeps up with the output of the person's own command, one look at a time.
func (m *model) glimpse() {
	step, s := m.runningStep(), m.session
	if step.Author != coder.ShellAuthor || m.glimpsing {
		return
	}
	m.glimpsing = true
	m.aside(func(context.Context) change {
		text := s.Printing()
		return func(m *model) {
			if m.session == s && m.runningStep().StartSeq == step.StartSeq && text != "" {
				m.live.printing = text
			}
			m.after(coder.PrintingEvery, func(m *model) { m.glimpsing = false })
		}
	})
}

func (m *model) spinner() string { return spinner.MiniDot.Frames[m.frame%len(spinner.MiniDot.Frames)] }

// stepLines draws the running step, or the calls that wait for the next.
func (m *model) stepLines() (lines []string) {
	switch step := m.runningStep(); session.StepKind(step.Kind) {
	case session.ModelStep:
		if len(m.live.text) > 0 {
			return m.streamLines()
		} else if len(m.live.reasoning) > 0 {
			return m.look.Thinking(string(m.live.reasoning), 3)
		}
	case session.ToolsStep:
		return m.callLines(step.CallIDs, true)
	case session.CheckStep:
		return m.look.Panel(look.Call{Name: "check", Args: step.Command, Spinner: m.spinner()})
	case "":
		return m.callLines(m.state.Next.WaitingIDs, false)
	}
	return nil
}

func (m *model) callLines(ids []string, running bool) (lines []string) {
	results := slices.Clone(m.live.results)
	for _, id := range ids {
		c := m.cards[id]
		call := look.Call{Name: c.Metadata.ToolName, Args: c.Content}
		asks := slices.ContainsFunc(m.state.Questions, func(q wire.Question) bool { return q.CardID == id })
		if i := slices.IndexFunc(results, func(r wire.ToolResult) bool { return r.CallID == c.Metadata.CallID && r.ToolName == call.Name }); i >= 0 {
			call.Ended, call.Failed, call.Result = true, results[i].IsError, results[i].Result
			results = slices.Delete(results, i, i+1)
		} else if running && !asks && (slices.Contains(m.live.started, id) || len(m.live.started)+len(m.state.Questions) == 0) {
			call.Spinner, call.Result = m.spinner(), m.live.printing
		}
		lines = append(lines, m.look.Panel(call)...)
	}
	return lines
}

// activity is one line on what is happening, or on what Enter would do.
func (m *model) activity() []string {
	l, step := m.look, m.runningStep()
	if !m.busy() {
		if !m.unfinished() || len(m.work.queue) > 0 {
			return nil
		}
		next := "call the model"
		if n := m.state.Next; n.Action == "tools" {
			next = "run " + english.Plural(len(n.WaitingIDs), "call", "")
		} else if n.Action == "check" {
			next = "run the check, " + plain.Line(n.Reason, 40)
		}
		paused := "‖ Paused."
		if m.state.Halted.Code == fault.LimitReached {
			paused = "‖ Paused at a limit. Go on?"
		}
		return []string{l.Fit(l.Warn.Render(paused) + l.Dim.Render(" Press Enter to "+next+", or write something else."))}
	}
	doing := "Working"
	switch r := m.live.retry; {
	case r != nil:
		wait := time.Duration(r.WaitMs)*time.Millisecond - m.now().Sub(m.live.retryFrom) + time.Second/2
		return l.Note(fmt.Sprintf("%s Trying again in %s (%d of %d). Esc stops.", r.Reason, look.Elapsed(wait), r.Attempt, r.Attempts))
	case step.Kind == string(session.CompactionStep):
		doing = "Compacting"
	case step.Kind == string(session.ModelStep) && len(m.live.text) > 0:
		doing = "Writing"
	case step.Kind == string(session.ModelStep) && len(m.live.reasoning) > 0:
		doing = "Thinking"
	case step.Kind == string(session.ModelStep):
		doing = "Waiting for the model"
	}
	about := " · Esc stops"
	if step.Kind != "" {
		about = " · " + look.Elapsed(m.inStep()) + about
	}
	if m.state.Pausing {
		about += " · pausing after this step"
	}
	return []string{l.Fit(l.Agent.Render(m.spinner()+" "+doing) + l.Dim.Render(about))}
}

func (m *model) inStep() time.Duration {
	if step := m.runningStep(); step.Kind != "" {
		return m.now().Sub(time.UnixMilli(step.Timestamp))
	}
	return 0
}
