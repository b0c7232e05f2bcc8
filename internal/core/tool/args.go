package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/session"
)

// Check holds a call's arguments against the tool's schema. Its error names
// each argument at fault and says what the tool takes.
//
// It departs from JSON Schema twice. An argument that the schema does not name
// is refused unless the schema allows for others, since to ignore it would be
// to do something else than was asked. And null stands for an optional
// argument left out, as many models write it.
func Check(def session.ToolDef, args json.RawMessage) error {
	var fields map[string]any
	if len(bytes.TrimSpace(args)) > 0 && json.Unmarshal(args, &fields) != nil {
		return fmt.Errorf("the arguments of %s must be one JSON object", def.Name)
	}
	compiled := compile(def.Schema)
	if compiled == nil {
		return nil
	}
	if fields == nil {
		fields = map[string]any{}
	}
	schema := compiled.Schema()
	var problems []string
	for name, value := range fields {
		switch {
		case value == nil && !slices.Contains(schema.Required, name):
			delete(fields, name)
		case schema.Properties[name] == nil && isClosed(schema):
			problems = append(problems, fmt.Sprintf("there is no argument %.40q", name))
			delete(fields, name)
		}
	}
	slices.Sort(problems)
	if err := compiled.Validate(fields); err != nil {
		problems = append(problems, explain(schema, fields, err)...)
	}
	if len(problems) == 0 {
		return nil
	}
	return fmt.Errorf("%s. Call it like this: %s", strings.Join(problems[:min(len(problems), 8)], "; "), signature(def.Name, schema))
}

var schemas sync.Map // schema text to *jsonschema.Resolved

// compile returns nil for a schema that it cannot use. Such a schema comes
// from an MCP server, which then judges the arguments itself. Nothing that a
// schema refers to is ever fetched.
func compile(text json.RawMessage) *jsonschema.Resolved {
	if cached, ok := schemas.Load(string(text)); ok {
		return cached.(*jsonschema.Resolved)
	}
	var schema jsonschema.Schema
	var compiled *jsonschema.Resolved
	if json.Unmarshal(text, &schema) == nil {
		// The library refuses drafts that it does not know, though what tools use is the same in all.
		if strings.Contains(schema.Schema, "draft-0") {
			schema.Schema = "http://json-schema.org/draft-07/schema#"
		} else {
			schema.Schema = ""
		}
		compiled, _ = schema.Resolve(nil)
	}
	schemas.Store(string(text), compiled)
	return compiled
}

func isClosed(s *jsonschema.Schema) bool {
	if s.PatternProperties != nil || s.Ref != "" || len(s.AllOf)+len(s.AnyOf)+len(s.OneOf) > 0 || s.If != nil {
		return false
	}
	if s.AdditionalProperties != nil {
		return s.AdditionalProperties.Not != nil
	}
	return s.Properties != nil
}

var schemaPlace = lazy.Regexp(`validating \S+: `)

// explain finds all the usual mistakes, where the library stops at one.
func explain(schema *jsonschema.Schema, fields map[string]any, cause error) []string {
	var problems []string
	for _, name := range schema.Required {
		if _, ok := fields[name]; !ok {
			problems = append(problems, fmt.Sprintf("%q is missing", name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		property, got := schema.Properties[name], typeOf(fields[name])
		if property != nil && property.Type != "" && property.Type != got && (property.Type != "number" || got != "integer") {
			problems = append(problems, fmt.Sprintf("%q must be of type %s, not %s", name, property.Type, got))
		}
	}
	if len(problems) > 0 {
		return problems
	}
	places := schemaPlace().FindAllString(cause.Error(), -1)
	problem := fmt.Sprintf("%.300s", schemaPlace().ReplaceAllString(cause.Error(), ""))
	for _, place := range slices.Backward(places) {
		if name, ok := strings.CutPrefix(strings.TrimSuffix(place, ": "), "validating /properties/"); ok {
			return []string{fmt.Sprintf("%q is wrong (%s)", strings.ReplaceAll(name, "/properties/", "."), problem)}
		}
	}
	return []string{problem}
}

func typeOf(value any) string {
	switch v := value.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case float64:
		if v == float64(int64(v)) {
			return "integer"
		}
		return "number"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}

// signature reads like read_file(path: string, limit?: integer).
func signature(name string, schema *jsonschema.Schema) string {
	names := slices.Clone(schema.Required)
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if !slices.Contains(schema.Required, name) {
			names = append(names, name)
		}
	}
	for i, name := range names {
		if i >= len(schema.Required) {
			names[i] += "?"
		}
		if property := schema.Properties[name]; property != nil && property.Type != "" {
			names[i] += ": " + property.Type
		}
	}
	return name + "(" + strings.Join(names, ", ") + ")"
}
