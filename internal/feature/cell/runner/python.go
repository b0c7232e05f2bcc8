package runner

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/base/fault"
)

var (
	//go:embed python_guard.py
	pythonGuard string
	//go:embed python_values.py
	pythonValues string
	//go:embed python.py
	pythonChild string
)

// python runs the machine's own python3 in the local sandbox. It looks for both when first asked.
type python struct {
	once   sync.Once
	box    *sandbox.Sandbox
	reason string
	// environ is nil for this process's.
	environ []string
}

// isolated ignores the environment and every installed package, and writes no bytecode.
func isolated(program string) []string {
	return []string{"python3", "-I", "-S", "-B", "-X", "utf8", "-c", program}
}

// unavailable says why Python cannot run, and is empty if it can.
func (p *python) unavailable() string {
	p.once.Do(func() { p.reason = p.open() })
	return p.reason
}

func (p *python) open() (reason string) {
	const notFound, tooOld = 127, 3
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var said head
	var code int
	box, err := sandbox.Open(sandbox.Auto, sandbox.Policy{Environ: p.environ})
	if err == nil {
		p.box = box
		code, err = box.Run(ctx, sandbox.Command{Argv: isolated(fmt.Sprintf("import sys; sys.exit(%d * (sys.version_info < (3, 9)))", tooOld)), Stderr: &said})
	}
	switch {
	case err != nil:
		// The rest of the sandbox's advice is about the coding agent's flags.
		cause, _, _ := strings.Cut(fault.From(err).Message, " No command will run.")
		return "Python runs only inside a sandbox, and none works on this machine. " + cause
	case code == notFound:
		return "Python is not installed on this machine. Install python3, then restart Glassbox."
	case code == tooOld:
		return "This machine's python3 is older than 3.9. Install a newer one, then restart Glassbox."
	case code != 0:
		return "This machine's python3 does not start inside the sandbox. " + said.firstLine()
	}
	return ""
}

func (p *python) launch(ctx context.Context, input []byte, stdout, stderr io.Writer) error {
	stdin, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	defer feed.Close()
	// Closing the pipe ends a write that the child never read.
	go func() { _, _ = feed.Write(input) }()
	_, err = p.box.Run(ctx, sandbox.Command{Argv: isolated(pythonGuard + pythonValues + pythonChild), Stdin: stdin, Stdout: stdout, Stderr: stderr})
	return err
}

func (p *python) close() {
	p.once.Do(func() { p.reason = "Glassbox is shutting down." })
	if p.box != nil {
		_ = p.box.Close()
	}
}
