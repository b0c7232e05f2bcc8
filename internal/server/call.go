package server

import (
	"net/http"
	"strconv"

	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
)

// Call is one request from a visitor whom its route has let in.
type Call struct {
	*http.Request
	Writer  http.ResponseWriter
	Server  *Server
	Visitor Visitor
	// Session is the one that a path under /api/sessions/{id} names. It is released after the call.
	Session *engine.Session

	visitor visitor
}

// Visitor is who sent a request.
type Visitor struct {
	// Name is the owner of the sessions that they make and may open.
	Name string
}

// Query gives a parameter of the query, or "".
func (c *Call) Query(name string) string { return c.URL.Query().Get(name) }

// ReadJSON reads a body of up to 64 KiB. An empty one stands for an empty object.
func (c *Call) ReadJSON(into any) error { return readJSON(c.Writer, c.Request, into) }

// ReadBody gives tooLarge as soon as the body is known to be over the limit.
func (c *Call) ReadBody(limit int64, tooLarge error) ([]byte, error) {
	return readBody(c.Writer, c.Request, limit, tooLarge)
}

// Send answers with JSON, a File or None.
func (c *Call) Send(answer any) error {
	switch a := answer.(type) {
	case None:
		c.Writer.WriteHeader(http.StatusNoContent)
	case File:
		c.Writer.Header().Set("Content-Type", a.Type)
		_, _ = c.Writer.Write(a.Data)
	default:
		return sendOK(c.Writer, answer)
	}
	return nil
}

// Open is the one way from a request to a session. The caller releases it.
func (c *Call) Open(sessionID string) (*engine.Session, error) {
	return c.Server.openSession(c.Request, c.visitor, sessionID)
}

// CheckTyped is the one way in for what a learner types in the lab. It may change the body, to which it takes a pointer.
func (c *Call) CheckTyped(body any) error { return checkTyped(c.Context(), body) }

// Take is the take that the path's {n} and the TakeQuery name.
func (c *Call) Take() (engine.TakeRef, error) { return takeRef(c.Request) }

// Censor is nil unless the visitor came by a link. The whole answer goes through it
// anyway, so it is for a handler that cuts a text into tokens, in which no key could be told.
func (c *Call) Censor() *secret.Censor { return censorOf(c.Writer) }

// CountMaskedKeys tells the visitor how many keys the handler has masked by itself.
func (c *Call) CountMaskedKeys(n int) { c.Writer.Header().Set(maskedKeysHeader, strconv.Itoa(n)) }
