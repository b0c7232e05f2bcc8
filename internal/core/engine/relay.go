package engine

import (
	"context"
	"encoding/json"
	"time"

	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
)

// relayEvery is how long a stream's messages gather before they go to other processes.
const relayEvery = 50 * time.Millisecond

// outgoing is a take's stream as other processes get it. The first sent of its messages are in the store.
type outgoing struct {
	take     int64
	messages []wire.Message
	sent     int
}

// incoming is the stream of a take that runs elsewhere, of which read messages have come.
type incoming struct {
	take int64
	read int
	stream
}

// streamLocked publishes a message of r's take that is no event, here at once and elsewhere soon.
//
// On SQLite only a Followed kind is relayed, since a class's streams would queue for the one writer.
func (s *Session) streamLocked(r *run, message wire.Message) {
	s.publishLocked(message)
	if s.engine.Store.Remote() || s.kindLocked().Followed {
		if r.out.take != r.takeSeq {
			r.out = outgoing{take: r.takeSeq}
		}
		r.out.messages = append(r.out.messages, message)
		nudge(s.engine.streamed)
	}
}

// chunks gives what has not been sent, or nil.
func (o outgoing) chunks(sessionID string) *store.Chunks {
	if o.sent == len(o.messages) {
		return nil
	}
	c := &store.Chunks{SessionID: sessionID, Take: o.take, Since: o.sent}
	for _, message := range o.messages[o.sent:] {
		frame, err := wire.Encode(message)
		if err != nil {
			frame = json.RawMessage(`{}`) // it keeps its place, and followers skip it
		}
		c.Frames = append(c.Frames, frame)
	}
	return c
}

// relay writes every running take's new messages in one transaction, for as long as there are any.
func (e *Engine) relay() {
	for {
		select {
		case <-e.ctx.Done():
			return
		case <-e.streamed:
		}
		if !e.rest(relayEvery) {
			return
		}
		if e.relayOnce() != nil && e.rest(saveEvery) {
			nudge(e.streamed)
		}
	}
}

func (e *Engine) relayOnce() error {
	runs, taken := e.running(), map[*run]outgoing{}
	var parts []store.Chunks
	for r, s := range runs {
		s.mu.Lock()
		out := r.out
		s.mu.Unlock()
		if c := out.chunks(s.id); c != nil {
			parts, taken[r] = append(parts, *c), out
		}
	}
	if parts == nil {
		return nil
	}
	if err := e.Store.PutChunks(e.ctx, parts); err != nil {
		return err
	}
	for r, out := range taken {
		runs[r].mu.Lock()
		if r.out.take == out.take && r.out.sent == out.sent {
			r.out.sent = len(out.messages)
		}
		runs[r].mu.Unlock()
	}
	return nil
}

// relayAgain sends the running takes' streams from their start.
func (e *Engine) relayAgain() {
	for r, s := range e.running() {
		s.mu.Lock()
		r.out.sent = 0
		s.mu.Unlock()
	}
	nudge(e.streamed)
}

// pullLocked publishes what a take that runs elsewhere has streamed since the
// last call. After a failure the next call catches up, and the step's end brings its whole output anyway.
func (s *Session) pullLocked(ctx context.Context) {
	running := s.state.Running
	if running == nil || s.run != nil && s.ownsStepLocked(s.run) {
		s.in = incoming{}
		return
	}
	if s.in.take != running.Take.Seq {
		s.in = incoming{take: running.Take.Seq}
	}
	frames, _ := s.engine.Store.Chunks(ctx, s.id, s.in.take, s.in.read)
	s.in.read += len(frames)
	for _, frame := range frames {
		if message, err := wire.Decode(frame); err == nil {
			s.in.keep(message)
			s.publishLocked(message)
		}
	}
}

// keep records a message from elsewhere, as add does a delta from here.
func (st *stream) keep(message wire.Message) {
	switch m := message.(type) {
	case wire.StepChunk:
		st.chunks, st.waiting = append(st.chunks, message), nil
	case wire.StepWaiting:
		st.waiting, st.retryAt = &m, time.Now().Add(time.Duration(m.WaitMs)*time.Millisecond)
	}
}

// nudge leaves a value in c, unless there is one.
func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
