package importer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"strings"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

const upgrade = "Update Glassbox, then import it again."

// errNoExport says that a file is not one JSON object with an export's "format" or "events".
var errNoExport = errors.New("not an export")

// ReadExport decodes an export's own events. It refuses an event or a field that it
// does not know, which could only be dropped. The engine checks what they say.
func ReadExport(types session.Types, data []byte) (events []session.Event, _ error) {
	logs, err := exportLogs(types, Bytes(data), false, func(float64) {})
	if err != nil {
		return nil, err
	}
	for event, err := range logs[0] {
		if err != nil {
			return nil, err
		}
		events = append(events, event)
	}
	return events, nil
}

// importExport reads the file several times over, and never holds it.
func importExport(ctx context.Context, e *engine.Engine, owner string, f File, progress func(share float64)) (sessionID string, err error) {
	logs, err := exportLogs(e.Events, f, owner != server.Owner, progress)
	if err != nil {
		return "", err
	}
	for event, err := range logs[0] {
		if created, ok := event.Body.(*session.Created); err == nil && ok && created.Kind == session.Recording && owner == server.Owner {
			return e.ImportRecording(ctx, owner, logs)
		}
		break
	}
	return e.Import(ctx, owner, "", logs[0]) // anyone else has no recordings, and gets the main conversation as a lab session
}

// exportIndex is what one look through an export finds.
type exportIndex struct {
	*json.Decoder
	format, version any
	// events is the export's own list, which is nil if it has none.
	events       *eventList
	linked       []*eventList
	linkedIsList bool
	// guest is set for anyone but the owner. Their file's objects are limited, and its linked logs are not kept.
	guest    bool
	objects  int
	progress func()
}

// eventList is where a log lies in the file.
type eventList struct {
	start, end int64
	isList     bool
	// sum is its checksum when it was first read whole.
	sum *uint32
}

// exportLogs gives an export's own log and then its linked ones.
func exportLogs(types session.Types, f File, guest bool, progress func(share float64)) (logs []session.Log, _ error) {
	const passes = 4 // this one, and the engine's to count, check and store
	var read int64
	source := counted{f.Data, &read}
	x := &exportIndex{Decoder: json.NewDecoder(io.NewSectionReader(source, 0, f.Size)), linkedIsList: true, guest: guest}
	x.progress = func() { progress(min(float64(read)/float64(passes*f.Size), 1)) }
	switch err := x.scan(); {
	case errors.Is(err, engine.ErrTooIntricate):
		return nil, err
	case err != nil || x.events == nil && x.format != engine.ExportFormat:
		return nil, errNoExport
	case x.format != engine.ExportFormat:
		return nil, unreadable(`This file has "events", but its "format" is not %q. %s`, engine.ExportFormat, wanted)
	}
	switch version, _ := x.version.(float64); {
	case version > engine.ExportVersion:
		return nil, unreadable("This export is of version %v, from a newer Glassbox, and this one reads up to version %d. %s", version, engine.ExportVersion, upgrade)
	case version < 1 || version != float64(int(version)):
		return nil, unreadable(`This export's "version" is missing, or is not a whole number from 1. Export the session again.`)
	case !x.linkedIsList:
		return nil, unreadable(`This export's "linked" is not a list. Export the session again.`)
	}
	for _, list := range append([]*eventList{x.events}, x.linked...) {
		if list == nil || !list.isList {
			return nil, unreadable(`This export has no list of "events". Export the session again.`)
		}
		logs = append(logs, list.log(types, source, x.progress))
	}
	return logs, nil
}

type counted struct {
	io.ReaderAt
	read *int64
}

func (c counted) ReadAt(p []byte, at int64) (int, error) {
	*c.read += int64(len(p))
	return c.ReaderAt.ReadAt(p, at)
}

