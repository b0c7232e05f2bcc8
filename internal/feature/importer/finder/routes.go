package finder

import (
	"glassbox/internal/feature/importer"
	"glassbox/internal/server"
)

// Feature lets the owner, at this computer, list and import what the Finder finds.
func (f Finder) Feature() server.Feature {
	return server.Feature{
		Name: "Other agents' sessions",
		Doc:  "These read the owner's files, so they need a sign-in, and answer only on Glassbox's own computer, not through a proxy.",
		Routes: []server.Route{
			{Pattern: "GET /api/transcripts", Handler: server.Answer(f.list),
				Doc: "Looks for sessions of " + agentNames + "."},
			{Pattern: "POST /api/transcripts/{transcript}/import", Handler: server.Raw(f.importFound).Gives(importer.Imported{}), Query: importer.ProgressQuery,
				Doc: "Imports one of those, by its id."},
		},
	}
}

func (f Finder) list(c *server.Call) (Transcripts, error) {
	if err := c.NeedOwnComputer(); err != nil {
		return Transcripts{}, err
	}
	return f.List(c.Context())
}

func (f Finder) importFound(c *server.Call) error {
	if err := c.NeedOwnComputer(); err != nil {
		return err
	}
	file, done, err := f.Open(c.Context(), c.PathValue("transcript"))
	if err != nil {
		return err
	}
	defer done()
	return importer.Serve(c, file)
}
