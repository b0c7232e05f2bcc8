// Package builtin holds the tools that every lab session can switch on: a
// calculator, a clock, the weather and a search of attached documents.
//
// What the model is told about each is in describe/. It is sent with every
// request, so it is short, and the details are left to the error messages.
package builtin

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

//go:embed describe/*.json
var descriptions embed.FS

// Tools returns the lab's tools.
func Tools(weather WeatherConfig) []tool.Tool {
	return []tool.Tool{
		define("calculator", argument{name: "expression", example: "(2 + 3) * 4"}, calculate),
		define("current_time", argument{name: "timezone", example: "Asia/Tokyo", optional: true}, clock(time.Now).tell),
		define("get_weather", argument{name: "location", example: "Lisbon, Portugal"}, newWeather(weather).report),
		define("search_documents", argument{name: "query", example: "words to look for"}, search),
	}
}

// runFunc does a tool's work, given its one argument.
type runFunc func(ctx context.Context, value string, documents []session.Card) (string, error)

type builtinTool struct {
	def session.ToolDef
	arg argument
	run runFunc
}

// define panics if the embedded description is missing or malformed.
func define(name string, arg argument, run runFunc) builtinTool {
	data, _ := descriptions.ReadFile("describe/" + name + ".json")
	return builtinTool{tool.Describe(name, data), arg, run}
}

func (t builtinTool) Def() session.ToolDef { return t.def }

func (t builtinTool) Run(ctx context.Context, call tool.Call) (string, error) {
	value, err := t.arg.read(call.Args)
	if err != nil {
		return "", fmt.Errorf("%w. Call %s again like this: {%q: %q}", err, t.def.Name, t.arg.name, t.arg.example)
	}
	return t.run(ctx, value, call.Documents)
}

// maxArgument bounds, in bytes, the work that one call can ask for.
const maxArgument = 4000

// argument is the single text argument that each of these tools takes.
type argument struct {
	name, example string
	optional      bool
}

// read refuses arguments that it does not know: to ignore {"city": "Tokyo"}
// would be to answer another question than the one asked.
func (a argument) read(args json.RawMessage) (string, error) {
	var fields map[string]json.RawMessage
	if len(bytes.TrimSpace(args)) > 0 && json.Unmarshal(args, &fields) != nil {
		return "", errors.New("the arguments must be a JSON object")
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if name != a.name {
			return "", fmt.Errorf("there is no argument %.40q, only %q", name, a.name)
		}
	}
	var value string
	if raw, ok := fields[a.name]; ok && json.Unmarshal(raw, &value) != nil {
		var number json.Number
		if json.Unmarshal(raw, &number) != nil {
			return "", fmt.Errorf("%q must be one piece of text in quotes", a.name)
		}
		value = number.String()
	}
	value = strings.TrimSpace(value)
	switch {
	case value == "" && !a.optional:
		return "", fmt.Errorf("%q is missing or empty", a.name)
	case len(value) > maxArgument:
		return "", fmt.Errorf("%q is longer than %d bytes and must be shorter", a.name, maxArgument)
	}
	return value, nil
}

// compactJSON leaves <, > and & as they are, since a model reads the result.
func compactJSON(v any) (string, error) {
	data, err := plainjson.Marshal(v)
	return string(data), err
}
