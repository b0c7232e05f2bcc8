package ollama

import (
	"encoding/json"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

type line struct {
	Message struct {
		Content, Thinking string
		// Calls arrive whole.
		Calls []struct {
			ID       string
			Function struct {
				Name      string
				Arguments json.RawMessage
			}
		} `json:"tool_calls"`
	}
	Logprobs json.RawMessage
	Done     bool
	Reason   string `json:"done_reason"`
	// Prompt includes Cached, which only newer versions report.
	Prompt int `json:"prompt_eval_count"`
	Cached int `json:"prompt_eval_cached_count"`
	Output int `json:"eval_count"`
	Error  any
}

type decoder struct {
	model     string
	draft     *model.Draft
	text      *model.Content
	reasoning *model.Block
}

func (format) Decoder(t model.Target, _ model.Rendered, draft *model.Draft) model.Decoder {
	return &decoder{model: t.ID, draft: draft, text: draft.Content(t, name)}
}

func (d *decoder) Event(data []byte) (last bool, err error) {
	var l line
	if err := json.Unmarshal(data, &l); err != nil {
		return false, err
	}
	if l.Error != nil {
		return false, model.ParseFailure(data)
	}
	if l.Message.Thinking != "" {
		if d.reasoning == nil {
			d.reasoning = d.draft.OpenReasoning(&session.Seal{Format: name, Model: d.model})
		}
		d.reasoning.Write(l.Message.Thinking)
	}
	d.text.Write(l.Message.Content)
	d.draft.Weigh(l.Message.Content, l.Logprobs)
	for _, c := range l.Message.Calls {
		d.draft.Open(model.Part{Kind: model.PartCall, CallID: c.ID, ToolName: c.Function.Name}).Write(model.Arguments(c.Function.Arguments))
	}
	if !l.Done {
		return false, nil
	}
	// "length" also ends a reply that fills the window.
	d.draft.FinishReason, d.draft.Truncated = l.Reason, l.Reason == "length"
	if l.Prompt > 0 || l.Output > 0 {
		cached := max(l.Cached, 0)
		d.draft.Usage = &session.Usage{InputTokens: max(l.Prompt-cached, 0), CacheReadTokens: cached, OutputTokens: max(l.Output, 0)}
	}
	return true, nil
}
