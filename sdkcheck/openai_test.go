package sdkcheck

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"glassbox/internal/core/model"
	"glassbox/internal/testkit/double"
)

// openaiOptions are for a bare service, since a whole client would read the person's own settings.
func openaiOptions(base string) []option.RequestOption {
	return []option.RequestOption{option.WithBaseURL(base), option.WithAPIKey(double.Key), option.WithMaxRetries(0)}
}

// readResponses chooses the type of a replayed reply itself. Three of the SDK's
// types share the tag "message", and its decoder takes the one without an id.
func readResponses(body []byte) (params responses.ResponseNewParams, _ error) {
	var raw struct{ Input []json.RawMessage }
	if err := cmp.Or(json.Unmarshal(body, &params), json.Unmarshal(body, &raw)); err != nil {
		return params, err
	}
	for i, item := range raw.Input {
		var head struct{ Type, ID string }
		if json.Unmarshal(item, &head) == nil && head.Type == "message" && head.ID != "" {
			reply := new(responses.ResponseOutputMessageParam)
			if err := json.Unmarshal(item, reply); err != nil {
				return params, err
			}
			params.Input.OfInputItemList[i] = responses.ResponseInputItemUnionParam{OfOutputMessage: reply}
		}
	}
	return params, nil
}

// relayResponses reads the closing event's copy of the reply, where our codec reads the deltas.
func relayResponses(t *testing.T, base, _ string, body []byte) (r reading, _ error) {
	params, err := readResponses(body)
	if err != nil {
		return r, err
	}
	service := responses.NewResponseService(openaiOptions(base)...)
	stream := service.NewStreaming(t.Context(), params)
	defer stream.Close()
	var last responses.Response
	for stream.Next() {
		event := stream.Current()
		if event.AsAny() == nil {
			return r, errors.New("unknown event " + event.Type)
		}
		last = event.Response
	}
	if last.Status == responses.ResponseStatusFailed {
		return r, errors.New(last.Error.Message)
	}
	for _, item := range last.Output {
		switch item := item.AsAny().(type) {
		case responses.ResponseReasoningItem:
			var sections []string
			for _, s := range item.Summary {
				sections = append(sections, s.Text)
			}
			r.add(model.PartReasoning, strings.Join(sections, "\n\n"))
			r.signatures = append(r.signatures, item.EncryptedContent)
		case responses.ResponseFunctionToolCall:
			r.call(item.CallID, item.Name, item.Arguments)
		case responses.ResponseOutputMessage:
			r.add(model.PartText, item.Content[0].Text)
		}
	}
	u := last.Usage
	r.finish = cmp.Or(last.IncompleteDetails.Reason, string(last.Status))
	r.prompt, r.read, r.written, r.output = u.InputTokens, u.InputTokensDetails.CachedTokens, u.InputTokensDetails.CacheWriteTokens, u.OutputTokens
	return r, stream.Err()
}

func relayChat(t *testing.T, base, _ string, body []byte) (r reading, _ error) {
	var params openai.ChatCompletionNewParams
	if err := json.Unmarshal(body, &params); err != nil {
		return r, err
	}
	service := openai.NewChatCompletionService(openaiOptions(base)...)
	stream := service.NewStreaming(t.Context(), params)
	defer stream.Close()
	var all openai.ChatCompletionAccumulator
	for stream.Next() {
		if !all.AddChunk(stream.Current()) {
			return r, errors.New("the SDK could not join a chunk to the rest")
		}
	}
	for _, choice := range all.Choices {
		r.finish = choice.FinishReason
		r.add(model.PartText, choice.Message.Content)
		for _, call := range choice.Message.ToolCalls {
			r.call(call.ID, call.Function.Name, call.Function.Arguments)
		}
	}
	r.prompt, r.read, r.output = all.Usage.PromptTokens, all.Usage.PromptTokensDetails.CachedTokens, all.Usage.CompletionTokens
	return r, stream.Err()
}
