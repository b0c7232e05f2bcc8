package coder

import (
	"context"
	"strconv"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Feature gives Glassbox coding sessions, with their commands and routes.
func (c *Coder) Feature() server.Feature {
	return server.Feature{
		Name: "Coding sessions",
		Extension: engine.Extension{
			Kinds: map[session.Kind]engine.Kind{session.Coding: {
				Start: c.runtime, FixedTools: true, Followed: true,
				Deleted: func(ctx context.Context, ids []string) { Sweep(ctx, c.Config, c.Engine, server.Owner, ids...) },
			}},
			Events: []func() session.Body{session.New[TermsChanged], session.New[BoundsChanged], session.New[WorkspaceMoved]},
			Commands: []engine.Handler{
				engine.Handle(wire.OwnerAlone, send),
				handle((*agent).plan), handle((*agent).waive), handle((*agent).reveal), handle((*agent).undo), handle((*agent).redo), handle((*agent).compact),
				handle((*agent).runTyped),
			},
		},
		Routes: []server.Route{
			{Pattern: "GET /api/sessions/{id}/changes", Who: wire.OwnerAlone, Handler: server.Answer(c.getChanges),
				Doc: "What the agent has done to a coding session's files, as they stand now."},
			{Pattern: "GET /api/sessions/{id}/servers", Who: wire.OwnerAlone, Handler: server.Answer(c.getServers),
				Doc: "Where a browser on Glassbox's computer reaches the servers of the agent's background jobs."},
			{Pattern: "GET /api/sessions/{id}/undo", Who: wire.OwnerAlone, Handler: server.Answer(c.getUndo), Query: server.Query{"fromStep": "as in agent:undo"},
				Doc: "What agent:undo would do. It changes nothing."},
		},
	}
}

func (c *Coder) getChanges(call *server.Call) (Changes, error) {
	if !c.Enabled {
		return Changes{}, server.ErrNoSignIn
	}
	changes, err := c.Changes(call.Context(), call.Session)
	if err != nil {
		err = fault.New(fault.UnreadableFile, "The workspace could not be compared: %v", err).Because(err)
	}
	return changes, err
}

func (c *Coder) getUndo(call *server.Call) (Changes, error) {
	if !c.Enabled {
		return Changes{}, server.ErrNoSignIn
	}
	var fromStep *int
	if call.URL.Query().Has("fromStep") {
		n, err := strconv.Atoi(call.Query("fromStep"))
		if err != nil {
			return Changes{}, fault.New(fault.BadRequest, "fromStep must be the number of the last step to keep.")
		}
		fromStep = &n
	}
	return c.PreviewUndo(call.Context(), call.Session, fromStep)
}
