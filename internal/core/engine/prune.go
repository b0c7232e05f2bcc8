package engine

import "time"

const pruneEvery = time.Hour

// prune removes old raw stream events, now and then for as long as the engine runs.
func (e *Engine) prune() {
	for e.KeepRaw > 0 && e.ctx.Err() == nil {
		if err := e.Store.PruneRaw(e.ctx, time.Now().Add(-e.KeepRaw)); err != nil && e.ctx.Err() == nil {
			e.Log.Warn("old raw events not removed", "error", err)
		}
		select {
		case <-time.After(pruneEvery):
		case <-e.ctx.Done():
		}
	}
}
