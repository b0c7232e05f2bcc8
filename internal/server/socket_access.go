package server

import (
	"context"
	"slices"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/lesson"
)

// recheckEvery is how soon a link that another server revoked stops showing a session.
const recheckEvery = 2 * time.Second

// commandAudiences says who may send each command. One that is not here is for the session's own owner, as labUsers.
var commandAudiences = map[wire.CommandType]audience{
	wire.SessionJoin: watchers, wire.SessionRename: lessonUsers,

	wire.MessageSend: partners, wire.StepExecute: partners, wire.StepRetry: partners, wire.StepCancel: partners, wire.StepPause: partners,
	wire.TakeSelect: partners, wire.ToolAnswer: partners, wire.ContextUpdate: partners, wire.InstructionsUpdate: partners,
	wire.SettingsUpdate: partners, wire.CardEdit: partners, wire.CardSummarize: partners,
	wire.CellRun: partners, wire.CellOpen: partners, wire.CellExplain: partners,
	wire.BranchCreate: partners, wire.BranchSwitch: partners, wire.SnapshotCreate: partners, wire.SnapshotRestore: partners,

	wire.AgentPlan: ownerAlone, wire.AgentWaive: ownerAlone, wire.AgentReveal: ownerAlone,
	wire.AgentUndo: ownerAlone, wire.AgentRedo: ownerAlone, wire.ContextCompact: ownerAlone,
}

var errHostOnly = fault.New(fault.Forbidden, "Only the owner of this session can do that.")

// admit checks each command afresh, so that a revoked link or a changed rule holds on sockets that are already open.
func (c *socket) admit(ctx context.Context, cmd wire.Command) (visitor, error) {
	who, listed := commandAudiences[cmd.Type]
	if !listed {
		who = labUsers
	}
	sessionID, enters := cmd.SessionID, cmd.Type == wire.SessionJoin || cmd.Type == wire.SessionCreate
	switch {
	case cmd.Type == wire.SessionJoin && sessionID == "":
		return visitor{}, fault.New(fault.BadRequest, `This command needs the field "sessionId".`)
	case !enters && c.session == nil:
		return visitor{}, fault.New(fault.NoSession, "Send session:create or session:join first.")
	case !enters:
		sessionID = c.session.ID()
	}
	v, err := c.server.admit(c.request.WithContext(ctx), who, sessionID)
	switch {
	case err != nil || enters:
		return v, err
	case c.guestOf != "" && (v.grant.Access == "" || cmd.SelectedModel != nil || cmd.Budget != nil):
		return v, errHostOnly
	case v.lessonsOnly() && len(cmd.CustomTools) > 0: // a model reads a tool's name and schema too
		if err := c.server.allowsTyping(ctx, v, sessionID, lesson.DefineTool, ""); err != nil {
			return v, err
		}
	}
	return v, c.server.checkClassRules(ctx, v, cmd)
}

func (s *Server) checkClassRules(ctx context.Context, v visitor, cmd wire.Command) error {
	if cmd.Type == wire.SettingsUpdate && cmd.SelectedModel != nil {
		return class.CheckModel(ctx, v.Learner, s.Engine.Models, *cmd.SelectedModel)
	}
	if !slices.Contains([]wire.CommandType{wire.CellRun, wire.CellOpen, wire.CellExplain}, cmd.Type) || v.payer() == Owner {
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
