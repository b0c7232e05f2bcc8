package class

import (
	"context"
	"errors"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/store"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// ErrNoCells refuses to run code.
var ErrNoCells = fault.New(fault.Forbidden, "Running code is turned off for your class. Your teacher can turn it on.")

var errNoLongerInvited = fault.New(fault.Unauthorized, "This teacher's access has been revoked. Ask whoever runs Glassbox.")

// teachersReply limits one reply to an invited teacher, and so what the call must set aside.
const teachersReply = 16_384

// Gate stands between the engine and the providers, and is the one place where
// a class's rules meet a model call. The context's engine.Caller says whose call
// it is. The owner's pass untouched.
type Gate struct {
	Providers
	classes *Service
	lines   lines
}

// Providers are the models, and the moderation service that a class may have as its judge.
type Providers interface {
	engine.Models
	// Moderate gives the categories for which a moderation model flags a text.
	Moderate(ctx context.Context, name, text string) ([]string, error)
}

// NewGate wraps the providers.
func NewGate(s *store.Store, providers Providers) *Gate {
	return &Gate{Providers: providers, classes: New(s)}
}

func limited(name string) bool { return name != "" && name != server.Owner }

// rulesFor gives a guest the usual rate and line, with no cap: what their link opens is the owner's, and has its own budget.
// A teacher's own calls are under their allowance alone.
func (g *Gate) rulesFor(ctx context.Context, name string) (Learner, error) {
	l, err := g.classes.Learner(ctx, name)
	if l.ClassID == "" {
		l.Class.ClassRules = DefaultRules()
		l.Class.LearnerCap, l.Class.ClassCap, l.Class.Surfaces = Cap{}, Cap{}, surfaces
		l.Class.Instructions = ""
	}
	if err == nil && server.IsStaffName(name) {
		l.Class.Teacher, l.Class.CallsPerMinute, l.Class.ReplyTokens = name, 0, teachersReply
		var m member
		if m, err = memberTable.Get(ctx, g.classes.store, name); err == nil && !m.teaches() {
			err = errNoLongerInvited
		}
	}
	if err == nil && l.Class.Revoked {
		err = server.ErrRevoked
	}
	return l, err
}

// Allowed lists the models that a class may call, the usual one first.
func Allowed(ctx context.Context, c Class, models engine.Models) []string {
	if c.RecordingsOnly {
		return nil
	} else if len(c.Models) > 0 {
		return c.Models
	}
	if usual := models.Default(engine.OnBehalfOf(ctx, server.Owner)); usual != "" {
		return []string{usual}
	}
	return nil
}

// Default implements engine.Models.
func (g *Gate) Default(ctx context.Context) string {
	if name := engine.Caller(ctx); limited(name) {
		if l, err := g.classes.Learner(ctx, name); err == nil && l.Class.RecordingsOnly {
			return ""
		} else if err == nil && len(l.Class.Models) > 0 {
			return l.Class.Models[0]
		}
	}
	return g.Providers.Default(ctx)
}

// CheckModel refuses a model that a learner's class may not call. A recording calls none.
func CheckModel(ctx context.Context, l Learner, models engine.Models, name string) error {
	if l.ClassID == "" || model.IsRecording(name) {
		return nil
	}
	switch allowed := Allowed(ctx, l.Class, models); {
	case slices.Contains(allowed, name):
		return nil
	case l.Class.RecordingsOnly:
		return fault.New(fault.Forbidden, "This needs a live model, and your class uses recordings only. If this is a lesson up to level 2, start it again. Otherwise ask your teacher.")
	case len(allowed) == 0:
		return fault.New(fault.Forbidden, "Your class has no model yet. Ask your teacher to set one up.")
	default:
		return fault.New(fault.Forbidden, "Your class cannot use %.100s. Choose %s.", name, strings.Join(allowed, " or "))
	}
}

// authorize reads the rules as they are now.
func (g *Gate) authorize(ctx context.Context, caller, modelName string) (Learner, error) {
	l, err := g.rulesFor(ctx, caller)
	if err == nil {
		err = CheckModel(ctx, l, g.Providers, modelName)
	}
	return l, err
}

// Resolve implements engine.Models. The model stays the caller's, whatever context it is later called with.
func (g *Gate) Resolve(ctx context.Context, name string) (model.Model, error) {
	caller := engine.Caller(ctx)
	if !limited(caller) {
		return g.Providers.Resolve(ctx, name)
	}
	l, err := g.authorize(ctx, caller, name)
	if err != nil {
		return nil, err
	}
	m, err := g.Providers.Resolve(ctx, name)
	if err != nil {
		return nil, forLearner(err)
	}
	return &metered{Model: m, gate: g, name: name, caller: caller, replyTokens: l.Class.ReplyTokens, instructions: l.Class.Instructions}, nil
}

// forLearner rewords the failures that name a key, an address or a setting, which a learner should not see and could not mend.
func forLearner(err error) error {
	f, ok := errors.AsType[*fault.Error](err)
	if ok && slices.Contains([]fault.Code{fault.NoModel, fault.ModelNotReady, fault.ProviderAuth, fault.ProviderUnreachable, fault.QuotaExhausted}, f.Code) {
		return fault.New(f.Code, "The model cannot be reached just now. Your work is safe. Try again soon, or tell your teacher.").Because(err)
	}
	return err
}

// RunsCode wraps a tool that runs code, so that a class without code cells cannot have the model run it for them.
func (g *Gate) RunsCode(t tool.Tool) tool.Tool { return codeTool{t, g} }

type codeTool struct {
	tool.Tool
	gate *Gate
}

func (t codeTool) Refusal(ctx context.Context) error {
	if caller := engine.Caller(ctx); limited(caller) {
		if l, err := t.gate.rulesFor(ctx, caller); err != nil {
			return fault.From(err)
		} else if !l.Class.Has(wire.SurfaceCells) {
			return ErrNoCells
		}
	}
	return nil
}

func (t codeTool) Run(ctx context.Context, call tool.Call) (string, error) {
	if err := t.Refusal(ctx); err != nil {
		return "", err
	}
	return t.Tool.Run(ctx, call)
}
