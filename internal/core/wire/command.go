// Package wire defines the JSON that all clients and the server exchange. A feature
// defines its own beside its code. Released names never change.
package wire

import (
	"encoding/json"
	"slices"
)

// Command is a client message: a struct of its own fields. Pointers and nil
// slices tell a missing field from an empty one.
type Command interface {
	// CommandType is the value of the frame's "type".
	CommandType() string
}

// Envelope is a command with the fields that any may carry.
type Envelope struct {
	// ID asks for exactly one ack or error, and makes a repeat harmless.
	// It is stored with its effect, per session, or for session:create
	// per owner. A repeat is acknowledged, one with other content gives id_reused, and a refused id may be sent again.
	ID string `json:"id,omitempty"`
	// BranchID names the branch that the client believes to be active. If it is not, the answer is conflict.
	BranchID string `json:"branchId,omitempty"`
	Command  `json:"-"`
}

// Enclose gives a command an empty envelope, unless it is in one.
func Enclose(cmd Command) Envelope {
	if e, ok := cmd.(Envelope); ok {
		return e
	}
	return Envelope{Command: cmd}
}

// MarshalJSON gives the frame. Stored receipts hash it, so the order of its fields is kept.
func (e Envelope) MarshalJSON() ([]byte, error) {
	head, _ := json.Marshal(struct { // strings always encode
		Type     string `json:"type"`
		ID       string `json:"id,omitempty"`
		BranchID string `json:"branchId,omitempty"`
	}{e.CommandType(), e.ID, e.BranchID})
	fields, err := json.Marshal(e.Command)
	if err != nil || string(fields) == "{}" {
		return head, err
	}
	return slices.Concat(head[:len(head)-1], []byte(","), fields[1:]), nil
}

// SessionCreate makes a lab session and joins it.
type SessionCreate struct{}

func (SessionCreate) CommandType() string { return "session:create" }

// SessionJoin leaves the socket's session, if it has one, and follows another.
// It sends session:state, and then a running step's chunks so far.
type SessionJoin struct {
	SessionID string `json:"sessionId,omitempty" jsonschema:"required"`
}

func (SessionJoin) CommandType() string { return "session:join" }
