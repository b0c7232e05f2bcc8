package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

const (
	additionalTools = "additional_tools"
	anyArguments    = `{"type":"object","properties":{}}`
	freeText        = `{"type":"object","properties":{"input":{"type":"string"}},"required":["input"]}`
)

// capitalType is a type in a schema as Gemini's SDKs write it.
var capitalType = lazy.Regexp(`"type":"[A-Z]+"`)

var description = lazy.Regexp(`"description"\s*:\s*"(?:[^"\\]|\\.)*"`)

// toolSlot is how one of Tools lies in the body.
type toolSlot struct {
	jsonObject
	// list is one of toolLists, and at is the place in it. If that is a group, inner is the place in its member group.
	list, group string
	at, inner   int
	// wrapper is the member in which Chat keeps the definition.
	wrapper, namespace string
	// builtIn marks a tool whose definition is the provider's.
	builtIn, freeText bool
}

func (t toolSlot) definition() jsonObject {
	if t.wrapper != "" {
		return t.child(t.wrapper)
	}
	return t.jsonObject
}

var (
	toolLists   = []string{"functions", "tools", additionalTools}
	schemaNames = []string{"parameters", "input_schema", "parametersJsonSchema", "parameters_json_schema"}
)

func (r *Request) toolList(name string) jsonList {
	if name == additionalTools {
		return listOf(r.toolItem.get("tools"))
	}
	return listOf(r.top.get(name))
}

func (r *reader) readTools() {
	if first := r.history.items; r.Format == Responses && len(first) > 0 && first[0].Get("type").Str == additionalTools {
		r.toolItem = objectOf(first[0].Raw)
	}
	names := map[string]int{}
	for _, list := range toolLists {
		for at, item := range r.toolList(list).items {
			t := toolSlot{jsonObject: objectOf(item.Raw), list: list, at: at}
			group := t.spelling("functionDeclarations", "function_declarations", "tools")
			if !t.has(group) || group == "tools" && t.str("type") != "namespace" {
				r.addTool(t, names)
				continue
			}
			for i, inner := range listOf(t.get(group)).items {
				r.addTool(toolSlot{jsonObject: objectOf(inner.Raw), list: list, group: group, at: at, inner: i, namespace: t.str("name")}, names)
			}
		}
	}
}

func (r *reader) addTool(t toolSlot, names map[string]int) {
	kind := t.str("type")
	if (kind == "" || kind == "function" || kind == "custom") && t.child(cmp.Or(kind, "function")).is() {
		t.wrapper = cmp.Or(kind, "function")
	}
	d := t.definition()
	def, schema := session.ToolDef{Name: d.str("name"), Description: d.str("description")}, d.child(d.spelling(schemaNames...))
	text := anyArguments
	switch {
	case kind == "custom" && !schema.is():
		t.freeText, text = true, freeText
	case kind != "" && kind != "function" && kind != "custom", r.Format == Gemini && t.group == "" && len(t.members) > 0:
		t.builtIn = true
		def.Name = cmp.Or(def.Name, d.str("server_label"), kind, t.members[0].name)
		def.Description = "The provider defines this tool: " + compacted(t.with(unset(cacheControl), unset("authorization"), unset("headers")).text)
	case len(schema.members) == 0:
	case schema.has("type"):
		if text = compacted(schema.raw); r.Format == Gemini {
			text = capitalType().ReplaceAllStringFunc(text, strings.ToLower)
		}
	default: // providers let a schema leave out that it describes an object
		text = `{"type":"object",` + compacted(schema.raw)[1:]
	}
	if def.Name == "" && r.Flaw == nil {
		r.Flaw = fmt.Errorf(`%s[%d] has no "name"`, t.list, t.at)
	} else if names[def.Name] > 0 && t.namespace == "" && !t.builtIn && r.Flaw == nil {
		r.Flaw = fmt.Errorf("two tools are named %.100s. Remove one", def.Name)
	}
	name := detached(cmp.Or(def.Name, "unnamed"))
	for def.Name = name; names[def.Name] > 0; def.Name = fmt.Sprintf("%s_%d", name, names[name]) {
		names[name]++
	}
	names[def.Name]++
	def.Description, def.Schema = detached(def.Description), json.RawMessage(text)
	r.Tools, r.tools = append(r.Tools, def), append(r.tools, t)
}

