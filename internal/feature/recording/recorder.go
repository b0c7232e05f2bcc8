package recording

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/recording/proxy"
)

const (
	// leaseName shows that a recorder listens.
	leaseName = "recorder"
	// maxBacklog is how many bytes of requests may wait to be stored before the agent is slowed, by at most backlogWait a call.
	maxBacklog  = 4 << 20
	backlogWait = 2 * time.Second
	// sendTime is enough for a large request to leave. Reading it any sooner would slow that.
	sendTime = 5 * time.Millisecond
	// watched is how many of the latest conversations are looked at for the person's changes before a call goes.
	watched     = 64
	maxProblems = 50
)

// Options say what to record.
type Options struct {
	Owner string
	// Agent names it in the title. AlwaysTools says that a call of its with no tools is a side call.
	Agent       string
	AlwaysTools bool
	Hold        bool
	// Warn is told what could not be read or stored.
	Warn func(string)
	// Resume names a recording to go on with. With From, that is on a new branch, whose first new step has that number.
	Resume string
	From   int
}

// Recorder turns one agent's calls into sessions. It is safe for concurrent use.
type Recorder struct {
	options Options
	engine  *engine.Engine
	ctx     context.Context
	main    *engine.Session
	closed  chan struct{}
	// touched is set for good once anyone else has written to a session. Until then a call goes upstream before it is read.
	touched atomic.Bool
	calls   atomic.Int64
	backlog *semaphore.Weighted
	// answered holds the ids of the calls that were stored before it resumed.
	answered map[string]bool

	// mu guards what follows, and the fields of conversations that say so. The first of those is main's.
	mu            sync.Mutex
	conversations []*conversation
	// turn is closed when the latest call has found its conversation.
	turn chan struct{}
	// recent holds a line of each of the last answers.
	recent   []string
	costUSD  float64
	problems int
}

// Start makes a recording, or opens the one to resume. Close it after the proxy, and before the engine.
func Start(ctx context.Context, e *engine.Engine, o Options) (r *Recorder, err error) {
	r = &Recorder{options: o, engine: e, ctx: context.WithoutCancel(ctx), closed: make(chan struct{}), answered: map[string]bool{}, backlog: semaphore.NewWeighted(maxBacklog), turn: make(chan struct{})}
	close(r.turn)
	if o.Resume != "" {
		err = r.resume()
	} else if r.main, err = e.CreateOpen(ctx, engine.Opening{Created: session.Created{Owner: o.Owner, Kind: session.Recording, Budget: e.Budget}}); err == nil {
		r.conversations = []*conversation{newConversation(r.main.ID(), 1)}
		err = r.note(&session.Renamed{Title: titleOf(r.agent(), &foreign.Request{})})
	}
	if err == nil && o.Hold {
		r.touched.Store(true)
		err = r.note(&HoldSet{Hold{On: true}})
	}
	if err == nil {
		err = r.main.Go(ctx, leaseName, func(serving context.Context) {
			select {
			case <-r.closed:
			case <-serving.Done():
			}
		})
	}
	if err != nil && r.main != nil {
		r.main.Release()
	}
	return r, err
}

func (r *Recorder) agent() string { return cmp.Or(clip.Line(r.options.Agent, 60), "Recording") }

// SessionID names the recording's first session.
func (r *Recorder) SessionID() string { return r.main.ID() }

// Calls counts the model calls that have come.
func (r *Recorder) Calls() int { return int(r.calls.Load()) }

// Close ends the recording.
func (r *Recorder) Close() {
	close(r.closed)
	for _, c := range r.conversations {
		if c.open != nil {
			c.open.Release()
		}
	}
	r.main.Release()
}

// Handle records one call. Whatever fails, the agent gets its reply.
func (r *Recorder) Handle(call *proxy.Call) { r.handle(call, call.Untouched) }

func (r *Recorder) handle(call *proxy.Call, untouched bool) {
	r.calls.Add(1)
	x := &exchange{Call: call, Recorder: r, done: make(chan struct{})}
	size := min(int64(len(call.Body)), maxBacklog)
	waiting, stop := context.WithTimeout(r.ctx, backlogWait)
	defer stop()
	if untouched {
		if r.backlog.Acquire(waiting, size) == nil {
			x.stored = sync.OnceFunc(func() { r.backlog.Release(size) })
			defer x.stored()
		}
	}
	if x.queue(); untouched {
		x.forward(nil, true)
		call.GiveWay(sendTime)
	}
	err := x.record()
	if err != nil {
		call.Release()
		r.Problem(fmt.Sprintf("A call at %s was passed on, but not recorded in full. %s", call.Arrived.Format(time.TimeOnly), fault.From(err).Message))
		r.engine.Log.Debug("call not recorded", "error", err)
	}
	if !fault.Is(err, fault.NotSaved) { // else it is recovered from the spool later
		call.Saved()
	}
}

// Untouched is for proxy.Options. It asks the database, since a change that another process has acknowledged must hold for the very next call.
func (r *Recorder) Untouched() bool {
	if r.touched.Load() {
		return false
	}
	if len(r.workedIn()) > 0 {
		r.touched.Store(true)
	}
	return !r.touched.Load()
}

// workedIn lists the watched conversations that someone else has written to, oldest first.
func (r *Recorder) workedIn() []*conversation {
	r.mu.Lock()
	latest := append([]*conversation{r.conversations[0]}, r.conversations[max(1, len(r.conversations)-watched):]...)
	r.mu.Unlock()
	ids := make([]string, len(latest))
	for i, c := range latest {
		ids[i] = c.sessionID
	}
	heads, _ := r.engine.Store.Heads(r.ctx, ids) // with no database, nobody has changed anything
	return slices.DeleteFunc(latest, func(c *conversation) bool { return heads[c.sessionID] <= c.written.Load() })
}

// write is the one way in which the recorder adds to a log.
func (r *Recorder) write(c *conversation, s *engine.Session, when engine.When, decide func(engine.View) (engine.Effect, error)) error {
	return s.Record(r.ctx, when, func(v engine.View) (engine.Effect, error) {
		if v.Session.Seq > c.written.Load() {
			r.touched.Store(true)
		}
		effect, err := decide(v)
		c.written.Add(int64(len(effect.Events)))
		return effect, err
	})
}

// note adds to the first session's log, also during a step.
func (r *Recorder) note(event session.Body) error {
	r.mu.Lock()
	main := r.conversations[0]
	r.mu.Unlock()
	return r.write(main, r.main, engine.When{DuringStep: true}, func(engine.View) (engine.Effect, error) { return engine.Events(event) })
}

// Problem tells the person what was not recorded, in the terminal and in the lab.
func (r *Recorder) Problem(text string) {
	r.mu.Lock()
	r.problems++
	tooMany := r.problems > maxProblems
	r.mu.Unlock()
	if tooMany {
		return
	}
	if r.options.Warn != nil {
		r.options.Warn(text)
	}
	_ = r.note(&ProblemNoted{Text: text}) // the terminal has it
}
