package chat

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

type chunk struct {
	Choices []struct {
		Delta struct {
			Content          words
			Refusal          string
			Reasoning        string
			ReasoningContent string     `json:"reasoning_content"`
			Details          []detail   `json:"reasoning_details"`
			ToolCalls        []fragment `json:"tool_calls"`
		}
		Logprobs     logprobs
		FinishReason string `json:"finish_reason"`
		// NativeReason is the word of the provider behind OpenRouter.
		NativeReason string `json:"native_finish_reason"`
	}
	Usage *usage
	Groq  struct {
		Usage *usage
		Error string
	} `json:"x_groq"`
	// Error is an object or a string. Older llama.cpp servers give a bare Message.
	Error   any
	Message string
}

// fragment is a piece of a tool call.
type fragment struct {
	Index    int
	ID       string
	Function struct {
		Name      string
		Arguments json.RawMessage
	}
}

// words is a string, or a list of pieces. Mistral's may hold thinking.
type words []piece

type piece struct {
	Text, Signature string
	Thinking        words
}

func (w *words) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[]piece)(w))
	}
	*w = words{{}}
	return json.Unmarshal(data, &(*w)[0].Text)
}

type decoder struct {
	quirks          quirks
	model           string
	binding         session.Seal
	draft           *model.Draft
	content         *model.Content
	text, reasoning *model.Block
	// state is nil for a hosted provider.
	state *stateReader
	// detail describes the reasoning block, when it came from reasoning_details.
	detail label
	calls  map[int]*model.Block
}

func (format) Decoder(t model.Target, r model.Rendered, draft *model.Draft) model.Decoder {
	d := &decoder{quirks: quirksOf(t), model: t.ID, binding: r.Binding, draft: draft, calls: map[int]*model.Block{}}
	d.content = draft.Content(t, d.quirks.rules.Format)
	if d.quirks.rules.Format == name {
		d.state = &stateReader{server: digest(t.BaseURL), request: r.Body, calls: map[*model.Block]state{}}
	}
	return d
}

func (d *decoder) Event(data []byte) (last bool, err error) {
	if string(data) == "[DONE]" {
		switch {
		case d.draft.Refused():
		case d.quirks.claude:
			d.draft.Seal(d.binding)
		case d.state != nil:
			d.sealState()
		}
		return true, nil
	}
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return false, err
	}
	if u := cmp.Or(c.Usage, c.Groq.Usage); u != nil {
		d.draft.Usage = u.read(d.quirks.StatesCost)
	}
	if c.Groq.Error != "" {
		return false, &model.Failure{Message: c.Groq.Error}
	}
	if c.Error != nil || c.Message != "" && c.Choices == nil {
		return false, model.ParseFailure(data)
	}
	if len(c.Choices) == 0 {
		return false, nil
	}

	delta := c.Choices[0].Delta
	switch {
	case d.quirks.Reasoning == providers.AsDetails:
		d.details(delta.Details, cmp.Or(delta.Reasoning, delta.ReasoningContent))
	case d.state != nil && slices.ContainsFunc(delta.Details, func(f detail) bool { return f.Text+f.Summary != "" }):
		// The details hold the words.
	case delta.ReasoningContent != "":
		d.think("reasoning_content", delta.ReasoningContent)
	default:
		d.think("reasoning", delta.Reasoning)
	}
	if d.state != nil {
		d.details(delta.Details, "")
	}
	for _, p := range delta.Content {
		for _, thought := range p.Thinking {
			d.think("reasoning", thought.Text)
		}
		if p.Signature != "" && d.reasoning != nil {
			d.reasoning.Seal.Signature += p.Signature
		}
		d.say(p.Text)
		d.draft.Weigh(p.Text, c.Choices[0].Logprobs.entries)
	}
	if !model.Blank(delta.Refusal) || d.draft.Refused() {
		d.draft.Refuse("refusal", delta.Refusal)
	}
	var calls []*model.Block
	for _, f := range delta.ToolCalls {
		calls = append(calls, d.call(f))
	}
	d.state.read(data, calls)
	return false, d.finish(c.Choices[0].FinishReason, c.Choices[0].NativeReason)
}

// say leaves Claude's text as it is, since its signatures cover that.
func (d *decoder) say(text string) {
	if !d.quirks.claude {
		d.content.Write(text)
		return
	}
	if text == "" {
		return
	}
	if d.text == nil {
		d.text = d.draft.Open(model.Part{Kind: model.PartText})
	}
	d.text.Write(text)
}

// think seals reasoning with its author and its field.
func (d *decoder) think(field, text string) {
	if text == "" {
		return
	}
	if d.reasoning == nil || d.detail.Type != "" {
		d.openReasoning(field)
		d.detail = label{}
	}
	d.reasoning.Write(text)
}

func (d *decoder) openReasoning(kind string) {
	d.reasoning = d.draft.OpenReasoning(&session.Seal{Format: d.quirks.rules.Format, Model: d.model, Kind: kind})
}

// call joins fragments by index. A new id with a name is a new call even at
// the same index, because some servers number every call 0.
func (d *decoder) call(f fragment) *model.Block {
	b := d.calls[f.Index]
	if b == nil || f.ID != "" && b.CallID != "" && f.ID != b.CallID && f.Function.Name != "" {
		b = d.draft.Open(model.Part{Kind: model.PartCall})
		d.calls[f.Index] = b
	}
	b.CallID, b.ToolName = cmp.Or(b.CallID, f.ID), cmp.Or(b.ToolName, f.Function.Name)
	b.Write(model.Arguments(f.Function.Arguments))
	return b
}

// filtered matches the standard reason for a reply that was withheld, and those that gateways pass on.
var filtered = lazy.Regexp(`(?i)content_filter|refusal|safety|sensitive|recitation|prohibited|blocklist|spii|guardrail`)

func (d *decoder) finish(reason, native string) error {
	d.draft.FinishReason = cmp.Or(reason, d.draft.FinishReason)
	if reasons := strings.Trim(reason+": "+native, ": "); reasons != "" && filtered().MatchString(reasons) {
		d.draft.Refuse(reasons, "")
	}
	switch reason {
	case "length", "model_length":
		d.draft.Truncated = true
	case "error", "insufficient_system_resource":
		return &model.Failure{Message: "finish_reason: " + reason}
	}
	return nil
}
