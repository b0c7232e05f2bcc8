package server

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"

	"github.com/coder/websocket"
)

// socket is one WebSocket connection. One goroutine reads and applies its
// commands in order, and another writes.
type socket struct {
	server  *Server
	request *http.Request
	visitor Visitor
	// reader is the visitor's name, for the writing goroutine.
	reader string
	conn   *websocket.Conn
	out    *outbox
	// session belongs to the reading goroutine.
	session *engine.Session
	// grant is set if a link let the visitor into that session. It is written under the server's lock.
	grant Grant
	// masked is set while the messages are for such a visitor.
	masked *maskedSocket
	// brief is set if the client asked for that. It belongs to the writing goroutine.
	brief *brief
}

func serveSocket(call *Call) error {
	s, r := call.Server, call.Request
	if s.Engine.Draining() {
		return errDraining // which sends it to another server
	}
	conn, err := websocket.Accept(call.Writer, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // checkOrigin has, and knows the public URL
	if err != nil {
		return nil // Accept has written the response
	}
	conn.SetReadLimit(-1) // readCommand has its own, which answers instead of hanging up
	c := &socket{server: s, request: r, visitor: call.Visitor, reader: call.Visitor.Name, conn: conn, out: newOutbox()}
	if r.URL.Query().Get("brief") == "1" {
		c.brief = &brief{}
	}
	s.open.Add(1)
	defer s.open.Done()
	s.mu.Lock()
	s.sockets[c] = true
	s.watchRevokedLocked()
	s.mu.Unlock()

	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	var writer sync.WaitGroup
	writer.Go(func() {
		defer cancel()
		c.write(ctx)
	})
	c.read(ctx)
	cancel()
	writer.Wait()
	c.leave()
	_ = conn.CloseNow()

	s.mu.Lock()
	delete(s.sockets, c)
	s.mu.Unlock()
	return nil
}

func (c *socket) write(ctx context.Context) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	late := time.AfterFunc(WriteTime, giveUp) // a deadline for each chunk would cost more than its encoding
	defer late.Stop()
	for {
		late.Stop()
		select {
		case <-ctx.Done():
			return
		case <-c.out.ready:
		}
		messages, closed := c.out.take()
		for _, m := range messages {
			if late.Reset(WriteTime); c.writeOne(ctx, m) != nil {
				return
			}
		}
		if closed {
			_ = c.conn.Close(websocket.StatusGoingAway, "reconnect")
			return
		}
	}
}

func (c *socket) writeOne(ctx context.Context, m wire.Message) error {
	if _, large := m.(wire.SessionState); large {
		leave, err := c.server.reads.Wait(ctx, c.reader)
		if err != nil {
			return err
		}
		defer leave()
	}
	if c.brief != nil {
		m = c.brief.shorten(m)
	}
	frames, err := c.frames(m)
	if err != nil {
		c.server.Log.Error("message not sent", "error", err)
		return err
	}
	for _, frame := range frames {
		if err := c.conn.Write(ctx, websocket.MessageText, frame); err != nil {
			return err
		}
	}
	return nil
}

func (c *socket) read(ctx context.Context) {
	for {
		kind, frame, err := c.conn.Reader(ctx)
		if err != nil {
			return
		}
		cmd, who, err := readCommand(c.server.commands, frame, kind == websocket.MessageText)
		if _, refused := errors.AsType[*fault.Error](err); err != nil && !refused {
			return
		}
		if c.out.isClosed() {
			continue // signed out or shutting down; the writer is closing the connection
		}
		if err == nil {
			err = c.apply(ctx, cmd, who)
		}
		if err != nil && ctx.Err() == nil {
			f := c.server.explain(c.request, err)
			c.out.Send(wire.Error{ID: cmd.ID, Code: f.Code, Message: f.Message})
			if f.Code == fault.Unauthorized {
				c.out.close()
			}
		}
	}
}

// apply acknowledges the command, now or when its step ends, unless it returns an error.
func (c *socket) apply(ctx context.Context, cmd wire.Envelope, who wire.Audience) (err error) {
	out := c.out
	ack := func() {
		if cmd.ID != "" {
			out.Send(wire.Ack{ID: cmd.ID})
		}
	}
	call, err := c.admit(ctx, cmd.Command, who)
	if err != nil {
		return err
	}
	var sessionID string
	switch payload := cmd.Command.(type) {
	case *wire.SessionCreate:
		blank := c.server.Engine.Blank(ctx, call.Visitor.Name)
		blank.CommandID = cmd.ID
		if sessionID, err = c.server.Engine.Create(ctx, blank); err != nil {
			return err
		}
	case *wire.SessionJoin:
		sessionID = payload.SessionID
	default:
		if c.grant.Access != "" {
			if err := asOwnerSees(payload, c.session); err != nil {
				return err
			}
		}
		if typed, ok := payload.(wire.Typed); ok {
			if err := call.CheckTyped(typed); err != nil {
				return err
			}
		}
		if len(call.hidden) > 0 {
			out.Send(wire.DetailsHidden{HiddenDetails: call.hidden})
		}
		return c.session.Do(call.Visitor.acting(ctx), cmd, ack)
	}
	var host string
	if grant := call.Visitor.Grant; grant.Access != "" {
		if host, err = c.server.hostOf(ctx, grant); err != nil {
			return err
		}
	}
	session, err := call.Open(sessionID)
	if err != nil {
		return err
	}
	c.leave()
	c.session = session
	c.server.logFor(c.request).Log(ctx, c.server.requestLevel(), "joined", "session", sessionID)
	c.noteGrant(call.Visitor, host)
	session.Subscribe(c.out)
	ack()
	return nil
}

func (c *socket) leave() {
	if c.session != nil {
		c.session.Unsubscribe(c.out)
		c.session.Release()
	}
}
