// Package kit is saved cards, with instructions and tools: what a session can start from, or be given.
package kit

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// Start is what a lab session starts from: a kit, a lesson, or another program's request.
type Start struct {
	wire.KitContent
	Title string
	// Model is the default one when empty.
	Model  string
	Origin *session.Origin
	// Headers say what the fields of someone else's request mean.
	Headers []model.Header
}

// Begin makes a session that holds the content and has taken no step.
func Begin(ctx context.Context, e *engine.Engine, owner string, from Start) (sessionID string, err error) {
	k, err := Clean(e, from.KitContent)
	if err != nil {
		return "", err
	}
	setup := session.Setup{Instructions: k.Instructions, Settings: session.Settings{
		SelectedModel: from.Model, EnabledTools: kitTools(k), CustomTools: k.CustomTools, Tuning: k.Tuning, ThroughTools: k.ThroughTools,
	}}
	created := session.Created{Owner: owner, Setup: setup, Budget: e.Budget, Origin: from.Origin}
	var events []session.Body
	if len(k.PretendTools) > 0 {
		events = append(events, &ToolsGiven{Pretend: k.PretendTools, Lab: k.Tools})
	}
	return e.Create(ctx, engine.Opening{Created: created, Title: from.Title, First: engine.Effect{Events: append(events, cardEvents(k.Cards)...)}})
}

// Clean refuses content that no session could take, and gives the rest in the form in which it is kept.
func Clean(e *engine.Engine, k wire.KitContent) (clean wire.KitContent, err error) {
	if err := engine.CheckSize("The instructions", k.Instructions, engine.MaxText); err != nil {
		return k, err
	}
	// With no tools of its own, this runtime lets one take a built-in one's name, as another program's may.
	custom, err := engine.Runtime{}.CleanTools(k.CustomTools, session.Setup{})
	if err != nil {
		return k, err
	}
	for _, name := range k.Tools {
		if e.Tools.Find(name) == nil {
			return k, fault.New(fault.BadRequest, "The lab has no tool %s. Define it as a tool that is answered by hand, or leave it out.", fault.Quote(name))
		}
	}
	pretend, err := cleanPretend(k.PretendTools)
	if err = cmp.Or(err, engine.CheckTuning(k.Tuning)); err != nil {
		return k, err
	}
	var off []string
	for _, name := range ownTools(k) {
		if slices.Contains(k.Off, name) {
			off = append(off, name)
		}
	}
	for _, p := range pretend {
		if slices.Contains(k.Tools, p.Name) || slices.ContainsFunc(custom, func(def session.ToolDef) bool { return def.Name == p.Name }) {
			return k, fault.New(fault.BadRequest, "There are two tools named %s. Give the pretend one another name.", p.Name)
		}
	}
	cards, err := cleanKitCards(k.Cards)
	return wire.KitContent{
		PretendTools: pretend, Off: off, Tuning: k.Tuning, ThroughTools: k.ThroughTools,
		Instructions: strings.ToValidUTF8(k.Instructions, "\uFFFD"), Cards: append([]wire.KitCard{}, cards...),
		Tools: append([]string{}, slices.Compact(slices.Sorted(slices.Values(k.Tools)))...), CustomTools: append([]session.ToolDef{}, custom...),
	}, err
}

// ownTools names those that a kit brings with it.
func ownTools(k wire.KitContent) (names []string) {
	for _, def := range k.CustomTools {
		names = append(names, def.Name)
	}
	for _, p := range k.PretendTools {
		names = append(names, p.Name)
	}
	return names
}

// kitTools names those that are on, with others.
func kitTools(k wire.KitContent, others ...string) []string {
	names := slices.Concat(k.Tools, others, slices.DeleteFunc(ownTools(k), func(name string) bool { return slices.Contains(k.Off, name) }))
	slices.Sort(names)
	return slices.Compact(names)
}

func errOtherTool(name string) error {
	return fault.New(fault.Conflict, "This session has a different tool named %s. Remove it, or start a new session from the kit.", name)
}

