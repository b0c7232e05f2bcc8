package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

const upgrade = "Update Glassbox, then import it again."

// These bound the memory that decoding takes, which the engine's checks come too late for.
const maxObjects, maxEventObjects = 3_000_000, 500_000

// ReadExport decodes an export's events. It refuses an event or a field that it
// does not know, which could only be dropped. The engine checks what they say.
func ReadExport(types session.Types, data []byte) ([]session.Event, error) {
	var file struct {
		Format  any             `json:"format"`
		Version any             `json:"version"`
		Events  json.RawMessage `json:"events"`
	}
	if json.Unmarshal(data, &file) != nil || file.Format != engine.ExportFormat {
		return nil, unreadable(`This file has "events", but its "format" is not %q. %s`, engine.ExportFormat, wanted)
	}
	switch version, _ := file.Version.(float64); {
	case version > engine.ExportVersion:
		return nil, unreadable("This export is of version %v, from a newer Glassbox, and this one reads up to version %d. %s", version, engine.ExportVersion, upgrade)
	case version < 1 || version != float64(int(version)):
		return nil, unreadable(`This export's "version" is missing, or is not a whole number from 1. Export the session again.`)
	}
	list := json.NewDecoder(bytes.NewReader(file.Events))
	if first, _ := list.Token(); first != json.Delim('[') {
		return nil, unreadable(`This export has no list of "events". Export the session again.`)
	}
	var log []session.Event
	objects := 0
	for list.More() {
		n := len(log) + 1
		var entry struct {
			Seq, At int64
			Type    string
			Data    json.RawMessage
		}
		if err := list.Decode(&entry); err != nil || entry.Type == "" || absent(entry.Data) {
			return nil, unreadable(`Event %d of this export is damaged: it needs a "seq", an "at", a "type" and "data". Export the session again.`, n)
		}
		if entry.Seq != int64(n) {
			return nil, unreadable("Event %d of this export has the number %d, so events are missing or out of order. Export the session again.", n, entry.Seq)
		}
		body, err := types.Decode(entry.Type, []byte("{}"))
		if err != nil {
			return nil, unreadable("Event %d of this export has the type %.60q, which must come from a newer Glassbox. %s", n, entry.Type, upgrade)
		}
		more, _ := wire.Count(entry.Data)
		if objects += more; more > maxEventObjects || objects > maxObjects {
			return nil, engine.ErrTooIntricate
		}
		strict := json.NewDecoder(bytes.NewReader(entry.Data))
		strict.DisallowUnknownFields()
		if err := strict.Decode(body); err != nil {
			return nil, badEvent(n, entry.Type, err)
		}
		log = append(log, session.Event{Seq: entry.Seq, At: entry.At, Body: body})
	}
	return log, nil
}

func badEvent(n int, eventType string, err error) error {
	if field, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		return unreadable("Event %d (%s) of this export has the field %.60s, which must come from a newer Glassbox. %s", n, eventType, field, upgrade)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return unreadable("Event %d (%s) of this export is damaged: %.80q cannot be a JSON %.40s. Export the session again.", n, eventType, wrong.Field, wrong.Value)
	}
	return unreadable("Event %d (%s) of this export is damaged: %.200v. Export the session again.", n, eventType, err)
}
