//go:build linux

package shell

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	os.Exit(m.Run())
}

type fixture struct {
	*testing.T
	shell *Shell
	dir   string
}

func open(t *testing.T, options Options) fixture {
	t.Parallel()
	dir := t.TempDir()
	box, err := sandbox.Open(sandbox.Bubblewrap, sandbox.Policy{Workspace: dir, Environ: []string{"PATH=/usr/bin:/bin"}})
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{t, New(box, options), dir}
	t.Cleanup(func() {
		f.shell.Close()
		_ = box.Close()
	})
	return f
}

func (f fixture) try(name, args string) (string, session.Facts, error) {
	var facts session.Facts
	text, err := tool.Registry(append(f.shell.Extras(), f.shell.Bash())).Find(name).Run(f.Context(), tool.Call{Args: []byte(args), Facts: &facts})
	if len(text) >= 30_000 || !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		f.Errorf("a result of %d bytes is too long or not plain text: %.200q", len(text), text)
	}
	return text, facts, err
}

func (f fixture) call(name, args string) (string, session.Facts) {
	f.Helper()
	text, facts, err := f.try(name, args)
	if err != nil {
		f.Fatal(err)
	}
	return text, facts
}

func (f fixture) bash(command string) string {
	f.Helper()
	quoted, _ := json.Marshal(command)
	text, _ := f.call("bash", `{"command":`+string(quoted)+`}`)
	return text
}

func (f fixture) has(text string, wants ...string) {
	f.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			f.Errorf("%.300q is missing from %.600q", want, text)
		}
	}
}

func (f fixture) pipe(name string) string {
	path := filepath.Join(f.dir, name)
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		f.Fatal(err)
	}
	return path
}

func TestTheDefinitionIsSmall(t *testing.T) {
	if def, _ := json.Marshal(New(nil, Options{}).Bash().Def()); len(def) > 700 {
		t.Errorf("%d bytes: %s", len(def), def)
	}
}

func TestAFailingCommandIsAResultWithItsCode(t *testing.T) {
	f := open(t, Options{})
	text, facts := f.call("bash", `{"command":"echo 'Exit code 0.'; echo bad >&2; exit 3"}`)
	if text != "Exit code 3.\nExit code 0.\n[stderr]\nbad" || *facts.ExitCode != 3 || facts.Job != "" {
		t.Errorf("got %q, %+v", text, facts)
	}
	if result, err := f.shell.Run(t.Context(), "read -r line"); err != nil || result != (Result{1, "Exit code 1.\n[no output]"}) {
		t.Errorf("got %+v, %v", result, err)
	}
	f.has(f.bash("--version"), "Exit code 127.")
}

func TestBadArgumentsRunNothing(t *testing.T) {
	f := open(t, Options{})
	for args, want := range map[string]string{
		`{}`:                                   `"command" is missing`,
		`[]`:                                   "JSON object",
		`{"command":["touch","x"]}`:            "text in quotes",
		`{"command":"touch x","Network":true}`: `no argument "Network"`,
		`{"command":"touch x","network":"no"}`: "true or false",
		`{"command":"touch x\u0000"}`:          "NUL",
		`{"command":"touch x","timeout_seconds":120000}`:               "in seconds",
		`{"command":"touch x` + strings.Repeat(" ", maxCommand) + `"}`: "write it to a file",
	} {
		_, facts, err := f.try("bash", args)
		if f.has(fmt.Sprint(err), want); facts.ExitCode != nil {
			t.Errorf("%.80s has an exit code", args)
		}
	}
	if entries, _ := os.ReadDir(f.dir); len(entries) > 0 {
		t.Error("a command ran")
	}
}

func numbers(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, i+1)
	}
	return text.String()
}

func TestStderrSurvivesAFloodAndTheRestCanBeRead(t *testing.T) {
	f := open(t, Options{})
	text := f.bash("seq 5000 >&2; seq 30000")
	f.has(text, "[stderr]\n"+strings.TrimSpace(numbers(5000)))
	cut := regexp.MustCompile(`(?s)^Exit code 0\.\n(.*\n)\[(\d+) bytes cut\. .*?call_tool.*?read_output with (\{.*?\})\]\n(.*\n)\[stderr\]`).FindStringSubmatch(text)
	if cut == nil {
		t.Fatalf("no pointer in %.3000s", text)
	}
	whole := numbers(30000)
	if n, _ := strconv.Atoi(cut[2]); len(cut[1])+n+len(cut[4]) != len(whole) || !strings.HasSuffix(whole, "\n"+cut[4]) {
		t.Errorf("%d shown, %d cut and %d shown are not the %d written", len(cut[1]), n, len(cut[4]), len(whole))
	}
	read := cut[1]
	for args := cut[3]; args != ""; {
		text, _ := f.call("read_output", args)
		part, note, _ := strings.Cut(text, "\n[")
		read, args = read+part, ""
		if offset := regexp.MustCompile(`"offset": \d+`).FindString(note); offset != "" {
			args = `{"id":"output-1",` + offset + `}`
		}
	}
	if read != whole {
		t.Errorf("the parts add up to %d bytes, not %d", len(read), len(whole))
	}
}

