package runner

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf16"
)

var update = flag.Bool("update", false, "rewrite the traces in testdata")

// written puts each step on a line, with everything that the learner would see at it.
func written(result Result) string {
	t := result.Trace
	var text strings.Builder
	for n, step := range t.Steps {
		parts := []string{strings.TrimSpace(fmt.Sprintf("%d. %s %d %s", n+1, step.Event, step.Line, step.Note))}
		list := func(title string, indexes []int, entry func(int) string) {
			var entries []string
			for _, i := range indexes {
				entries = append(entries, entry(i))
			}
			if len(entries) > 0 {
				parts = append(parts, strings.TrimSpace(title)+": "+strings.Join(entries, ", "))
			}
		}
		list("stack", step.Stack, func(i int) string { return t.Frames[i].Name })
		for _, i := range step.Scopes {
			list(string(t.Scopes[i].Kind)+" "+t.Scopes[i].Name, t.Scopes[i].Variables, func(i int) string {
				v := t.Variables[i]
				return strings.TrimSuffix(fmt.Sprintf("%s=%s#%d", v.Name, v.Value, v.Object), "#0")
			})
		}
		list("microtasks", step.Microtasks, func(i int) string { return t.Tasks[i].Label })
		list("timers", step.Timers, func(i int) string { return fmt.Sprint(t.Tasks[i].Label, " at ", t.Tasks[i].DueMs) })
		fmt.Fprintf(&text, "%s | %d ms %q\n", strings.Join(parts, " | "), step.ClockMs, string(utf16.Decode(utf16.Encode([]rune(result.Output))[:step.Output])))
	}
	return text.String()
}

// Each file holds a program, a line of dashes and its trace.
func TestTraces(t *testing.T) {
	for name, language := range map[string]Language{"queues": JavaScript, "closure": JavaScript, "python": Python} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const rule = "-----\n"
			file := "testdata/traces/" + name + ".txt"
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			code, want, _ := strings.Cut(string(text), rule)
			got := written(run(t, language, code, true))
			if *update {
				want, err = got, os.WriteFile(file, []byte(code+rule+got), 0o600)
			}
			if err != nil || got != want {
				t.Errorf("the trace differs from %s (%v):\n%s", file, err, got)
			}
		})
	}
}

func TestAProgramOutrunsItsTrace(t *testing.T) {
	t.Parallel()
	for language, code := range map[Language]string{
		JavaScript: "let sum = 0\nfor (let i = 0; i < 5000; i++) sum += i\nconsole.log(sum)",
		Python:     "sum = 0\nfor i in range(5000):\n    sum += i\nprint(sum)",
	} {
		result := run(t, language, code, true)
		if !result.Success || result.Output != "12497500\n" || len(result.Trace.Steps) != MaxSteps || !strings.Contains(result.Trace.Cut, "2000 steps") {
			t.Errorf("%s printed %q in %d steps, cut with %q, and %+v", language, result.Output, len(result.Trace.Steps), result.Trace.Cut, result.Error)
		}
	}
}
