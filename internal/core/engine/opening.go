package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// Opening is what a lab session starts from: a kit, a lesson, or another program's request.
type Opening struct {
	wire.KitContent
	Title string
	// Model is the default one when empty.
	Model  string
	Tuning session.Tuning
	Origin *session.Origin
}

// Begin makes a session that holds the opening and has taken no step. After an error there is no session.
func (e *Engine) Begin(ctx context.Context, owner string, o Opening) (sessionID string, err error) {
	content, err := e.CleanKit(o.KitContent)
	if err = cmp.Or(err, checkTuning(o.Tuning)); err != nil {
		return "", err
	}
	setup := session.Setup{Instructions: content.Instructions, Settings: session.Settings{
		SelectedModel: o.Model, EnabledTools: kitTools(content), CustomTools: content.CustomTools, Tuning: o.Tuning,
	}}
	if o.Model == "" {
		setup.SelectedModel = e.Models.Default(OnBehalfOf(ctx, owner))
	}
	bodies := []session.Body{&session.Created{Owner: owner, BranchID: NewID("b", 10), Setup: setup, Budget: e.Budget, Origin: o.Origin}}
	if o.Title != "" {
		title, err := cleanName("session", o.Title)
		if err != nil {
			return "", err
		}
		bodies = append(bodies, &session.Renamed{Title: title})
	}
	return e.create(ctx, nil, append(bodies, cardEvents(content.Cards)...)...)
}

// CleanKit refuses content that no session could take, and gives the rest in the form in which it is kept.
func (e *Engine) CleanKit(k wire.KitContent) (clean wire.KitContent, err error) {
	if err := CheckSize("The instructions", k.Instructions, MaxText); err != nil {
		return k, err
	}
	// With no kit of its own, this session lets a tool take a built-in one's name, as another program's may.
	custom, err := (&Session{}).cleanTools(k.CustomTools, session.Setup{})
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
		Instructions: strings.ToValidUTF8(k.Instructions, "\uFFFD"), Cards: list(cards),
		Tools: list(slices.Compact(slices.Sorted(slices.Values(k.Tools)))), CustomTools: list(custom),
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

// AddKit puts a kit's cards last, switches its tools on, and puts its instructions
// after the branch's own. A branchID must be the active one.
func (s *Session) AddKit(ctx context.Context, branchID string, k wire.KitContent) error {
	k, err := s.engine.CleanKit(k)
	if err != nil {
		return err
	}
	return s.Record(ctx, When{BranchID: branchID}, func(View) (Effect, error) {
		setup, events := s.state.Active.Setup, cardEvents(k.Cards)
		if !strings.Contains(setup.Instructions, k.Instructions) {
			joined := strings.TrimSpace(setup.Instructions + "\n\n" + k.Instructions)
			if err := CheckSize("The instructions", joined, MaxText); err != nil {
				return Effect{}, err
			}
			events = append(events, &session.InstructionsChanged{Instructions: joined})
		}
		for _, def := range k.CustomTools {
			switch i := slices.IndexFunc(setup.CustomTools, named(def.Name)); {
			case i < 0 && (!s.kindLocked().FixedTools || s.runtime.Tools.Find(def.Name) == nil):
				setup.CustomTools = append(slices.Clip(setup.CustomTools), def)
			case i < 0 || setup.CustomTools[i].Description != def.Description || string(setup.CustomTools[i].Schema) != string(def.Schema):
				return Effect{}, fault.New(fault.Conflict, "This session has a different tool named %s. Remove it, or start a new session from the kit.", def.Name)
			}
		}
		if len(setup.CustomTools) > maxCustomTools {
			return Effect{}, fault.New(fault.TooLarge, "A branch may have at most %d tools of your own.", maxCustomTools)
		}
		setup.EnabledTools = kitTools(k, setup.EnabledTools...)
		return Events(append(events, &session.SettingsChanged{Settings: setup.Settings})...)
	})
}

// AsKit gives a branch's instructions, the cards in its context and the lab's tools that are on.
func (s *Session) AsKit(branchID string) (wire.KitContent, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b, err := s.viewLocked().Branch(branchID)
	if err != nil {
		return wire.KitContent{}, err
	}
	k := wire.KitContent{Instructions: b.Setup.Instructions, Cards: kitCards(s.state.Lookup(b.Context)), Tools: []string{}, CustomTools: []session.ToolDef{}}
	for _, def := range s.enabled(b.Setup) {
		if byHand(b.Setup, def.Name) {
			k.CustomTools = append(k.CustomTools, def)
		} else if s.engine.Tools.Find(def.Name) != nil {
			k.Tools = append(k.Tools, def.Name)
		}
	}
	return k, nil
}
