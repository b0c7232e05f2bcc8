package chat

import (
	"encoding/json"
	"slices"

	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
)

func (r *renderer) assistant(m model.Message) {
	thoughts, text := r.admitted(m), m.Only(model.PartText)
	r.body.Comma().Raw(`{"role":"assistant"`)
	switch r.Reasoning {
	case providers.OnEveryMessage:
		r.body.Raw(`,"reasoning_content":`).Joined(thoughts)
	case providers.AsItCame, providers.AsDetails:
		r.thoughtFields(thoughts)
	}

	r.body.Raw(`,"content":`)
	switch {
	case r.Reasoning == providers.AsContent && len(thoughts) > 0:
		r.thoughtfulContent(thoughts, text)
	case len(text) > 0:
		r.body.Joined(text)
	default:
		r.body.Raw("null")
	}

	if calls := m.Only(model.PartCall); len(calls) > 0 {
		r.body.Raw(`,"tool_calls":[`)
		for _, p := range calls {
			r.body.Comma().Span(p.CardID, func() { r.call(p) })
		}
		r.body.Raw("]")
	}
	r.body.Raw("}")
}

func (r *renderer) call(p model.Part) {
	attached := r.stateOf(p)
	var function map[string]json.RawMessage
	_ = json.Unmarshal(attached["function"], &function) // it is mostly absent
	r.body.Raw(`{"id":`).Quote(p.CallID).Raw(`,"type":"function","function":{"name":`).Quote(p.ToolName).Raw(`,"arguments":`).Quote(p.Text)
	r.fields(function, "name", "arguments")
	r.body.Raw("}")
	r.fields(attached, "id", "type", "function")
	r.body.Raw("}")
}

// thoughtFields puts each thought in the field that it came in.
func (r *renderer) thoughtFields(thoughts []model.Part) {
	var plain, details []model.Part
	for _, p := range thoughts {
		switch p.Seal.Kind {
		case "reasoning", "reasoning_content":
			plain = append(plain, p)
		case stateKind:
			r.body.Span(p.CardID, func() {
				r.fields(r.stateOf(p), "role", "content", "tool_calls", "reasoning", "reasoning_content", "reasoning_details")
			})
		default:
			details = append(details, p)
		}
	}
	if len(plain) > 0 {
		r.body.Raw(",").Quote(plain[0].Seal.Kind).Raw(":").Joined(plain)
	}
	if len(details) > 0 {
		r.body.Raw(`,"reasoning_details":[`)
		for _, p := range details {
			r.detail(p)
		}
		r.body.Raw("]")
	}
}

// admitted returns the message's reasoning if it may go back. What is signed goes back only with its whole reply.
func (r *renderer) admitted(m model.Message) []model.Part {
	thoughts := m.Only(model.PartReasoning)
	switch {
	case slices.ContainsFunc(thoughts, r.misshapen):
		for _, p := range thoughts {
			r.repairs.Note(p, model.RepairForeignReasoning, "This reasoning is not in a form that this model gives, so it was left out. Edit the card to send it as ordinary text.")
		}
		return nil
	case r.claude && !r.chain.Admit(m, &r.repairs):
		return nil
	case slices.ContainsFunc(thoughts, func(p model.Part) bool { return p.Altered && p.Seal.Signature != "" }):
		for _, p := range thoughts {
			r.repairs.Note(p, model.RepairAlteredReasoning, "This model seals (signs) its reasoning together with the rest of the same reply. That reply has changed, so the reasoning was left out.")
		}
		return nil
	}
	return slices.DeleteFunc(thoughts, func(p model.Part) bool { return !r.inItsSetting(p) })
}

// misshapen reports a seal whose kind no decoder wrote, as an imported session's may be.
func (r *renderer) misshapen(p model.Part) bool {
	kind := p.Seal.Kind
	plain := kind == "reasoning" || kind == "reasoning_content"
	detailed := !plain && json.Unmarshal([]byte(kind), new(label)) == nil
	if r.rules.Format == name {
		return !plain && !detailed && kind != stateKind
	}
	return r.Reasoning == providers.AsItCame && !plain || r.Reasoning == providers.AsDetails && !detailed
}

func (r *renderer) thoughtfulContent(thoughts, text []model.Part) {
	r.body.Raw("[")
	for _, p := range thoughts {
		r.body.Comma().Span(p.CardID, func() {
			r.body.Raw(`{"type":"thinking","thinking":[{"type":"text","text":`).Quote(p.Text).Raw("}]")
			r.signature(p)
			r.body.Raw("}")
		})
	}
	if len(text) > 0 {
		r.body.Raw(`,{"type":"text","text":`).Joined(text).Raw("}")
	}
	r.body.Raw("]")
}

func (r *renderer) signature(p model.Part) {
	if p.Seal.Signature != "" {
		r.body.Raw(`,"signature":`).Quote(p.Seal.Signature)
	}
}
