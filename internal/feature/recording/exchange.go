package recording

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/recording/proxy"
)

// ownStepWait is how long the agent's call waits for a step that the person is taking in its session, before that is stopped.
const ownStepWait = 30 * time.Second

// exchange is one call on its way into a session.
type exchange struct {
	*proxy.Call
	*Recorder
	request      *foreign.Request
	modelName    string
	instructions [sha256.Size]byte
	arrived      CallArrived
	subagent     bool
	// summarises is set if its history holds a recent answer in another speaker's words.
	summarises bool

	// earlier is the turn before its own, which is joined.
	earlier, joined chan struct{}

	conversation   *conversation
	first, repeats bool
	// recovered is the Seq of this very call's request, if a recorder stored that and was then killed.
	recovered int64
	// base is the Seq of its request, and added are the cards that came with that.
	base  int64
	added []session.Card
	notes []string

	response *proxy.Response
	// relayed is the response that the client is getting, once it is.
	relayed atomic.Pointer[proxy.Response]
	// stored, if set, takes it out of the backlog. done is closed when its conversation is free again.
	stored func()
	done   chan struct{}
}

func (x *exchange) forward(body []byte, relay bool) {
	if x.response = x.Forward(body, relay); relay {
		x.relayed.Store(x.response)
	}
}

// isAnswering reports whether the client has some of its answer, and isOver whether it has all of it or has gone.
func (x *exchange) isAnswering() bool { return x.relayed.Load() != nil && x.relayed.Load().Begun() }
func (x *exchange) isOver() bool {
	return x.relayed.Load() != nil && x.relayed.Load().Ended() || x.Context.Err() != nil
}

func (x *exchange) record() (err error) {
	if err := x.join(); err != nil {
		return err
	}
	c := x.conversation
	defer func() {
		if c.open != nil && x.first && c.sessionID != x.SessionID() { // many conversations have one call
			c.open.Release()
			c.open = nil
		}
		x.mu.Lock()
		defer x.mu.Unlock()
		c.busy = nil
		close(x.done)
	}()
	if c.open == nil {
		if c.open, err = x.engine.Open(x.ctx, x.options.Owner, c.sessionID); err != nil {
			return err
		}
	}
	if err := x.receive(); err != nil {
		return err
	}
	if x.stored != nil {
		x.stored()
	}
	if x.response == nil {
		if held, err := x.holdIfAsked(beforeRequest, x.added); err != nil || x.Context.Err() != nil {
			return err
		} else if held {
			if err := x.returnToCall(); err != nil {
				return err
			}
		}
	}
	return x.step()
}

// queue comes before the call is forwarded, or the agent's next call could overtake it.
func (x *exchange) queue() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.earlier, x.joined = x.turn, make(chan struct{})
	x.turn = x.joined
}

// join reads the call and claims its conversation, in its turn: a request that has been read takes six times the memory.
func (x *exchange) join() (err error) {
	defer close(x.joined)
	<-x.earlier
	x.mu.Lock()
	over := x.overLocked()
	x.mu.Unlock()
	if over != nil { // claim would wait for it too, but with both in memory
		<-over.done
	}
	if x.request, err = foreign.Read(x.Format, x.Body); err != nil {
		return fault.New(fault.UnreadableFile, "Its request could not be read: %v", err)
	}
	if x.Format == foreign.Gemini {
		x.request.Model, x.request.Stream = cmp.Or(x.request.Model, x.Model), x.Stream
	}
	x.modelName, x.instructions = x.engine.Models.Identify(string(x.Format), x.URL, cmp.Or(x.request.Model, "unnamed")), sha256.Sum256([]byte(x.request.Instructions))
	x.arrived, x.subagent = placeOf(x.Call, x.request, x.options.AlwaysTools)
	return x.claim(x)
}

// write waits for a step of the person's own to end.
func (x *exchange) write(decide func(engine.View) (engine.Effect, error)) error {
	c, began := x.conversation, time.Now()
	for {
		err := x.Recorder.write(c, c.open, engine.When{}, decide)
		if !fault.Is(err, fault.Busy) || time.Since(began) > 2*ownStepWait {
			return err
		}
		if x.Wait(); time.Since(began) > ownStepWait {
			_ = c.open.Do(x.ctx, engine.StepCancel{}, func() {}) // the next try says if it still runs
		}
		waiting, stop := context.WithTimeout(x.ctx, time.Second)
		looks := 0
		_ = c.open.Await(waiting, func(engine.View) bool { looks++; return looks > 1 })
		stop()
	}
}

// leaveTrials brings back the agent's branch and the take that it got, where the person is looking at another.
func (x *exchange) leaveTrials(s *session.Session) session.Body {
	if id := x.conversation.branchID; id != "" && id != s.Active.ID {
		return &session.BranchSwitched{ID: id}
	}
	step := s.Active.LastStep()
	if step == nil || step.Kind != session.ModelStep {
		return nil
	}
	for _, take := range slices.Backward(step.Takes) {
		if got := stateOf(s).replies[take.Input.Setup.Base]; take.Known != "" && got != nil && got.step == step.Number && got.take != step.Selected {
			return &session.TakeSelected{Take: got.take, AsLeft: true}
		} else if take.Known != "" {
			break
		}
	}
	return nil
}

