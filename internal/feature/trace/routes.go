package trace

import (
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Feature serves traces, and starts the analyser.
func Feature() server.Feature {
	return server.Feature{Name: "Traces", Routes: []server.Route{
		{Pattern: "GET /api/sessions/{id}/trace", Who: wire.Watchers, Handler: server.Answer(getTrace), Query: server.BranchQuery,
			Doc: "The session's trace."},
		{Pattern: "POST /api/analyses", Who: wire.LabUsers, Handler: server.JSON(startAnalysis),
			Doc: "Makes the session of an analyser, which has not yet called a model."},
	}}
}

func getTrace(c *server.Call) (Timeline, error) { return Of(c.Session, c.Query("branch")) }

func startAnalysis(c *server.Call, body Analysis) (ref wire.SessionRef, err error) {
	if len(body.SessionIDs) > MostSessions {
		return ref, fault.New(fault.TooLarge, "The analyser reads at most %d sessions at a time.", MostSessions)
	}
	var sessions []*engine.Session
	for _, id := range slices.Compact(body.SessionIDs) {
		session, err := c.Open(id)
		if err != nil {
			return ref, err
		}
		defer session.Release()
		sessions = append(sessions, session)
	}
	analyser, err := Brief(c.Context(), c.Server.Engine, sessions)
	if err != nil {
		return ref, err
	}
	defer analyser.Release()
	return wire.SessionRef{SessionID: analyser.ID()}, nil
}
