package export

import (
	"fmt"
	"io"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Feature gives a session as a file.
func Feature() server.Feature {
	return server.Feature{Name: "Export", Routes: []server.Route{
		{Pattern: "GET /api/sessions/{id}/export", Who: wire.Watchers, Handler: server.Answer(getLog).Gives(server.File{}),
			Doc: "The whole log, as a session file. The header `Glassbox-Masked-Keys` counts the keys that it masks."},
		{Pattern: "GET /api/sessions/{id}/page", Who: wire.Watchers, Handler: server.Answer(getPage).Gives(server.File{}),
			Doc: "The session as a read-only web page, with the same header."},
	}}
}

func download(c *server.Call, extension string, maskedKeys int) {
	c.CountMaskedKeys(maskedKeys)
	c.Writer.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="glassbox-%s.%s"`, c.Session.ID(), extension))
}

func getLog(c *server.Call) (any, error) {
	write := c.Session.MaskedExport
	if c.Visitor.Name == server.Owner { // a link opens one session, and not those that are linked to it
		write = func() (engine.Export, error) { return c.Session.MaskedLinkedExport(c.Context()) }
	}
	log, err := write()
	if err == nil {
		download(c, "json", log.MaskedKeys)
	}
	return log, err
}

func getPage(c *server.Call) (server.Sent, error) {
	log, err := c.Session.MaskedExport()
	if err != nil {
		return server.Sent{}, err
	}
	download(c, "html", log.MaskedKeys)
	return c.Stream("text/html", func(out io.Writer) error { return Page(out, c.Session, log) })
}
