package runner

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
)

// patient has a time limit that no busy machine reaches by accident.
func patient(t testing.TB) *Runner {
	r := NewRunner()
	r.maxTime = 2 * time.Minute
	t.Cleanup(r.Close)
	return r
}

func runOn(t testing.TB, r *Runner, language Language, code string, trace bool) Result {
	t.Helper()
	result, err := r.Run(t.Context(), Request{Language: language, Code: code, Trace: trace})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func run(t testing.TB, language Language, code string, trace bool) Result {
	t.Helper()
	return runOn(t, patient(t), language, code, trace)
}

func wantFailure(t *testing.T, result Result, kind FailureKind, line int, explains string) {
	t.Helper()
	if f := result.Error; result.Success || f == nil || f.Kind != kind || f.Line != line || f.Message == "" || !strings.Contains(f.Explanation, explains) {
		t.Errorf("got %+v, want %s on line %d, explained with %q", f, kind, line, explains)
	}
}

func TestRunawaysAreExplainedWithTheirOutput(t *testing.T) {
	for _, c := range []struct {
		name, code string
		kind       FailureKind
		line       int
		explains   string
	}{
		{"array bomb", "const all = [];\nfor (;;) all.push(new ArrayBuffer(1 << 20));", FailMemory, 3, "kept growing"},
		{"bomb that catches", "const all = [];\nfor (;;) try { all.push(new ArrayBuffer(1 << 20)) } catch {}", FailMemory, 3, "kept growing"},
		{"one huge string", "'x'.repeat(2 ** 29)", FailMemory, 2, "very large value"},
		{"doubling string", "let s = 'x';\nwhile (true) s += s;", FailMemory, 3, "kept growing"},
		{"recursion", "const f = () => f();\nf()", FailRecursion, 2, "call stack"},
		{"nested JSON", "JSON.parse('['.repeat(1e5))", FailRecursion, 2, "call stack"},
		{"output flood", "for (;;) console.log('é'.repeat(999))", FailOutput, 2, "printing"},
		{"one huge value", "const row = Array(100).fill('x'.repeat(9999)), page = Array(100).fill(row);\nconsole.log(Array(100).fill(page))", FailOutput, 3, "printing"},
		{"endless interval", "setInterval(() => {}, 1000)", FailTimers, 2, "clearInterval"},
		{"timer flood", "const f = () => {};\nfor (;;) setTimeout(f)", FailTimers, 3, "clearInterval"},
		{"huge BigInt", "2n ** (2n ** 40n)", FailException, 2, "nothing caught"},
	} {
		for _, trace := range []bool{false, true} {
			t.Run(fmt.Sprint(c.name, " traced=", trace), func(t *testing.T) {
				t.Parallel()
				result := run(t, JavaScript, "console.log('so far');\n"+c.code, trace)
				wantFailure(t, result, c.kind, c.line, c.explains)
				if !strings.HasPrefix(result.Output, "so far\n") || len(result.Output) > MaxOutput || !utf8.ValidString(result.Output) {
					t.Errorf("the output has %d bytes and starts %.20q", len(result.Output), result.Output)
				}
				if c.kind == FailOutput && len(result.Output) < MaxOutput-utf8.UTFMax {
					t.Errorf("only %d bytes were kept", len(result.Output))
				}
			})
		}
	}
}

// These run all at once, since each must use up its time.
func TestEndlessProgramsRunOutOfTime(t *testing.T) {
	t.Parallel()
	r := NewRunner()
	r.turns = make(chan struct{}, 20)
	t.Cleanup(r.Close)
	var all sync.WaitGroup
	for _, c := range []struct {
		language Language
		code     string
		line     int
		explains string
	}{
		{JavaScript, "console.log('so far')\nwhile (true) {}", 2, "loop"},
		{JavaScript, "console.log('so far')\nfor (;;) try { for (;;); } catch {} finally { continue }", 2, "loop"},
		{JavaScript, "console.log('so far')\nconst again = () => { queueMicrotask(again) }; again()", 2, "loop"},
		{JavaScript, "console.log('so far');\n/(a+)+$/.test('a'.repeat(60) + '!')", 2, "regular expression"},
		{Python, "print('so far')\nwhile True: abs(1)", 2, "loop"},
		{JavaScript, "console.log('so far')\nconst fib = (n) => n < 2 ? n : fib(n - 1) + fib(n - 2); fib(60)", 2, "calls itself"},
		{Python, "print('so far')\nfib = lambda n: n if n < 2 else fib(n - 1) + fib(n - 2); fib(60)", 2, "calls itself"},
		{Python, "print('so far')\nimport re; re.match('(a+)+$', 'a' * 60 + '!')", 2, "regular expression"},
		{Python, "print('so far')\nimport time; time.sleep(10)", 2, "time.sleep"},
		{Python, "print('so far'); from time import sleep as nap\nfor i in range(99): nap(0.3)", 2, "time.sleep"},
		{Python, "print('so far')\nimport asyncio; asyncio.run(asyncio.sleep(10))", 2, "asyncio.sleep"},
		{Python, "print('so far')\nimport queue; queue.Queue().get()", 2, "queue"},
		{Python, "print('so far')\nimport _thread; lock = _thread.allocate_lock(); lock.acquire(); lock.acquire()", 2, "lock"},
		// Nothing can interrupt these two, so they are killed.
		{JavaScript, "console.log('so far')\nArray.prototype.indexOf.call({ length: 2 ** 50 }, 1)", 0, "loop"},
		{Python, "print('so far')\nsum(range(1 << 60))", 0, "loop"},
	} {
		all.Go(func() {
			t.Run(c.code, func(t *testing.T) {
				result := runOn(t, r, c.language, c.code, true)
				// On a very busy machine the kill can come before the child has said where it was.
				if result.Error != nil && result.Error.Line == 0 && result.DurationMs >= float64((MaxTime+killGrace).Milliseconds()-100) {
					c.line, c.explains = 0, "loop"
				}
				wantFailure(t, result, FailTime, c.line, c.explains)
				if result.Output != "so far\n" || result.Trace == nil || result.DurationMs < float64(MaxTime.Milliseconds()) {
					t.Errorf("after %v ms the output is %q and the trace %v", result.DurationMs, result.Output, result.Trace != nil)
				}
			})
		})
	}
	all.Wait()
}

// spin starts an endless program, and returns once it has printed.
func spin(t *testing.T, r *Runner, language Language, code string) (stop func() Result) {
	ctx, cancel := context.WithCancel(t.Context())
	printed, done := make(chan struct{}), make(chan Result, 1)
	go func() {
		result, err := r.run(ctx, Request{Language: language, Code: code, Trace: true}, &collector{printed: sync.OnceFunc(func() { close(printed) })})
		if err != nil {
			t.Error(err)
		}
		done <- result
	}()
	select {
	case <-printed:
	case result := <-done:
		t.Fatalf("it ended early: %+v", result.Error)
	}
	return func() Result {
		cancel()
		return <-done
	}
}

func TestStopKeepsTheOutputAndTrace(t *testing.T) {
	t.Parallel()
	for language, code := range map[Language]string{JavaScript: "console.log('so far'); for (;;);", Python: "print('so far\\n', end='')\nwhile True: pass"} {
		result := spin(t, patient(t), language, code)()
		wantFailure(t, result, FailStopped, 0, "stopped")
		if result.Output != "so far\n" || result.Trace == nil {
			t.Errorf("%s gave %+v", language, result)
		}
	}
}

func TestRunsTakeTurns(t *testing.T) {
	t.Parallel()
	r := patient(t)
	r.turns = make(chan struct{}, 2)
	const endless = "console.log(1); for (;;);"
	first := spin(t, r, JavaScript, endless)
	defer first()
	if result := runOn(t, r, JavaScript, "console.log(2)", true); result.Output != "2\n" {
		t.Errorf("beside a runaway, a program gave %+v", result)
	}

	second := spin(t, r, JavaScript, endless)
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if result, err := r.Run(ctx, Request{Language: JavaScript, Code: "console.log(3)"}); err != nil || result.Output != "" || result.Error.Kind != FailStopped {
		t.Errorf("with no turn free, a program gave %+v, %v", result, err)
	}
	second()
	if result := runOn(t, r, JavaScript, "console.log(4)", false); result.Output != "4\n" {
		t.Errorf("after a stop, a program gave %+v", result)
	}
}

func TestOnePersonsProgramsLeaveATurnForOthers(t *testing.T) {
	t.Parallel()
	r := patient(t)
	r.turns = make(chan struct{}, 2)
	ctx, stop := context.WithCancel(engine.OnBehalfOf(t.Context(), "greedy"))
	var all sync.WaitGroup
	defer all.Wait()
	defer stop()
	printed := make(chan bool, 8)
	for range 8 {
		all.Go(func() {
			_, _ = r.run(ctx, Request{Language: JavaScript, Code: "console.log(1); for (;;);"}, &collector{printed: sync.OnceFunc(func() { printed <- true })})
		})
	}
	<-printed
	result, err := r.Run(engine.OnBehalfOf(t.Context(), "other"), Request{Language: JavaScript, Code: "console.log(2)"})
	if err != nil || result.Output != "2\n" || len(printed) > 0 {
		t.Errorf("it gave %+v, %v, after %d more of the other's had begun", result, err, len(printed))
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	r := patient(t)
	if _, err := r.Run(t.Context(), Request{Language: "cobol"}); !fault.Is(err, fault.BadRequest) || !strings.Contains(err.Error(), "cobol") {
		t.Errorf("an unknown language gave %v", err)
	}
	longest := "//" + strings.Repeat("x", MaxCode-2)
	if _, err := r.Run(t.Context(), Request{Language: JavaScript, Code: longest + "x"}); !fault.Is(err, fault.TooLarge) || !strings.Contains(err.Error(), "256 KiB") {
		t.Errorf("too much code gave %v", err)
	}
	for _, code := range []string{longest, "", "'use strict'"} {
		if result := runOn(t, r, JavaScript, code, true); !result.Success || result.Trace != nil {
			t.Errorf("%.20q gave %+v", code, result)
		}
	}
}

func TestFailuresAreExplained(t *testing.T) {
	for _, c := range []struct {
		code     string
		kind     FailureKind
		line     int
		explains string
	}{
		{"let total = 1\nconsole.log(totl)", FailException, 2, "Nothing called totl"},
		{"let a\r\ra.b", FailException, 3, "just before .b is undefined"},
		{"document.title", FailException, 1, "web page"},
		{"await fetch('/')", FailException, 1, "no network"},
		{"require('fs')", FailException, 1, "no modules or files"},
		{"process.exit(1)", FailException, 1, "no process to exit"},
		{"sleep(1000)", FailException, 1, "To pause"},
		{"await import('os')", FailException, 0, ""},
		{"\nthrow 'up'", FailException, 2, "nothing caught"},
		{"throw null", FailException, 1, "nothing caught"},
		{"setTimeout(console.log(1), 5)", FailException, 1, "nothing caught"},
		{"\nPromise.reject(new Error('x'))", FailRejection, 2, ".catch()"},
		{"let a\nawait new Promise(() => {})", FailStuck, 2, "resolve is really called"},
		{"function f() {\n  if (1) {\n}\n\n", FailSyntax, 3, "still open"},
		{"let a\nlet a", FailSyntax, 2, "declared twice"},
		{"console.log('hi)", FailSyntax, 1, "never closed"},
		{"a\x00b", FailSyntax, 1, "could not be read"},
	} {
		t.Run(c.code, func(t *testing.T) {
			t.Parallel()
			wantFailure(t, run(t, JavaScript, c.code, true), c.kind, c.line, c.explains)
		})
	}
}

func TestTheClockIsVirtual(t *testing.T) {
	t.Parallel()
	result := run(t, JavaScript, `const start = Date.now()
console.time("day")
await new Promise(resolve => setTimeout(resolve, 86400000))
console.warn(Date.now() - start, new Date() - start, performance.now() >= 86400000, new Date(0).getHours())
console.assert(false, "%d wrong", 1)
console.timeEnd("day")`, true)
	if !strings.HasPrefix(result.Output, "86400000 86400000 true 0\nAssertion failed: 1 wrong\nday: 864") {
		t.Errorf("got %q, %+v", result.Output, result.Error)
	}
}

func TestEachRunIsFresh(t *testing.T) {
	t.Parallel()
	r := patient(t)
	const code = "console.log(typeof left, typeof process, typeof std, typeof os, typeof scriptArgs); globalThis.left = 1"
	for range 2 {
		if got := runOn(t, r, JavaScript, code, false).Output; got != "undefined undefined undefined undefined undefined\n" {
			t.Errorf("got %q", got)
		}
	}
}

const smallProgram = `const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
function square(n) { return n * n; }
async function main() {
  const squares = [1, 2, 3].map(square);
  await wait(100);
  console.log("done", squares);
}
main();
Promise.resolve().then(() => console.log("microtask"));
console.log("sync");`
