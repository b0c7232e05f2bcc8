package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// see takes the session's next message.
func (m *model) see(message wire.Message) {
	switch msg := message.(type) {
	case change:
		msg(m)
	case wire.SessionState:
		m.arrive(msg.State)
		m.dismiss()
	case wire.StateUpdated:
		m.update(msg.Partial)
		m.dismiss()
	case wire.StepStart:
		if m.live = (live{}); msg.Take > 1 {
			m.note(fmt.Sprintf("Step %d again, take %d.", msg.StepNumber, msg.Take))
		}
	case wire.StepChunk:
		m.live.add(msg.Chunk)
	case wire.StepWaiting:
		m.live.retry, m.live.retryFrom = &msg, m.now()
	case wire.ToolExecuting:
		m.live.started = append(m.live.started, msg.CardID)
	case wire.ToolFinished:
		m.live.results = append(m.live.results, msg.ToolResult)
	case wire.StepComplete:
		m.live = live{}
		m.completed(msg.Step)
	case wire.StepError:
		if m.live = (live{}); msg.Code == fault.Cancelled {
			m.note("Stopped.")
		} else {
			m.stepFailed(msg.Code, msg.Error)
		}
	case wire.Error:
		m.problem(msg.Message)
	case wire.SessionDeleted:
		m.deleted = true
		m.problem("This session was deleted.")
		m.leave(false)
	}
}

// stepFailed says why the last step failed and, if it only broke off and nothing follows it, how to go on.
func (m *model) stepFailed(code fault.Code, why string) {
	switch {
	case code != fault.StreamBroken && code != fault.Interrupted, m.state.Running:
	case m.state.CanRetry:
		why += " /retry takes the step again."
	default:
		why += " Send a message to go on."
	}
	m.problem(why)
}

// arrive takes a whole state: at the start, and after a fork, a switch or a restore.
func (m *model) arrive(state wire.State) {
	before := m.mirror
	m.replace(state)
	m.live, m.picker, m.sizing.stale = live{}, nil, true
	switch {
	case before.state.SessionID != state.SessionID:
		m.forecast = wire.Forecast{}
		m.welcome()
		return
	case before.state.BranchID == state.BranchID:
		m.tellMoves(before.state.ContextIDs)
	case len(before.state.Branches) < len(state.Branches):
		m.note(fmt.Sprintf("Now on a new branch, “%s”, with %s.", m.branchName(), english.Plural(len(state.Steps), "step", "")))
	case endsWithRedo(state, before):
		m.note(fmt.Sprintf("Back on the branch “%s”, with %s.", m.branchName(), english.Plural(len(state.Steps), "step", "")))
		m.show(state.Messages[len(state.Messages)-1])
		before.cards = m.cards
	default:
		m.note(fmt.Sprintf("Now on the branch “%s”, with %s. Files stay as they are.", m.branchName(), english.Plural(len(state.Steps), "step", "")))
		m.replay(recapCards)
		before.cards = m.cards
	}
	for _, c := range state.Messages {
		if _, known := before.cards[c.ID]; !known {
			m.show(c)
		}
	}
	m.tellSetup(before.state.Setup)
}

func (m *model) update(p wire.Partial) {
	before, lastBefore := m.state, m.lastStep()
	added := m.apply(p)
	for _, c := range added {
		m.show(c)
	}
	m.sizing.stale = m.sizing.stale || p.ContextIDs != nil || p.SetupView != nil
	switch step := m.lastStep(); {
	case len(p.Steps) == 0 && len(added) == 0 && p.ContextIDs != nil:
		m.tellMoves(before.ContextIDs)
	case len(p.Steps) == 0:
	case step.Status == string(session.InFlight) && step.FallbackFor != "":
		m.note(fmt.Sprintf("%s stands in for %s.", step.ModelID, step.FallbackFor))
	case step.StepNumber == lastBefore.StepNumber && len(step.Takes) == len(lastBefore.Takes) && step.Number != lastBefore.Number:
		m.note(fmt.Sprintf("Step %d now uses take %d.", step.StepNumber, step.Number))
		for _, id := range step.CardIDs {
			m.show(m.cards[id])
		}
	}
	m.tellSetup(before.Setup)
}

func (m *model) completed(step wire.Step) {
	if step.Truncated {
		m.note("The reply was cut off by the model's output limit.")
	}
	// A repair is mostly needed again at each call, and is told only when it is new.
	var known []session.Repair
	for _, earlier := range slices.Backward(m.state.Steps[:min(step.StepNumber-1, len(m.state.Steps))]) {
		if earlier.Kind == step.Kind {
			known = earlier.Repairs
			break
		}
	}
	for _, r := range step.Repairs {
		if !slices.ContainsFunc(known, func(k session.Repair) bool { return k.Message == r.Message }) {
			m.note("Repair: " + r.Message)
		}
	}
}

func (m *model) tellMoves(before []string) {
	moved := false
	tell := func(where string, from, to []string) {
		stays := setOf(to)
		ids := slices.DeleteFunc(slices.Clone(from), func(id string) bool { return stays[id] })
		if len(ids) == 0 {
			return
		}
		var names []string
		for _, id := range ids[:min(len(ids), 3)] {
			names = append(names, fmt.Sprintf("%s “%s”", m.cards[id].Type, m.gist(m.cards[id], 40)))
		}
		if len(ids) > len(names) {
			names = append(names, fmt.Sprint(len(ids)-len(names), " more"))
		}
		moved = true
		m.note(fmt.Sprintf("Moved %s: %s.", where, strings.Join(names, ", ")))
	}
	tell("offstage", before, m.state.ContextIDs)
	tell("into context", m.state.ContextIDs, before)
	if !moved && !slices.Equal(before, m.state.ContextIDs) {
		m.note("The cards in context were put in another order.")
	}
}

func (m *model) tellSetup(before session.Setup) {
	now := m.state.Setup
	if now.SelectedModel != before.SelectedModel {
		m.note("The model is now " + now.SelectedModel + ".")
	}
	if now.Instructions != before.Instructions {
		m.note("The instructions were changed.")
	}
	if !slices.Equal(slices.Sorted(slices.Values(now.EnabledTools)), slices.Sorted(slices.Values(before.EnabledTools))) {
		m.note("The agent now has " + english.Plural(len(now.EnabledTools), "tool", "") + ".")
	}
	switch {
	case now.ThroughTools == before.ThroughTools:
	case now.ThroughTools:
		m.note("Stepping is off: the agent goes on until it has finished.")
	default:
		m.note("Stepping is on: the agent waits for Enter before every step.")
	}
}
