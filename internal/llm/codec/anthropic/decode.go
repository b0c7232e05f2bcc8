package anthropic

import (
	"cmp"
	"encoding/json"
	"strings"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

type event struct {
	Index   int
	Message struct{ Usage *usage }
	Block   content `json:"content_block"`
	Delta   content
	Usage   *usage
}

// content is the start of a block, or a delta.
type content struct {
	Type, Text, Thinking, Signature, Data, ID, Name string

	Input       json.RawMessage
	PartialJSON string                                 `json:"partial_json"`
	StopReason  string                                 `json:"stop_reason"`
	StopDetails struct{ Category, Explanation string } `json:"stop_details"`
}

// usage holds running totals, and a later event may leave some out.
type usage struct {
	Input      *int `json:"input_tokens"`
	Output     *int `json:"output_tokens"`
	CacheRead  *int `json:"cache_read_input_tokens"`
	CacheWrite *int `json:"cache_creation_input_tokens"`
}

type decoder struct {
	model   string
	binding session.Seal
	draft   *model.Draft
	// open holds blocks by index, since llama.cpp starts one before it stops another.
	open map[int]*model.Block
}

func (format) Decoder(t model.Target, r model.Rendered, draft *model.Draft) model.Decoder {
	return &decoder{model: t.ID, binding: r.Binding, draft: draft, open: map[int]*model.Block{}}
}

func (d *decoder) Event(data []byte) (last bool, err error) {
	// The type is read first because an event of a new type may have any shape.
	var head struct {
		Type           string
		Error, Message json.RawMessage
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return false, err
	}
	var apply func(event)
	switch head.Type {
	case "error":
		return false, model.ParseFailure(data)
	case "":
		if head.Error != nil || head.Message != nil { // llama.cpp's errors have no type
			return false, model.ParseFailure(data)
		}
		return false, nil
	case "message_stop":
		if !d.draft.Refused() {
			d.draft.Seal(d.binding)
		}
		return true, nil
	case "message_start":
		apply = func(e event) { d.count(e.Message.Usage) }
	case "content_block_start":
		apply = d.start
	case "content_block_delta":
		apply = d.extend
	case "message_delta":
		apply = d.finish
	default:
		return false, nil
	}
	var e event
	if err := json.Unmarshal(data, &e); err != nil {
		return false, err
	}
	apply(e)
	return false, nil
}

func (d *decoder) start(e event) {
	var part model.Part
	switch c := e.Block; c.Type {
	case "text":
		part = model.Part{Kind: model.PartText}
	case "thinking", redacted:
		part = model.Part{Kind: model.PartReasoning}
	case "tool_use":
		part = model.Part{Kind: model.PartCall, CallID: c.ID, ToolName: c.Name}
	default:
		delete(d.open, e.Index)
		return
	}
	b := d.draft.Open(part)
	d.open[e.Index] = b
	if e.Block.Type == redacted {
		d.sign(b, redacted, e.Block.Data)
		return
	}
	// A gateway may give the arguments whole here, in place of the usual "{}".
	if args := model.Arguments(e.Block.Input); plainjson.Canonical(args) != "{}" {
		e.Block.PartialJSON = args
	}
	d.write(b, e.Block)
}

func (d *decoder) extend(e event) {
	if b := d.open[e.Index]; b != nil {
		d.write(b, e.Delta)
	}
}

func (d *decoder) write(b *model.Block, c content) {
	switch b.Kind {
	case model.PartText:
		b.Write(c.Text)
	case model.PartCall:
		b.Write(c.PartialJSON)
	case model.PartReasoning:
		b.Write(c.Thinking)
		d.sign(b, "thinking", c.Signature)
	}
}

// sign also marks the thinking as a summary, which Claude's is. llama.cpp sends
// the real thing, unsigned.
func (d *decoder) sign(b *model.Block, kind, signature string) {
	if signature == "" {
		return
	}
	if b.Seal == nil {
		b.Seal, b.Summarized = &session.Seal{Format: name, Model: d.model, Kind: kind}, kind != redacted
	}
	b.Seal.Signature += signature
}

func (d *decoder) finish(e event) {
	d.draft.FinishReason = cmp.Or(e.Delta.StopReason, d.draft.FinishReason)
	switch reason, details := e.Delta.StopReason, e.Delta.StopDetails; reason {
	case "max_tokens", "model_context_window_exceeded":
		d.draft.Truncated = true
	case "refusal", "schema_enforcement_failed":
		d.draft.Refuse(strings.TrimSuffix(reason+": "+details.Category, ": "), details.Explanation)
	}
	d.count(e.Usage)
}

func (d *decoder) count(u *usage) {
	if u == nil {
		return
	}
	total := cmp.Or(d.draft.Usage, new(session.Usage))
	replace := func(to, from *int) {
		if from != nil {
			*to = max(*from, 0)
		}
	}
	replace(&total.InputTokens, u.Input)
	replace(&total.OutputTokens, u.Output)
	replace(&total.CacheReadTokens, u.CacheRead)
	replace(&total.CacheWriteTokens, u.CacheWrite)
	d.draft.Usage = total
}
