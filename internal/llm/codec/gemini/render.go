package gemini

import (
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// RepairStandIn is the kind of repair that puts Google's placeholder where a call needs a signature.
const RepairStandIn = "stand_in_signature"

type renderer struct {
	body    model.Body
	repairs model.Repairs
	model   string
	// aliases gives the name that a tool goes by, and called the name sent with each call id.
	aliases, called map[string]string
}

// Render writes the contents last, so that a request starts with the bytes of the one before it.
func (format) Render(t model.Target, req model.Request) (model.Rendered, error) {
	req, repairs, err := model.Fit(t, name, req)
	if err != nil {
		return model.Rendered{}, err
	}
	r := &renderer{repairs: repairs, model: t.ID, called: map[string]string{}}
	r.body.Start(req)
	r.parameters(t, req.Tuning)
	r.tools(req.Tools)
	if req.Instructions != "" {
		r.body.Raw(`,"systemInstruction":{"parts":[`)
		r.body.Span(model.SourceInstructions, func() { r.text(piece{text: req.Instructions}, false) })
		r.body.Raw("]}")
	}
	r.body.Raw(`,"contents":[`)
	for _, m := range req.Messages {
		if m.Role == model.RoleAssistant {
			r.modelTurn(m)
			continue
		}
		// Text after results in the same turn is taken for the model's own, and refused.
		results := m.Only(model.PartResult)
		r.userTurn(results)
		r.userTurn(m.Parts[len(results):])
	}
	return r.body.Raw("]}").Rendered(r.repairs), nil
}

func (r *renderer) parameters(t model.Target, tuning session.Tuning) {
	r.body.Raw(`{"generationConfig":{`)
	comma := ""
	field := func(key string) *model.Body {
		r.body.Raw(comma).Quote(key).Raw(":")
		comma = ","
		return &r.body
	}
	if tuning.MaxOutput > 0 {
		field("maxOutputTokens").Int(tuning.MaxOutput)
	}
	if tuning.Temperature != nil {
		field("temperature").Float(*tuning.Temperature)
	}
	// A model that does not think refuses to be asked about it.
	if len(t.Info.Efforts) > 0 || t.Options.Thinking != "" {
		field("thinkingConfig").Raw(`{"includeThoughts":true`)
		if tuning.Effort != "" {
			r.body.Raw(`,"thinkingLevel":`).Quote(strings.ToUpper(tuning.Effort))
		}
		r.body.Raw("}")
	}
	r.body.Raw("}")
}

func badStart(name string) bool { return strings.IndexAny(name, "0123456789-") == 0 }

// aliases renames the tools whose names do not start with a letter or _, as Gemini demands.
func aliases(names []string) map[string]string {
	all := map[string]string{}
	for _, name := range names {
		if badStart(name) {
			alias := "_" + name
			for slices.Contains(names, alias) {
				alias = "_" + alias
			}
			all[name] = alias
		}
	}
	return all
}

func (r *renderer) alias(name string) string {
	if !badStart(name) {
		return name
	}
	alias := r.aliases[name]
	if alias == "" { // a call to a tool that is not offered
		alias = "_" + name
	}
	r.repairs.Add(model.RepairToolName, fmt.Sprintf("Gemini wants a tool's name to start with a letter or _, so %s was sent as %s.", name, alias))
	return alias
}

func (r *renderer) tools(tools []session.ToolDef) {
	if len(tools) == 0 {
		return
	}
	names := make([]string, len(tools))
	for i, def := range tools {
		names[i] = def.Name
	}
	r.aliases = aliases(names)
	r.body.Raw(`,"tools":[{"functionDeclarations":[`)
	for _, def := range tools {
		r.body.Comma().Span(model.SourceTool+def.Name, func() {
			r.body.Raw(`{"name":`).Quote(r.alias(def.Name)).Raw(`,"description":`).Quote(def.Description)
			r.body.Raw(`,"parametersJsonSchema":`).Raw(string(def.Schema)).Raw("}")
		})
	}
	r.body.Raw("]}]")
}

func (r *renderer) userTurn(parts []model.Part) {
	if len(parts) == 0 {
		return
	}
	r.body.Comma().Raw(`{"role":"user","parts":[`)
	for _, p := range parts {
		r.body.Comma().Span(p.CardID, func() {
			switch p.Kind {
			case model.PartResult:
				r.result(p)
			case model.PartImage:
				r.body.Raw(`{"inlineData":{"mimeType":`).Quote(p.MediaType).Raw(`,"data":"`).Base64(p.Data).Raw(`"}}`)
			default:
				r.text(piece{text: p.Text}, false)
			}
		})
	}
	r.body.Raw("]}")
}

func (r *renderer) result(p model.Part) {
	key := "output"
	if p.IsError {
		key = "error"
	}
	r.body.Raw(`{"functionResponse":{"id":`).Quote(p.CallID).Raw(`,"name":`).Quote(r.called[p.CallID])
	r.body.Raw(`,"response":{`).Quote(key).Raw(":").Quote(p.Text).Raw("}}}")
}

// modelTurn sends thoughts and signatures only with a reply that is whole. A
// signature holds the reasoning of all its reply, so it would otherwise carry
// what a person had edited or moved offstage.
func (r *renderer) modelTurn(m model.Message) {
	intact, first := m.Intact(name, r.model), true
	r.body.Comma().Raw(`{"role":"model","parts":[`)
	for _, p := range m.Parts {
		var seal session.Seal
		if intact {
			seal = *p.Seal
		} else {
			r.noteLoss(p)
		}
		switch {
		case p.Kind == model.PartCall:
			// Only the current turn is checked, but earlier ones keep theirs so that the cache holds.
			if first && seal.Signature == "" {
				r.repairs.Note(p, RepairStandIn, "Gemini wants its own seal (a thought signature) on a tool call. This call has none that fits, as happens when another model made it or its reply has changed. Google's stand-in for a seal was sent.")
				seal.Signature = placeholder
			}
			first = false
			r.body.Comma().Span(p.CardID, func() { r.call(p, seal) })
		case p.Kind != model.PartReasoning || intact:
			r.body.Comma().Span(p.CardID, func() {
				for i, piece := range pieces(p.Text, seal.Signature) {
					if i > 0 {
						r.body.Raw(",")
					}
					r.text(piece, p.Kind == model.PartReasoning && seal.Kind != notThought)
				}
			})
		}
	}
	r.body.Raw("]}")
}

// noteLoss lists the reasoning that a part of a changed or foreign reply goes without.
func (r *renderer) noteLoss(p model.Part) {
	switch s := p.Seal; {
	case s == nil || s.Format != name || p.Kind != model.PartReasoning && s.Signature+s.After == "":
	case s.Model != r.model:
		r.repairs.Note(p, model.RepairForeignReasoning, "This card carries another Gemini model's hidden reasoning (a thought signature). Models take back only their own, so the card was sent without it.")
	default:
		r.repairs.Note(p, model.RepairAlteredReasoning, "Gemini's reasoning, and its hidden form (a thought signature), belong with the rest of the same reply. That reply has changed or was cut short, so they were left out.")
	}
}

func (r *renderer) call(p model.Part, seal session.Seal) {
	r.called[p.CallID] = r.alias(p.ToolName)
	r.body.Raw(`{"functionCall":{"id":`).Quote(p.CallID).Raw(`,"name":`).Quote(r.called[p.CallID]).Raw(`,"args":`).Raw(p.Text).Raw("}")
	r.end(seal.Signature)
	for signature := range strings.FieldsSeq(seal.After) {
		r.body.Raw(",")
		r.text(piece{signature: signature}, false)
	}
}

func (r *renderer) text(p piece, thought bool) {
	r.body.Raw(`{"text":`).Quote(p.text)
	if thought {
		r.body.Raw(`,"thought":true`)
	}
	r.end(p.signature)
}

// end closes a part.
func (r *renderer) end(signature string) {
	if signature != "" {
		r.body.Raw(`,"thoughtSignature":`).Quote(signature)
	}
	r.body.Raw("}")
}
