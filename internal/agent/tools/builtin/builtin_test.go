package builtin

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"glassbox/internal/core/tool"
)

// call runs a tool whose weather service, if it needs one, is at address.
func call(t *testing.T, address, name string, c tool.Call) (string, error) {
	t.Helper()
	return tool.NewRegistry(Tools(WeatherConfig{BaseURL: address})...).Find(name).Run(t.Context(), c)
}

func wantError(t *testing.T, input string, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("%.60s: error = %v, want one with %q", input, err, part)
	}
}

func TestDescriptionsMatchWhatRunReads(t *testing.T) {
	for _, each := range Tools(WeatherConfig{}) {
		def, arg := each.Def(), each.(builtinTool).arg
		var schema struct {
			Properties map[string]struct{ Type string }
			Required   []string
		}
		if err := json.Unmarshal(def.Schema, &schema); err != nil {
			t.Fatal(err)
		}
		if len(schema.Properties) != 1 || schema.Properties[arg.name].Type != "string" || arg.optional != (len(schema.Required) == 0) {
			t.Errorf("%s reads %+v but declares %s", def.Name, arg, def.Schema)
		}
		if n := len(def.Description); n == 0 || n > 120 {
			t.Errorf("%s has a description of %d bytes", def.Name, n)
		}
	}
}

func TestWrongArgumentsShowTheRightCall(t *testing.T) {
	for args, want := range map[string]string{
		``:                        "missing",
		`{"expression":null}`:     "missing",
		`{"expression":" "}`:      "missing",
		`["1+1"]`:                 "JSON object",
		`{"expression":`:          "JSON object",
		`{"expr":"1+1"}`:          `no argument "expr"`,
		`{"expression":{"a": 1}}`: "text in quotes",
		`{"expression":"` + strings.Repeat("1", 4001) + `"}`: "4000 bytes",
	} {
		_, err := call(t, "", "calculator", tool.Call{Args: []byte(args)})
		wantError(t, args, err, want)
		wantError(t, args, err, `Call calculator again like this: {"expression": "(2 + 3) * 4"}`)
	}
	if got, err := call(t, "", "calculator", tool.Call{Args: []byte(`{"expression":42}`)}); got != "42" {
		t.Errorf("a bare number gave %q, %v", got, err)
	}
}

func TestClock(t *testing.T) {
	now := clock(func() time.Time { return time.Date(2026, 7, 1, 23, 30, 0, 0, time.UTC) })
	const newYork = `{"date":"2026-07-01","weekday":"Wednesday","time":"19:30:00","timezone":"America/New_York","utc_offset":"-04:00"}`
	for zone, want := range map[string]string{
		"America/New_York": newYork,
		"New York":         newYork,
		"Asia/Kathmandu":   `"date":"2026-07-02","weekday":"Thursday","time":"05:15:00"`,
		"europe/lisbon":    `"time":"00:30:00"`,
		"utc":              `"time":"23:30:00"`,
		"UTC-3:30":         `"time":"20:00:00"`,
		"GMT+2":            `"time":"01:30:00"`,
		"":                 "this computer's",
	} {
		if got, err := now.tell(t.Context(), zone, nil); !strings.Contains(got, want) {
			t.Errorf("%q gave %s, %v; want %s", zone, got, err, want)
		}
	}
	for _, zone := range []string{"Mars/Olympus", "Europe", "UTC+25", "../UTC"} {
		_, err := now.tell(t.Context(), zone, nil)
		wantError(t, zone, err, "such as Asia/Tokyo")
	}
}
