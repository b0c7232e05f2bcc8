package sdkcheck

import (
	"encoding/json"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"glassbox/internal/core/model"
	"glassbox/internal/testkit/double"
)

// relayMessages makes a bare service, since a whole client would look for the person's own settings.
func relayMessages(t *testing.T, base, _ string, body []byte) (r reading, _ error) {
	var params anthropic.MessageNewParams
	if err := json.Unmarshal(body, &params); err != nil {
		return r, err
	}
	service := anthropic.NewMessageService(option.WithBaseURL(base), option.WithAPIKey(double.Key), option.WithMaxRetries(0))
	stream := service.NewStreaming(t.Context(), params)
	defer stream.Close()
	var m anthropic.Message
	for stream.Next() {
		if err := m.Accumulate(stream.Current()); err != nil {
			return r, err
		}
	}
	for _, b := range m.Content {
		switch b.Type {
		case "thinking", "redacted_thinking":
			r.add(model.PartReasoning, b.Thinking)
			r.signatures = append(r.signatures, b.Signature+b.Data)
		case "tool_use":
			r.call(b.ID, b.Name, string(b.Input))
		default:
			r.add(model.PartText, b.Text)
		}
	}
	r.finish, r.read, r.written, r.output = string(m.StopReason), m.Usage.CacheReadInputTokens, m.Usage.CacheCreationInputTokens, m.Usage.OutputTokens
	r.prompt = m.Usage.InputTokens + r.read + r.written
	return r, stream.Err()
}
