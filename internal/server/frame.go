package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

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
func readCommand(commands map[string]engine.Handler, frame io.Reader, isText bool) (cmd wire.Envelope, who audience, err error) {
	data, err := io.ReadAll(io.LimitReader(frame, maxFrame+1))
	if err != nil {
		return cmd, who, err
	}
	if len(data) > maxFrame {
		if cmd.ID, err = skipFrame(data, frame); err != nil {
			return cmd, who, err
		}
		return cmd, who, fault.New(fault.TooLarge, "A message or the instructions may hold at most %d MiB. Shorten it, or attach it as a file.", engine.MaxText>>20)
	}
	if !isText {
		return cmd, who, fault.New(fault.BadRequest, "Send commands as text frames, not binary ones.")
	}
	var head struct {
		Type     string `json:"type"`
		ID       string `json:"id"`
		BranchID string `json:"branchId"`
	}
	if err = decode(data, &head); err != nil {
		_ = json.Unmarshal(data, &head) // for its id, if it has one
	}
	cmd.ID, cmd.BranchID = head.ID, head.BranchID
	switch {
	case err != nil:
		return cmd, who, err
	case len(cmd.ID) > maxID:
		return cmd, who, fault.New(fault.TooLarge, "A command's id may hold at most %d bytes.", maxID)
	case head.Type == "":
		return cmd, who, fault.New(fault.BadRequest, `A command needs the field "type".`)
	}
	h, known := commands[head.Type]
	if !known {
		return cmd, who, fault.New(fault.BadRequest, "There is no command %.80q.", head.Type)
	}
	cmd.Command = h.New()
	return cmd, h.Who, decode(data, cmd.Command)
}

// Commands lists all that a socket takes, by "type": those of a session, and the two that enter one.
func Commands(features []Feature) map[string]engine.Handler {
	extensions := []engine.Extension{{Commands: []engine.Handler{
		{Who: wire.LabUsers, New: func() wire.Command { return new(wire.SessionCreate) }},
		{Who: wire.Watchers, New: func() wire.Command { return new(wire.SessionJoin) }},
	}}}
	for _, f := range features {
		extensions = append(extensions, f.Extension)
	}
	return engine.Commands(extensions...)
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
