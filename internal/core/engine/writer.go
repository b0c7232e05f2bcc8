package engine

import (
	"context"

	"glassbox/internal/core/session"
)

type writerKey struct{}

// WrittenBy names, for the cards that they write, someone who works in a session that is not theirs.
func WrittenBy(ctx context.Context, writer string) context.Context {
	return context.WithValue(ctx, writerKey{}, writer)
}

// Signed gives the metadata of a card whose words are those of whoever asked.
func Signed(ctx context.Context, meta session.Metadata) session.Metadata {
	meta.Writer, _ = ctx.Value(writerKey{}).(string)
	return meta
}
