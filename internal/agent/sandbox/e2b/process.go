package e2b

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"glassbox/internal/agent/sandbox/machine"
)

const (
	maxMessage = 16 << 20
	// endOfStream flags the last message of the Connect protocol.
	endOfStream = 2
)

type start struct {
	Process struct {
		Cmd  string            `json:"cmd"`
		Args []string          `json:"args"`
		Envs map[string]string `json:"envs,omitempty"`
	} `json:"process"`
	Stdin bool `json:"stdin"`
}

type process struct {
	PID int `json:"pid"`
}

type signal struct {
	Process process `json:"process"`
	Signal  string  `json:"signal"`
}

type message struct {
	Event struct {
		Start *process
		Data  struct{ Stdout, Stderr []byte }
		// End leaves out an exit code of 0.
		End *struct {
			ExitCode int
			Exited   bool
			Status   string
		}
	}
	Error struct{ Message string }
}

func (s *sandbox) Run(ctx context.Context, p machine.Process) (int, error) {
	var request start
	// Templates set their PATH in a login shell.
	request.Process.Cmd, request.Process.Args = "/bin/bash", append([]string{"-l", "-c", p.Script, "bash"}, p.Args...)
	request.Process.Envs = p.Env
	data, _ := json.Marshal(request) // it holds only text
	frame := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(data))), data...)
	stream, err := s.envd.send(ctx, http.MethodPost, "/process.Process/Start", "application/connect+json", bytes.NewReader(frame))
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	for started := false; ; {
		m, last, err := next(stream)
		switch e := m.Event; {
		case err != nil:
			return 0, fmt.Errorf("the connection broke: %w", err)
		case last:
			return 0, fmt.Errorf("it gave no exit code: %.300s", cmp.Or(m.Error.Message, "the stream ended"))
		case e.Start != nil && !started:
			started = true
			p.Started(func(ctx context.Context) error {
				return s.envd.call(ctx, http.MethodPost, "/process.Process/SendSignal", signal{*e.Start, "SIGNAL_SIGTERM"}, nil)
			})
		case e.End != nil && (e.End.ExitCode < 0 || e.End.ExitCode == 0 && !e.End.Exited):
			return 0, fmt.Errorf("it gave no exit code: %.300s", e.End.Status)
		case e.End != nil:
			return e.End.ExitCode, nil
		default:
			_, _ = p.Stdout.Write(e.Data.Stdout)
			_, _ = p.Stderr.Write(e.Data.Stderr)
		}
	}
}

// next reads a flag byte, a four-byte length and that much JSON.
func next(stream io.Reader) (m message, last bool, err error) {
	var head [5]byte
	if _, err := io.ReadFull(stream, head[:]); err != nil {
		return m, false, err
	}
	size := binary.BigEndian.Uint32(head[1:])
	if size > maxMessage {
		return m, false, errors.New("a message is too large")
	}
	data := make([]byte, size)
	if _, err = io.ReadFull(stream, data); err == nil {
		err = json.Unmarshal(data, &m)
	}
	return m, head[0]&endOfStream != 0, err
}
