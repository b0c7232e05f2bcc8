// Package importer turns a file that anyone may have made into a session: an export, another agent's
// transcript, or the body of a request to a model. It fetches nothing that a file
// points to. Its errors are for people, and after one there is no new session.
package importer

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/feature/importer/transcript"
	"glassbox/internal/server"
)

// MaxBytes limits a file that is read whole. The owner's are read as a stream: a transcript may have transcript.MaxBytes, and an export any size.
const MaxBytes = engine.MaxGuestBytes

// ErrTooLarge refuses a file of more than that.
var ErrTooLarge = fault.New(fault.TooLarge, "An import may be at most %d MiB, or %d MiB for the owner's transcript, so nothing was imported.", MaxBytes>>20, transcript.MaxBytes>>20)

// File is what is imported.
type File = transcript.File

// Bytes gives a file that is in memory.
func Bytes(data []byte) File { return File{Data: bytes.NewReader(data), Size: int64(len(data))} }

// limitOf gives the most bytes that the owner's file may have, by its start.
func limitOf(r *bufio.Reader) int64 {
	if start, _ := r.Peek(64); bytes.Contains(start, []byte(engine.ExportFormat)) {
		return math.MaxInt64 - 1
	}
	return transcript.MaxBytes
}

// Buffer copies an upload or a pipe to a temporary file, which done removes.
func Buffer(from io.Reader) (f File, done func(), err error) {
	r := bufio.NewReader(from)
	limit := limitOf(r)
	file, done, err := transcript.TempFile()
	if err != nil {
		return f, nil, err
	}
	size, err := io.Copy(file, io.LimitReader(r, limit+1))
	if err == nil && size > limit {
		err = ErrTooLarge
	}
	if err != nil {
		done()
		return f, nil, err
	}
	return File{Data: file, Size: size}, done, nil
}

// Imported says what came of a file.
type Imported struct {
	SessionID string `json:"sessionId"`
	Title     string `json:"title"`
	// Source is the agent whose transcript it is. For any other file it is absent, and the counts are 0.
	Source string `json:"source,omitempty"`
	// Steps counts its model calls and Added those that are new, with those of its Linked sessions.
	Steps  int `json:"steps"`
	Added  int `json:"added"`
	Linked int `json:"linked"`
	// Again is set if it had been imported before, and the session is that one.
	Again bool `json:"again"`
	// Notes say in plain words what was changed or left out.
	Notes []string `json:"notes"`
}

// turn lets one large file at a time be read.
var turn = make(chan struct{}, 1)

// Import makes a session of the owner's from a file. progress, which may be nil, is told how much is done, from 0 to 1.
func Import(ctx context.Context, e *engine.Engine, owner string, f File, progress func(share float64)) (Imported, error) {
	if f.Size > 1<<20 {
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-ctx.Done():
			return Imported{}, ctx.Err()
		}
	}
	if progress == nil {
		progress = func(float64) {}
	}
	if owner != server.Owner && transcript.Is(ctx, f) { // it would be a recording, and no screen for personal details reads it
		return Imported{}, fault.New(fault.Forbidden, "This is an agent's transcript, which only the owner of this Glassbox can import. Import one of its requests instead.")
	}
	const reading = 0.4
	t, err := transcript.Read(ctx, f, func(share float64) { progress(reading * share) })
	if errors.Is(err, transcript.ErrOther) {
		return importOther(ctx, e, owner, f, progress)
	} else if err != nil {
		return Imported{}, err
	}
	defer t.Close()
	return storeTranscript(ctx, e, owner, t, func(share float64) { progress(reading + (1-reading)*share) })
}

// importOther takes an export or one request.
func importOther(ctx context.Context, e *engine.Engine, owner string, f File, progress func(share float64)) (result Imported, err error) {
	if f.Size > limitOf(bufio.NewReader(io.NewSectionReader(f.Data, 0, f.Size))) {
		return result, ErrTooLarge
	}
	result.Notes = []string{}
	if result.SessionID, err = importExport(ctx, e, owner, f, progress); errors.Is(err, errNoExport) {
		result.SessionID, result.Notes, err = importPasted(ctx, e, owner, f, progress)
	}
	if err != nil {
		return result, err
	}
	result.Title, err = e.Store.Title(ctx, result.SessionID)
	return result, err
}

// importPasted reads all of a file, to find what matters inside whatever it was saved with.
func importPasted(ctx context.Context, e *engine.Engine, owner string, f File, progress func(share float64)) (sessionID string, notes []string, err error) {
	if f.Size > MaxBytes {
		return "", nil, ErrTooLarge
	}
	data := make([]byte, f.Size)
	if _, err := io.ReadFull(io.NewSectionReader(f.Data, 0, f.Size), data); err != nil {
		return "", nil, err
	}
	body, top, err := unwrap(data)
	if err != nil {
		return "", nil, err
	} else if top.has("events") || string(top["format"]) == `"`+engine.ExportFormat+`"` {
		sessionID, err = importExport(ctx, e, owner, Bytes(body), progress)
		return sessionID, []string{}, err
	}
	return importRequest(ctx, e, owner, data, body, top)
}

// fields is a JSON object whose values have not been read.
type fields map[string]json.RawMessage

func (f fields) has(name string) bool { return !absent(f[name]) }

func absent(value json.RawMessage) bool { return len(value) == 0 || string(value) == "null" }

// text gives a field that is a string, and "" for any other.
func (f fields) text(name string) (s string) {
	_ = json.Unmarshal(f[name], &s)
	return s
}

// unwrap finds the object that matters, inside whatever it was saved with.
func unwrap(data []byte) ([]byte, fields, error) {
	const deepest = 5
	for range deepest {
		var err error
		if data, err = findJSON(data); err != nil {
			return nil, nil, err
		}
		var top fields
		switch data[0] {
		case '"':
			var inner string
			_ = json.Unmarshal(data, &inner) // it is valid
			data = []byte(inner)
			continue
		case '[':
			return slices.Concat([]byte(`{"messages":`), data, []byte("}")), fields{"messages": data}, nil
		case '{':
			_ = json.Unmarshal(data, &top) // it is valid
		default:
			return nil, nil, errUnknown
		}
		inner := top.wrapped()
		if inner == nil {
			return data, top, nil
		}
		data = inner
	}
	return nil, nil, errUnknown
}

func (f fields) wrapped() json.RawMessage {
	if f.has("events") || f.has("messages") || f.has("input") || f.has("contents") {
		return nil
	}
	for _, name := range transcript.Wrappers {
		if f.has(name) {
			return f[name]
		}
	}
	return nil
}

var unreadable = transcript.Unreadable

const wanted = "Use a session that Glassbox exported, an agent's transcript, or the JSON body of a request to Anthropic, OpenAI or Gemini."

var errUnknown = unreadable(`This JSON has no "messages", "input", "contents" or "events". ` + wanted)
