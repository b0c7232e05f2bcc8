package kit

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
)

const mostResults = 100

// Extension runs pretend tools.
func Extension() engine.Extension {
	return engine.Extension{Equip: equip, Events: []func() session.Body{session.New[ToolsGiven]}}
}

type pretendTool wire.PretendTool

func (p pretendTool) Def() session.ToolDef {
	return session.ToolDef{Name: p.Name, Description: p.Description, Schema: json.RawMessage(p.Schema)}
}

func (p pretendTool) Run(_ context.Context, call tool.Call) (string, error) {
	args := check.NewText(check.Readable(string(call.Args)))
	for _, r := range p.Results {
		if r.When == "" || args.Says(r.When) {
			return r.Text, nil
		}
	}
	return "", errors.New("Nothing was found for that.") //nolint:staticcheck,revive // the model reads it as a sentence
}

// cleanPretend refuses tools that no session could take, and gives the rest with their schemas as they are sent.
func cleanPretend(tools []wire.PretendTool) ([]wire.PretendTool, error) {
	var defs []session.ToolDef
	for _, p := range tools {
		if len(p.Results) == 0 || len(p.Results) > mostResults {
			return nil, fault.New(fault.BadRequest, "The pretend tool %s needs from 1 to %d results, such as results = [{ text = \"Done.\" }].", fault.Quote(p.Name), mostResults)
		}
		for i, r := range p.Results {
			switch {
			case prompt.Blank(r.Text):
				return nil, fault.New(fault.BadRequest, "Result %d of %s needs a text.", i+1, fault.Quote(p.Name))
			case r.When == "" && i < len(p.Results)-1:
				return nil, fault.New(fault.BadRequest, `Result %d of %s has no "when", so it answers every call. Put it last.`, i+1, fault.Quote(p.Name))
			case r.When != "":
				if err := check.ValidateWords([]string{r.When}); err != nil {
					return nil, fault.New(fault.BadRequest, "Result %d of %s %v.", i+1, fault.Quote(p.Name), err)
				}
			}
		}
		defs = append(defs, pretendTool(p).Def())
	}
	defs, err := engine.Runtime{}.CleanTools(defs, session.Setup{})
	clean := slices.Clone(tools)
	for i, def := range defs {
		clean[i].Schema = string(def.Schema)
	}
	return clean, err
}

func findPretend(tools []wire.PretendTool, name string) *wire.PretendTool {
	if i := slices.IndexFunc(tools, func(p wire.PretendTool) bool { return p.Name == name }); i >= 0 {
		return &tools[i]
	}
	return nil
}

// ToolsGiven gives a session pretend tools. The first one also keeps it to the lab's tools that are named, unless WholeLab is set.
// They are in the log so that the session still runs after an export, or once its lesson or kit has been removed.
type ToolsGiven struct {
	Pretend  []wire.PretendTool `json:"pretend"`
	Lab      []string           `json:"lab,omitempty"`
	WholeLab bool               `json:"wholeLab,omitempty"`
}

func (*ToolsGiven) EventType() string { return "lesson.tools_given" }

func (e *ToolsGiven) Apply(s *session.Session, _ int64, change *session.Change) error {
	clean, err := cleanPretend(e.Pretend)
	if err != nil {
		return err
	}
	all, ok := givenTo(s)
	if !ok {
		all.wholeLab = e.WholeLab
	}
	for _, name := range e.Lab {
		all.lab[name] = true
	}
	twice := slices.ContainsFunc(clean, func(p wire.PretendTool) bool { return findPretend(all.pretend, p.Name) != nil })
	if all.pretend = append(all.pretend, clean...); s.Kind != session.Lab || twice || len(all.pretend) > engine.MaxCustomTools {
		return errors.New("only a lab session is given pretend tools, each once, and not too many")
	}
	s.Parts[toolsPart], change.Tools = all, true
	return nil
}

const toolsPart = "given tools"

// given is what a session's ToolsGiven come to.
type given struct {
	pretend  []wire.PretendTool
	lab      map[string]bool
	wholeLab bool
}

// TakeEnded implements session.Part.
func (*given) TakeEnded(*session.Session, *session.Take) {}

// givenTo is empty, and not ok, for a session that was given none.
func givenTo(s *session.Session) (all *given, ok bool) {
	if all, ok = s.Parts[toolsPart].(*given); !ok {
		all = &given{lab: map[string]bool{}, wholeLab: true}
	}
	return all, ok
}

// addPretend gives the event, if one is needed, after which an open session has a kit's pretend tools and the lab's that it names.
func addPretend(v engine.View, k wire.KitContent) ([]session.Body, error) {
	all, _ := givenTo(v.Session)
	add := &ToolsGiven{WholeLab: true}
	for _, name := range k.Tools {
		if findPretend(all.pretend, name) != nil {
			return nil, errOtherTool(name)
		} else if !all.wholeLab && !all.lab[name] {
			add.Lab = append(add.Lab, name)
		}
	}
	for _, p := range k.PretendTools {
		switch own := findPretend(all.pretend, p.Name); {
		case v.Session.Kind != session.Lab:
			return nil, fault.New(fault.Conflict, "Only a session of the lab can have pretend tools, such as %s. Start a new session from the kit.", p.Name)
		case reflect.DeepEqual(own, &p):
		case v.Runtime.Tools.Find(p.Name) != nil || engine.ByHand(v.Session.Active.Setup, p.Name):
			return nil, errOtherTool(p.Name)
		default:
			add.Pretend = append(add.Pretend, p)
		}
	}
	if len(all.pretend)+len(add.Pretend) > engine.MaxCustomTools {
		return nil, fault.New(fault.TooLarge, "A session may have at most %d pretend tools.", engine.MaxCustomTools)
	} else if len(add.Pretend)+len(add.Lab) == 0 {
		return nil, nil
	}
	return []session.Body{add}, nil
}

func equip(s *session.Session, r *engine.Runtime) {
	all, ok := givenTo(s)
	if !ok {
		return
	}
	var tools tool.Registry
	for _, p := range all.pretend {
		tools = append(tools, pretendTool(p))
	}
	for _, t := range r.Tools {
		if name := t.Def().Name; (all.wholeLab || all.lab[name]) && tools.Find(name) == nil {
			tools = append(tools, t)
		}
	}
	r.Tools, r.Hooks = tool.NewRegistry(tools...), append(slices.Clip(r.Hooks), asksFirst{})
}

// asksFirst has a pretend tool's call wait for the person, as a coding agent's risky one does.
type asksFirst struct{ engine.NoHook }

func (asksFirst) BeforeTool(v engine.View, call *session.Card) engine.Verdict {
	if p, ok := v.Runtime.Tools.Find(call.Metadata.ToolName).(pretendTool); ok && p.Asks != "" {
		return engine.Verdict{Ruling: engine.Ask, Rule: "permission", Reason: p.Asks, Detail: func() string { return call.Content }}
	}
	return engine.Verdict{}
}
