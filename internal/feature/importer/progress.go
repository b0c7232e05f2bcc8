package importer

import (
	"time"

	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// ImportEvent is a line of an import's progress. The last has Result or Error.
type ImportEvent struct {
	// Share is how much is done, from 0 to 1.
	Share  float64       `json:"share"`
	Result *Imported     `json:"result,omitempty"`
	Error  *wire.Failure `json:"error,omitempty"`
}

// ProgressQuery is that of a route which ends in Serve.
var ProgressQuery = server.Query{"progress": "1 for an answer in lines of JSON, each an ImportEvent"}

// Serve imports a file for the visitor, and answers.
func Serve(c *server.Call, file File) error {
	lines := c.Query("progress") == "1"
	var told time.Time
	imported, err := Import(c.Context(), c.Server.Engine, c.Visitor.Name, file, func(share float64) {
		if lines && time.Since(told) > 100*time.Millisecond {
			told = time.Now()
			c.SendLine(ImportEvent{Share: share})
		}
	})
	switch {
	case err != nil && c.SentLine():
		c.SendLine(ImportEvent{Error: new(c.Explain(err))})
	case err != nil:
		return err
	case lines:
		c.SendLine(ImportEvent{Share: 1, Result: &imported})
	default:
		return c.Send(imported)
	}
	return nil
}
