package session

import "errors"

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
