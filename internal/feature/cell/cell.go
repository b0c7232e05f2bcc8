// Package cell is the code cells: programs that a learner runs and traces inside a session, and asks a model about.
package cell

import (
	"glassbox/internal/core/engine"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/server"
)

// Cells serves the cells of one engine.
type Cells struct {
	Runner *runner.Runner
	// Exercises is nil where there are no lessons.
	Exercises Exercises
}

// New starts no process until a cell is run. Close its Runner.
func New() Cells { return Cells{Runner: runner.NewRunner()} }

// Feature gives Glassbox the cells' commands and routes, and the tools that are given, such as RunCode under a class's rules.
func (f Cells) Feature(tools ...tool.Tool) server.Feature {
	return server.Feature{
		Name: "Code cells",
		Extension: engine.Extension{
			Commands: []engine.Handler{
				engine.Handle(wire.Partners, f.run),
				engine.Handle(wire.Partners, f.open),
				engine.Handle(wire.Partners, explain),
				engine.Handle(wire.Partners, f.sendMessage),
			},
			Tools:     tools,
			ReadReply: readReply, Announce: announce, Messages: []wire.Message{CellResult{}}, CheckImport: checkImport,
		},
		Routes: []server.Route{
			{Pattern: "GET /api/cells/languages", Who: wire.LabOrGuests, Doc: "Which languages cells can run on this machine, and why another cannot.",
				Handler: server.Answer(func(*server.Call) (CellLanguages, error) { return CellLanguages{f.Runner.Languages()}, nil })},
			{Pattern: "GET /api/sessions/{id}/runs/{run}", Who: wire.Watchers, Doc: "All of a run, with its trace, on whichever branch it was made.",
				Handler: server.Answer(func(c *server.Call) (RunDetails, error) { return Details(c.Session, c.PathValue("run")) })},
			{Pattern: "GET /api/sessions/{id}/signals", Who: wire.Watchers, Doc: "The evidence of learning in a session's runs. Code works it out, and no reply can write it.",
				Handler: server.Answer(func(c *server.Call) (CellSignals, error) { return Signals(c.Session), nil })},
		},
	}
}
