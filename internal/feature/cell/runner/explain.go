package runner

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"glassbox/internal/base/clip"
	"glassbox/internal/feature/cell/turtle"
)

// activity is a reason, other than a loop, to run out of time. The Python child spells them too.
type activity string

const (
	sleeping  activity = "sleeping"
	awaiting  activity = "awaiting"
	blocked   activity = "blocked"
	matching  activity = "matching"
	recursing activity = "recursing"
)

var slowBecause = map[activity]string{
	sleeping:  "It spent most of that time in time.sleep, which really waits here, and waiting counts towards the limit. Make the waits shorter, or fewer.",
	awaiting:  "It was waiting at an await when time ran out. asyncio.sleep really waits here, and waiting counts towards the limit. Make the waits shorter, and check that whatever is awaited can finish.",
	blocked:   "It was waiting on a queue, a lock or an event when time ran out. Check that something can end that wait. Before get() on a queue, check that it is not empty().",
	matching:  "A regular expression was still searching when time ran out. A repeat inside a repeat, such as (a+)+, can need billions of tries on text that almost matches.",
	recursing: "It was inside a function that calls itself when time ran out. One that calls itself twice can repeat the same work millions of times: try a smaller input, or remember the answers. If it has a loop, check that the loop ends.",
}

// explained completes a failure from its kind and message.
func (r *Runner) explained(language Language, f Failure) *Failure {
	var message, explanation string
	switch f.Kind {
	case FailSyntax:
		explanation = cmp.Or(hint(language, f.Message), "The program could not be read, so none of it ran. Look on this line, and the one before, for a missing or extra bracket, quote or comma.")
	case FailException:
		explanation = cmp.Or(hint(language, f.Message), "An error was thrown and nothing caught it, so the program stopped here.")
	case FailRejection:
		explanation = strings.TrimSpace("A promise was rejected and nothing handled it: add a .catch(), or await it inside try and catch. " + hint(language, f.Message))
	case FailExit:
		explanation = "The program ended itself here, with sys.exit or something that calls it. Any status but 0, or a message, is how a program says that it did not succeed."
	case FailRecursion:
		explanation = "Functions called each other too many times without returning, and the call stack filled up. A function that calls itself needs a case in which it stops, and each call must get closer to it. If it has both, the input needs more calls than the stack holds."
	case FailTime:
		message = fmt.Sprintf("The program ran for longer than the limit of %g seconds.", r.maxTime.Seconds())
		explanation = "Either a loop never ends, or there is more work than fits in that time. Check that something inside each loop changes its condition, or try a smaller input."
	case FailMemory:
		message = fmt.Sprintf("The program needed more than the limit of %d MiB of memory.", MaxHeap>>20)
		explanation = "Something kept growing until there was no room left. Look for a loop that adds to a list or a string and never stops, or for one very large value."
	case FailOutput:
		message = fmt.Sprintf("The program printed more than the limit of %d KiB.", MaxOutput>>10)
		explanation = "It was stopped there, and what it had printed is kept. Look for printing inside a loop that never ends, or print less."
	case FailTimers:
		message = fmt.Sprintf("The program used more than the limit of %d timers.", MaxTimers)
		explanation = "Timers here fire without waiting, so one that repeats for ever never lets the program end. Stop an interval with clearInterval, and give a timeout that sets itself again a way to finish."
	case FailDrawing:
		message = fmt.Sprintf("The drawing passed the limit of %d marks, %d points or %d turtles.", turtle.MaxMarks, turtle.MaxPoints, turtle.MaxTurtles)
		explanation = "It was stopped there, and what it had drawn is kept. Look for a loop that never ends, or draw less."
	case FailInput:
		message, explanation = "The program is waiting for a line of input.", "It goes on from here once it is given one."
	case FailStuck:
		message = "The program is waiting for a promise that can never settle."
		explanation = "It reached an await, and no timer or microtask is left that could resolve or reject that promise. Check that resolve is really called."
	case FailStopped:
		message, explanation = "Stopped.", "The run was stopped before the program ended. What it had printed is kept."
	default:
		f.Kind, message = FailCrash, "The program's process ended unexpectedly."
		explanation = "Nothing else was harmed. Run it again; if it ends the same way, it asks for something that a cell cannot do."
	}
	f.Message = clip.Bytes(cmp.Or(f.Message, message), maxMessage)
	f.Explanation = clip.Bytes(cmp.Or(f.Explanation, explanation), maxMessage)
	f.Line = max(f.Line, 0)
	return &f
}

//go:embed hints.txt
var hintsText string

type hintRule struct {
	language Language
	pattern  *regexp.Regexp
	text     string
}

var hintRules = sync.OnceValue(func() (rules []hintRule) {
	// The first paragraph describes the file.
	for _, paragraph := range strings.Split(strings.TrimSpace(strings.ReplaceAll(hintsText, "\r", "")), "\n\n")[1:] {
		head, text, _ := strings.Cut(paragraph, "\n")
		language, pattern, _ := strings.Cut(head, " ")
		rules = append(rules, hintRule{Language(language), regexp.MustCompile(pattern), text})
	}
	return rules
})

// hint explains a common error, and is empty for any other.
func hint(language Language, message string) string {
	for _, rule := range hintRules() {
		if match := rule.pattern.FindStringSubmatchIndex(message); rule.language == language && match != nil {
			return string(rule.pattern.ExpandString(nil, rule.text, message, match))
		}
	}
	return ""
}
