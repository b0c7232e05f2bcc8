package plainjson

import "testing"

func TestCanonical(t *testing.T) {
	for text, want := range map[string]string{
		`{ "b": "\u003c&\u00e9", "a": 12345678901234567890 }`: `{"a":12345678901234567890,"b":"<&é"}`,
		`{"a":1} and more`: `{"a":1} and more`,
		`{"broken`:         `{"broken`,
	} {
		if got := Canonical(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
