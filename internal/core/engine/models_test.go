package engine_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestSwitchingBetweenAnyTwoProvidersWorksAndSaysWhatChanged(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	r := rig.New(t, rig.Options{})
	for _, from := range rig.Models {
		r.Double.Reset()
		r.Double.Queue(double.Reply{Reasoning: "Private thoughts.", Text: "Adding.", Calls: sum.Calls})
		c := r.NewSession()
		c.Do(use(from))
		c.Say("Add")
		reasoning := c.Step().CardIDs[0]
		rig.Equal(t, []any{from, c.Card(reasoning).Type, c.Step().ToolResults[0].Result}, []any{from, session.Reasoning, "42"})
		for _, to := range rig.Models {
			c.Do(engine.BranchCreate{Name: to, FromStep: new(3)})
			c.Do(use(to))
			f := forecast(t, c)
			step := c.Step()
			rig.Equal(t, []string{from, to, step.Error}, []string{from, to, ""})
			rig.Holds(t, r.Double.Last().Body, "20+22", true)
			if _, id, _ := strings.Cut(from, "/"); strings.HasSuffix(to, "/"+id) {
				continue // the same model takes back its own reasoning
			}
			named := slices.ContainsFunc(f.Repairs, func(r session.Repair) bool { return slices.Contains(r.CardIDs, reasoning) })
			rig.Equal(t, []any{from, to, f.Cache.Reason, named}, []any{from, to, "model_changed", true})
			rig.Holds(t, r.Double.Last().Body, "Private thoughts.", false)
		}
	}
}

func outage() []double.Reply {
	return slices.Repeat([]double.Reply{{Status: 529, RetryAfter: "0"}}, 4)
}

func TestWhenRetriesRunOutTheStepFailsAndTheSessionIsWhole(t *testing.T) {
	r, c := begin(t, outage()...)
	c.Say("Go")
	step := c.Step()
	rig.Equal(t, []any{step.Status, len(step.Takes), len(r.Double.Requests()), c.Context()}, []any{"failed", 1, 4, []string{"user: Go"}})
	rig.Holds(t, step.Error, "choose another model", true)
	rig.Equal(t, c.Retry().Status, "done")
}

func TestAFallbackIsANewTakeAndOnlyForAnOutage(t *testing.T) {
	r, c := beginWith(t, rig.Options{Fallback: rig.Chat}, outage()...)
	step := c.Last()
	rig.Equal(t, []any{step.Status, step.ModelID, step.FallbackFor, c.State.SelectedModel}, []any{"done", rig.Chat, rig.Claude, rig.Claude})
	rig.Equal(t, []any{step.Takes[0].Status, step.Takes[0].ModelID, c.State.Running}, []any{"failed", rig.Claude, false})
	past, err := c.Session.PastRequest(engine.TakeRef{Step: 2})
	rig.Must(t, err)
	rig.Equal(t, past.Body, string(r.Double.Last().Body))

	for takes, replies := range map[int][]double.Reply{
		2: slices.Concat(outage(), outage()),
		1: {{Status: 401}},
	} {
		before := len(c.Last().Takes)
		r.Double.Queue(replies...)
		step = c.Retry()
		rig.Equal(t, []any{step.Status, len(step.Takes) - before}, []any{"failed", takes})
	}
	r.Double.Queue(double.Reply{Text: "Half", Cut: true})
	rig.Equal(t, c.Retry().ModelID, rig.Claude)
}

func TestAFallbackThatCannotBeHadSaysSo(t *testing.T) {
	_, c := beginWith(t, rig.Options{Fallback: "nowhere/model"}, outage()...)
	i := slices.IndexFunc(c.Seen, func(m wire.Message) bool { _, ok := m.(wire.Error); return ok })
	rig.Holds(t, c.Seen[i].(wire.Error).Message, "fallback model nowhere/model", true)
	rig.Equal(t, []any{c.Last().Status, c.State.Running}, []any{"failed", false})
}

func TestASettingThatTheModelDoesNotTakeIsARepair(t *testing.T) {
	r, c := begin(t)
	c.Refuse(fault.BadRequest, engine.SettingsUpdate{Tuning: &session.Tuning{Temperature: new(3.0)}})
	c.Do(engine.SettingsUpdate{Tuning: &session.Tuning{Effort: "low", Temperature: new(0.0), MaxOutput: 2000}})
	c.Say("Go")
	step := c.Step()
	rig.Equal(t, []any{step.Status, len(step.Repairs)}, []any{"done", 1})
	for part, sent := range map[string]bool{`"effort":"low"`: true, `"max_tokens":2000`: true, `"temperature"`: false} {
		rig.Holds(t, r.Double.Last().Body, part, sent)
	}
}

func picture(t *testing.T) engine.Document {
	var file bytes.Buffer
	rig.Must(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 40, 30))))
	return engine.Document{Name: "dark.png", Picture: file.Bytes(), Image: &session.Image{MediaType: "image/png", Width: 40, Height: 30}}
}

func TestAPictureGoesToModelsThatSeeAndIsARepairForTheRest(t *testing.T) {
	r, c := begin(t)
	doc := picture(t)
	card, err := c.Session.AddDocument(t.Context(), "", doc)
	rig.Must(t, err)
	encoded := base64.StdEncoding.EncodeToString(doc.Picture)
	c.Say("What is this?")
	c.Refuse(fault.BadRequest, engine.CardEdit{CardID: card.ID, Content: new("a cat")})

	c = r.Another().Join(c.State.SessionID)
	rig.Equal(t, []any{c.Step().Status, len(c.Last().Repairs)}, []any{"done", 0})
	rig.Holds(t, r.Double.Last().Body, encoded, true)
	c.Do(use("groq/openai/gpt-oss-120b"))
	rig.Equal(t, []any{c.Retry().Status, len(c.Last().Repairs)}, []any{"done", 1})
	rig.Holds(t, r.Double.Last().Body, encoded, false)
}

func TestARefusedReplyRunsNothingAndIsCounted(t *testing.T) {
	r := rig.New(t, rig.Options{Fallback: rig.Chat})
	r.Double.Queue(double.Reply{Text: "Adding.", Calls: sum.Calls, Refusal: "Not this."})
	c := r.NewSession()
	c.Say("Add")
	step := c.Step()
	rig.Equal(t, []any{step.Status, step.Takes[0].ErrorCode, len(r.Double.Requests()), c.Context()}, []any{"failed", fault.ReplyRefused, 1, []string{"user: Add"}})
	rig.Holds(t, step.Error, "Not this.", true)
	rig.Equal(t, *c.State.Totals.Usage.CostUSD > 0, true)
	// Not even when the call is moved into the context.
	c.Arrange(append(slices.Clone(c.State.ContextIDs), step.CardIDs...)...)
	c.Say("Well?")
	c.Step()
	rig.Equal(t, c.State.Totals.ToolCalls, 0)
}

func TestAnAccountWithoutSummariesOfReasoningStillGetsItsAnswer(t *testing.T) {
	r, c := begin(t)
	r.Double.Configure(double.Options{Unverified: true})
	c.Do(use("openai/" + double.GPTModel))
	c.Say("Go")
	step := c.Step()
	rig.Equal(t, []any{step.Status, len(step.Takes), step.FallbackFor}, []any{"done", 2, ""})
	rig.Holds(t, step.Repairs[0].Message, "verified organizations", true)
	c.Say("Again")
	rig.Equal(t, []any{c.Step().Status, len(r.Double.Requests())}, []any{"done", 3})
}
