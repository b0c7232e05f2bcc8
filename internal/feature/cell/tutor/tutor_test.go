package tutor_test

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/tutor"
)

func TestWantsCell(t *testing.T) {
	for _, wish := range []string{
		"show me in code", "can I try that?", "let me experiment", "let me try", "can I code", "show me how to implement", "let me write it", "in code",
		"Show me how to implement a queue", "Oh nice. Can I try that", "LET ME TRY!", "let me try it myself", "Can I code this?", "I’d like to try it out",
		"Could you show me closures in code, please?", "What does that look like in code?", "ok, in code please", "let me try this in Python", "can I code a timer",
		"show me how to implement that, please", "Show me how to implement binary search.", "show me how to implement quicksort without recursion",
		"show me how to implement the new policy in Python", "show me how to code a game",
		"Open a code cell", "I want to run some code", "Can you open a code cell for me?", "please open a new Python cell", "open a cell", "Give me a code editor",
		"code cell please", "I need a code cell to try this", "Can I run some Python?", "let's write some code", "I'd like to try some JavaScript", "Let me run it",
		"I want to write a program", "I wanna test my code", "Thanks! Now I just want to play around with the code.", "can we open a code cell", "lets do some coding",
	} {
		if !tutor.WantsCell(wish) {
			t.Errorf("%q opens nothing", wish)
		}
	}
	for _, talk := range []string{
		"let me try again", "the bug in code review", "Let me try to explain", "can I try that restaurant tomorrow?", "let me write it down",
		"There is a mistake in code.", "they spoke in code", "show me the comments in code review", "Don't show me in code", "can I code-switch here?",
		"show me how to implement the new policy", "Show me how to implement a search policy at work", "show me how to implement this plan", "show me how to code-switch",
		"Show me how to implement the new policy", "I want to run a marathon", "can I run that by you?", "I want to run a program for teenagers", "I don't want to run some code",
		"Open a cell in Excel", "Jupyter won't let me open a code cell", "What is a code cell?", "How do viruses open a cell?", "I need a cell phone", "Start a code review",
		"I want to write a code of conduct", "I want to run some code reviews", "I want to write a script for a film", "Make a cell diagram", "Make a cell.", "I want to write a script",
		"Can I get a cell?", "Don't open a code cell", "The guard would open a cell",
		`What does "let me try" mean?`, "let me try another question", "let me experiment with the recipe", "the outlet me try", "",
		"let me try. " + strings.Repeat("A long pasted text. ", 50),
	} {
		if tutor.WantsCell(talk) {
			t.Errorf("%q opens a cell", talk)
		}
	}
}

func TestLanguageOf(t *testing.T) {
	for want, texts := range map[runner.Language][]string{
		runner.Python:     {"I know JavaScript", "```py\nx = 1\n```", "let me try"},
		runner.JavaScript: {"Python has them", "and in JS?"},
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
		if _, got, _ := tutor.Starter(reply, runner.JavaScript); got != want {
			t.Errorf("%q: %q", reply, got)
		}
		if want != "" && !slices.ContainsFunc(tutor.CodeIn(reply), func(c string) bool { return strings.TrimSpace(c) == want }) {
			t.Errorf("%q does not count as offering its code", reply)
		}
	}
	if language, _, _ := tutor.Starter("```python\nprint(1)\n```", runner.JavaScript); language != runner.Python {
		t.Errorf("a Python block is %s", language)
	}
}

func TestAStartersWordsAreAllKept(t *testing.T) {
	_, _, words := tutor.Starter("First:\n```sh\nnode a.js\n```\nThen:\n```js\nf(1)\n```\nEnjoy.", runner.JavaScript)
	if words != "First:\n```sh\nnode a.js\n```\nThen:\nEnjoy." {
		t.Errorf("got %q", words)
	}
	if _, code, _ := tutor.Starter("```js\nconsole.log(\n  4 | 1\n)\n```", runner.JavaScript); !strings.Contains(code, "4 | 1") {
		t.Errorf("got %q", code)
	}
}

