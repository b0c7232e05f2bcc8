//go:build unix

package binary

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var kills = flag.Int("kills", 5, "how often each test of random kills does so")

// killSoon picks a moment within the next few commits.
func (p *process) killSoon() {
	time.AfterFunc(rand.N(10*time.Millisecond), func() { _ = p.Process.Kill() })
}

// keepsCalling has the model answer once for every three calls, each with an argument of its own.
func (h *home) keepsCalling(tool, args string) {
	var n atomic.Int64
	h.double.Respond(func(double.Seen) double.Reply {
		if i := n.Add(1); i%4 != 0 {
			reply := calls(tool, fmt.Sprintf(args, 2*i), tool, fmt.Sprintf(args, 2*i+1))
			reply.Reasoning = "Two at once."
			return reply
		}
		return double.Reply{Text: "That is all of them."}
	})
}

func (h *home) refusedNothing() {
	for i, seen := range h.double.Requests() {
		// A request that the kill cut short was never whole.
		if seen.Refused != "" && json.Valid(seen.Body) {
			h.t.Errorf("request %d was refused: %s", i+1, seen.Refused)
		}
	}
}

// holdsAll fails unless every card that was once published is still there, unchanged.
func holdsAll(t *testing.T, state wire.State, published []session.Card) {
	t.Helper()
	for _, card := range published {
		if !slices.ContainsFunc(state.Messages, func(c session.Card) bool { return c.ID == card.ID && c.Content == card.Content }) {
			t.Fatalf("the card %s, %q, was lost", card.ID, card.Content)
		}
	}
}

func TestRandomKillsOfTheServerLoseNothing(t *testing.T) {
	h := newHome(t)
	h.keepsCalling("calculator", `{"expression":"%d+1"}`)
	var before wire.State
	var unsure wire.Envelope
	interrupted := 0
	for round := range *kills + 1 {
		p := h.serve()
		c := p.session(before.SessionID)
		rig.Equal(t, []bool{c.State.Seq >= before.Seq, c.State.Running}, []bool{true, false})
		holdsAll(t, c.State, before.Messages)
		if round == 0 {
			c.Do(engine.SettingsUpdate{ThroughTools: new(true)})
		} else {
			// Whether or not the last message had arrived, sending it again leaves it there once.
			c.Do(unsure)
			copies := slices.DeleteFunc(slices.Clone(c.State.Messages), func(card session.Card) bool { return card.Content != *unsure.Command.(engine.MessageSend).Content })
			rig.Equal(t, len(copies), 1)
			rig.Equal(t, c.Step().Status, "done")
		}
		if round == *kills {
			for _, step := range c.State.Steps {
				if step.Status != "done" {
					interrupted++
				}
			}
			break
		}
		unsure = wire.Envelope{ID: fmt.Sprint("message ", round), Command: engine.MessageSend{Content: new(fmt.Sprint("Round ", round))}}
		c.Start(unsure)
		id := c.Start(wire.Envelope{ID: fmt.Sprint("step ", round), Command: engine.StepExecute{}})
		for range rand.N(60) {
			if c.Next() == (wire.Ack{ID: id}) {
				break
			}
		}
		p.killSoon()
		for c.TryNext() != nil {
			continue
		}
		p.exitStatus()
		before = c.State
	}
	h.refusedNothing()
	t.Logf("%d kills, %d of them inside a step", *kills, interrupted)
}

func TestRandomKillsOfARunLoseNothingAndRepeatNothing(t *testing.T) {
	h := newHome(t).project()
	h.start("run", "Begin").finish(0)
	h.keepsCalling("bash", `{"command":"echo %d >> ran.txt"}`)
	var published []session.Card
	for range *kills {
		p := h.start("run", "--continue", "--json", "--no-verify")
		for left := rand.N(60); ; left-- {
			if left == 0 {
				p.killSoon()
			}
			line, err := p.out.ReadBytes('\n')
			if err != nil {
				break
			}
			var update wire.StateUpdated
			rig.Must(t, json.Unmarshal(line, &update))
			published = append(published, update.Partial.Messages...)
		}
		if status := p.exitStatus(); status > 0 {
			t.Fatalf("exit status %d\n%s", status, &p.log)
		}
	}
	h.start("run", "--continue", "--no-verify").finish(0)
	holdsAll(t, h.serve().session(h.lastSession()).State, published)
	h.refusedNothing()
	ran, err := os.ReadFile(filepath.Join(h.cwd, "ran.txt"))
	rig.Must(t, err)
	commands := slices.Sorted(strings.Lines(string(ran)))
	rig.Equal(t, slices.Compact(slices.Clone(commands)), commands)
	t.Logf("%d kills, %d cards published, %d commands run", *kills, len(published), len(commands))
}
