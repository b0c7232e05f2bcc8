package wire

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// Decode reverses Encode.
func Decode(frame []byte) (Message, error) {
	var head struct {
		Type string `json:"type"`
	}
	if err := json.Unmarshal(frame, &head); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(Messages, func(m Message) bool { return m.MessageType() == head.Type })
	if i < 0 {
		return nil, fmt.Errorf("unknown message type %q", head.Type)
	}
	into := reflect.New(reflect.TypeOf(Messages[i]))
	err := json.Unmarshal(frame, into.Interface())
	m, _ := into.Elem().Interface().(Message)
	return m, err
}
