package plain

import (
	"fmt"
	"io"
	"strings"

	"glassbox/internal/agent/harness"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

const (
	width = 120
	// checkLines is how much is shown of the output of a check that ends a run.
	checkLines = 20
)

// Progress writes a line for each thing that an agent or its harness does.
type Progress struct {
	Out io.Writer
	// start is what the session had spent before, and totals what it has now.
	start, totals wire.Totals
	begun         bool
	calls         map[string]string
}

func (p *Progress) say(format string, args ...any) { fmt.Fprintf(p.Out, format+"\n", args...) }

// See takes a session's next message.
func (p *Progress) See(message wire.Message) {
	switch m := message.(type) {
	case wire.SessionState:
		if p.totals = m.State.Totals; !p.begun {
			p.start, p.begun = p.totals, true
		}
	case wire.StateUpdated:
		p.totals = m.Partial.Totals
		p.cards(m.Partial.Messages)
		for _, step := range m.Partial.Steps {
			p.step(step)
		}
	case wire.ToolExecuting:
		if p.calls == nil {
			p.calls = map[string]string{}
		}
		p.calls[m.CallID] = Line(m.ToolName+" "+Arguments(m.Args), width-2)
		p.say("→ %s", p.calls[m.CallID])
	case wire.ToolFinished:
		if _, ran := p.calls[m.CallID]; m.IsError || !ran {
			p.say("✗ %s: %s", Line(m.ToolName, 40), Line(m.Result, 3*width))
		}
		delete(p.calls, m.CallID)
	case wire.StepWaiting:
		p.say("… %s Trying again in %.0f s (%d of %d).", Line(m.Reason, 2*width), float64(m.WaitMs)/1000, m.Attempt, m.Attempts)
	}
}

func (p *Progress) cards(cards []session.Card) {
	final := true
	for _, c := range cards {
		final = final && c.Type != session.ToolCall
	}
	for _, c := range cards {
		switch f := c.Did(); {
		case c.Type == session.Assistant && !final:
			p.say("%s", Visible(strings.TrimSpace(c.Content)))
		case c.Type == session.Summary && !c.Metadata.Partial:
			p.say("• compaction: wrote a summary of %d cards", len(c.Metadata.Summarizes))
		case c.Type == session.Reminder && c.Metadata.Author == harness.CutAuthor:
			p.say("!!! %s", Line(firstLine(c.Content), 3*width))
		case c.Type == session.Reminder && f.Halt == "":
			p.say("• %s: %s", c.Metadata.Author, Line(firstLine(c.Content), 3*width))
		case c.Type == session.Reminder && f.Check:
			p.lastCheck(c.Content)
		case c.Type == session.ToolResult && f.ExitCode != nil && *f.ExitCode != 0:
			p.say("  exit code %d", *f.ExitCode)
		}
		for _, warning := range Warnings(c) {
			p.say("!!! %s", warning)
		}
	}
}

// lastCheck shows the end of the output that follows a reminder's own words.
func (p *Progress) lastCheck(reminder string) {
	_, output, _ := strings.Cut(reminder, "\n\n")
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if over := len(lines) - checkLines; over > 0 {
		lines = append([]string{"…"}, lines[over:]...)
	}
	for _, line := range lines {
		p.say("  │ %s", Line(line, 3*width))
	}
}

func (p *Progress) step(s wire.Step) {
	switch running := s.Status == string(session.InFlight); {
	case running && s.Kind == string(session.CheckStep):
		p.say("→ check: %s", Line(s.Command, width))
	case running && s.FallbackFor != "":
		p.say("• %s stands in for %s", Line(s.ModelID, width), Line(s.FallbackFor, width))
	case s.Status == string(session.Failed) && s.Kind == string(session.CompactionStep):
		p.say("• compaction failed: %s", Line(s.Error, 3*width))
	}
}

// Spent sums up the calls, tokens and cost since the first message.
func (p *Progress) Spent() string {
	return spent(p.totals, p.start)
}

func spent(now, before wire.Totals) string {
	u := now.Usage.Minus(before.Usage)
	text := fmt.Sprintf("model calls: %d, tool calls: %d, tokens: %d", now.ModelCalls-before.ModelCalls, now.ToolCalls-before.ToolCalls, u.Total())
	if u.CacheReadTokens > 0 {
		text += fmt.Sprintf(", cache hits: %d%%", 100*u.CacheReadTokens/u.Prompt())
	}
	switch unpriced := now.UnpricedCalls > before.UnpricedCalls; {
	case u.CostUSD == nil:
		return text + ", cost: unknown"
	case unpriced:
		return text + ", cost: at least " + Cost(*u.CostUSD)
	}
	return text + ", cost: " + Cost(*u.CostUSD)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
