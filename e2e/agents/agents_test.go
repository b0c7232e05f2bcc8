//go:build agents

package agents

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/recording"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var holdFor = flag.Duration("hold", 0, "how long to keep each agent waiting, such as 12m")

const (
	task, editedTask = "Read the three files.", "Read all of the files, please."
	answer           = "All three are read."
	first, edited    = "alpha-content", "edited-content"
	second, third    = "beta-content", "gamma-content"
)

var project = map[string]string{"project/a.txt": first + "\n", "project/b.txt": second + "\n", "project/c.txt": third + "\n"}

// offersTool tells the main conversation's requests from side calls.
func (a agent) offersTool(seen double.Seen) bool {
	return strings.Contains(string(seen.Body), `"`+a.tool+`"`)
}

// respond reads one file, then two at once, then answers, and thinks each time.
func (a agent) respond(seen double.Seen) double.Reply {
	read := func(file string) double.Call {
		return double.Call{Name: a.tool, Args: strings.ReplaceAll(a.args, "FILE", file)}
	}
	switch body := string(seen.Body); {
	case !a.offersTool(seen):
		return double.Reply{Text: "Reading files"}
	case strings.Contains(body, third):
		return double.Reply{Reasoning: "That is all.", Text: answer}
	case strings.Contains(body, first) || strings.Contains(body, edited):
		return double.Reply{Reasoning: "Two are left.", Calls: []double.Call{read("b.txt"), read("c.txt")}}
	}
	return double.Reply{Reasoning: "One at first.", Text: "I will begin with one.", Calls: []double.Call{read("a.txt")}}
}

// newMachine checks at the test's end that no call was refused, and that no key was stored.
func newMachine(t *testing.T, a agent) *machine {
	m := &machine{agent: a, t: t, provider: newProvider(t), tap: newTap(t), data: t.TempDir()}
	m.provider.Respond(a.respond)
	t.Cleanup(func() {
		for _, seen := range m.provider.Requests() {
			rig.Equal(t, seen.Refused, "")
		}
		m.wantNoKeyOnDisk()
	})
	return m
}

func forEveryAgent(t *testing.T, test func(*testing.T, *machine)) {
	for _, a := range everyAgent() {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			test(t, newMachine(t, a))
		})
	}
}

func itself(program string) string { return program }

func TestRecordAndReplay(t *testing.T) {
	forEveryAgent(t, func(t *testing.T, m *machine) {
		r := m.launch(func(program string) string { return m.tap.divert(t, program) }, "record", "--listen", m.tap.recorder)
		r.finish()
		var received []string
		for _, c := range m.provider.received() {
			received = append(received, string(c.body))
			if c.host != m.host && "http://"+c.host != m.provider.gateway+m.host {
				t.Errorf("a call went to %s", c.host)
			}
		}
		if sent := m.tap.sent(); len(sent) < 3 || !slices.Equal(slices.Sorted(slices.Values(sent)), slices.Sorted(slices.Values(received))) {
			t.Errorf("the %d bodies that the agent sent are not the %d that the provider got", len(sent), len(received))
		}
		for name, text := range r.files {
			now, err := os.ReadFile(filepath.Join(r.home, name))
			rig.Must(t, err)
			if !strings.HasPrefix(string(now), text) || strings.Contains(string(now), m.tap.address) { // Codex adds its trust in the project
				t.Errorf("%s has become %s", name, now)
			}
		}
		m.wantOneConversation(r.sessionID, len(received), task, first)

		m.launch(itself, "replay", r.sessionID).finish()
		rig.Equal(t, len(m.provider.received()), len(received))
	})
}

func TestAnEditDuringAHoldStays(t *testing.T) {
	forEveryAgent(t, func(t *testing.T, m *machine) {
		r := m.launch(itself, "record", "--hold")
		lab := r.join(r.sessionID)
		r.awaitHold()
		lab.Do(recording.HoldCalls{Hold: recording.Hold{On: true, Tool: m.tool}})
		lab.Do(engine.StepExecute{})
		for !strings.Contains(strings.Join(lab.Context(), ""), first) {
			lab.Next()
		}
		r.awaitHold()
		<-time.After(*holdFor)
		// The task comes before the first thinking, which is bound to it.
		for before, after := range map[string]string{task: editedTask, first: edited} {
			at := slices.IndexFunc(lab.State.ContextIDs, func(id string) bool { return strings.Contains(lab.Card(id).Content, before) })
			card := lab.Card(lab.State.ContextIDs[at])
			lab.Do(engine.CardEdit{CardID: card.ID, Content: new(strings.ReplaceAll(card.Content, before, after))})
		}
		lab.Start(recording.HoldCalls{}) // the recorder may be gone before it answers
		r.finish()

		main := slices.DeleteFunc(m.provider.Requests(), func(seen double.Seen) bool { return !m.offersTool(seen) })
		rig.Equal(t, len(main), 3)
		for i, seen := range main[1:] {
			// A request that continues one that the provider has stored need not repeat the edits.
			body := string(seen.Body)
			continues := i > 0 && strings.Contains(body, "previous_response_id")
			if !continues && (!strings.Contains(body, editedTask) || !strings.Contains(body, edited)) || strings.Contains(body, task) || strings.Contains(body, first) {
				t.Errorf("call %d lost an edit: %s", i+2, body[max(0, len(body)-3000):])
			}
		}
		m.wantOneConversation(r.sessionID, len(m.provider.Requests()), editedTask, edited)
	})
}

