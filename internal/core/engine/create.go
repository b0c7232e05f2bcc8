package engine

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
)

//go:embed text/instructions.txt
var defaultInstructions string

// Opening is what a session starts from.
type Opening struct {
	session.Created
	// CommandID, if it is repeated, gives the session that it made before.
	CommandID string
	Title     string
	// First holds its first cards. The context's masker is for the reminders among them.
	First Effect
}

// Blank is the opening of an empty lab session, with every tool that its owner may use.
func (e *Engine) Blank(ctx context.Context, owner string) Opening {
	setup := session.Setup{Instructions: strings.TrimSpace(defaultInstructions)}
	for _, t := range e.Tools {
		if restricted, ok := t.(tool.Restricted); !ok || restricted.Refusal(OnBehalfOf(ctx, owner)) == nil {
			setup.EnabledTools = append(setup.EnabledTools, t.Def().Name)
		}
	}
	return Opening{Created: session.Created{Owner: owner, Setup: setup, Budget: e.Budget}}
}

// Create is the one way to begin a session. With no model, it gets its owner's default. After an error there is no session.
func (e *Engine) Create(ctx context.Context, o Opening) (sessionID string, err error) {
	if err := CheckTuning(o.Setup.Tuning); err != nil {
		return "", err
	}
	if o.BranchID = NewID("b", 10); o.Setup.SelectedModel == "" {
		o.Setup.SelectedModel = e.Models.Default(OnBehalfOf(ctx, o.Owner))
	}
	bodies := []session.Body{&o.Created}
	if o.Title != "" {
		title, err := CleanName("session", o.Title)
		if err != nil {
			return "", err
		}
		bodies = append(bodies, &session.Renamed{Title: title})
	}
	bodies = append(bodies, o.First.bodies(secret.From(ctx))...)
	sizeNewCards("", bodies)
	events := number(0, bodies)
	state, err := session.Fold(NewID("s", 20), events)
	if err == nil {
		err = cmp.Or(extent{}.admits(state, bodies), e.eventsFit(ctx, o.Owner, "", bodies))
	}
	if err != nil {
		return "", err
	}
	return e.storeNew(ctx, receiptFor(wire.Envelope{ID: o.CommandID, Command: wire.SessionCreate{}}), store.Whole{State: state, Log: session.LogOf(events)})
}

// CreateOpen is Create and then Open.
func (e *Engine) CreateOpen(ctx context.Context, o Opening) (*Session, error) {
	id, err := e.Create(ctx, o)
	if err != nil {
		return nil, err
	}
	return e.Open(ctx, o.Owner, id)
}

// storeNew stores a session and those that are linked to it, all or none.
func (e *Engine) storeNew(ctx context.Context, receipt *store.Receipt, all ...store.Whole) (sessionID string, err error) {
	state := all[0].State
	class, err := e.classOf(ctx, state.Owner)
	if err != nil {
		return "", notSaved(err)
	}
	err = e.Store.Insert(ctx, class, receipt, all...)
	if _, ofLog := errors.AsType[*fault.Error](err); ofLog {
		return "", err
	} else if errors.Is(err, store.ErrConflict) {
		return e.Store.CreatedBy(ctx, state.Owner, *receipt)
	} else if err != nil {
		return "", notSaved(err)
	}
	return state.ID, nil
}

func (e *Engine) classOf(ctx context.Context, owner string) (string, error) {
	if e.ClassOf == nil {
		return "", nil
	}
	return e.ClassOf(ctx, owner)
}
