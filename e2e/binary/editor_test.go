//go:build unix

package binary

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	acp "github.com/coder/acp-go-sdk"

	"glassbox/internal/testkit/rig"
)

// editor is the SDK's client side, talking to glassbox acp. It offers no files and no terminals.
type editor struct {
	acp.Client
	*process
	conn        *acp.ClientSideConnection
	input, said io.Closer

	mu sync.Mutex
	// shown is all that it has been told and asked, a line each, and raw the same as it came.
	shown   strings.Builder
	raw     bytes.Buffer
	changed chan struct{}
	// picks are the options that it will choose. With none left, a request stays open.
	picks []string
}

func (h *home) editor(capabilities acp.ClientCapabilities, args ...string) *editor {
	p := &process{Cmd: exec.Command(program, append([]string{"acp"}, args...)...), t: h.t}
	in, err := p.StdinPipe()
	rig.Must(h.t, err)
	out, theirs, err := os.Pipe()
	rig.Must(h.t, err)
	p.Env, p.Dir, p.Stdout, p.Stderr = h.env, h.t.TempDir(), theirs, &p.log
	rig.Must(h.t, errors.Join(p.Start(), theirs.Close()))
	e := &editor{process: p, input: in, said: out, changed: make(chan struct{}, 1)}
	e.conn = acp.NewClientSideConnection(e, in, io.TeeReader(out, e))
	e.conn.SetLogger(slog.New(slog.DiscardHandler))
	h.t.Cleanup(func() {
		_, _, _ = p.Process.Kill(), p.Wait(), out.Close()
		<-e.conn.Done()
		for line := range bytes.Lines(e.raw.Bytes()) {
			if !json.Valid(line) && bytes.HasSuffix(line, []byte("\n")) {
				h.t.Errorf("this is no protocol: %s", line)
			}
		}
		if h.t.Failed() {
			h.t.Log(e.take(), &p.log)
		}
	})
	_, err = e.conn.Initialize(h.t.Context(), acp.InitializeRequest{ProtocolVersion: acp.ProtocolVersionNumber, ClientCapabilities: capabilities})
	rig.Must(h.t, err)
	return e
}

func (e *editor) Write(p []byte) (int, error) { return e.raw.Write(p) }

func (e *editor) show(format string, args ...any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	fmt.Fprintf(&e.shown, format, args...)
	select {
	case e.changed <- struct{}{}:
	default:
	}
}

func contentOf(content []acp.ToolCallContent) (text string) {
	for _, c := range content {
		if d := c.Diff; d != nil && d.OldText == nil {
			text += fmt.Sprintf(" %s: new %q", d.Path, d.NewText)
		} else if d != nil {
			text += fmt.Sprintf(" %s: %q to %q", d.Path, *d.OldText, d.NewText)
		} else {
			text += " " + c.Content.Content.Text.Text
		}
	}
	return text
}

func (e *editor) SessionUpdate(_ context.Context, n acp.SessionNotification) error {
	switch u := n.Update; {
	case u.AgentMessageChunk != nil:
		e.show("%s", u.AgentMessageChunk.Content.Text.Text)
	case u.AgentThoughtChunk != nil:
		e.show("(%s)", u.AgentThoughtChunk.Content.Text.Text)
	case u.UserMessageChunk != nil && u.UserMessageChunk.Content.Text != nil:
		e.show("\nuser: %s\n", u.UserMessageChunk.Content.Text.Text)
	case u.ToolCall != nil:
		e.show("\n%s: %s%s\n", u.ToolCall.Kind, u.ToolCall.Title, contentOf(u.ToolCall.Content))
	case u.ToolCallUpdate != nil:
		status, _ := u.ToolCallUpdate.Status.Value()
		content, _ := u.ToolCallUpdate.Content.Value()
		e.show("\n%s%s\n", status, contentOf(content))
		places, _ := u.ToolCallUpdate.Locations.Value()
		for _, place := range places {
			e.show("at %s:%d\n", place.Path, *place.Line)
		}
	default:
		other, _ := json.Marshal(u)
		e.show("\n%s\n", other)
	}
	return nil
}

