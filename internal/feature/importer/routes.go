package importer

import (
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/importer/transcript"
	"glassbox/internal/server"
)

// Feature makes sessions from files.
func Feature() server.Feature {
	return server.Feature{Name: "Import", Types: []any{ImportEvent{}}, Routes: []server.Route{
		{Pattern: "POST /api/sessions/import", Who: wire.LabUsers, Handler: server.Raw(importFile).Takes(server.File{}).Gives(Imported{}), Query: ProgressQuery,
			Doc: "Makes a session from an export or a request's body, of up to 200 MiB. The owner may also send an agent's transcript, and that or an export may have 1 GiB. One that cannot be used gives `unreadable_file`, `bad_request` or `too_large`."},
		{Pattern: "POST /api/sessions/example", Who: wire.LabUsers, Handler: server.Answer(getExample),
			Doc: "Your copy of the recorded example, which is made if need be."},
	}}
}

func importFile(c *server.Call) error {
	f, done, err := receive(c)
	if err != nil {
		return err
	}
	defer done()
	return Serve(c, f)
}

// receive keeps the owner's file out of memory. Anyone else's is screened whole.
func receive(c *server.Call) (f File, done func(), err error) {
	if c.Visitor.Name == server.Owner {
		return Buffer(c.Upload(transcript.MaxBytes, ErrTooLarge))
	}
	data, err := c.ReadBody(MaxBytes, ErrTooLarge)
	if err == nil {
		err = c.Server.Classes.CheckImport(c, data)
	}
	return Bytes(data), func() {}, err
}

func getExample(c *server.Call) (wire.SessionRef, error) {
	id, err := OpenExample(c.Context(), c.Server.Engine, c.Visitor.Name)
	return wire.SessionRef{SessionID: id}, err
}
