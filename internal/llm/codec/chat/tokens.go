package chat

import (
	"context"
	"encoding/json"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
)

// askProbabilities reports whether this server has a way to be asked.
func (r *renderer) askProbabilities(t model.Target, req model.Request) bool {
	switch {
	case req.Alternatives == 0 || r.claude || r.NoLogprobs:
		return false
	case r.ThinkingOff != "" && req.Tuning.Effort != "none":
		return false
	case t.Info.Counting == model.CountLocal:
		// llama.cpp refuses logprobs in a stream with tools, but takes its own field.
		r.body.Raw(`,"n_probs":`).Int(req.Alternatives)
	default:
		r.body.Raw(`,"logprobs":true,"top_logprobs":`).Int(req.Alternatives)
	}
	return true
}

// logprobs holds a choice's entries. Any other shape is ignored, so that it cannot break a stream.
type logprobs struct{ entries json.RawMessage }

func (l *logprobs) UnmarshalJSON(data []byte) error {
	var usual struct{ Content json.RawMessage }
	if json.Unmarshal(data, &usual) == nil {
		l.entries = usual.Content
	}
	return nil
}

// Count works on llama.cpp.
func (f format) Count(ctx context.Context, t model.Target, r model.Rendered) (int, error) {
	tokens, err := tokenize[int](ctx, t, r, false)
	return len(tokens), err
}

// Split works on llama.cpp, which gives a piece that is not whole characters as a list of bytes.
func (f format) Split(ctx context.Context, t model.Target, r model.Rendered) ([]model.Piece, error) {
	tokens, err := tokenize[struct {
		ID    int
		Piece json.RawMessage
	}](ctx, t, r, true)
	pieces := make([]model.Piece, len(tokens))
	for i, token := range tokens {
		var data []byte
		if pieces[i].ID = token.ID; json.Unmarshal(token.Piece, &pieces[i].Text) != nil && json.Unmarshal(token.Piece, &data) == nil {
			pieces[i].Text = model.TokenText(data)
		}
	}
	return pieces, err
}

// tokenize has the server write out the prompt that the model would read, and then split it.
func tokenize[T any](ctx context.Context, t model.Target, r model.Rendered, withPieces bool) ([]T, error) {
	var sent struct{ Messages []struct{ Content any } }
	if err := json.Unmarshal(r.Body, &sent); err != nil {
		return nil, err
	}
	for _, m := range sent.Messages {
		if _, pictured := m.Content.([]any); pictured {
			return nil, fault.New(fault.BadRequest, "This server cannot count the tokens of a picture ahead of a call. Take the step, and its usage gives the real figure.")
		}
	}
	at := func(path string) model.Endpoint {
		return model.Endpoint{URL: strings.TrimSuffix(t.BaseURL, "/v1") + path, Headers: format{}.Endpoint(t).Headers}
	}
	var written struct{ Prompt string }
	if err := t.Ask(ctx, at("/apply-template"), json.RawMessage(r.Body), &written, func() bool { return written.Prompt != "" }); err != nil {
		return nil, err
	}
	question := struct {
		Model   string `json:"model"`
		Content string `json:"content"`
		// AddSpecial adds the start token, as a real call does.
		AddSpecial bool `json:"add_special"`
		WithPieces bool `json:"with_pieces,omitempty"`
	}{t.ID, written.Prompt, true, withPieces}
	var split struct{ Tokens []T }
	err := t.Ask(ctx, at("/tokenize"), question, &split, func() bool { return len(split.Tokens) > 0 })
	return split.Tokens, err
}
