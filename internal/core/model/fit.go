package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/session"
)

// Kinds of repair that codecs make.
const (
	RepairNoTools          = "no_tools"
	RepairToolsAsText      = "tools_as_text"
	RepairCallID           = "call_id"
	RepairToolName         = "tool_name"
	RepairToolSchema       = "tool_schema"
	RepairFailedResult     = "failed_result"
	RepairReasoningAsText  = "reasoning_as_text"
	RepairForeignReasoning = "foreign_reasoning"
	RepairAlteredReasoning = "altered_reasoning"
	RepairStaleReasoning   = "stale_reasoning"
	RepairTurnOrder        = "turn_order"
	RepairTuning           = "tuning"
	RepairNoImages         = "no_images"
	RepairTooManyImages    = "too_many_images"
)

const maxName = 64

var shortID = lazy.Regexp(`^[a-zA-Z0-9]{9}$`)

func isPlain(s string, limit int) bool {
	return s != "" && len(s) <= limit && !strings.ContainsFunc(s, notPlain)
}

func notPlain(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
}

func plainly(r rune) rune {
	if notPlain(r) {
		return '_'
	}
	return r
}

// Blank reports whether text is empty or only white space.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

// Rules are where one provider is stricter than the rest.
type Rules struct {
	// Format names the seals that may go back.
	Format string
	// ShortIDs demands call ids of nine letters or digits.
	ShortIDs bool
	// MaxImages and MaxImageBytes bound the pictures of one request. Zero gives
	// a bound that Anthropic, OpenAI and Google all take.
	MaxImages, MaxImageBytes int
}

// Fit is Rules.Fit for a format with no rules of its own.
func Fit(t Target, format string, r Request) (Request, Repairs, error) {
	return Rules{Format: format}.Fit(t, r)
}

// Fit returns the request with the repairs that every format needs, and leaves r as it was.
// In it, schemas and arguments are compact JSON, ids and tool names are plain,
// all reasoning carries a seal of this format and model, and the model takes
// every image and setting. Tuning.MaxOutput is the limit to send, or 0 for none.
// Until there are too many images, a part's fate depends only on the tools and
// the parts before it, so a longer request starts as the shorter one did.
func (rules Rules) Fit(t Target, r Request) (Request, Repairs, error) {
	calls := len(r.Messages) / 2
	f := fitter{target: t, rules: rules, ids: map[string]string{}, used: make(map[string]bool, calls), names: map[string]string{}}
	f.surplus, f.memos = rules.surplusImages(r.Messages), after(r.Earlier)
	out := Request{Instructions: r.Instructions, Tuning: f.tuning(r.Tuning), Alternatives: r.Alternatives, memos: f.memos}
	if Blank(r.Instructions) {
		out.Instructions = ""
	}
	if t.Info.NoTools && len(r.Tools) > 0 {
		f.repairs.Add(RepairNoTools, "This model cannot use tools, so it was not told about them. Choose another model to try tools.")
		r.Tools = nil
	}
	for _, def := range r.Tools {
		def, err := f.tool(def)
		if err != nil {
			return Request{}, nil, err
		}
		out.Tools = append(out.Tools, def)
	}
	f.toolsAsText = len(out.Tools) == 0
	out.Messages = make([]Message, 0, len(r.Messages))
	for _, m := range r.Messages {
		parts, err := f.parts(m.Parts)
		if err != nil {
			return Request{}, nil, err
		}
		out.Messages = append(out.Messages, Message{Role: m.Role, Parts: parts})
	}
	return out, f.repairs, nil
}

// parts fits a message's parts, and copies them only if one changes. Every repair changes one of the four fields compared.
func (f *fitter) parts(given []Part) ([]Part, error) {
	fitted, copied := given[:0], false
	for i, p := range given {
		keep, err := f.part(&p)
		if err != nil {
			return nil, err
		}
		if was := &given[i]; !copied && keep && p.Kind == was.Kind && p.Text == was.Text && p.CallID == was.CallID && p.ToolName == was.ToolName {
			fitted = given[:i+1]
			continue
		}
		if !copied {
			fitted, copied = slices.Clip(fitted), true
		}
		if keep {
			fitted = append(fitted, p)
		}
	}
	return slices.Clip(fitted), nil
}

// Note records a repair to one part, which may have no card.
func (rs *Repairs) Note(p Part, kind, message string) {
	if p.CardID == "" {
		rs.Add(kind, message)
		return
	}
	rs.Add(kind, message, p.CardID)
}

type fitter struct {
	target      Target
	rules       Rules
	toolsAsText bool
	repairs     Repairs
	memos       memos
	// surplus is how many more images must be left out.
	surplus int
	// ids and names give, for a call's own id, the one sent in its place and its tool.
	ids, names map[string]string
	used       map[string]bool
}

func (f *fitter) tool(def session.ToolDef) (session.ToolDef, error) {
	if !isPlain(def.Name, maxName) {
		return def, fault.New(fault.BadRequest, "A model cannot be given a tool named %q. Rename it, using up to %d letters, digits, _ or -.", def.Name, maxName)
	}
	schema, err := f.memos.now.schemas.get(f.memos.earlier.schemas, string(def.Schema), fitSchema)
	if err != nil {
		return def, fault.New(fault.BadRequest, `The schema of the tool %s must be JSON with "type": "object". Edit the tool or switch it off.`, def.Name)
	}
	if schema.typeAdded {
		f.repairs.Add(RepairToolSchema, fmt.Sprintf(`The schema of %s did not say "type": "object", which providers insist on, so that was added.`, def.Name))
	}
	def.Schema = schema.json
	return def, nil
}

