// Package importer turns a file that anyone may have made into a session: an
// export, or the body of a request to a model. It fetches nothing
// that a file points to. Its errors are for people, and after one there is no session.
package importer

import (
	"context"
	"encoding/json"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/server"
)

// MaxBytes limits a file.
const MaxBytes = 200 << 20

// ErrTooLarge refuses a file of more than MaxBytes.
var ErrTooLarge = fault.New(fault.TooLarge, "An import may be at most %d MiB, so nothing was imported.", MaxBytes>>20)

// turn lets one file at a time be unpacked, since that takes several times its size.
var turn = make(chan struct{}, 1)

// Import makes a session of the owner's from a file.
func Import(ctx context.Context, e *engine.Engine, owner string, data []byte) (sessionID string, err error) {
	if len(data) > MaxBytes {
		return "", ErrTooLarge
	}
	if len(data) > 1<<20 {
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	body, top, err := unwrap(data)
	if err != nil {
		return "", err
	}
	if top.has("events") || string(top["format"]) == `"`+engine.ExportFormat+`"` {
		logs, err := readLogs(e.Events, body)
		switch {
		case err != nil:
			return "", err
		case owner == server.Owner && isRecording(logs[0]):
			return e.ImportRecording(ctx, owner, logs)
		}
		return e.Import(ctx, owner, "", logs[0]) // a learner has no recordings, and gets the main conversation as a lab session
	}
	return importRequest(ctx, e, owner, data, body, top)
}

func isRecording(log []session.Event) bool {
	if len(log) == 0 {
		return false
	}
	created, ok := log[0].Body.(*session.Created)
	return ok && created.Kind == session.Recording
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

// wrappers are where batch files and SDKs' logs keep a request's body.
var wrappers = []string{"body", "params", "request", "json_data", "request_body"}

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
	for _, name := range wrappers {
		if f.has(name) {
			return f[name]
		}
	}
	return nil
}

func unreadable(format string, args ...any) error {
	return fault.New(fault.UnreadableFile, format+" Nothing was imported.", args...)
}

const wanted = "Use a session that Glassbox exported, or the JSON body of a request to Anthropic, OpenAI or Gemini."

var errUnknown = unreadable(`This JSON has no "messages", "input", "contents" or "events". ` + wanted)
