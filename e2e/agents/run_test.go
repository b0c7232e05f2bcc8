//go:build agents

package agents

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

const token = "the-owner-of-these-tests-0123456789"

var binary, installed = os.Getenv("GLASSBOX_TEST_BINARY"), os.Getenv("GLASSBOX_TEST_AGENTS")

func TestMain(m *testing.M) {
	if links, err := net.Interfaces(); err != nil || binary == "" || installed == "" ||
		slices.ContainsFunc(links, func(link net.Interface) bool { return link.Flags&net.FlagUp != 0 && link.Flags&net.FlagLoopback == 0 }) {
		fmt.Fprintln(os.Stderr, "These tests need a network of loopback alone. Run them with `make test-agents`.")
		os.Exit(1)
	}
	m.Run()
}

// machine is one agent's surroundings: a provider, and an installation of Glassbox.
type machine struct {
	agent
	t        *testing.T
	provider *provider
	tap      *tap
	data     string
}

// run is Glassbox as a process.
type run struct {
	t           *testing.T
	cmd         *exec.Cmd
	out, errors output
	ended       chan struct{}
	// home is the agent's, and files what it began with.
	home  string
	files map[string]string
	// url is the lab's, and sessionID the recording's.
	url, sessionID string
}

var link = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/(?:session/([^?\s]+))?\?`)

// launch runs the agent under Glassbox, in a new home.
func (m *machine) launch(program func(string) string, args ...string) *run {
	home, files := m.newHome()
	command := append(m.installed(m.command), task)
	command[0] = program(command[0])
	r := m.start(m.inHome(home, slices.Concat([]string{binary}, args, []string{"--"}, command)...))
	r.home, r.files = home, files
	return r
}

func (m *machine) fill(text string) string {
	return strings.ReplaceAll(text, "GATEWAY", m.provider.gateway)
}

// newHome holds only the agent's files and the project.
func (m *machine) newHome() (home string, files map[string]string) {
	home, err := os.MkdirTemp("", "home")
	rig.Must(m.t, err)
	m.t.Cleanup(func() { _ = os.RemoveAll(home) })
	files = maps.Clone(project)
	maps.Copy(files, m.files)
	for name, text := range files {
		files[name] = m.fill(text)
		rig.Must(m.t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		rig.Must(m.t, os.WriteFile(filepath.Join(home, name), []byte(files[name]), 0o600))
	}
	return home, files
}

// installed splits a command, and finds its program.
func (m *machine) installed(line string) []string {
	command := strings.Fields(line)
	found, _ := filepath.Glob(filepath.Join(installed, command[0]))
	if len(found) == 0 {
		m.t.Fatalf("%s is not installed", command[0])
	}
	return append(found[:1], command[1:]...)
}

func (m *machine) inHome(home string, command ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = filepath.Join(home, "project"), slices.Concat(m.provider.env, []string{
		"HOME=" + home, "PATH=" + filepath.Join(installed, "node", "bin") + ":/usr/bin:/bin", "NODE_PATH=" + filepath.Join(installed, "node_modules"),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "PI_OFFLINE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
	})
	for _, entry := range m.env {
		cmd.Env = append(cmd.Env, m.fill(entry))
	}
	return cmd
}

// start returns once Glassbox has given its link, or has ended.
func (m *machine) start(cmd *exec.Cmd) *run {
	r := &run{t: m.t, cmd: cmd, ended: make(chan struct{})}
	cmd.Env = append(cmd.Env, "GLASSBOX_HOME="+m.data, "GLASSBOX_TOKEN="+token)
	said, saying := io.Pipe()
	cmd.Stdout, cmd.Stderr = io.MultiWriter(&r.out, saying), io.MultiWriter(&r.errors, saying)
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	rig.Must(m.t, cmd.Start())
	go func() {
		_ = cmd.Wait()
		_ = saying.Close()
		close(r.ended)
	}()
	m.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		if <-r.ended; m.t.Failed() {
			m.t.Logf("glassbox %s printed:\n%s%s", cmd.Args[1], &r.errors, &r.out)
		}
	})
	for lines := bufio.NewScanner(said); r.url == "" && lines.Scan(); {
		if found := link.FindStringSubmatch(lines.Text()); found != nil {
			r.url, r.sessionID = found[1], found[2]
		}
	}
	go func() { _, _ = io.Copy(io.Discard, said) }()
	return r
}

// finish waits for the agent to give its answer and exit.
func (r *run) finish() {
	r.t.Helper()
	select {
	case <-r.ended:
	case <-time.After(3 * time.Minute):
		r.t.Fatal("the agent did not end")
	}
	if status := r.cmd.ProcessState.ExitCode(); status != 0 || !strings.Contains(r.out.String(), answer) {
		r.t.Fatalf("the agent gave no answer, or exited with %d", status)
	}
}

// serve opens the lab on what has been stored.
func (m *machine) serve() *run {
	return m.start(exec.Command(binary, "serve", "--no-open", "--addr", "127.0.0.1:0"))
}

func (r *run) join(id string) *rig.Socket {
	c := rig.Dial(r.t, r.url, rig.Bearer(token))
	c.Do(wire.SessionJoin{SessionID: id})
	return c
}

func get[T any](r *run, route string) (answer T) {
	r.t.Helper()
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet, r.url+route, nil)
	rig.Must(r.t, err)
	request.Header = rig.Bearer(token)
	response, err := http.DefaultClient.Do(request)
	rig.Must(r.t, err)
	defer response.Body.Close()
	rig.Equal(r.t, response.StatusCode, http.StatusOK)
	rig.Must(r.t, json.NewDecoder(response.Body).Decode(&answer))
	return answer
}
