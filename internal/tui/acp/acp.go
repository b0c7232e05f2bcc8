// Package acp lets an editor drive the coding agent, in the Agent Client Protocol. Like the terminal, it
// subscribes to a session and sends it commands, and shows only what the session reports, whoever caused that.
package acp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
)

// farewell is how long the end waits for an editor to take its last answers.
const farewell = 5 * time.Second

// Options are what the protocol needs from the program around it.
type Options struct {
	Coder *coder.Coder
	// Launch is how each session is opened. The editor names the folder.
	Launch  coder.Launch
	Version string
	// Models lists those that the editor offers.
	Models        func(context.Context) wire.ModelList
	OpenInBrowser func(ctx context.Context, sessionID string) (link string, err error)
	Log           *slog.Logger
}

// agent is one connection to an editor.
type agent struct {
	Options
	editor *sdk.AgentSideConnection
	// life ends with the connection.
	life context.Context

	mu      sync.Mutex
	threads map[sdk.SessionId]*thread
	// forms is set if the editor can show a question as a form.
	forms bool
	// requests counts those that have not been answered. None is added once life has ended.
	requests sync.WaitGroup
}

// Serve speaks to an editor until it hangs up or ctx ends. Running steps are stopped and saved first.
// The error is that of a stream which broke.
func Serve(ctx context.Context, in io.Reader, out io.Writer, o Options) error {
	life, end := context.WithCancel(ctx)
	defer end()
	a := &agent{Options: o, life: life, threads: map[sdk.SessionId]*thread{}}
	s := newStream(in, out, end)
	a.editor = sdk.NewAgentSideConnection(a, s, s)
	a.editor.SetLogger(o.Log)
	close(s.ready)
	select {
	case <-a.editor.Done():
	case <-life.Done():
	}
	a.mu.Lock()
	end()
	a.mu.Unlock()

	answered := make(chan struct{})
	go func() {
		a.requests.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(farewell):
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, t := range a.threads {
		t.leave()
	}
	return s.failure()
}

// begin gives a request a context that also ends with the connection, which waits for it until done is called and the answer is written.
func (a *agent) begin(request context.Context) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(request)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.life.Err() != nil {
		cancel()
		return ctx, cancel
	}
	a.requests.Add(1)
	stop := context.AfterFunc(a.life, cancel)
	return ctx, func() {
		stop()
		cancel()
		afterAnswer(request, a.requests.Done)
	}
}

// afterAnswer relies on the SDK, which ends a request's context once its answer is written.
func afterAnswer(request context.Context, do func()) { context.AfterFunc(request, do) }

// Initialize offers no way to sign in, since keys are Glassbox's own settings.
func (a *agent) Initialize(_ context.Context, r sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.forms = r.ClientCapabilities.Elicitation != nil && r.ClientCapabilities.Elicitation.Form != nil
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "glassbox", Title: new("Glassbox"), Version: a.Version},
		AuthMethods:     []sdk.AuthMethod{},
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession:        true,
			McpCapabilities:    sdk.McpCapabilities{Http: true},
			PromptCapabilities: sdk.PromptCapabilities{Image: true, EmbeddedContext: true},
			SessionCapabilities: sdk.SessionCapabilities{
				List: &sdk.SessionListCapabilities{}, Resume: &sdk.SessionResumeCapabilities{},
				Close: &sdk.SessionCloseCapabilities{}, Delete: &sdk.SessionDeleteCapabilities{},
				AdditionalDirectories: &sdk.SessionAdditionalDirectoriesCapabilities{},
			},
		},
	}, nil
}

func (*agent) Authenticate(context.Context, sdk.AuthenticateRequest) (sdk.AuthenticateResponse, error) {
	return sdk.AuthenticateResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodAuthenticate)
}

func (*agent) Logout(context.Context, sdk.LogoutRequest) (sdk.LogoutResponse, error) {
	return sdk.LogoutResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodLogout)
}

// Cancel has nothing left to do: the SDK has ended the context of the session's prompt.
func (*agent) Cancel(context.Context, sdk.CancelNotification) error { return nil }

// The codes of JSON-RPC and of the protocol.
const (
	invalidParams = -32602
	internalError = -32603
	notFound      = -32002
)

// refusal puts an error's words where editors show them, and its code in the data. The code for
// "authentication required" is never used, since an editor would show a sign-in in place of the words.
func refusal(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	code := fault.From(err).Code
	number := map[fault.Code]int{fault.NotFound: notFound, fault.BadRequest: invalidParams, fault.TooLarge: invalidParams, fault.UnreadableFile: invalidParams}[code]
	return sdk.NewRequestError(cmp.Or(number, internalError), err.Error(), map[string]fault.Code{"code": code})
}
