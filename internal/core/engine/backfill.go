package engine

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
)

const (
	backfillDigest = "backfill"
	// backfillBatch is about how many bytes of text go into one commit.
	backfillBatch = 4 << 20
)

// Backfill stores what has already happened, a batch at a time, so that a session need not fit in memory.
// It holds events to what an import would, and every batch but the first and the last ends with a step.
type Backfill struct {
	// State is the fold in outline: cards and requests have no text, and setups are as Outline gives them. It has Seq 0 until a session is begun.
	State *session.Session

	engine     *Engine
	owner, key string
	audit      *audit
	batch      []session.Event
	batchBytes int
}

// Backfill goes on with the owner's session that was begun under key, if there is one. see is shown each of its events as State has just taken it.
func (e *Engine) Backfill(ctx context.Context, owner, key string, see func(*session.Session, session.Body, session.Change)) (*Backfill, error) {
	id, err := e.Store.CreatedBy(ctx, owner, store.Receipt{ID: key, Digest: backfillDigest})
	state, _ := session.Fold(id, nil) // an empty log folds
	b := &Backfill{State: state, engine: e, owner: owner, key: key, audit: &audit{state: state, extensions: e.extensions, foreign: true, own: true}}
	if errors.Is(err, store.ErrNotFound) {
		state.ID = NewID("s", 20)
		return b, nil
	} else if err != nil {
		return nil, err
	}
	err = e.Store.Each(ctx, e.Events, id, 0, func(event session.Event) error {
		change, err := state.Apply(outlined(event))
		if err == nil {
			see(state, event.Body, change)
			outlineCards(state, change.CardIDs)
			b.outlineSetup(event.Body)
		}
		return err
	})
	if err == nil && state.Running != nil {
		err = fault.New(fault.Busy, "This file was imported before, and a step is running in its session. Let that end, then import it again.")
	}
	return b, err
}

// Add takes events that happened at that time.
func (b *Backfill) Add(ctx context.Context, at int64, bodies ...session.Body) error {
	modelName, ended := "", false
	if b.State.Active != nil {
		modelName = b.State.Active.Setup.SelectedModel
	}
	sizeNewCards(modelName, bodies)
	for _, body := range bodies {
		event := session.Event{Seq: b.State.Seq + 1, At: at, Body: body}
		if err := b.audit.apply(event); err != nil {
			return err
		}
		b.outlineSetup(body)
		_, ended = body.(*session.StepFinished)
		b.batch, b.batchBytes = append(b.batch, event), b.batchBytes+textIn(body)
	}
	// After a kill, cards that were stored ahead of their step would pass for a person's change.
	if b.batchBytes < backfillBatch || !ended {
		return ctx.Err()
	}
	return b.Save(ctx)
}

// Save commits what has been added.
func (b *Backfill) Save(ctx context.Context) error {
	if len(b.batch) == 0 {
		return nil
	}
	receipt, existing := &store.Receipt{ID: b.key, Digest: backfillDigest}, ""
	if b.batch[0].Seq > 1 {
		receipt, existing = nil, b.State.ID
	}
	if err := b.engine.eventsFit(ctx, b.owner, existing, bodiesOf(b.batch)); err != nil {
		return err
	}
	b.State.CreatedAt = now() // the log keeps its times, but in the list of sessions it is new
	class, err := b.engine.classOf(ctx, b.State.Owner)
	if err != nil {
		return notSaved(err)
	}
	if err := b.engine.Store.Append(ctx, store.Batch{Session: b.State, Events: b.batch, Receipt: receipt, Class: class}); errors.Is(err, store.ErrConflict) {
		return fault.New(fault.Conflict, "This file's session was changed, or imported again, just then. Import it once more.")
	} else if err != nil {
		return notSaved(err)
	}
	b.batch, b.batchBytes = nil, 0
	return nil
}

// Outline gives a setup with digests in place of its instructions and tools.
func Outline(setup session.Setup) session.Setup {
	setup.Instructions, setup.CustomTools = outlineText(setup.Instructions), outlineTools(setup.CustomTools)
	return setup
}

func outlineText(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

func outlineTools(tools []session.ToolDef) []session.ToolDef {
	if len(tools) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(tools) // a broken schema is refused when it is added
	return []session.ToolDef{{Name: outlineText(string(encoded))}}
}

func (b *Backfill) outlineSetup(body session.Body) {
	switch setup := &b.State.Active.Setup; body.(type) {
	case *session.InstructionsChanged:
		setup.Instructions = outlineText(setup.Instructions)
	case *session.SettingsChanged:
		setup.CustomTools = outlineTools(setup.CustomTools)
	}
}

// textIn is roughly an event's size. A reply is counted where the next request repeats it.
func textIn(body session.Body) int {
	size := 200
	switch e := body.(type) {
	case *session.CardAdded:
		size += len(e.Card.Content) + len(e.Picture)
	case *session.InstructionsChanged:
		size += len(e.Instructions)
	case *session.SettingsChanged:
		size += len(e.Settings.CustomTools) << 10
	case *session.RequestReceived:
		for _, piece := range e.Request.Body {
			size += len(piece.Text)
		}
	}
	return size
}
