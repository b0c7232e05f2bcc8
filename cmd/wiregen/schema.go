package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"reflect"
	"slices"
	"strings"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	research "glassbox/internal/feature/research/api"
	"glassbox/internal/server"

	"github.com/invopop/jsonschema"
)

const defsPath = "#/$defs/"

// renamed avoids names that TypeScript already has, or that say too little without their package.
var renamed = map[string]string{
	"wire.Error": "CommandError", "wire.Partial": "StatePatch", "model.Info": "ModelInfo", "experiment.Estimate": "ExperimentEstimate", "class.OwnSeat": "Seat",
	"check.Call": "TrialCall", "check.Result": "CheckResult", "check.Match": "CheckMatch", "check.Values": "ArgumentValues", "check.Short": "ShortCheck",
}

// api is the features with every type that they name.
type api struct {
	features  []server.Feature
	commands  map[string]engine.Handler
	messages  []wire.Message
	reflector jsonschema.Reflector
	// defs has each type by name, and types the Go type behind it, since TypeScript has one namespace for all our packages.
	defs  jsonschema.Definitions
	types map[string]reflect.Type
	// bodies names those that no other need hold.
	bodies []string
}

func describe(features []server.Feature) (*api, error) {
	states := &jsonschema.Schema{Type: "string"}
	for _, state := range research.ResearchStates {
		states.Enum = append(states.Enum, state)
	}
	a := &api{features: features, commands: server.Commands(features), messages: wire.Messages, defs: jsonschema.Definitions{"ResearchState": states}, types: map[string]reflect.Type{}}
	a.reflector = jsonschema.Reflector{Anonymous: true, Namer: a.name, Mapper: func(t reflect.Type) *jsonschema.Schema {
		if t != reflect.TypeFor[research.ResearchState]() {
			return nil
		}
		return refer("ResearchState") // where the reflector would write "string"
	}}
	for _, dir := range []string{"internal/core", "internal/feature"} {
		if err := a.reflector.AddGoComments("glassbox", dir, jsonschema.WithFullComment()); err != nil {
			return nil, fmt.Errorf("read comments in %s: %w", dir, err)
		}
	}
	for _, f := range features {
		a.messages = append(a.messages, f.Messages...)
		bodies := f.Types
		for _, route := range f.Routes {
			bodies = append(bodies, route.Handler.Body, route.Handler.Answer)
		}
		for _, body := range bodies {
			switch body.(type) {
			case nil, server.None, server.File:
			default:
				a.bodies = append(a.bodies, a.define(body))
			}
		}
	}
	// The reflector takes the fields of an embedded pointer to be required.
	patch, optional := a.defs[a.define(wire.Partial{})], a.defs[a.define(wire.SetupView{})].Required
	patch.Required = slices.DeleteFunc(patch.Required, func(name string) bool { return slices.Contains(optional, name) })
	return a, nil
}

func (a *api) name(t reflect.Type) string {
	name := cmp.Or(renamed[t.String()], t.Name())
	if t.Kind() != reflect.Struct || name == "" {
		return name
	}
	if cmd, ok := reflect.Zero(t).Interface().(wire.Command); ok && t != reflect.TypeFor[wire.Envelope]() {
		noun, verb, _ := strings.Cut(cmd.CommandType(), ":")
		name = strings.ToUpper(noun[:1]) + noun[1:] + strings.ToUpper(verb[:1]) + verb[1:] + "Command"
	}
	if other, taken := a.types[name]; taken && other != t {
		log.Fatalf("%v and %v would both be %s; rename one", other, t, name)
	}
	a.types[name] = t
	return name
}

// define adds a value's type and those that it holds, and gives its name.
func (a *api) define(v any) string {
	s := a.reflector.Reflect(v)
	for name, def := range s.Definitions {
		a.defs[name] = cmp.Or(a.defs[name], def)
	}
	return strings.TrimPrefix(s.Ref, defsPath)
}

func refer(name string) *jsonschema.Schema { return &jsonschema.Schema{Ref: defsPath + name} }

// schema changes the types to suit TypeScript, so it comes after reference.
func (a *api) schema() *jsonschema.Schema {
	messages, commands := &jsonschema.Schema{}, &jsonschema.Schema{}
	frame := func(union *jsonschema.Schema, frameType string, fields any) *jsonschema.Schema {
		name := a.define(fields)
		def := a.defs[name]
		def.Properties.Set("type", &jsonschema.Schema{Const: frameType})
		def.Required, union.OneOf = append(def.Required, "type"), append(union.OneOf, refer(name))
		return def
	}
	for _, m := range a.messages {
		frame(messages, m.MessageType(), m)
	}
	for _, name := range slices.Sorted(maps.Keys(a.commands)) {
		def := frame(commands, name, a.commands[name].New())
		for _, shared := range []string{"id", "branchId"} { // of wire.Envelope
			def.Properties.Set(shared, &jsonschema.Schema{Type: "string"})
		}
	}
	a.defs["ServerMessage"], a.defs["Command"] = messages, commands

	// Beside a description, a reference would become a numbered copy of its type.
	for _, def := range a.defs {
		for p := def.Properties.Oldest(); p != nil; p = p.Next() {
			if s := p.Value; s.Ref != "" && s.Description != "" {
				s.AllOf, s.Ref = []*jsonschema.Schema{{Ref: s.Ref}}, ""
			}
		}
	}
	// Sorted, the output owes nothing to the order of the features.
	root := &jsonschema.Schema{Title: "Wire", Definitions: a.defs}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(a.bodies, "ServerMessage", "Command")))) {
		root.OneOf = append(root.OneOf, refer(name))
	}
	return root
}
