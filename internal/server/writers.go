package server

import (
	"context"
	"strings"

	"glassbox/internal/core/engine"
)

// writer is what others in a shared session know them by.
func (v Visitor) writer() string {
	switch {
	case v.IsOwner():
		return "Owner"
	case v.IsStaff():
		return v.Staff.Title
	case v.InClass():
		return v.Label
	}
	return "Guest " + strings.ToUpper(v.Mark()[:4])
}

// acting says whose limits hold for what is done with the context and, in someone else's session, who signs it.
func (v Visitor) acting(ctx context.Context) context.Context {
	if v.Grant.Access != "" {
		ctx = engine.WrittenBy(ctx, v.writer())
	}
	return engine.OnBehalfOf(ctx, v.Payer())
}

// hostOf is writer for the owner of the session that a grant opens.
func (s *Server) hostOf(ctx context.Context, g Grant) (_ string, err error) {
	host := Visitor{Name: g.Host}
	if IsStaffName(g.Host) {
		host.Staff, err = s.Classes.Staff(ctx, g.Host)
	} else if !host.IsOwner() {
		host.Learner, err = s.Classes.Identify(ctx, g.Host)
	}
	return host.writer(), err
}
