package tool

import (
	"encoding/json"
	"testing"

	"glassbox/internal/core/session"
)

func TestArgumentsAreTakenAtTheirPlainMeaning(t *testing.T) {
	def := session.ToolDef{Name: "t", Schema: json.RawMessage(`{"type":"object","properties":{
		"n":{"type":"integer"},"x":{"type":"number"},"on":{"type":"boolean"},"text":{"type":"string"},
		"either":{"type":["string","integer"]},"maybe":{"anyOf":[{"type":"integer"},{"type":"null"}]},
		"list":{"type":"array","items":{"type":"integer"}},"inner":{"type":"object","properties":{"on":{"type":"boolean"}}}}}`)}
	for given, want := range map[string]string{
		`{"n":"3","on":"true"}`:              `{"n":3,"on":true}`,
		`{"on":" False ","x":"-1.5"}`:        `{"on":false,"x":-1.5}`,
		`{"text":1.50}`:                      `{"text":"1.50"}`,
		`{"maybe":"7"}`:                      `{"maybe":7}`,
		`{"list":"[1, \"2\"]"}`:              `{"list":[1,2]}`,
		`{"inner":"{\"on\":\"true\"}"}`:      `{"inner":{"on":true}}`,
		`{"n":"9007199254740993","text":""}`: `{"n":9007199254740993,"text":""}`,
	} {
		got := PlainMeaning(def, json.RawMessage(given))
		if err := Check(def, got); string(got) != want || err != nil {
			t.Errorf("%s became %s (%v), want %s", given, got, err, want)
		}
	}
	for given, valid := range map[string]bool{
		`{"text": "3", "either": "3", "n": null}`: true, `{"text":"[1]"}`: true,
		`{"n":"three"}`: false, `{"n":"010"}`: false, `{"n":"1,000"}`: false, `{"n":"true"}`: false, `{"on":"yes"}`: false, `{"on":"1"}`: false, `"{}"`: false,
	} {
		got := PlainMeaning(def, json.RawMessage(given))
		if err := Check(def, got); string(got) != given || (err == nil) != valid {
			t.Errorf("%s became %s (%v), want it left alone", given, got, err)
		}
	}
}
