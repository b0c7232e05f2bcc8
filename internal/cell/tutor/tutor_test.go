package tutor_test

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"glassbox/internal/cell"
	"glassbox/internal/cell/tutor"
)

func TestWantsCell(t *testing.T) {
	for _, wish := range []string{
		"show me in code", "can I try that?", "let me experiment", "let me try", "can I code", "show me how to implement", "let me write it", "in code",
		"Show me how to implement a queue", "Oh nice. Can I try that", "LET ME TRY!", "let me try it myself", "Can I code this?", "I’d like to try it out",
		"Could you show me closures in code, please?", "What does that look like in code?", "ok, in code please", "let me try this in Python", "can I code a timer",
		"show me how to implement that, please", "Show me how to implement binary search.", "show me how to implement quicksort without recursion",
		"show me how to implement the new policy in Python", "show me how to code a game",
	} {
		if !tutor.WantsCell(wish) {
			t.Errorf("%q opens nothing", wish)
		}
	}
	for _, talk := range []string{
		"let me try again", "the bug in code review", "Let me try to explain", "can I try that restaurant tomorrow?", "let me write it down",
		"There is a mistake in code.", "they spoke in code", "show me the comments in code review", "Don't show me in code", "can I code-switch here?",
		"show me how to implement the new policy", "Show me how to implement a search policy at work", "show me how to implement this plan", "show me how to code-switch",
		`What does "let me try" mean?`, "let me try another question", "let me experiment with the recipe", "the outlet me try", "",
		"let me try. " + strings.Repeat("A long pasted text. ", 50),
	} {
		if tutor.WantsCell(talk) {
			t.Errorf("%q opens a cell", talk)
		}
	}
}

func TestLanguageOf(t *testing.T) {
	for want, texts := range map[cell.Language][]string{
		cell.Python:     {"I know JavaScript", "```py\nx = 1\n```", "let me try"},
		cell.JavaScript: {"Python has them", "and in JS?"},
	} {
		if got := tutor.LanguageOf(texts); got != want {
			t.Errorf("%q: %s", texts, got)
		}
	}
}

func TestStarterIsFoundHoweverItIsWritten(t *testing.T) {
	const code = "let a = 1;\nconsole.log(a);"
	for reply, want := range map[string]string{
		"Here:\n```javascript\n" + code + "\n```\nEnjoy":                           code,
		"```\n" + code + "\n```":                                                   code,
		"~~~JS title=x\n" + code:                                                   code,
		"1. Try:\n   ```js\n   let a = 1;\n   console.log(a);\n   ```":             code,
		"```sh\nnode a.js\n```\n```\n1\n```\n```js\n" + code + "\n```":             code,
		"Sure, here it is.\n\n" + code + "\n\nIt prints a number (the first one).": code,
		"I would rather talk about it (if I may).":                                 "",
		"```html\n<script>\nalert(1)\n</script>\n```":                              "",
	} {
		if _, got := tutor.Starter(reply, cell.JavaScript); got != want {
			t.Errorf("%q: %q", reply, got)
		}
		if want != "" && !slices.ContainsFunc(tutor.CodeIn(reply), func(c string) bool { return strings.TrimSpace(c) == want }) {
			t.Errorf("%q does not count as offering its code", reply)
		}
	}
	if language, _ := tutor.Starter("```python\nprint(1)\n```", cell.JavaScript); language != cell.Python {
		t.Errorf("a Python block is %s", language)
	}
}

func TestCitations(t *testing.T) {
	for _, c := range []struct {
		reply, want string
		removed     int
	}{
		{"It logs [step 2].", "It logs ([step 2](#trace-2)).", 0},
		{"Step 1 starts, and at step #9 it ends.", "[Step 1](#trace-1) starts, and at [step 9](#trace-9) it ends.", 0},
		{"Twice (steps 2-4, 6 and 7).", "Twice ([step 2](#trace-2) to [step 4](#trace-4), [step 6](#trace-6) and [step 7](#trace-7)).", 0},
		{"It logs [step 10]. It ends at step 0.", "It logs. It ends.", 2},
		{"Both [step 99, step 3].", "Both ([step 3](#trace-3)).", 1},
		{"Step 99999999999999999999 logs.", "… logs.", 1},
		{"See [step 3](https://example.test/x) and [step 40](#trace-40).", "See ([step 3](#trace-3)) and.", 1},
		{"`step 40` and list[2] and [1, 2] and a footstep 40.", "`step 40` and list[2] and [1, 2] and a footstep 40.", 0},
		{"```text\nstep 40\n```", "```text\nstep 40\n```", 0},
	} {
		if e := tutor.Read(c.reply, cell.JavaScript, "", 9, true); e.Text != c.want || e.Removed != c.removed {
			t.Errorf("%q: %q with %d removed", c.reply, e.Text, e.Removed)
		}
	}
	const recipe = "Step 1: boil water. Step 12: eat. What happens if you add salt?"
	if e := tutor.Read(recipe, cell.JavaScript, "", 9, false); !reflect.DeepEqual(e, tutor.Explanation{Text: recipe}) {
		t.Errorf("other talk was altered: %+v", e)
	}
}

func TestExperimentsAndTags(t *testing.T) {
	const ran = "console.log(1);\n  setTimeout(show, 100);\nconsole.log(2);"
	const zero, ask = "console.log(1);\n  setTimeout(show, 0);\nconsole.log(2);", "What happens if you set it to 0?"
	for reply, want := range map[string]tutor.Explanation{
		"Later. " + ask + " Try it.\n```js\n" + zero + "\n```\nConcepts: timers, wizardry": {Text: "Later.", Question: ask, Experiment: zero, Concepts: []string{"timers"}},
		"Later.\n\n**Experiment:** " + ask + "\n```js\nsetTimeout(show, 0)\n```":           {Text: "Later.", Question: ask, Experiment: strings.Replace(zero, "0);", "0)", 1)},
		"Later.\n```js\n1| console.log(1);\n2|   setTimeout(show, 0);\n3| console.log(2);": {Text: "Later.", Experiment: zero},
		"Later. " + ask + " **Concepts:** Event loop and closure.":                         {Text: "Later.", Question: ask, Concepts: []string{"closures", "event loop"}},
		"Later.\nConcepts:\n- scope\n- magic":                                              {Text: "Later.", Concepts: []string{"scope"}},
		"This:\n```js\nconsole.log(2)\n```":                                                {Text: "This:\n```js\nconsole.log(2)\n```"},
		"It printed\n```\n1\n2\n```":                                                       {Text: "It printed\n```\n1\n2\n```"},
	} {
		if got := tutor.Read(reply, cell.JavaScript, ran, 9, true); !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\n got %+v\nwant %+v", reply, got, want)
		}
	}
}

var link = regexp.MustCompile(`\[[Ss]tep \d+\]\(#trace-(\d+)\)`)

func FuzzOnlyRealStepsAreCited(f *testing.F) {
	for _, seed := range []string{"[step 2] at steps 4-70", "```js\nf()\n```\nConcepts:", "what happens if?", "~~~\n(step 3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		tutor.Starter(reply, cell.Python)
		tutor.CodeIn(reply)
		e := tutor.Read(reply, cell.JavaScript, "f(1)\ng(2)", 5, true)
		for _, n := range e.Cited {
			linked := slices.ContainsFunc(link.FindAllStringSubmatch(e.Text, -1), func(m []string) bool { return m[1] == strconv.Itoa(n) })
			if n < 1 || n > 5 || !linked {
				t.Errorf("step %d in %q", n, e.Text)
			}
		}
	})
}
