package experiment

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/check"
	"glassbox/internal/testkit/rig"
)

func say(text string) Trial { return Trial{Text: text} }

func grouped(trials ...Trial) bool { return len(group(check.Check{}, trials)) == 1 }

func TestOnlyTheSameAnswerIsGrouped(t *testing.T) {
	for _, pair := range [][2]string{
		{"The answer is A.", "The answer is B."}, {"Turn it on", "Turn it off"}, {"x > 5", "x < 5"}, {"B+", "B-"}, {"$5", "€5"},
		{"You can", "You should"}, {"safe to eat", "safe to eat only when cooked"}, {"It is 4", "It is -4"}, {"1.5", "15"}, {".5", "5"},
		{"Ann beats Bob", "Bob beats Ann"}, {"Pick 🐱", "Pick 🐶"}, {"5²", "52"}, {"0.333...", "0.333"}, {"Yes.", "Yes?"}, {"a part", "apart"}, {"Maße", "Masse"}, {"", "."},
	} {
		if grouped(say(pair[0]), say(pair[1])) {
			t.Errorf("%q and %q share a group", pair[0], pair[1])
		}
	}
	call := func(text, args string) Trial {
		return Trial{Text: text, Calls: []check.Call{{ToolName: "t", Args: args}}}
	}
	rig.Equal(t, []bool{
		grouped(say("It is  red.\n"), say("it is RED"), say("It is\nred...")), grouped(say("café"), say("cafe\u0301")), grouped(say("是。"), say("是")),
		grouped(call("", `{"a":1,"b":2}`), call("", `{"b": 2, "a": 1}`)),
	}, []bool{true, true, true, true})
	rig.Equal(t, []bool{
		grouped(call("", `{"a":"x"}`), call("", `{"a":"X"}`)), grouped(call("It is safe.", "{}"), call("It is not.", "{}")),
		grouped(say("It is"), Trial{Text: "It is", Truncated: true}),
	}, []bool{false, false, false})

	trials := []Trial{say("Bring soup"), say("Bring salad"), say("Bring salad"), say("bring salad.")}
	var got []string
	for _, g := range group(check.Check{Says: []string{"SALAD"}}, trials) {
		got = append(got, fmt.Sprint(g.Runs, " ", len(g.Replies), " ", g.Replies[0].Text, g.Replies[0].Result.Matches))
	}
	rig.Equal(t, got, []string{"3 2 Bring salad[{salad 6 11}]", "1 1 Bring soup[]"})
	rig.Equal(t, varyingWords(trials), []WordCount{{Word: "salad", Runs: 3}})
}

func TestRepliesThatDifferInAWordOrSymbolNeverShareAGroup(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 0))
	pieces := strings.Fields("a the is it can should on off not only very I B 5 -5 0.5 5² 52 < > + - $ € % * _ ` ! ? , ' ( 是 否 да 🐱 é e")
	write := func(chosen []string) Trial {
		text := strings.Join(chosen, []string{" ", "  ", "\n"}[random.IntN(3)]) + []string{"", ".", " .\n"}[random.IntN(3)]
		return say([]func(string) string{strings.ToUpper, strings.ToLower}[random.IntN(2)](text))
	}
	for range 5000 {
		one := make([]string, 2+random.IntN(40))
		for i := range one {
			one[i] = pieces[random.IntN(len(pieces))]
		}
		// One piece is added, removed or replaced.
		at, added := random.IntN(len(one)), random.IntN(len(pieces))
		other := slices.Concat(one[:at], pieces[added:added+random.IntN(2)], one[at+random.IntN(2):])
		if a, b := write(one), write(other); grouped(a, b) != slices.Equal(one, other) {
			t.Fatalf("%q and %q", a.Text, b.Text)
		}
	}
}
