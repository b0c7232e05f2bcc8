package app

import (
	"glassbox/internal/base/config"
	"glassbox/internal/core/engine"
	"glassbox/internal/feature/assessment"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/desk"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/export"
	"glassbox/internal/feature/importer"
	"glassbox/internal/feature/importer/finder"
	"glassbox/internal/feature/lesson"
	"glassbox/internal/feature/library"
	"glassbox/internal/feature/recording"
	"glassbox/internal/feature/regression"
	"glassbox/internal/feature/research"
	"glassbox/internal/feature/roster"
	"glassbox/internal/feature/share"
	"glassbox/internal/feature/trace"
	"glassbox/internal/feature/unit"
	"glassbox/internal/llm/recorded"
	"glassbox/internal/server"
)

// features is the one list of them.
func (a *App) features() []server.Feature {
	lessons := lesson.New(a.Engine)
	lessons.Experiments = experiment.New(a.Engine)
	lessons.Tapes = recorded.For
	a.cells.Exercises = lessons.Exercise
	school := class.NewSchool(a.Engine, a.gate, lessons)
	checks := assessment.Service{Store: a.Engine.Store, Lessons: lessons}
	records := research.New(a.Engine, school)
	return []server.Feature{
		a.cells.Feature(a.gate.RunsCode(a.cells.RunCode())),
		a.Coder.Feature(),
		lessons.Experiments.Feature(),
		recording.Feature(a.Engine, a.Config.DataDir),
		regression.Feature(a.Config.Secrets),
		trace.Feature(),
		importer.Feature(),
		finder.Finder(a.Config.AgentHomes).Feature(),
		export.Feature(),
		library.Service{Engine: a.Engine}.Feature(),
		lessons.Feature(),
		checks.Feature(),
		school.Feature(),
		school.StaffFeature(),
		roster.Feature(school.Service, lessons, records),
		desk.Feature(school, lessons, records),
		records.Feature(),
		unit.Feature(a.Engine.Store, school, lessons, checks, records),
		share.Feature(),
	}
}

// Describe gives the server's own routes and every feature, for generators and tests to read. Their handlers cannot be run.
func Describe() []server.Feature {
	return append(server.Core(), (&App{Config: new(config.Config), Engine: new(engine.Engine)}).features()...)
}
