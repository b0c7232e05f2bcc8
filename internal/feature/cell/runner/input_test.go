package runner

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, r *Runner, req Request) Result {
	t.Helper()
	result, err := r.Run(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestALineIsReadAtItsStep(t *testing.T) {
	t.Parallel()
	for language, code := range map[Language]string{
		JavaScript: "function ask(what) {\n  return prompt(what);\n}\nconsole.log('Hi', ask('Name?'));\nprompt('Age?');",
		Python:     "def ask(what):\n  return input(what)\n\nprint('Hi', ask('Name? '))\ninput('Age? ')",
	} {
		got := must(t, patient(t), Request{Language: language, Code: code, Trace: true, Input: []string{"Zoë 🐢"}})
		wantFailure(t, got, FailInput, 5, "goes on")
		step := got.Trace.Steps[got.Reads[0].Step-1]
		seen := fmt.Sprintf("%q %q %q %s %d %s", got.Transcript(), got.Said, got.Question, step.Event, step.Line, got.Trace.Variables[got.Trace.Scopes[step.Scopes[0]].Variables[0]].Name)
		if want := `"Name? Zoë 🐢\nHi Zoë 🐢\nAge? " "Hi Zoë 🐢\n" "Age? " input 2 what`; seen != want || len(step.Stack) != 2 || !strings.Contains(step.Note, "Zoë 🐢") {
			t.Errorf("%s: got %s and the note %q, want %s", language, seen, step.Note, want)
		}
	}
}

func TestChanceAndTheClockGoOnAcrossQuestions(t *testing.T) {
	t.Parallel()
	for language, code := range map[Language]string{
		JavaScript: `for (let i = 0; i < 3; i++) {
  const [date, work] = [Date.now(), performance.now()];
  for (let n = 0; n < 3000; n++) performance.now();
  console.log(Math.random(), date, work, performance.now());
  prompt();
  console.log("waited", Math.round((Date.now() - date) / 6e4), Math.round((performance.now() - work) / 6e4));
}`,
		Python: `import datetime, os, random, secrets, time, uuid
for i in range(3):
    date, work = time.time(), time.perf_counter()
    time.sleep(0.001)
    for n in range(3000): time.monotonic()
    random.seed()
    print(random.random(), random.Random().random(), secrets.token_hex(), uuid.uuid4(), os.urandom(4), set("abcdefghijkl"))
    print(date, work, time.time_ns(), datetime.datetime.now(), time.strftime("%X"), time.ctime(), object())
    input()
    print("waited", round((time.time() - date) / 60), round((time.perf_counter() - work) / 60))`,
	} {
		r, req := patient(t), Request{Language: language, Code: code}
		first := must(t, r, req)
		last := first
		for range 3 {
			if last.Paused == nil || len(r.turns) != 0 {
				t.Fatalf("%s does not wait, or holds a turn: %+v", language, last.Error)
			}
			last.Paused.AskedMs -= 60 * 60_000
			req.Input, req.From = append(req.Input, ""), last.Paused
			next := must(t, r, req)
			if !next.GoesOn(last.Output) {
				t.Fatalf("%s printed\n%s\nand then\n%s", language, last.Output, next.Output)
			}
			last = next
		}
		if !last.Success || strings.Count(last.Output, "waited 60 60\n") != 3 {
			t.Errorf("%s: each answer took an hour, but it printed\n%s%+v", language, last.Output, last.Error)
		}
		if again := must(t, r, Request{Language: language, Code: code}); again.Output[:12] == first.Output[:12] {
			t.Errorf("%s: a new run had the same chance: %s", language, again.Output)
		}
	}
}

func TestASleepIsNotSleptAgain(t *testing.T) {
	t.Parallel()
	// The one reading is that at the question, to which an hour's sleep had led.
	from := &Paused{Clock: []int64{3600e6, 1}}
	if got := must(t, patient(t), Request{Language: Python, Code: "import time\ntime.sleep(3600)\ninput()", Input: []string{""}, From: from}); !got.Success {
		t.Errorf("got %+v", got.Error)
	}
}

func TestTheWaysToReadAndTheEndOfInput(t *testing.T) {
	t.Parallel()
	r := patient(t)
	for _, c := range []struct {
		req  Request
		said string
		kind FailureKind
	}{
		{Request{Language: Python, Code: "import sys\nprint(sum(map(int, sys.stdin)))", Input: []string{"1", "2"}}, "3\n", ""},
		{Request{Language: Python, Code: "import sys\nprint(sys.stdin.read())"}, "", FailInput},
		{Request{Language: Python, Code: "import sys\nprint(sys.stdin.readline(2), input())", Input: []string{"abc"}}, "ab c\n", ""},
		{Request{Language: Python, Code: "try: input()\nexcept BaseException: print('caught')"}, "", FailInput},
		{Request{Language: Python, Code: "input()", EndInput: true}, "", FailException},
		{Request{Language: Python, Code: "import turtle\nprint(turtle.numinput('', 'How far?'))", Input: []string{"far", "5"}}, "That is not a number.\n5.0\n", ""},
		{Request{Language: JavaScript, Code: "try { prompt() } catch { console.log('caught') }"}, "", FailInput},
		{Request{Language: JavaScript, Code: "alert([prompt('', 'x'), confirm(), prompt() === null])", Input: []string{"", "Yes"}, EndInput: true}, "x,true,true\n", ""},
		{Request{Language: JavaScript, Code: "const prompt = 1, turtle = 2; class Turtle {}; console.log(prompt + turtle)", Trace: true}, "3\n", ""},
	} {
		got := must(t, r, c.req)
		if got.Said != c.said || got.Success != (c.kind == "") || !got.Success && got.Error.Kind != c.kind {
			t.Errorf("%s\ngave %q, %+v", c.req.Code, got.Said, got.Error)
		}
	}
	for _, input := range [][]string{slices.Repeat([]string{""}, MaxLines+1), {strings.Repeat("x", MaxInput+1)}} {
		if err := r.Check(Request{Language: JavaScript, Input: input}); err == nil || !strings.Contains(err.Error(), "1000 lines") {
			t.Errorf("got %v", err)
		}
	}
}
