package anthropic

import (
	"cmp"
	"fmt"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

const (
	// The API has no default for max_tokens. Every current model allows this many.
	fallbackMaxTokens = 8192
	leastBudget       = 1024
)

type renderer struct {
	body    model.Body
	repairs model.Repairs
	chain   *model.Chain
}

// Render writes the messages last, so that a request starts with the bytes of
// the one before it. Cache markers go at the end of the instructions (or the
// tools), at the end of the previous request, and at the end of this one.
func (format) Render(t model.Target, req model.Request) (model.Rendered, error) {
	t.Info.MaxTemperature = 0 // this version of the API refuses it for every model
	req, repairs, err := model.Fit(t, name, req)
	if err != nil {
		return model.Rendered{}, err
	}
	r := &renderer{repairs: repairs, chain: model.NewChain(req)}
	r.body.Start(req)
	r.parameters(t, req.Tuning)
	r.tools(req.Tools, req.Instructions == "")
	if req.Instructions != "" {
		r.body.Raw(`,"system":[`)
		r.block(model.SourceInstructions, "system", true, func() { r.text(req.Instructions) })
		r.body.Raw("]")
	}
	r.body.Raw(`,"messages":[`)
	for i, m := range req.Messages {
		fromEnd := len(req.Messages) - 1 - i
		r.message(m, fromEnd == 0 || fromEnd == 2)
	}
	r.body.Raw("]}")

	rendered := r.body.Rendered(r.repairs)
	rendered.Binding = r.chain.Binding()
	return rendered, nil
}

func (r *renderer) parameters(t model.Target, tuning session.Tuning) {
	maxTokens := cmp.Or(tuning.MaxOutput, min(fallbackMaxTokens, cmp.Or(t.Info.OutputLimit, fallbackMaxTokens)))
	r.body.Raw(`{"model":`).Quote(t.ID).Raw(`,"max_tokens":`).Int(maxTokens).Raw(`,"stream":true`)
	switch budget := max(leastBudget, min(t.Options.ThinkingBudget, maxTokens/2)); {
	case t.Options.Thinking == model.ThinkingAdaptive:
		// Without "display", the newest models return their thinking empty.
		r.body.Raw(`,"thinking":{"type":"adaptive","display":"summarized"}`)
	case t.Options.Thinking == model.ThinkingBudgeted && budget < maxTokens:
		r.body.Raw(`,"thinking":{"type":"enabled","budget_tokens":`).Int(budget).Raw("}")
	case t.Options.Thinking == model.ThinkingBudgeted:
		r.repairs.Add(model.RepairTuning, fmt.Sprintf("This model needs an output limit of more than %d tokens to reason, so it was asked to answer without reasoning.", leastBudget))
	}
	if tuning.Effort != "" {
		r.body.Raw(`,"output_config":{"effort":`).Quote(tuning.Effort).Raw("}")
	}
}

func (r *renderer) tools(tools []session.ToolDef, markLast bool) {
	if len(tools) == 0 {
		return
	}
	r.body.Raw(`,"tools":[`)
	for i, def := range tools {
		r.block(model.SourceTool+def.Name, "tool", markLast && i == len(tools)-1, func() {
			r.body.Raw(`"name":`).Quote(def.Name).Raw(`,"description":`).Quote(def.Description)
			r.body.Raw(`,"input_schema":`).Raw(string(def.Schema))
		})
	}
	r.body.Raw("]")
}

func (r *renderer) message(m model.Message, markLast bool) {
	r.body.Comma().Raw(`{"role":`).Quote(string(m.Role)).Raw(`,"content":[`)
	replay := r.chain.Admit(m, &r.repairs)
	for i, p := range m.Parts {
		if p.Kind != model.PartReasoning {
			r.block(p.CardID, string(m.Role), markLast && i == len(m.Parts)-1, func() { r.part(p) })
		} else if replay {
			r.thinking(p)
		}
	}
	r.body.Raw("]}")
}

// block writes one object around its fields, and binds later thinking to them.
func (r *renderer) block(source, role string, marked bool, fields func()) {
	r.body.Comma().Span(source, func() {
		start := len(r.body.Raw("{").Bytes())
		fields()
		r.chain.Bind(role, r.body.Bytes()[start:])
		if marked {
			r.body.CacheMarker()
		}
		r.body.Raw("}")
	})
}

func (r *renderer) text(words string) { r.body.Raw(`"type":"text","text":`).Quote(words) }

func (r *renderer) part(p model.Part) {
	switch p.Kind {
	case model.PartCall:
		r.body.Raw(`"type":"tool_use","id":`).Quote(p.CallID).Raw(`,"name":`).Quote(p.ToolName).Raw(`,"input":`).Raw(p.Text)
	case model.PartResult:
		if p.IsError && model.Blank(p.Text) {
			r.repairs.Note(p, model.RepairFailedResult, "This tool failed without a word, and the provider refuses an empty failure, so the word “Error” was sent.")
			p.Text = "Error"
		}
		r.body.Raw(`"type":"tool_result","tool_use_id":`).Quote(p.CallID).Raw(`,"content":`).Quote(p.Text)
		if p.IsError {
			r.body.Raw(`,"is_error":true`)
		}
	case model.PartImage:
		r.body.Raw(`"type":"image","source":{"type":"base64","media_type":`).Quote(p.MediaType).Raw(`,"data":"`).Base64(p.Data).Raw(`"}`)
	default:
		r.text(p.Text)
	}
}

func (r *renderer) thinking(p model.Part) {
	r.body.Comma().Span(p.CardID, func() {
		if p.Seal.Kind == redacted {
			r.body.Raw(`{"type":"redacted_thinking","data":`)
		} else {
			r.body.Raw(`{"type":"thinking","thinking":`).Quote(p.Text).Raw(`,"signature":`)
		}
		r.body.Quote(p.Seal.Signature).Raw("}")
	})
}
