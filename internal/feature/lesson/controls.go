package lesson

import (
	"slices"
	"strings"

	"glassbox/internal/core/check"
)

// namedBy holds the words by which a task or a hint asks for a control. The web app knows the controls by these names.
var namedBy = map[string]string{
	"request":      "next request",
	"move":         "offstage|move*|moving|drag|reorder*",
	"edit":         "edit*|rewrite",
	"instructions": "instruction*|system prompt|tools",
	"tuning":       "temperature|model settings",
	"attach":       "attach*",
	"summarize":    "summariz*|summaris*",
	"meter":        "token*|cache",
	"budget":       "budget*",
	"trace":        "trace",
	"predict":      "predict*",
	"branch":       "branch*",
	"snapshot":     "snapshot*",
	"restore":      "restore",
	"why":          "why?",
	"repeat":       "run ×|run xN",
	"compare":      "compare",
	"code":         "code cell*",
	"defineTool":   "define a tool|custom tool*",
}

// controls lists what a learner needs in order to do the tasks, which therefore shows at any level:
// all that a task or a hint names, and all that a check cannot be met without.
func (f *file) controls() []string {
	needed := []string{}
	need := func(when bool, controls ...string) {
		if when {
			needed = append(needed, controls...)
		}
	}
	need(f.TokenLimit > 0, "move", "meter")
	need(slices.ContainsFunc(f.Cards, func(c LessonCard) bool { return c.Offstage }), "move")
	need(len(f.kit().Off) > 0, "instructions")
	instructions := check.NewText(f.Instructions)
	for _, t := range f.Tasks {
		told, c := check.NewText(t.Text+"\n"+strings.Join(t.Hints, "\n")), t.Check
		for control, words := range namedBy {
			need(told.Says(words), control)
		}
		need(slices.Contains([]string{doBranch, doSnapshot, doRepeat, doWhy}, c.Do), c.Do)
		need(c.Do == doSummarize || c.HasSummary, "summarize", "move")
		need(len(c.Hides) > 0 || c.Start == startChanged, "move", "edit")
		need(c.NewInstructions || slices.ContainsFunc(c.Hides, instructions.Says), "instructions")
		need(c.Calls != "" && !f.offers(c.Calls), "instructions")
		need(len(c.Only)+len(c.Off)+len(c.Cases) > 0, "instructions")
	}
	slices.Sort(needed)
	return slices.Compact(needed)
}

// offers reports whether the lesson brings a tool. The switches for tools stand under the instructions.
func (f *file) offers(tool string) bool {
	if tool == check.AnyTool {
		return len(f.Tools)+len(f.CustomTools)+len(f.PretendTools) > 0
	}
	return slices.Contains(f.Tools, tool) || slices.ContainsFunc(f.CustomTools, func(t toolFile) bool { return t.Name == tool }) ||
		slices.ContainsFunc(f.PretendTools, func(p pretendTool) bool { return p.Name == tool })
}