type fittedSchema struct {
	json      json.RawMessage
	typeAdded bool
}

func fitSchema(given string) (fittedSchema, error) {
	var fields map[string]json.RawMessage
	schema, err := Compact(cmp.Or(given, "{}"))
	switch {
	case err != nil || json.Unmarshal([]byte(schema), &fields) != nil || fields == nil || fields["type"] != nil && string(fields["type"]) != `"object"`:
		return fittedSchema{}, errors.New("not the schema of an object")
	case len(fields) == 0:
		schema = `{"type":"object"}`
	case fields["type"] == nil:
		schema = `{"type":"object",` + schema[1:]
	}
	return fittedSchema{json: json.RawMessage(schema), typeAdded: fields["type"] == nil}, nil
}

func (f *fitter) part(p *Part) (keep bool, err error) {
	switch p.Kind {
	case PartReasoning:
		return f.reasoning(p), nil
	case PartCall:
		if p.Text, err = f.memos.now.arguments.get(f.memos.earlier.arguments, p.Text, Compact); err != nil {
			return false, fmt.Errorf("render the arguments of card %s: %w", p.CardID, err)
		}
		f.call(p)
	case PartResult:
		f.result(p)
	case PartImage:
		f.image(p)
	}
	return true, nil
}

func (f *fitter) reasoning(p *Part) (keep bool) {
	switch {
	case p.Seal == nil:
		f.repairs.Note(*p, RepairReasoningAsText, "This reasoning does not carry the model's seal (its signature), as happens when it is edited or cut short. It was sent as ordinary text, with a label.")
		p.Kind, p.Text = PartText, "[Earlier reasoning]\n"+p.Text
	case p.Seal.Format != f.rules.Format || p.Seal.Model != f.target.ID:
		f.repairs.Note(*p, RepairForeignReasoning, "Another model wrote this reasoning, and models take back only their own, so it was left out. Edit the card to send it as ordinary text.")
		return false
	default:
		if t, tagged := tagsOf(p.Seal); tagged {
			p.Kind, p.Text = PartText, t.open+"\n"+p.Text+"\n"+t.close
		}
	}
	return true
}

func (f *fitter) call(p *Part) {
	if f.toolsAsText {
		f.names[p.CallID] = p.ToolName
		f.asText(p, fmt.Sprintf("[Called the tool %s with %s]", p.ToolName, p.Text))
		return
	}
	if !isPlain(p.ToolName, maxName) {
		f.repairs.Note(*p, RepairToolName, "This call names its tool in a way that providers refuse, so the name was sent in plain letters.")
		name := cmp.Or(strings.Map(plainly, p.ToolName), "unnamed")
		p.ToolName = name[:min(len(name), maxName)]
	}
	id := p.CallID
	for f.used[id] || !isPlain(id, 40) || f.rules.ShortIDs && !shortID().MatchString(id) {
		id = replacementID(id)
	}
	if id != p.CallID {
		f.repairs.Note(*p, RepairCallID, "The tag that ties this tool call to its result (its id) is in a form that this provider may refuse, so both were sent with a new one.")
		f.ids[p.CallID] = id
	}
	f.used[id], p.CallID = true, id
}

func (f *fitter) result(p *Part) {
	if !f.toolsAsText {
		p.CallID = cmp.Or(f.ids[p.CallID], p.CallID)
		return
	}
	outcome := "answered"
	if p.IsError {
		outcome = "failed"
	}
	f.asText(p, fmt.Sprintf("[The tool %s %s]\n%s", f.names[p.CallID], outcome, p.Text))
}

func (f *fitter) asText(p *Part, text string) {
	why := "No tools are switched on, and providers may refuse tool calls without them."
	if f.target.Info.NoTools {
		why = "This model cannot use tools."
	}
	f.repairs.Note(*p, RepairToolsAsText, why+" Earlier tool calls and results were sent as ordinary text, with a label.")
	*p = Part{Kind: PartText, CardID: p.CardID, Text: text}
}

// replacementID gives nine letters or digits, which every known provider takes.
func replacementID(id string) string {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	sum := sha256.Sum256([]byte(id))
	for i := range 9 {
		sum[i] = alphabet[int(sum[i])%len(alphabet)]
	}
	return string(sum[:9])
}

// SpellFailure returns a result's text for a format that cannot mark a failure.
func (rs *Repairs) SpellFailure(p Part) string {
	if !p.IsError || strings.EqualFold(p.Text[:min(len(p.Text), 5)], "error") {
		return p.Text
	}
	rs.Note(p, RepairFailedResult, "This provider has no way to mark a tool result as a failure, so “Error:” was put in front of it.")
	return "Error: " + p.Text
}

// Only returns the message's parts of one kind.
func (m Message) Only(kind PartKind) (parts []Part) {
	for i := range m.Parts {
		if m.Parts[i].Kind == kind {
			parts = append(parts, m.Parts[i])
		}
	}
	return parts
}
