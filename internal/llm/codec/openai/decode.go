package openai

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

type event struct {
	Index    int `json:"output_index"`
	Section  int `json:"summary_index"`
	Delta    string
	Logprobs json.RawMessage
	Item     json.RawMessage
	Response response
}

type item struct {
	Type, ID, Name, Arguments, Phase, Status string

	CallID           string `json:"call_id"`
	Encrypted        string `json:"encrypted_content"`
	Summary, Content []struct{ Text, Refusal string }
}

type response struct {
	Error      json.RawMessage
	Incomplete struct{ Reason string } `json:"incomplete_details"`
	Usage      *struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Read    int `json:"cached_tokens"`
			Written int `json:"cache_write_tokens"`
		} `json:"input_tokens_details"`
	}
}

var (
	itemKinds  = map[string]model.PartKind{"reasoning": model.PartReasoning, "message": model.PartText, "function_call": model.PartCall}
	deltaKinds = map[string]model.PartKind{
		"response.reasoning_summary_text.delta": model.PartReasoning, "response.reasoning_text.delta": model.PartReasoning,
		"response.output_text.delta":             model.PartText,
		"response.function_call_arguments.delta": model.PartCall,
	}
)

// output is one item of the reply. Its seal holds the item's id, and a
// message's phase as Kind. Reasoning is sealed only once its encrypted content is whole.
type output struct {
	*model.Block
	written, done bool
	// section numbers the piece of the summary that is arriving.
	section int
}

type decoder struct {
	model string
	draft *model.Draft
	// outputs holds every item by index, with nil for one of an unknown type.
	outputs map[int]*output
}

func (format) Decoder(t model.Target, _ model.Rendered, draft *model.Draft) model.Decoder {
	return &decoder{model: t.ID, draft: draft, outputs: map[int]*output{}}
}

func (d *decoder) Event(data []byte) (last bool, err error) {
	// The type is read first because an event of a new type may have any shape.
	var head struct {
		Type  string
		Error any
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return false, err
	}
	var apply func(event) error
	switch kind := head.Type; {
	case kind == "error", kind == "" && head.Error != nil:
		return false, failure(data)
	case kind == "response.output_item.added", kind == "response.output_item.done":
		apply = func(e event) error { return d.item(e, kind == "response.output_item.done") }
	case kind == "response.refusal.delta":
		apply = func(e event) error { d.refuse(e.Delta); return nil }
	case deltaKinds[kind] != "":
		apply = func(e event) error { d.extend(e, kind); return nil }
	case kind == "response.completed", kind == "response.incomplete", kind == "response.failed":
		apply, last = func(e event) error { return d.finish(e.Response, strings.TrimPrefix(kind, "response.")) }, true
	default:
		return false, nil
	}
	var e event
	if err := json.Unmarshal(data, &e); err != nil {
		return false, err
	}
	return last, apply(e)
}

func (d *decoder) item(e event, done bool) error {
	var head struct{ Type string }
	if err := json.Unmarshal(e.Item, &head); err != nil {
		return err
	}
	kind := itemKinds[head.Type]
	if kind == "" {
		d.outputs[e.Index] = nil
		return nil
	}
	var it item
	if err := json.Unmarshal(e.Item, &it); err != nil {
		return err
	}
	o := d.outputs[e.Index]
	if o == nil || o.done || o.Kind != kind {
		o = &output{Block: d.draft.Open(model.Part{Kind: kind})}
		d.outputs[e.Index] = o
	}
	o.CallID, o.ToolName = cmp.Or(it.CallID, o.CallID), cmp.Or(it.Name, o.ToolName)
	if kind != model.PartReasoning || done && it.Encrypted != "" {
		o.Seal = &session.Seal{Format: name, Model: d.model, ID: it.ID, Kind: it.Phase, Signature: it.Encrypted}
	}
	if done && !o.written { // a gateway may send no deltas
		o.writeWhole(it)
	}
	if done && !d.draft.Refused() {
		for _, c := range it.Content {
			d.refuse(c.Refusal)
		}
	}
	o.done = done && it.Status != "incomplete"
	return nil
}

func (d *decoder) refuse(words string) {
	if words != "" {
		d.draft.Refuse("refusal", words)
	}
}

func (o *output) writeWhole(it item) {
	o.Write(it.Arguments)
	for i, s := range it.Summary {
		o.summarize(i, s.Text)
	}
	for _, c := range it.Content {
		o.Write(c.Text)
	}
}

func (d *decoder) extend(e event, kind string) {
	o := d.outputs[e.Index]
	if o == nil || o.Kind != deltaKinds[kind] || e.Delta == "" {
		return
	}
	if kind == "response.reasoning_summary_text.delta" {
		o.summarize(e.Section, e.Delta)
	} else {
		o.Write(e.Delta)
	}
	if o.Kind == model.PartText {
		d.draft.Weigh(e.Delta, e.Logprobs)
	}
	o.written = true
}

// summarize makes each section of a summary a paragraph.
func (o *output) summarize(section int, text string) {
	if o.Summarized && section != o.section {
		o.Write("\n\n")
	}
	o.Summarized, o.section = true, section
	o.Write(text)
}

func (d *decoder) finish(r response, status string) error {
	if u := r.Usage; u != nil {
		// input_tokens includes the cached ones, which must not be priced twice.
		read, written := max(u.Details.Read, 0), max(u.Details.Written, 0)
		d.draft.Usage = &session.Usage{
			InputTokens: max(max(u.Input, 0)-read-written, 0), CacheReadTokens: read,
			CacheWriteTokens: written, OutputTokens: max(u.Output, 0),
		}
	}
	if status == "failed" {
		return failure(r.Error)
	}
	d.draft.FinishReason = cmp.Or(r.Incomplete.Reason, status)
	d.draft.Truncated = r.Incomplete.Reason == "max_output_tokens"
	if r.Incomplete.Reason == "content_filter" {
		d.draft.Refuse(r.Incomplete.Reason, "")
	}
	whole := status == "completed" && !d.draft.Refused()
	for _, o := range d.outputs {
		// A call that was cut off for any other reason is no more fit to run than one that the limit did.
		d.draft.Truncated = d.draft.Truncated || !whole && o != nil && o.Kind == model.PartCall && !o.done
	}
	// Reasoning can go back only with every item that followed it, so none may have been dropped.
	if kept := d.draft.Kept(true); whole && len(kept) == len(d.outputs) && len(kept) > 0 && kept[len(kept)-1].Kind != model.PartReasoning {
		model.Bind(kept)
	}
	return nil
}

// failure gives an error inside a stream the status that its code stands for.
// An error with no code is taken to be the server's own.
func failure(body []byte) *model.Failure {
	f := model.ParseFailure(body)
	_, code, named := strings.Cut(f.Kind, `"`)
	switch {
	case strings.Contains(f.Kind, "rate_limit"), strings.HasPrefix(code, "slow_down"):
		f.Status = http.StatusTooManyRequests
	case named && !strings.Contains(f.Kind, "server_"):
		f.Status = http.StatusBadRequest
	}
	return f
}
