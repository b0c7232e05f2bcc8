package runner

import (
	"context"
	_ "embed"
	"fmt"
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
	//go:embed python_input.py
	pythonInput string
	//go:embed python_turtle.py
	pythonTurtle string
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

// isolated ignores every installed package, and writes no bytecode. With -I it would also ignore
// the seed, which keeps a set in one order each time that a program is brought back to its question.
func isolated(program string, seed uint32) sandbox.Command {
	return sandbox.Command{
		Argv: []string{"python3", "-s", "-S", "-B", "-X", "utf8", "-c", program},
		Env:  []string{"PYTHONPATH=", "PYTHONSAFEPATH=1", fmt.Sprint("PYTHONHASHSEED=", seed)},
	}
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
		probe := isolated(fmt.Sprintf("import sys; sys.exit(%d * (sys.version_info < (3, 9)))", tooOld), 0)
		probe.Stderr = &said
		code, err = box.Run(ctx, probe)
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

func (p *python) launch(ctx context.Context, c *collector) error {
	stdin, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	// Closing the pipe ends a write that the child never read.
	defer feed.Close()
	go pump(ctx, feed, c.feed)
	child := isolated(pythonGuard+pythonValues+pythonInput+pythonTurtle+pythonChild, c.from.Seed)
	child.Stdin, child.Stdout, child.Stderr = stdin, c, &c.stderr
	_, err = p.box.Run(ctx, child)
	return err
}

func (p *python) close() {
	p.once.Do(func() { p.reason = "Glassbox is shutting down." })
	if p.box != nil {
		_ = p.box.Close()
	}
}
