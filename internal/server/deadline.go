package server

import (
	"net/http"
	"slices"
	"time"
)

const (
	// WriteTime is how long a client may take over one frame, or one piece of a response, before it is dropped.
	WriteTime = time.Minute
	// writePiece is small enough for the slowest connection that is still of use.
	writePiece = 256 << 10
)

// deadlineWriter drops a client that stops reading, however long the whole response takes.
type deadlineWriter struct{ http.ResponseWriter }

func (w deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w deadlineWriter) renew() {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(WriteTime)) // a socket has taken it over
}

func (w deadlineWriter) Write(body []byte) (written int, _ error) {
	for piece := range slices.Chunk(body, writePiece) {
		w.renew()
		n, err := w.ResponseWriter.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
