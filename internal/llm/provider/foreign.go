package provider

import (
	"cmp"
	"regexp"
	"strings"

	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
	"glassbox/internal/llm/codec"
)

func newModel(format string, t model.Target) model.Model {
	t.Format, t.Formats = format, codec.Formats
	return model.New(codec.Formats[format], t)
}

// Forwarding implements model.Forwarder.
func (m suggestingModel) Forwarding(f model.Forwarding) model.Model {
	if m.Model = m.Model.(model.Forwarder).Forwarding(f); m.Model == nil {
		return nil
	}
	return m
}

// Describe gives a model as the catalogue knows it, with no key and no address, so that it can be sized and priced but never called.
func (r *Registry) Describe(name string) model.Model {
	providerID, id, _ := strings.Cut(name, "/")
	s, _ := providers.Find(providerID)
	t := model.Target{Provider: providerID, Label: cmp.Or(s.Speaker, s.Label, "The provider"), ID: id}
	return newModel(cmp.Or(s.Format, "chat"), r.catalogue.Describe(t, model.Listed{ID: id}))
}

// Identify names the model that someone else's call went to: by its address, else by its format and the look of its id.
func (r *Registry) Identify(format, url, id string) string {
	found, longest := "compatible", 0
	for _, s := range providers.All() {
		native := s.Format == format
		if !native && (s.Format != "chat" && s.Format != "openai" || format != "chat" && format != "openai") {
			continue
		}
		a, _ := r.access(s) // a damaged key file leaves the usual address
		// An address counts most, then the id, then a format that is the provider's alone.
		score := 0
		for _, base := range []string{a.baseURL, s.URL} {
			if base != "" && strings.HasPrefix(url, strings.TrimSuffix(base, "/")+"/") {
				score = max(score, 4*len(base))
			}
		}
		if s.BareNames != "" && regexp.MustCompile(s.BareNames).MatchString(id) && (native || score > 0 || s.Format == "openai") {
			score += 2
		} else if native && format != "chat" || s.Own && score > 0 {
			score++
		}
		if score > longest {
			found, longest = s.ID, score
		}
	}
	return found + "/" + id
}
