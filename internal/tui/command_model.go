package tui

import (
	"context"
	"fmt"
	"strings"

	"glassbox/internal/core/engine"
	llm "glassbox/internal/core/model"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/look"
	"glassbox/internal/tui/plain"
)

func (m *model) chooseModel(name string) {
	if name != "" {
		m.switchModel(name)
		return
	}
	list := m.Models
	m.act(func(ctx context.Context, _ *coder.Opened) (change, error) {
		offer := list(ctx)
		return func(m *model) { m.offerModels(offer) }, nil
	})
}

func (m *model) offerModels(offer wire.ModelList) {
	for _, problem := range offer.Problems {
		m.note(problem)
	}
	var rows []look.Row
	p := &picker{hint: "Enter switches"}
	for _, info := range offer.Models {
		if info.NoTools {
			continue
		}
		var about []string
		if info.Name == m.state.SelectedModel {
			about, p.chosen = append(about, "in use"), len(rows)
		}
		if info.Window > 0 {
			about = append(about, look.Tokens(info.Window))
		}
		if price := info.Price; price != nil {
			about = append(about, fmt.Sprintf("$%.4g in, $%.4g out", price.Input, price.Output))
		}
		rows = append(rows, look.Row{Label: info.Name, About: strings.Join(about, " · ")})
	}
	p.view = func() (string, []look.Row) { return "Models, with their windows and prices for a million tokens", rows }
	p.keys = map[string]func(int){"enter": func(row int) {
		m.picker = nil
		m.switchModel(rows[row].Label)
	}}
	m.picker = p
}

func (m *model) switchModel(name string) {
	c, old := m.Coder, m.info
	if provider, _, _ := strings.Cut(m.state.SelectedModel, "/"); !strings.Contains(name, "/") {
		name = provider + "/" + name
	}
	if name == m.state.SelectedModel {
		m.note(name + " is in use already.")
		return
	}
	m.act(func(ctx context.Context, s *coder.Opened) (change, error) {
		info, err := c.LookUp(ctx, name)
		if err != nil {
			return nil, err
		}
		before, _ := s.Forecast(ctx, "", false) // the old model may be out of reach, and then no cache is lost
		if err := s.Do(ctx, engine.SettingsUpdate{SelectedModel: &name}, func() {}); err != nil {
			return nil, err
		}
		after, err := s.Forecast(ctx, "", false)
		return func(m *model) {
			if err == nil {
				m.note(cacheLoss(old, info, before, after))
			}
			if info.Notice != "" {
				m.note(info.Notice)
			}
		}, err
	})
}

// cacheLoss says what the next request costs after a change of model, and what it would have cost.
func cacheLoss(from, to llm.Info, before, after wire.Forecast) string {
	lost := "The cache does not carry over, so"
	if before.Cache.Tokens == 0 {
		lost = "No cache is lost, as none was warm;"
	}
	text := fmt.Sprintf("%s the next call reads ~%s tokens afresh", lost, look.Tokens(after.Tokens-after.Cache.Tokens))
	switch {
	case to.Price == nil:
		text += ", at a price that is not known."
	case from.Price == nil || before.Cache.Tokens == 0:
		text += fmt.Sprintf(", for %s.", plain.RoughCost(inputCost(to, after)))
	default:
		text += fmt.Sprintf(", for %s where it would have been %s.", plain.RoughCost(inputCost(to, after)), plain.RoughCost(inputCost(from, before)))
	}
	if to.Window > 0 && after.Tokens > to.Window {
		text += fmt.Sprintf(" Its window is only %s, so older cards will go offstage first.", look.Tokens(to.Window))
	}
	return text
}

func inputCost(info llm.Info, f wire.Forecast) float64 {
	fresh := info.Price.Input
	if info.Cache != nil && f.Tokens >= info.Cache.MinTokens {
		fresh = max(fresh, info.Price.CacheWrite)
	}
	return (float64(f.Cache.Tokens)*info.Price.CacheRead + float64(f.Tokens-f.Cache.Tokens)*fresh) / 1e6
}
