package engine

import (
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// State returns the session as seen from a branch. Empty means the active one.
func (s *Session) State(branchID string) (wire.State, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b, err := s.viewLocked().Branch(branchID)
	if err != nil {
		return wire.State{}, err
	}
	return s.stateLocked(b), nil
}

func (s *Session) stateLocked(b *session.Branch) wire.State {
	state := wire.State{
		SessionID: s.id, Kind: s.state.Kind, CreatedAt: s.state.CreatedAt, BranchID: b.ID, ActiveBranchID: s.state.Active.ID,
		Messages: s.cardsLocked(b.CardIDs), ContextIDs: list(b.Context), Steps: make([]wire.Step, len(b.Steps)),
		Snapshots: snapshotViews(s.state.Snapshots), RestorePoints: snapshotViews(s.state.RestorePoints),
		SetupView: s.setupView(b.Setup), Status: s.statusLocked(b),
		Origin: s.state.Origin, Imported: s.state.Imported > 0,
	}
	for i := range b.Steps {
		state.Steps[i] = s.stepLocked(b.Steps[i])
	}
	for _, other := range s.state.Branches {
		view := wire.Branch{ID: other.ID, Name: other.Name, ForkStepIndex: other.ForkStep - 1}
		if other.ParentID != "" {
			view.ParentBranchID = new(other.ParentID)
		}
		state.Branches = append(state.Branches, view)
	}
	return state
}

func (s *Session) partialLocked(change session.Change) wire.Partial {
	b := s.state.Active
	p := wire.Partial{Messages: s.cardsLocked(change.CardIDs), Status: s.statusLocked(b)}
	if change.LastStep {
		p.Steps = []wire.Step{s.stepLocked(b.LastStep())}
	}
	if change.Context {
		p.ContextIDs = list(b.Context)
	}
	if change.Snapshots {
		p.Snapshots = snapshotViews(s.state.Snapshots)
	}
	if change.Setup {
		p.SetupView = new(s.setupView(b.Setup))
	}
	return p
}

func (s *Session) statusLocked(b *session.Branch) wire.Status {
	status := wire.Status{
		Seq: s.state.Seq, Title: s.state.Title, CurrentStepIndex: len(b.Steps) - 1,
		Running: s.state.Running != nil || s.run != nil && !s.run.ending,
		Next:    s.nextLocked(b), CanRetry: b.LastStep().Retryable(), Questions: []wire.Question{}, Budget: s.state.Budget,
		Workspace: s.state.Workspace, Grants: slices.Clip(s.state.Grants), Pausing: s.state.Running != nil && s.state.Running.Pausing,
		Totals: wire.TotalsOf(s.state.Totals),
	}
	for _, x := range s.engine.extensions {
		if x.Status != nil {
			x.Status(s.state, &status)
		}
	}
	if b == s.state.Active {
		status.Halted, status.Held = s.state.Halted, s.heldLocked() != nil
	}
	if s.run != nil && s.run.unsaved != nil {
		status.Unsaved = s.run.unsaved.reason
	}
	if running := s.state.Running; running != nil && b == s.state.Active {
		for _, q := range running.Questions {
			call := callView(s.state.Cards[q.CardID])
			status.Questions = append(status.Questions, wire.Question{
				Kind: string(q.Kind), CallID: call.CallID, CardID: call.CardID, ToolName: call.ToolName, Args: call.Args, Reason: q.Reason,
				Detail: q.Detail, Grant: q.Grant, Wider: q.Wider, Choices: q.Choices,
			})
		}
	}
	return status
}

func (s *Session) nextLocked(b *session.Branch) wire.Next {
	next := wire.Next{Action: "model", WaitingIDs: idsOf(s.state.Waiting(b))}
	if len(next.WaitingIDs) > 0 {
		next.Action = "tools"
	} else if err := prompt.Answerable(s.state.Context(b)); err != nil {
		next.Action, next.Reason = "none", fault.From(err).Message
		if check := s.dueLocked(); check != nil && b == s.state.Active {
			next.Action, next.Reason = "check", check.Command
		}
	}
	return next
}

func (s *Session) cardsLocked(ids []string) []session.Card {
	cards := make([]session.Card, len(ids))
	for i, id := range ids {
		cards[i] = *s.state.Cards[id]
		cards[i].Picture = nil
	}
	return cards
}

func snapshotViews(snapshots []session.Snapshot) []wire.Snapshot {
	views := make([]wire.Snapshot, len(snapshots))
	for i, n := range snapshots {
		views[i] = wire.Snapshot{ID: n.ID, Name: n.Name, BranchID: n.BranchID, Timestamp: n.Timestamp, StepCount: len(n.Steps)}
	}
	return views
}

func (s *Session) setupView(setup session.Setup) wire.SetupView {
	if !s.kindLocked().FixedTools {
		// An imported session may name tools that are not here, and a client sends this list back.
		offered := s.runtime.offered(setup)
		setup.EnabledTools = slices.DeleteFunc(slices.Clone(setup.EnabledTools), func(name string) bool { return !slices.ContainsFunc(offered, named(name)) })
	}
	setup.EnabledTools, setup.CustomTools = list(setup.EnabledTools), list(setup.CustomTools)
	tokenizer := prompt.TokenizerOf(setup.SelectedModel)
	view := wire.SetupView{Setup: setup, InstructionsTokens: tokenizer.Size(prompt.TextShape(setup.Instructions)), Tools: []wire.Tool{}}
	view.InstructionsWarning = prompt.Volatile(setup.Instructions)
	for _, def := range s.runtime.offered(setup) {
		view.Tools = append(view.Tools, wire.Tool{ToolDef: def, TokenEstimate: tokenizer.Size(prompt.ToolShape(def)), ByHand: ByHand(setup, def.Name)})
	}
	slices.SortFunc(view.Tools, func(a, b wire.Tool) int { return strings.Compare(a.Name, b.Name) })
	return view
}

func (s *Session) stepLocked(step *session.Step) wire.Step {
	view := wire.Step{
		StepNumber: step.Number, Kind: string(step.Kind), Undone: step.UndoneAt != 0,
		ToolCalls: []wire.ToolCall{}, ToolResults: []wire.ToolResult{}, Takes: make([]wire.Take, len(step.Takes)),
	}
	for i, take := range step.Takes {
		view.Takes[i] = takeView(take)
	}
	view.Take = view.Takes[step.Selected-1]
	for _, c := range s.state.Lookup(slices.Concat(view.CallIDs, view.CardIDs)) {
		switch c.Type {
		case session.ToolCall:
			view.ToolCalls = append(view.ToolCalls, callView(c))
		case session.ToolResult:
			view.ToolResults = append(view.ToolResults, resultView(c))
		}
	}
	return view
}

func takeView(t *session.Take) wire.Take {
	view := wire.Take{
		Number: t.Number, StartSeq: t.Seq, Status: string(t.Status), Timestamp: t.Timestamp, FinishReason: t.FinishReason,
		ModelID: t.Model, DurationMs: t.DurationMs, Truncated: t.Truncated, Repairs: list(t.Repairs),
		CardIDs: list(t.CardIDs), CallIDs: t.CallIDs, Received: t.Received, Error: t.Error, ErrorCode: t.ErrorCode,
		Forecast: t.Forecast, FallbackFor: t.FallbackFor, Author: t.Author, Command: t.Command, Summarizes: t.Summarizes,
		Known: t.Known, Notes: t.Notes, Missing: t.Missing, Changed: t.Changed,
	}
	if t.Usage != nil {
		view.Usage, view.UsageReported, view.TokenCount = *t.Usage, true, t.Usage.Total()
	}
	return view
}

func callView(c *session.Card) wire.ToolCall {
	return wire.ToolCall{CallID: c.Metadata.CallID, CardID: c.ID, ToolName: c.Metadata.ToolName, Args: wire.JSONOrString(c.Content)}
}

func resultView(c *session.Card) wire.ToolResult {
	return wire.ToolResult{CallID: c.Metadata.CallID, CardID: c.ID, ToolName: c.Metadata.ToolName, Result: c.Content, IsError: c.Metadata.IsError}
}

func idsOf(cards []*session.Card) []string {
	ids := make([]string, len(cards))
	for i, c := range cards {
		ids[i] = c.ID
	}
	return ids
}

// list makes a slice that encodes as [] rather than null, and that cannot be appended to in place.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return slices.Clip(items)
}
