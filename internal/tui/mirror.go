package tui

import (
	"slices"

	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// mirror is the session's state, as its messages have told it.
type mirror struct {
	state wire.State
	// cards holds the branch's cards by id, and calls the latest version of each call by its pair's id.
	cards, calls map[string]session.Card
	deleted      bool
}

func (r *mirror) replace(state wire.State) {
	cards := state.Messages
	// Other subscribers have the same slices.
	state.Messages, state.Steps = nil, slices.Clone(state.Steps)
	*r = mirror{state: state, cards: map[string]session.Card{}, calls: map[string]session.Card{}}
	r.add(cards)
}

// add gives the cards that are new.
func (r *mirror) add(cards []session.Card) (added []session.Card) {
	for _, c := range cards {
		if _, known := r.cards[c.ID]; !known {
			r.state.Messages, added = append(r.state.Messages, c), append(added, c)
		}
		if r.cards[c.ID] = c; c.Type == session.ToolCall {
			r.calls[c.Metadata.PairID] = c
		}
	}
	return added
}

func (r *mirror) apply(p wire.Partial) (added []session.Card) {
	s := &r.state
	s.Status = p.Status
	for _, step := range p.Steps {
		s.Steps = append(s.Steps[:step.StepNumber-1], step) // only the last step ever changes
	}
	if p.ContextIDs != nil {
		s.ContextIDs = p.ContextIDs
	}
	if p.SetupView != nil {
		s.SetupView = *p.SetupView
	}
	return r.add(p.Messages)
}

func (r *mirror) lastStep() (step wire.Step) {
	if n := len(r.state.Steps); n > 0 {
		return r.state.Steps[n-1]
	}
	return step
}

// runningStep has no Kind when none is in flight.
func (r *mirror) runningStep() wire.Step {
	if step := r.lastStep(); step.Status == string(session.InFlight) {
		return step
	}
	return wire.Step{}
}

func (r *mirror) branchName() string {
	for _, b := range r.state.Branches {
		if b.ID == r.state.BranchID {
			return b.Name
		}
	}
	return ""
}

func (r *mirror) terms() (t session.Terms) {
	if w := r.state.Workspace; w != nil {
		return w.Terms
	}
	return t
}

// unfinished reports that the agent has a next step. A notice that no step
// added, as of plan mode, could be answered but is no reason to go on.
func (r *mirror) unfinished() bool {
	if action := r.state.Next.Action; action != "model" {
		return action == "tools" || action == "check"
	}
	// A summary keeps the person's last message, and may take its answer.
	if n := len(r.state.Steps); n > 1 && r.lastStep().Kind == string(session.CompactionStep) {
		before := r.state.Steps[n-2]
		if before.Status == string(session.Done) && before.Kind != string(session.MessageStep) && len(before.ToolCalls) == 0 {
			return false
		}
	}
	for _, id := range slices.Backward(r.state.ContextIDs) {
		if c := r.cards[id]; c.Type != session.Reminder || c.Metadata.StepNumber > 0 {
			return c.Type != session.Assistant
		}
	}
	return false
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
