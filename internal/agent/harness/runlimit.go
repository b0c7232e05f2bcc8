// Package harness holds the rules around a step, one a file. Each is an engine.Hook.
package harness

import (
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
)

// RunLimit pauses a model that keeps asking for tools while nobody has to press Continue.
type RunLimit struct {
	engine.NoHook
	Steps int
}

// BeforeStep implements engine.Hook.
func (r RunLimit) BeforeStep(v engine.View, _ engine.NextStep) error {
	if v.Unattended < r.Steps {
		return nil
	}
	return fault.New(fault.LimitReached, "Paused after %d steps in a row, in case the model is going round in circles. Look at what it did, then Continue to go on.", r.Steps)
}
