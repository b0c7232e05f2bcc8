package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

const (
	// maxFrame fits the longest message even if JSON spends six bytes on each of its own.
	maxFrame = 6*engine.MaxText + 1<<20
	maxID    = 200
	// idReach is how far from either end of an oversized frame its id is looked for.
	idReach = 4 << 10
)

// Inside a JSON string a quotation mark is escaped, so this cannot match a message's own text.
var idField = lazy.Regexp(`[{,]\s*"id"\s*:\s*("(?:[^"\\]|\\.)*")`)

// readCommand reads one frame. A *fault.Error refuses that frame alone, and
// comes with its id where that can be told; any other error ends the connection.
func readCommand(frame io.Reader, isText bool) (cmd wire.Command, err error) {
	data, err := io.ReadAll(io.LimitReader(frame, maxFrame+1))
	if err != nil {
		return cmd, err
	}
	if len(data) > maxFrame {
		if cmd.ID, err = skipFrame(data, frame); err != nil {
			return cmd, err
		}
		return cmd, fault.New(fault.TooLarge, "A message or the instructions may hold at most %d MiB. Shorten it, or attach it as a file.", engine.MaxText>>20)
	}
	if !isText {
		return cmd, fault.New(fault.BadRequest, "Send commands as text frames, not binary ones.")
	}
	if err := decode(data, &cmd); err != nil {
		var only struct {
			ID string `json:"id"`
		}
		_ = json.Unmarshal(data, &only) // if it fails, there is no id to answer with
		return wire.Command{ID: only.ID}, err
	}
	switch {
	case len(cmd.ID) > maxID:
		return cmd, fault.New(fault.TooLarge, "A command's id may hold at most %d bytes.", maxID)
	case cmd.Type == "":
		return cmd, fault.New(fault.BadRequest, `A command needs the field "type".`)
	case !slices.Contains(wire.CommandTypes, cmd.Type):
		return cmd, fault.New(fault.BadRequest, "There is no command %.80q.", cmd.Type)
	}
	return cmd, nil
}

// skipFrame discards the rest of a frame whose start is head, and finds its id.
func skipFrame(head []byte, rest io.Reader) (id string, err error) {
	tail, buf := bytes.Clone(head[len(head)-idReach:]), make([]byte, 64<<10)
	for err == nil {
		var n int
		n, err = rest.Read(buf)
		tail = append(tail, buf[:n]...)
		tail = tail[:copy(tail, tail[len(tail)-idReach:])]
	}
	if !errors.Is(err, io.EOF) {
		return "", err
	}
	for _, part := range [][]byte{head[:idReach], tail} {
		if m := idField().FindSubmatch(part); m != nil && json.Unmarshal(m[1], &id) == nil {
			break
		}
	}
	return id, nil
}
