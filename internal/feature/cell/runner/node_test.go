package runner

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"glassbox/internal/base/clip"
)

type program struct{ name, code string }

// programs reads the files of testdata/programs, in which "-- name --" starts each one.
func programs(t testing.TB) (all []program) {
	files, _ := filepath.Glob("testdata/programs/*.txt")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range regexp.MustCompile(`(?m)^-- `).Split(string(text), -1)[1:] {
			name, code, _ := strings.Cut(section, " --\n")
			all = append(all, program{name, code})
		}
	}
	return all
}

// node returns what Node prints, and if it fails what it says about that.
func node(t *testing.T, p program) (output, complaint string) {
	kind := "commonjs"
	if strings.HasSuffix(p.name, "(module)") {
		kind = "module"
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "node", "--input-type="+kind)
	cmd.Env = []string{"TZ=UTC"}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(p.code), &stdout, &stderr
	err := cmd.Run()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return stdout.String(), stderr.String()
	}
	if err != nil {
		t.Fatalf("these tests need Node: %v", err)
	}
	return stdout.String(), ""
}

// The calls under an error name Node's own files, so only their presence is compared.
var calls = regexp.MustCompile(`(?:\n +(?:at [^\n]*[\d)]|\.\.\. \d+ lines matching cause stack trace \.\.\.))+`)

// Node 22 took the brackets off symbol keys, so either form passes.
var symbolKey = regexp.MustCompile(`\[(Symbol\([\w.]*\))\]:`)

func comparable(output string) string {
	return symbolKey.ReplaceAllString(calls.ReplaceAllString(output, "\n    at …"), "$1:")
}

func TestProgramsPrintWhatNodePrints(t *testing.T) {
	all := programs(t)
	if len(all) < 40 {
		t.Fatalf("found only %d programs", len(all))
	}
	for _, p := range all {
		if strings.Contains(p.name, "semicolons") || strings.Contains(p.name, "their text") || p.name == "an uncaught error" {
			all = append(all, program{p.name + " with CRLF", strings.ReplaceAll(p.code, "\n", "\r\n")})
		}
	}
	for _, p := range all {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			plain, traced := run(t, JavaScript, p.code, false), run(t, JavaScript, p.code, true)
			if traced.Untraced != "" || traced.Trace == nil && (plain.Success || plain.Error.Kind != FailSyntax) {
				t.Errorf("no trace: %s", traced.Untraced)
			}
			if plain.Output != traced.Output || fmt.Sprint(plain.Error) != fmt.Sprint(traced.Error) {
				t.Errorf("tracing changed the result from\n%s%v\nto\n%s%v", plain.Output, plain.Error, traced.Output, traced.Error)
			}

			// Node's timers are real, and a busy machine can reorder them.
			output, complaint := node(t, p)
			for tries := 1; tries < 5 && comparable(output) != comparable(plain.Output) && strings.Contains(p.code, "setTimeout"); tries++ {
				output, complaint = node(t, p)
			}
			if want, got := comparable(output), comparable(plain.Output); want != got {
				t.Errorf("%s", firstDifference(want, got))
			}
			if plain.Success != (complaint == "") {
				t.Fatalf("we ended with %+v, and Node with %q", plain.Error, complaint)
			}
			if f := plain.Error; f != nil {
				where, _, _ := strings.Cut(complaint, "\n")
				if !strings.Contains(complaint, "\n"+f.Message+"\n") || !strings.HasSuffix(where, fmt.Sprintf(":%d", f.Line)) {
					t.Errorf("we say %q on line %d, and Node says\n%s", f.Message, f.Line, complaint)
				}
			}
		})
	}
}

func firstDifference(want, got string) string {
	same := 0
	for same < min(len(want), len(got)) && want[same] == got[same] {
		same++
	}
	from := max(same-100, 0)
	return fmt.Sprintf("Node prints\n%s\nand we print\n%s", clip.Bytes(want[from:], 400), clip.Bytes(got[from:], 400))
}
