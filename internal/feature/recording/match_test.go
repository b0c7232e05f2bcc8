package recording_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/recording"
	"glassbox/internal/feature/trace"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestResentHistoryIsMatchedToItsCards(t *testing.T) {
	b := newBench(t, rig.Options{})
	a := b.agent().add("What is the budget?")
	a.call(uses("read"))
	a.call(says("It is 400."))
	a.add("What is the budget?").call(says("Still 400."))
	b.seen(3)
	rig.Equal(t, b.upstream(), a.sent)
	rig.Equal(t, b.person.Context(), []string{
		"user: What is the budget?", `tool-call: {"path":"a.txt"}`, "tool-result: The file says 400.",
		"assistant: It is 400.", "user: What is the budget?", "assistant: Still 400.",
	})
	rig.Equal(t, len(b.person.State.Messages), 6)
	rig.Equal(t, []int{b.person.State.Totals.ModelCalls, b.person.State.Totals.ToolCalls}, []int{3, 1})
	rig.Equal(t, b.person.State.Title, "agent: What is the budget?")
	rig.Equal(t, len(b.describe().Linked), 0)
	rig.Equal(t, b.changes(), nil)
}

func TestWhatAnAgentDoesToItsHistoryShowsAsThat(t *testing.T) {
	const summary = "The person asked three things, and the budget is 400 euros."
	for name, c := range map[string]struct {
		do           func(*agent)
		steps, takes int
		note         string
		context      []string
	}{
		"a retry after a failure": {func(a *agent) {
			a.add("Three").call(double.Reply{Status: 529, Error: "Overloaded"})
		}, 3, 2, "same cards again", []string{"One", "First", "Two", "Second", "Three", "Last"}},
		"a rewind": {func(a *agent) {
			a.messages = a.messages[:2]
			a.add("Other")
		}, 3, 1, "went back, and dropped its last 2 cards", []string{"One", "First", "Other", "Last"}},
		"a compaction": {func(a *agent) {
			a.add("Summarise").call(says(summary))
			a.messages = nil
			a.add("Earlier: " + summary)
		}, 4, 1, "compacted its history", []string{"Earlier: " + summary, "Last"}},
		"a sliding window": {func(a *agent) {
			a.messages = a.messages[2:]
			a.add("Three")
		}, 3, 1, "2 cards", []string{"Two", "Second", "Three", "Last"}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, rig.Options{})
			a := b.agent()
			a.add("One").call(says("First"))
			a.add("Two").call(says("Second"))
			c.do(a)
			a.call(says("Last"))
			b.answered("Last")
			rig.Equal(t, []int{len(b.person.State.Steps), len(b.person.Last().Takes)}, []int{c.steps, c.takes})
			rig.Holds(t, b.notes(), c.note, true)
			var context []string
			for _, line := range b.person.Context() {
				context = append(context, strings.SplitN(line, ": ", 2)[1])
			}
			rig.Equal(t, context, c.context)
			rig.Equal(t, b.upstream(), a.sent)
			rig.Equal(t, b.changes(), nil)
		})
	}
}

func TestOtherConversationsBecomeLinkedSessions(t *testing.T) {
	b := newBench(t, rig.Options{})
	main, side, sub, twin := b.agent().add("Fix the bug"), b.agent().add("Name this chat"), b.agent().add("Look around"), b.agent().add("Write the docs")
	side.tools, side.headers = nil, []string{"user-agent", "claude-cli/2"}
	sub.system, sub.headers = "You explore.", []string{"x-openai-subagent", "explore"}
	side.call(says("A bug"))
	for range 2 {
		for _, a := range []*agent{main, sub, twin} {
			a.call(uses("read"))
		}
	}
	main.call(says("Fixed."))
	b.answered("Fixed.")
	rig.Equal(t, len(b.person.State.Steps), 3)
	var linked []string
	for _, l := range b.describe().Linked {
		linked = append(linked, fmt.Sprint(l.Title, " ", l.Steps))
	}
	slices.Sort(linked)
	rig.Equal(t, linked, []string{"Another conversation: Write the docs 2", "Side call: Name this chat 1", "Sub-agent: Look around 2"})
}

// continuing is an agent that leaves its history at the provider. upstream gives the last body that arrived there.
func continuing(t *testing.T, b *bench) (ask func(text, answer string), upstream func() string) {
	// The double stores nothing, so this stands before it as a provider that does.
	previous, sent := "", ""
	b.provider = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		var body object
		if sent = string(raw); json.Unmarshal(raw, &body) != nil || body["previous_response_id"] != nil && body["previous_response_id"] != previous {
			http.Error(w, "no such response", http.StatusNotFound)
			return
		}
		delete(body, "previous_response_id")
		body["store"] = false
		raw, _ = json.Marshal(body)
		r.Body = io.NopCloser(bytes.NewReader(raw))
		b.Double.ServeHTTP(w, r)
	})
	return func(text, answer string) {
		b.Double.Queue(says(answer))
		body := object{"model": double.GPTModel, "stream": true, "input": text}
		if previous != "" {
			body["previous_response_id"] = previous
		}
		_, raw := b.post("/v1/responses", body, "authorization", "Bearer "+double.Key)
		reply, err := foreign.ReadReply(foreign.Responses, raw)
		rig.Must(t, err)
		previous = reply.ID
	}, func() string { return sent }
}

