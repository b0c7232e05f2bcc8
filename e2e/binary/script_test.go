//go:build unix

package binary

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// TestScripts runs the coding agent on the small projects in testdata/scripts. Beside testscript's own commands:
//
//	say TEXT                  the model's next reply
//	call TOOL ARGS...         the model's next reply: one or more calls
//	reply JSON                the model's next reply, as a double.Reply
//	provider JSON             sets the double.Options
//	glassbox STATUS ARGS...   runs the program, which must exit with STATUS
//	outside                   prints what the remote sandboxes and the server at $SITE have seen
//	requests N                the provider has had exactly N
//	[!] sent N REGEXP         request N, or "last", matches
//	[!] told N REGEXP         the last message of request N matches
func TestScripts(t *testing.T) {
	t.Parallel()
	noteSources()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			d := double.New(t)
			env.Values["double"] = d
			for name, value := range rig.Env(t.TempDir(), d) {
				env.Setenv(name, value)
			}
			setUpOutside(t, env)
			// The project is a folder of its own, so that scripts can keep things outside it.
			env.Cd = filepath.Join(env.WorkDir, "project")
			env.Setenv("PROGRAM", program)
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			for _, name := range []string{"PATH", "GOROOT", "PYENV_ROOT"} {
				env.Setenv(name, os.Getenv(name))
			}
			return errors.Join(os.MkdirAll(env.Cd, 0o755), os.MkdirAll(env.Getenv("HOME"), 0o755))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"say": func(ts *testscript.TestScript, _ bool, args []string) {
				doubleOf(ts).Queue(double.Reply{Text: args[0]})
			},
			"call": func(ts *testscript.TestScript, _ bool, args []string) { doubleOf(ts).Queue(calls(args...)) },
			"reply": func(ts *testscript.TestScript, _ bool, args []string) {
				var r double.Reply
				ts.Check(json.Unmarshal([]byte(args[0]), &r))
				doubleOf(ts).Queue(r)
			},
			"provider": func(ts *testscript.TestScript, _ bool, args []string) {
				var o double.Options
				ts.Check(json.Unmarshal([]byte(args[0]), &o))
				doubleOf(ts).Configure(o)
			},
			"glassbox": runProgram,
			"outside":  reportOutside,
			"requests": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := strconv.Itoa(len(doubleOf(ts).Requests())); got != args[0] {
					ts.Fatalf("the provider had %s requests, want %s", got, args[0])
				}
			},
			"sent": matchRequest(false),
			"told": matchRequest(true),
		},
	})
}

func doubleOf(ts *testscript.TestScript) *double.Server { return ts.Value("double").(*double.Server) }

func calls(namesAndArgs ...string) (r double.Reply) {
	for i := 0; i < len(namesAndArgs); i += 2 {
		r.Calls = append(r.Calls, double.Call{Name: namesAndArgs[i], Args: namesAndArgs[i+1]})
	}
	return r
}

func runProgram(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(program, args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
	for i, seen := range doubleOf(ts).Requests() {
		if seen.Refused != "" && !strings.Contains(seen.Refused, "too long") {
			ts.Fatalf("request %d was refused: %s", i+1, seen.Refused)
		}
	}
}

func matchRequest(onlyNew bool) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		all := doubleOf(ts).Requests()
		n, err := strconv.Atoi(args[0])
		if err != nil {
			n = len(all)
		}
		if n < 1 || n > len(all) {
			ts.Fatalf("there is no request %s of %d", args[0], len(all))
		}
		text := string(all[n-1].Body)
		if onlyNew {
			messages := messagesOf(all[n-1])
			text = messages[len(messages)-1]
		}
		if regexp.MustCompile(args[1]).MatchString(text) == negated {
			ts.Fatalf("request %d:\n%s", n, text)
		}
	}
}

var cacheMarker = regexp.MustCompile(`,"cache_control":\{[^}]*\}`)

// messagesOf gives a request's messages without their cache markers, which move.
func messagesOf(seen double.Seen) (messages []string) {
	var body struct{ Messages []json.RawMessage }
	_ = json.Unmarshal(seen.Body, &body) // the double has read it
	for _, m := range body.Messages {
		messages = append(messages, cacheMarker.ReplaceAllString(string(m), ""))
	}
	return messages
}