func sameJSON(a, b string) bool { return a == b || plainjson.Canonical(a) == plainjson.Canonical(b) }

// writeTools keeps the request's own tools in their order, and puts the others last. item is what becomes of toolItem.
func (w *rewriter) writeTools() (settings []setting, item fragment, err error) {
	for _, def := range w.change.Tools {
		if len(def.Schema) > 0 && !json.Valid(def.Schema) {
			return nil, item, fault.New(fault.BadRequest, "The schema of the tool %s is not JSON. Edit the tool or switch it off.", def.Name)
		}
	}
	written, own := w.ownTools(), map[string]bool{}
	for _, def := range w.Tools {
		own[def.Name] = true
	}
	var added []element
	for _, def := range w.change.Tools {
		if !own[def.Name] {
			own[def.Name], added = true, append(added, element{w.newTool(def), -1})
			w.sentTools = append(w.sentTools, def)
		}
	}
	home := w.top.spelling("tools", "functions")
	if item = verbatim(w.toolItem.raw); w.toolItem.is() && !w.top.has(home) {
		home = additionalTools
	}
	for _, name := range toolLists {
		list, replaced := w.toolList(name), map[int]fragment{}
		for i := 0; i < len(w.tools); {
			t, inner := w.tools[i], map[int]fragment{}
			for ; i < len(w.tools) && w.tools[i].list == t.list && w.tools[i].at == t.at; i++ {
				inner[w.tools[i].inner] = written[i]
			}
			if t.list != name {
				continue
			} else if replaced[t.at] = inner[0]; t.group == "" {
				continue
			}
			group := objectOf(list.items[t.at].Raw)
			members := listOf(group.get(t.group))
			elements := members.replacing(inner)
			if w.Format == Gemini {
				elements, added = append(elements, added...), nil
			}
			if replaced[t.at] = (fragment{}); len(elements) > 0 {
				replaced[t.at] = group.with(setting{t.group, members.of(elements)})
			} else if w.Format == Gemini && len(group.members) > 1 {
				replaced[t.at] = group.with(unset(t.group))
			}
		}
		elements := list.replacing(replaced)
		if name == home && len(added) > 0 {
			if w.Format == Gemini {
				added = []element{{newObject(setting{"functionDeclarations", jsonList{}.of(added)}), -1}}
			}
			elements = append(elements, added...)
		}
		switch {
		case len(elements) > 0 && name == additionalTools:
			item = w.toolItem.with(setting{"tools", list.of(elements)})
		case len(elements) > 0:
			settings = append(settings, setting{name, list.of(elements)})
		case len(list.items) > 0 && name == additionalTools:
			item = fragment{}
		case len(list.items) > 0:
			settings = append(settings, unset(name))
		}
	}
	return append(settings, w.fitToolChoice()...), item, nil
}

// ownTools writes each of the request's tools. One that is not offered is empty.
func (w *rewriter) ownTools() []fragment {
	written, marker := make([]fragment, len(w.tools)), ""
	loaded := func(i int) bool { return !w.tools[i].get("defer_loading").Bool() }
	anyLoaded := len(w.offered) > len(w.Tools)-len(w.withdrawn) || len(w.withdrawn) == 0 || w.Format != Messages
	for i, def := range w.Tools {
		anyLoaded = anyLoaded || !w.withdrawn[def.Name] && loaded(i)
	}
	for i, t := range slices.Backward(w.tools) {
		own := w.Tools[i]
		def, offered := w.offered[own.Name]
		if !offered {
			marker = cmp.Or(t.get(cacheControl).Raw, marker)
			continue
		}
		settings, markerBytes := w.toolEdits(t, own, def), t.markerBytes()
		if !anyLoaded {
			settings = append(settings, unset("defer_loading"))
			w.repairs.Add("deferred_tools", "Only tools that load on demand are left, and Anthropic refuses that, so they were sent in full.")
		}
		if marker != "" && loaded(i) && t.is() {
			if !t.has(cacheControl) {
				settings, markerBytes = append(settings, setting{cacheControl, verbatim(marker)}), addedMarkerBytes(marker)
				w.noteMarker()
			}
			marker = ""
		}
		if written[i] = verbatim(t.raw); len(settings) > 0 {
			written[i], own = t.with(settings...), def
		}
		written[i], w.sentTools = written[i].from(model.SourceTool+own.Name, markerBytes), append(w.sentTools, own)
	}
	slices.Reverse(w.sentTools)
	return written
}

