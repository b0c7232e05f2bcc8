// Package kit is saved cards, with instructions and tools: what a session can start from, or be given.
package kit

import (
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
	Tuning session.Tuning
	Origin *session.Origin
	// Events are a feature's own, and come before the cards. Enabled names the tools that they bring and that are on.
	Events  []session.Body
	Enabled []string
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
		SelectedModel: from.Model, EnabledTools: kitTools(k, from.Enabled...), CustomTools: k.CustomTools, Tuning: from.Tuning,
	}}
	created := session.Created{Owner: owner, Setup: setup, Budget: e.Budget, Origin: from.Origin}
	return e.Create(ctx, engine.Opening{Created: created, Title: from.Title, First: engine.Effect{Events: slices.Concat(from.Events, cardEvents(k.Cards))}})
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
	cards, err := cleanKitCards(k.Cards)
	return wire.KitContent{
		Instructions: strings.ToValidUTF8(k.Instructions, "\uFFFD"), Cards: append([]wire.KitCard{}, cards...),
		Tools: append([]string{}, slices.Compact(slices.Sorted(slices.Values(k.Tools)))...), CustomTools: append([]session.ToolDef{}, custom...),
	}, err
}

func kitTools(k wire.KitContent, others ...string) []string {
	names := slices.Concat(k.Tools, others)
	for _, def := range k.CustomTools {
		names = append(names, def.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Add puts a kit's cards last, switches its tools on, and puts its instructions
// after the branch's own. A branchID must be the active one.
func Add(ctx context.Context, e *engine.Engine, s *engine.Session, branchID string, k wire.KitContent) error {
	k, err := Clean(e, k)
	if err != nil {
		return err
	}
	return s.Record(ctx, engine.When{BranchID: branchID}, func(v engine.View) (engine.Effect, error) {
		setup, events := v.Session.Active.Setup, cardEvents(k.Cards)
		if !strings.Contains(setup.Instructions, k.Instructions) {
			joined := strings.TrimSpace(setup.Instructions + "\n\n" + k.Instructions)
			if err := engine.CheckSize("The instructions", joined, engine.MaxText); err != nil {
				return engine.Effect{}, err
			}
			events = append(events, &session.InstructionsChanged{Instructions: joined})
		}
		for _, def := range k.CustomTools {
			switch i := slices.IndexFunc(setup.CustomTools, func(own session.ToolDef) bool { return own.Name == def.Name }); {
			case i < 0 && (!e.Kind(v.Session.Kind).FixedTools || v.Runtime.Tools.Find(def.Name) == nil):
				setup.CustomTools = append(slices.Clip(setup.CustomTools), def)
			case i < 0 || setup.CustomTools[i].Description != def.Description || string(setup.CustomTools[i].Schema) != string(def.Schema):
				return engine.Effect{}, fault.New(fault.Conflict, "This session has a different tool named %s. Remove it, or start a new session from the kit.", def.Name)
			}
		}
		if len(setup.CustomTools) > engine.MaxCustomTools {
			return engine.Effect{}, fault.New(fault.TooLarge, "A branch may have at most %d tools of your own.", engine.MaxCustomTools)
		}
		setup.EnabledTools = kitTools(k, setup.EnabledTools...)
		return engine.Events(append(events, &session.SettingsChanged{Settings: setup.Settings})...)
	})
}

// OfBranch gives a branch's instructions, the cards in its context and the lab's tools that are on.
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
	for _, def := range v.Runtime.Enabled(setup) {
		if engine.ByHand(setup, def.Name) {
			k.CustomTools = append(k.CustomTools, def)
		} else if e.Tools.Find(def.Name) != nil {
			k.Tools = append(k.Tools, def.Name)
		}
	}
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
