package ollama

import (
	"cmp"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

type renderer struct {
	body    model.Body
	repairs model.Repairs
	// tools gives the tool of each call so far, by its id.
	tools map[string]string
}

// Render writes the messages last, so that a request starts with the bytes of the one before it.
func (format) Render(t model.Target, req model.Request) (model.Rendered, error) {
	req, repairs, err := model.Fit(t, name, req)
	if err != nil {
		return model.Rendered{}, err
	}
	r := &renderer{repairs: repairs, tools: map[string]string{}}
	r.body.Start(req)
	r.parameters(t, req.Tuning)
	if req.Alternatives > 0 {
		r.body.Raw(`,"logprobs":true,"top_logprobs":`).Int(req.Alternatives)
	}
	for i := range req.Tools {
		r.fitSchema(&req.Tools[i])
	}
	r.body.Functions(req.Tools)
	r.body.Raw(`,"messages":[`)
	if req.Instructions != "" {
		r.body.Raw(`{"role":"system","content":`).Joined([]model.Part{{CardID: model.SourceInstructions, Text: req.Instructions}}).Raw("}")
	}
	for _, m := range req.Messages {
		if m.Role == model.RoleAssistant {
			r.assistant(m)
		} else {
			r.user(m)
		}
	}
	rendered := r.body.Raw("]}").Rendered(r.repairs)
	rendered.Weighs = req.Alternatives > 0
	return rendered, nil
}

// parameters switches off truncate, which drops the oldest messages of a long
// prompt, and shift, which drops the oldest tokens during a long reply.
func (r *renderer) parameters(t model.Target, tuning session.Tuning) {
	r.body.Raw(`{"model":`).Quote(t.ID).Raw(`,"stream":true,"truncate":false,"shift":false`)
	switch {
	case t.Options.Thinking == "":
	case tuning.Effort == "":
		r.body.Raw(`,"think":true`)
	case tuning.Effort == "none":
		r.body.Raw(`,"think":false`)
	default:
		r.body.Raw(`,"think":`).Quote(tuning.Effort)
	}
	r.body.Raw(`,"options":{"num_ctx":`).Int(cmp.Or(t.Info.Window, usualWindow))
	if tuning.MaxOutput > 0 {
		r.body.Raw(`,"num_predict":`).Int(tuning.MaxOutput)
	}
	if tuning.Temperature != nil {
		r.body.Raw(`,"temperature":`).Float(*tuning.Temperature)
	}
	r.body.Raw("}")
}

func (r *renderer) user(m model.Message) {
	for _, p := range m.Only(model.PartResult) {
		r.body.Comma().Span(p.CardID, func() {
			r.body.Raw(`{"role":"tool","tool_name":`).Quote(r.tools[p.CallID]).Raw(`,"tool_call_id":`).Quote(p.CallID)
			r.body.Raw(`,"content":`).Quote(r.repairs.SpellFailure(p)).Raw("}")
		})
	}
	text, images := m.Only(model.PartText), m.Only(model.PartImage)
	if len(text)+len(images) == 0 {
		return
	}
	r.body.Comma().Raw(`{"role":"user","content":`).Joined(text)
	r.list("images", images, func(p model.Part) { r.body.Raw(`"`).Base64(p.Data).Raw(`"`) })
	r.body.Raw("}")
}

func (r *renderer) assistant(m model.Message) {
	r.body.Comma().Raw(`{"role":"assistant"`)
	if thoughts := m.Only(model.PartReasoning); len(thoughts) > 0 {
		r.body.Raw(`,"thinking":`).Joined(thoughts)
	}
	r.body.Raw(`,"content":`).Joined(m.Only(model.PartText))
	r.list("tool_calls", m.Only(model.PartCall), func(p model.Part) {
		r.tools[p.CallID] = p.ToolName
		r.body.Raw(`{"id":`).Quote(p.CallID).Raw(`,"function":{"name":`).Quote(p.ToolName).Raw(`,"arguments":`).Raw(p.Text).Raw("}}")
	})
	r.body.Raw("}")
}

// list writes a field that holds one item for each part, unless there are none.
func (r *renderer) list(field string, parts []model.Part, item func(model.Part)) {
	if len(parts) == 0 {
		return
	}
	r.body.Raw(",").Quote(field).Raw(":[")
	for _, p := range parts {
		r.body.Comma().Span(p.CardID, func() { item(p) })
	}
	r.body.Raw("]")
}
