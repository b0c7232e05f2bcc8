package class

import (
	"context"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/safety/harm"
)

var errWithheld = fault.New(fault.ReplyWithheld, "The reply was held back, because it may not be suitable. That is not your fault, and your teacher can read it. Try again, or talk to your teacher.")

// screenReply passes a reply on as it streams, up to the word with which the screen first finds
// something. From there it waits for the whole reply, since the rest may make the words harmless.
// With a judge it waits from the start. A flagged reply goes to the teacher alone.
func (g *Gate) screenReply(ctx context.Context, l Learner, modelName string, emit func(model.Delta),
	stream func(func(model.Delta)) (model.Reply, error),
) (model.Reply, error) {
	var held []model.Delta
	release := func() {
		for _, d := range held {
			emit(d)
		}
		held = held[:0]
	}
	var written harm.Stream
	waits := l.Class.Judge != ""
	reply, err := stream(func(d model.Delta) {
		if d.Kind == model.DeltaRetry {
			emit(d)
			return
		}
		// A raw event comes before the words in it, so it waits for them, or for the next.
		if d.Kind == model.DeltaRaw && !waits {
			release()
		}
		if held = append(held, d); d.Kind != model.DeltaRaw && !waits {
			if waits = written.Add(d.Text); !waits {
				release()
			}
		}
	})

	var words []string
	for _, part := range reply.Parts {
		words = append(words, part.Text)
	}
	text, place := strings.Join(words, "\n\n"), Place{Name: "A reply from " + modelName, SessionID: engine.SessionOf(ctx), Draft: true, reply: true}
	found, untold := g.Screen(ctx, l, place, text)
	if len(found) == 0 {
		found, untold = g.Judge(ctx, l, place, text, text)
	}
	if len(found) > 0 {
		return model.Reply{Usage: reply.Usage, FinishReason: reply.FinishReason}, errWithheld.Because(untold)
	}
	release()
	return reply, err
}
