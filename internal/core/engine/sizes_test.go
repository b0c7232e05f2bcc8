package engine_test

import (
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// addsUp returns the forecast, once its parts and its overhead have given its total.
func addsUp(t *testing.T, c *rig.Direct) wire.Forecast {
	t.Helper()
	f, sources := forecast(t, c), append([]string{model.SourceInstructions}, c.State.ContextIDs...)
	for _, name := range c.State.EnabledTools {
		sources = append(sources, model.SourceTool+name)
	}
	parts, corrections := 0, 0
	for _, source := range sources {
		parts += f.Sizes[source]
		corrections += f.Corrections[source]
	}
	rig.Equal(t, parts+f.Overhead, f.Tokens)
	rig.Equal(t, f.FixedOverhead+corrections, f.Overhead)
	return f
}

// sized is all that a size may depend on.
type sized struct{ model, source, instructions string }

// checkSizes holds that sizes add up, that none has moved since the walk first saw it, and that branches' spending adds up.
func (w *walk) checkSizes() {
	f := addsUp(w.t, w.Direct)
	for source, size := range f.Sizes {
		key := sized{model: f.Model, source: source}
		if source == model.SourceInstructions {
			key.instructions = w.State.Instructions
		}
		leftOut := size == 0 && slices.ContainsFunc(f.Repairs, func(r session.Repair) bool { return slices.Contains(r.CardIDs, source) })
		if before, seen := w.sizes[key]; leftOut {
			continue
		} else if seen && before != size {
			w.t.Fatalf("%s went from %d to %d tokens", source, before, size)
		}
		w.sizes[key] = size
	}
	var calls, tokens int
	w.Session.Read(func(v engine.View) {
		for _, b := range v.Session.Branches {
			calls, tokens = calls+b.Totals.ModelCalls, tokens+b.Totals.Usage.Total()
		}
	})
	rig.Equal(w.t, []int{calls, tokens}, []int{w.State.Totals.ModelCalls, w.State.Totals.Usage.Total()})
}

func TestSizesStayPutThroughMovesAndTakes(t *testing.T) {
	const sentence = "It is eighteen degrees and cloudy in Paris, with a little rain later."
	r, c := begin(t,
		double.Reply{Calls: []double.Call{{Name: "get_weather", Args: `{"location":"Paris"}`}}}, double.Reply{Text: sentence})
	c.Say("What is the weather in Paris?")
	first := addsUp(t, c)
	c.Step()
	result := c.Step().CardIDs[0]
	long := c.Step().CardIDs[0]
	c.Offstage(result)
	var short string
	for _, text := range []string{"I cannot tell.", sentence, "No"} {
		r.Double.Queue(double.Reply{Text: text})
		short = c.Retry().CardIDs[0]
		f := addsUp(t, c)
		for source, size := range first.Sizes {
			rig.Equal(t, []any{source, f.Sizes[source]}, []any{source, size})
		}
	}
	c.Say("Thanks")
	f := addsUp(t, c)
	rig.Equal(t, []int{f.Sizes[short], f.Sizes[long]}, []int{5, 19})
	near(t, f.Tokens, c.Step().Usage.Prompt(), 0.05)
}

func TestACardHasItsModelsSizeFromTheStart(t *testing.T) {
	_, c := begin(t)
	chinese := strings.Repeat("天还没亮渡船就离开了港口", 10)
	for name, want := range map[string]int{"deepseek/deepseek-flash": 64, "anthropic/claude-sonnet-5-5": 124} {
		c.Do(use(name))
		c.Do(instruct(chinese))
		said := c.Say(chinese)
		doc, err := c.Session.AddDocument(t.Context(), "", engine.Document{Name: "a.txt", Content: chinese})
		rig.Must(t, err)
		c.Next()
		f := addsUp(t, c)
		rig.Equal(t, []int{c.Card(said).TokenEstimate, f.Sizes[said], c.State.InstructionsTokens}, []int{want, want, want})
		rig.Equal(t, doc.TokenEstimate, f.Sizes[doc.ID])
	}
}