func (w *rewriter) toolEdits(t toolSlot, own, def session.ToolDef) (settings []setting) {
	d, schema := t.definition(), cmp.Or(string(def.Schema), anyArguments)
	described, reshaped := def.Description != own.Description, !sameJSON(schema, string(own.Schema))
	if t.builtIn && described || (t.builtIn || t.freeText) && reshaped {
		w.repairs.Add(model.RepairToolSchema, fmt.Sprintf("The provider decides what the tool %s takes, so that was sent unchanged.", own.Name))
		described, reshaped = described && !t.builtIn, false
	}
	if described {
		settings = append(settings, setting{"description", quoted(def.Description)})
	}
	if reshaped {
		name := d.spelling(w.schemaName(), "parameters_json_schema")
		settings = append(settings, unset(d.spelling(schemaNames...)), setting{name, verbatim(schema)})
		if d.get("strict").Bool() && !sameJSON(undescribed(schema), undescribed(string(own.Schema))) {
			settings = append(settings, setting{"strict", verbatim("false")})
			w.repairs.Add(model.RepairToolSchema, fmt.Sprintf(`A strict tool's schema has rules of its own, so the edited one of %s was sent without "strict".`, own.Name))
		}
	}
	if t.wrapper != "" && len(settings) > 0 {
		return []setting{{t.wrapper, d.with(settings...)}}
	}
	return settings
}

// undescribed empties a schema's descriptions, on which no rule of strictness depends.
func undescribed(schema string) string {
	return description().ReplaceAllLiteralString(schema, `"description":""`)
}

func (r *Request) schemaName() string {
	return cmp.Or(map[Format]string{Messages: "input_schema", Gemini: "parametersJsonSchema"}[r.Format], "parameters")
}

func (w *rewriter) newTool(def session.ToolDef) fragment {
	function := setting{"type", quoted("function")}
	settings := []setting{{"name", quoted(def.Name)}, {"description", quoted(def.Description)}, {w.schemaName(), verbatim(cmp.Or(string(def.Schema), anyArguments))}}
	if w.Format == Chat && w.top.spelling("tools", "functions") == "tools" {
		settings = []setting{function, {"function", newObject(settings...)}}
	} else if w.Format == Responses {
		settings = slices.Concat([]setting{function}, settings, []setting{{"strict", verbatim("false")}})
	}
	return newObject(settings...).from(model.SourceTool+def.Name, 0)
}

// fitToolChoice leaves out the settings that speak of tools which were taken away.
func (w *rewriter) fitToolChoice() (settings []setting) {
	if len(w.withdrawn) == 0 {
		return nil
	}
	for _, name := range []string{"tool_choice", "function_call", "toolConfig", "tool_config", "parallel_tool_calls"} {
		if name == "parallel_tool_calls" && w.Format != Chat { // which alone refuses it with no tools
			continue
		}
		if choice := w.top.get(name); choice.Exists() && (len(w.offered) == 0 || choice.IsObject() && w.namesWithdrawn(choice)) {
			settings = append(settings, unset(name))
			w.repairs.Add("tool_choice", "The request's choice of tool counted on one that is switched off, so that setting was left out.")
		}
	}
	return settings
}

// namesWithdrawn looks for a withdrawn tool's name anywhere in a value, since each format has several shapes of choice.
func (w *rewriter) namesWithdrawn(value gjson.Result) bool {
	tokens := strings.Split(value.Raw, `"`)
	for i := 1; i+1 < len(tokens); i += 2 {
		if w.withdrawn[tokens[i]] && !strings.HasPrefix(strings.TrimSpace(tokens[i+1]), ":") {
			return true
		}
	}
	return false
}
