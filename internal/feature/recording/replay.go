package recording

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tape"
	"glassbox/internal/feature/recording/proxy"
)

// Live says where a replay ends, and what takes the calls from there.
type Live struct {
	// From is the first step that is not replayed.
	From int
	// Start resumes the recording from that step. It is called once, at the first call that goes live.
	Start func() (*Recorder, error)
}

// Replay answers an agent's calls from a recording. It is safe for concurrent use.
type Replay struct {
	// Ended is done once the replay can answer no more calls, and the agent has been told.
	Ended context.Context
	// Branch names the one that is replayed, if the agent has called on several.
	Branch string

	tape *tape.Tape
	// calls are the tape's. liveAt is when step Live.From was recorded, or 0 if it never was.
	calls  []Recorded
	liveAt int64
	goLive func() (*Recorder, error)
	end    context.CancelFunc

	mu sync.Mutex // guards what follows
	// waiting counts the main conversation's calls that have yet to be played.
	came, played, waiting int
	isLive                bool
	err                   error
	// said are the main conversation's replies as this run got them.
	said []foreign.Key
}

// NewReplay takes the logs of a recording and then of its linked sessions. With no Live, no call ever goes upstream.
func NewReplay(logs [][]session.Event, live *Live) (*Replay, error) {
	r := new(Replay)
	r.Ended, r.end = context.WithCancel(context.Background())
	titles := map[*Recorded]string{}
	var all []*Recorded
	for i, log := range logs {
		s, err := session.Fold("replay", log)
		if err != nil {
			return nil, err
		}
		calls := Calls(s, log)
		if i == 0 && len(calls) == 0 {
			return nil, errors.New("this session holds no recorded call; glassbox record makes one that does")
		}
		if i == 0 && len(stateOf(s).calledOn) > 1 {
			r.Branch = agentsBranch(s).Name
		}
		if i == 0 && live != nil {
			if last := calls[len(calls)-1].Step; live.From < 1 || live.From > last+1 {
				return nil, fmt.Errorf("the recording has %s, so it cannot go live from step %d", english.Plural(last, "step", ""), live.From)
			}
			if cut := slices.IndexFunc(calls, func(c Recorded) bool { return c.Step >= live.From }); cut >= 0 {
				calls, r.liveAt = calls[:cut], calls[cut].At
			}
			r.goLive = sync.OnceValues(func() (*Recorder, error) { return r.handOver(live) })
		}
		for k := range calls {
			call := &calls[k]
			if call.Side = call.Side || i > 0; call.Side {
				titles[call] = cmp.Or(s.Title, "a side call")
			} else if call.Reply != nil {
				r.waiting++
			}
			all = append(all, call)
		}
	}
	slices.SortStableFunc(all, func(a, b *Recorded) int { return cmp.Compare(a.At, b.At) })
	calls := make([]tape.Call, len(all))
	for i, c := range all {
		r.calls = append(r.calls, *c)
		calls[i] = tape.Call{Step: c.Step, Conversation: titles[c], Format: c.Format, Model: pathModel(c), Request: c.Request, Reply: c.Reply}
	}
	var err error
	r.tape, err = tape.New(calls, tape.Options{GoesLive: live != nil})
	return r, err
}

// pathModel is the model that Gemini's path named.
func pathModel(c *Recorded) string {
	if _, name, _ := strings.Cut(c.Model, "/"); c.Format == foreign.Gemini && name != "unnamed" {
		return name
	}
	return ""
}

// Handle answers one call. Once the agent has left the recording, it refuses them all.
func (r *Replay) Handle(call *proxy.Call) {
	request, err := foreign.Read(call.Format, call.Body)
	if err == nil {
		request.Model = cmp.Or(request.Model, call.Model)
	}
	reply, err := r.play(request, err)
	if reply == nil && err == nil {
		var recorder *Recorder
		if recorder, err = r.goLive(); err == nil {
			recorder.handle(call, recorder.Untouched())
			return
		}
		r.mu.Lock()
		_ = r.failLocked(err) // the call is refused with it below
		r.mu.Unlock()
	}
	if call.Saved(); err != nil {
		call.Refuse(http.StatusBadRequest, "Glassbox is replaying, and "+err.Error())
		if !errors.Is(err, tape.ErrFailed) {
			context.AfterFunc(call.Context, r.end)
		}
	} else {
		call.Answer(reply, request.Stream || call.Stream)
	}
}

// play returns neither a reply nor an error for a call that goes live.
func (r *Replay) play(request *foreign.Request, unreadable error) (*foreign.Reply, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.came++; r.err != nil {
		return nil, r.err
	}
	pastEnd := r.goLive != nil && r.waiting == 0
	if unreadable != nil && !pastEnd {
		return nil, r.failLocked(&tape.Difference{At: r.nextLocked(), What: "its request cannot be read, because " + unreadable.Error()})
	}
	if !r.isLive && unreadable == nil {
		played, err := r.tape.Play(request)
		switch {
		case err == nil && (!pastEnd || r.liveAt == 0 || r.calls[played.Index].At < r.liveAt):
			if r.played++; !r.calls[played.Index].Side {
				r.waiting--
				for _, part := range played.Reply.Parts {
					r.said = append(r.said, part.Key)
				}
			}
			return played.Reply, nil
		case pastEnd:
		case errors.Is(err, tape.ErrFailed):
			return nil, err
		default:
			return nil, r.failLocked(err)
		}
	}
	r.isLive = true
	return nil, nil
}

// handOver lets the recorder know the main conversation by its replies, although they hold this run's values.
func (r *Replay) handOver(live *Live) (*Recorder, error) {
	recorder, err := live.Start()
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	recorder.mu.Lock()
	defer recorder.mu.Unlock()
	for _, key := range r.said {
		recorder.conversations[0].replied[key] = true
	}
	return recorder, nil
}

func (r *Replay) failLocked(err error) error {
	r.err = cmp.Or(r.err, err)
	return err
}

// nextLocked is the main conversation's first call that has not been played.
func (r *Replay) nextLocked() tape.Call {
	for _, call := range r.tape.Unplayed() {
		if call.Conversation == "" {
			return call
		}
	}
	return tape.Call{Step: r.played + 1}
}

// ErrNoCalls is the result of a replay that no call reached.
var ErrNoCalls = errors.New("the agent made no model call")

// Result counts the calls that were answered from the recording. Its error is a *tape.Difference if the agent left
// the recording, also by ending before the main conversation did.
func (r *Replay) Result() (played int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.err != nil:
		return r.played, r.err
	case r.came == 0:
		return 0, ErrNoCalls
	case r.waiting > 0:
		return r.played, &tape.Difference{At: r.nextLocked(), What: "it ended with " + english.Plural(r.waiting, "call", "") + " of the main conversation still to come"}
	}
	return r.played, nil
}
