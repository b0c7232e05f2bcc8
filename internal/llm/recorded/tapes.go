// Package recorded plays the first lessons from tapes of a real model, for whoever has none. make tapes records them.
package recorded

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/core/tape"
)

// Suffix follows a lesson's id in the name of its tape, which is a gzipped JSON list of Call.
const Suffix = ".json.gz"

var (
	//go:embed tapes
	files embed.FS
	//go:embed tapes/model.txt
	modelFile string
)

// Name is the model that a session selects in order to play from the tapes.
func Name() string { return model.RecordingPrefix + strings.TrimSpace(modelFile) }

// For gives Name if a built-in lesson has a tape, and otherwise nothing. It reads none.
func For(lessonID string) string {
	if _, err := fs.Stat(files, "tapes/"+lessonID+Suffix); err != nil {
		return ""
	}
	return Name()
}

// Call is one request, with every answer that the model gave to it, in order. Each is a foreign.Reply's Body.
type Call struct {
	Request string            `json:"request"`
	Takes   []json.RawMessage `json:"takes"`
}

// Read reads one tape.
func Read(data []byte) (calls []Call, err error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		err = json.NewDecoder(unzipped).Decode(&calls)
	}
	return calls, err
}

// reel is all the tapes as one.
type reel struct {
	*tape.Tape
	calls []tape.Call
}

// load waits for the first step that is played.
var load = sync.OnceValues(func() (r reel, err error) {
	names, err := fs.Glob(files, "tapes/*"+Suffix)
	if err != nil {
		return r, err
	}
	for _, name := range names {
		data, err := files.ReadFile(name)
		if err != nil {
			return r, err
		}
		calls, err := Read(data)
		if err != nil {
			return r, fmt.Errorf("read %s: %w", name, err)
		}
		for i, call := range calls {
			body := []byte(call.Request)
			for _, reply := range call.Takes {
				r.calls = append(r.calls, tape.Call{Step: i + 1, Conversation: name, Format: foreign.Chat, Request: func() ([]byte, error) { return body, nil }, Reply: reply})
			}
		}
	}
	r.Tape, err = tape.New(r.calls, tape.Options{})
	return r, err
})
