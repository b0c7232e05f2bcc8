package gemini

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

type chunk struct {
	Candidates []struct {
		Content                     struct{ Parts []part }
		FinishReason, FinishMessage string
		SafetyRatings               ratings
	}
	PromptFeedback struct {
		BlockReason, BlockReasonMessage string
		SafetyRatings                   ratings
	}
	UsageMetadata struct {
		PromptTokenCount, CachedContentTokenCount int32
		CandidatesTokenCount, ThoughtsTokenCount  int32
	}
	ResponseID string
	Error      any
}

type ratings []struct {
	Category string
	Blocked  bool
}

// blocking names the categories that stopped a prompt or a reply, to follow its reason.
func (rs ratings) blocking() (names string) {
	for _, r := range rs {
		if r.Blocked {
			names += ", " + r.Category
		}
	}
	return names
}

type part struct {
	Text, ThoughtSignature string
	Thought                bool
	FunctionCall           *struct {
		ID, Name string
		Args     json.RawMessage
	}
}

type decoder struct {
	model string
	draft *model.Draft
	// names gives the real name of a tool that went by an alias.
	names map[string]string
	// last is the newest block, and size the length of its text.
	last        *model.Block
	size, calls int
}

func (format) Decoder(t model.Target, r model.Rendered, draft *model.Draft) model.Decoder {
	var tools []string
	for _, s := range r.Spans {
		if tool, ok := strings.CutPrefix(s.Source, model.SourceTool); ok {
			tools = append(tools, tool)
		}
	}
	d := &decoder{model: t.ID, draft: draft, names: map[string]string{}}
	for tool, alias := range aliases(tools) {
		d.names[alias] = tool
	}
	return d
}

// Event takes a finish reason for the end, since the stream has no closing event.
func (d *decoder) Event(data []byte) (last bool, err error) {
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return false, err
	}
	if u := c.UsageMetadata; u.PromptTokenCount > 0 {
		// The prompt's count includes the cached tokens, and the answer's leaves out the thoughts.
		count := func(n int32) int { return int(max(n, 0)) }
		read := count(u.CachedContentTokenCount)
		d.draft.Usage = &session.Usage{
			InputTokens: max(count(u.PromptTokenCount)-read, 0), CacheReadTokens: read,
			OutputTokens: count(u.CandidatesTokenCount) + count(u.ThoughtsTokenCount),
		}
	}
	switch prompt := c.PromptFeedback; {
	case c.Error != nil:
		return false, model.ParseFailure(data)
	case prompt.BlockReason != "":
		d.draft.Refuse("the prompt was blocked: "+prompt.BlockReason+prompt.SafetyRatings.blocking(), prompt.BlockReasonMessage)
		return true, nil
	case len(c.Candidates) == 0:
		return false, nil
	}
	answer := c.Candidates[0]
	for _, p := range answer.Content.Parts {
		if p.FunctionCall != nil {
			d.call(p, c.ResponseID)
		} else {
			d.text(p)
		}
	}
	if answer.FinishReason == "" || answer.FinishReason == "FINISH_REASON_UNSPECIFIED" {
		return false, nil
	}
	return true, d.finish(answer.FinishReason, answer.FinishMessage, answer.SafetyRatings)
}

func (d *decoder) open(p model.Part) {
	p.Seal = &session.Seal{Format: name, Model: d.model}
	d.last, d.size = d.draft.Open(p), 0
}

// call makes an id where an older model gives none. Left to the next request,
// that would count as a change to the reply and cost it its signature.
func (d *decoder) call(p part, responseID string) {
	f := p.FunctionCall
	d.calls++
	sum := sha256.Sum256(fmt.Append(nil, responseID, d.calls))
	d.open(model.Part{Kind: model.PartCall, CallID: cmp.Or(f.ID, fmt.Sprintf("%.5x", sum)[:9]), ToolName: cmp.Or(d.names[f.Name], f.Name)})
	d.last.Seal.Signature = p.ThoughtSignature
	d.last.Write(cmp.Or(model.Arguments(f.Args), "{}"))
}

func (d *decoder) text(p part) {
	kind := model.PartText
	if p.Thought {
		kind = model.PartReasoning
	}
	switch {
	case p.Text == "" && p.ThoughtSignature == "":
		return
	case p.Text == "" && d.last != nil && d.last.Kind == model.PartCall:
		d.last.Seal.After = strings.TrimSpace(d.last.Seal.After + " " + p.ThoughtSignature)
		return
	case d.last == nil || d.last.Kind != kind:
		d.open(model.Part{Kind: kind, Summarized: p.Thought})
	}
	if p.ThoughtSignature != "" {
		mark(d.last.Seal, d.size, d.size+len(p.Text), p.ThoughtSignature)
	}
	d.last.Write(p.Text)
	d.size += len(p.Text)
}

// finish takes a reason that it does not know for a filter's, since Google keeps adding those.
func (d *decoder) finish(reason, message string, safety ratings) error {
	d.draft.FinishReason = reason
	failure := &model.Failure{Message: strings.TrimSpace("finishReason: " + reason + " " + message)}
	switch reason {
	case "STOP":
	case "MAX_TOKENS", "CONTINUATION":
		d.draft.Truncated = true
	case "MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL": // another try may well work
		return failure
	case "MISSING_THOUGHT_SIGNATURE":
		failure.Status = http.StatusBadRequest
		return failure
	default:
		d.draft.Refuse(reason+safety.blocking(), message)
		return nil
	}
	kept := d.draft.Kept(true)
	for _, b := range kept {
		if b.Kind == model.PartText && model.Blank(b.Text) {
			b.Kind, b.Seal.Kind = model.PartReasoning, notThought
		}
	}
	model.Bind(kept)
	return nil
}
