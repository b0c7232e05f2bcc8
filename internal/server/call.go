package server

import (
	"errors"
	"io"
	"net/http"
	"strconv"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

// Call is one request, or one command of a socket, from a visitor who has been let in.
type Call struct {
	*http.Request
	// Writer is nil for a command.
	Writer  http.ResponseWriter
	Server  *Server
	Visitor Visitor
	// Session is the socket's, or the one that a path under /api/sessions/{id} names. The server releases it.
	Session *engine.Session

	// hidden is what the visitor has yet to be told was taken out of their text.
	hidden   []wire.HiddenText
	sentLine bool
}

// Query gives a parameter of the query, or "".
func (c *Call) Query(name string) string { return c.URL.Query().Get(name) }

// ReadBody gives tooLarge as soon as the body is known to be over the limit.
func (c *Call) ReadBody(limit int64, tooLarge error) ([]byte, error) {
	return io.ReadAll(c.Upload(limit, tooLarge))
}

// Upload is ReadBody as a stream.
func (c *Call) Upload(limit int64, tooLarge error) io.Reader {
	return &upload{http.MaxBytesReader(c.Writer, c.Body, limit), tooLarge, c.ContentLength > limit}
}

type upload struct {
	body     io.Reader
	tooLarge error
	declared bool
}

func (u *upload) Read(p []byte) (int, error) {
	if u.declared {
		return 0, u.tooLarge
	}
	n, err := u.body.Read(p)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		err = u.tooLarge
	} else if err != nil && !errors.Is(err, io.EOF) {
		err = fault.New(fault.BadRequest, "The upload was cut short. Send it again.").Because(err)
	}
	return n, err
}

// ReadJSON reads a body of up to MaxBody. An empty one stands for an empty object.
func (c *Call) ReadJSON(into any) error {
	data, err := c.ReadBody(MaxBody, fault.New(fault.TooLarge, "This request may hold at most %d KiB.", MaxBody>>10))
	if err != nil || len(data) == 0 {
		return err
	}
	return Decode(data, into)
}

// CheckTyped is the one way in for what a learner types in the lab, before any of it is stored or sent. It may change the body.
func (c *Call) CheckTyped(body wire.Typed) (err error) {
	c.hidden, err = c.Server.Classes.CheckTyped(c, body)
	return err
}

// Send answers with JSON, unless it is given a File, None or Sent.
func (c *Call) Send(answer any) error {
	switch a := answer.(type) {
	case Sent:
	case None:
		c.Writer.WriteHeader(http.StatusNoContent)
	case File:
		c.Writer.Header().Set("Content-Type", a.Type)
		_, _ = c.Writer.Write(a.Data)
	default:
		return send(c.Writer, http.StatusOK, answer)
	}
	return nil
}

// Stream answers with a text in UTF-8 as it is written.
func (c *Call) Stream(mediaType string, write func(io.Writer) error) (Sent, error) {
	return Sent{}, stream(c.Writer, http.StatusOK, mediaType+"; charset=utf-8", write)
}

// Redirect sends a browser on to a page of this server.
func (c *Call) Redirect(page string) { http.Redirect(c.Writer, c.Request, page, http.StatusSeeOther) }

// Explain words an error for a handler whose answer has begun, and logs the causes that people are not shown.
func (c *Call) Explain(err error) wire.Failure {
	f := c.Server.explain(c.Request, err)
	return wire.Failure{Error: f.Message, Code: f.Code}
}

// Censor is nil unless the visitor came by a link. The whole answer goes through it
// anyway, so it is for a handler that cuts a text into tokens, in which no key could be told.
func (c *Call) Censor() *secret.Censor { return censorOf(c.Writer) }

// CountMaskedKeys tells the visitor how many keys the handler has masked by itself.
func (c *Call) CountMaskedKeys(n int) { c.Writer.Header().Set(maskedKeysHeader, strconv.Itoa(n)) }
