package experiment

import (
	"context"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/store"
)

const pulseKind store.Table[int64] = "experiment.pulse"

// pulse is a document that says until when an experiment's process is known to
// be alive. The log cannot say so, since one call to a slow model takes minutes.
type pulse struct {
	store *store.Store
	id    string
}

func (p pulse) beat(ctx context.Context) error {
	return pulseKind.Put(ctx, p.store, p.id, time.Now().Add(store.LeaseTime).UnixMilli())
}

// keep beats until ctx ends. A beat that fails is made up for by the next.
func (p pulse) keep(ctx context.Context) {
	tick := time.NewTicker(store.LeaseTime / 4)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
			_ = p.beat(context.WithoutCancel(ctx))
		case <-ctx.Done():
			return
		}
	}
}

func (p pulse) stopped(ctx context.Context) bool {
	until, err := pulseKind.Get(ctx, p.store, p.id)
	return err == nil && until < time.Now().UnixMilli()
}

// remove may fail, since a pulse that stays only lapses.
func (p pulse) remove(ctx context.Context) { _ = pulseKind.Delete(ctx, p.store, p.id) }

// closeAbandoned ends an experiment whose process has died, or that was exported
// while it ran. If that cannot be saved, whoever looks next tries again.
func (l *Lab) closeAbandoned(ctx context.Context, s *engine.Session) {
	var id string
	s.Read(func(v engine.View) {
		if x := running(v.Session); x != nil {
			id = x.ID
		}
	})
	if p := (pulse{l.engine.Store, s.ID() + "/" + id}); id != "" && p.stopped(ctx) && end(ctx, s, id, errInterrupted) == nil {
		p.remove(ctx)
	}
}
