package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/check"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
)

// answerTask waits for an answer of the model's, and checks what it was given and what it said.
type answerTask struct{ plain }

func (answerTask) validate(t *task) error {
	c := &t.Check
	switch {
	case c.Start != "" && c.Start != startKept && c.Start != startChanged:
		return fmt.Errorf("needs check.start to be %q or %q", startKept, startChanged)
	case strings.Contains(c.Guess, "|") || c.Guess != "" && check.ValidateWords([]string{c.Guess}) != nil:
		return errors.New("needs check.guess to be plain words, with no alternatives")
	case c.Cause != "" || len(c.Cases) > 0 || c.MayFail:
		return errors.New(`waits for an answer, but check.cause goes with do = "why", and mayFail with cases`)
	case c.GuessRight && c.Guess == "":
		return errors.New("needs check.guess, the words to guess about")
	}
	return cmp.Or(check.ValidateWords(slices.Concat(c.Sees, c.SeesResult, c.Hides)), c.Validate(), c.validate())
}

func (answerTask) meets(j judge, t *task, after int64) (seq int64, missed string) {
	c := t.Check
	for i, take := range j.answers {
		if take.Seq <= after {
			continue
		}
		if j.onTheWay(c, take) {
			missed = ""
		} else if j.inputLacks(c, take.Input, j.answers[:i]) != "" {
			missed = "That try did not count, because the model was not given what the task asks for."
		} else if missed = cmp.Or(j.guessLacks(c, take), j.replyLacks(c, take, j.answers[:i])); missed == "" {
			return take.Seq, ""
		}
	}
	return 0, missed
}

// onTheWay says that the model asked for a tool whose result the goal still lacked. That is progress, and no try.
func (j judge) onTheWay(c goal, take *session.Take) bool {
	return slices.ContainsFunc(c.Ran, func(call string) bool {
		name, _, _ := strings.Cut(call, " ")
		ran, _ := j.fates(call, j.Lookup(take.Input.Context))
		return !ran && slices.ContainsFunc(j.Lookup(take.CardIDs), func(card *session.Card) bool {
			return card.Type == session.ToolCall && card.Metadata.ToolName == name
		})
	})
}

func (answerTask) unready(j judge, t *task) string {
	return j.inputLacks(t.Check, j.upcoming(), j.answers)
}

func (answerTask) tried(j judge, t *task, after, met int64) TaskWork {
	w := j.tried(t.Check, after, met)
	w.Guess = j.firstGuess(t.Check, after)
	return w
}

// upcoming is what the next call would be given: by Retry when the model has had the last word, else by Continue.
func (j judge) upcoming() session.Point {
	b := j.Active
	p := session.Point{Context: b.Context, Setup: b.Setup}
	if step := b.LastStep(); step != nil && step.Kind == session.ModelStep {
		p.Context = j.WithoutOutput(b)
	}
	return p
}

const noMessage = "You have not sent a message yet."

func (j judge) inputLacks(c goal, in session.Point, earlier []*session.Take) string {
	cards := j.Lookup(in.Context)
	holding := func(words string) (n int) {
		for _, card := range cards {
			if j.says(wording(card), words) {
				n++
			}
		}
		return n
	}
	for _, words := range c.Hides {
		switch n := holding(words); {
		case n == 1:
			return fmt.Sprintf("One card in the context still says %s.", check.Quote(words))
		case n > 1:
			return fmt.Sprintf("%d cards in the context still say %s.", n, check.Quote(words))
		case j.says(in.Setup.Instructions, words):
			return fmt.Sprintf("The instructions still say %s.", check.Quote(words))
		}
	}
	if c.HasSummary && !slices.ContainsFunc(cards, func(card *session.Card) bool { return card.Type == session.Summary }) {
		return "There is no summary in the context."
	}
	for _, words := range c.Sees {
		if holding(words) == 0 && !j.says(in.Setup.Instructions, words) {
			return fmt.Sprintf("Nothing that the model will read says %s.", check.Quote(words))
		}
	}
	for _, words := range c.SeesResult {
		if !slices.ContainsFunc(cards, func(card *session.Card) bool { return card.Type == session.ToolResult && j.says(card.Content, words) }) {
			return fmt.Sprintf("No tool result in the context says %s.", check.Quote(words))
		}
	}
	if c.Echoes && len(j.ownWords(in)) == 0 {
		return "No card tells the model anything new yet."
	}
	if c.NewMessage && !slices.ContainsFunc(cards, func(card *session.Card) bool { return card.Type == session.User && card.Metadata.StepNumber > 0 }) {
		return noMessage
	}
	if c.NewInstructions && strings.TrimSpace(in.Setup.Instructions) == strings.TrimSpace(j.lesson.Instructions) {
		return "The instructions are still as they were at the start."
	}
	return cmp.Or(c.switchesLack(in.Setup.EnabledTools), j.callsLack(c.ToolUse, cards), startLacks(c.Start, in, earlier))
}

