package lesson

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

const mostResults = 100

// pretendTool answers from its lesson's file, and touches nothing.
type pretendTool struct {
	Name        string `toml:"name" json:"name"`
	Description string `toml:"description" json:"description"`
	Schema      string `toml:"schema,omitempty" json:"schema"`
	// Asks, if set, is what the learner is told when a call waits for their permission.
	Asks string `toml:"asks,omitempty" json:"asks,omitempty"`
	// Off leaves it for the learner to switch on.
	Off     bool            `toml:"off,omitempty" json:"-"`
	Results []pretendResult `toml:"results" json:"results"`
}

// pretendResult answers a call whose arguments have those words, or with none any call.
type pretendResult struct {
	When string `toml:"when,omitempty" json:"when,omitempty"`
	Text string `toml:"text" json:"text"`
}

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
func cleanPretend(tools []pretendTool) ([]pretendTool, error) {
	var defs []session.ToolDef
	for _, p := range tools {
		if len(p.Results) == 0 || len(p.Results) > mostResults {
			return nil, bad("The pretend tool %s needs from 1 to %d results, such as results = [{ text = \"Done.\" }].", fault.Quote(p.Name), mostResults)
		}
		for i, r := range p.Results {
			switch {
			case prompt.Blank(r.Text):
				return nil, bad("Result %d of %s needs a text.", i+1, fault.Quote(p.Name))
			case r.When == "" && i < len(p.Results)-1:
				return nil, bad(`Result %d of %s has no "when", so it answers every call. Put it last.`, i+1, fault.Quote(p.Name))
			case r.When != "":
				if err := check.ValidateWords([]string{r.When}); err != nil {
					return nil, bad("Result %d of %s %v.", i+1, fault.Quote(p.Name), err)
				}
			}
		}
		defs = append(defs, p.Def())
	}
	defs, err := engine.Runtime{}.CleanTools(defs, session.Setup{})
	clean := slices.Clone(tools)
	for i, def := range defs {
		clean[i].Schema = string(def.Schema)
	}
	return clean, err
}

func (f *file) pretends(name string) bool {
	return slices.ContainsFunc(f.PretendTools, func(p pretendTool) bool { return p.Name == name })
}

func (f *file) validatePretend() error {
	names := slices.Clone(f.Tools)
	for _, t := range f.CustomTools {
		names = append(names, t.Name)
	}
	if i := slices.IndexFunc(names, f.pretends); i >= 0 {
		return bad("There are two tools named %s. Give the pretend one another name.", names[i])
	}
	_, err := cleanPretend(f.PretendTools)
	return err
}

// ToolsGiven makes a lesson's pretend tools, and those of the lab's that it names, the only ones of its session.
// They are in the log so that the session still runs after an export, or once its lesson has been removed.
type ToolsGiven struct {
	Pretend []pretendTool `json:"pretend"`
	Lab     []string      `json:"lab,omitempty"`
}

const toolsPart = "lesson tools"

func (*ToolsGiven) EventType() string { return "lesson.tools_given" }

// TakeEnded implements session.Part.
func (*ToolsGiven) TakeEnded(*session.Session, *session.Take) {}

func (e *ToolsGiven) Apply(s *session.Session, _ int64, _ *session.Change) error {
	if s.Kind != session.Lab || s.Parts[toolsPart] != nil {
		return errors.New("only a lab session is given tools, and only once")
	}
	clean, err := cleanPretend(e.Pretend)
	s.Parts[toolsPart] = &ToolsGiven{Pretend: clean, Lab: e.Lab}
	return err
}

// givePretend adds the pretend tools to a session's start.
func (f *file) givePretend(start kit.Start) kit.Start {
	if len(f.PretendTools) > 0 {
		start.Events = []session.Body{&ToolsGiven{Pretend: f.PretendTools, Lab: f.Tools}}
	}
	for _, p := range f.PretendTools {
		if !p.Off {
			start.Enabled = append(start.Enabled, p.Name)
		}
	}
	return start
}

func equip(s *session.Session, r *engine.Runtime) {
	given, ok := s.Parts[toolsPart].(*ToolsGiven)
	if !ok {
		return
	}
	var tools tool.Registry
	for _, p := range given.Pretend {
		tools = append(tools, p)
	}
	for _, t := range r.Tools {
		if name := t.Def().Name; slices.Contains(given.Lab, name) && tools.Find(name) == nil {
			tools = append(tools, t)
		}
	}
	r.Tools, r.Hooks = tool.NewRegistry(tools...), append(slices.Clip(r.Hooks), asksFirst{})
}

// asksFirst has a pretend tool's call wait for the learner, as a coding agent's risky one does.
type asksFirst struct{ engine.NoHook }

func (asksFirst) BeforeTool(v engine.View, call *session.Card) engine.Verdict {
	if p, ok := v.Runtime.Tools.Find(call.Metadata.ToolName).(pretendTool); ok && p.Asks != "" {
		return engine.Verdict{Ruling: engine.Ask, Rule: "permission", Reason: p.Asks, Detail: func() string { return call.Content }}
	}
	return engine.Verdict{}
}
