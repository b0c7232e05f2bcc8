package session

import "errors"

// Known says how the request of someone else's call is known.
type Known string

// The ways.
const (
	// Relayed requests passed through Glassbox.
	Relayed Known = "relayed"
	// Verified ones were put together from a file, and match its checksum.
	Verified Known = "verified"
	// Logged ones stood whole in a file.
	Logged Known = "logged"
	// Rebuilt ones were written from the conversation in a file, and may differ from what was sent.
	Rebuilt Known = "rebuilt"
)

// What a rebuilt request may be missing.
const (
	NoInstructions = "instructions"
	NoTools        = "tools"
	SomeTools      = "some tools"
)

// RequestReceived holds someone else's request, as it came. From then on the active
// branch's requests are made from it, so that only what is changed changes.
type RequestReceived struct {
	Request *StoredRequest `json:"request"`
}

func (*RequestReceived) EventType() string      { return "request.received" }
func (e *RequestReceived) Sent() *StoredRequest { return e.Request }

func (*RequestReceived) WithSent(r *StoredRequest) Body { return &RequestReceived{Request: r} }

func (e *RequestReceived) Apply(s *Session, _ int64, _ *Change) error {
	if e.Request == nil {
		return errors.New("it holds no request")
	}
	s.Active.Setup.Base = s.Seq
	return nil
}
