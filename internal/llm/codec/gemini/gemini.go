// Package gemini is the codec for Google's Gemini API (generateContent).
package gemini

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/model"
)

// Format renders and reads Gemini's format, and is a model.Counter. A target's
// BaseURL has no version, though one that ends in /v1beta works too.
var Format model.Format = format{}

// name marks this codec's seals. They are stored, so it never changes.
const name = "gemini"

type format struct{}

func modelsURL(t model.Target) string {
	return strings.TrimSuffix(t.BaseURL, "/v1beta") + "/v1beta/models"
}

// bare drops the prefix that Google's own pages put before a model's id.
func bare(id string) string { return strings.TrimPrefix(id, "models/") }

func post(t model.Target, method string) model.Endpoint {
	return model.Endpoint{
		URL:     modelsURL(t) + "/" + url.PathEscape(bare(t.ID)) + ":" + method,
		Headers: append(t.KeyHeader("x-goog-api-key", ""), model.Header{Name: "content-type", Value: "application/json"}),
	}
}

func (format) Endpoint(t model.Target) model.Endpoint {
	return post(t, "streamGenerateContent?alt=sse")
}

func (format) ListEndpoint(t model.Target) model.Endpoint {
	return model.Endpoint{URL: modelsURL(t) + "?pageSize=1000", Headers: t.KeyHeader("x-goog-api-key", "")}
}

// otherJobs matches models that answer generateContent with sound or pictures.
var otherJobs = lazy.Regexp(`tts|image|audio|banana|lyria`)

func (format) ParseList(body []byte) ([]model.Listed, error) {
	var page struct {
		Models []struct {
			Name                              string
			InputTokenLimit, OutputTokenLimit int
			SupportedGenerationMethods        []string
			Thinking                          bool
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
		entry := model.Listed{
			ID: bare(m.Name), Window: m.InputTokenLimit, MaxOutput: m.OutputTokenLimit,
			NoChat: !slices.Contains(m.SupportedGenerationMethods, "generateContent") || otherJobs().MatchString(m.Name),
		}
		if m.Thinking {
			entry.Thinking = model.ThinkingAdaptive
		}
		if entry.ID != "" {
			list = append(list, entry)
		}
	}
	return list, nil
}

// Count wraps the whole request, since bare contents would leave out the instructions and tools.
func (format) Count(ctx context.Context, t model.Target, r model.Rendered) (int, error) {
	var b model.Body
	b.Raw(`{"generateContentRequest":{"model":`).Quote("models/" + bare(t.ID)).Raw(",").Raw(strings.TrimPrefix(string(r.Body), "{")).Raw("}")
	var answer struct{ TotalTokens int }
	err := t.Ask(ctx, post(t, "countTokens"), json.RawMessage(b.Bytes()), &answer, func() bool { return answer.TotalTokens > 0 })
	return answer.TotalTokens, err
}
