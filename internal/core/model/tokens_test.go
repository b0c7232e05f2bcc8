package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
)

func TestTokensAlwaysSpellTheAnswer(t *testing.T) {
	d := NewDraft(func(Delta) {})
	d.weighs = true
	for _, chunk := range [][2]string{
		{"A", `[{"token":"A","logprob":0,"top_logprobs":[{"token":"","bytes":[209],"logprob":-9999}]}]`},
		// llama.cpp gives a character of several tokens the figures of the last.
		{"🦊", `[{"token":"🦊","bytes":[240,159,166,138],"logprob":-0.1,"top_logprobs":[{"token":"?","bytes":[138],"logprob":-0.1}]}]`},
		// It also holds text back while a tool call might be starting.
		{"<b is", `[{"token":" is","logprob":-0.6931}]`},
		{"é", `[{"token":"?","bytes":[195],"logprob":-1},{"token":"?","bytes":[169],"logprob":-1}]`},
		{" odd", `{"tokens":["odd"]}`},
		{"!", `[{"token":"?","logprob":-1}]`},
	} {
		d.Weigh(chunk[0], json.RawMessage(chunk[1]))
	}
	var got []string
	for _, token := range d.Reply(true).Tokens {
		if token.Probability == nil {
			got = append(got, token.Text)
		} else {
			got = append(got, fmt.Sprintf("%s %g %v", token.Text, *token.Probability, token.Likeliest))
		}
	}
	if want := []string{`A 1 [{\xD1 0}]`, "🦊<b", " is 0.5 []", "é odd!"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
