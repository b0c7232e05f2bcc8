package session

import (
	"encoding/json"
	"fmt"
	"iter"

	"glassbox/internal/base/plainjson"
)

// Event is one entry of a session's log. Events are stored and exported, so
// their types and fields may be added to but never changed.
type Event struct {
	Seq  int64
	At   int64
	Body Body
}

// Log gives a session's events in order, as often as it is asked, so that they need not all be in memory.
type Log = iter.Seq2[Event, error]

// LogOf is the Log of events that are.
func LogOf(events []Event) Log {
	return func(yield func(Event, error) bool) {
		for _, e := range events {
			if !yield(e, nil) {
				return
			}
		}
	}
}

// Body is what happened: a pointer to one of this package's event types, or a feature's.
type Body interface {
	EventType() string
	// Apply changes s, which no other code may do. It refuses what cannot follow the events before it.
	Apply(s *Session, at int64, change *Change) error
}

// What a Body may also be.
type (
	// Sender holds a request, which Session.Request then gives by the event's Seq.
	Sender interface {
		// Sent may be nil. WithSent gives a copy of the event that holds another.
		Sent() *StoredRequest
		WithSent(*StoredRequest) Body
	}
	// Settler stops or ends work that is under way, and so is never refused for lack of space.
	Settler interface{ Settles() }
	// Outliner can leave out the long text that it would put in the state, for a fold that only checks the log.
	Outliner interface{ Outline() Body }
	// HaltKeeper is bookkeeping, which does not explain away why a run halted.
	HaltKeeper interface{ KeepsHalt() }
)

// RequestOf gives the request that an event holds, or nil.
func RequestOf(body Body) *StoredRequest {
	if sender, ok := body.(Sender); ok {
		return sender.Sent()
	}
	return nil
}

// Types makes an empty Body of each event type that can be read, by its name.
type Types map[string]func() Body

// New makes an empty event. New[Renamed] is what Types.Add takes.
func New[B any, Pointer interface {
	*B
	Body
}]() Body {
	return Pointer(new(B))
}

// CoreTypes are this package's.
func CoreTypes() Types {
	return Types{}.Add(
		New[Created], New[Renamed], New[CardAdded], New[CardEdited], New[ContextChanged], New[InstructionsChanged], New[SettingsChanged], New[BudgetChanged],
		New[StepStarted], New[Asked], New[Answered], New[ToolFinished], New[CancelRequested], New[PauseRequested], New[StepFinished], New[Halted], New[Charged],
		New[RequestReceived], New[TakeSelected], New[BranchCreated], New[BranchSwitched], New[SnapshotCreated], New[SnapshotRestored],
	)
}

// Add changes t, and returns it.
func (t Types) Add(more ...func() Body) Types {
	for _, empty := range more {
		t[empty().EventType()] = empty
	}
	return t
}

// EncodeBody gives a body's JSON. HTML is not escaped, since that would alter
// the raw JSON of a tool's schema, and with it the next request.
func EncodeBody(b Body) ([]byte, error) {
	data, err := plainjson.Marshal(b)
	if err != nil {
		return nil, fmt.Errorf("encode %s: %w", b.EventType(), err)
	}
	return data, nil
}

// Decode reverses EncodeBody.
func (t Types) Decode(eventType string, data []byte) (Body, error) {
	empty, ok := t[eventType]
	if !ok {
		return nil, fmt.Errorf("unknown event %q, perhaps from a newer Glassbox", eventType)
	}
	body := empty()
	if err := json.Unmarshal(data, body); err != nil {
		return nil, fmt.Errorf("decode %s: %w", eventType, err)
	}
	return body, nil
}

// MarshalJSON gives the form that an export holds.
func (e Event) MarshalJSON() ([]byte, error) {
	data, err := EncodeBody(e.Body)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, `{"seq":%d,"at":%d,"type":%q,"data":%s}`, e.Seq, e.At, e.Body.EventType(), data), nil
}
