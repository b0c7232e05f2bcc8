//go:build model

package model

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

// maxChunks is how many chunks a step may send before it is stopped. A small model now and then fails to stop by itself.
const maxChunks = 150

// lab is one session, driven over the socket. Its state is as of the last acknowledgement.
type lab struct {
	t      *testing.T
	g      *glassbox
	socket *websocket.Conn
	state  wire.State
}

// frame holds the fields that these tests read from any server message.
type frame struct {
	Type    string     `json:"type"`
	ID      string     `json:"id"`
	Message string     `json:"message"`
	Error   string     `json:"error"`
	Code    string     `json:"code"`
	State   wire.State `json:"state"`
	Chunk   wire.Chunk `json:"chunk"`
}

func (g *glassbox) newSession(t *testing.T, tools ...string) *lab {
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + g.token}}}
	socket, _, err := websocket.Dial(t.Context(), g.origin+"/ws", options) //nolint:bodyclose // Dial owns the body
	rig.Must(t, err)
	t.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(-1)
	l := &lab{t: t, g: g, socket: socket}
	l.do(wire.SessionCreate{})
	if l.state.SelectedModel != g.local.Model {
		t.Fatalf("a new session uses %q, not %q", l.state.SelectedModel, g.local.Model)
	}
	l.do(engine.SettingsUpdate{EnabledTools: append([]string{}, tools...)})
	l.do(engine.InstructionsUpdate{Instructions: new("Answer in one short sentence.")})
	return l
}

// do returns once the command is acknowledged, with the text that was streamed meanwhile.
func (l *lab) do(payload wire.Command) string {
	l.t.Helper()
	ctx, cancel := context.WithTimeout(l.t.Context(), 10*time.Minute)
	defer cancel()
	command := wire.Envelope{ID: rand.Text(), Command: payload}
	rig.Must(l.t, wsjson.Write(ctx, l.socket, command))
	var pieces []string
	for {
		var f frame
		rig.Must(l.t, wsjson.Read(ctx, l.socket, &f))
		switch {
		case f.Type == "session:state":
			l.state = f.State
		case f.Type == "step:chunk" && f.Chunk.Type == wire.ChunkText:
			if pieces = append(pieces, f.Chunk.TextDelta); len(pieces) == maxChunks {
				rig.Must(l.t, wsjson.Write(ctx, l.socket, wire.Enclose(engine.StepCancel{})))
			}
		case f.Type == "error" && f.ID == command.ID, f.Type == "step:error" && len(pieces) < maxChunks:
			l.t.Fatalf("%s gave %s: %s%s", command.CommandType(), f.Code, f.Message, f.Error)
		case f.Type == "ack" && f.ID == command.ID:
			l.state = get[wire.State](l.t, l.g, "/api/sessions/"+l.state.SessionID)
			return strings.Join(pieces, "")
		}
	}
}

func (l *lab) say(text string) {
	l.t.Helper()
	l.t.Logf("person: %s", text)
	l.do(engine.MessageSend{Content: &text})
}

// take runs step:execute or step:retry, and returns the model's words.
func (l *lab) take(command wire.Command) string {
	l.t.Helper()
	reply := l.do(command)
	step := l.lastStep()
	l.t.Logf("%s step %d, take %d, %d ms: %q", step.Kind, step.StepNumber, step.Number, step.DurationMs, reply)
	return reply
}

// insist takes a model step, and retries it until one take is whole and good.
func (l *lab) insist(what string, good func(reply string) bool) {
	l.t.Helper()
	const takes = 8
	var command wire.Command = engine.StepExecute{}
	for range takes {
		if reply := l.take(command); l.lastStep().Status == "done" && good(reply) {
			return
		}
		command = engine.StepRetry{}
	}
	l.t.Fatalf("in %d takes the model did not %s", takes, what)
}

func (l *lab) lastStep() wire.Step { return l.state.Steps[l.state.CurrentStepIndex] }

// sent is the exact body that the last step's present take sent.
func (l *lab) sent() string {
	l.t.Helper()
	route := fmt.Sprintf("/api/sessions/%s/steps/%d/request", l.state.SessionID, l.lastStep().StepNumber)
	return string(get[json.RawMessage](l.t, l.g, route))
}

func (l *lab) card(id string) session.Card {
	return l.state.Messages[slices.IndexFunc(l.state.Messages, func(c session.Card) bool { return c.ID == id })]
}
