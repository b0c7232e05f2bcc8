// Command wiregen prints a JSON Schema of the wire types, from which the web
// app's TypeScript types are made. Run it from the module's root.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"glassbox/internal/app"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/server"

	"github.com/invopop/jsonschema"
)

// renamed avoids names that TypeScript already has, or that say too little without their package.
var renamed = map[string]string{
	"wire.Error": "CommandError", "wire.Partial": "StatePatch", "model.Info": "ModelInfo", "class.OwnSeat": "Seat",
	"check.Call": "TrialCall", "check.Result": "CheckResult", "check.Match": "CheckMatch", "check.Values": "ArgumentValues", "check.Short": "ShortCheck",
}

// named holds the Go type behind each name, since TypeScript has one namespace for all our packages.
var named = map[string]reflect.Type{}

func typeName(t reflect.Type) string {
	name := cmp.Or(renamed[t.String()], t.Name())
	if cmd, ok := reflect.Zero(t).Interface().(wire.Command); ok && t.Kind() == reflect.Struct {
		noun, verb, _ := strings.Cut(cmd.CommandType(), ":")
		return strings.ToUpper(noun[:1]) + noun[1:] + strings.ToUpper(verb[:1]) + verb[1:] + "Command"
	}
	if t.Kind() == reflect.Struct && name != "" {
		if other, taken := named[name]; taken && other != t {
			log.Fatalf("%v and %v would both be %s; rename one", other, t, name)
		}
		named[name] = t
	}
	return name
}

// researchState gives the states one named type, where the reflector would write "string".
func researchState(t reflect.Type) *jsonschema.Schema {
	if t != reflect.TypeFor[api.ResearchState]() {
		return nil
	}
	return &jsonschema.Schema{Ref: "#/$defs/ResearchState"}
}

func main() {
	schema, err := build()
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(schema)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func build() (*jsonschema.Schema, error) {
	reflector := jsonschema.Reflector{Anonymous: true, Namer: typeName, Mapper: researchState}
	for _, dir := range []string{"internal/core", "internal/feature"} {
		if err := reflector.AddGoComments("glassbox", dir, jsonschema.WithFullComment()); err != nil {
			return nil, fmt.Errorf("read comments in %s: %w", dir, err)
		}
	}
	states := &jsonschema.Schema{Type: "string"}
	for _, state := range api.ResearchStates {
		states.Enum = append(states.Enum, state)
	}
	defs := jsonschema.Definitions{"ResearchState": states}
	define := func(v any) *jsonschema.Schema {
		s := reflector.Reflect(v)
		for name, def := range s.Definitions {
			if defs[name] == nil {
				defs[name] = def
			}
		}
		return &jsonschema.Schema{Ref: s.Ref}
	}

	root := &jsonschema.Schema{Title: "Wire", Definitions: defs}
	messages := &jsonschema.Schema{}
	features, sent := app.Describe(), wire.Messages
	for _, f := range features {
		sent = append(sent, f.Messages...)
	}
	for _, m := range sent {
		messages.OneOf = append(messages.OneOf, define(m))
		def := defs[typeName(reflect.TypeOf(m))]
		def.Properties.Set("type", &jsonschema.Schema{Const: m.MessageType()})
		def.Required = append(def.Required, "type")
	}
	defs["ServerMessage"] = messages
	root.OneOf = append(root.OneOf, &jsonschema.Schema{Ref: "#/$defs/ServerMessage"}, &jsonschema.Schema{Ref: "#/$defs/Command"})
	commands := server.Commands(features)
	defs["Command"] = &jsonschema.Schema{}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		payload := commands[name].New()
		defs["Command"].OneOf = append(defs["Command"].OneOf, define(payload))
		def := defs[typeName(reflect.TypeOf(payload).Elem())]
		def.Properties.Set("type", &jsonschema.Schema{Const: name})
		def.Required = append(def.Required, "type")
		for _, shared := range []string{"id", "branchId"} { // of wire.Envelope
			def.Properties.Set(shared, &jsonschema.Schema{Type: "string"})
		}
	}
	var bodies []any
	for _, f := range features {
		bodies = append(bodies, f.Types...)
		for _, route := range f.Routes {
			bodies = append(bodies, route.Handler.Body, route.Handler.Answer)
		}
	}
	bodies = slices.DeleteFunc(bodies, func(body any) bool {
		switch body.(type) {
		case nil, server.None, server.File:
			return true
		}
		return false
	})
	for _, body := range bodies {
		root.OneOf = append(root.OneOf, define(body))
	}

	// Beside a description, a reference would become a numbered copy of its type.
	for _, def := range defs {
		for p := def.Properties.Oldest(); p != nil; p = p.Next() {
			if s := p.Value; s.Ref != "" && s.Description != "" {
				s.AllOf, s.Ref = []*jsonschema.Schema{{Ref: s.Ref}}, ""
			}
		}
	}
	// The order of the output then owes nothing to that of the features.
	slices.SortFunc(root.OneOf, func(a, b *jsonschema.Schema) int { return cmp.Compare(a.Ref, b.Ref) })
	root.OneOf = slices.CompactFunc(root.OneOf, func(a, b *jsonschema.Schema) bool { return a.Ref == b.Ref })

	// The reflector takes the fields of an embedded pointer to be required.
	define(wire.SetupView{})
	patch, optional := defs[renamed["wire.Partial"]], defs["SetupView"].Required
	patch.Required = slices.DeleteFunc(patch.Required, func(name string) bool { return slices.Contains(optional, name) })
	return root, nil
}
