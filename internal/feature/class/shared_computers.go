package class

import (
	"context"
	"time"

	"glassbox/internal/base/fault"
)

// sharedIdle is how long a sign-in on a shared computer outlasts its last request.
const sharedIdle = 30 * time.Minute

// EndLesson ends every sign-in to a class whose computers are shared.
func (s *Service) EndLesson(ctx context.Context, id string) (Class, error) {
	return s.update(ctx, id, func(c *Class) error {
		if !c.SharedComputers {
			return fault.New(fault.Conflict, "Learners in this class stay signed in from one lesson to the next. Change its rules to say that the computers are shared.")
		}
		c.LessonEndedAt = time.Now().UnixMilli()
		return nil
	})
}

// HasEnded reports whether a sign-in has ended with its lesson. The times are in Unix milliseconds.
func (c Class) HasEnded(startedAt, usedAt int64) bool {
	return startedAt < c.LessonEndedAt || c.SharedComputers && time.Since(time.UnixMilli(max(usedAt, c.SharedSince))) > sharedIdle
}