func TestACallThatContinuesAtTheProviderIsJoined(t *testing.T) {
	b := newBench(t, rig.Options{})
	ask, sent := continuing(t, b)
	ask("The code is 1234.", "Noted.")
	ask("What is it?", "1234.")
	b.answered("1234.")
	rig.Equal(t, b.person.Context(), []string{"user: The code is 1234.", "assistant: Noted.", "user: What is it?", "assistant: 1234."})
	rig.Holds(t, b.notes(), "The provider holds the earlier cards", true)
	rig.Holds(t, sent(), "previous_response_id", true)
	forecast, err := b.person.Session.Forecast(t.Context(), "", false)
	rig.Must(t, err)
	rig.Equal(t, forecast.Sizes[b.card("The code is").ID] > 0, true)

	b.edit("The code is", "The code is 9876.")
	ask("And again?", "9876.")
	rig.Holds(t, sent(), "The code is 9876.", true)
	rig.Holds(t, sent(), "previous_response_id", false)

	// The provider now holds the edit, so withdrawing it also takes the whole history.
	b.answered("9876.")
	b.person.Do(recording.Withdraw{ChangeID: b.describe().Changes[0].ID})
	ask("And now?", "1234 again.")
	rig.Holds(t, sent(), "The code is 1234.", true)
	rig.Holds(t, sent(), "previous_response_id", false)
}

func TestAnEditedReplyReplacesTheOneThatTheProviderHolds(t *testing.T) {
	b := newBench(t, rig.Options{})
	ask, sent := continuing(t, b)
	b.person.Do(hold(recording.Hold{Before: "reply"}))
	var asking sync.WaitGroup
	asking.Go(func() { ask("Pick a number.", "Four.") })
	b.held()
	b.edit("Four.", "Nine.")
	b.person.Do(recording.HoldCalls{})
	asking.Wait()
	ask("Which was it?", "It was nine.")
	rig.Holds(t, sent(), "Nine.", true)
	rig.Holds(t, sent(), "previous_response_id", false)
}

func TestABranchOfThePersonsOwnIsNotReplayed(t *testing.T) {
	b := newBench(t, rig.Options{})
	a := b.agent()
	a.add("Count.").call(says("One."))
	a.add("Go on.").call(says("Two."))
	b.answered("Two.")
	b.person.Do(engine.BranchCreate{Name: "trial", FromStep: new(1)})
	log := b.person.Session.Export().Logs()[0]
	s, err := session.Fold("replay", log)
	rig.Must(t, err)
	rig.Equal(t, []int{len(s.Active.Steps), len(recording.Calls(s, log))}, []int{1, 2})
}

func TestFindingsWorkOnARecording(t *testing.T) {
	b := newBench(t, rig.Options{})
	a := b.agent().add("Read it")
	a.result = strings.Repeat("word", 6000)
	a.call(uses("read"))
	a.result = "Done."
	for _, tool := range []string{"write", "read", "read"} {
		a.call(uses(tool))
	}
	a.result, a.failing = "No such file.", true
	a.call(uses("read"))
	a.call(says("I give up."))
	b.answered("I give up.")
	var found []string
	timeline, err := trace.Of(b.person.Session, "")
	rig.Must(t, err)
	for _, f := range timeline.Findings {
		found = append(found, fmt.Sprint(f.Kind, f.Steps))
	}
	rig.Equal(t, found, []string{"oversized_result[2]", "loop[3 4 5]", "failed_call[6]"})
}

func TestAFreshStartKeepsTheChangesToItsAgent(t *testing.T) {
	b := newBench(t, rig.Options{})
	const rules = "You are the agent that reads and writes.\nBe brief.\n"
	start := func(system, task string) string {
		a := b.agent()
		a.system = system
		a.add(task).call(says("Done: " + task))
		return b.upstream()
	}
	start(rules+"It is noon.\n", "One.")
	b.answered("Done: One.")
	b.person.Do(engine.InstructionsUpdate{Instructions: new(strings.Replace(b.person.State.Instructions, "brief", "kind", 1))})
	b.person.Do(engine.SettingsUpdate{EnabledTools: []string{"read"}})

	fresh, other := start(rules+"It is night.\n", "Two."), start("You explore.", "Three.")
	for words, want := range map[string]bool{"Be kind.": true, "It is night.": true, "It can read.": true, "It can write.": false} {
		rig.Holds(t, fresh, words, want)
	}
	for words, want := range map[string]bool{"You explore.": true, "Be kind.": false, "It can read.": true, "It can write.": false} {
		rig.Holds(t, other, words, want)
	}
	for _, change := range b.describe().Changes {
		b.person.Do(recording.Withdraw{ChangeID: change.ID})
	}
	rig.Holds(t, start(rules, "Four."), "It can write.", true)
}
