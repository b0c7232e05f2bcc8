//go:build live

package live

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"glassbox/internal/base/config"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/llm/catalogue"
	"glassbox/internal/testkit/rig"
)

const (
	question = "Use the calculator tool to work out 48271 * 16807. Then reply with only the number."
	answer   = "811290697"
)

// TestRoundTrip takes only keys and addresses from the environment: nothing stored is read or written.
func TestRoundTrip(t *testing.T) {
	home := t.TempDir()
	cfg, err := config.Load(func(name string) string {
		if name == "GLASSBOX_HOME" {
			return home
		}
		return os.Getenv(name)
	})
	rig.Must(t, err)

	var ran, missing []string
	for _, id := range providers.IDs() {
		// A server of one's own has no model in the catalogue, and needs an address but no key.
		switch set, own := cfg.Providers[id], catalogue.Default(id) == ""; {
		case own && set.BaseURL == "":
			missing = append(missing, config.URLVariable(id))
		case !own && set.Key == "":
			missing = append(missing, config.KeyVariable(id))
		default:
			ran = append(ran, id)
			t.Run(id, func(t *testing.T) { roundTrip(t, id, set) })
		}
	}
	if len(ran) == 0 {
		t.Fatalf("NO PROVIDER WAS TESTED. Set at least one of: %s.", strings.Join(missing, ", "))
	}
	t.Logf("Tested: %s.", strings.Join(ran, ", "))
	if len(missing) > 0 {
		t.Logf("NOT TESTED, for want of: %s.", strings.Join(missing, ", "))
	}
}

// roundTrip leaves every other outside service on the double.
func roundTrip(t *testing.T, id string, set *config.Provider) {
	declared, _ := providers.Find(id)
	r := rig.New(t, rig.Options{Unset: []string{"GLASSBOX_MODEL"}, Set: map[string]string{
		config.KeyVariable(id): set.Key, config.URLVariable(id): cmp.Or(set.BaseURL, declared.URL),
	}})
	rig.Must(t, r.Providers.SaveKey(t.Context(), wire.KeyEntry{Provider: id}))
	name := r.Providers.Default(t.Context())
	if usual := catalogue.Default(id); !strings.HasPrefix(name, id+"/") || usual != "" && name != usual {
		t.Fatalf("the default became %s: the provider's list lacks %q", name, usual)
	}

	c := r.NewSession()
	c.Do(engine.SettingsUpdate{EnabledTools: []string{"calculator"}})
	c.Say(question)
	const mostSteps = 7
	var results []string
	for range mostSteps {
		step := c.Step()
		if step.Error != "" {
			t.Fatalf("%s, step %d: %s", name, step.StepNumber, step.Error)
		}
		if step.Kind == string(session.ToolsStep) {
			results = append(results, digits(c, step, session.ToolResult))
			continue
		}
		if step.ModelID != name || step.Usage.Prompt() == 0 || step.Usage.OutputTokens == 0 {
			t.Fatalf("%s answered with usage %+v", step.ModelID, step.Usage)
		}
		t.Logf("%s, step %d: %d tokens in, %d out, %s", name, step.StepNumber, step.Usage.Prompt(), step.Usage.OutputTokens, step.FinishReason)
		if len(step.ToolCalls) > 0 {
			continue
		}
		holds := func(text string) bool { return strings.Contains(text, answer) }
		if said := digits(c, step, session.Assistant); !slices.ContainsFunc(results, holds) || !holds(said) {
			t.Errorf("want %s from the tool and then the model; the tool gave %q and the model %q", answer, results, said)
		}
		return
	}
	t.Errorf("%s was still calling tools after %d steps", name, mostSteps)
}

// digits is what a step's cards of one type say, less the marks that a model puts in a number.
func digits(c *rig.Direct, step wire.Step, cardType session.CardType) (text string) {
	for _, id := range step.CardIDs {
		if card := c.Card(id); card.Type == cardType {
			text += card.Content
		}
	}
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}
