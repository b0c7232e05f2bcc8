package engine_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/rig"
)

var (
	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	// twoWords tells prose from a format's own keys, roles, ids and tags.
	twoWords = regexp.MustCompile(`\pL[,.:;]?\s+\pL`)
)

func stringsIn(t *testing.T, body []byte) (all []string) {
	for _, quoted := range jsonString.FindAll(body, -1) {
		all = append(all, "")
		rig.Must(t, json.Unmarshal(quoted, &all[len(all)-1]))
	}
	return all
}

func TestEveryPhraseSentIsOnShow(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Hooks: []engine.Hook{rule{}}})
	for _, name := range rig.Models {
		c := r.NewSession()
		c.Do(use(name))
		c.Do(instruct("Be brief and kind."))
		c.Do(engine.SettingsUpdate{EnabledTools: []string{"calculator"}})
		c.Say("What is six times seven?")
		r.Double.Queue(sum)
		c.Step()
		c.Step()

		tools, err := json.Marshal(c.State.Tools)
		rig.Must(t, err)
		shown := append(stringsIn(t, tools), c.State.Instructions)
		for _, id := range c.State.ContextIDs {
			shown = append(shown, c.Card(id).Content)
		}
		slices.SortFunc(shown, func(a, b string) int { return len(b) - len(a) })
		step := c.Step()
		rig.Holds(t, r.Double.Last().Body, "Check that sum.", true)
		if slices.ContainsFunc(step.Repairs, func(r session.Repair) bool { return r.Kind == model.RepairTurnOrder }) {
			shown = append(shown, "[Received the tool results]")
		}
		for _, sent := range stringsIn(t, r.Double.Last().Body) {
			rest := sent
			for _, text := range shown {
				if twoWords.MatchString(text) {
					rest = strings.ReplaceAll(rest, text, "|")
				}
			}
			if twoWords.MatchString(rest) {
				t.Errorf("%s was sent %q, of which %q is not shown", name, sent, rest)
			}
		}
	}
}
