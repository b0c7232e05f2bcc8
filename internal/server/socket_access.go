package server

import (
	"context"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
)

// recheckEvery is how soon a link that another server revoked stops showing a session.
const recheckEvery = 2 * time.Second

var errHostOnly = fault.New(fault.Forbidden, "Only the owner of this session can do that.")

// admit checks each command afresh, so that a revoked link or a changed rule holds on sockets that are already open.
func (c *socket) admit(ctx context.Context, cmd wire.Command, who audience) (visitor, error) {
	sessionID, enters := "", true
	switch cmd := cmd.(type) {
	case *wire.SessionCreate:
	case *wire.SessionJoin:
		if sessionID = cmd.SessionID; sessionID == "" {
			return visitor{}, fault.Missing("sessionId")
		}
	default:
		if c.session == nil {
			return visitor{}, fault.New(fault.NoSession, "Send session:create or session:join first.")
		}
		sessionID, enters = c.session.ID(), false
	}
	settings, ok := cmd.(*engine.SettingsUpdate)
	if !ok {
		settings = &engine.SettingsUpdate{}
	}
	v, err := c.server.admit(c.request.WithContext(ctx), who, sessionID)
	switch {
	case err != nil || enters:
		return v, err
	case c.guestOf != "" && (v.grant.Access == "" || settings.SelectedModel != nil || settings.Budget != nil):
		return v, errHostOnly
	case v.lessonsOnly() && len(settings.CustomTools) > 0: // a model reads a tool's name and schema too
		if err := c.server.allowsTyping(ctx, v, sessionID, lesson.DefineTool, ""); err != nil {
			return v, err
		}
	}
	return v, c.server.checkClassRules(ctx, v, cmd)
}

func (s *Server) checkClassRules(ctx context.Context, v visitor, cmd wire.Command) error {
	if cmd, ok := cmd.(*engine.SettingsUpdate); ok && cmd.SelectedModel != nil {
		return class.CheckModel(ctx, v.Learner, s.Engine.Models, *cmd.SelectedModel)
	}
	if !strings.HasPrefix(cmd.CommandType(), "cell:") || v.payer() == Owner {
		return nil
	}
	payer, err := s.classes.Learner(ctx, v.payer())
	if err == nil && payer.ClassID != "" && !payer.Class.Has(wire.SurfaceCells) {
		return class.ErrNoCells
	}
	return err
}

// follow notes whether the visitor came into the session by a link. If so, it
// tells them, and closes the socket once that link no longer lets them in.
func (c *socket) follow(ctx context.Context, v visitor) {
	c.server.mu.Lock()
	c.guestOf = v.grant.SessionID
	c.server.mu.Unlock()
	if v.grant.Access == "" {
		c.out.Send(ownSession{})
		return
	}
	c.out.Send(wire.SessionShared{Access: string(v.grant.Access)})
	ctx, c.unfollow = context.WithCancel(ctx)
	go func() {
		tick := time.NewTicker(recheckEvery)
		defer tick.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-tick.C:
			}
			now, err := c.server.admit(c.request.WithContext(ctx), watchers, v.grant.SessionID)
			if ctx.Err() == nil && (err != nil || now.grant != v.grant) {
				c.out.close()
				return
			}
		}
	}()
}
