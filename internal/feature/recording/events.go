package recording

import (
	"cmp"
	"encoding/json"
	"errors"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

// state is a recording's part of a session.
type state struct {
	// hold is nil until it has been set in this session.
	hold *Hold
	held *HeldCall
	// arrived is the latest call, and branchID where it was recorded.
	arrived  CallArrived
	branchID string
	// calledOn holds the branches on which the agent has called. The others are the person's trials.
	calledOn map[string]bool
	// replies are what the agent got, by the Seq of its request, and answered the ids of those calls.
	replies  map[int64]*Replied
	answered map[string]bool
	problems []string
}

func stateOf(s *session.Session) *state {
	const name = "recording"
	if s.Parts[name] == nil {
		s.Parts[name] = &state{replies: map[int64]*Replied{}, answered: map[string]bool{}, calledOn: map[string]bool{}}
	}
	return s.Parts[name].(*state)
}

func (*state) TakeEnded(*session.Session, *session.Take) {}

// CallArrived follows a call's request, and says where the agent placed it.
type CallArrived struct {
	// ID keeps a call from being recovered twice.
	ID     string         `json:"id"`
	Format foreign.Format `json:"format"`
	// Thread hashes the ids that the agent gave its conversation, if it gave any. Side marks a call that is none of its main work.
	Thread string `json:"thread,omitempty"`
	Side   bool   `json:"side,omitempty"`
}

func (*CallArrived) EventType() string { return "recording.arrived" }

func (e *CallArrived) Apply(s *session.Session, _ int64, _ *session.Change) error {
	st := stateOf(s)
	st.arrived, st.branchID, st.held = *e, s.Active.ID, nil
	st.calledOn[s.Active.ID] = true
	return nil
}

// Replied is the answer to the latest call as the agent gets it. A reply that was held and changed has a second.
type Replied struct {
	// Reply is a foreign.Reply's Body, and CardIDs has a card for each of its parts, or "" where there is none.
	Reply   json.RawMessage `json:"reply"`
	CardIDs []string        `json:"cardIds"`

	// step and take made it.
	step, take int
}

func (*Replied) EventType() string { return "recording.replied" }
func (*Replied) Settles()          {}

// Outline implements session.Outliner.
func (e *Replied) Outline() session.Body { return &Replied{CardIDs: e.CardIDs} }

func (e *Replied) Apply(s *session.Session, _ int64, _ *session.Change) error {
	st, step := stateOf(s), s.Active.LastStep()
	if step == nil || s.Active.Setup.Base == 0 {
		return errors.New("it answers no call")
	}
	st.replies[s.Active.Setup.Base], st.answered[st.arrived.ID] = &Replied{e.Reply, e.CardIDs, step.Number, step.Selected}, true
	st.calledOn[s.Active.ID] = true // the person may have branched while the call was held
	return nil
}

// HoldSet says which calls are held from now on.
type HoldSet struct {
	Hold
}

func (*HoldSet) EventType() string { return "recording.holdSet" }

func (e *HoldSet) Apply(s *session.Session, _ int64, _ *session.Change) error {
	st := stateOf(s)
	if st.hold = &e.Hold; !e.On {
		st.held = nil
	}
	return nil
}

// CallHeld makes the latest call wait for the person.
type CallHeld struct {
	HeldCall
}

func (*CallHeld) EventType() string { return "recording.held" }

func (e *CallHeld) Apply(s *session.Session, _ int64, _ *session.Change) error {
	stateOf(s).held = &e.HeldCall
	return nil
}

// CallReleased ends that wait.
type CallReleased struct{}

func (*CallReleased) EventType() string { return "recording.released" }
func (*CallReleased) Settles()          {}

func (*CallReleased) Apply(s *session.Session, _ int64, _ *session.Change) error {
	stateOf(s).held = nil
	return nil
}

// ProblemNoted says what could not be read or stored.
type ProblemNoted struct {
	Text string `json:"text"`
}

func (*ProblemNoted) EventType() string { return "recording.problem" }

func (e *ProblemNoted) Apply(s *session.Session, _ int64, _ *session.Change) error {
	st := stateOf(s)
	st.problems = append(st.problems, e.Text)
	return nil
}

// Recorded is one of the agent's calls.
type Recorded struct {
	Step   int
	At     int64
	Format foreign.Format
	Model  string
	// Side marks a call that is none of the agent's main work, such as one for a title.
	Side bool
	// Request gives the body as the agent sent it. Calls in order are quickest.
	Request func() ([]byte, error)
	// Reply is a foreign.Reply's Body as the agent got it, or nil if the call failed.
	Reply []byte
}

// agentsBranch is the active branch, unless that is a trial of the person's. Then it is where the agent last called.
func agentsBranch(s *session.Session) *session.Branch {
	if st := stateOf(s); !st.calledOn[s.Active.ID] {
		return cmp.Or(s.Branch(st.branchID), s.Active)
	}
	return s.Active
}

// Calls lists the calls on the agent's branch, in order.
func Calls(s *session.Session, log []session.Event) (calls []Recorded) {
	var last session.Request
	var lastSeq int64
	rebuild := func(seq int64) (_ session.Request, err error) {
		if stored := session.RequestOf(log[seq-1].Body); lastSeq != 0 && stored.Base == lastSeq {
			last, err = stored.Rebuild(last, s.PictureOf)
		} else if seq != lastSeq {
			last, err = s.Request(seq)
		}
		if lastSeq = seq; err != nil {
			lastSeq = 0
		}
		return last, err
	}
	for _, step := range agentsBranch(s).Steps {
		for _, take := range step.Takes {
			seq := take.Input.Setup.Base
			if take.Known == "" || seq == 0 || seq >= int64(len(log)) {
				continue
			}
			call := Recorded{Step: step.Number, At: log[seq-1].At, Model: take.Model, Request: func() ([]byte, error) {
				request, err := rebuild(seq)
				return request.Body, err
			}}
			if arrived, ok := log[seq].Body.(*CallArrived); ok {
				call.Format, call.Side = arrived.Format, arrived.Side
			}
			if replied := stateOf(s).replies[seq]; replied != nil {
				call.Reply = replied.Reply
			}
			calls = append(calls, call)
		}
	}
	return calls
}
