package engine

import (
	"bytes"
	"encoding/json"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/session"
)

const (
	maxCustomTools = 128
	maxToolBytes   = 64 << 10
)

var effortName = lazy.Regexp(`^[a-z]{0,16}$`)

// toolName is what every provider accepts.
var toolName = lazy.Regexp(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`)

func (s *Session) updateInstructions(o *order) (decision, error) {
	if o.Instructions == nil {
		return decision{}, missing("instructions")
	}
	if err := checkSize("The instructions", *o.Instructions, MaxText); err != nil {
		return decision{}, err
	}
	if now := s.state.Active.Setup.Instructions; o.BaseInstructions != nil && *o.BaseInstructions != now && *o.Instructions != now {
		return decision{}, fault.New(fault.Conflict, "The instructions were changed elsewhere since you last saw them. Read them again, then repeat your edit.")
	}
	return record(&session.InstructionsChanged{Instructions: *o.Instructions})
}

func (s *Session) updateSettings(o *order) (decision, error) {
	setup := s.state.Active.Setup
	if o.SelectedModel != nil {
		if _, err := cleanName("model", *o.SelectedModel); err != nil {
			return decision{}, err
		}
		if err := s.engine.Models.Check(*o.SelectedModel); err != nil {
			return decision{}, err
		}
		setup.SelectedModel = *o.SelectedModel
	}
	if o.ThroughTools != nil {
		setup.ThroughTools = *o.ThroughTools
	}
	if o.Tuning != nil {
		if err := checkTuning(*o.Tuning); err != nil {
			return decision{}, err
		}
		setup.Tuning = *o.Tuning
	}
	var events []session.Body
	if b := o.Budget; b != nil {
		if b.USD < 0 || b.Tokens < 0 {
			return decision{}, fault.New(fault.BadRequest, "A budget cannot be negative. Leave it empty for no cap.")
		}
		events = append(events, &session.BudgetChanged{Budget: *b})
	}
	if o.CustomTools != nil {
		var err error
		if setup.CustomTools, err = s.cleanTools(o.CustomTools, setup); err != nil {
			return decision{}, err
		}
	}

	offered := s.offered(setup)
	unknown := func(name string) bool { return !slices.ContainsFunc(offered, named(name)) }
	if o.EnabledTools == nil {
		// A tool that was just removed is switched off with it.
		setup.EnabledTools = slices.DeleteFunc(slices.Clone(setup.EnabledTools), unknown)
	} else if i := slices.IndexFunc(o.EnabledTools, unknown); i >= 0 {
		return decision{}, fault.New(fault.NotFound, "There is no tool %s. The tools are: %s.", quote(o.EnabledTools[i]), toolNames(offered))
	} else {
		setup.EnabledTools = slices.Compact(slices.Sorted(slices.Values(o.EnabledTools)))
	}
	return record(append(events, &session.SettingsChanged{Settings: setup.Settings})...)
}

// checkTuning refuses what no model takes. What only this model does not take
// is a repair, since the model can change under a setting.
func checkTuning(t session.Tuning) error {
	switch {
	case !effortName().MatchString(t.Effort):
		return fault.New(fault.BadRequest, "%s is no effort. Use a word such as low, medium or high.", quote(t.Effort))
	case t.Temperature != nil && (*t.Temperature < 0 || *t.Temperature > 2):
		return fault.New(fault.BadRequest, "A temperature is between 0 and 2.")
	case t.MaxOutput < 0:
		return fault.New(fault.BadRequest, "An output limit cannot be negative. Leave it empty for the usual one.")
	}
	return nil
}

// cleanTools checks tools that the person defined, and compacts their schemas.
func (s *Session) cleanTools(defs []session.ToolDef, current session.Setup) ([]session.ToolDef, error) {
	if len(defs) > maxCustomTools {
		return nil, fault.New(fault.TooLarge, "A branch may have at most %d tools of your own.", maxCustomTools)
	}
	var clean []session.ToolDef
	for _, def := range defs {
		switch {
		case !toolName().MatchString(def.Name):
			return nil, fault.New(fault.BadRequest, "%s cannot name a tool. Use up to 64 letters, digits, _ and -, starting with a letter.", quote(def.Name))
		case slices.ContainsFunc(clean, named(def.Name)) || s.kit.Tools.Find(def.Name) != nil && !byHand(current, def.Name):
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
func (s *Session) offered(setup session.Setup) []session.ToolDef {
	defs := append(make([]session.ToolDef, 0, len(setup.CustomTools)+len(s.kit.Tools)), setup.CustomTools...)
	for _, t := range s.kit.Tools {
		if def := t.Def(); !byHand(setup, def.Name) {
			defs = append(defs, def)
		}
	}
	return defs
}

func (s *Session) enabled(setup session.Setup) []session.ToolDef {
	return slices.DeleteFunc(s.offered(setup), func(def session.ToolDef) bool { return !slices.Contains(setup.EnabledTools, def.Name) })
}

func byHand(setup session.Setup, name string) bool {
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
