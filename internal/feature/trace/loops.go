package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/session"
)

// These find what the harness's rule stops, but in any session, the lab's too.

const loopRule = harness.LoopsAuthor

// repeatedCalls reports a call made again and again with no edit and no message in between.
// The files that a repeated, failing call touches are no edit.
func repeatedCalls(f *findings, s *session.Session, b *session.Branch) {
	calls, made := map[string]string{}, map[string]int{}
	for _, c := range s.Lookup(b.CardIDs) {
		if c.Type == session.ToolCall {
			call := c.Metadata.ToolName + " " + plainjson.Canonical(c.Content)
			calls[c.ID] = call
			made[call]++
		}
	}
	streaks := map[string][]int{}
	for _, step := range b.Steps {
		for _, c := range slices.Concat(f.brought[step.Number], s.Lookup(step.Take().CardIDs)) {
			call := cmp.Or(calls[c.ID], calls[c.Metadata.PairID])
			changed := len(c.Did().Changed) > 0 || c.Did().MayHaveChanged && f.brought != nil
			if c.Type == session.User || changed && (!harness.Failed(s, c) || made[call] < 2) {
				clear(streaks)
			}
			if c.Type != session.ToolCall || polls(c) {
				continue
			}
			streaks[call] = append(streaks[call], step.Number)
			f.streak(streaks[call], harness.SameCalls, call, "The same call was repeated with nothing changed in between: "+excerpt(call))
		}
	}
}

// repeatedEdits reports a file edited in step after step with no check passing.
func repeatedEdits(f *findings, s *session.Session, b *session.Branch) {
	streaks := map[string][]int{}
	for _, step := range b.Steps {
		for _, c := range s.Lookup(step.Take().CardIDs) {
			if c.Type == session.User || passes(c) {
				clear(streaks)
			}
			for _, path := range harness.EditedByHand(c) {
				if steps := streaks[path]; len(steps) == 0 || steps[len(steps)-1] != step.Number {
					streaks[path] = append(steps, step.Number)
					f.streak(streaks[path], harness.EditRounds, path, fmt.Sprintf("%s was edited again and again with no check passing.", excerpt(path)))
				}
			}
		}
	}
}

// polls reports a call that waits for a sub-agent or a background job, and so is meant to be repeated.
func polls(c *session.Card) bool {
	name := c.Metadata.ToolName
	return name == "check_agent" || name == "call_tool" && strings.Contains(c.Content, `"read_job"`)
}

// streak counts a streak's steps once it is long enough, and each that it gains after that.
func (f *findings) streak(steps []int, least int, key, text string) {
	if len(steps) > least {
		steps = steps[len(steps)-1:]
	} else if len(steps) < least {
		return
	}
	f.add("loop", key, text, steps...)
}
