package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

// decision is what a command will do: events to commit, and perhaps a step to run after them.
type decision struct {
	events []session.Body
	work   work
	// plan describes the step that work does.
	plan Plan
	// loops lets further steps follow, when the branch continues through tools.
	loops bool
}

func record(events ...session.Body) (decision, error) { return decision{events: events}, nil }

// order is a command being decided.
type order struct {
	wire.Command
	// current spares a read of the log just after a commit. If another process has written since, the next commit finds that.
	current bool
	// model is resolved outside the lock, once a decision has asked for it by returning needModel.
	model     model.Model
	modelName string
	// standIn replaces the selected model for this one take.
	standIn string
	// alternatives and earlier are as in model.Request.
	alternatives int
	earlier      *model.Memo
	// anyTime admits it during a step.
	anyTime bool
}

// needModel asks for a model to be resolved and the decision to be made again.
type needModel string

func (n needModel) Error() string { return "model " + string(n) + " is not resolved" }

// A decider checks a command against the state, under the lock, and changes nothing.
type decider func(*Session, *order) (decision, error)

var deciders = map[wire.CommandType]decider{
	wire.SessionRename:      (*Session).rename,
	wire.MessageSend:        (*Session).sendMessage,
	wire.StepExecute:        (*Session).execute,
	wire.StepRetry:          (*Session).retry,
	wire.StepCancel:         (*Session).cancel,
	wire.StepPause:          (*Session).pause,
	wire.TakeSelect:         (*Session).selectTake,
	wire.ToolAnswer:         (*Session).answer,
	wire.ContextUpdate:      (*Session).updateContext,
	wire.InstructionsUpdate: (*Session).updateInstructions,
	wire.SettingsUpdate:     (*Session).updateSettings,
	wire.CardEdit:           (*Session).editCard,
	wire.CardSummarize:      (*Session).summarize,
	wire.CellRun:            (*Session).runCell,
	wire.CellOpen:           (*Session).openCell,
	wire.CellExplain:        (*Session).explainCell,
	wire.BranchCreate:       (*Session).createBranch,
	wire.BranchSwitch:       (*Session).switchBranch,
	wire.SnapshotCreate:     (*Session).createSnapshot,
	wire.SnapshotRestore:    (*Session).restoreSnapshot,
}

// Do applies a command. After an error nothing has changed. Otherwise done is
// called once, when the effect is on disk and published: before Do returns, or
// for a command that starts or stops a step, when that step has ended. It is
// called under the session's lock, and must not block.
func (s *Session) Do(ctx context.Context, cmd wire.Command, done func()) error {
	decide := deciders[cmd.Type]
	if decide == nil && slices.Contains(wire.CommandTypes, cmd.Type) {
		decide = func(s *Session, o *order) (decision, error) { return s.kitCommand(ctx, o) }
	} else if decide == nil {
		return fault.New(fault.BadRequest, "There is no command %s.", quote(string(cmd.Type)))
	}
	return s.do(ctx, &order{Command: cmd}, decide, done)
}

func (s *Session) do(ctx context.Context, o *order, decide decider, done func()) error {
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
func (s *Session) attempt(ctx context.Context, o *order, try func() error) error {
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
			if o.model, err = s.resolve(ctx, string(name)); err != nil {
				return err
			}
			o.modelName = string(name)
		} else if o.current = false; !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// doLocked reports whether the command is done only when the running step is.
func (s *Session) doLocked(ctx context.Context, o *order, decide decider) (waits bool, err error) {
	receipt := receiptFor(o.Command)
	if receipt != nil {
		earlier, err := s.engine.Store.Receipt(ctx, s.id, receipt.ID)
		if err == nil {
			return s.repeatedLocked(o, receipt.Digest, earlier)
		} else if !errors.Is(err, store.ErrNotFound) {
			return false, err
		}
	}
	if err := s.admitLocked(o); err != nil {
		return false, err
	}
	d, err := decide(s, o)
	if err != nil {
		return false, err
	}
	if err := s.engine.eventsFit(ctx, s.state.Owner, s.id, d.events); err != nil {
		return false, err
	}
	if d.work != nil {
		return true, s.startRunLocked(ctx, receipt, d)
	}
	return o.Type == wire.StepCancel, s.commitLocked(ctx, store.Batch{Receipt: receipt}, d.events...)
}

func (s *Session) admitLocked(o *order) error {
	switch {
	case s.busyLocked() && o.Type != wire.StepCancel && !o.alongside():
		return fault.New(fault.Busy, "A step is running. Wait for it to end, or stop it.")
	case o.BranchID != "" && o.BranchID != s.state.Active.ID && o.Type != wire.BranchSwitch:
		return fault.New(fault.Conflict, "That is not the active branch, which is %s. Switch back to act there.", quote(s.state.Active.Name))
	}
	return nil
}

// alongside reports whether a command takes effect at once during a step.
func (o *order) alongside() bool {
	return o.anyTime || o.Type == wire.StepPause || o.Type == wire.ToolAnswer || o.Type == wire.SessionRename ||
		o.Type == wire.InstructionsUpdate && o.BaseInstructions != nil
}

// repeatedLocked answers a command whose id has been seen, as the first time.
func (s *Session) repeatedLocked(o *order, digest string, earlier store.Receipt) (waits bool, err error) {
	if digest != earlier.Digest {
		return false, fault.New(fault.IDReused, "The id %s was already used for a different command. Give each command its own.", quote(o.ID))
	}
	stillRunning := s.run != nil && earlier.Seq >= s.run.firstSeq || s.state.Running != nil && earlier.Seq >= s.state.Running.Take.Seq
	return stillRunning && !o.alongside(), nil
}

func receiptFor(cmd wire.Command) *store.Receipt {
	if cmd.ID == "" {
		return nil
	}
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(cmd) // only a broken tool schema can fail, and that command is refused
	return &store.Receipt{ID: cmd.ID, Digest: hex.EncodeToString(hash.Sum(nil)[:16])}
}

// modelFor gives the resolved model of a setup, or asks for it.
func (o *order) modelFor(setup session.Setup) (model.Model, error) {
	switch name := cmp.Or(o.standIn, setup.SelectedModel); {
	case name == "":
		return nil, fault.New(fault.NoModel, "This session has no model yet. Choose one, or set one up.")
	case name != o.modelName:
		return nil, needModel(name)
	}
	return o.model, nil
}
