package trace

import (
	"cmp"
	"fmt"
	"slices"

	"glassbox/internal/core/session"
)

// oversized is the size in tokens from which a result is reported: about two thirds of the most that one may hold.
const oversized = 5000

// findings gathers like troubles into one.
type findings struct {
	list  []Finding
	index map[[2]string]int
	// brought holds the cards that came with each of a recorded agent's calls, by its step.
	brought map[int][]*session.Card
}

func brought(s *session.Session, b *session.Branch) map[int][]*session.Card {
	all := map[int][]*session.Card{}
	var waiting []*session.Card
	for _, c := range s.Lookup(b.CardIDs) {
		if step := c.Metadata.StepNumber; step > 0 {
			all[step], waiting = append(all[step], waiting...), nil
		} else if c.Metadata.EditOf == "" {
			waiting = append(waiting, c)
		}
	}
	all[len(b.Steps)] = append(all[len(b.Steps)], waiting...)
	return all
}

// add counts one more occurrence at each of steps. key tells one trouble from another of its kind.
func (f *findings) add(kind, key, text string, steps ...int) {
	i, known := f.index[[2]string{kind, key}]
	if !known {
		i = len(f.list)
		f.index[[2]string{kind, key}] = i
		f.list = append(f.list, Finding{Kind: kind, Text: text})
	}
	found := &f.list[i]
	for _, step := range steps {
		if found.Count++; len(found.Steps) == 0 || found.Steps[len(found.Steps)-1] != step {
			found.Steps = append(found.Steps, step)
		}
	}
}

func analyse(s *session.Session, b *session.Branch, misses []CacheMiss) []Finding {
	f := &findings{list: []Finding{}, index: map[[2]string]int{}}
	for _, miss := range misses {
		f.add("cache_break", miss.Message, miss.Message, miss.Step)
	}
	looks := []func(*findings, *session.Session, *session.Branch){repeatedCalls, repeatedEdits, results, failedSteps, unverifiedEndings}
	if s.Kind == session.Recording { // nothing says which of another agent's commands are checks
		looks, f.brought = []func(*findings, *session.Session, *session.Branch){repeatedCalls, results, failedSteps}, brought(s, b)
	}
	for _, look := range looks {
		look(f, s, b)
	}
	slices.SortStableFunc(f.list, func(a, b Finding) int { return cmp.Compare(a.Steps[0], b.Steps[0]) })
	return f.list
}

func results(f *findings, s *session.Session, b *session.Branch) {
	for _, step := range b.Steps {
		cards := slices.Clone(f.brought[step.Number])
		for _, take := range step.Takes {
			cards = append(cards, s.Lookup(take.CardIDs)...)
		}
		for _, c := range cards {
			if c.Type != session.ToolResult {
				continue
			}
			name := excerpt(c.Metadata.ToolName)
			if c.TokenEstimate >= oversized {
				f.add("oversized_result", c.ID, fmt.Sprintf("%s returned ~%d tokens, which every later request carries while the card is in context.", name, c.TokenEstimate), step.Number)
			}
			if c.Metadata.IsError && c.Did().RefusedBy != loopRule {
				text := fmt.Sprintf("%s failed: %s", name, excerpt(c.Content))
				f.add("failed_call", text, text, step.Number)
			}
		}
	}
}

func failedSteps(f *findings, _ *session.Session, b *session.Branch) {
	for _, step := range b.Steps {
		for _, take := range step.Takes {
			if take.Status == session.Failed && take.Model != "" {
				text := fmt.Sprintf("The call to %s failed: %s", take.Model, excerpt(take.Error))
				f.add("failed_call", text, text, step.Number)
			}
		}
	}
}

// unverifiedEndings reports each turn that changed files and ended before a check passed. A waiver passes nothing.
func unverifiedEndings(f *findings, s *session.Session, b *session.Branch) {
	dirty := false
	for i, step := range b.Steps {
		for _, take := range step.Takes {
			for _, c := range s.Lookup(take.CardIDs) {
				dirty = !passes(c) && (dirty || len(c.Did().Changed) > 0)
			}
		}
		last := i == len(b.Steps)-1
		if dirty && (last && step.Take().Status != session.InFlight || !last && b.Steps[i+1].Kind == session.MessageStep) {
			f.add("unverified_ending", "", "The agent stopped with edits that no check had passed.", step.Number)
			dirty = false
		}
	}
}

func passes(c *session.Card) bool {
	f := c.Did()
	return f.Check && f.ExitCode != nil && *f.ExitCode == 0
}
