package recording

import (
	"maps"
	"slices"
	"strings"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/session"
)

// changedSetup is a conversation's setup as the person has it, and as its agent does.
type changedSetup struct{ mine, theirs session.Setup }

// inherited gives the setup for a new conversation of the agent's, such as a sub-agent's or one after /clear. It takes the changes
// from the latest conversation of the same agent that the person has worked in. Failing that, it takes only changes to tools.
func (x *exchange) inherited(next session.Setup) session.Setup {
	var latest *changedSetup
	for _, c := range slices.Backward(x.workedIn()) {
		s, err := x.engine.Open(x.ctx, x.options.Owner, c.sessionID)
		if err != nil {
			continue // it was deleted
		}
		var found *changedSetup
		s.Read(func(v engine.View) {
			setup := agentsBranch(v.Session).Setup
			if b, _ := v.Base(setup); b != nil { // without one, nothing has been changed
				found = &changedSetup{setup, kit.SetupOf(b.Request, b.ModelName)}
			}
		})
		if s.Release(); found != nil && sameAgent(found.theirs, next) {
			return mergeSetup(found.mine, found.theirs, next)
		} else if latest == nil {
			latest = found
		}
	}
	if latest != nil {
		merged, own := mergeSetup(latest.mine, latest.theirs, next), toolsOf(next)
		next.CustomTools = slices.DeleteFunc(merged.CustomTools, func(def session.ToolDef) bool { return own[def.Name].Name == "" })
		next.EnabledTools = slices.DeleteFunc(merged.EnabledTools, func(name string) bool { return own[name].Name == "" })
	}
	return next
}

// sameAgent holds if most lines of the instructions are the same, since some may give the time or the task.
func sameAgent(a, b session.Setup) bool {
	lines, shared := map[string]bool{}, 0
	for line := range strings.Lines(a.Instructions) {
		lines[line] = true
	}
	for line := range strings.Lines(b.Instructions) {
		if lines[line] {
			shared += len(line)
		}
	}
	if a.Instructions+b.Instructions == "" {
		return slices.Equal(slices.Sorted(maps.Keys(toolsOf(a))), slices.Sorted(maps.Keys(toolsOf(b))))
	}
	return 2*shared > max(len(a.Instructions), len(b.Instructions))
}