func TestAnEndlessFloodKeepsItsEndsAndSaysWhatIsGone(t *testing.T) {
	f := open(t, Options{})
	f.has(f.bash("for fd in 1 2; do { echo first$fd; yes 語 | head -c 8000000; echo last$fd; } >&$fd; done"), "first1", "last1", "first2", "last2")
	text, _ := f.call("read_output", `{"id":"output-1","stream":"stderr","offset":3000000}`)
	f.has(text, "Bytes 3000000 to", "were not kept")
	_, _, err := f.try("read_output", `{"id":"output-1","offset":-1}`)
	f.has(fmt.Sprint(err), "from 0 to 8000013")
}

func TestOddBytesAreSafe(t *testing.T) {
	f := open(t, Options{})
	f.has(f.bash(`printf 'caf\351 \033[31mred\033[0m \033]0;title\a1\r2\r\na\0b\033c\302\233'`), "caf\\xe9 red 1\n2\na\\x00b\\x1bc\\x9b")
	if text := f.bash("cat /bin/sh"); len(text) > 1000 || !strings.Contains(text, "binary data") {
		t.Errorf("got %d bytes: %.200s", len(text), text)
	}
	f.has(f.bash(`head -c 20000 /dev/zero | tr '\0' '\377' | tee /dev/stderr`), `\xff\xff`, "bytes cut")
}

func TestATimeoutIsAFailureWithoutAnExitCode(t *testing.T) {
	f := open(t, Options{})
	_, facts, err := f.try("bash", `{"command":"sleep 600","timeout_seconds":0.05}`)
	if f.has(fmt.Sprint(err), "Timed out after 0.05 s"); facts.ExitCode != nil {
		t.Errorf("exit code %d", *facts.ExitCode)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ready := f.pipe("ready")
	go func() {
		_, _ = os.ReadFile(ready)
		cancel()
	}()
	if result, err := f.shell.Run(ctx, "echo so far; : >ready; sleep 600"); !errors.Is(err, context.Canceled) || result.Text != "Stopped.\nso far" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAChattyServerStartedWithAnAmpersandDoesNotHangTheCall(t *testing.T) {
	f := open(t, Options{})
	f.has(f.bash("yes >&2 & echo started"), "Exit code 0.\nstarted")
}

func TestAJobIsReadInPiecesUntilItEnds(t *testing.T) {
	f := open(t, Options{})
	gate := f.pipe("gate")
	first, facts := f.call("bash", `{"command":"echo one; cat gate; exit 4","background":true}`)
	if f.has(first, "call_tool", "read_job", "stop_job", `{"id": "job-1"}`); facts.Job != "job-1" || facts.ExitCode != nil {
		t.Errorf("got %+v", facts)
	}
	if err := os.WriteFile(gate, []byte("two\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	second, facts := f.call("read_job", `{"id":"job-1","wait_seconds":600}`)
	if f.has(second, "Exit code 4.", "two"); *facts.ExitCode != 4 || strings.Count(first+second, "one") != 1 {
		t.Errorf("got %q, then %q", first, second)
	}
	_, _, err := f.try("read_job", `{"id":"job-9"}`)
	f.has(fmt.Sprint(err), "only job-1")
}

func TestStoppingAndClosingEndJobs(t *testing.T) {
	f := open(t, Options{})
	var held []*os.File
	for _, name := range []string{"a", "b"} {
		path := f.pipe(name)
		f.call("bash", `{"command":"setsid sleep 600 >`+name+` & wait","background":true}`)
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		held = append(held, file)
	}
	text, facts := f.call("stop_job", `{"id":"job-1"}`)
	if f.has(text, "job-1 has ended. Stopped."); facts.ExitCode != nil {
		t.Error("a stopped job has an exit code")
	}
	// A pipe ends when its last writer does.
	_, _ = io.ReadAll(held[0])
	text, _ = f.call("read_job", `{"id":"job-2"}`)
	f.has(text, "job-2 is running")
	f.shell.Close()
	_, _ = io.ReadAll(held[1])
	_, _, err := f.try("bash", `{"command":"true","background":true}`)
	f.has(fmt.Sprint(err), "closed")
}

func TestJobsAreLimited(t *testing.T) {
	f := open(t, Options{})
	for range maxJobs {
		if _, err := f.shell.background(Request{Command: "sleep 600"}); err != nil {
			t.Fatal(err)
		}
	}
	_, _, err := f.try("bash", `{"command":"true","background":true}`)
	f.has(fmt.Sprint(err), "at most 8 jobs", "job-8")
}

func TestAskingNeverGivesTheWholeNetwork(t *testing.T) {
	ours, _ := os.Readlink("/proc/self/ns/net")
	for _, c := range []struct{ option, asked bool }{{false, false}, {false, true}, {true, false}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			f := open(t, Options{Access: func() Access { return Access{Network: c.option} }})
			text, _ := f.call("bash", fmt.Sprintf(`{"command":"readlink /proc/self/ns/net; echo Could not resolve host; false","network":%v}`, c.asked))
			if strings.Contains(text, ours) != c.option || strings.Contains(text, "The network is off") == (c.option || c.asked) {
				t.Errorf("ours is %s, and got %q", ours, text)
			}
		})
	}
}

func TestGitIsToldWhyItCannotWrite(t *testing.T) {
	f := open(t, Options{})
	if output, err := exec.CommandContext(t.Context(), "git", "init", f.dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	f.has(f.bash("touch a && git add a"), "keeps .git read-only")
}
