package tutor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"glassbox/internal/base/clip"
	"glassbox/internal/feature/cell/runner"
)

// How much a step matters when not all fit.
const (
	routine = iota
	notable
	atAnEnd
)

// traceLines says of each step what has changed since the one before, and then what happens.
func (r Run) traceLines() []line {
	t, output := r.Trace, utf16.Encode([]rune(r.Output))
	lines := make([]line, len(t.Steps))
	values := map[string]string{}
	var before runner.TraceStep
	moves := r.turtleMoves()
	for i, step := range t.Steps {
		var parts []string
		rank := routine
		if from, to := min(before.Output, len(output)), min(step.Output, len(output)); to > from {
			parts = append(parts, fmt.Sprintf("printed %q", clip.Bytes(strings.TrimSuffix(string(utf16.Decode(output[from:to])), "\n"), valueRoom)))
		}
		if !slices.Equal(before.Microtasks, step.Microtasks) {
			parts = append(parts, "microtask queue "+queue(t, step.Microtasks, step.MoreMicrotasks))
		}
		if !slices.Equal(before.Timers, step.Timers) {
			parts = append(parts, "timer queue "+queue(t, step.Timers, step.MoreTimers))
		}
		if len(parts) > 0 || !slices.Contains([]runner.TraceEvent{runner.EventLine, runner.EventCall, runner.EventReturn}, step.Event) {
			rank = notable
		}
		parts = append(parts, moves[i+1]...)
		if i < 6 || i >= len(t.Steps)-3 {
			rank = atAnEnd
		}
		parts = slices.Concat(changes(t, step, values), parts, []string{happening(t, step)})
		lines[i] = line{i + 1, rank, clip.Bytes(fmt.Sprintf("step %d: %s", i+1, strings.Join(parts, "; ")), lineRoom)}
		before = step
	}
	return lines
}

// turtleMoves says where each turtle has got to, by step.
func (r Run) turtleMoves() map[int][]string {
	moves := map[int][]string{}
	if r.Drawing != nil {
		for _, p := range r.Drawing.Poses {
			moves[p.Step] = append(moves[p.Step], fmt.Sprintf("turtle %d is at (%g, %g) heading %g", p.Turtle, p.X, p.Y, p.Heading))
		}
	}
	return moves
}

// changes lists the variables whose values differ from those last seen, and updates those.
func changes(t *runner.Trace, step runner.TraceStep, values map[string]string) (parts []string) {
	for _, s := range step.Scopes {
		scope := t.Scopes[s]
		for _, index := range scope.Variables {
			v := t.Variables[index]
			if key := scope.Name + " " + v.Name; !v.Unset && values[key] != v.Value {
				values[key] = v.Value
				if !strings.HasPrefix(v.Value, "[Function") && !strings.HasPrefix(v.Value, "[AsyncFunction") && !strings.HasPrefix(v.Value, "<function") {
					parts = append(parts, v.Name+" = "+clip.Bytes(v.Value, valueRoom))
				}
			}
		}
	}
	return parts
}

func queue(t *runner.Trace, tasks []int, more int) string {
	const most = 3
	var labels []string
	for _, index := range tasks[:min(most, len(tasks))] {
		labels = append(labels, t.Tasks[index].Label)
	}
	if more += len(tasks) - len(labels); more > 0 {
		labels = append(labels, fmt.Sprintf("%d more", more))
	}
	return "[" + strings.Join(labels, ", ") + "]"
}

func happening(t *runner.Trace, step runner.TraceStep) string {
	switch step.Event {
	case runner.EventLine:
		return fmt.Sprintf("line %d is next", step.Line)
	case runner.EventCall, runner.EventResume:
		var names []string
		for _, index := range slices.Backward(step.Stack[:min(4, len(step.Stack))]) {
			names = append(names, t.Frames[index].Name)
		}
		if depth := len(step.Stack) + step.MoreFrames; depth > len(names) {
			names = slices.Insert(names, 0, fmt.Sprintf("%d more", depth-len(names)))
		}
		return fmt.Sprintf("%s; call stack [%s]", cmp.Or(step.Note, string(step.Event)), strings.Join(names, " > "))
	case runner.EventIdle:
		return cmp.Or(step.Note, "the call stack is empty")
	case runner.EventTimer:
		return fmt.Sprintf("%s, at %d ms", cmp.Or(step.Note, "a timer fires"), step.ClockMs)
	default:
		return cmp.Or(step.Note, string(step.Event))
	}
}
