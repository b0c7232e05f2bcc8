package importer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/session"
)

const maxToolName = 64

var (
	notInNames = lazy.Regexp(`[^a-zA-Z0-9_-]`)
	// clientTool is a tool whose schema Anthropic's models know, and which the caller runs.
	clientTool = lazy.Regexp(`^(bash|text_editor|computer|memory)_\d+$`)
)

// toolName gives a name that every provider takes, and the same one each time.
func (r *request) toolName(theirs string) string {
	if r.names[theirs] != "" {
		return r.names[theirs]
	}
	name := notInNames().ReplaceAllString(theirs, "_")
	if strings.ContainsAny(name[:1], "0123456789-") {
		name = "_" + name
	}
	if name = name[:min(len(name), maxToolName)]; name != theirs {
		if slices.ContainsFunc(r.CustomTools, func(def session.ToolDef) bool { return def.Name == name }) {
			name = fmt.Sprintf("%.58s_%d", name, len(r.names))
		}
		r.note("The tool %.100q is named %s here, since not every provider takes its name.", theirs, name)
	}
	r.names[theirs] = name
	return name
}

func (r *request) readTools(top fields) error {
	if err := each(top["functions"], "functions", r.readTool); err != nil {
		return err
	}
	return each(top["tools"], "tools", r.readTool)
}

func (r *request) readTool(t fields, where string) error {
	kind := t.text("type")
	if inner := t.object(kind); inner != nil && (kind == "function" || kind == "custom") {
		t = inner
	}
	schema := t["parameters"]
	switch {
	case t.has("input_schema"):
		r.format, schema = messagesFormat, t["input_schema"]
	case kind == "custom":
		r.note("The tool %.100q takes free text, which here is its one argument, \"input\".", t.text("name"))
		schema = json.RawMessage(`{"type":"object","properties":{"input":{"type":"string"}},"required":["input"]}`)
	case clientTool().MatchString(kind):
		r.note("The request has no schema for Anthropic's tool %.100q, so here it has no description and takes any arguments.", t.text("name"))
	case kind != "" && kind != "function":
		r.note("The tool %.60q runs at the provider, and was left out.", kind)
		return nil
	}
	if t.text("name") == "" {
		return unreadable(`In this request, %s has no "name".`, where)
	}
	if string(t["strict"]) == "true" {
		r.note(`Tools are sent without "strict", so a model may stray from their schemas.`)
	}
	// Providers let a schema leave out that it describes an object.
	if shape := (fields{"schema": schema}).object("schema"); shape != nil && len(shape) == 0 {
		schema = nil
	} else if shape != nil && shape["type"] == nil {
		schema = append([]byte(`{"type":"object",`), bytes.TrimPrefix(schema, []byte("{"))...)
	}
	name := r.toolName(t.text("name"))
	if slices.ContainsFunc(r.CustomTools, func(def session.ToolDef) bool { return def.Name == name }) {
		return unreadable("In this request, two tools are named %s. Remove one.", name)
	}
	if len(r.CustomTools) <= maxTools { // one more, and the engine refuses them
		r.CustomTools = append(r.CustomTools, session.ToolDef{Name: name, Description: t.text("description"), Schema: schema})
	}
	return nil
}

const maxTools = 128