func TestAnEditedCallIsTheOneThatRuns(t *testing.T) {
	forEveryAgent(t, func(t *testing.T, m *machine) {
		r := m.launch(itself, "record", "--hold")
		lab := r.join(r.sessionID)
		r.awaitHold()
		lab.Do(recording.HoldCalls{Hold: recording.Hold{On: true, Before: "reply", Tool: m.tool}})
		lab.Do(engine.StepExecute{})
		isCall := func(card session.Card) bool { return card.Type == session.ToolCall }
		lab.WaitFor(func(s wire.State) bool { return slices.ContainsFunc(s.Messages, isCall) })
		r.awaitHold()
		call := lab.State.Messages[slices.IndexFunc(lab.State.Messages, isCall)]
		lab.Do(engine.CardEdit{CardID: call.ID, Content: new(strings.ReplaceAll(call.Content, "a.txt", "c.txt"))})
		lab.Start(engine.StepExecute{})
		r.finish()

		main := slices.DeleteFunc(m.provider.Requests(), func(seen double.Seen) bool { return !m.offersTool(seen) })
		rig.Equal(t, len(main), 2)
		rig.Holds(t, main[1].Body, third, true)
		rig.Holds(t, main[1].Body, first, false)
		after := m.serve().join(r.sessionID)
		calls := slices.DeleteFunc(after.Context(), func(card string) bool { return !strings.HasPrefix(card, string(session.ToolCall)) })
		if len(calls) != 1 || !strings.Contains(calls[0], "c.txt") {
			t.Errorf("the calls in context are %q", calls)
		}
	})
}

// awaitHold polls, as the lab does, until a call of the main conversation is held.
func (r *run) awaitHold() {
	r.t.Helper()
	for deadline := time.After(2 * time.Minute); get[recording.Recording](r, "/api/sessions/"+r.sessionID+"/recording").Held == nil; {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-deadline:
			r.t.Fatal("no call was held")
		}
	}
}

// wantOneConversation checks that the three calls of the task are one session with each card once, and that any other call is linked to it.
func (m *machine) wantOneConversation(id string, calls int, task, first string) {
	m.t.Helper()
	server := m.serve()
	view, lab := get[recording.Recording](server, "/api/sessions/"+id+"/recording"), server.join(id)
	rig.Equal(m.t, view.Problems, []string{})
	rig.Equal(m.t, len(view.Linked), calls-3)
	rig.Equal(m.t, len(lab.State.Branches), 1)
	kinds := map[session.CardType]int{}
	for _, id := range lab.State.ContextIDs {
		kinds[lab.Card(id).Type]++
	}
	context := strings.Join(lab.Context(), "\n")
	got := []int{kinds[session.ToolCall], kinds[session.ToolResult], kinds[session.Assistant]}
	for _, text := range []string{task, first, second, third, answer} {
		got = append(got, strings.Count(context, text))
	}
	edits := map[bool]int{true: 2}[first == edited]
	offstage := 0
	for _, card := range lab.State.Messages {
		if card.Type != session.Reasoning && !slices.Contains(lab.State.ContextIDs, card.ID) { // some agents send no reasoning back
			offstage++
		}
	}
	if !slices.Equal(got, []int{3, 3, 2, 1, 1, 1, 1, 1}) || offstage > edits || len(view.Changes) != edits {
		m.t.Errorf("got the counts %v, %d cards offstage and the changes %v", got, offstage, view.Changes)
		for _, card := range lab.State.Messages {
			m.t.Logf("%s %v: %.100q", card.Type, slices.Contains(lab.State.ContextIDs, card.ID), card.Content)
		}
	}
}

func (m *machine) wantNoKeyOnDisk() {
	rig.Must(m.t, filepath.WalkDir(m.data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path) // a file of the spool may have gone
			if strings.Contains(string(data), double.Key) || strings.Contains(string(data), chatGPTToken) {
				m.t.Errorf("%s holds the agent's key", path)
			}
		}
		return err
	}))
}
