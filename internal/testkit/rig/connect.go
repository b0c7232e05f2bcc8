package rig

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"

	"github.com/coder/websocket"
)

func newClient(t testing.TB) *Client {
	return &Client{t: t, frames: make(chan []byte, 1<<14), ids: rand.Text()[:8]}
}

// Direct is a Client that calls the engine with no server between.
type Direct struct {
	*Client
	Session *engine.Session
}

// NewSession makes a session and joins it.
func (r *Rig) NewSession() *Direct {
	r.t.Helper()
	id, err := r.Engine.Create(r.t.Context(), r.Engine.Blank(r.t.Context(), Owner))
	Must(r.t, err)
	return r.Join(id)
}

// Join opens a session and reads its state.
func (r *Rig) Join(id string) *Direct {
	r.t.Helper()
	session, err := r.Engine.Open(r.t.Context(), Owner, id)
	Must(r.t, err)
	d := &Direct{Client: newClient(r.t), Session: session}
	d.send = func(cmd wire.Envelope) {
		if err := session.Do(r.t.Context(), cmd, func() { d.Send(wire.Ack{ID: cmd.ID}) }); err != nil {
			f := fault.From(err)
			if f.Code == fault.Internal {
				r.t.Errorf("%s: %v", cmd.CommandType(), err)
			}
			d.Send(wire.Error{ID: cmd.ID, Code: f.Code, Message: f.Message})
		}
	}
	session.Subscribe(d)
	d.Next()
	return d
}

// Send implements engine.Subscriber.
func (d *Direct) Send(messages ...wire.Message) bool {
	for _, m := range messages {
		frame, err := wire.Encode(m)
		if err != nil {
			d.t.Error(err)
		}
		d.frames <- frame
	}
	return true
}

// Socket is a Client on a real WebSocket.
type Socket struct {
	*Client
	Conn *websocket.Conn
}

// Bearer is the header that carries a token.
func Bearer(token string) http.Header { return http.Header{"Authorization": {"Bearer " + token}} }

// Dial connects to the server at base, and hangs up when the test ends.
func Dial(t testing.TB, base string, header http.Header) *Socket {
	t.Helper()
	return DialURL(t, base+"/ws", header)
}

// DialURL is Dial with the socket's whole address.
func DialURL(t testing.TB, url string, header http.Header) *Socket {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), url, &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial closes it
	Must(t, err)
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	s := &Socket{Client: newClient(t), Conn: conn}
	s.send = func(cmd wire.Envelope) {
		frame, err := json.Marshal(cmd)
		Must(t, err)
		s.Write(string(frame))
	}
	go func() {
		defer close(s.frames)
		for {
			_, frame, err := conn.Read(context.Background())
			if err != nil {
				return
			}
			s.frames <- frame
		}
	}()
	return s
}

// Write sends a text frame as it is.
func (s *Socket) Write(frame string) {
	s.t.Helper()
	Must(s.t, s.Conn.Write(s.t.Context(), websocket.MessageText, []byte(frame)))
}
