package server

import (
	"context"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

var errHostOnly = fault.New(fault.Forbidden, "Only the owner of this session can do that.")

// admit checks each command afresh, so that a revoked link or a changed rule holds on sockets that are already open.
func (c *socket) admit(ctx context.Context, cmd wire.Command, who wire.Audience) (*Call, error) {
	sessionID, enters := "", true
	switch cmd := cmd.(type) {
	case *wire.SessionCreate:
	case *wire.SessionJoin:
		if sessionID = cmd.SessionID; sessionID == "" {
			return nil, fault.Missing("sessionId")
		}
	default:
		if c.session == nil {
			return nil, fault.New(fault.NoSession, "Send session:create or session:join first.")
		}
		sessionID, enters = c.session.ID(), false
	}
	settings, ok := cmd.(*engine.SettingsUpdate)
	if !ok {
		settings = &engine.SettingsUpdate{}
	}
	r := c.request.WithContext(ctx)
	v, err := c.server.admit(r, who, sessionID)
	call := &Call{Request: r, Server: c.server, Visitor: v, Session: c.session}
	switch {
	case err != nil || enters:
		return call, err
	case c.grant.Access != "" && (v.Grant.Access == "" || settings.SelectedModel != nil || settings.Budget != nil):
		return nil, errHostOnly
	}
	return call, c.server.Classes.CheckCommand(call, cmd)
}

// noteGrant tells a visitor who came into the session by a link. Their socket closes once that link no longer lets them in.
func (c *socket) noteGrant(v Visitor, host string) {
	grant := v.Grant
	c.server.mu.Lock()
	c.grant = grant
	c.server.mu.Unlock()
	if grant.Access == "" {
		c.out.Send(ownSession{})
	} else {
		c.out.Send(wire.SessionShared{Access: string(grant.Access), Host: host, You: v.writer(), AsTeacher: grant.Class != ""})
	}
}
