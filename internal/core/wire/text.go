package wire

import (
	"encoding/json"
	"time"
)

// Text is a string that a client may also give as any other JSON value, which
// then stands as its own source text.
type Text string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	var s string
	if json.Unmarshal(data, &s) != nil {
		s = string(data)
	}
	*t = Text(s)
	return nil
}

// JSONOrString gives text as the JSON it spells, or else as a JSON string.
// Models and providers send broken JSON, and it must still be shown.
func JSONOrString(text string) json.RawMessage {
	if json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

// Timestamp is a time in RFC 3339, as classes and research give it. Its fixed width lets it sort as text.
func Timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
