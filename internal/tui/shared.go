package tui

import (
	"context"
	"fmt"
	"slices"

	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/look"
)

// This file gives an editor what the terminal's commands understand and say, with no screen.

// Parse gives a command's name and its arguments, or what to say about a typo, or neither for a message.
func Parse(s *coder.Opened, text string) (name, args, typo string) {
	c, args, typo := (&model{session: s}).parse(text)
	if c != nil {
		name = c.name
	}
	return name, args, typo
}

// Describe says what a command takes, and what it does.
func Describe(name string) (takes, about string) {
	c, _, _ := parse(name)
	return c.takes, c.about
}

// Prompts gives the prompt files and skills, each as it is typed and with what it does.
func Prompts(s *coder.Opened) [][2]string { return (&model{session: s}).promptRows() }

// Report is a titled list of names and what they stand for.
type Report struct {
	Title string
	Rows  [][2]string
}

// Reports gives what /status, /tokens, /history or /context shows.
func Reports(ctx context.Context, c *coder.Coder, s *coder.Opened, name string) ([]Report, error) {
	state, err := s.State("")
	if err != nil {
		return nil, err
	}
	m := &model{session: s}
	m.replace(state)
	var rows [][2]string
	switch name {
	case "/status":
		return []Report{{"Status", m.statusRows()}}, nil
	case "/history":
		for _, step := range state.Steps {
			rows = append(rows, [2]string{fmt.Sprintf("Step %d, %s", step.StepNumber, step.Kind), m.stepGist(step)})
		}
		return []Report{{"Steps of “" + m.branchName() + "”. /undo N goes back to just after step N.", rows}}, nil
	}
	if m.forecast, err = s.Forecast(ctx, "", false); err != nil {
		return nil, err
	}
	if name == "/context" {
		for _, id := range state.ContextIDs {
			card := m.cards[id]
			rows = append(rows, [2]string{fmt.Sprintf("%s, %s tokens", card.Type, look.Tokens(m.cardSize(card))), m.gist(card, 100)})
		}
		used, passed := coder.SourceLines(s.Sources())
		all := []Report{{"Loaded", used}, {"Found and passed over", passed}, {"In context: " + m.requestSum(), rows}}
		return slices.DeleteFunc(all, func(r Report) bool { return len(r.Rows) == 0 }), nil
	}
	m.info, err = c.LookUp(ctx, state.SelectedModel)
	title, spent := m.spentRows()
	return []Report{{"The next request", m.requestRows(m.forecast)}, {title, spent}}, err
}
