package passage

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"glassbox/internal/testkit/rig"
)

func textsOf(text string, spans []Span) (texts []string) {
	for _, s := range spans {
		texts = append(texts, text[s.Start:s.End])
	}
	return texts
}

func TestSplit(t *testing.T) {
	long := strings.Repeat("very ", 30) + "long."
	for text, want := range map[string][]string{
		"1. Be brief. Pay 49.99, e.g. now.\r\n\r\n  - no stop\n好。是的。": {"1. Be brief.", "Pay 49.99, e.g. now.", "- no stop", "好。", "是的。"},
		` {"a": 1, "b": {"c": ["x,]", null]}} `:                       {`"a": 1`, `"x,]"`, "null"},
		`{"mail":"It is ` + long + `\nSay \"C:\\new\"."}`:             {"It is " + long, `Say \"C:\\new\".`},
		"Hello. See https://example.com/?Q=1.X!y now.":                {"Hello.", "See https://example.com/?Q=1.X!y now."},
		" \n": nil,
	} {
		rig.Equal(t, textsOf(text, Split(text)), want)
	}
	schema := `{"properties":{"description":{"type":"string","description":"In cents. Never more."}}}`
	rig.Equal(t, textsOf(schema, Descriptions(schema)), []string{"In cents.", "Never more."})
	rig.Equal(t, len(Split(strings.Repeat("A line.\n", 3*most))) <= most, true)
}

func TestAPrivateKeyIsOnePassage(t *testing.T) {
	marker := func(word string) string { return "-----" + word + " PRIVATE KEY-----" }
	key := marker("BEGIN") + "\n" + strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n", 3) + marker("END")
	text := "The key:\n" + key + "\nUse it."
	rig.Equal(t, textsOf(text, Split(text)), []string{"The key:", key, "Use it."})
}

func without(text string, out func(i int) bool) string {
	var changes []Change
	for i, s := range Split(text) {
		if out(i) {
			changes = append(changes, Change{Span: s})
		}
	}
	return Apply(text, changes)
}

func TestLeavingOutKeepsLinesAndParagraphs(t *testing.T) {
	const text = "A a. B b.\nC c.\n\nD d. E e.\n"
	for i, want := range []string{"B b.\nC c.\n\nD d. E e.\n", "A a.\nC c.\n\nD d. E e.\n", "A a. B b.\n\nD d. E e.\n", "A a. B b.\nC c.\n\nE e.\n", "A a. B b.\nC c.\n\nD d.\n"} {
		rig.Equal(t, without(text, func(j int) bool { return j == i }), want)
	}
}

func TestJSONStaysJSON(t *testing.T) {
	text := `{"a": 1, "list": [1, "two", {"b": null}, []], "mail": "` + strings.Repeat(`Say \"é\u00e9\". Go on.\n`, 9) + `",` + "\n" + ` "z": true}`
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		if left := without(text, func(int) bool { return random.IntN(2) == 0 }); !json.Valid([]byte(left)) {
			t.Fatal(left)
		}
	}
	schema := `{"description":"In cents."}`
	rig.Equal(t, Apply(schema, []Change{{Descriptions(schema)[0], `In "dollars".`}}), `{"description":"In \"dollars\"."}`)
}
