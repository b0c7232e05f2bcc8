package server

import (
	"context"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/lesson"
)

// lessonsOnly reports whether the visitor is in their own work, in a class that has lessons without free talk.
func (v visitor) lessonsOnly() bool {
	return v.grant.Access == "" && v.has(wire.SurfaceLessons) && !v.has(wire.SurfaceLab)
}

// inOwn gives use a learner's own session.
func (s *Server) inOwn(ctx context.Context, name, sessionID string, use func(*engine.Session) error) error {
	session, err := s.Engine.Open(ctx, name, sessionID)
	if err != nil {
		return err
	}
	defer session.Release()
	return use(session)
}

// needLesson keeps such a learner from going on with a session from when their class had the lab. They can still read it.
func (s *Server) needLesson(ctx context.Context, v visitor, sessionID string) error {
	return s.inOwn(ctx, v.name, sessionID, func(session *engine.Session) error {
		if !lesson.Plays(session) {
			return lesson.ErrFreeTalk
		}
		return nil
	})
}

// typingWays gives the way of writing for each place whose text a model reads.
var typingWays = map[string]string{
	"message": lesson.Message, "card": lesson.Edit, "instructions": lesson.Instructions,
	"file name": lesson.Attach, "tool": lesson.DefineTool, "result": lesson.DefineTool, "reason": lesson.DefineTool,
}

// keepToLesson is one of typedChecks.
func (s *Server) keepToLesson(ctx context.Context, t *typed) error {
	for _, one := range t.texts {
		if way, read := typingWays[one.Place]; read && t.by.lessonsOnly() {
			if err := s.allowsTyping(ctx, t.by, t.sessionID, way, *one.Text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Server) allowsTyping(ctx context.Context, v visitor, sessionID, way, text string) error {
	return s.inOwn(ctx, v.name, sessionID, func(session *engine.Session) error { return s.lessons.AllowsTyping(ctx, session, way, text) })
}
