package regression

import (
	"maps"
	"os"

	"glassbox/internal/core/engine"
	"glassbox/internal/server"
)

// Feature saves steps as tests. own gives Glassbox's own secrets by name, which are masked with the project's.
func Feature(own func() map[string]string) server.Feature {
	const path = "/api/sessions/{id}/steps/{n}/test"
	save := func(s *step, ask TestAsk) (SavedTest, error) { return s.save(ask, own) }
	query := maps.Clone(server.TakeQuery)
	query["experiment"] = "the step's experiment whose check comes first; for a fix, the test keeps the fixed request"
	return server.Feature{Name: "Tests", Routes: []server.Route{
		{Pattern: "GET " + path + "/draft", Handler: server.Answer(getDraft), Query: query,
			Doc: "Fills in a test of a model step, with checks from its experiments. It calls no model."},
		{Pattern: "POST " + path + "/try", Handler: onStep((*step).try), Query: query,
			Doc: "Reads a test's check and prompt file, and judges the step's own reply. It calls no model and writes nothing."},
		{Pattern: "POST " + path, Handler: onStep(save), Query: query,
			Doc: "Makes the test's file and its request, with secrets masked. It writes them only for a visitor who could open a coding session, and gives `conflict` rather than replace a file."},
	}}
}

func stepOf(c *server.Call) (s *step, err error) {
	ref, err := c.Take()
	if err != nil {
		return nil, err
	}
	if c.Session.Read(func(v engine.View) { s, err = readStep(v, c.Server.Engine.Models, ref, c.Query("experiment")) }); err != nil {
		return nil, err
	}
	if s.mayUseFiles = c.MayUseFiles(); s.project == "" {
		s.project, _ = os.Getwd() // with none, the person gives whole paths
	}
	return s, nil
}

func getDraft(c *server.Call) (TestDraft, error) {
	s, err := stepOf(c)
	if err != nil {
		return TestDraft{}, err
	}
	return s.draft(), nil
}

func onStep[Answer any](do func(*step, TestAsk) (Answer, error)) server.Handler {
	return server.JSON(func(c *server.Call, ask TestAsk) (none Answer, _ error) {
		s, err := stepOf(c)
		if err != nil {
			return none, err
		}
		return do(s, ask)
	})
}