// onAgentsBranch writes what decide gives, once leaveTrials has nothing more to do.
func (x *exchange) onAgentsBranch(decide func(engine.View) (engine.Effect, error)) (err error) {
	for again := true; again && err == nil; {
		err = x.write(func(v engine.View) (engine.Effect, error) {
			event := x.leaveTrials(v.Session)
			if again = event != nil; again {
				return engine.Events(event)
			}
			return decide(v)
		})
	}
	return err
}

// receive brings the session up to the request.
func (x *exchange) receive() error {
	c, r := x.conversation, x.request
	var inherited *session.Setup
	if x.first && x.response == nil && !x.arrived.Side && c.sessionID != x.SessionID() {
		inherited = new(x.inherited(kit.SetupOf(r, x.modelName)))
	}
	return x.onAgentsBranch(func(v engine.View) (e engine.Effect, _ error) {
		s, now := v.Session, v.Session.Active.Setup
		if stateOf(s).arrived.ID == x.arrived.ID {
			x.recovered = now.Base
		}
		notes := engine.BaseNotes{ModelName: x.modelName, Endpoint: x.endpoint()}
		remote, err := x.remote(v)
		if err != nil {
			return e, err
		}
		b, err := v.Base(now)
		if err != nil {
			return e, err
		}
		old, before := agentHistory(s, now, b), now
		if b != nil {
			before = kit.SetupOf(b.Request, b.ModelName)
		} else if x.first && c.sessionID == x.SessionID() && s.Title == x.agent() {
			e.Events = append(e.Events, &session.Renamed{Title: titleOf(x.agent(), r)})
		}
		notes.Remote, notes.RemoteDiffers = remote, len(remote) > 0 && c.diverged
		notes.CardIDs, x.added = c.place(s, old, remote, r.Parts)
		next := slices.Concat(remote, notes.CardIDs)
		x.explain(old, next, remote)

		context := merge(s, old, next)
		appends := len(context) == len(s.Active.Context)+len(x.added) && slices.Equal(context[:len(s.Active.Context)], s.Active.Context)
		setup := mergeSetup(now, before, kit.SetupOf(r, x.modelName))
		if b == nil && inherited != nil && len(setupChanges(*inherited, setup)) > 0 {
			setup, x.notes = *inherited, append(x.notes, "This conversation began with the changes that you made to the agent in an earlier one.")
		}
		e.Events = append(e.Events, setupEvents(now, setup)...)
		for _, card := range x.added {
			e.Events = append(e.Events, kit.Added(card, !appends))
		}
		if !appends {
			e.Events = append(e.Events, session.ChangeContext(s.Active.Context, context))
		}
		received, err := v.Receive(r, notes)
		e.Events = append(e.Events, received, new(x.arrived)) // a pointer into x would keep every request in memory
		x.base, c.branchID = s.Seq+int64(len(e.Events))-1, s.Active.ID
		return e, err
	})
}

// remote gives the recorded cards that the provider holds for this call.
func (x *exchange) remote(v engine.View) ([]string, error) {
	x.mu.Lock()
	at := session.Setup{Base: x.conversation.bases[x.request.Continues]}
	x.mu.Unlock()
	if x.request.Continues == "" {
		return nil, nil
	}
	b, err := v.Base(at)
	return agentHistory(v.Session, at, b), err
}

func (x *exchange) explain(old, next, remote []string) {
	x.notes = nil
	switch did := HistoryNote(old, next, len(x.added), x.summarises); {
	case x.repeats && x.recovered == 0:
		x.notes = append(x.notes, "The agent sent the same cards again.")
	case did != "":
		x.notes = append(x.notes, did)
	}
	if len(remote) > 0 {
		x.notes = append(x.notes, "The provider holds the earlier cards, so the request has only the new ones. If you change an earlier one, the whole history is sent.")
	} else if x.request.Continues != "" {
		x.notes = append(x.notes, "This call continues from history that the provider holds and that was not recorded. That history cannot be shown or edited.")
	}
}

func (x *exchange) endpoint() model.Endpoint {
	e := model.Endpoint{URL: x.URL, Headers: []model.Header{{Name: "content-type", Value: "application/json"}}}
	for _, name := range []string{"anthropic-version", "anthropic-beta"} {
		if values := x.Header.Values(name); len(values) > 0 {
			e.Headers = append(e.Headers, model.Header{Name: name, Value: strings.Join(values, ",")})
		}
	}
	return e
}

// returnToCall follows a hold. A fork that was made meanwhile becomes the agent's branch, and the person's own takes leave the context.
func (x *exchange) returnToCall() error {
	c, lost := x.conversation, false
	c.open.Read(func(v engine.View) {
		if v.Session.Active.Setup.Base == x.base {
			c.branchID = v.Session.Active.ID
		}
	})
	err := x.onAgentsBranch(func(v engine.View) (e engine.Effect, _ error) {
		s := v.Session
		b, err := v.Base(s.Active.Setup)
		if lost = s.Active.Setup.Base != x.base; lost || err != nil {
			return e, err
		}
		history := agentHistory(s, s.Active.Setup, b)
		if context := merge(s, history, history); !slices.Equal(context, s.Active.Context) {
			e.Events = append(e.Events, session.ChangeContext(s.Active.Context, context))
		}
		return e, nil
	})
	if lost && err == nil { // a snapshot from before it was restored
		return x.receive()
	}
	return err
}
