// Package plainjson writes JSON that leaves <, > and & as they are. encoding/json escapes them
// even inside raw JSON, which would alter a tool's schema, and with it the next request.
package plainjson

import (
	"bytes"
	"encoding/json"
	"strings"
)

// Marshal is json.Marshal without those escapes.
func Marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// Canonical writes JSON again with its keys sorted, its escapes resolved and no spacing,
// so that equal values read the same. Text that is not JSON stays as it is.
// Stored seals hash its output, so that must not change.
func Canonical(text string) string {
	var v any
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	if !json.Valid([]byte(text)) || dec.Decode(&v) != nil {
		return text
	}
	out, _ := Marshal(v) // it was just decoded
	return string(out)
}
