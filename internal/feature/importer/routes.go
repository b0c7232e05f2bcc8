package importer

import (
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Feature makes sessions from files.
func Feature() server.Feature {
	return server.Feature{Name: "Import", Routes: []server.Route{
		{Pattern: "POST /api/sessions/import", Who: wire.LabUsers, Handler: server.Answer(importFile).Takes(server.File{}),
			Doc: "Makes a session from an export or a request's body, of up to 200 MiB. One that cannot be used gives `unreadable_file`, `bad_request` or `too_large`."},
		{Pattern: "POST /api/sessions/example", Who: wire.LabUsers, Handler: server.Answer(getExample),
			Doc: "Your copy of the recorded example, which is made if need be."},
	}}
}

func importFile(c *server.Call) (ref wire.SessionRef, err error) {
	data, err := c.ReadBody(MaxBytes, ErrTooLarge)
	if err == nil {
		err = c.Server.Classes.CheckImport(c, data)
	}
	if err == nil {
		ref.SessionID, err = Import(c.Context(), c.Server.Engine, c.Visitor.Name, data)
	}
	return ref, err
}

func getExample(c *server.Call) (wire.SessionRef, error) {
	id, err := OpenExample(c.Context(), c.Server.Engine, c.Visitor.Name)
	return wire.SessionRef{SessionID: id}, err
}