// Add puts a kit's cards last, switches its tools on, and puts its instructions
// after the branch's own. A branchID must be the active one.
func Add(ctx context.Context, e *engine.Engine, s *engine.Session, branchID string, k wire.KitContent) error {
	k, err := Clean(e, k)
	if err != nil {
		return err
	}
	return s.Record(ctx, engine.When{BranchID: branchID}, func(v engine.View) (engine.Effect, error) {
		events, err := addPretend(v, k)
		if err != nil {
			return engine.Effect{}, err
		}
		setup, events := v.Session.Active.Setup, append(events, cardEvents(k.Cards)...)
		if !strings.Contains(setup.Instructions, k.Instructions) {
			joined := strings.TrimSpace(setup.Instructions + "\n\n" + k.Instructions)
			if err := engine.CheckSize("The instructions", joined, engine.MaxText); err != nil {
				return engine.Effect{}, err
			}
			events = append(events, &session.InstructionsChanged{Instructions: joined})
		}
		for _, def := range k.CustomTools {
			i := slices.IndexFunc(setup.CustomTools, func(own session.ToolDef) bool { return own.Name == def.Name })
			switch fixed := v.Runtime.Tools.Find(def.Name); {
			case i < 0 && (!e.Kind(v.Session.Kind).FixedTools || fixed == nil):
				setup.CustomTools = append(slices.Clip(setup.CustomTools), def)
			case i < 0 && !engine.SameTool(fixed.Def(), def), i >= 0 && !engine.SameTool(setup.CustomTools[i], def):
				return engine.Effect{}, errOtherTool(def.Name)
			}
		}
		if len(setup.CustomTools) > engine.MaxCustomTools {
			return engine.Effect{}, fault.New(fault.TooLarge, "A branch may have at most %d tools of your own.", engine.MaxCustomTools)
		}
		setup.EnabledTools = kitTools(k, setup.EnabledTools...)
		return engine.Events(append(events, &session.SettingsChanged{Settings: setup.Settings})...)
	})
}

// OfBranch gives a branch's instructions, the cards in its context, its tools and its settings but for the model.
func OfBranch(e *engine.Engine, s *engine.Session, branchID string) (k wire.KitContent, err error) {
	s.Read(func(v engine.View) {
		var b *session.Branch
		if b, err = v.Branch(branchID); err == nil {
			k = of(e, v, b.Setup, b.Context)
		}
	})
	return k, err
}

// OfSnapshot gives the same of a snapshot, and then the cards that were offstage. With no id it takes the active branch as it stands.
func OfSnapshot(e *engine.Engine, s *engine.Session, id string) (k wire.KitContent, err error) {
	s.Read(func(v engine.View) {
		n := v.Session.Snapshot(id)
		if b := v.Session.Active; id == "" {
			n = &session.Snapshot{BranchID: b.ID, Point: session.Point{Cards: len(b.CardIDs), Context: b.Context, Setup: b.Setup}}
		} else if n == nil {
			err = fault.New(fault.NotFound, "This session has no such snapshot. Save one first.")
			return
		}
		k = of(e, v, n.Setup, n.Context)
		cards := v.Session.Lookup(v.Session.Branch(n.BranchID).CardIDs[:n.Cards])
		for _, c := range kitCards(slices.DeleteFunc(cards, func(c *session.Card) bool { return slices.Contains(n.Context, c.ID) })) {
			c.Offstage = true
			k.Cards = append(k.Cards, c)
		}
	})
	return k, err
}

func of(e *engine.Engine, v engine.View, setup session.Setup, context []string) wire.KitContent {
	k := wire.KitContent{Instructions: setup.Instructions, Cards: kitCards(v.Session.Lookup(context)), Tools: []string{}, CustomTools: []session.ToolDef{}}
	k.Tuning, k.ThroughTools = setup.Tuning, setup.ThroughTools
	k.CustomTools = append(k.CustomTools, setup.CustomTools...)
	for _, t := range v.Runtime.Tools {
		def := t.Def()
		switch p, pretends := t.(pretendTool); {
		case engine.ByHand(setup, def.Name):
		case pretends:
			k.PretendTools = append(k.PretendTools, wire.PretendTool(p))
		case !slices.Contains(setup.EnabledTools, def.Name):
		case e.Tools.Find(def.Name) != nil:
			k.Tools = append(k.Tools, def.Name)
		default: // a coding agent's, which the lab cannot run
			k.CustomTools = append(k.CustomTools, def)
		}
	}
	k.Off = slices.DeleteFunc(ownTools(k), func(name string) bool { return slices.Contains(setup.EnabledTools, name) })
	return k
}

// File is a kit as a person writes it in TOML, where a tool's schema is JSON in a string.
type File struct {
	Instructions string
	Cards        []wire.KitCard
	Tools        []string
	CustomTools  []struct{ Name, Description, Schema string }
}

// Content is the kit as the engine takes it.
func (f File) Content() wire.KitContent {
	k := wire.KitContent{Instructions: f.Instructions, Cards: append([]wire.KitCard{}, f.Cards...), Tools: append([]string{}, f.Tools...), CustomTools: []session.ToolDef{}}
	for _, t := range f.CustomTools {
		k.CustomTools = append(k.CustomTools, session.ToolDef{Name: t.Name, Description: t.Description, Schema: json.RawMessage(t.Schema)})
	}
	return k
}
