package runner

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/base/fault"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	m.Run()
}

func TestPythonFailuresAreExplainedWithTheirOutput(t *testing.T) {
	for _, c := range []struct {
		code     string
		kind     FailureKind
		line     int
		explains string
	}{
		{"print(totl)", FailException, 2, "totl"},
		{"input()", FailInput, 2, "goes on"},
		{"def f(): f()\nf()", FailRecursion, 2, "call stack"},
		{"all = []\nwhile True: all.append(bytes(1 << 20))", FailMemory, 3, "kept growing"},
		{"while True: print('é' * 999)", FailOutput, 0, "printing"},
		{"import os; os.abort()", FailCrash, 0, "Nothing else"},
		{"import sys; sys.exit(1)", FailExit, 2, "ended itself"},
		{"exit('no luck')", FailExit, 2, "ended itself"},
		{"import os; os._exit(2)", FailExit, 2, "ended itself"},
		{"sys.exit(1)", FailException, 2, "import sys"},
		{"assert 1 > 2", FailException, 2, "was false"},
		{"[].pop()", FailException, 2, "not empty"},
		{"set().pop()", FailException, 2, "not empty"},
		{"[][0]", FailException, 2, "that position"},
	} {
		t.Run(c.code, func(t *testing.T) {
			if c.kind == FailMemory && runtime.GOOS != "linux" {
				t.Skip("only Linux limits Python's memory")
			}
			t.Parallel()
			result := run(t, Python, "print('so far')\n"+c.code, true)
			wantFailure(t, result, c.kind, c.line, c.explains)
			if !strings.HasPrefix(result.Output, "so far\n") {
				t.Errorf("the output starts %.20q", result.Output)
			}
		})
	}
}

func TestExitingWithZeroIsSuccess(t *testing.T) {
	t.Parallel()
	for _, code := range []string{"exit()", "import sys; sys.exit(0)", "import os; os._exit(0)"} {
		if result := run(t, Python, code+"\nprint('after')", true); !result.Success || result.Output != "" {
			t.Errorf("%s gave %q, %+v", code, result.Output, result.Error)
		}
	}
}

func TestTracingDoesNotDisturbAPythonProgram(t *testing.T) {
	t.Parallel()
	result := run(t, Python, `class Loud:
    def __repr__(self): print("repr"); return ""
    def __getattribute__(self, name): print(name)
    def __len__(self): print("len"); return 0
loud, once = [Loud()], iter([1, 2])
print(list(once))`, true)
	if result.Output != "[1, 2]\n" || !result.Success {
		t.Errorf("got %q, %+v", result.Output, result.Error)
	}
}

func TestPythonReachesNoFileServerOrVariable(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "diary")
	if err := os.WriteFile(file, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	result := run(t, Python, fmt.Sprintf(`import os, socket
for reach in (lambda: open(%q), lambda: socket.create_connection(%q.split(":"))):
    try: reach()
    except OSError: print("refused")
print(dict(os.environ))`, file, server.Addr()), false)
	if result.Output != "refused\nrefused\n{}\n" {
		t.Errorf("got %q, %+v", result.Output, result.Error)
	}
}

func TestWithoutPythonTheReasonIsGiven(t *testing.T) {
	t.Parallel()
	r := patient(t)
	path := t.TempDir()
	if bwrap, err := exec.LookPath("bwrap"); err == nil {
		if err := os.Symlink(bwrap, filepath.Join(path, "bwrap")); err != nil {
			t.Fatal(err)
		}
	}
	r.python.environ = []string{"PATH=" + path}
	status := r.Languages()[1]
	_, err := r.Run(t.Context(), Request{Language: Python, Code: "1"})
	if status.Available || !strings.Contains(status.Reason, "Install python3") || !fault.Is(err, fault.BadRequest) {
		t.Errorf("got %+v and %v", status, err)
	}
}
