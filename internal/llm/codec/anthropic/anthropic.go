// Package anthropic is the codec for Anthropic's Messages API.
package anthropic

import (
	"context"
	"encoding/json"
	"errors"

	"glassbox/internal/core/model"
)

// Format renders and reads Messages. A target's BaseURL has no /v1.
var Format model.Format = format{}

// name marks this codec's seals. They are stored, so it never changes.
const name = "anthropic"

// redacted is the Seal.Kind of thinking that the provider encrypted.
const redacted = "redacted_thinking"

type format struct{}

func headers(t model.Target) []model.Header {
	all := append(t.KeyHeader("x-api-key", ""), model.Header{Name: "anthropic-version", Value: "2026-10-21"})
	if t.Workspace != "" {
		all = append(all, model.Header{Name: model.WorkspaceHeader, Value: t.Workspace})
	}
	return all
}

func (format) Endpoint(t model.Target) model.Endpoint {
	return model.Endpoint{
		URL:     t.BaseURL + "/v1/messages",
		Headers: append(headers(t), model.Header{Name: "content-type", Value: "application/json"}),
	}
}

// Count sends the request less the two fields that counting refuses.
func (f format) Count(ctx context.Context, t model.Target, r model.Rendered) (int, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(r.Body, &fields); err != nil {
		return 0, err
	}
	delete(fields, "max_tokens")
	delete(fields, "stream")
	e := f.Endpoint(t)
	e.URL += "/count_tokens"
	var answer struct {
		Tokens int `json:"input_tokens"`
	}
	err := t.Ask(ctx, e, fields, &answer, func() bool { return answer.Tokens > 0 })
	return answer.Tokens, err
}

func (format) ListEndpoint(t model.Target) model.Endpoint {
	return model.Endpoint{URL: t.BaseURL + "/v1/models?limit=1000", Headers: headers(t)}
}

func (format) ParseList(body []byte) ([]model.Listed, error) {
	type support struct{ Supported bool }
	var page struct {
		Data []struct {
			ID           string
			Lifecycle    string
			Window       int    `json:"max_input_tokens"`
			MaxOutput    int    `json:"max_tokens"`
			RetiresAt    string `json:"retires_at"`
			Capabilities struct {
				Images   support `json:"image_input"`
				Effort   struct{ Low, Medium, High, Xhigh, Max support }
				Thinking struct {
					Types struct{ Adaptive, Enabled support }
				}
			}
		}
	}
	if err := json.Unmarshal(body, &page); err != nil {
		return nil, err
	}
	if page.Data == nil {
		return nil, errors.New("no data field")
	}
	var list []model.Listed
	for _, m := range page.Data {
		entry := model.Listed{ID: m.ID, Window: m.Window, MaxOutput: m.MaxOutput, Images: m.Capabilities.Images.Supported, Retires: model.Day(m.RetiresAt)}
		entry.Callable = m.Lifecycle == "active" || m.Lifecycle == "deprecated"
		e := m.Capabilities.Effort
		takes := map[string]support{"low": e.Low, "medium": e.Medium, "high": e.High, "xhigh": e.Xhigh, "max": e.Max}
		entry.Efforts = model.Efforts(func(effort string) bool { return takes[effort].Supported })
		switch types := m.Capabilities.Thinking.Types; {
		case types.Adaptive.Supported:
			entry.Thinking = model.ThinkingAdaptive
		case types.Enabled.Supported:
			entry.Thinking = model.ThinkingBudgeted
		}
		if m.ID != "" && m.Lifecycle != "retired" {
			list = append(list, entry)
		}
	}
	return list, nil
}
