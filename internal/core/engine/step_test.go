package engine_test

import (
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var (
	execute = engine.StepExecute{}
	retry   = engine.StepRetry{}
	stop    = engine.StepCancel{}
)

func begin(t *testing.T, replies ...double.Reply) (*rig.Rig, *rig.Direct) {
	t.Helper()
	t.Parallel()
	r := rig.New(t, rig.Options{})
	r.Double.Queue(replies...)
	return r, r.NewSession()
}

func isText(m wire.StepChunk) bool { return m.Chunk.Type == wire.ChunkText }

func repairKinds(step wire.Step) (kinds []string) {
	for _, r := range step.Repairs {
		kinds = append(kinds, r.Kind)
	}
	return kinds
}

func TestAMessageCallsNoModelAndContinueCallsItOnce(t *testing.T) {
	r, c := begin(t, double.Reply{Reasoning: "They greet me.", Text: "Hello there, friend."})
	rig.Equal(t, c.State.CurrentStepIndex, -1)
	c.Refuse(fault.NothingToAnswer, execute)

	from := len(c.Seen)
	c.Say("Hi <rules>")
	rig.Equal(t, c.Types(from), []string{"step:start", "state:updated", "step:complete", "ack"})
	rig.Equal(t, len(r.Double.Requests()), 0)

	from = len(c.Seen)
	step := c.Step()
	rig.Equal(t, c.Types(from), []string{"step:start", "state:updated", "step:chunk", "state:updated", "step:complete", "ack"})
	rig.Equal(t, c.Streamed(from), "Hello there, friend.")
	rig.Equal(t, c.Context(), []string{"user: Hi <rules>", "reasoning: They greet me.", "assistant: Hello there, friend."})
	rig.Equal(t, []any{step.StepNumber, step.Kind, step.FinishReason, step.ModelID}, []any{2, "model", "end_turn", rig.Claude})
	rig.Equal(t, len(r.Double.Requests()), 1)
	if step.TokenCount == 0 || step.TokenCount != step.Usage.Total() || *step.Usage.CostUSD <= 0 {
		t.Fatalf("usage: %+v", step.Take)
	}
	rig.Equal(t, c.State.Totals.Usage, step.Usage)
	rig.Equal(t, c.State.Title, "Hi <rules>")

	rig.Holds(t, c.Refuse(fault.NothingToAnswer, execute), "agent spoke last", true)
	rig.Equal(t, c.State.Next.Action, "none")
}

func TestTheBytesShownAreTheBytesSentForGood(t *testing.T) {
	r, c := begin(t)
	var sent []string
	for _, name := range []string{rig.Claude, rig.Chat, rig.Claude} {
		c.Do(engine.SettingsUpdate{SelectedModel: &name})
		id := c.Say("Ünïcode 日本語 & <tags> for " + name)
		next, err := c.Session.NextRequest(t.Context(), "")
		rig.Must(t, err)
		step := c.Step()
		rig.Equal(t, string(r.Double.Last().Body), next.Body)
		past, err := c.Session.PastRequest(engine.TakeRef{Step: step.StepNumber})
		rig.Must(t, err)
		rig.Equal(t, past, next)
		for _, span := range past.Spans {
			if span.Source == id {
				sent = append(sent, past.Body)
				rig.Holds(t, past.Body[span.Start:span.End], "日本語 & <tags> for "+name, true)
			}
		}
	}
	r.Close()
	later := r.Another().Join(c.State.SessionID)
	rig.Equal(t, len(sent), 3)
	for i, body := range sent {
		past, err := later.Session.PastRequest(engine.TakeRef{Step: 2 * (i + 1)})
		rig.Must(t, err)
		rig.Equal(t, past.Body, body)
	}
	rig.Equal(t, r.SQL(`SELECT count(*) FROM events WHERE data LIKE '%`+double.Key+`%'`), 0)
	_, err := later.Session.PastRequest(engine.TakeRef{Step: 1})
	rig.Equal(t, fault.From(err).Code, fault.NotFound)
}

func TestRetryUsesThePresentContextAndKeepsTakes(t *testing.T) {
	r, c := begin(t, double.Reply{Text: "Chickpeas."}, double.Reply{Text: "Chicken."})
	c.Refuse(fault.NothingToRetry, retry)
	diet := c.Say("My guests are vegetarian.")
	c.Say("What should I cook?")
	c.Refuse(fault.NothingToRetry, retry)
	first := c.Step()

	c.Offstage(diet)
	c.Do(engine.InstructionsUpdate{Instructions: new("Answer in one word.")})
	c.Do(engine.CardEdit{CardID: first.CardIDs[0], Content: new("Edited chickpeas.")})
	second := c.Retry()
	body := r.Double.Last().Body
	rig.Holds(t, body, "vegetarian", false)
	rig.Holds(t, body, "hickpeas", false)
	rig.Holds(t, body, "Answer in one word.", true)
	rig.Equal(t, []int{second.StepNumber, second.Number, len(second.Takes)}, []int{3, 2, 2})
	rig.Equal(t, second.Changed, []string{"one card moved offstage", "instructions changed"})
	rig.Equal(t, c.Context(), []string{"user: What should I cook?", "assistant: Chicken."})

	c.Do(engine.TakeSelect{StepNumber: 3, Take: 1})
	rig.Equal(t, c.Context(), []string{"user: What should I cook?", "assistant: Edited chickpeas."})
	past, err := c.Session.PastRequest(engine.TakeRef{Step: 3})
	rig.Must(t, err)
	rig.Holds(t, past.Body, "vegetarian", true)
	c.Refuse(fault.NotFound, engine.TakeSelect{StepNumber: 3, Take: 3})

	c.Arrange(first.CardIDs...)
	c.Refuse(fault.NothingToAnswer, retry)
	c.Say("And dessert?")
	c.Refuse(fault.BadRequest, engine.TakeSelect{StepNumber: 3, Take: 2})
}

func TestStopEndsTheProvidersRequestAndKeepsThePartialText(t *testing.T) {
	r, c := begin(t, double.Reply{Text: "Once upon a time", Hold: true})
	c.Say("Tell a story.")
	running := c.Start(execute)
	rig.Until(c.Client, isText)
	for _, cmd := range []wire.Command{
		execute, retry,
		engine.MessageSend{Content: new("more")},
		engine.ContextUpdate{ContextIDs: []string{}},
		engine.BranchCreate{Name: "b"},
	} {
		c.Refuse(fault.Busy, cmd)
	}

	from := len(c.Seen)
	stopping := c.Start(stop)
	c.Await(running)
	c.Await(stopping)
	rig.Equal(t, c.Types(from)[len(c.Types(from))-3:], []string{"state:updated", "step:error", "ack"})
	rig.Equal(t, r.Double.WaitDone(t, 1).HungUp, true)
	step := c.Last()
	partial := c.Card(step.CardIDs[0])
	rig.Equal(t, []any{step.Status, step.ErrorCode, strings.TrimSpace(partial.Content), partial.Metadata.Partial}, []any{"cancelled", fault.Cancelled, "Once", true})
	rig.Equal(t, c.Context(), []string{"user: Tell a story."})

	rig.Equal(t, c.Retry().Status, "done")
	c.Do(stop) // a Stop that crossed with the end does no harm
}

func TestABrokenStreamFailsAndItsCallsNeverRun(t *testing.T) {
	call := []double.Call{{Name: "calculator", Args: `{"expression":"1+1"}`}}
	for name, reply := range map[string]double.Reply{
		"no last event": {Text: "Let me see.", Calls: call, Cut: true},
		"error event":   {Text: "Let me see.", Calls: call, Error: "Overloaded"},
	} {
		t.Run(name, func(t *testing.T) {
			r, c := begin(t, reply)
			question := c.Say("Add.")
			step := c.Step()
			rig.Equal(t, []any{step.Status, c.Card(step.CardIDs[0]).Content, len(c.State.ContextIDs)}, []any{"failed", "Let me see.", 1})
			rig.Equal(t, len(r.Double.Requests()), 1)

			c.Arrange(append([]string{question}, step.CardIDs...)...)
			rig.Equal(t, c.State.Next.WaitingIDs, nil)
			rig.Equal(t, c.Retry().Status, "done")
		})
	}
}

func TestACallCutByTheOutputLimitNeverRuns(t *testing.T) {
	_, c := begin(t, double.Reply{Text: "Adding.", Calls: []double.Call{{Name: "calculator", Args: `{"expression":"1+`}}, Truncated: true})
	c.Say("Add.")
	rig.Equal(t, c.Step().Truncated, true)
	rig.Equal(t, c.State.Next.WaitingIDs, nil)
	rig.Equal(t, c.State.Totals.ToolCalls, 0)
}

func TestARateLimitIsAnnouncedAndCanBeCancelled(t *testing.T) {
	r, c := begin(t, double.Reply{Status: 429, RetryAfter: "30", Error: "slow down"})
	c.Say("Hi")
	c.Start(execute)
	waiting := rig.Until[wire.StepWaiting](c.Client)
	rig.Equal(t, []any{waiting.Code, waiting.WaitMs}, []any{fault.RateLimited, int64(30_000)})
	rig.Equal(t, rig.Until[wire.StepWaiting](r.Join(c.State.SessionID).Client).Code, fault.RateLimited)
	c.Do(stop)
	rig.Equal(t, c.Last().Status, "cancelled")
}

func TestJoiningInMidStreamGetsTheTextSoFarThenTheRest(t *testing.T) {
	r, c := begin(t, double.Reply{Text: "Start middle end", Hold: true})
	c.Say("Go")
	c.Start(execute)
	rig.Until(c.Client, isText)

	late := r.Join(c.State.SessionID)
	rig.Equal(t, []any{late.State.Running, late.Last().Status}, []any{true, "running"})
	r.Double.Release()
	rig.Until[wire.StepComplete](late.Client)
	rig.Equal(t, late.Streamed(0), "Start middle end")

	raw, err := c.Session.RawEvents(t.Context(), engine.TakeRef{Step: 2})
	rig.Must(t, err)
	rig.Holds(t, raw.Events[0], "message_start", true)
	rig.Holds(t, raw.Events[len(raw.Events)-1], "message_stop", true)
}

func TestEditingEarlierWordsDropsStaleThinkingVisibly(t *testing.T) {
	r, c := begin(t, double.Reply{Reasoning: "Signed thoughts.", Text: "One."})
	c.Say("First")
	c.Step()
	c.Say("Second")
	rig.Equal(t, c.Step().Repairs, nil)
	rig.Holds(t, r.Double.Last().Body, "Signed thoughts.", true)

	c.Do(engine.InstructionsUpdate{Instructions: new("Other instructions.")})
	step := c.Retry()
	rig.Equal(t, []any{step.Status, len(step.Repairs)}, []any{"done", 1})
	rig.Holds(t, r.Double.Last().Body, "Signed thoughts.", false)
}

func TestASummaryIsAStepAndStartsOffstage(t *testing.T) {
	r, c := begin(t, double.Reply{Text: "No glass."}, double.Reply{Reasoning: "Hm."})
	doc, err := c.Session.AddDocument(t.Context(), "", engine.Document{Name: "rules.txt", Content: "Bottles made of glass are forbidden."})
	rig.Must(t, err)
	question := c.Say("Unrelated question")
	summarize := engine.CardSummarize{CardIDs: []string{doc.ID}}
	c.Do(summarize)
	step := c.Last()
	summary := c.Card(step.CardIDs[0])
	rig.Equal(t, []any{step.Kind, summary.Type, summary.Metadata.Summarizes, summary.Metadata.Author}, []any{"compaction", session.Summary, []string{doc.ID}, rig.Claude})
	rig.Equal(t, c.State.ContextIDs, []string{doc.ID, question})
	rig.Holds(t, r.Double.Last().Body, "Unrelated", false)
	past, err := c.Session.PastRequest(engine.TakeRef{Step: step.StepNumber})
	rig.Must(t, err)
	rig.Equal(t, past.Body, string(r.Double.Last().Body))

	c.Do(summarize)
	rig.Holds(t, c.Last().Error, "no summary", true)

	c.Arrange(summary.ID, question)
	c.Step()
	rig.Holds(t, r.Double.Last().Body, "No glass.", true)
	rig.Holds(t, r.Double.Last().Body, "forbidden", false)
}

func TestAnUnknownPriceIsNotZero(t *testing.T) {
	_, c := begin(t)
	c.Do(engine.SettingsUpdate{SelectedModel: new(rig.Chat)})
	c.Say("Hi")
	step := c.Step()
	rig.Equal(t, []any{step.UsageReported, step.Usage.CostUSD == nil, c.State.Totals.UnpricedCalls}, []any{true, true, 1})
}
