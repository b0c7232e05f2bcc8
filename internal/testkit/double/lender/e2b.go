//go:build unix

package lender

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"sync"
	"syscall"
)

type handler func(http.ResponseWriter, *http.Request, *Machine)

// managed checks the key, and finds the machine if the path names one.
func (s *Server) managed(service, header string, next handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch m := s.find(service, r.PathValue("id")); {
		case r.Header.Get(header) != Key:
			refuse(w, http.StatusUnauthorized, "Invalid API key "+r.Header.Get(header))
		case m == nil && r.PathValue("id") != "":
			refuse(w, http.StatusNotFound, "sandbox not found")
		default:
			next(w, r, m)
		}
	}
}

func destroy(w http.ResponseWriter, _ *http.Request, m *Machine) {
	m.Expire()
	w.WriteHeader(http.StatusNoContent)
}

func (s *Server) routeE2B(control, daemon *http.ServeMux) {
	manage := func(pattern string, next handler) { control.Handle(pattern, s.managed("e2b", "X-API-Key", next)) }
	manage("DELETE /sandboxes/{id}", destroy)
	manage("POST /v2/sandboxes", s.createE2B)
	manage("POST /sandboxes/{id}/timeout", func(w http.ResponseWriter, r *http.Request, _ *Machine) {
		var body struct{ Timeout int }
		if !strictly(r.Body, &body) || body.Timeout < 1 || body.Timeout > 3600 {
			s.t.Errorf("E2B was asked for a timeout of %d s", body.Timeout)
		}
		w.WriteHeader(http.StatusNoContent)
	})
	inside := func(pattern string, next handler) {
		daemon.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			switch m := s.find("e2b", r.Header.Get("E2b-Sandbox-Id")); {
			case m == nil || r.Header.Get("E2b-Sandbox-Port") != "49983":
				refuse(w, http.StatusBadGateway, "The sandbox was not found")
			case r.Header.Get("X-Access-Token") != m.token:
				refuse(w, http.StatusUnauthorized, "unauthorized access")
			default:
				next(w, r, m)
			}
		})
	}
	inside("POST /process.Process/Start", startE2B)
	inside("POST /files", func(w http.ResponseWriter, r *http.Request, m *Machine) {
		if file, _, err := r.FormFile("file"); err != nil || !s.store(m, r.URL.Query().Get("path"), file) {
			refuse(w, http.StatusInsufficientStorage, "the file was not stored")
		}
	})
	inside("POST /process.Process/SendSignal", func(w http.ResponseWriter, r *http.Request, m *Machine) {
		var body struct {
			Process struct{ PID int }
			Signal  string
		}
		signals := map[string]syscall.Signal{"SIGNAL_SIGTERM": syscall.SIGTERM, "SIGNAL_SIGKILL": syscall.SIGKILL}
		if r.Header.Get("Content-Type") != "application/json" || !strictly(r.Body, &body) || signals[body.Signal] == 0 {
			refuse(w, http.StatusBadRequest, "invalid argument")
		} else if !m.signal(strconv.Itoa(body.Process.PID), signals[body.Signal]) {
			refuse(w, http.StatusNotFound, "process not found")
		}
	})
}

func (s *Server) createE2B(w http.ResponseWriter, r *http.Request, _ *Machine) {
	var body struct {
		TemplateID string
		Timeout    int
		Network    *bool `json:"allow_internet_access"`
	}
	switch {
	case !strictly(r.Body, &body) || body.Timeout > 3600:
		refuse(w, http.StatusBadRequest, "invalid request")
	case body.TemplateID != "base":
		refuse(w, http.StatusNotFound, "template '"+body.TemplateID+"' not found")
	default:
		m := s.lend("e2b", body.Network == nil || *body.Network)
		answer(w, http.StatusCreated, object{"sandboxID": m.id, "envdAccessToken": m.token})
	}
}

func startE2B(w http.ResponseWriter, r *http.Request, m *Machine) {
	var body struct {
		Process struct {
			Cmd  string
			Args []string
			Envs map[string]string
		}
		Stdin *bool
	}
	frame, _ := io.ReadAll(r.Body)
	if r.Header.Get("Content-Type") != "application/connect+json" || r.Header.Get("Connect-Protocol-Version") != "1" {
		refuse(w, http.StatusUnsupportedMediaType, "not the Connect protocol")
		return
	}
	// Left open, a command's input would never end.
	if len(frame) < 5 || frame[0] != 0 || int(binary.BigEndian.Uint32(frame[1:])) != len(frame)-5 ||
		!strictly(bytes.NewReader(frame[5:]), &body) || body.Stdin == nil || *body.Stdin {
		refuse(w, http.StatusBadRequest, "invalid message")
		return
	}
	var mu sync.Mutex
	sendLocked := func(flag byte, message object) {
		data, _ := json.Marshal(message)
		_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{flag}, uint32(len(data))), data...))
		_ = http.NewResponseController(w).Flush()
	}
	event := func(kind string, content object) {
		mu.Lock()
		defer mu.Unlock()
		sendLocked(0, object{"event": object{kind: content}})
	}
	cmd := m.command(append([]string{body.Process.Cmd}, body.Process.Args...), body.Process.Envs)
	cmd.Stdout = writerFunc(func(p []byte) { event("data", object{"stdout": p}) })
	cmd.Stderr = writerFunc(func(p []byte) { event("data", object{"stderr": p}) })
	mu.Lock()
	if err := cmd.Start(); err != nil {
		sendLocked(2, object{"error": object{"code": "invalid_argument", "message": err.Error()}})
		return
	}
	m.processes.Store(strconv.Itoa(cmd.Process.Pid), cmd.Process)
	sendLocked(0, object{"event": object{"start": object{"pid": cmd.Process.Pid}}})
	mu.Unlock()
	event("keepalive", object{})
	if _ = cmd.Wait(); !m.Running() {
		return
	}
	end := object{"exited": cmd.ProcessState.Exited(), "status": cmd.ProcessState.String()}
	if code := cmd.ProcessState.ExitCode(); code != 0 {
		end["exitCode"] = code
	}
	event("end", end)
	sendLocked(2, object{})
}
