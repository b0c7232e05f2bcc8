package cell_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"glassbox/internal/feature/cell"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

const guessing = `const secret = Math.floor(Math.random() * 1e6);
for (let guess; guess !== secret; ) {
  guess = Number(prompt("Guess?"));
  console.log(guess === secret ? "Yes" : "It is " + secret);
}
turtle.forward(50);`

func TestAGameIsOneRunAcrossItsQuestionsAndServers(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	c := r.NewSession()
	cmd := runOf("", guessing)
	c.Do(cmd)
	asked := lastCard(c).Metadata.Run
	rig.Equal(t, []any{lastResult(t, c).Waiting, lastResult(t, c).Success, asked.Summary, len(signalsOf(c))}, []any{true, false, "Guess?", 0})
	mentions(t, lastCard(c).Content, "waiting on line 3")

	cmd.Input = cell.Lines{"-1"}
	c.Do(cmd)
	secret := strings.Fields(lastResult(t, c).Output)[3]
	c = r.Another().Join(c.State.SessionID)
	cmd.Input = cell.Lines{"-1", secret}
	c.Do(cmd)
	card := lastCard(c)
	run, err := cell.Details(c.Session, card.ID)
	rig.Must(t, err)
	rig.Equal(t, []any{run.Success, run.Strayed, run.Number, run.CellID, run.Output, len(run.Reads), c.State.ContextIDs},
		[]any{true, false, 1, asked.CellID, fmt.Sprintf("Guess? It is %s\nGuess? Yes\n", secret), 2, []string{card.ID}})
	mentions(t, card.Content, "Guess? -1\n", `prompt() reads "-1"`, "1 straight line in black", "turtle 1 is at (50, 0)")

	// With no question open, the same lines make a new run.
	cmd.CellID = asked.CellID
	c.Do(cmd)
	rig.Equal(t, []any{lastCard(c).Metadata.Run.Number, lastCard(c).Metadata.Run.Continues}, []any{2, ""})
}

func TestInputIsAListOrOneString(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]cell.Lines{
		`["a", "", "b"]`: {"a", "", "b"}, `"a\r\n\nb\n"`: {"a", "", "b"}, `["a\n", "b\nc"]`: {"a", "b", "c"}, `"\n"`: {""}, `""`: nil, `null`: nil,
	} {
		var got cell.Lines
		rig.Must(t, json.Unmarshal([]byte(given), &got))
		rig.Equal(t, got, want)
	}
	mentions(t, json.Unmarshal([]byte(`[1]`), new(cell.Lines)).Error(), "list of strings")
}

func TestTheAgentIsToldHowToGiveInputAndWhatWasDrawn(t *testing.T) {
	t.Parallel()
	r := apprig.New(t, rig.Options{})
	c := r.NewSession()
	c.Say("Draw.")
	const code = `{"code":"turtle.forward(Number(prompt('Far?')))"`
	r.Double.Queue(double.Reply{Calls: []double.Call{{Name: "run_code", Args: code + "}"}, {Name: "run_code", Args: code + `,"input":["7"]}`}}})
	c.Step()
	results := c.Step().ToolResults
	mentions(t, results[0].Result, "nobody can type", `"input"`)
	mentions(t, results[1].Result, "Far? 7\n", "ends at (7, 0)")
}
