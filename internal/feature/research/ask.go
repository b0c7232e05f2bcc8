package research

import (
	"context"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/feature/research/guide"
	"glassbox/internal/safety/redact"
)

// replyRoom is more than the longest reply that passes the check, in bytes.
const replyRoom = 8 << 10

// checkPass refuses a pass that the record is not ready for.
func (w *work) checkPass(pass, message string) error {
	switch pass {
	case guide.Second:
		return w.gate(api.StateSecondPass)
	case guide.First, guide.Chat:
		if err := w.gate(api.StateFirstPass); err != nil || pass == guide.First || filled(message) {
			return err
		}
		return fault.New(fault.BadRequest, `Write a "message" for the guide.`)
	}
	return fault.New(fault.BadRequest, `"pass" must be "first", "second" or "chat".`)
}

// Ask has the guide answer, and stores the reply once it has been checked.
// Whatever can be refused without a model is refused before the first progress.
func (s *Service) Ask(ctx context.Context, a Actor, ask api.GuideAsk, progress guide.Progress) (reply api.GuideReply, err error) {
	c := &call{Service: s, actor: a, ask: ask, corrections: corrections{hide: ask.Hide, keep: ask.Keep}}
	r, err := s.load(ctx, a, ask.SessionID)
	if err != nil {
		return reply, err
	}
	for _, err := range []error{s.checkOpen(ctx, a, r), r.checkPass(ask.Pass, ask.Message), c.check(), r.checkSize(len(encode(ask.Message)) + replyRoom)} {
		if err != nil {
			return reply, err
		}
	}
	m, err := s.findModel(ctx, a, progress)
	if err != nil {
		return reply, err
	}
	leave, err := s.asks.Wait(ctx, ask.SessionID)
	if err != nil {
		return reply, err
	}
	defer leave()

	task, err := c.begin(ctx)
	if err != nil {
		return reply, err
	}
	reply, err = guide.Run(ctx, m, task, guide.Hooks{Progress: progress, Redact: c.found.reply, Note: c.note})
	if err != nil {
		return api.GuideReply{}, forLearner(a, err)
	}
	if r, err = c.finish(ctx, reply.Reply); err != nil {
		return api.GuideReply{}, err
	}
	reply.Removed, reply.Record = c.found.in("message"), new(s.show(ctx, a, r))
	return reply, nil
}

// call is one use of the guide on one record.
type call struct {
	*Service
	corrections
	actor Actor
	ask   api.GuideAsk

	// begin sets these. The message is then the redacted one.
	message string
	found   *findings
	task    guide.Task
	began   *record
	askedAt time.Time
	// last is the number of the latest request that was stored.
	last int
}

func (c *call) begin(ctx context.Context) (_ guide.Task, err error) {
	c.askedAt = time.Now()
	c.began, err = c.update(ctx, c.actor, c.ask.SessionID, c.load, func(r *record) (err error) {
		c.message = c.ask.Message
		if c.found, err = c.scrub(ctx, c.actor, r, new(r.clone()), c.corrections, prose("message", &c.message)); err != nil {
			return err
		}
		return r.checkPass(c.ask.Pass, c.message)
	})
	if err == nil {
		c.task = guide.ForPass(c.began.view(Actor{}), c.ask.Pass, c.message)
		err = c.sweepOthers(ctx, c.began, c.found, c.corrections)
	}
	return c.task, err
}

// resume changes the record only if the call still stands: the record is the
// same one and still ready, and nothing has been hidden since the guide's task was written.
func (c *call) resume(ctx context.Context, change func(*record)) (*record, error) {
	return c.update(ctx, c.actor, c.ask.SessionID, c.load, func(r *record) error {
		if !r.CreatedAt.Equal(c.began.CreatedAt) {
			return errNoRecord
		}
		stale := c.last == 0 && r.Purges != c.began.Purges
		if c.last > 0 {
			stored, err := c.requests(ctx, r, c.last)
			if err != nil {
				return err
			}
			stale = len(stored) == 0 || stored[0].Erased
		}
		if stale {
			return fault.New(fault.Conflict, "Something private was removed while the guide was working, so its reply was dropped. Ask again.")
		}
		change(r)
		return r.checkPass(c.ask.Pass, c.message)
	})
}

