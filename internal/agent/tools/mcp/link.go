package mcp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"glassbox/internal/base/child"
	"glassbox/internal/base/config"
)

// farewell is how long a program may take to end by itself once its input is closed.
const farewell = time.Second

// link is one connection to a server.
type link struct {
	session *sdk.ClientSession
	// program is nil over HTTP.
	program *child.Process
	// closed is closed once the link is of no more use.
	closed chan struct{}
	close  func()
}

func (l *link) isClosed() bool {
	select {
	case <-l.closed:
		return true
	default:
		return false
	}
}

// lastHandshake is the newest version of the protocol that begins with initialize.
const lastHandshake = "2025-11-25"

// dial greets a program in the older way first. Many older programs exit or fall
// silent at the newer greeting, while a newer one that refuses the older says so at once.
func (s *server) dial(ctx context.Context) (*link, error) {
	if s.URL != "" {
		return s.greet(ctx, "")
	}
	l, err := s.greet(ctx, lastHandshake)
	if _, refused := errors.AsType[*jsonrpc.Error](err); refused && !errors.Is(err, sdk.ErrConnectionClosed) {
		return s.greet(ctx, "")
	}
	return l, err
}

// greet connects in one version of the protocol, or with "" in the newest that both sides know.
func (s *server) greet(ctx context.Context, version string) (_ *link, err error) {
	if len(s.Unset) > 0 {
		return nil, fmt.Errorf("it needs %s in Glassbox's environment", strings.Join(s.Unset, " and "))
	}
	if s.MayStart != nil {
		if err := s.MayStart(); err != nil {
			return nil, err
		}
	}
	l := &link{closed: make(chan struct{})}
	var transport sdk.Transport
	stop := func() {}
	if s.URL != "" {
		client := &http.Client{Transport: credentials(s.MCPServer), CheckRedirect: sameSite}
		transport = &sdk.StreamableClientTransport{Endpoint: s.URL, HTTPClient: client, DisableStandaloneSSE: true}
	} else if transport, l.program, stop, err = s.start(); err != nil {
		return nil, err
	}
	l.close = sync.OnceFunc(func() {
		close(l.closed)
		stop()
		if l.session != nil {
			_ = l.session.Close() // it only repeats why the link broke
		}
	})
	client := sdk.NewClient(&sdk.Implementation{Name: "glassbox", Version: "1"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
	if l.session, err = client.Connect(ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: version}); err != nil {
		defer l.close()
		return nil, l.explain(ctx, err)
	}
	go func() {
		_ = l.session.Wait()
		l.close()
	}()
	return l, nil
}

// explain says why a request failed, and closes the link unless the server is merely slow or said no.
func (l *link) explain(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if _, answered := errors.AsType[*jsonrpc.Error](err); err == nil || answered && !errors.Is(err, sdk.ErrConnectionClosed) {
		return err
	}
	if l.close(); l.program != nil {
		return fmt.Errorf("%w. Its last words: %s", err, l.program.LastWords())
	}
	return err
}

// start runs the server's program, which ends with stop, or with this process however that ends.
func (s *server) start() (_ sdk.Transport, _ *child.Process, stop func(), err error) {
	placed := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i := range texts {
			texts[i] = strings.ReplaceAll(texts[i], "${workspace}", s.files.Dir())
		}
		return texts
	}
	ctx, kill := context.WithCancel(context.Background())
	var pipes []*os.File
	release := func() {
		kill()
		for _, pipe := range pipes {
			_ = pipe.Close()
		}
	}
	defer func() {
		if err != nil {
			release()
		}
	}()
	env := child.Env("TZ", "*_PROXY", "SSL_CERT_*", "NODE_EXTRA_CA_CERTS", "DOCKER_HOST")
	cmd, err := s.files.HostCommand(ctx, append(env, placed(s.Env)...), s.Command, placed(s.Args)...)
	if err != nil {
		return nil, nil, nil, err
	}
	if cmd.Dir = s.Dir; s.Dir == "" {
		cmd.Dir = filepath.Join(s.dir, s.Name)
		if err := os.MkdirAll(cmd.Dir, 0o700); err != nil {
			return nil, nil, nil, err
		}
	}
	for range 2 {
		r, w, err := os.Pipe()
		if err != nil {
			return nil, nil, nil, err
		}
		pipes = append(pipes, r, w)
	}
	theirInput, input, output, theirOutput := pipes[0], pipes[1], pipes[2], pipes[3]
	defer theirInput.Close()
	defer theirOutput.Close()
	cmd.Stdin, cmd.Stdout = theirInput, theirOutput
	program, err := child.StartCommand(cmd)
	if err != nil {
		return nil, nil, nil, err
	}
	return &sdk.IOTransport{Reader: io.NopCloser(&messages{from: bufio.NewReader(output)}), Writer: input}, program, func() {
		_ = input.Close()
		select {
		case <-program.Done():
		case <-time.After(farewell):
		}
		release()
		<-program.Done()
	}, nil
}

// messages passes on the lines that are JSON objects. Many servers also print a greeting, which would end the link.
type messages struct {
	from          *bufio.Reader
	rest          []byte
	midLine, keep bool
}

func (m *messages) Read(p []byte) (int, error) {
	for len(m.rest) == 0 {
		piece, err := m.from.ReadSlice('\n')
		if len(piece) == 0 {
			return 0, err
		}
		if !m.midLine {
			m.keep = piece[0] == '{'
		}
		if m.midLine = err != nil; m.keep {
			m.rest = piece
		}
	}
	n := copy(p, m.rest)
	m.rest = m.rest[n:]
	return n, nil
}

type credentials config.MCPServer

func (c credentials) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for _, pair := range c.Headers {
		name, value, _ := strings.Cut(pair, "=")
		r.Header.Set(name, value)
	}
	if c.Token != "" {
		r.Header.Set("Authorization", "Bearer "+c.Token)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// sameSite keeps the token, and the calls, at the address that the person gave.
func sameSite(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(via) > 3 {
		return errors.New("it redirects elsewhere; give its final address")
	}
	return nil
}