func TestCitations(t *testing.T) {
	for _, c := range []struct {
		reply, want string
		unlinked    int
	}{
		{"It logs [step 2].", "It logs ([step 2](#trace-2)).", 0},
		{"Step 1 starts, and at step #9 it ends.", "[Step 1](#trace-1) starts, and at [step #9](#trace-9) it ends.", 0},
		{"Twice (steps 2-4, 6 and 7).", "Twice ([steps 2](#trace-2)-[4](#trace-4), [6](#trace-6) and [7](#trace-7)).", 0},
		{"From step 1 to step 2, and in **steps 3 and 4**.", "From [step 1](#trace-1) to [step 2](#trace-2), and in **[steps 3](#trace-3) and [4](#trace-4)**.", 0},
		{"At step 3, 5 is printed (see step 4).", "At [step 3](#trace-3), 5 is printed (see [step 4](#trace-4)).", 0},
		{"It logs [step 10]. It ends at step 0.", "It logs (step 10). It ends at step 0.", 2},
		{"Both [step 99, step 3].", "Both (step 99, [step 3](#trace-3)).", 1},
		{"Step 99999999999999999999 logs.", "", 1},
		{"See [step 3](https://example.test/x) and [step 40](#trace-40).", "See ([step 3](#trace-3)) and (step 40).", 1},
		{"It counts to 1000 with step 100, then with step 2, in step 0.5 or range(0, 9, step 3).", "", 0},
		{"`step 40` and list[2] and [1, 2] and a footstep 40, as [told in step 2 here](https://example.test).", "", 0},
		{"```text\nstep 40\n```", "", 0},
	} {
		if e := tutor.Read(c.reply, runner.JavaScript, "", 9, true); e.Text != cmp.Or(c.want, c.reply) || e.Unlinked != c.unlinked {
			t.Errorf("%q: %q with %d unlinked", c.reply, e.Text, e.Unlinked)
		}
	}
	const recipe = "Step 1: boil water. Step 12: eat. What happens if you add salt?"
	if e := tutor.Read(recipe, runner.JavaScript, "", 9, false); !reflect.DeepEqual(e, tutor.Explanation{Text: recipe}) {
		t.Errorf("other talk was altered: %+v", e)
	}
}

func TestExperimentsAndTagsAreReadAndLeftInPlace(t *testing.T) {
	const ran = "console.log(1);\n  setTimeout(show, 100);\nconsole.log(2);"
	const zero, ask = "console.log(1);\n  setTimeout(show, 0);\nconsole.log(2);", "What happens if you set it to 0?"
	for reply, want := range map[string]tutor.Explanation{
		"Later. " + ask + " Try it.\n```js\n" + zero + "\n```\nConcepts: timers, wizardry": {Question: ask, Experiment: zero, Concepts: []string{"timers"}},
		"Later.\n\n**Experiment:** " + ask + "\n```js\nsetTimeout(show, 0);\n```":          {Question: ask, Experiment: zero},
		"Later.\n```js\n1| console.log(1);\n2|   setTimeout(show, 0);\n3| console.log(2);": {Experiment: zero},
		"Later. " + ask + " **Concepts:** Event loop and closure.":                         {Question: ask, Concepts: []string{"closures", "event loop"}},
		"Later.\nConcepts:\n- scope\n- magic":                                              {Concepts: []string{"scope"}},
		"This shows a key concept: the timer waits until the stack is empty.":              {},
		"This:\n```js\nconsole.log(2)\n```":                                                {},
		"It printed\n```\n1\n2\n```":                                                       {},
	} {
		want.Text = reply
		if got := tutor.Read(reply, runner.JavaScript, ran, 9, true); !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\n got %+v\nwant %+v", reply, got, want)
		}
	}
}

