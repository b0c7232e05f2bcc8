package coder_test

import (
	"slices"
	"testing"

	"glassbox/internal/core/kit"
	"glassbox/internal/feature/coder"
	"glassbox/internal/testkit/rig"
)

func TestAKitKeepsTheAgentsToolsToBeAnsweredByHand(t *testing.T) {
	j := start(t, coder.Launch{})
	j.task(write("a", "one"))
	content, err := kit.OfBranch(j.Engine, j.Session, "")
	rig.Must(t, err)
	id, err := kit.Begin(t.Context(), j.Engine, rig.Owner, kit.Start{KitContent: content})
	rig.Must(t, err)
	rig.Equal(t, len(content.CustomTools) > 0, true)
	rig.Equal(t, j.Join(id).State.EnabledTools, slices.Sorted(slices.Values(j.State.EnabledTools)))

	// A coding session has them already, and goes on running them itself.
	rig.Must(t, kit.Add(t.Context(), j.Engine, j.Session, "", content))
	state, _ := j.Session.State("")
	rig.Equal(t, len(state.CustomTools), 0)
}
