//go:build unix

// Package binary tests the built program as a process: its output, exit status, signals and death.
package binary

import (
	"bufio"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/pgtest"
	"glassbox/internal/testkit/rig"
)

var program string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "glassbox-binary")
	if err != nil {
		panic(err)
	}
	program = filepath.Join(dir, "glassbox")
	build := exec.Command("go", "build", "-trimpath", "-o", program, "glassbox/cmd/glassbox")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	status := 1
	if out, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, out)
	} else {
		status = pgtest.Main(m)
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// noteSources makes go test's cache depend on the program's sources. It knows only of what a test imports or
// opens, so after a change to the program alone it would report the last pass again.
var noteSources = sync.OnceFunc(func() {
	for _, source := range []string{"cmd", "internal", "web/dist", "go.mod"} {
		_ = filepath.WalkDir(filepath.Join("../..", source), func(path string, _ fs.DirEntry, _ error) error {
			_, _ = os.Stat(path)
			return nil
		})
	}
})

// home is an installation whose outside services are all the double.
type home struct {
	t      *testing.T
	dir    string
	double *double.Server
	env    []string
	// cwd is where commands start, if not here.
	cwd string
}

func newHome(t *testing.T) *home {
	t.Parallel()
	noteSources()
	h := &home{t: t, dir: t.TempDir(), double: double.New(t), env: []string{"GLASSBOX_ADDR=127.0.0.1:0", "GLASSBOX_LOG_LEVEL=debug", "GLASSBOX_DRAIN_SECONDS=0"}}
	for name, value := range rig.Env(h.dir, h.double) {
		h.env = append(h.env, name+"="+value)
	}
	return h
}

type process struct {
	*exec.Cmd
	t          *testing.T
	out        *bufio.Reader
	log        bytes.Buffer
	url, token string
}

func (h *home) start(args ...string) *process {
	p := &process{Cmd: exec.Command(program, args...), t: h.t}
	p.Env, p.Dir, p.Stderr = h.env, h.cwd, &p.log
	out, err := p.StdoutPipe()
	rig.Must(h.t, err)
	p.out = bufio.NewReader(out)
	rig.Must(h.t, p.Start())
	h.t.Cleanup(func() { _, _ = p.Process.Kill(), p.Wait() })
	return p
}

var link = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/\?token=(\S+)`)

func (p *process) ready() *process {
	p.t.Helper()
	line, _ := p.out.ReadString('\n')
	m := link.FindStringSubmatch(line)
	if m == nil {
		_, _ = p.Process.Kill(), p.Wait()
		p.t.Fatalf("no link in %q\n%s", line, &p.log)
	}
	p.url, p.token = m[1], m[2]
	return p
}

func (h *home) serve() *process { return h.start("serve", "--no-open").ready() }

// session joins the session with that id, or with none makes one.
func (p *process) session(id string) *rig.Socket {
	p.t.Helper()
	c := rig.Dial(p.t, p.url, rig.Bearer(p.token))
	if id == "" {
		c.Do(wire.SessionCreate{})
	} else {
		c.Do(wire.SessionJoin{SessionID: id})
	}
	return c
}

func (p *process) exitStatus() int {
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}
