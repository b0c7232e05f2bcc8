package regression

import (
	"os"

	"glassbox/internal/core/engine"
	"glassbox/internal/server"
)

// Feature saves steps as tests. own gives Glassbox's own secrets by name, which are masked with the project's.
func Feature(own func() map[string]string) server.Feature {
	const path = "POST /api/sessions/{id}/steps/{n}/test"
	save := func(s *step, ask TestAsk) (SavedTest, error) { return s.save(ask, own) }
	return server.Feature{Name: "Tests", Routes: []server.Route{
		{Pattern: path + "/draft", Handler: onStep((*step).draft), Query: server.TakeQuery,
			Doc: "Fills in a test of a model step, with checks from its experiments. It calls no model."},
		{Pattern: path + "/try", Handler: onStep((*step).try), Query: server.TakeQuery,
			Doc: "Reads a test's check and prompt file, and judges the step's own reply. It calls no model and writes nothing."},
		{Pattern: path, Handler: onStep(save), Query: server.TakeQuery,
			Doc: "Makes the test's file and its request, with secrets masked. It writes them only for a visitor who could open a coding session, and gives `conflict` rather than replace a file."},
	}}
}

func onStep[Ask, Answer any](do func(*step, Ask) (Answer, error)) server.Handler {
	return server.JSON(func(c *server.Call, ask Ask) (none Answer, _ error) {
		ref, err := c.Take()
		if err != nil {
			return none, err
		}
		var s *step
		if c.Session.Read(func(v engine.View) { s, err = readStep(v, c.Server.Engine.Models, ref) }); err != nil {
			return none, err
		}
		if s.mayUseFiles = c.MayUseFiles(); s.project == "" {
			s.project, _ = os.Getwd() // with none, the person gives whole paths
		}
		return do(s, ask)
	})
}
