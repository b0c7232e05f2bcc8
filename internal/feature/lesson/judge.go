package lesson

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/check"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
)

// judge reads one session for one lesson.
type judge struct {
	*session.Session
	lesson *file
	// answers are the model's finished takes on every branch, oldest first.
	answers []*session.Take
	texts   map[string]*check.Text
}

func (f *file) judge(s *session.Session) judge {
	return judge{s, f, slices.DeleteFunc(slices.Clone(s.Calls), func(t *session.Take) bool { return t.Status != session.Done }), map[string]*check.Text{}}
}

// status does the tasks in order: each is met by the earliest event after the one that met the last.
// So nothing that happens later can undo a task.
func (f *file) status(s *session.Session) LessonStatus {
	j := f.judge(s)
	status := LessonStatus{Lesson: f.describe(), Seq: s.Seq, Story: f.Story, Controls: f.controls()}
	var after int64
	for i, t := range f.Tasks {
		view := LessonTask{Text: t.Text, Hints: append([]string{}, t.Hints...), Guess: t.Check.Guess}
		if status.TasksDone == i {
			if seq, missed := j.meets(t.Check, after); seq > 0 {
				after, view.Learned = seq, t.Learned
				status.TasksDone++
			} else if t.Check.Do == doAnswer {
				status.Unready = j.inputLacks(t.Check, j.upcoming(), j.answers)
				status.Missed = missed
			}
		}
		status.Tasks = append(status.Tasks, view)
	}
	status.Typing = f.typing(s, status.TasksDone)
	status.Guessed = slices.ContainsFunc(experiment.StateOf(s).Predictions, func(p *experiment.StoredPrediction) bool {
		_, take := p.Outcome(s)
		return take == nil && p.BranchID == s.Active.ID
	})
	return status
}

// meets gives the first event after that one which meets the goal, or else why the latest answer does not.
func (j judge) meets(c goal, after int64) (seq int64, missed string) {
	if c.Do != doAnswer {
		if later := slices.DeleteFunc(j.events(c.Do), func(seq int64) bool { return seq <= after }); len(later) > 0 {
			return slices.Min(later), ""
		}
		return 0, ""
	}
	for i, take := range j.answers {
		if take.Seq <= after {
			continue
		}
		if j.inputLacks(c, take.Input, j.answers[:i]) != "" {
			missed = "That try did not count, because the model was not given what the task asks for."
		} else if missed = cmp.Or(j.guessLacks(c, take), j.replyLacks(c, take, j.answers[:i])); missed == "" {
			return take.Seq, ""
		}
	}
	return 0, missed
}

var stepKinds = map[string]session.StepKind{doMessage: session.MessageStep, doTools: session.ToolsStep, doSummarize: session.CompactionStep}

func (j judge) events(do string) (seqs []int64) {
	for _, b := range j.Branches {
		if do == doBranch && b.ParentID != "" {
			seqs = append(seqs, b.ForkPoint.Seq)
		}
		for _, step := range b.Steps {
			for _, take := range step.Takes {
				if step.Kind == stepKinds[do] && take.Status == session.Done {
					seqs = append(seqs, take.Seq)
				}
			}
		}
	}
	for _, n := range j.Snapshots {
		if do == doSnapshot {
			seqs = append(seqs, n.Seq)
		}
	}
	for _, e := range experiment.StateOf(j.Session).Experiments {
		if string(e.Kind) == do && e.End != nil && e.End.Status == session.Done {
			seqs = append(seqs, e.Seq)
		}
	}
	return seqs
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

// says looks for words in a card or the instructions, which it splits only once however many takes were given them.
func (j judge) says(text, words string) bool {
	if j.texts[text] == nil {
		j.texts[text] = check.NewText(text)
	}
	return j.texts[text].Says(words)
}

func wording(card *session.Card) string {
	if card.Type == session.ToolCall {
		return check.Readable(card.Content)
	}
	return card.Content
}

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
	if c.Echoes && len(j.ownWords(in)) == 0 {
		return "No card tells the model anything new yet."
	}
	if c.NewInstructions && strings.TrimSpace(in.Setup.Instructions) == strings.TrimSpace(j.lesson.Instructions) {
		return "The instructions are still as they were at the start."
	}
	return startLacks(c.Start, in, earlier)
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

const (
	again       = " Models vary, so press Retry step, or open a hint."
	stillAsking = "The model asked for a tool, and has not answered yet."
)

func (j judge) replyLacks(c goal, take *session.Take, earlier []*session.Take) string {
	reply := experiment.AsTrial(j.Session, take).Reply()
	aboutWords := len(c.Says)+len(c.Omits) > 0 || c.Matches != "" || c.Echoes
	if aboutWords && c.Calls == "" && prompt.Blank(reply.Text) && len(reply.Calls) > 0 {
		return stillAsking
	}
	if result := c.Judge(reply); !result.Passed {
		return result.Missed + again
	}
	if c.Echoes && !j.echoes(reply.Text, take.Input) {
		return "The answer did not use what you told it." + again
	}
	if c.Differs && !slices.ContainsFunc(earlier, func(e *session.Take) bool {
		sameInput := e.Input.Setup.Instructions == take.Input.Setup.Instructions && slices.Equal(e.Input.Context, take.Input.Context)
		return sameInput && experiment.AsTrial(j.Session, e).Reply().Key() != reply.Key()
	}) {
		return "The same cards have not given two different answers yet. Press Retry step."
	}
	return ""
}
