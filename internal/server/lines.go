package server

import (
	"encoding/json"
	"net/http"
)

// SendLine answers with one more line of JSON, at once. Until the first, a refusal keeps its own status.
// A failed write ends the request's context.
func (c *Call) SendLine(event any) {
	if !c.sentLine {
		c.sentLine = true
		c.Writer.Header().Set("Content-Type", "application/x-ndjson")
		c.Writer.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the lines back
	}
	_ = json.NewEncoder(c.Writer).Encode(event)
	_ = http.NewResponseController(c.Writer).Flush()
}

// SentLine reports whether the answer has begun with SendLine, and so must end with it.
func (c *Call) SentLine() bool { return c.sentLine }
