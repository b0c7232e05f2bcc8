package importer

import (
	"bufio"
	"math"

	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

// Feature makes sessions from files.
func Feature() server.Feature {
	return server.Feature{Name: "Import", Types: []any{ImportEvent{}}, Routes: []server.Route{
		{Pattern: "POST /api/sessions/import", Who: wire.LabUsers, Handler: server.Raw(importFile).Takes(server.File{}).Gives(Imported{}), Query: ProgressQuery,
			Doc: "Makes a session from an export or a request's body, of up to 200 MiB. The owner may send an export of any size, or an agent's transcript of up to 1 GiB. One that cannot be used gives `unreadable_file`, `bad_request` or `too_large`."},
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
		upload := bufio.NewReader(c.Upload(math.MaxInt64-1, ErrTooLarge))
		if c.ContentLength > limitOf(upload) {
			return f, nil, ErrTooLarge
		}
		return Buffer(upload)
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
