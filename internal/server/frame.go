package server

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

const (
	// maxFrame fits the longest message even if JSON spends six bytes on each of its own.
	maxFrame = 6*engine.MaxText + 1<<20
	maxID    = 200
)

// readCommand reads one frame. A *fault.Error refuses that frame alone, and
// comes with its id where that can be told; any other error ends the connection.
func readCommand(commands map[string]engine.Handler, frame io.Reader, isText bool) (cmd wire.Envelope, who wire.Audience, err error) {
	data, err := io.ReadAll(io.LimitReader(frame, maxFrame+1))
	if err != nil {
		return cmd, who, err
	}
	if len(data) > maxFrame {
		if cmd.ID, err = idOf(io.MultiReader(bytes.NewReader(data), frame)); err != nil {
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
	if err = Decode(data, &head); err != nil {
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
	return cmd, h.Who, Decode(data, cmd.Command)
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

// idOf reads a frame of any size to its end, in constant memory, so that even one that is too large gets its one answer.
func idOf(frame io.Reader) (id string, err error) {
	// text is the start of the string that is being read, and last that of the one before.
	var text, last []byte
	depth, escaped, isID := 0, false, false
	for in := bufio.NewReader(frame); ; {
		c, err := in.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
			return id, nil
		case err != nil:
			return "", err
		case len(text) > 0:
			if text = append(text[:min(len(text), 4<<10)], c); c == '"' && !escaped {
				if isID {
					_ = json.Unmarshal(text, &id) // else it has none that could be sent back
				}
				text, last = last[:0], text
			}
			escaped = c == '\\' && !escaped
		case c == '"':
			text = append(text, c)
		case c == '{' || c == '[':
			depth, isID = depth+1, false
		case c == '}' || c == ']':
			depth--
		case c == ':' || c == ',':
			isID = c == ':' && depth == 1 && string(last) == `"id"`
		}
	}
}
