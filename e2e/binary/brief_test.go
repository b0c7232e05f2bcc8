//go:build unix

package binary

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

func TestABriefSocketComesToTheSameState(t *testing.T) {
	p, random := newHome(t).serve(), rand.New(rand.NewPCG(1, 2))
	whole, brief := p.session(""), rig.DialURL(t, p.url+"/ws?brief=1", rig.Bearer(p.token))
	brief.Do(wire.SessionJoin{SessionID: whole.State.SessionID})
	for n := range 80 {
		ids := append([]string{}, whole.State.ContextIDs...)
		say := engine.MessageSend{Content: new(fmt.Sprint("Message ", n))}
		commands := []wire.Command{
			say, say, execute, execute, engine.StepRetry{}, engine.StepRetry{}, engine.StepRetry{}, engine.TakeSelect{StepNumber: len(whole.State.Steps), Take: 1},
			engine.ContextUpdate{ContextIDs: ids[:len(ids)/2]}, engine.ContextUpdate{ContextIDs: ids[len(ids)/2:]}, engine.BranchCreate{Name: fmt.Sprint("Branch ", n)},
		}
		whole.Try(commands[random.IntN(len(commands))]) // some cannot be done just then
		brief.WaitFor(func(s wire.State) bool { return s.Seq == whole.State.Seq && !s.Running })
		rig.Equal(t, brief.State, whole.State)
	}
	for c, want := range map[*rig.Socket]bool{whole: false, brief: true} {
		ids, takes := false, false
		for _, m := range c.Seen {
			update, _ := m.(wire.StateUpdated)
			ids, takes = ids || update.Partial.ContextKept > 0, takes || len(update.Partial.Steps) > 0 && update.Partial.Steps[0].TakesKept > 0
		}
		rig.Equal(t, []bool{ids, takes}, []bool{want, want})
	}
}
