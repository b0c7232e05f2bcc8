package signal_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/signal"
)

const starter = `console.log("first");
setTimeout(() => console.log("timer"), 100);
const names = ["Ada", "Lin"];
console.log(names.length);`

const own = `let total = 0;
for (const n of [1, 2, 3]) total += n;
console.log(total);`

func TestOrigin(t *testing.T) {
	for name, c := range map[string]struct {
		code string
		want signal.Authorship
	}{
		"unchanged":             {starter, signal.Given},
		"respaced":              {strings.NewReplacer("\n", "\r\n\n\t", "(", " ( ", ".", " . ").Replace(starter), signal.Given},
		"commented":             {"// mine!\n" + strings.ReplaceAll(starter, ";", "; /* really */ // yes"), signal.Given},
		"requoted":              {strings.NewReplacer(`"`, "'", ";", "", `"]`, "',]").Replace(starter), signal.Given},
		"renamed":               {strings.ReplaceAll(starter, "names", "people"), signal.Given},
		"its first lines":       {strings.Join(strings.Split(starter, "\n")[:2], "\n"), signal.Given},
		"one number changed":    {strings.Replace(starter, "100", "0", 1), signal.Adapted},
		"a space in a string":   {strings.Replace(starter, "first", "fir st", 1), signal.Adapted},
		"a comment in a string": {strings.Replace(starter, "first", "first // x", 1), signal.Adapted},
		"every value changed":   {strings.NewReplacer("first", "a", "timer", "b", "100", "5", "Ada", "c", "Lin", "d", "names", "e").Replace(starter), signal.Adapted},
		"a line added":          {starter + "\nconsole.log(2 + 2);", signal.Adapted},
		"something else":        {own, signal.Own},
		"a first program":       {`console.log("hello")`, signal.Own},
	} {
		h := signal.New()
		h.Offer(starter)
		if got := h.Authorship(runner.JavaScript, c.code); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestQuotedCodeStaysTheLearners(t *testing.T) {
	h := signal.New()
	h.Add(signal.Run{Language: runner.JavaScript, Code: own})
	h.Offer(own)
	if got := h.Authorship(runner.JavaScript, strings.Replace(own, "3", "4", 1)); got != signal.Own {
		t.Errorf("a change to it is %s", got)
	}
}

func TestPythonsIndentationCountsButNotItsWidth(t *testing.T) {
	h := signal.New()
	h.Offer("for n in [1, 2]:\n    print(n)\nprint('done')")
	for code, want := range map[string]signal.Authorship{
		"for n in [1,\n   2]:  # two\n\n  print(n)\n      # odd\nprint(\"done\")\n": signal.Given,
		"for n in [1, 2]:\n    print(n)\n    print('done')":                         signal.Adapted,
	} {
		if got := h.Authorship(runner.Python, code); got != want {
			t.Errorf("%q: %s, want %s", code, got, want)
		}
	}
}

// A move is something that happens in a history. Runs are numbered from 1.
type move func(h *signal.History, runs *int)

func run(r signal.Run) move {
	return func(h *signal.History, runs *int) {
		*runs++
		r.ID, r.Language = strconv.Itoa(*runs), runner.JavaScript
		h.Add(r)
	}
}

func works(code string) move         { return run(signal.Run{Code: code, Success: true}) }
func fails(code string) move         { return run(signal.Run{Code: code}) }
func elsewhere(code string) move     { return run(signal.Run{CellID: "other", Code: code, Success: true}) }
func predicts(code string) move      { return run(signal.Run{Code: code, Success: true, Predicted: true}) }
func offer(code string) move         { return func(h *signal.History, _ *int) { h.Offer(code) } }
func hint(h *signal.History, _ *int) { h.Hint("") }

func TestSignals(t *testing.T) {
	typo := strings.Replace(own, "log(total)", "log(totl)", 1)
	zero := strings.Replace(starter, "100", "0", 1)
	broken := strings.Replace(starter, "names.length", "nams.length", 1)
	for name, c := range map[string]struct {
		moves []move
		want  string
	}{
		"own code":                               {[]move{works(own)}, "own-code 1"},
		"own code counts once":                   {[]move{works(own), works(own + " // again"), elsewhere(own), elsewhere(strings.ReplaceAll(own, "total", "sum"))}, "own-code 1"},
		"comments are no program":                {[]move{works("// nothing"), works("1")}, ""},
		"a failure alone":                        {[]move{fails(typo)}, ""},
		"starter code":                           {[]move{offer(starter), works(starter), predicts(starter + "\n// sure")}, ""},
		"a prediction of starter code":           {[]move{offer(starter), predicts(starter)}, ""},
		"a suggested experiment":                 {[]move{offer(starter), works(starter), offer(zero), predicts(zero)}, ""},
		"a variation":                            {[]move{offer(starter), works(starter), works(zero)}, "variation 1 2"},
		"variations gather":                      {[]move{offer(starter), works(starter), works(zero), works(zero + "\nconsole.log(1)")}, "variation 1 2 3"},
		"a prediction":                           {[]move{offer(starter), predicts(zero)}, "prediction 1"},
		"a prediction after the fact":            {[]move{offer(starter), works(zero), predicts(zero)}, ""},
		"debugging":                              {[]move{fails(typo), fails(typo + "1"), works(own)}, "own-code 3, debugged 1 2 3"},
		"debugging after a hint":                 {[]move{fails(typo), hint, works(own)}, "debugged 1 2"},
		"a hint follows the code":                {[]move{fails(typo), hint, elsewhere(own)}, ""},
		"debugging a model's mistake":            {[]move{offer(broken), fails(broken), works(starter)}, "debugged 1 2"},
		"going back to the starter":              {[]move{offer(starter), fails(broken), works(starter)}, ""},
		"undoing":                                {[]move{works(own), fails(typo), works(own)}, "own-code 1"},
		"the model's fix":                        {[]move{fails(typo), hint, offer(own), works(own)}, ""},
		"the model's line":                       {[]move{fails(typo), hint, offer("console.log(total)"), works(own)}, ""},
		"a name that the model mentions":         {[]move{fails(typo), hint, offer("total"), offer("totl"), works(own)}, "debugged 1 2"},
		"cutting out what failed":                {[]move{fails(typo), hint, works(strings.Replace(typo, "console", "// console", 1))}, ""},
		"cutting out a stray brace":              {[]move{fails(own + "}"), hint, works(own)}, "debugged 1 2"},
		"starting again":                         {[]move{fails(typo), hint, works(`console.log("hello")`)}, ""},
		"a quotation takes nothing over":         {[]move{fails(own), offer(own), run(signal.Run{Code: own, Success: true, Predicted: true})}, "prediction 2, own-code 2"},
		"an unrelated line":                      {[]move{fails("console.log(totl)"), hint, works(`console.log("hello")`)}, ""},
		"an unrelated program of the same shape": {[]move{fails("const price = 5;\nconsole.log(prise * 2);"), hint, works("const name = 'Ada';\nconsole.log(name + '!');")}, ""},
		"an unrelated line after a common name":  {[]move{fails("console.log(i)"), hint, works(`console.log("hello")`)}, ""},
		"an unrelated loop":                      {[]move{fails("for (let i = 0; i < 3; i++) { console.log(pets[i]) }"), hint, works("for (let i = 0; i < 10; i++) { console.log(i * i) }")}, ""},
		"a long unrelated program":               {[]move{fails("console.log(n.total)"), hint, works(own + starter)}, ""},
		"unrelated failures do not count":        {[]move{fails(broken), fails(typo), hint, works(own)}, "debugged 2 3"},
		"adding quotes":                          {[]move{fails("console.log(hello)"), hint, works(`console.log("hello")`)}, "debugged 1 2"},
		"closing a quote":                        {[]move{fails(`console.log("hello there, my good old friend)`), hint, works(`console.log("hello there, my good old friend")`)}, "debugged 1 2"},
		"spelling console":                       {[]move{fails("consol.log(1)"), hint, works("console.log(1)")}, "debugged 1 2"},
		"declaring a name":                       {[]move{fails("console.log(x)"), hint, works("let x = 1;\nconsole.log(x)")}, "debugged 1 2"},
		"adding a base case":                     {[]move{fails("const f = (n) => n * f(n - 1);\nf(5)"), hint, works("const f = (n) => {\nif (n <= 1) return 1;\nreturn n * f(n - 1);\n};\nf(5)")}, "debugged 1 2"},
		"another program is no variation":        {[]move{hint, works("const a = [1, 2];\nconsole.log(a[0]);"), works("const pets = ['cat', 'dog'];\nconsole.log(pets[1]);"), works("for (let i = 0; i < 3; i++) { console.log(i) }"), works("for (let n = 9; n > 5; n--) { console.log(n) }")}, ""},
		"one value is a variation":               {[]move{hint, works(`console.log("a")`), works(`console.log("b")`)}, "variation 1 2"},
		"luck is not a fix":                      {[]move{fails(own), hint, works(own)}, ""},
	} {
		h, runs := signal.New(), 0
		for _, m := range c.moves {
			m(h, &runs)
		}
		var got []string
		for _, s := range h.Signals {
			got = append(got, fmt.Sprintf("%s %s", s.Kind, strings.Join(s.RunIDs, " ")))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestConceptsComeFromTheList(t *testing.T) {
	h := signal.New()
	h.Add(signal.Run{ID: "1", Language: runner.JavaScript, Code: starter + ` // await "class"`, Success: true})
	h.Add(signal.Run{ID: "2", Language: runner.JavaScript, Code: own, Predicted: true})
	if got := h.Signals[0].Concepts(); !slices.Equal(got, []string{"timers"}) {
		t.Errorf("from keywords: %q", got)
	}
	h.Tag("1", []string{" **Event-Loop**.", "quantum computing", "Closure", "async / await", "", "mastery"})
	if got := h.Signals[0].Concepts(); !slices.Equal(got, []string{"closures", "event loop", "async/await"}) {
		t.Errorf("from tags: %q", got)
	}
	if got := h.Signals[1].Concepts(); !slices.Equal(got, []string{"loops"}) {
		t.Errorf("of the cell's next program: %q", got)
	}
}

func TestForetold(t *testing.T) {
	failure := &runner.Failure{Message: "TypeError: f is not a function"}
	for _, c := range []struct {
		said, printed string
		failure       *runner.Failure
		want          bool
	}{
		{"a b\r\nc", "a\nb\nc\n", nil, true},
		{`[1,"x"]`, "[ 1, 'x' ]\n", nil, true},
		{"b a", "a\nb\n", nil, false},
		{"1 23", "12 3\n", nil, false},
		{"1", "-1\n", nil, false},
		{"a", "a\nb\n", nil, false},
		{"a", "a\n", failure, false},
		{"a, then an error", "a\n", failure, true},
		{"a TypeError", "a\n", failure, true},
		{"a RangeError", "a\n", failure, false},
		{"error", "a\n", failure, false},
	} {
		if got := signal.Foretold(c.said, runner.Result{Output: c.printed, Error: c.failure}); got != c.want {
			t.Errorf("%q of %q: %v", c.said, c.printed, got)
		}
	}
}

func FuzzOfferedCodeIsNeverTheLearners(f *testing.F) {
	for _, seed := range []string{starter, own, "", "'", "`a${", "/*", "a.b.\n\t'''x", "\x00\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		for _, language := range []runner.Language{runner.JavaScript, runner.Python} {
			h := signal.New()
			h.Offer(code)
			if h.Add(signal.Run{Language: language, Code: code, Success: true, Predicted: true}); len(h.Signals) > 0 {
				t.Errorf("%s: %v", language, h.Signals)
			}
		}
	})
}
