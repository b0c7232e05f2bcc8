// Package ollama is the codec for Ollama's own API. Its Chat Completions
// endpoint will not do, because there Ollama drops the oldest messages of a long
// prompt without a word and cannot be told to stop.
package ollama

import (
	"encoding/json"
	"errors"
	"slices"

	"glassbox/internal/core/model"
)

// Format renders and reads /api/chat, and is a model.Describer. A target's BaseURL has no /v1.
var Format model.Format = format{}

// name marks this codec's seals. They are stored, so it never changes.
const name = "ollama"

type format struct{}

func (format) LineStream() {}

func at(t model.Target, path string) model.Endpoint {
	return model.Endpoint{
		URL:     t.BaseURL + path,
		Headers: append(t.KeyHeader("authorization", "Bearer "), model.Header{Name: "content-type", Value: "application/json"}),
	}
}

func (format) Endpoint(t model.Target) model.Endpoint { return at(t, "/api/chat") }

func (format) ListEndpoint(t model.Target) model.Endpoint { return at(t, "/api/tags") }

// ParseList states no window, since that is chosen by Describe.
func (format) ParseList(body []byte) ([]model.Listed, error) {
	var page struct {
		Models []struct {
			Name         string
			Capabilities abilities
		}
	}
	if err := json.Unmarshal(body, &page); err != nil {
		return nil, err
	}
	if page.Models == nil {
		return nil, errors.New("no models field")
	}
	var list []model.Listed
	for _, m := range page.Models {
		if can := m.Capabilities; m.Name != "" {
			list = append(list, model.Listed{ID: m.Name, Images: can.has("vision"), NoTools: can.lacks("tools"), NoChat: can.lacks("completion")})
		}
	}
	return list, nil
}

// abilities is empty when Ollama did not state them.
type abilities []string

func (a abilities) has(word string) bool { return slices.Contains(a, word) }

func (a abilities) lacks(word string) bool { return len(a) > 0 && !a.has(word) }
