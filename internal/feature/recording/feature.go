package recording

import (
	"cmp"
	"context"
	"os"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

const (
	// recoverEvery is how often a server looks for the spool of a recorder that was killed.
	recoverEvery = 2 * time.Second
	// mostOpened is how many of the latest linked sessions are asked whether they are held.
	mostOpened = 50
)

// Feature gives Glassbox recordings, whose spools are in dataDir.
func Feature(e *engine.Engine, dataDir string) server.Feature {
	return server.Feature{
		Name: "Recordings",
		Extension: engine.Extension{
			// An edited reply runs commands through the agent, so a recording is not Harmless.
			Kinds: map[session.Kind]engine.Kind{session.Recording: {
				Start:      func(*engine.Session, *session.Session) engine.Runtime { return engine.Runtime{Hooks: e.Hooks} },
				FixedTools: true, Followed: true, Held: release,
				Deleted: func(_ context.Context, ids []string) { _ = os.RemoveAll(SpoolOf(dataDir, ids[0])) }, // else Recover removes it
			}},
			Commands: []engine.Handler{engine.Handle(wire.OwnerAlone, setHold), engine.Handle(wire.OwnerAlone, withdraw)},
			Events: []func() session.Body{
				session.New[CallArrived], session.New[Replied], session.New[HoldSet], session.New[CallHeld], session.New[CallReleased], session.New[ProblemNoted],
			},
		},
		Routes: []server.Route{{Pattern: "GET /api/sessions/{id}/recording", Handler: server.Answer(getRecording),
			Doc: "What is held in a recording, the changes that stand, and its linked sessions."}},
		Run: func(ctx context.Context) {
			for {
				select {
				case <-time.After(recoverEvery):
					Recover(ctx, e, dataDir, server.Owner)
				case <-ctx.Done():
					return
				}
			}
		},
	}
}

func release(s *session.Session) session.Body {
	if stateOf(s).held == nil {
		return nil
	}
	return &CallReleased{}
}

func getRecording(c *server.Call) (Recording, error) {
	return Describe(c.Context(), c.Server.Engine, c.Session)
}

// Describe says how a recording stands. It lets go a call that a recorder held when it was killed.
func Describe(ctx context.Context, e *engine.Engine, s *engine.Session) (view Recording, err error) {
	view = Recording{Changes: []StandingChange{}, Linked: []LinkedSession{}}
	var owner string
	var own *Hold
	s.Read(func(v engine.View) {
		var changes []change
		if changes, err = changesOf(v); v.Session.Kind != session.Recording {
			err = fault.New(fault.NotFound, "This session is no recording.")
		}
		for _, c := range changes {
			view.Changes = append(view.Changes, c.StandingChange)
		}
		owner, own, view.MainID, view.Held = v.Session.Owner, stateOf(v.Session).hold, cmp.Or(v.Session.ParentID, s.ID()), stateOf(v.Session).held
	})
	if err != nil {
		return view, err
	}
	main, err := e.Open(ctx, owner, view.MainID)
	if err != nil {
		return view, err
	}
	defer main.Release()
	main.Read(func(v engine.View) {
		view.Hold, view.Problems = *cmp.Or(own, stateOf(v.Session).hold, &Hold{}), append([]string{}, stateOf(v.Session).problems...)
	})
	if view.Live = !main.Abandoned(ctx, leaseName); !view.Live && view.Held != nil {
		view.Held = nil
		_ = s.Record(ctx, engine.When{DuringStep: true}, func(engine.View) (engine.Effect, error) { return engine.Events(&CallReleased{}) }) // else the next look tries again
	}
	linked, err := linkedTo(ctx, e, owner, view.MainID)
	for i, row := range linked {
		one := LinkedSession{SessionID: row.SessionID, Title: row.Title, Steps: row.Steps}
		if view.Live && i >= len(linked)-mostOpened {
			if other, err := e.Open(ctx, owner, row.SessionID); err == nil { // else it was just deleted
				other.Read(func(v engine.View) { one.Held = stateOf(v.Session).held != nil })
				other.Release()
			}
		}
		view.Linked = append(view.Linked, one)
	}
	return view, err
}
