package check

import (
	"bytes"
	"encoding/json"
	"math/big"
	"slices"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/plainjson"
)

// Values are arguments by name, each any JSON value. An object's other keys are not looked at.
type Values map[string]any

// UnmarshalJSON keeps every digit of a long number, such as an id.
func (v *Values) UnmarshalJSON(data []byte) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return dec.Decode((*map[string]any)(v))
}

// encode gives nil for what JSON cannot hold, such as TOML's nan.
func encode(value any) []byte {
	data, _ := plainjson.Marshal(value)
	return data
}

// decode gives nil for what is not JSON.
func decode(data []byte) (value any) {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if !json.Valid(data) || dec.Decode(&value) != nil {
		return nil
	}
	return value
}

func valueText(value any) string { return clip.Line(string(encode(value)), quoteLength) }

// holds compares decoded JSON. Numbers are equal by value, so 49.990 is 49.99, but the text "49.99" is not.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key, item := range want {
			value, present := object[key]
			ok = ok && present && holds(value, item)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(list, want, holds)
	case json.Number:
		number, ok := got.(json.Number)
		return ok && sameNumber(number, want)
	}
	return got == want
}

func sameNumber(a, b json.Number) bool {
	// Floats are precise enough for any id, and unlike fractions take no longer for a huge exponent.
	const bits = 512
	x, _, errA := big.ParseFloat(string(a), 10, bits, big.ToNearestEven)
	y, _, errB := big.ParseFloat(string(b), 10, bits, big.ToNearestEven)
	return a == b || errA == nil && errB == nil && x.Cmp(y) == 0
}

var jsonString = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)

// Readable writes arguments as words: spaced, so that [1,2] is not one number, and with their escapes resolved.
func Readable(args string) string {
	if !json.Valid([]byte(args)) {
		return args
	}
	var out bytes.Buffer
	from := 0
	between := func(to int) {
		for _, b := range []byte(args[from:to]) {
			if !isSpace(b) {
				out.WriteByte(b)
			}
			if b == ',' || b == ':' {
				out.WriteByte(' ')
			}
		}
	}
	for _, at := range jsonString().FindAllStringIndex(args, -1) {
		between(at[0])
		var text string
		_ = json.Unmarshal([]byte(args[at[0]:at[1]]), &text) // the whole is valid
		out.WriteString(`"` + text + `"`)
		from = at[1]
	}
	between(len(args))
	return out.String()
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\n' || b == '\r' }
