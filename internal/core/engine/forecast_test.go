package engine_test

import (
	"math"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func use(name string) wire.Command {
	return engine.SettingsUpdate{SelectedModel: &name}
}

func forecast(t *testing.T, c *rig.Direct) wire.Forecast {
	t.Helper()
	f, err := c.Session.Forecast(t.Context(), "", false)
	rig.Must(t, err)
	return f
}

func near(t *testing.T, got, want int, share float64) {
	t.Helper()
	if math.Abs(float64(got-want)) > share*float64(want) {
		t.Fatalf("got %d, want within %g of %d", got, share, want)
	}
}

var longText = strings.Repeat("Riverside Park opens at seven and allows no glass. ", 120)

func TestTheCacheForecastMatchesWhatTheProviderThenReports(t *testing.T) {
	_, c := begin(t)
	step := func(reason, words string) wire.Forecast {
		t.Helper()
		f := forecast(t, c)
		rig.Equal(t, f.Cache.Reason, reason)
		rig.Holds(t, f.Cache.Message, words, true)
		taken := c.Step()
		rig.Equal(t, *taken.Forecast, f.Cache)
		near(t, f.Cache.Tokens, taken.Usage.CacheReadTokens, 0.05)
		return f
	}
	c.Do(engine.SettingsUpdate{EnabledTools: []string{}})
	c.Say("Hi")
	step("too_short", "512")
	c.Say(longText)
	step("too_short", "earlier requests")
	aside := c.Say("Two guests are vegetarian.")
	rig.Equal(t, step("extends", "").Cache.Tokens > 1000, true)

	c.Say("What shall I cook?")
	c.Offstage(aside)
	f := step("changed", "moved out")
	rig.Equal(t, f.Cache.Tokens > 1000, true)

	c.Say("And dessert?")
	c.Do(instruct("The time is 14:32."))
	rig.Holds(t, c.State.InstructionsWarning, "14:32", true)
	rig.Equal(t, step("changed", "instructions").Cache.CutAt, "instructions")
}

func TestEstimatesAreCorrectedAddUpAndSurviveARestart(t *testing.T) {
	r, c := begin(t)
	rig.Equal(t, forecast(t, c).Basis, "guess")
	doc := c.Say(longText)
	c.Step()
	c.Say("Anything else?")
	f := addsUp(t, c)
	rig.Equal(t, f.Basis, "corrected")
	rig.Equal(t, forecast(t, r.Another().Join(c.State.SessionID)), f)
	near(t, f.Tokens, c.Step().Usage.Prompt(), 0.05)

	c.Offstage(doc)
	rig.Equal(t, forecast(t, c).Sizes[doc] > 1000, true)
}

func TestCountingExactly(t *testing.T) {
	r, c := begin(t)
	c.Say(longText)
	f, err := c.Session.Forecast(t.Context(), "", true)
	rig.Must(t, err)
	rig.Equal(t, []any{f.Basis, f.Tokens}, []any{"counted", c.Step().Usage.Prompt()})
	c.Say("More")
	rig.Equal(t, forecast(t, c).Basis, "corrected")

	c.Do(use("groq/openai/gpt-oss-120b"))
	_, err = c.Session.Forecast(t.Context(), "", true)
	rig.Equal(t, fault.From(err).Code, fault.BadRequest)

	r.Double.Configure(double.Options{Llama: true})
	c.Do(use("llamacpp/" + double.ChatModel))
	f = forecast(t, c)
	rig.Equal(t, []any{f.Basis, f.Tokens}, []any{"counted", c.Step().Usage.Prompt()})
}
