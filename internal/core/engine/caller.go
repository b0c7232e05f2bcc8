package engine

import "context"

type (
	callerKey  struct{}
	sessionKey struct{}
)

// OnBehalfOf names who causes the model calls and tool runs that are made with
// the context, so that Models and tools can hold them to that person's limits.
// Within a session, a context that names nobody stands for the session's owner.
// Work that outlives its request must pass the name on.
func OnBehalfOf(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, callerKey{}, name)
}

// Caller is the name that OnBehalfOf gave, or empty.
func Caller(ctx context.Context) string {
	name, _ := ctx.Value(callerKey{}).(string)
	return name
}

func (s *Session) callerLocked(ctx context.Context) string {
	if name := Caller(ctx); name != "" {
		return name
	}
	return s.state.Owner
}

// workContextLocked is for work that a request begins in the session, and that outlives the request.
func (s *Session) workContextLocked(ctx context.Context) context.Context {
	return context.WithValue(OnBehalfOf(s.engine.ctx, s.callerLocked(ctx)), sessionKey{}, s.id)
}

// SessionOf is the id of the session whose step a context belongs to, or empty.
func SessionOf(ctx context.Context) string {
	id, _ := ctx.Value(sessionKey{}).(string)
	return id
}