func (x *exportIndex) scan() (err error) {
	if first, _ := x.Token(); first != json.Delim('{') {
		return errNoExport
	}
	for err == nil && x.More() {
		switch name, _ := x.Token(); name {
		case "format":
			err = x.Decode(&x.format)
		case "version":
			err = x.Decode(&x.version)
		case "events":
			x.events, err = x.list()
		case "linked":
			x.linkedIsList, err = x.each(func() error {
				list, err := x.list()
				if n := len(x.linked); !x.guest && (n == 0 || x.linked[n-1].end > 0) { // an empty one is refused
					x.linked = append(x.linked, list)
				}
				return err
			})
		case "messages", "input", "contents":
			return errNoExport
		default:
			err = x.Decode(new(json.RawMessage))
		}
	}
	if _, closing := x.Token(); err != nil || closing != nil {
		return cmp.Or(err, closing)
	} else if _, more := x.Token(); !errors.Is(more, io.EOF) {
		return errNoExport
	}
	return nil
}

// each has item read every value in the list or the object that comes next. null counts as a list.
func (x *exportIndex) each(item func() error) (isList bool, err error) {
	first, err := x.Token()
	if _, holds := first.(json.Delim); !holds {
		return first == nil, err
	}
	for err == nil && x.More() {
		if first == json.Delim('{') {
			_, _ = x.Token() // the item reports it
		}
		err = item()
	}
	if err == nil {
		_, err = x.Token()
	}
	return first == json.Delim('['), err
}

func (x *exportIndex) list() (l *eventList, err error) {
	l = &eventList{}
	l.isList, err = x.each(func() error {
		var event json.RawMessage
		l.start = cmp.Or(l.start, x.InputOffset())
		err := x.Decode(&event)
		more, _ := wire.Count(event)
		if x.objects, l.end = x.objects+more, x.InputOffset(); more > engine.MaxEventObjects || x.guest && x.objects > engine.MaxGuestObjects {
			return engine.ErrTooIntricate
		}
		x.progress()
		return err
	})
	return l, err
}

func (l *eventList) log(types session.Types, file io.ReaderAt, progress func()) session.Log {
	return func(yield func(session.Event, error) bool) {
		sum := crc32.NewIEEE()
		list := json.NewDecoder(io.MultiReader(strings.NewReader("["), io.TeeReader(io.NewSectionReader(file, l.start, l.end-l.start), sum), strings.NewReader("]")))
		_, _ = list.Token() // it is ours
		for n := int64(1); list.More(); n++ {
			if event, err := readEvent(types, list, n); !yield(event, err) || err != nil {
				return
			}
			progress()
		}
		if l.sum = cmp.Or(l.sum, new(sum.Sum32())); *l.sum != sum.Sum32() {
			yield(session.Event{}, unreadable("This file changed while it was being read."))
		}
	}
}

func readEvent(types session.Types, list *json.Decoder, n int64) (event session.Event, _ error) {
	var entry struct {
		Seq, At int64
		Type    string
		Data    json.RawMessage
	}
	if err := list.Decode(&entry); err != nil || entry.Type == "" || absent(entry.Data) {
		return event, unreadable(`Event %d of this export is damaged: it needs a "seq", an "at", a "type" and "data". Export the session again.`, n)
	}
	if entry.Seq != n {
		return event, unreadable("Event %d of this export has the number %d, so events are missing or out of order. Export the session again.", n, entry.Seq)
	}
	body, err := types.Decode(entry.Type, []byte("{}"))
	if err != nil {
		return event, unreadable("Event %d of this export has the type %.60q, which must come from a newer Glassbox. %s", n, entry.Type, upgrade)
	}
	strict := json.NewDecoder(bytes.NewReader(entry.Data))
	strict.DisallowUnknownFields()
	if err := strict.Decode(body); err != nil {
		return event, badEvent(n, entry.Type, err)
	}
	return session.Event{Seq: entry.Seq, At: entry.At, Body: body}, nil
}

func badEvent(n int64, eventType string, err error) error {
	if field, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		return unreadable("Event %d (%s) of this export has the field %.60s, which must come from a newer Glassbox. %s", n, eventType, field, upgrade)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return unreadable("Event %d (%s) of this export is damaged: %.80q cannot be a JSON %.40s. Export the session again.", n, eventType, wrong.Field, wrong.Value)
	}
	return unreadable("Event %d (%s) of this export is damaged: %.200v. Export the session again.", n, eventType, err)
}
