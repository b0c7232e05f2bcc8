package regression

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"glassbox/internal/core/check"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
)

const (
	mostSuggestions = 5
	// shortText is the longest reply or argument, in bytes, that a model can be expected to write the same way twice.
	shortText = 60
)

// question is what an experiment looked for, and the replies that it saw.
type question struct {
	sought check.Check
	// unwanted is set if someone asked Why? about it.
	unwanted bool
	replies  []check.Reply
	// mended is the usual reply after a fix.
	mended check.Reply
}

// questionsOn gives those about a step's number, the one with that id and then the latest first. The step that shows a fix is on another branch than the one that was explained.
func questionsOn(s *session.Session, stepNumber int, first string) (all []question) {
	experiments := experiment.StateOf(s).Experiments
	for _, x := range slices.Backward(experiments) {
		q := question{sought: x.Sought()}
		if q.sought.Empty() || !slices.ContainsFunc(x.Subjects, func(of experiment.Subject) bool { return of.Step == stepNumber }) {
			continue
		}
		q.unwanted = slices.ContainsFunc(experiments, func(other *experiment.Stored) bool {
			return other.Kind == experiment.KindWhy && reflect.DeepEqual(other.Sought(), q.sought)
		})
		for _, arm := range x.Arms {
			for _, trial := range arm.Trials {
				q.replies = append(q.replies, trial.Reply())
			}
		}
		if arm := fixedArm(x); arm != nil {
			q.mended = usualReply(arm)
		}
		if x.ID == first {
			all = slices.Insert(all, 0, q)
		} else {
			all = append(all, q)
		}
	}
	return all
}

// fixedArm gives the request that a fix made, or nil for any other experiment.
func fixedArm(x *experiment.Stored) *experiment.Arm {
	if x != nil && x.Fix != nil {
		for _, arm := range x.Arms {
			if arm.Subject == 1 && arm.Request != nil {
				return arm
			}
		}
	}
	return nil
}

func usualReply(arm *experiment.Arm) (usual check.Reply) {
	counts, most := map[string]int{}, 0
	for _, trial := range arm.Trials {
		if key := trial.Reply().Key(); !trial.Unfinished {
			if counts[key]++; counts[key] > most {
				usual, most = trial.Reply(), counts[key]
			}
		}
	}
	return usual
}

// suggest gives checks for a step from its experiments, or with none from its reply.
func (s *step) suggest() (all []check.Check) {
	var candidates []check.Check
	for _, q := range s.questions {
		if q.unwanted {
			candidates = append(candidates, s.against(q.sought)...)
		} else {
			candidates = append(candidates, q.sought, q.sought.Opposite())
		}
	}
	if len(candidates) == 0 {
		candidates = fromReply(s.reply)
	}
	for _, c := range candidates {
		lines, ok := checkLines(c)
		known := slices.ContainsFunc(all, func(earlier check.Check) bool { other, _ := checkLines(earlier); return other == lines })
		if ok && !known && len(all) < mostSuggestions && validate(c) == nil && fits(c, s.request) == nil {
			all = append(all, c)
		}
	}
	return all
}

// against turns unwanted behaviour round. For a wrong value, the right one comes first only from the step's own reply or a fix's:
// what an experiment saw with cards left out may be as wrong, so that is offered after.
func (s *step) against(unwanted check.Check) (all []check.Check) {
	opposite := unwanted.Opposite()
	if len(unwanted.Args) == 0 {
		return []check.Check{opposite}
	}
	instead := func(reply check.Reply) {
		for _, call := range reply.Calls {
			c := check.Check{Calls: call.ToolName, Args: call.Values()}
			maps.DeleteFunc(c.Args, func(name string, _ any) bool { _, asked := unwanted.Args[name]; return !asked })
			if len(c.Args) > 0 && opposite.Judge(check.Reply{Calls: []check.Call{call}}).Passed {
				all = append(all, c)
			}
		}
	}
	instead(s.reply)
	for _, q := range s.questions {
		instead(q.mended)
	}
	all = append(all, opposite)
	for _, q := range s.questions {
		for _, reply := range q.replies {
			instead(reply)
		}
	}
	return all
}

func fromReply(reply check.Reply) (all []check.Check) {
	for _, call := range reply.Calls {
		values := call.Values()
		maps.DeleteFunc(values, func(_ string, value any) bool { text, ok := tomlValue(value); return !ok || len(text) > shortText })
		all = append(all, check.Check{Calls: call.ToolName, Args: values}, check.Check{Calls: call.ToolName}, check.Check{Avoids: []string{call.ToolName}})
	}
	if text := strings.Trim(reply.Text, " .!\n"); text != "" && len(text) <= shortText {
		words := []string{check.Literal(text)}
		all = append(all, check.Check{Says: words}, check.Check{Omits: words})
	}
	return all
}
