package session

import (
	"encoding/json"
	"fmt"
	"reflect"

	"glassbox/internal/base/plainjson"
)

// Event is one entry of a session's log. Events are stored and exported, so
// their types and fields may be added to but never changed.
type Event struct {
	Seq  int64
	At   int64
	Body Body
}

// Body is what happened: a pointer to one of the types in bodies.
type Body interface {
	EventType() string
	apply(s *Session, at int64, change *Change) error
}

var bodies = typesOf(
	&Created{}, &Renamed{}, &CardAdded{}, &CardEdited{}, &ContextChanged{}, &InstructionsChanged{}, &SettingsChanged{}, &BudgetChanged{},
	&StepStarted{}, &Asked{}, &Answered{}, &ToolFinished{}, &CancelRequested{}, &StepFinished{}, &TakeSelected{},
	&BranchCreated{}, &BranchSwitched{}, &SnapshotCreated{}, &SnapshotRestored{},
	&PauseRequested{}, &Halted{}, &TermsChanged{}, &WorkspaceMoved{}, &Charged{},
	&ExperimentStarted{}, &ArmAdded{}, &TrialsRan{}, &ExperimentEnded{}, &PredictionMade{}, &PredictionWithdrawn{}, &PredictionJudged{},
)

func typesOf(all ...Body) map[string]reflect.Type {
	types := make(map[string]reflect.Type, len(all))
	for _, b := range all {
		types[b.EventType()] = reflect.TypeOf(b).Elem()
	}
	return types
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

// DecodeBody reverses EncodeBody.
func DecodeBody(eventType string, data []byte) (Body, error) {
	t, ok := bodies[eventType]
	if !ok {
		return nil, fmt.Errorf("unknown event %q, perhaps from a newer Glassbox", eventType)
	}
	body, _ := reflect.New(t).Interface().(Body)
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

// UnmarshalJSON reverses MarshalJSON.
func (e *Event) UnmarshalJSON(data []byte) error {
	var envelope struct {
		Seq  int64           `json:"seq"`
		At   int64           `json:"at"`
		Type string          `json:"type"`
		Data json.RawMessage `json:"data"`
	}
	if err := json.Unmarshal(data, &envelope); err != nil {
		return err
	}
	body, err := DecodeBody(envelope.Type, envelope.Data)
	*e = Event{Seq: envelope.Seq, At: envelope.At, Body: body}
	return err
}
