package acp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"glassbox/internal/base/fault"
)

// longestLine is the most that the SDK reads. At a longer line it would hang up, and end every session.
const longestLine = 10<<20 - 1

// stream is the two pipes. It refuses a message that is too long, and reports a pipe that breaks.
type stream struct {
	// ready holds back the first message until the connection can be used to answer it.
	ready chan struct{}
	in    *bufio.Reader
	line  []byte

	writing sync.Mutex
	out     io.Writer
	// spoken ends with the first answer.
	spoken context.Context
	spoke  func()

	broken atomic.Pointer[error]
	end    func()
}

func newStream(in io.Reader, out io.Writer, end func()) *stream {
	s := &stream{ready: make(chan struct{}), in: bufio.NewReader(in), out: out, end: end}
	s.spoken, s.spoke = context.WithCancel(context.Background())
	return s
}

func (s *stream) Read(p []byte) (n int, err error) {
	<-s.ready
	for len(s.line) == 0 {
		if s.line, err = s.in.ReadBytes('\n'); len(s.line) > longestLine {
			s.refuse(s.line)
			s.line = nil
		} else if len(s.line) > 0 && err != nil {
			s.line = append(s.line, '\n') // or the SDK would read it only as the connection ends
		}
		if len(s.line) == 0 && err != nil {
			if !errors.Is(err, io.EOF) {
				s.fail(fmt.Errorf("the editor could not be heard: %w", err))
			}
			select { // one who pipes in a greeting, to try the command, is answered
			case <-s.spoken.Done():
			case <-time.After(time.Second):
			}
			return 0, err
		}
	}
	n = copy(p, s.line)
	s.line = s.line[n:]
	return n, nil
}

func (s *stream) refuse(line []byte) {
	var request struct {
		ID     json.RawMessage `json:"id"`
		Method string          `json:"method"`
	}
	if json.Unmarshal(line, &request) != nil || request.ID == nil || request.Method == "" {
		return
	}
	why := refusal(fault.New(fault.TooLarge, "A message may hold at most 10 MiB, with its files and pictures. Attach less, or a smaller picture."))
	answer, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": request.ID, "error": why}) // its parts are JSON
	_, _ = s.Write(append(answer, '\n'))                                                        // Write reports its own failure
}

func (s *stream) Write(line []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	defer s.spoke()
	n, err := s.out.Write(line)
	if err != nil {
		s.fail(fmt.Errorf("the editor has stopped listening: %w", fault.Reason(err)))
	}
	return n, err
}

func (s *stream) fail(err error) {
	s.broken.CompareAndSwap(nil, &err)
	s.end()
}

func (s *stream) failure() error {
	if err := s.broken.Load(); err != nil {
		return *err
	}
	return nil
}
