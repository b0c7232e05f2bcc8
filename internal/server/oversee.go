package server

import (
	"cmp"
	"context"
)

// Oversees reports whether they may read the sessions that are filed under a class. One under none is private, even from the owner.
func (v Visitor) Oversees(classID string) bool { return classID != "" && v.Teaches(classID) }

// grantIn gives what a visitor's links allow in someone else's session. A teacher of its class needs none to watch.
func (s *Server) grantIn(ctx context.Context, v Visitor, sessionID string) (Grant, error) {
	link, err := s.sharing.Grant(ctx, v.Name, sessionID)
	if err != nil || !v.IsTeacher() {
		return link, err
	}
	filed, err := s.Store.Filing(ctx, sessionID)
	if err != nil || !v.Oversees(filed.Class) {
		return link, err
	}
	return Grant{SessionID: sessionID, Host: filed.Owner, Access: cmp.Or(link.Access, Watch), Class: filed.Class}, nil
}
