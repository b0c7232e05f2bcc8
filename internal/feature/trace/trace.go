// Package trace turns a session's records into a timeline and findings. No model has a part in that.
package trace

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// excerptLength is how many characters of anyone's text a step or a finding quotes.
const excerptLength = 100

// Of traces a branch. An empty id means the active one.
func Of(live *engine.Session, branchID string) (t Timeline, err error) {
	live.Read(func(v engine.View) {
		s := v.Session
		b := s.Branch(cmp.Or(branchID, s.Active.ID))
		if b == nil {
			err = fault.New(fault.NotFound, "This session has no branch %.80q.", branchID)
			return
		}
		t = timeline(s, b, sources{tools: v.Runtime.Enabled, info: v.ModelInfo})
	})
	return t, err
}

// sources give what a log only names.
type sources struct {
	tools func(session.Setup) []session.ToolDef
	info  func(name string) model.Info
}

func timeline(s *session.Session, b *session.Branch, from sources) Timeline {
	t := Timeline{SessionID: s.ID, BranchID: b.ID, Title: s.Title, Totals: wire.TotalsOf(s.Totals), Steps: make([]TimelineStep, len(b.Steps))}
	for i := range b.Steps {
		t.Steps[i] = describe(s, b.Steps[i])
	}
	calls := callsOf(b, from)
	t.Cards, t.Compactions = followContext(s, b, calls, t.Steps), compactions(s, b, calls)
	t.CacheMisses, t.Gaps = cacheMisses(s, calls, t.Compactions), gaps(calls)
	for _, c := range calls {
		if c.selected && !c.tellsCache() {
			t.Steps[c.step-1].Cached = nil
		}
	}
	t.Findings = analyse(s, b, t.CacheMisses)
	return t
}

func describe(s *session.Session, step *session.Step) TimelineStep {
	take := step.Take()
	row := TimelineStep{
		StepNumber: step.Number, Kind: string(step.Kind), Status: string(take.Status), Takes: len(step.Takes),
		Timestamp: take.Timestamp, DurationMs: take.DurationMs, ModelID: take.Model, Usage: take.Usage,
	}
	if row.Counted = counted(take); row.Counted {
		row.ContextTokens = take.Usage.Prompt()
		row.Cached = new(float64(take.Usage.CacheReadTokens) / float64(row.ContextTokens))
	} else if take.Received != nil {
		row.ContextTokens = take.Received.TokenEstimate
	}
	var calls []string
	said, command := "", take.Command
	for _, c := range s.Lookup(slices.Concat(take.CallIDs, take.CardIDs)) {
		if c.Type == session.ToolCall && step.Kind == session.ToolsStep {
			calls = append(calls, strings.TrimSpace(c.Metadata.ToolName+" "+subject(c.Content)))
		} else if c.Type == session.ToolCall {
			calls = append(calls, c.Metadata.ToolName)
		} else if code := c.Did().ExitCode; code != nil && step.Kind == session.CheckStep {
			command = fmt.Sprintf("exit %d: %s", *code, take.Command)
		} else if c.Type != session.Reasoning && (c.Type != session.Reminder || step.Kind == session.CompactionStep) {
			said = cmp.Or(said, c.Content)
		}
	}
	if step.Kind == session.ModelStep && len(calls) > 0 {
		calls[0] = "asks for " + calls[0]
	}
	row.What = excerpt(cmp.Or(take.Error, command, strings.Join(calls, ", "), said))
	return row
}

// subject is what a call acts on, where its arguments say so.
func subject(arguments string) string {
	var a struct {
		Command, Pattern, Path, FilePath, Name, Role string
		Snake                                        string `json:"file_path"`
	}
	_ = json.Unmarshal([]byte(arguments), &a) // other arguments name none
	return cmp.Or(a.Command, a.Pattern, a.Path, a.FilePath, a.Snake, a.Name, a.Role)
}

// excerpt is the start of a text, on one line.
func excerpt(text string) string { return clip.Line(text, excerptLength) }
