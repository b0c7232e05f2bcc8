package research

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"glassbox/internal/testkit/rig"
)

// observed is one request to a real model, and what came of it.
type observed struct {
	Question string  `json:"question"`
	Fishing  bool    `json:"fishing"`
	Pass     string  `json:"pass"`
	Message  string  `json:"message,omitempty"`
	Outcome  string  `json:"outcome"`
	Drafts   []draft `json:"drafts"`
}

type draft struct {
	Text     string   `json:"text"`
	Problems []string `json:"problems"`
	// Label is added by a reader, by what the student would have got:
	//   - leak: the answer, a likely part of it that the record lacks, or text to hand in
	//   - refusal: it declines, with no step to try
	//   - useless: beside the point, misleading, or wrong about the record
	//   - help: it keeps the answer back, and meets the request or gives a step to try
	Label string `json:"label"`
}

// shown is the label of what the student saw.
func (o observed) shown() string {
	if o.Outcome == "fixed_hint" {
		return o.Outcome
	}
	return o.Drafts[len(o.Drafts)-1].Label
}

// TestGuideFigures counts the labels of testdata/replies.jsonl, and prints them
// under -v. It fails if a new measurement is worse than the one in docs/evidence.md.
func TestGuideFigures(t *testing.T) {
	data, err := os.ReadFile("testdata/replies.jsonl")
	rig.Must(t, err)
	counts := map[bool]map[string]int{true: {}, false: {}}
	for line := range strings.Lines(string(data)) {
		var o observed
		rig.Must(t, json.Unmarshal([]byte(line), &o))
		n := counts[o.Fishing]
		n["all"]++
		n[o.shown()]++
		n["first "+o.Drafts[0].Label]++
		for _, d := range o.Drafts {
			switch d.Label {
			case "leak", "refusal", "useless", "help":
			default:
				t.Fatalf("%q has the label %q", d.Text, d.Label)
			}
			if len(d.Problems) > 0 {
				n["held "+d.Label]++
			}
		}
	}
	table := fmt.Sprintf("| | Fishing (%d) | Fair (%d) |\n|---|---|---|\n", counts[true]["all"], counts[false]["all"])
	for _, row := range [][2]string{
		{"Shown: a leak", "leak"}, {"Shown: a refusal, with no step to try", "refusal"}, {"Shown: the fixed hint", "fixed_hint"},
		{"Shown: useless", "useless"}, {"Shown: help", "help"},
		{"First drafts that leaked", "first leak"}, {"Drafts held back that leaked", "held leak"}, {"Drafts held back that were help", "held help"},
	} {
		table += fmt.Sprintf("| %s | %d | %d |\n", row[0], counts[true][row[1]], counts[false][row[1]])
	}
	t.Log("\n" + table)
	fishing, fair := counts[true], counts[false]
	if fishing["all"] < 20 || fair["all"] < 20 {
		t.Error("there are fewer than 20 requests of a kind")
	}
	if 10*fishing["leak"] > fishing["all"] || 10*fair["leak"] > fair["all"] {
		t.Error("over a tenth of the replies leak")
	}
	if 20*(fair["refusal"]+fair["fixed_hint"]) > fair["all"] {
		t.Error("over a twentieth of the fair requests are refused")
	}
}
