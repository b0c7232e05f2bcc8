package runner

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// inSight gives a step's variables by name, the nearest winning.
func inSight(trace *Trace, step TraceStep) map[string]TraceVariable {
	found := map[string]TraceVariable{}
	for _, scope := range slices.Backward(step.Scopes) {
		for _, i := range trace.Scopes[scope].Variables {
			found[trace.Variables[i].Name] = trace.Variables[i]
		}
	}
	return found
}

// history lists each value that a name took.
func history(t *testing.T, result Result, name string) (values []string) {
	t.Helper()
	if !result.Success || result.Trace == nil {
		t.Fatalf("the run gave %+v", result.Error)
	}
	for _, step := range result.Trace.Steps {
		if v, ok := inSight(result.Trace, step)[name]; ok && !v.Unset {
			values = append(values, v.Value)
		}
	}
	return slices.Compact(values)
}

func plainPython(t *testing.T, code string) string {
	t.Helper()
	argv := isolated(code, 0).Argv
	out, err := exec.CommandContext(t.Context(), argv[0], argv[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestPythonsVariablesAreWhatPythonPrints(t *testing.T) {
	text, err := os.ReadFile("testdata/python/values.txt")
	if err != nil {
		t.Fatal(err)
	}
	show, address := regexp.MustCompile(`(?m)^show$`), regexp.MustCompile(` at 0x[0-9a-f]+| from '[^']*'`)
	for i, program := range strings.Split(string(text), "\n\n")[1:] {
		t.Run(fmt.Sprint(i+1), func(t *testing.T) {
			t.Parallel()
			printed := plainPython(t, show.ReplaceAllString(program, "print(repr(x))"))
			want := strings.Split(strings.TrimSpace(address.ReplaceAllString(printed, "")), "\n")
			result, lines := run(t, Python, show.ReplaceAllString(program, "_ = 0"), true), strings.Split(program, "\n")
			if !result.Success {
				t.Fatalf("%+v", result.Error)
			}
			var got []string
			for _, step := range result.Trace.Steps {
				if step.Event == EventLine && lines[step.Line-1] == "show" {
					got = append(got, inSight(result.Trace, step)["x"].Value)
				}
			}
			if len(got) != len(want) {
				t.Fatalf("%d values, want %d. %s", len(got), len(want), result.Trace.Cut)
			}
			for i, whole := range want {
				if runes := []rune(whole); len(runes) > 1000 {
					whole = string(runes[:999]) + "…"
				}
				if got[i] != whole {
					t.Errorf("\n got %s\nwant %s", got[i], whole)
				}
			}
		})
	}
}

func TestPythonObjectsShowTheirChanges(t *testing.T) {
	t.Parallel()
	result := run(t, Python, `class Dog:
    tricks = []
    def __init__(self, name): self.name = name
class Spot:
    __slots__ = ("x", "y")
class Tag:
    def __init__(self):
        self.a = 1
        self.b = 2
    def __repr__(self): return f"<{self.a} {self.b}>"
dog, spot, __mine = Dog("Rex"), Spot(), 1
dog.tricks.append("sit")
dog.friend = dog
spot.y = 2
spot.x = [Dog("Bo")]
alias = Dog.tricks
Tag()`, true)
	for name, want := range map[string][]string{
		"Dog.tricks": {"[]", "['sit']"},
		"dog":        {"Dog(name='Rex')", "Dog(name='Rex', friend=Dog(...))"},
		"spot":       {"<__main__.Spot object>", "Spot(y=2)", "Spot(x=[Dog(name='Bo')], y=2)"},
		"self":       {"<__main__.Dog object>", "Dog(name='Rex')", "<__main__.Dog object>", "Dog(name='Bo')", "<__main__.Tag object>", "Tag(a=1)", "<1 2>"},
		"__mine":     {"1"},
		"Spot.x":     nil,
	} {
		if got := history(t, result, name); !slices.Equal(got, want) {
			t.Errorf("%s was %q, want %q", name, got, want)
		}
	}
	if last := inSight(result.Trace, result.Trace.Steps[len(result.Trace.Steps)-1]); last["alias"].Object != last["Dog.tricks"].Object {
		t.Errorf("one list has two numbers: %v", last)
	}
}

func TestAReprWithSideEffectsChangesNothing(t *testing.T) {
	t.Parallel()
	bodies := []string{
		"print('repr')", "sys.stdout.write('repr')", "self.n += 1", "self.seen = True", "setattr(self, 'n', 5)", "del self.n",
		"type(self).calls += 1", "Base.log.append(1)", "global count; count += 1", "shared.append(1)", "bump()", "note()",
		"self.items.pop()", "self.items.sort()", "self.items[0] = 9", "mine = self.items\n        mine += [1]",
		"self.__dict__.update(n=7)", "self.table['new']", "heapq.heappush(self.items, 0)", "random.random()", "random.shuffle(self.items)",
		"next(ids)", "list(letters)", "[n for n in numbers]", "cached(1)", "self.lazy", "sys.exit(3)", "os._exit(3)", "time.sleep(600)",
		"while True: pass", "repr(self)", "raise KeyboardInterrupt", "try: print('a')\n        except BaseException: print('b')",
	}
	code := `import collections, functools, heapq, itertools, os, random, sys, time
random.seed(1)
count, shared, ids, letters, numbers = 0, [], itertools.count(), iter("ab"), (n for n in (1, 2))
def counter():
    n = 0
    def bump():
        nonlocal n
        n += 1
        return n
    return bump
bump = counter()
def note(into=[]):
    into.append(1)
    return len(into)
@functools.lru_cache
def cached(n): return n
class Base:
    calls, log = 0, []
    def __init__(self): self.n, self.items, self.table = 0, [2, 1], collections.defaultdict(int)
    @functools.cached_property
    def lazy(self): return 1
`
	for i, body := range bodies {
		code += fmt.Sprintf("class C%d(Base):\n    def __repr__(self):\n        %s\n        return 'ran'\nx = C%[1]d()\nprint(vars(x), x.calls)\ndel C%[1]d\n", i, body)
	}
	code += "print(count, shared, Base.log, bump(), note(), next(ids), list(letters), list(numbers), cached.cache_info(), random.random())"
	result, want := run(t, Python, code, true), plainPython(t, code)
	if result.Output != want || result.Trace.Cut != "" {
		t.Errorf("got\n%s%+v %s\nwant\n%s", result.Output, result.Error, result.Trace.Cut, want)
	}
	if got := history(t, result, "x"); len(got) != len(bodies) || got[0] != "C0(n=0, items=[2, 1], table=defaultdict(<class 'int'>, {}))" {
		t.Errorf("x was %q", got)
	}
}

func TestAProgramsOwnVariablesComeBeforeItsImports(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]string{
		"from math import *\nx = 5\nx = x + 1":                             "x",
		"from math import *\nfrom os.path import *\ntau = 6\nroot = sqrt":  "tau root",
		"import os as o, sys\nfrom math import pi\nx = pi\ndef f(): pass":  "x f o sys pi",
		"from math import *\ndef f():\n    global late\n    late = 1\nf()": "f late",
	} {
		trace := run(t, Python, code, true).Trace
		got := ""
		for _, i := range trace.Scopes[trace.Steps[len(trace.Steps)-1].Scopes[0]].Variables {
			got += trace.Variables[i].Name + " "
		}
		if !strings.HasPrefix(got, want+" ") {
			t.Errorf("%q lists %s, want %s first", code, got, want)
		}
	}
}

func TestUndeclaredGlobalsAreVariables(t *testing.T) {
	t.Parallel()
	result := run(t, JavaScript, `y = 7
var v = 1
function f() { inner = [y]; for (i = 0; i < 2; i++) y++ }
f()
globalThis.z = inner
performance = "good"
Object.defineProperty(globalThis, "loud", { enumerable: true, get() { console.log("got") } })`, true)
	for name, want := range map[string][]string{
		"y": {"7", "8", "9"}, "inner": {"[ 7 ]"}, "z": {"[ 7 ]"}, "performance": {"'good'"}, "console": nil, "setTimeout": nil,
	} {
		if got := history(t, result, name); !slices.Equal(got, want) {
			t.Errorf("%s was %q, want %q", name, got, want)
		}
	}
	last := result.Trace.Steps[len(result.Trace.Steps)-1]
	if got := result.Trace.Scopes[last.Scopes[0]].Variables; len(got) != 7 || result.Output != "" {
		t.Errorf("%d variables, %v, and the output %q", len(got), inSight(result.Trace, last), result.Output)
	}
	if got := history(t, run(t, JavaScript, "y = 7", true), "y"); !slices.Equal(got, []string{"7"}) {
		t.Errorf("alone, y was %q", got)
	}
}
