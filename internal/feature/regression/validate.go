package regression

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/check"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

// validate tries a check part by part, so that a mistake has a line.
func validate(c check.Check) error {
	if c.Empty() {
		return at("check", `A test needs a [check] that says what the reply must do, such as calls = "refund" or says = ["yes"].`)
	}
	for _, part := range []struct {
		name string
		check.Check
	}{
		{"args", check.Check{Calls: c.Calls, Args: c.Args}},
		{"argsNot", check.Check{Calls: c.Calls, ArgsNot: c.ArgsNot}},
		{"argsSay", check.Check{Calls: c.Calls, ArgsSay: c.ArgsSay}},
		{"avoids", check.Check{Calls: c.Calls, Avoids: c.Avoids}},
		{"says", check.Check{Says: c.Says}},
		{"omits", check.Check{Omits: c.Omits}},
		{"matches", check.Check{Matches: c.Matches}},
		{"matchesNot", check.Check{MatchesNot: c.MatchesNot}},
	} {
		if err := part.Validate(); err != nil {
			return at("check."+part.name, "The check %v.", err)
		}
	}
	return nil
}

// fits refuses a check that names a tool or an argument which the request lacks. A misspelt one could never fail, or never pass.
func fits(c check.Check, r *foreign.Request) error {
	for _, name := range c.Avoids {
		if _, err := offered(r, "check.avoids", name); err != nil {
			return err
		}
	}
	if c.Calls == "" {
		return nil
	}
	tool, err := offered(r, "check.calls", c.Calls)
	if err != nil {
		return err
	}
	schema := gjson.ParseBytes(tool.Schema)
	known, more := schema.Get("properties").Map(), schema.Get("additionalProperties")
	if len(known) == 0 || more.Bool() || more.IsObject() {
		return nil
	}
	for i, values := range []check.Values{c.Args, c.ArgsNot} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if !known[name].Exists() {
				return at([]string{"check.args.", "check.argsNot."}[i]+name, "%s has no argument %.60q. It has %.300s.", tool.Name, name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
			}
		}
	}
	return nil
}

func offered(r *foreign.Request, key, name string) (session.ToolDef, error) {
	var names []string
	for _, tool := range r.Tools {
		if names = append(names, tool.Name); tool.Name == name {
			return tool, nil
		}
	}
	switch {
	case len(names) == 0:
		return session.ToolDef{}, at(key, "The check is about a tool, but the request offers none.")
	case name == check.AnyTool:
		return session.ToolDef{}, nil
	}
	return session.ToolDef{}, at(key, "The request offers no tool %.60q. It has %.300s.", name, strings.Join(names, ", "))
}
