package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

const (
	// MaxCustomTools limits the tools of a person's own on one branch.
	MaxCustomTools  = 128
	maxForeignTools = 2048
	maxToolBytes    = 64 << 10
)

var effortName = lazy.Regexp(`^[a-z]{0,16}$`)

// toolName is what every provider accepts.
var toolName = lazy.Regexp(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`)

// InstructionsUpdate sets the active branch's instructions.
type InstructionsUpdate struct {
	// BaseInstructions are those that it means to replace. With them it works during a step, and gives conflict if there are others.
	BaseInstructions *string `json:"baseInstructions,omitempty"`
	Instructions     *string `json:"instructions,omitempty" jsonschema:"required"`
}

func (InstructionsUpdate) CommandType() string { return "instructions:update" }
func (c InstructionsUpdate) DuringStep() bool  { return c.BaseInstructions != nil }

func (c *InstructionsUpdate) Texts() []wire.TypedText {
	return []wire.TypedText{{Place: "instructions", Text: c.Instructions}}
}

func updateInstructions(_ context.Context, v View, c InstructionsUpdate) (Effect, error) {
	if c.Instructions == nil {
		return Effect{}, fault.Missing("instructions")
	}
	if err := CheckSize("The instructions", *c.Instructions, MaxText); err != nil {
		return Effect{}, err
	}
	if now := v.Session.Active.Setup.Instructions; c.BaseInstructions != nil && *c.BaseInstructions != now && *c.Instructions != now {
		return Effect{}, fault.New(fault.Conflict, "The instructions were changed elsewhere since you last saw them. Read them again, then repeat your edit.")
	}
	return Events(&session.InstructionsChanged{Instructions: *c.Instructions})
}

// SettingsUpdate replaces each setting that it names.
type SettingsUpdate struct {
	SelectedModel *string           `json:"selectedModel,omitempty"`
	EnabledTools  []string          `json:"enabledTools,omitzero"`
	CustomTools   []session.ToolDef `json:"customTools,omitzero"`
	// ThroughTools has one command go on until the model answers, in the lab for at most 20 steps.
	ThroughTools *bool `json:"throughTools,omitempty"`
	// Tuning and Budget each replace the whole of what was set, so {} clears them.
	Tuning *session.Tuning `json:"tuning,omitempty"`
	Budget *session.Budget `json:"budget,omitempty"`
}

func (SettingsUpdate) CommandType() string { return "settings:update" }

func (c *SettingsUpdate) Texts() []wire.TypedText { return wire.ToolTexts(c.CustomTools) }

func updateSettings(_ context.Context, v View, c SettingsUpdate) (Effect, error) {
	s := v.live
	setup := v.Session.Active.Setup
	if c.SelectedModel != nil {
		if _, err := CleanName("model", *c.SelectedModel); err != nil {
			return Effect{}, err
		}
		if err := s.engine.Models.Check(*c.SelectedModel); err != nil {
			return Effect{}, err
		}
		setup.SelectedModel = *c.SelectedModel
	}
	if c.ThroughTools != nil {
		setup.ThroughTools = *c.ThroughTools
	}
	if c.Tuning != nil {
		if err := CheckTuning(*c.Tuning); err != nil {
			return Effect{}, err
		}
		setup.Tuning = *c.Tuning
	}
	var events []session.Body
	if b := c.Budget; b != nil {
		if b.USD < 0 || b.Tokens < 0 {
			return Effect{}, fault.New(fault.BadRequest, "A budget cannot be negative. Leave it empty for no cap.")
		}
		events = append(events, &session.BudgetChanged{Budget: *b})
	}
	if c.CustomTools != nil {
		var err error
		if setup.CustomTools, err = s.runtime.CleanTools(c.CustomTools, setup); err != nil {
			return Effect{}, err
		}
	}

	offered := s.runtime.offered(setup)
	unknown := func(name string) bool { return !slices.ContainsFunc(offered, named(name)) }
	if c.EnabledTools == nil {
		// A tool that was just removed is switched off with it.
		setup.EnabledTools = slices.DeleteFunc(slices.Clone(setup.EnabledTools), unknown)
	} else if i := slices.IndexFunc(c.EnabledTools, unknown); i >= 0 {
		return Effect{}, fault.New(fault.NotFound, "There is no tool %s. The tools are: %s.", fault.Quote(c.EnabledTools[i]), toolNames(offered))
	} else {
		setup.EnabledTools = slices.Compact(slices.Sorted(slices.Values(c.EnabledTools)))
	}
	return Events(append(events, &session.SettingsChanged{Settings: setup.Settings})...)
}

// checkTuning refuses what no model takes. What only this model does not take
// is a repair, since the model can change under a setting.
// CheckTuning refuses what no model takes.
func CheckTuning(t session.Tuning) error {
	switch {
	case !effortName().MatchString(t.Effort):
		return fault.New(fault.BadRequest, "%s is no effort. Use a word such as low, medium or high.", fault.Quote(t.Effort))
	case t.Temperature != nil && (*t.Temperature < 0 || *t.Temperature > 2):
		return fault.New(fault.BadRequest, "A temperature is between 0 and 2.")
	case t.MaxOutput < 0:
		return fault.New(fault.BadRequest, "An output limit cannot be negative. Leave it empty for the usual one.")
	}
	return nil
}

// CleanTools checks tools that the person defined, and compacts their schemas.
func (r Runtime) CleanTools(defs []session.ToolDef, current session.Setup) ([]session.ToolDef, error) {
	if len(defs) > max(MaxCustomTools, len(current.CustomTools)) {
		return nil, fault.New(fault.TooLarge, "A branch may have at most %d tools of your own.", MaxCustomTools)
	}
	var clean []session.ToolDef
	for _, def := range defs {
		switch i := slices.IndexFunc(current.CustomTools, named(def.Name)); {
		case i >= 0 && SameTool(def, current.CustomTools[i]) && !slices.ContainsFunc(clean, named(def.Name)):
			clean = append(clean, current.CustomTools[i]) // it may be another agent's, which these rules do not bind
			continue
		case !toolName().MatchString(def.Name):
			return nil, fault.New(fault.BadRequest, "%s cannot name a tool. Use up to 64 letters, digits, _ and -, starting with a letter.", fault.Quote(def.Name))
		case slices.ContainsFunc(clean, named(def.Name)) || r.Tools.Find(def.Name) != nil && !ByHand(current, def.Name):
			return nil, fault.New(fault.BadRequest, "There is already a tool named %s. Choose another name.", def.Name)
		case len(def.Description)+len(def.Schema) > maxToolBytes:
			return nil, fault.New(fault.TooLarge, "A tool's description and schema may hold at most %d KiB together.", maxToolBytes>>10)
		}
		var err error
		if def.Schema, err = cleanSchema(def); err != nil {
			return nil, err
		}
		clean = append(clean, def)
	}
	return clean, nil
}

// CheckForeignTools refuses only what no session could hold. Their names and sizes are the other agent's affair.
func CheckForeignTools(defs []session.ToolDef) error {
	if len(defs) > maxForeignTools {
		return fault.New(fault.TooLarge, "A request may have at most %d tools, and this has %d.", maxForeignTools, len(defs))
	}
	for _, def := range defs {
		if kind := gjson.GetBytes(def.Schema, "type"); kind.Type == gjson.String && kind.Str != "object" {
			return fault.New(fault.BadRequest, `The schema of %.100s must describe an object, with "type": "object".`, def.Name)
		}
	}
	return nil
}

func cleanSchema(def session.ToolDef) (json.RawMessage, error) {
	if len(def.Schema) == 0 || string(def.Schema) == "null" {
		return json.RawMessage(`{"type":"object","properties":{}}`), nil
	}
	var shape struct {
		Type       string                                `json:"type"`
		Properties map[string]map[string]json.RawMessage `json:"properties"`
		Required   []string                              `json:"required"`
	}
	var compact bytes.Buffer
	if json.Unmarshal(def.Schema, &shape) != nil || shape.Type != "object" || json.Compact(&compact, def.Schema) != nil {
		return nil, fault.New(fault.BadRequest,
			`The schema of %s must describe an object, such as {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}.`, def.Name)
	}
	return compact.Bytes(), nil
}

// offered lists the tools that a branch can switch on. The person's own come
// first and win, should a later release add a tool with the same name.
func (r Runtime) offered(setup session.Setup) []session.ToolDef {
	defs := append(make([]session.ToolDef, 0, len(setup.CustomTools)+len(r.Tools)), setup.CustomTools...)
	for _, t := range r.Tools {
		if def := t.Def(); !ByHand(setup, def.Name) {
			defs = append(defs, def)
		}
	}
	return defs
}

// offers finds one of those by its name.
func (r Runtime) offers(setup session.Setup, name string) (def session.ToolDef, ok bool) {
	if i := slices.IndexFunc(setup.CustomTools, named(name)); i >= 0 {
		return setup.CustomTools[i], true
	} else if t := r.Tools.Find(name); t != nil {
		return t.Def(), true
	}
	return def, false
}

// Enabled lists those that a request holds.
func (r Runtime) Enabled(setup session.Setup) []session.ToolDef {
	return slices.DeleteFunc(r.offered(setup), func(def session.ToolDef) bool { return !slices.Contains(setup.EnabledTools, def.Name) })
}

// ByHand reports whether a tool is the person's own.
func ByHand(setup session.Setup, name string) bool {
	return slices.ContainsFunc(setup.CustomTools, named(name))
}

func named(name string) func(session.ToolDef) bool {
	return func(def session.ToolDef) bool { return def.Name == name }
}

func toolNames(defs []session.ToolDef) string {
	if len(defs) == 0 {
		return "none"
	}
	names := defs[0].Name
	for _, def := range defs[1:] {
		names += ", " + def.Name
	}
	return names
}
