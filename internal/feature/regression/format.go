package regression

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/check"
)

// checkLines writes what stands under [check], as a person would: the library gives each argument a table, and quotes its numbers.
// It reports false for a value that TOML cannot hold.
func checkLines(c check.Check) (lines string, ok bool) {
	data, _ := plainjson.Marshal(c)
	var fields check.Values
	ok = json.Unmarshal(data, &fields) == nil
	var out strings.Builder
	var write func(key string, value any)
	write = func(key string, value any) {
		if object, _ := value.(map[string]any); len(object) > 0 {
			for _, name := range slices.Sorted(maps.Keys(object)) {
				write(key+"."+tomlKey(name), object[name])
			}
			return
		}
		text, fits := tomlValue(value)
		ok = ok && fits
		fmt.Fprintf(&out, "%s = %s\n", key, text)
	}
	for _, name := range checkFields {
		if value, set := fields[name]; set {
			write(name, value)
		}
	}
	return out.String(), ok
}

var bareKey = lazy.Regexp(`^[\w-]+$`)

func tomlKey(name string) string {
	if bareKey().MatchString(name) {
		return name
	}
	return quote(name)
}

// quote relies on JSON's escapes being TOML's too, where only DEL needs one more.
func quote(text string) string {
	data, _ := plainjson.Marshal(text)
	return strings.ReplaceAll(string(data), "\x7f", `\u007f`)
}

// tomlValue writes decoded JSON. TOML has no null, and no whole number past 64 bits.
func tomlValue(value any) (text string, ok bool) {
	var items []string
	ok = true
	add := func(prefix string, item any) {
		text, fits := tomlValue(item)
		items, ok = append(items, prefix+text), ok && fits
	}
	switch value := value.(type) {
	case string:
		return quote(value), true
	case bool:
		return fmt.Sprint(value), true
	case json.Number:
		_, err := value.Int64()
		return value.String(), err == nil || strings.ContainsAny(value.String(), ".eE")
	case []any:
		for _, item := range value {
			add("", item)
		}
		return "[" + strings.Join(items, ", ") + "]", ok
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			add(tomlKey(name)+" = ", value[name])
		}
		return "{" + strings.Join(items, ", ") + "}", ok
	}
	return "", false
}

// text writes a test's file, with the check as it was typed.
func (f file) text(checkLines string) string {
	lines := []string{"# Run with: glassbox test", "request = " + quote(f.Request)}
	if f.Instructions != nil {
		lines = append(lines, "instructions = "+quote(*f.Instructions))
	}
	lines = append(lines, "model = "+quote(f.Model))
	if len(f.Betas) > 0 {
		lines = append(lines, `betas = ["`+strings.Join(f.Betas, `", "`)+`"]`)
	}
	return strings.Join(append(lines, fmt.Sprintf("pass_rate = %g", *f.PassRate), "", "[check]", strings.TrimSpace(checkLines), ""), "\n")
}
