package runner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/clip"
	"glassbox/internal/feature/cell/inspect"
	"glassbox/internal/feature/cell/turtle"
)

const (
	// maxReport allows for output in which every byte is escaped.
	maxReport  = 2 << 20
	maxMessage = 2000
)

// collector builds a Result from a child's reports. It trusts none of them: a
// Python program can write to the same pipe.
type collector struct {
	// end kills the child.
	end func()
	// printed, if set, is called after each piece of output.
	printed func()
	stderr  head
	// feed takes a line for the child, which reads each before it asks for another.
	feed chan []byte

	input    []string
	from     Paused
	reads    []InputRead
	question string
	said     strings.Builder
	canvas   turtle.Canvas

	partial    []byte
	output     strings.Builder
	units      int
	trace      Trace
	traceBytes int
	untraced   string
	refusal    string

	over    bool
	overAt  time.Time
	failure *Failure
}

func (c *collector) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		if c.over {
			break
		}
		c.partial = append(c.partial, line...)
		if line[len(line)-1] != '\n' && len(c.partial) <= maxReport {
			continue
		}
		var r report
		if json.Unmarshal(c.partial, &r) != nil || !c.take(r, len(c.partial)) {
			c.finish(&Failure{Kind: FailCrash, Message: "The program's process sent a report that makes no sense."})
		}
		c.partial = c.partial[:0]
	}
	return len(p), nil
}

// take reports false if r breaks the protocol.
func (c *collector) take(r report, size int) bool {
	if r.Step != nil {
		// A child stops after the step that passes the size, and that step is itself bounded.
		if c.traceBytes += size; c.traceBytes > maxTraceSize+maxReport || len(c.trace.Steps) >= MaxSteps || !c.step(r) {
			return false
		}
	}
	if r.Cut {
		c.trace.Cut = fmt.Sprintf("Recording stopped after %d steps, and the program ran on.", len(c.trace.Steps))
		if len(c.trace.Steps) < MaxSteps {
			c.trace.Cut = fmt.Sprintf("Recording stopped after %d steps, because they held so much data or were so slow to record, and the program ran on.", len(c.trace.Steps))
		}
	}
	if r.Untraced != "" {
		c.untraced = clip.Bytes(r.Untraced, maxMessage)
	}
	if r.Output != "" {
		c.said.WriteString(c.print(r.Output))
	}
	if r.Question != "" {
		c.question = c.print(r.Question)
	}
	if r.Read {
		c.read()
	}
	if r.Turtle != nil && !c.draw(*r.Turtle) || r.Done && r.Error != nil && r.Error.Kind == FailInput && !c.pause(r.Clock) {
		return false
	}
	if c.refusal = clip.Bytes(r.Refusal, maxMessage); r.Done && !c.over {
		if r.Error != nil {
			r.Error.Explanation = slowBecause[r.Doing]
		}
		c.finish(r.Error)
	}
	return true
}

func (c *collector) print(text string) (kept string) {
	kept = clip.Head(text, MaxOutput-c.output.Len())
	c.output.WriteString(kept)
	c.units += inspect.Units(kept)
	if len(kept) < len(text) {
		c.finish(&Failure{Kind: FailOutput})
	}
	if c.printed != nil {
		c.printed()
	}
	return kept
}

func (c *collector) step(r report) bool {
	t, step := &c.trace, *r.Step
	within := func(indexes []int, size int) bool {
		return !slices.ContainsFunc(indexes, func(i int) bool { return i < 0 || i >= size })
	}
	variables, tasks := len(t.Variables)+len(r.Variables), len(t.Tasks)+len(r.Tasks)
	sound := within(step.Stack, len(t.Frames)+len(r.Frames)) && within(step.Scopes, len(t.Scopes)+len(r.Scopes)) &&
		within(step.Microtasks, tasks) && within(step.Timers, tasks) &&
		!slices.ContainsFunc(r.Frames, func(f TraceFrame) bool { return !within(f.Variables, variables) }) &&
		!slices.ContainsFunc(r.Scopes, func(s TraceScope) bool { return s.Variables == nil || !within(s.Variables, variables) })
	if sound {
		step.Output = c.units
		t.Steps = append(t.Steps, step)
		t.Frames, t.Scopes = append(t.Frames, r.Frames...), append(t.Scopes, r.Scopes...)
		t.Variables, t.Tasks = append(t.Variables, r.Variables...), append(t.Tasks, r.Tasks...)
	}
	return sound
}

func (c *collector) finish(failure *Failure) {
	c.over, c.overAt, c.failure = true, time.Now(), failure
	c.end()
}

func (c *collector) result() Result {
	result := Result{Success: c.failure == nil, Output: c.output.String(), Error: c.failure, Untraced: c.untraced}
	result.Said, result.Reads, result.Drawing = c.said.String(), c.reads, c.canvas.Drawing()
	if c.failure != nil && c.failure.Kind == FailInput {
		result.Paused, result.Question = &c.from, c.question
	}
	t := c.trace
	if len(t.Steps) == 0 {
		return result
	}
	if t.Cut == "" {
		// A child that was killed could not record its own end.
		if last := t.Steps[len(t.Steps)-1]; last.Event != EventEnd {
			last.Event, last.Output = EventEnd, c.units
			t.Steps = append(t.Steps, last)
		}
		last := &t.Steps[len(t.Steps)-1]
		last.Note = "The program ends"
		if c.failure != nil {
			last.Note, last.Line = clip.Bytes(c.failure.Message, 200), c.failure.Line
		}
	}
	// The browser is promised lists, never null.
	t.Frames, t.Scopes = append([]TraceFrame{}, t.Frames...), append([]TraceScope{}, t.Scopes...)
	t.Variables, t.Tasks = append([]TraceVariable{}, t.Variables...), append([]TraceTask{}, t.Tasks...)
	result.Trace = &t
	return result
}

// head keeps the start of what is written to it.
type head struct{ text []byte }

func (h *head) Write(p []byte) (int, error) {
	h.text = append(h.text, p[:min(len(p), maxMessage-len(h.text))]...)
	return len(p), nil
}

func (h *head) firstLine() string {
	line, _, _ := strings.Cut(strings.TrimSpace(strings.ToValidUTF8(string(h.text), "")), "\n")
	return line
}