// note stores a request before it is sent, and again with what became of it.
func (c *call) note(ctx context.Context, q *api.GuideRequest) error {
	isNew := q.Number == 0
	_, err := c.resume(ctx, func(r *record) {
		if isNew {
			r.Requests++
			q.Number, q.CreatedAt = r.Requests, wire.Timestamp(time.Now())
		}
		r.putRequest(request{GuideRequest: *q, Quoted: c.task.Quoted})
	})
	c.last = q.Number
	return err
}

func (c *call) finish(ctx context.Context, reply string) (*record, error) {
	return c.resume(ctx, func(r *record) {
		r.SavedAt = time.Now()
		if filled(c.message) {
			r.ChatTurns = append(r.ChatTurns, api.ChatTurn{Role: student, Text: c.message, CreatedAt: wire.Text(wire.Timestamp(c.askedAt))})
		}
		switch c.ask.Pass {
		case guide.First:
			r.replacePass(guide.First, &r.Passes.First, reply)
		case guide.Second:
			r.replacePass(guide.Second, &r.Passes.Second, reply)
		default:
			r.ChatTurns = append(r.ChatTurns, api.ChatTurn{Role: agent, Text: reply, CreatedAt: wire.Text(wire.Timestamp(r.SavedAt))})
		}
		// A save during the call drops a kept name that stood in the message alone.
		r.Kept = foundIn(append(r.sharedFields(), r.noteField()), append(r.Kept, c.began.Kept...))
	})
}

// replacePass keeps the plan that it replaces.
func (w *work) replacePass(pass string, plan *string, reply string) {
	if *plan != "" && *plan != reply {
		w.EarlierPasses = append(w.EarlierPasses, api.EarlierPass{Pass: pass, Text: *plan, ReplacedAt: wire.Timestamp(time.Now())})
	}
	*plan = reply
}

// reply redacts what a model wrote.
func (f *findings) reply(text string) string {
	text, _ = f.Later(redact.Field{Text: text, CuesOnly: true})
	return text
}

// findModel reports progress once there is a model to wait for.
func (s *Service) findModel(ctx context.Context, a Actor, progress guide.Progress) (model.Model, error) {
	name := s.engine.Models.Default(ctx)
	if name == "" {
		return nil, fault.New(fault.NoModel, "No model is set up, so the guide is off. Every step still works: copy the prompt card into another assistant.")
	}
	progress(guide.Waiting, 0)
	m, err := s.engine.Models.Resolve(ctx, name)
	return m, forLearner(a, err)
}

// forLearner rewords a provider's failure, which may name an address or a
// setting, for someone who should not see those and could not mend them.
func forLearner(a Actor, err error) error {
	if err == nil || a.Owner {
		return err
	}
	switch f := fault.From(err); f.Code {
	case fault.NotReady, fault.NotFound, fault.Conflict, fault.NotSaved, fault.TooLarge, fault.Internal:
		return err
	case fault.OverCap, fault.Paused, fault.ReplyWithheld, fault.Forbidden, fault.Unauthorized:
		return err // a class's own rules, which are worded for learners
	case fault.ReplyRefused:
		return fault.New(f.Code, "The model declined to answer this. Your work is safe. Put it another way, use the prompt card, or ask your teacher.").Because(err)
	case fault.ContextOverflow:
		return fault.New(f.Code, "Your notes are too long for the guide to read at once. Your work is safe. Shorten the longest ones, or use the prompt card.")
	default:
		return fault.New(f.Code, "The guide cannot answer just now. Your work is safe. Try again soon, use the prompt card, or tell your teacher.").Because(err)
	}
}
