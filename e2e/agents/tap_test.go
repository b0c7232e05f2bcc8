//go:build agents

package agents

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"glassbox/internal/core/foreign"
	"glassbox/internal/testkit/rig"
)

// tap copies the bytes on their way from an agent to the recorder, so that what it sent is known without asking Glassbox.
type tap struct {
	// recorder is where the recorder must listen, and address where the tap does.
	recorder, address string

	mu    sync.Mutex
	conns []*output
}

func newTap(t *testing.T) *tap {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	// The namespace is the tests' own, and the kernel gives out no port this low by itself.
	p := &tap{address: listener.Addr().String(), recorder: fmt.Sprint("127.0.0.1:", listener.Addr().(*net.TCPAddr).Port-30000)}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			seen := new(output)
			p.mu.Lock()
			p.conns = append(p.conns, seen)
			p.mu.Unlock()
			go splice(client, p.recorder, seen)
		}
	}()
	return p
}

// divertScript puts the tap's address wherever Glassbox put the recorder's, and then becomes the agent.
const divertScript = `#!/bin/bash
from=%s to=%s
for name in $(compgen -e); do export "$name=${!name//$from/$to}"; done
if [[ $NODE_OPTIONS = *base64,* ]]; then
  NODE_OPTIONS=${NODE_OPTIONS%%%%base64,*}base64,$(base64 -d <<<"${NODE_OPTIONS#*base64,}" | sed "s/$from/$to/g" | base64 -w0)
fi
for word in "$@"; do [[ $word != *glassbox-record-* ]] || sed -i "s/$from/$to/g" "$word"; done
exec %q "${@//$from/$to}"
`

// divert gives a program with the same name as the agent's.
func (p *tap) divert(t *testing.T, program string) string {
	path := filepath.Join(t.TempDir(), filepath.Base(program))
	rig.Must(t, os.WriteFile(path, fmt.Appendf(nil, divertScript, p.recorder, p.address, program), 0o700))
	return path
}

// sent gives the bodies of the model calls, in no order.
func (p *tap) sent() (bodies []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		stream := bufio.NewReader(bytes.NewBufferString(conn.String()))
		for r, err := http.ReadRequest(stream); err == nil; r, err = http.ReadRequest(stream) {
			body, _ := io.ReadAll(r.Body) // a cut body equals nothing upstream
			if _, isCall := foreign.FormatOf(r.URL.Path); isCall && r.Method == http.MethodPost {
				bodies = append(bodies, string(body))
			}
		}
	}
	return bodies
}

// output is a buffer that may be read while it is written.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
