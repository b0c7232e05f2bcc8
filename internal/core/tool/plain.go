package tool

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/session"
)

// PlainMeaning rewrites the arguments that a weaker model gave in the wrong type, where they can mean
// only one thing: "3" for 3, "true" for true, a list in quotes for a list. The rest is left for Check to refuse.
func PlainMeaning(def session.ToolDef, args json.RawMessage) json.RawMessage {
	if compiled := compile(def.Schema); compiled != nil && kindOf(args) == "object" {
		return retype(compiled.Schema(), args)
	}
	return args
}

func retype(schema *jsonschema.Schema, value json.RawMessage) json.RawMessage {
	if schema = lessNull(schema); schema == nil {
		return value
	}
	wanted := schema.Types
	if schema.Type != "" {
		wanted = []string{schema.Type}
	}
	fits := func(value json.RawMessage) bool {
		return slices.Contains(wanted, kindOf(value)) || kindOf(value) == "number" && slices.Contains(wanted, "integer")
	}
	if len(wanted) > 0 && !fits(value) {
		if i := slices.IndexFunc(readings(value), fits); i >= 0 {
			value = readings(value)[i]
		}
	}
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	changed := false
	inner := func(schema *jsonschema.Schema, old json.RawMessage) json.RawMessage {
		now := retype(schema, old)
		changed = changed || !bytes.Equal(now, old)
		return now
	}
	switch {
	case schema.Properties != nil && json.Unmarshal(value, &fields) == nil:
		for name, field := range fields {
			fields[name] = inner(schema.Properties[name], field)
		}
		if changed {
			value, _ = plainjson.Marshal(fields) // each part is JSON
		}
	case schema.Items != nil && json.Unmarshal(value, &items) == nil:
		for i, item := range items {
			items[i] = inner(schema.Items, item)
		}
		if changed {
			value, _ = plainjson.Marshal(items)
		}
	}
	return value
}

// lessNull reads "this or null", which is how many servers describe an optional argument, as "this".
func lessNull(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema != nil && len(schema.AnyOf) == 2 {
		if i := slices.IndexFunc(schema.AnyOf, func(s *jsonschema.Schema) bool { return s.Type == "null" }); i >= 0 {
			return schema.AnyOf[1-i]
		}
	}
	return schema
}

// readings are the other values that one may stand for.
func readings(value json.RawMessage) []json.RawMessage {
	var text string
	switch kindOf(value) {
	case "number", "boolean":
		quoted, _ := json.Marshal(string(value)) // a string always encodes
		return []json.RawMessage{quoted}
	case "string":
		_ = json.Unmarshal(value, &text)
	default:
		return nil
	}
	if text = strings.TrimSpace(text); strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		text = strings.ToLower(text)
	}
	if !json.Valid([]byte(text)) || text == "null" {
		return nil
	}
	return []json.RawMessage{json.RawMessage(text)}
}

// kindOf gives the schema's name for a JSON value's type, by its first byte.
func kindOf(value json.RawMessage) string {
	if value = bytes.TrimSpace(value); len(value) == 0 {
		return ""
	}
	switch value[0] {
	case '{':
		return "object"
	case '[':
		return "array"
	case '"':
		return "string"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	}
	return "number"
}
