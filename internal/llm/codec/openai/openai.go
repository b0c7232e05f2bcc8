// Package openai is the codec for OpenAI's Responses API. Nothing is stored at
// the provider: each request holds the whole conversation.
package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/model"
)

// Format renders and reads Responses, and is a model.Counter. A target's BaseURL ends in /v1.
var Format model.Format = format{}

// name marks this codec's seals. They are stored, so it never changes.
const name = "openai"

type format struct{}

func post(t model.Target, path string) model.Endpoint {
	return model.Endpoint{
		URL:     t.BaseURL + path,
		Headers: append(t.KeyHeader("authorization", "Bearer "), model.Header{Name: "content-type", Value: "application/json"}),
	}
}

func (format) Endpoint(t model.Target) model.Endpoint { return post(t, "/responses") }

func (format) ListEndpoint(t model.Target) model.Endpoint {
	return model.Endpoint{URL: t.BaseURL + "/models", Headers: t.KeyHeader("authorization", "Bearer ")}
}

// otherJobs matches models that do not chat. The list itself does not say what a model is for.
var otherJobs = lazy.Regexp(`embedding|moderation|whisper|tts|transcribe|audio|realtime|dall-e|image|sora|davinci|babbage|turbo-instruct`)

func (format) ParseList(body []byte) ([]model.Listed, error) {
	var page struct {
		Data []struct {
			ID       string
			Owner    string `json:"owned_by"`
			Shutdown string `json:"shutdown_date"`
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
		if m.ID != "" {
			list = append(list, model.Listed{ID: m.ID, Owner: m.Owner, Retires: model.Day(m.Shutdown), NoChat: otherJobs().MatchString(m.ID)})
		}
	}
	return list, nil
}

// Count sends only the fields that make up the prompt, since the counter refuses the rest.
func (format) Count(ctx context.Context, t model.Target, r model.Rendered) (int, error) {
	var prompt struct {
		Model        json.RawMessage `json:"model"`
		Reasoning    json.RawMessage `json:"reasoning,omitempty"`
		Tools        json.RawMessage `json:"tools,omitempty"`
		Instructions json.RawMessage `json:"instructions,omitempty"`
		Input        json.RawMessage `json:"input"`
	}
	if err := json.Unmarshal(r.Body, &prompt); err != nil {
		return 0, fmt.Errorf("read the request to count: %w", err)
	}
	var answer struct {
		Tokens int `json:"input_tokens"`
	}
	err := t.Ask(ctx, post(t, "/responses/input_tokens"), prompt, &answer, func() bool { return answer.Tokens > 0 })
	return answer.Tokens, err
}
