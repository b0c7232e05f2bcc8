package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

// Handler declares a command: its payload, who may send it, and what it does.
type Handler struct {
	Who wire.Audience
	// New gives a pointer to an empty payload, for a frame to be read into.
	New func() wire.Command
	// bind gives nil for a command of another type.
	bind func(wire.Command) Decider
}

// A Decider checks a change against the state, under the session's lock, and alters nothing.
// It is called again if another process wrote first.
type Decider func(context.Context, View) (Effect, error)

// PointerTo lets Handle make a payload to read a frame into.
type PointerTo[P any] interface {
	*P
	wire.Command
}

// Handle declares the command P. If it must work while a step runs, give P the method DuringStep() bool.
func Handle[P wire.Command, Pointer PointerTo[P]](who wire.Audience, decide func(context.Context, View, P) (Effect, error)) Handler {
	return Handler{Who: who, New: func() wire.Command { return Pointer(new(P)) }, bind: func(cmd wire.Command) Decider {
		payload, ours := cmd.(P)
		if p, ok := cmd.(Pointer); ok {
			payload = *p
		} else if !ours {
			return nil
		}
		return func(ctx context.Context, v View) (Effect, error) { return decide(ctx, v, payload) }
	}}
}

// coreCommands are those that every session has. A feature adds its own in its Extension.
func coreCommands() []Handler {
	return []Handler{
		Handle(wire.LessonUsers, rename),
		Handle(wire.Partners, SendMessage),
		Handle(wire.Partners, execute),
		Handle(wire.Partners, retry),
		Handle(wire.Partners, cancel),
		Handle(wire.Partners, pause),
		Handle(wire.Partners, selectTake),
		Handle(wire.Partners, answerCall),
		Handle(wire.Partners, updateContext),
		Handle(wire.Partners, updateInstructions),
		Handle(wire.Partners, updateSettings),
		Handle(wire.Partners, editCard),
		Handle(wire.Partners, summarize),
		Handle(wire.Partners, createBranch),
		Handle(wire.Partners, switchBranch),
		Handle(wire.Partners, createSnapshot),
		Handle(wire.Partners, restoreSnapshot),
	}
}

// Commands lists the engine's own commands and those of extensions, by their frames' "type".
// An extension that declares one again, with more fields, takes it over.
func Commands(extensions ...Extension) map[string]Handler {
	all := map[string]Handler{}
	for _, x := range append([]Extension{{Commands: coreCommands()}}, extensions...) {
		for _, h := range x.Commands {
			all[h.New().CommandType()] = h
		}
	}
	return all
}

// decision is a change that is being decided.
type decision struct {
	When
	// command is empty unless a client asked for it.
	command wire.Envelope
	// current spares a read of the log just after a commit. If another process has written since, the next commit finds that.
	current bool
	// model is resolved outside the lock, once a decider has asked for it by returning needModel.
	model     model.Model
	modelName string
	// looks is set when nothing will be sent. Then describes lets a model that has no key be only described.
	looks, describes bool
	// standIn replaces the selected model for this one take.
	standIn string
	// alternatives and earlier are as in model.Request.
	alternatives int
	earlier      *model.Memo
}

// When says in which states a change is admitted. The zero value is any branch, between steps.
type When struct {
	// BranchID, if set, must be the active branch.
	BranchID string
	// DuringStep is for what takes effect at once, beside a running step.
	DuringStep bool
}

// needModel asks for a model to be resolved and the decision to be made again.
type needModel string

func (n needModel) Error() string { return "model " + string(n) + " is not resolved" }

// Do applies a command, which may be in a wire.Envelope. After an error nothing has changed. Otherwise done is
// called once, when the effect is on disk and published: before Do returns, or
// for a command that starts or stops a step, when that step has ended. It is
// called under the session's lock, and must not block.
func (s *Session) Do(ctx context.Context, cmd wire.Command, done func()) error {
	o := &decision{command: wire.Enclose(cmd)}
	if _, switches := o.command.Command.(interface{ switchesBranch() }); !switches {
		o.BranchID = o.command.BranchID
	}
	if c, ok := o.command.Command.(interface{ DuringStep() bool }); ok {
		o.DuringStep = c.DuringStep()
	}
	for _, h := range s.engine.commands {
		if decide := h.bind(o.command.Command); decide != nil {
			return s.do(ctx, o, decide, done)
		}
	}
	return fault.New(fault.BadRequest, "There is no command %s.", fault.Quote(cmd.CommandType()))
}

