//go:build unix

package binary

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/testkit/rig"
)

// openClass makes a class with the lab and no limit on calls, and gives its path and a learner's cookie.
func (p *process) openClass() (path, learner string) {
	var group class.ClassLink
	made, _ := p.ask("POST /api/classes", `{"name":"Period 3","surfaces":["lab"],"calls_per_minute":0,"learner_cap":{"usd":500},"class_cap":{"usd":500}}`, p.as(""), http.StatusOK)
	rig.Must(p.t, json.Unmarshal([]byte(made), &group))
	return "/api/classes/" + group.ID, p.follow(group.Path)
}

func (p *process) pause(classPath string, paused bool) {
	p.ask("PATCH "+classPath, fmt.Sprintf(`{"paused":%t}`, paused), p.as(""), http.StatusOK)
}

// The teacher pauses the class, or lets it go on, while a learner's step runs. The kill follows the answer to that.
func TestRandomKillsLeaveAClassPausedAsItWas(t *testing.T) {
	h := newHome(t)
	p := h.serve()
	classPath, learner := p.openClass()
	c := rig.Dial(t, p.url, p.as(learner))
	c.Do(wire.SessionCreate{})
	for round := range *kills {
		paused := round%2 == 0
		c.Say(fmt.Sprint("Round ", round))
		id := c.Start(execute)
		for range rand.N(10) {
			if m := c.Next(); m == (wire.Ack{ID: id}) || m.MessageType() == "error" {
				break
			}
		}
		p.pause(classPath, paused)
		p.killSoon()
		for c.TryNext() != nil {
			continue
		}
		p.exitStatus()

		before := c.State
		p = h.serve()
		c = rig.Dial(t, p.url, p.as(learner))
		c.Do(wire.SessionJoin{SessionID: before.SessionID})
		holdsAll(t, c.State, before.Messages)
		rig.Equal(t, c.State.Running, false)
		question := fmt.Sprint("Are we back after round ", round, "?")
		if c.Say(question); !paused {
			rig.Equal(t, c.Step().Status, "done")
			continue
		}
		c.Refuse(fault.Paused, engine.StepExecute{})
		for _, seen := range h.double.Requests() {
			rig.Holds(t, seen.Body, question, false)
		}
	}
	h.refusedNothing()
}
