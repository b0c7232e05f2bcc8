package chat

import (
	"cmp"
	"fmt"
	"slices"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

type renderer struct {
	quirks
	body    model.Body
	repairs model.Repairs
	// chain is used only for Claude behind a gateway.
	chain *model.Chain
	// model, server and setting tell whose state may go back.
	model, server string
	setting       setting
}

// Render writes the messages last, so that a request starts with the bytes of
// the one before it. For Claude behind a gateway, cache markers go at the end of
// the instructions, of the previous request and of this one.
func (format) Render(t model.Target, req model.Request) (model.Rendered, error) {
	q := quirksOf(t)
	req, repairs, err := q.rules.Fit(t, req)
	if err != nil {
		return model.Rendered{}, err
	}
	r := &renderer{quirks: q, repairs: repairs, chain: model.NewChain(req), model: t.ID, server: digest(t.BaseURL)}
	r.body.Start(req)
	r.parameters(t, req.Tuning)
	weighs := r.askProbabilities(t, req)
	start := len(r.body.Bytes())
	r.body.Functions(req.Tools)
	r.bind("tools", model.Part{Data: r.body.Bytes()[start:]})
	r.body.Raw(`,"messages":[`)
	if req.Instructions != "" {
		instructions := model.Part{Kind: model.PartText, CardID: model.SourceInstructions, Text: req.Instructions}
		r.plain("system", []model.Part{instructions}, true)
		r.bind("system", instructions)
	}
	for i, m := range req.Messages {
		if fromEnd := len(req.Messages) - 1 - i; m.Role == model.RoleUser {
			r.user(m, fromEnd == 0 || fromEnd == 2)
		} else {
			r.assistant(m)
		}
		r.bind(string(m.Role), m.Parts...)
	}
	rendered := r.body.Raw("]}").Rendered(r.repairs)
	rendered.Weighs = weighs
	if r.claude {
		rendered.Binding = r.chain.Binding()
	}
	return rendered, nil
}

func (r *renderer) bind(role string, parts ...model.Part) {
	for _, p := range parts {
		if r.claude && p.Kind != model.PartReasoning {
			r.chain.Bind(fmt.Sprintf("%s %s %q %q %t %d", role, p.Kind, p.CallID, p.ToolName, p.IsError, len(p.Text)), append([]byte(p.Text), p.Data...))
		}
	}
}

func (r *renderer) parameters(t model.Target, tuning session.Tuning) {
	r.body.Raw(`{"model":`).Quote(t.ID).Raw(`,"stream":true`)
	if r.Always != "" {
		r.body.Raw(",").Raw(r.Always)
	}
	if r.AskForUsage {
		r.body.Raw(`,"stream_options":{"include_usage":true}`)
	}
	if tuning.MaxOutput > 0 {
		r.body.Raw(",").Quote(cmp.Or(r.LimitField, "max_tokens")).Raw(":").Int(tuning.MaxOutput)
	}
	if t.Options.Thinking == model.ThinkingBudgeted && r.rules.Format == name { // llama.cpp's own field
		r.body.Raw(`,"thinking_budget_tokens":`).Int(t.Options.ThinkingBudget)
	}
	switch {
	case tuning.Effort == "none" && r.ThinkingOff != "":
		r.body.Raw(",").Raw(r.ThinkingOff)
	case tuning.Effort != "" && r.NestedEffort:
		r.body.Raw(`,"reasoning":{"effort":`).Quote(tuning.Effort).Raw("}")
	case tuning.Effort != "":
		r.body.Raw(`,"reasoning_effort":`).Quote(tuning.Effort)
	}
	switch {
	case tuning.Temperature == nil:
	case r.ThinkingOff != "" && tuning.Effort != "none":
		r.repairs.Add(model.RepairTuning, `This model ignores temperature while it reasons, so none was sent. Set its effort to "none" to use temperature.`)
	default:
		r.body.Raw(`,"temperature":`).Float(*tuning.Temperature)
	}
}

func (r *renderer) user(m model.Message, markLast bool) {
	results := m.Only(model.PartResult)
	rest := m.Parts[len(results):]
	for i, p := range results {
		r.body.Comma().Span(p.CardID, func() {
			r.body.Raw(`{"role":"tool","tool_call_id":`).Quote(p.CallID).Raw(`,"content":`)
			text := r.repairs.SpellFailure(p)
			r.content([]model.Part{{Kind: model.PartText, Text: text}}, markLast && i == len(m.Parts)-1)
			r.body.Raw("}")
		})
	}
	if len(rest) == 0 {
		return
	}
	if len(results) > 0 && r.NoUserAfterTool {
		r.repairs.Note(rest[0], model.RepairTurnOrder, "This provider refuses a message straight after a tool's result, so a short labelled line from the assistant was sent between them.")
		r.body.Raw(`,{"role":"assistant","content":"[Received the tool results]"}`)
	}
	r.plain("user", rest, markLast)
}

func (r *renderer) plain(role string, parts []model.Part, markLast bool) {
	r.body.Comma().Raw(`{"role":`).Quote(role).Raw(`,"content":`)
	r.content(parts, markLast)
	r.body.Raw("}")
}

// content is one string, unless pictures or cache markers need a list. Claude
// always gets the list, so that a marker moving on changes nothing else, save
// for an empty result: it refuses an empty block.
func (r *renderer) content(parts []model.Part, markLast bool) {
	pictured := slices.ContainsFunc(parts, func(p model.Part) bool { return p.Kind == model.PartImage })
	if !pictured && (!r.claude || model.Blank(parts[0].Text)) {
		r.body.Joined(parts)
		return
	}
	r.body.Raw("[")
	for i, p := range parts {
		r.body.Comma().Span(p.CardID, func() {
			if p.Kind == model.PartImage {
				r.body.Raw(`{"type":"image_url","image_url":{"url":"data:`).Escape(p.MediaType).Raw(";base64,").Base64(p.Data).Raw(`"}`)
			} else {
				r.body.Raw(`{"type":"text","text":`).Quote(p.Text)
			}
			if r.claude && markLast && i == len(parts)-1 {
				r.body.CacheMarker()
			}
			r.body.Raw("}")
		})
	}
	r.body.Raw("]")
}
