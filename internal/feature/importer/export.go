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
const maxObjects, maxEventObjects, maxLinked = 3_000_000, 500_000, 10_000

// ReadExport decodes an export's events. It refuses an event or a field that it
// does not know, which could only be dropped. The engine checks what they say.
func ReadExport(types session.Types, data []byte) ([]session.Event, error) {
	logs, err := readLogs(types, data)
	if err != nil {
		return nil, err
	}
	return logs[0], nil
}

// readLogs gives the export's own log and then its linked ones.
func readLogs(types session.Types, data []byte) (logs [][]session.Event, _ error) {
	var file struct {
		Format  any             `json:"format"`
		Version any             `json:"version"`
		Events  json.RawMessage `json:"events"`
		Linked  json.RawMessage `json:"linked"`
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
	objects := 0
	log, err := readEvents(types, json.NewDecoder(bytes.NewReader(file.Events)), &objects)
	if logs = append(logs, log); err != nil || absent(file.Linked) {
		return logs, err
	}
	linked := json.NewDecoder(bytes.NewReader(file.Linked))
	if first, _ := linked.Token(); first != json.Delim('[') {
		return nil, unreadable(`This export's "linked" is not a list. Export the session again.`)
	}
	for linked.More() {
		if len(logs) > maxLinked {
			return nil, unreadable("This export has more than %d linked sessions.", maxLinked)
		}
		if log, err = readEvents(types, linked, &objects); err != nil {
			return nil, err
		}
		logs = append(logs, log)
	}
	return logs, nil
}

// readEvents reads the list that comes next, and counts its objects.
func readEvents(types session.Types, list *json.Decoder, objects *int) ([]session.Event, error) {
	if first, _ := list.Token(); first != json.Delim('[') {
		return nil, unreadable(`This export has no list of "events". Export the session again.`)
	}
	var log []session.Event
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
		if *objects += more; more > maxEventObjects || *objects > maxObjects {
			return nil, engine.ErrTooIntricate
		}
		strict := json.NewDecoder(bytes.NewReader(entry.Data))
		strict.DisallowUnknownFields()
		if err := strict.Decode(body); err != nil {
			return nil, badEvent(n, entry.Type, err)
		}
		log = append(log, session.Event{Seq: entry.Seq, At: entry.At, Body: body})
	}
	_, err := list.Token()
	return log, err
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