func (e *editor) RequestPermission(ctx context.Context, r acp.RequestPermissionRequest) (acp.RequestPermissionResponse, error) {
	e.mu.Lock()
	picks := e.picks
	e.picks = picks[min(1, len(picks)):]
	e.mu.Unlock()
	content, _ := r.ToolCall.Content.Value()
	e.show("\nasks%s\n", contentOf(content))
	for _, o := range r.Options {
		if len(picks) > 0 && strings.HasPrefix(o.Name, picks[0]) {
			return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeSelected(o.OptionId)}, nil
		}
	}
	<-ctx.Done()
	e.show("\nwithdrawn\n")
	return acp.RequestPermissionResponse{Outcome: acp.NewRequestPermissionOutcomeCancelled()}, nil
}

func (e *editor) CreateElicitation(_ context.Context, r acp.CreateElicitationRequest) (acp.CreateElicitationResponse, error) {
	choice := r.Form.RequestedSchema.Properties["choice"].String.Enum[0]
	return acp.CreateElicitationResponse{Accept: &acp.CreateElicitationAccept{Action: "accept", Content: map[string]acp.ElicitationContentValue{
		"choice": acp.NewElicitationContentValueString(choice), "words": acp.NewElicitationContentValueString("but darker"),
	}}}, nil
}

func (e *editor) willPick(labels ...string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.picks = labels
}

func (e *editor) take() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.shown.Reset()
	return e.shown.String()
}

// sees waits for each text in turn, and gives what was shown up to then.
func (e *editor) sees(texts ...string) (all string) {
	e.t.Helper()
	for from := 0; len(texts) > 0; {
		all += e.take()
		if i := strings.Index(all[from:], texts[0]); i >= 0 {
			from, texts = from+i+len(texts[0]), texts[1:]
			continue
		}
		select {
		case <-e.changed:
		case <-time.After(30 * time.Second):
			e.t.Fatalf("the editor was not shown %q, but:\n%s", texts[0], all)
		}
	}
	return all
}

func (e *editor) open(dir string, servers ...acp.McpServer) acp.SessionId {
	e.t.Helper()
	s, err := e.conn.NewSession(e.t.Context(), acp.NewSessionRequest{Cwd: dir, McpServers: append([]acp.McpServer{}, servers...)})
	rig.Must(e.t, err)
	return s.SessionId
}

// begin sends a prompt. The function that it gives waits for the reason that it stopped, or the error.
func (e *editor) begin(id acp.SessionId, text string, more ...acp.ContentBlock) func() string {
	ended := make(chan string, 1)
	go func() {
		answer, err := e.conn.Prompt(e.t.Context(), acp.PromptRequest{SessionId: id, Prompt: append([]acp.ContentBlock{acp.TextBlock(text)}, more...)})
		if err != nil {
			answer.StopReason = acp.StopReason(err.Error())
		}
		ended <- string(answer.StopReason)
	}()
	return func() string { return <-ended }
}

// says wants a prompt to end its turn, with those texts shown.
func (e *editor) says(id acp.SessionId, text string, shows ...string) string {
	e.t.Helper()
	rig.Equal(e.t, e.begin(id, text)(), "end_turn")
	return e.sees(shows...)
}

func (e *editor) cancel(id acp.SessionId, ended func() string) {
	e.t.Helper()
	rig.Must(e.t, e.conn.Cancel(e.t.Context(), acp.CancelNotification{SessionId: id}))
	rig.Equal(e.t, ended(), "cancelled")
}

func (e *editor) load(id acp.SessionId, dir string) error {
	_, err := e.conn.LoadSession(e.t.Context(), acp.LoadSessionRequest{SessionId: id, Cwd: dir, McpServers: []acp.McpServer{}})
	return err
}

func (e *editor) hangUp() {
	e.t.Helper()
	rig.Must(e.t, e.input.Close())
	rig.Equal(e.t, e.exitStatus(), 0)
}
