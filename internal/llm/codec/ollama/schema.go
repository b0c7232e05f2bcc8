package ollama

import (
	"bytes"
	"encoding/json"
	"fmt"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// fitSchema mends the one thing in a valid schema that makes Ollama refuse the
// whole request: true or false where it expects an object.
func (r *renderer) fitSchema(def *session.ToolDef) {
	var schema map[string]any
	dec := json.NewDecoder(bytes.NewReader(def.Schema))
	dec.UseNumber()
	if dec.Decode(&schema) != nil || !spellOut(schema) {
		return
	}
	def.Schema, _ = json.Marshal(schema) // it was just decoded
	r.repairs.Add(model.RepairToolSchema, fmt.Sprintf("The schema of %s uses true or false as a schema, which Ollama cannot read, so the same was said with an object.", def.Name))
}

// spellOut goes where Ollama's own parser goes, and reports whether it changed anything.
func spellOut(schema map[string]any) (changed bool) {
	visit := func(v any) any {
		switch v := v.(type) {
		case map[string]any:
			changed = spellOut(v) || changed
		case bool:
			if changed = true; v {
				return json.RawMessage(`{}`)
			}
			return json.RawMessage(`{"not":{}}`)
		}
		return v
	}
	properties, _ := schema["properties"].(map[string]any)
	for name, v := range properties {
		properties[name] = visit(v)
	}
	choices, _ := schema["anyOf"].([]any)
	for i, v := range choices {
		choices[i] = visit(v)
	}
	return changed
}