// startLacks compares inputs, not a provider's usage, since many providers cache no request as short as a lesson's.
func startLacks(want string, in session.Point, earlier []*session.Take) string {
	if want == "" {
		return ""
	} else if len(earlier) == 0 {
		return "There is no earlier request to compare with."
	}
	last := earlier[len(earlier)-1].Input
	kept := in.Setup.Instructions == last.Setup.Instructions && len(in.Context) >= len(last.Context) && slices.Equal(in.Context[:len(last.Context)], last.Context)
	switch {
	case want == startKept && !kept:
		return "This request does not begin as the last one did. Take a step, and then only add to the end."
	case want == startChanged && kept:
		return "This request still begins just as the last one did."
	}
	return ""
}

func (j judge) guessLacks(c goal, take *session.Take) string {
	if c.Guess == "" {
		return ""
	}
	for _, p := range experiment.Predictions(j.Session) {
		if p.Outcome == nil || p.Outcome.StartSeq != take.Seq || !j.isAbout(p, c.Guess) {
			continue
		}
		if c.GuessRight && (p.Verdict != experiment.Right || p.Kind == experiment.GuessFree) {
			return "Your guess was not right this time. Read the context as the model does, guess again, and press Retry step."
		}
		return ""
	}
	return fmt.Sprintf("That try had no guess about %s. Make your guess first, then press Retry step.", check.Quote(c.Guess))
}

func (j judge) isAbout(p experiment.Prediction, words string) bool {
	return j.says(strings.Join(slices.Concat([]string{p.Text}, p.Check.Says, p.Check.Omits), "\n"), words)
}

const stillAsking = "The model asked for a tool, and has not answered yet."

// again says how to have another try. A guess is spent on one answer, so a try without a new one would not count.
func (c goal) again() string {
	if c.Guess != "" {
		return " Models vary, so guess again and press Retry step, or open a hint."
	}
	return " Models vary, so press Retry step, or open a hint."
}

func (j judge) replyLacks(c goal, take *session.Take, earlier []*session.Take) string {
	reply := experiment.AsTrial(j.Session, take).Reply()
	aboutWords := len(c.Says)+len(c.Omits) > 0 || c.Matches != "" || c.Echoes
	if aboutWords && c.Calls == "" && prompt.Blank(reply.Text) && len(reply.Calls) > 0 {
		return stillAsking
	}
	if result := c.Judge(reply); !result.Passed {
		return result.Missed + c.again()
	}
	if c.Echoes && !j.echoes(reply.Text, take.Input) {
		return "The answer did not use what you told it." + c.again()
	}
	if c.Differs && !slices.ContainsFunc(earlier, func(e *session.Take) bool {
		sameInput := e.Input.Setup.Instructions == take.Input.Setup.Instructions && slices.Equal(e.Input.Context, take.Input.Context)
		return sameInput && experiment.AsTrial(j.Session, e).Reply().Key() != reply.Key()
	}) {
		return "The same cards have not given two different answers yet. Press Retry step."
	}
	return ""
}
