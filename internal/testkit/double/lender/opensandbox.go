//go:build unix

package lender

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"syscall"
	"time"
)

func (s *Server) routeOpenSandbox(control, daemon *http.ServeMux) {
	manage := func(pattern string, next handler) {
		control.Handle(pattern, s.managed("opensandbox", "OPEN-SANDBOX-API-KEY", next))
	}
	describe := func(w http.ResponseWriter, status int, m *Machine) {
		answer(w, status, object{"id": m.id, "status": object{"state": "Running"}})
	}
	manage("DELETE /v1/sandboxes/{id}", destroy)
	manage("GET /v1/sandboxes/{id}", func(w http.ResponseWriter, _ *http.Request, m *Machine) { describe(w, http.StatusOK, m) })
	manage("POST /v1/sandboxes", func(w http.ResponseWriter, r *http.Request, _ *Machine) {
		var body struct {
			Image          struct{ URI string }
			Timeout        int
			Entrypoint     []string
			ResourceLimits map[string]string
			NetworkPolicy  struct{ DefaultAction string }
		}
		if !strictly(r.Body, &body) || body.Image.URI == "" || body.Timeout < 60 || len(body.Entrypoint) == 0 || body.ResourceLimits == nil {
			refuse(w, http.StatusUnprocessableEntity, "invalid request")
			return
		}
		describe(w, http.StatusAccepted, s.lend("opensandbox", body.NetworkPolicy.DefaultAction != "deny"))
	})
	manage("GET /v1/sandboxes/{id}/endpoints/44772", func(w http.ResponseWriter, _ *http.Request, m *Machine) {
		answer(w, http.StatusOK, object{"endpoint": s.daemon.Listener.Addr().String() + "/execd/" + m.id, "headers": object{"X-EXECD-ACCESS-TOKEN": m.token}})
	})
	manage("POST /v1/sandboxes/{id}/renew-expiration", func(w http.ResponseWriter, r *http.Request, _ *Machine) {
		var body struct{ ExpiresAt time.Time }
		if !strictly(r.Body, &body) || time.Until(body.ExpiresAt) <= 0 {
			s.t.Errorf("OpenSandbox was asked to expire at %s", body.ExpiresAt)
		}
		answer(w, http.StatusOK, object{"expiresAt": body.ExpiresAt})
	})
	inside := func(pattern string, next handler) {
		daemon.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if m := s.find("opensandbox", r.PathValue("id")); m == nil || r.Header.Get("X-EXECD-ACCESS-TOKEN") != m.token {
				refuse(w, http.StatusUnauthorized, "invalid or missing access token")
			} else {
				next(w, r, m)
			}
		})
	}
	inside("GET /execd/{id}/ping", func(http.ResponseWriter, *http.Request, *Machine) {})
	inside("POST /execd/{id}/command", runOpenSandbox)
	inside("DELETE /execd/{id}/command", func(w http.ResponseWriter, r *http.Request, m *Machine) {
		if !m.signal(r.URL.Query().Get("id"), syscall.SIGTERM) {
			refuse(w, http.StatusInternalServerError, "no such session")
		}
	})
	inside("POST /execd/{id}/files/upload", func(w http.ResponseWriter, r *http.Request, m *Machine) {
		var about struct {
			Path string
			Mode int
		}
		metadata, _, noMetadata := r.FormFile("metadata")
		file, _, noFile := r.FormFile("file")
		if noMetadata != nil || noFile != nil || !strictly(metadata, &about) || !s.store(m, about.Path, file) {
			refuse(w, http.StatusInternalServerError, "the file was not stored")
		}
	})
}

// runOpenSandbox sends output a line at a time without its end, and a failure's exit code as the text of an error.
func runOpenSandbox(w http.ResponseWriter, r *http.Request, m *Machine) {
	var body struct {
		Argv []string
		Envs map[string]string
	}
	if !strictly(r.Body, &body) || len(body.Argv) == 0 {
		refuse(w, http.StatusBadRequest, "invalid request")
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	var mu sync.Mutex
	sendLocked := func(event object) {
		data, _ := json.Marshal(event)
		_, _ = w.Write(append(data, "\n\n"...))
		_ = http.NewResponseController(w).Flush()
	}
	partial := map[string][]byte{}
	lines := func(kind string) writerFunc {
		return func(p []byte) {
			mu.Lock()
			defer mu.Unlock()
			all := bytes.Split(append(partial[kind], p...), []byte("\n"))
			for _, line := range all[:len(all)-1] {
				sendLocked(object{"type": kind, "text": cmp.Or(string(line), "\n")})
			}
			partial[kind] = all[len(all)-1]
		}
	}
	cmd, name := m.command(body.Argv, body.Envs), rand.Text()
	cmd.Stdout, cmd.Stderr = lines("stdout"), lines("stderr")
	mu.Lock()
	if err := cmd.Start(); err != nil {
		sendLocked(object{"type": "error", "error": object{"ename": "CommandExecError", "evalue": err.Error()}})
		return
	}
	m.processes.Store(name, cmd.Process)
	sendLocked(object{"type": "init", "text": name})
	sendLocked(object{"type": "ping", "text": "pong"})
	mu.Unlock()
	err := cmd.Wait()
	for kind, rest := range partial {
		if len(rest) > 0 {
			sendLocked(object{"type": kind, "text": string(rest)})
		}
	}
	switch {
	case !m.Running():
	case err != nil:
		sendLocked(object{"type": "error", "error": object{"ename": "CommandExecError", "evalue": strconv.Itoa(cmd.ProcessState.ExitCode())}})
	default:
		sendLocked(object{"type": "execution_complete"})
	}
}
