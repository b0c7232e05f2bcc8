package lesson

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"glassbox/internal/core/check"
	"glassbox/internal/core/session"
)

// ToolUse is the part of a goal that says which tools were on, and what became of their calls.
type ToolUse struct {
	// Only are all the tools that are on, and Off some that are not.
	Only []string `toml:"only,omitempty"`
	Off  []string `toml:"off,omitempty"`
	// Ran and Refused name calls: a tool, and then perhaps a space and words in its arguments.
	Ran     []string `toml:"ran,omitempty"`
	Refused []string `toml:"refused,omitempty"`
}

func (u ToolUse) tools() (names []string) {
	for _, call := range slices.Concat(u.Ran, u.Refused) {
		name, _, _ := strings.Cut(call, " ")
		names = append(names, name)
	}
	return slices.Concat(names, u.Only, u.Off)
}

func (c goal) toolsNamed() []string {
	names := slices.Concat([]string{c.Calls}, c.Avoids, c.tools())
	for _, one := range c.Cases {
		names = slices.Concat(names, []string{one.Calls}, one.Avoids)
	}
	return names
}

func (u ToolUse) validate() error {
	for _, call := range slices.Concat(u.Ran, u.Refused) {
		if name, words, narrowed := strings.Cut(call, " "); name == "" || narrowed && check.ValidateWords([]string{words}) != nil {
			return fmt.Errorf(`looks for the call %.40q. Give a tool's name, and then any words of its arguments, as in "open_locker 42"`, call)
		}
	}
	return nil
}

// switchesLack does not say which tool is wrong where finding that out is the task.
func (u ToolUse) switchesLack(on []string) string {
	for _, name := range u.Off {
		if slices.Contains(on, name) {
			return name + " is still switched on."
		}
	}
	switch {
	case slices.ContainsFunc(u.Only, func(name string) bool { return !slices.Contains(on, name) }):
		return "A tool that this job should use is switched off."
	case len(u.Only) > 0 && slices.ContainsFunc(on, func(name string) bool { return !slices.Contains(u.Only, name) }):
		return "More tools are switched on than the job needs."
	}
	return ""
}

// fates says whether such a call ran, and whether one was kept from running. It reads
// the facts of results that a step made, so no edited or typed result counts.
func (j judge) fates(call string, cards []*session.Card) (ran, refused bool) {
	name, words, _ := strings.Cut(call, " ")
	meant := map[string]bool{}
	for _, card := range cards {
		switch m := card.Metadata; {
		case m.ToolName != name:
		case card.Type == session.ToolCall:
			meant[m.PairID] = words == "" || j.says(wording(card), words)
		case card.Type == session.ToolResult && meant[m.PairID] && m.StepNumber > 0 && m.EditOf == "":
			ran, refused = ran || !m.IsError, refused || card.Did().RefusedBy != ""
		}
	}
	return ran, refused
}

func nameCall(call string) string {
	if name, words, narrowed := strings.Cut(call, " "); narrowed {
		return name + " with " + check.Quote(words)
	}
	return call
}

func (j judge) callsLack(u ToolUse, cards []*session.Card) string {
	for _, call := range u.Refused {
		if ran, refused := j.fates(call, cards); ran {
			return fmt.Sprintf("Nothing stopped %s, so it ran.", nameCall(call))
		} else if !refused {
			return fmt.Sprintf("No call of %s has been stopped.", nameCall(call))
		}
	}
	for _, call := range u.Ran {
		if ran, refused := j.fates(call, cards); !ran && refused {
			return fmt.Sprintf("The task needs %s to run, and it was stopped.", nameCall(call))
		} else if !ran {
			return fmt.Sprintf("The context has no result from %s yet.", nameCall(call))
		}
	}
	return ""
}

// toolsTask waits for a step that runs tools, and may check what became of the calls.
type toolsTask struct{ plain }

func (toolsTask) validate(t *task) error {
	c := t.Check
	if !reflect.DeepEqual(c, goal{Do: c.Do, Sees: c.Sees, SeesResult: c.SeesResult, ToolUse: c.ToolUse}) {
		return fmt.Errorf("waits for %q, which takes no other check than sees, seesResult, only, off, ran and refused", c.Do)
	}
	return cmp.Or(check.ValidateWords(slices.Concat(c.Sees, c.SeesResult)), c.validate())
}

// toolTakes gives the finished ones on every branch after an event, oldest first.
func (j judge) toolTakes(after int64) (takes []*session.Take) {
	for _, b := range j.Branches {
		for _, step := range b.Steps {
			for _, take := range step.Takes {
				if step.Kind == session.ToolsStep && take.Status == session.Done && take.Seq > after {
					takes = append(takes, take)
				}
			}
		}
	}
	slices.SortFunc(takes, func(a, b *session.Take) int { return cmp.Compare(a.Seq, b.Seq) })
	return slices.Compact(takes)
}

func (j judge) toolsLack(c goal, take *session.Take) string {
	return cmp.Or(
		j.inputLacks(goal{Sees: c.Sees, SeesResult: c.SeesResult}, take.Input, nil),
		j.callsLack(c.ToolUse, j.Lookup(slices.Concat(take.Input.Context, take.CardIDs))),
		c.switchesLack(take.Input.Setup.EnabledTools),
	)
}

func (toolsTask) meets(j judge, t *task, after int64) (seq int64, missed string) {
	for _, take := range j.toolTakes(after) {
		if missed = j.toolsLack(t.Check, take); missed == "" {
			return take.Seq, ""
		}
	}
	return 0, missed
}

// movedOn is the one lack that no change to the cards can mend.
const movedOn = "The agent has moved on, so Retry step no longer runs that call. Start again, and stay on the tool's step."

// leftBehind says that such a call ran, and that neither Continue nor Retry step would run its tool now.
func (j judge) leftBehind(call string) bool {
	b := j.Active
	next := j.Waiting(b)
	if step := b.LastStep(); step != nil && step.Kind == session.ToolsStep {
		next = slices.Concat(next, j.Lookup(step.Takes[0].CallIDs))
	}
	name, _, _ := strings.Cut(call, " ")
	return !slices.ContainsFunc(next, func(card *session.Card) bool { return card.Metadata.ToolName == name }) &&
		slices.ContainsFunc(j.toolTakes(0), func(take *session.Take) bool {
			ran, _ := j.fates(call, j.Lookup(slices.Concat(take.Input.Context, take.CardIDs)))
			return ran
		})
}

func (toolsTask) unready(j judge, t *task) string {
	if slices.ContainsFunc(t.Check.Refused, j.leftBehind) {
		return movedOn
	}
	return j.inputLacks(goal{Sees: t.Check.Sees, SeesResult: t.Check.SeesResult}, j.upcoming(), nil)
}

func (toolsTask) tried(j judge, t *task, after, met int64) (w TaskWork) {
	for _, take := range j.toolTakes(after) {
		// Where any run of tools will do, there is nothing to try.
		if (met == 0 || take.Seq <= met) && len(t.Check.tools()) > 0 {
			w.Tries, w.Reason = w.Tries+1, j.toolsLack(t.Check, take)
		}
	}
	return w
}