func TestAFragmentIsPutInItsPlace(t *testing.T) {
	const js = "function make() {\n  let count = 0;\n  return () => ++count;\n}\nconst next = make();\nconsole.log(next());\nconsole.log(\"done\");"
	const python = "total = 0\nfor n in [1, 2, 3]:\n    total += n\n    print(total)\nprint('done')"
	with := func(code string, changes ...string) string { return strings.NewReplacer(changes...).Replace(code) }
	for _, c := range []struct{ ran, block, want string }{
		{js, "let count = 10;\nreturn () => --count;", with(js, "= 0", "= 10", "++", "--")},
		{js, "let count = Math.max(1, 2, 3);", with(js, "= 0", "= Math.max(1, 2, 3)")},
		{js, "const next = make();\nnext();\nconsole.log(next());", with(js, "make();", "make();\nnext();")},
		{js, "let count = 5;\n// ... rest of the code\nconsole.log(\"end\");", with(js, "= 0", "= 5", "done", "end")},
		{js, "const [a, b] = [make(), make()];\nconsole.log(a(), a(), b(), typeof a);", js + "\nconst [a, b] = [make(), make()];\nconsole.log(a(), a(), b(), typeof a);"},
		{js, with(js, "\nconsole.log(next());", ""), with(js, "\nconsole.log(next());", "")},
		{js, "let a = [];\na.push(a, 1, 2);", "let a = [];\na.push(a, 1, 2);"},
		{python, "total *= n\nprint(total, n)", with(python, "+=", "*=", "(total)", "(total, n)")},
		{python, "for n in [4, 5, 6]:\n    total -= n", with(python, "1, 2, 3", "4, 5, 6", "+=", "-=")},
	} {
		language := map[string]runner.Language{js: runner.JavaScript, python: runner.Python}[c.ran]
		if got := tutor.Read("```"+string(language)+"\n"+c.block+"\n```", language, c.ran, 9, true).Experiment; got != c.want {
			t.Errorf("%q gave\n%s", c.block, got)
		}
	}
}

var (
	link    = regexp.MustCompile(`\]\(#trace-(\d+)\)`)
	notWord = regexp.MustCompile(`\]\((?:#|(?i:https?:))[^()\s]*\)|[\[\]()]`)
)

// checkReading holds that a reply loses nothing but brackets and the targets of its own links, and that only real steps are cited.
func checkReading(t *testing.T, reply string) {
	e := tutor.Read(reply, runner.JavaScript, "f(1)\ng(2)", 5, true)
	if notWord.ReplaceAllString(e.Text, "") != notWord.ReplaceAllString(reply, "") {
		t.Errorf("%q became %q", reply, e.Text)
	}
	for _, n := range e.Cited {
		linked := slices.ContainsFunc(link.FindAllStringSubmatch(e.Text, -1), func(m []string) bool { return m[1] == strconv.Itoa(n) })
		if n < 1 || n > 5 || !linked {
			t.Errorf("step %d in %q", n, e.Text)
		}
	}
}

func TestAnExplanationLosesNoWord(t *testing.T) {
	parts := []string{
		" ", " ", "\n", ". ", ", ", "-", "**", "`", "\n```js\n", "\n```\n", "[", "]", "(", ")", " at ", " with ", " and ", "see ", "word", "é", "3", "100",
		"step 2", "Step 100", "steps 1", "[step 4]", "[step 9](#trace-9)", "concept:", "Concepts: loops", "What happens if", "?", "Try it.", "f(2)",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var reply strings.Builder
		for range random.IntN(20) {
			reply.WriteString(parts[random.IntN(len(parts))])
		}
		checkReading(t, reply.String())
	}
}

func FuzzOnlyRealStepsAreCited(f *testing.F) {
	for _, seed := range []string{"[step 2] at steps 4-70", "```js\nf()\n```\nConcepts:", "what happens if?", "~~~\n(step 3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		tutor.Starter(reply, runner.Python)
		tutor.CodeIn(reply)
		checkReading(t, reply)
	})
}
