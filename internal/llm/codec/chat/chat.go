// Package chat is the codec for Chat Completions, the format that most model
// servers speak. Where they differ it sends the plainest form, and the
// providers.Dialect of the target's Provider holds the exceptions.
package chat

import "glassbox/internal/core/model"

// Format renders and reads Chat Completions. A target's BaseURL includes any /v1.
var Format model.Format = format{}

// name marks this codec's seals. They are stored, so it never changes.
const name = "chat"

type format struct{}

func (format) Endpoint(t model.Target) model.Endpoint {
	return model.Endpoint{
		URL:     t.BaseURL + "/chat/completions",
		Headers: append(t.KeyHeader("authorization", "Bearer "), model.Header{Name: "content-type", Value: "application/json"}),
	}
}

func (format) ListEndpoint(t model.Target) model.Endpoint {
	return model.Endpoint{URL: t.BaseURL + "/models", Headers: t.KeyHeader("authorization", "Bearer ")}
}
