package openai

import (
	"fmt"
	"slices"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

const (
	leastOutput = 16
	// noEffort switches reasoning off, on the models that allow it.
	noEffort = "none"
)

type renderer struct {
	body    model.Body
	repairs model.Repairs
	model   string
	// sent holds the item ids so far, which the API takes once each.
	sent map[string]bool
}

// Render writes the input last, so that a request starts with the bytes of the one before it.
func (format) Render(t model.Target, req model.Request) (model.Rendered, error) {
	req, repairs, err := model.Fit(t, name, req)
	if err != nil {
		return model.Rendered{}, err
	}
	r := &renderer{repairs: repairs, model: t.ID, sent: map[string]bool{}}
	r.body.Start(req)
	r.parameters(t, req.Tuning)
	weighs := req.Alternatives > 0 && !reasons(t, req.Tuning)
	if weighs {
		r.body.Raw(`,"include":["message.output_text.logprobs"],"top_logprobs":`).Int(req.Alternatives)
	}
	r.tools(req.Tools)
	if req.Instructions != "" {
		r.body.Raw(`,"instructions":`).Span(model.SourceInstructions, func() { r.body.Quote(req.Instructions) })
	}
	r.body.Raw(`,"input":[`)
	for _, m := range req.Messages {
		if m.Role == model.RoleAssistant {
			r.assistant(m)
		} else {
			r.user(m)
		}
	}
	rendered := r.body.Raw("]}").Rendered(r.repairs)
	rendered.Weighs = weighs
	return rendered, nil
}

func reasons(t model.Target, tuning session.Tuning) bool {
	return (len(t.Info.Efforts) > 0 || t.Options.Thinking != "") && tuning.Effort != noEffort
}

func (r *renderer) parameters(t model.Target, tuning session.Tuning) {
	r.body.Raw(`{"model":`).Quote(t.ID).Raw(`,"stream":true,"store":false`)
	if limit := tuning.MaxOutput; limit > 0 {
		if limit < leastOutput {
			r.repairs.Add(model.RepairTuning, fmt.Sprintf("OpenAI takes no output limit under %d tokens, so that was sent in place of %d.", leastOutput, limit))
		}
		r.body.Raw(`,"max_output_tokens":`).Int(max(limit, leastOutput))
	}

	// A model that does not reason refuses to be asked about it.
	switch withheld := t.Options.NoSummaries; {
	case reasons(t, tuning) && withheld != nil && withheld.Load():
		r.repairs.Add(model.RepairTuning, "OpenAI shows summaries of reasoning only to verified organizations, so none was asked for. The model still reasons. To see them, verify yours with OpenAI and start Glassbox again.")
		r.body.Raw(`,"include":["reasoning.encrypted_content"]`)
		if tuning.Effort != "" {
			r.body.Raw(`,"reasoning":{"effort":`).Quote(tuning.Effort).Raw("}")
		}
	case reasons(t, tuning):
		r.body.Raw(`,"include":["reasoning.encrypted_content"],"reasoning":{`)
		if tuning.Effort != "" {
			r.body.Raw(`"effort":`).Quote(tuning.Effort).Raw(",")
		}
		r.body.Raw(`"summary":"auto"}`)
	case tuning.Effort == noEffort:
		r.body.Raw(`,"reasoning":{"effort":"none"}`)
	}

	switch {
	case tuning.Temperature == nil:
	case reasons(t, tuning):
		why := fmt.Sprintf("This model takes no setting for randomness (temperature) while it reasons, so %g was not sent.", *tuning.Temperature)
		if slices.Contains(t.Info.Efforts, noEffort) {
			why += " Set the effort to none to use it."
		}
		r.repairs.Add(model.RepairTuning, why)
	default:
		r.body.Raw(`,"temperature":`).Float(*tuning.Temperature)
	}
}

// tools are not strict, because strict mode refuses or rewrites a schema with optional arguments.
func (r *renderer) tools(tools []session.ToolDef) {
	if len(tools) == 0 {
		return
	}
	r.body.Raw(`,"tools":[`)
	for _, def := range tools {
		r.body.Comma().Span(model.SourceTool+def.Name, func() {
			r.body.Raw(`{"type":"function","name":`).Quote(def.Name).Raw(`,"description":`).Quote(def.Description)
			r.body.Raw(`,"parameters":`).Raw(string(def.Schema)).Raw(`,"strict":false}`)
		})
	}
	r.body.Raw("]")
}

func (r *renderer) user(m model.Message) {
	results := m.Only(model.PartResult)
	for _, p := range results {
		r.body.Comma().Span(p.CardID, func() {
			r.body.Raw(`{"type":"function_call_output","call_id":`).Quote(p.CallID).Raw(`,"output":`).Quote(r.repairs.SpellFailure(p)).Raw("}")
		})
	}
	if len(results) == len(m.Parts) {
		return
	}
	r.body.Comma().Raw(`{"type":"message","role":"user","content":[`)
	for _, p := range m.Parts[len(results):] {
		r.body.Comma().Span(p.CardID, func() {
			if p.Kind == model.PartImage {
				r.body.Raw(`{"type":"input_image","detail":"auto","image_url":"data:`).Escape(p.MediaType).Raw(";base64,").Base64(p.Data).Raw(`"}`)
			} else {
				r.body.Raw(`{"type":"input_text","text":`).Quote(p.Text).Raw("}")
			}
		})
	}
	r.body.Raw("]}")
}

// assistant writes one item a part. The API pairs reasoning with the items
// after it by their ids, and refuses either without the other. So a reply goes
// back with its reasoning and all its ids, or with none of them.
func (r *renderer) assistant(m model.Message) {
	paired := r.admit(m)
	for _, p := range m.Parts {
		if p.Kind == model.PartReasoning && !paired {
			r.repairs.Note(p, model.RepairAlteredReasoning, "OpenAI takes its hidden (encrypted) reasoning back only together with the rest of the same reply. That reply has changed or was cut short, so the reasoning was left out.")
			continue
		}
		r.body.Comma().Span(p.CardID, func() {
			switch p.Kind {
			case model.PartReasoning:
				r.reasoning(p)
			case model.PartCall:
				r.call(p, paired)
			default:
				r.message(p, paired)
			}
		})
	}
}

func (r *renderer) admit(m model.Message) bool {
	if len(m.Only(model.PartReasoning)) == 0 || !m.Intact(name, r.model) {
		return false
	}
	for _, p := range m.Parts {
		if p.Seal.ID == "" || r.sent[p.Seal.ID] {
			return false
		}
		r.sent[p.Seal.ID] = true
	}
	return true
}

func (r *renderer) reasoning(p model.Part) {
	r.body.Raw(`{"type":"reasoning","id":`).Quote(p.Seal.ID).Raw(`,"summary":[`)
	if p.Text != "" {
		r.body.Raw(`{"type":"summary_text","text":`).Quote(p.Text).Raw("}")
	}
	r.body.Raw(`],"encrypted_content":`).Quote(p.Seal.Signature).Raw("}")
}

func (r *renderer) call(p model.Part, paired bool) {
	r.body.Raw(`{"type":"function_call"`)
	if paired {
		r.body.Raw(`,"id":`).Quote(p.Seal.ID)
	}
	r.body.Raw(`,"call_id":`).Quote(p.CallID).Raw(`,"name":`).Quote(p.ToolName).Raw(`,"arguments":`).Quote(p.Text).Raw("}")
}

// message keeps the phase, which tells the model's remarks from its answers.
func (r *renderer) message(p model.Part, paired bool) {
	r.body.Raw(`{"type":"message","role":"assistant"`)
	// The seal of an imported session may hold anything, and any other phase is refused.
	if s := p.Seal; s != nil && s.Format == name && (s.Kind == "commentary" || s.Kind == "final_answer") {
		r.body.Raw(`,"phase":`).Quote(s.Kind)
	}
	if !paired {
		r.body.Raw(`,"content":`).Quote(p.Text).Raw("}")
		return
	}
	r.body.Raw(`,"id":`).Quote(p.Seal.ID).Raw(`,"status":"completed"`)
	r.body.Raw(`,"content":[{"type":"output_text","text":`).Quote(p.Text).Raw(`,"annotations":[]}]}`)
}
