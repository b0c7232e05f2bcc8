package provider

import (
	"context"
	"maps"
	"slices"
	"strings"

	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
)

// Moderate gives, in order, the categories for which one of OpenAI's moderation models flags a text.
func (r *Registry) Moderate(ctx context.Context, name, text string) ([]string, error) {
	s, _ := providers.Find("openai")
	a, err := r.usableAccess(s)
	if err != nil {
		return nil, err
	}
	t := r.target(a)
	endpoint := model.Endpoint{
		URL:     t.BaseURL + "/moderations",
		Headers: append(t.KeyHeader("authorization", "Bearer "), model.Header{Name: "content-type", Value: "application/json"}),
	}
	question := struct {
		Model string `json:"model"`
		Input string `json:"input"`
	}{strings.TrimPrefix(name, "openai/"), text}
	var answer struct {
		Results []struct{ Categories map[string]bool }
	}
	if err := t.Ask(ctx, endpoint, question, &answer, func() bool { return len(answer.Results) == 1 }); err != nil {
		return nil, err
	}
	categories := answer.Results[0].Categories
	return slices.DeleteFunc(slices.Sorted(maps.Keys(categories)), func(category string) bool { return !categories[category] }), nil
}
