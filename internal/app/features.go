package app

import (
	"glassbox/internal/core/engine"
	"glassbox/internal/feature/trace"
	"glassbox/internal/server"
)

// features is the one list of them.
func (a *App) features() []server.Feature {
	return []server.Feature{
		a.cells.Feature(a.gate.RunsCode(a.cells.RunCode())),
		a.Coder.Feature(),
		trace.Feature(),
	}
}

// Describe gives the server's own routes and every feature, for generators and tests to read. Their handlers cannot be run.
func Describe() []server.Feature {
	return append(server.Core(), (&App{Engine: new(engine.Engine)}).features()...)
}
