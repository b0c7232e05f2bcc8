//go:build unix

// Package lender stands in for E2B and OpenSandbox on loopback. A machine is a
// scratch home folder, in which commands really run, unconfined.
package lender

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Key is the only key that the services accept.
const Key = "lender-key-0123456789"

// Server is both services.
type Server struct {
	t testing.TB
	// control manages machines, and daemon is what answers inside them.
	control, daemon *httptest.Server

	mu       sync.Mutex
	machines []*Machine
	// failUploads is how many more uploads are refused.
	failUploads int
}

// Machine is one that was made. Its exported fields do not change.
type Machine struct {
	// Service is "e2b" or "opensandbox".
	Service, Home string
	Network       bool

	id, token string
	life      context.Context
	end       context.CancelFunc
	processes sync.Map // name to *os.Process
}

// New starts the services for one test.
func New(t testing.TB) *Server {
	s := &Server{t: t}
	control, daemon := http.NewServeMux(), http.NewServeMux()
	s.routeE2B(control, daemon)
	s.routeOpenSandbox(control, daemon)
	s.control, s.daemon = httptest.NewServer(s.watch(control, false)), httptest.NewServer(s.watch(daemon, true))
	t.Cleanup(func() {
		for _, m := range s.Machines() {
			m.Expire()
		}
		s.control.Close()
		s.daemon.Close()
	})
	return s
}

// watch fails the test over a request that no service has, or that gives away too much.
func (s *Server) watch(mux *http.ServeMux, inside bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := mux.Handler(r); pattern == "" {
			s.t.Errorf("no service has %s %s", r.Method, r.URL)
		}
		for name, values := range r.Header {
			if inside && strings.Contains(values[0], Key) || strings.HasSuffix(name, "Client-Ip") {
				s.t.Errorf("%s was sent %s", r.URL, name)
			}
		}
		mux.ServeHTTP(w, r)
	}
}

// Env points Glassbox at both services.
func (s *Server) Env() []string {
	return []string{
		"E2B_API_KEY=" + Key, "E2B_API_URL=" + s.control.URL, "E2B_SANDBOX_URL=" + s.daemon.URL,
		"OPENSANDBOX_API_KEY=" + Key, "OPENSANDBOX_DOMAIN=" + s.control.Listener.Addr().String(),
	}
}

// Machines lists all that were made, oldest first.
func (s *Server) Machines() []*Machine {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.machines)
}

// FailUploads has the next n refused.
func (s *Server) FailUploads(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failUploads = n
}

// Running reports that the machine has been neither destroyed nor expired.
func (m *Machine) Running() bool { return m.life.Err() == nil }

// Expire ends the machine.
func (m *Machine) Expire() { m.end() }

func (s *Server) lend(service string, network bool) *Machine {
	m := &Machine{Service: service, Home: s.t.TempDir(), Network: network, id: rand.Text(), token: rand.Text()}
	m.life, m.end = context.WithCancel(context.Background())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.machines = append(s.machines, m)
	return m
}

func (s *Server) find(service, id string) *Machine {
	for _, m := range s.Machines() {
		if m.Service == service && m.id == id && m.Running() {
			return m
		}
	}
	return nil
}

// store reports whether it took the file.
func (s *Server) store(m *Machine, path string, content io.Reader) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failUploads--; s.failUploads >= 0 {
		return false
	}
	home, _ := filepath.EvalSymlinks(m.Home)
	data, err := io.ReadAll(content)
	return err == nil && strings.HasPrefix(filepath.Clean(path), home+"/") && os.WriteFile(path, data, 0o644) == nil
}

// command gets nothing of the caller's environment, and as with the real services, goes on if the caller hangs up.
func (m *Machine) command(argv []string, env map[string]string) *exec.Cmd {
	cmd := exec.CommandContext(m.life, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = m.Home, []string{"HOME=" + m.Home, "PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// signal reaches the one process, and none that it started.
func (m *Machine) signal(name string, signal os.Signal) bool {
	p, ok := m.processes.Load(name)
	return ok && p.(*os.Process).Signal(signal) == nil
}

// strictly refuses a field that the service does not have.
func strictly(from io.Reader, into any) bool {
	decoder := json.NewDecoder(from)
	decoder.DisallowUnknownFields()
	return decoder.Decode(into) == nil
}

type object = map[string]any

func answer(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, object{"message": message})
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}
