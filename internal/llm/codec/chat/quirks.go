package chat

import (
	"strings"

	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
)

// quirks are a provider's dialect, as it holds for one model.
type quirks struct {
	providers.Dialect
	rules model.Rules
	// claude is set for Claude behind a gateway.
	claude bool
}

// quirksOf gives each dialect seals of its own, because two providers may serve one
// model under one name and want its reasoning in different fields.
func quirksOf(t model.Target) quirks {
	p, _ := providers.Find(t.Provider)
	d := p.Chat
	if d == nil {
		return quirks{Dialect: providers.Dialect{AskForUsage: true}, rules: model.Rules{Format: name}}
	}
	rules := model.Rules{Format: name + "/" + p.ID, ShortIDs: d.ShortIDs, MaxImages: d.MaxImages, MaxImageBytes: d.MaxImageMiB << 20}
	return quirks{*d, rules, d.ClaudeGateway && strings.Contains(t.ID, "anthropic/")}
}