// Record commits what decide gives, as a command would. It is for a change that no client's frame asked for.
func (s *Session) Record(ctx context.Context, when When, decide func(View) (Effect, error)) error {
	return s.do(ctx, &decision{When: when}, func(_ context.Context, v View) (Effect, error) { return decide(v) }, func() {})
}

func (s *Session) do(ctx context.Context, o *decision, decide Decider, done func()) error {
	return s.attempt(ctx, o, func() error {
		waits, err := s.doLocked(ctx, o, decide)
		switch {
		case err != nil:
		case waits && s.busyLocked():
			s.idle = append(s.idle, done)
		default:
			done()
		}
		return err
	})
}

// attempt calls try under the lock on the latest state, and again for as long
// as it loses a race with another process or lacks a model.
func (s *Session) attempt(ctx context.Context, o *decision, try func() error) error {
	for {
		err := func() error {
			s.mu.Lock()
			defer s.mu.Unlock()
			if !o.current {
				if err := s.syncLocked(ctx); err != nil {
					return err
				}
			}
			return try()
		}()
		if name, ok := errors.AsType[needModel](err); ok {
			if o.model, err = s.resolve(ctx, string(name)); err != nil && o.describes {
				o.model = s.engine.Models.Describe(string(name))
			} else if err != nil {
				return err
			}
			o.modelName = string(name)
		} else if o.current = false; !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// doLocked reports whether the command is done only when the running step is.
func (s *Session) doLocked(ctx context.Context, o *decision, decide Decider) (waits bool, err error) {
	_, stops := o.command.Command.(interface{ stopsStep() })
	receipt := receiptFor(o.command)
	if receipt != nil {
		switch earlier, err := s.engine.Store.Receipt(ctx, s.id, receipt.ID); {
		case errors.Is(err, store.ErrNotFound):
		case err != nil:
			return false, err
		case earlier.Digest != receipt.Digest:
			return false, fault.New(fault.IDReused, "The id %s was already used for a different command. Give each command its own.", fault.Quote(receipt.ID))
		default: // a repeat is answered as the first time
			stillRunning := s.run != nil && earlier.Seq >= s.run.firstSeq || s.state.Running != nil && earlier.Seq >= s.state.Running.Take.Seq
			return stillRunning && !o.DuringStep, nil
		}
	}
	switch {
	case s.busyLocked() && !stops && !o.DuringStep:
		return false, fault.New(fault.Busy, "A step is running. Wait for it to end, or stop it.")
	case o.BranchID != "" && o.BranchID != s.state.Active.ID:
		return false, fault.New(fault.Conflict, "That is not the active branch, which is %s. Switch back to act there.", fault.Quote(s.state.Active.Name))
	}
	v := s.viewLocked()
	v.decision = o
	effect, err := decide(ctx, v)
	if err == nil && effect.Compaction != nil {
		effect, err = s.compactionStep(o, effect.Compaction)
	}
	if err != nil {
		return false, err
	}
	effect.Events = effect.bodies(s.maskerLocked())
	for _, body := range effect.Events {
		if s.engine.Events[body.EventType()] == nil { // the session could never be opened again
			return false, fmt.Errorf("the event %s is in no Extension's Events", body.EventType())
		}
	}
	if err := s.roomLocked(effect.Events); err != nil {
		return false, err
	} else if err := s.engine.eventsFit(ctx, s.state.Owner, s.id, effect.Events); err != nil {
		return false, err
	}
	if effect.work != nil {
		return true, s.startRunLocked(ctx, receipt, effect)
	}
	return stops, s.commitLocked(ctx, store.Batch{Receipt: receipt}, effect.Events...)
}

func receiptFor(cmd wire.Envelope) *store.Receipt {
	if cmd.ID == "" {
		return nil
	}
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(cmd) // only a broken tool schema can fail, and that command is refused
	return &store.Receipt{ID: cmd.ID, Digest: hex.EncodeToString(hash.Sum(nil)[:16])}
}

// modelFor gives the resolved model of a setup, or asks for it.
func (o *decision) modelFor(setup session.Setup) (model.Model, error) {
	switch name := cmp.Or(o.standIn, setup.SelectedModel); {
	case name == "":
		return nil, fault.New(fault.NoModel, "This session has no model yet. Choose one, or set one up.")
	case name != o.modelName:
		return nil, needModel(name)
	}
	return o.model, nil
}
