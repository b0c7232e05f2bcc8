package acp

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder"
)

// opening is what the three ways to open a session have in common.
type opening struct {
	id      sdk.SessionId
	dir     string
	further []string
	servers []sdk.McpServer
	replays bool
}

func (a *agent) NewSession(ctx context.Context, r sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	t, err := a.open(ctx, opening{dir: r.Cwd, further: r.AdditionalDirectories, servers: r.McpServers})
	if err != nil {
		return sdk.NewSessionResponse{}, refusal(err)
	}
	return sdk.NewSessionResponse{SessionId: t.id, Modes: t.modes(), ConfigOptions: t.options()}, nil
}

func (a *agent) LoadSession(ctx context.Context, r sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	t, err := a.reopen(ctx, opening{id: r.SessionId, dir: r.Cwd, further: r.AdditionalDirectories, servers: r.McpServers, replays: true})
	if err != nil {
		return sdk.LoadSessionResponse{}, refusal(err)
	}
	return sdk.LoadSessionResponse{Modes: t.modes(), ConfigOptions: t.options()}, nil
}

func (a *agent) ResumeSession(ctx context.Context, r sdk.ResumeSessionRequest) (sdk.ResumeSessionResponse, error) {
	t, err := a.reopen(ctx, opening{id: r.SessionId, dir: r.Cwd, further: r.AdditionalDirectories, servers: r.McpServers})
	if err != nil {
		return sdk.ResumeSessionResponse{}, refusal(err)
	}
	return sdk.ResumeSessionResponse{Modes: t.modes(), ConfigOptions: t.options()}, nil
}

func (a *agent) reopen(ctx context.Context, o opening) (*thread, error) {
	if o.id == "" {
		return nil, fault.Missing("sessionId")
	}
	t, err := a.open(ctx, o)
	if fault.Is(err, fault.Busy) {
		err = fault.New(fault.Busy, "That session is running a step, here or in another Glassbox. Wait for it, or stop it there.")
	}
	return t, err
}

func checkFolder(dir string) error {
	switch info, err := os.Stat(dir); {
	case !filepath.IsAbs(dir):
		return fault.New(fault.BadRequest, "The editor must name its folder by a full path, and gave %s.", fault.Quote(dir))
	case err != nil:
		return fault.New(fault.BadRequest, "The folder %s cannot be opened: %v.", dir, fault.Reason(err))
	case !info.IsDir():
		return fault.New(fault.BadRequest, "%s is a file. Open the folder that holds it.", dir)
	}
	return nil
}

func (a *agent) open(request context.Context, o opening) (*thread, error) {
	ctx, done := a.begin(request)
	defer done()
	for _, dir := range append([]string{o.dir}, o.further...) {
		if err := checkFolder(dir); err != nil {
			return nil, err
		}
	}
	l := a.Launch
	l.Dir, l.Folders, l.SessionID = o.dir, slices.Concat(l.Folders, o.further), string(o.id)
	if o.id != "" {
		a.keepChoices(ctx, &l)
	}
	s, err := a.Coder.Open(ctx, l)
	if fault.Is(err, fault.NoModel) {
		return nil, fault.New(fault.NoModel, "No model is set up. Run glassbox config in a terminal, then have the editor start Glassbox again.")
	} else if err != nil {
		return nil, err
	}
	servers, problems := serversOf(o.servers)
	if err := s.Lend(ctx, servers); err != nil {
		s.Leave(context.WithoutCancel(ctx))
		return nil, err
	}
	t := newThread(a, s, o.dir)
	t.warnings, t.models = slices.Concat(s.Warnings, problems), a.Models(ctx).Models

	a.mu.Lock()
	earlier := a.threads[t.id]
	a.threads[t.id] = t
	a.mu.Unlock()
	if earlier != nil {
		earlier.leave()
	}
	t.follow(o.replays)
	// An editor drops what it hears of a new session before it has the id.
	afterAnswer(request, func() { t.inOrder(t.offerCommands) })
	return t, nil
}

// keepChoices has a session go on with its own model and mode, since an editor loads one with no flags of its own.
// It asks no less than the settings say, unless it is open already.
func (a *agent) keepChoices(ctx context.Context, l *coder.Launch) {
	s, err := a.Coder.Engine.Open(ctx, l.Owner, l.SessionID)
	if err != nil {
		return // opening it says why
	}
	defer s.Release()
	var terms session.Terms
	var model string
	s.Read(func(v engine.View) {
		if v.Session.Kind == session.Coding {
			terms, model = v.Session.Workspace.Terms, v.Session.Active.Setup.SelectedModel
		}
	})
	if _, err := a.Coder.LookUp(ctx, model); err == nil {
		l.Model = model
	}
	asksMore := []session.PermissionMode{session.AskNothing, session.AskDangerous, session.AskAll}
	usual := cmp.Or(l.Permission, session.PermissionMode(a.Coder.Config.Agent.Permission))
	if _, err := a.thread(sdk.SessionId(l.SessionID)); err == nil {
		l.Permission, l.Plan, l.Reveal = terms.Permission, terms.Plan, terms.Reveal
	} else if l.Plan = l.Plan || terms.Plan; slices.Index(asksMore, terms.Permission) > slices.Index(asksMore, usual) {
		l.Permission = terms.Permission
	}
}

func (a *agent) thread(id sdk.SessionId) (*thread, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t := a.threads[id]; t != nil {
		return t, nil
	}
	return nil, fault.New(fault.NotFound, "The session %s is not open. Load it, or start a new one.", fault.Quote(string(id)))
}

func (a *agent) ListSessions(ctx context.Context, r sdk.ListSessionsRequest) (sdk.ListSessionsResponse, error) {
	list := sdk.ListSessionsResponse{Sessions: []sdk.SessionInfo{}}
	all, err := a.Coder.LastUsedFirst(ctx, a.Launch.Owner)
	if r.Cwd != nil {
		if err = checkFolder(*r.Cwd); err == nil {
			all, err = a.Coder.Sessions(ctx, a.Launch.Owner, *r.Cwd)
		}
	}
	for _, s := range all {
		if r.Cwd != nil { // the session may know it by an earlier name, or without its links
			s.Workspace = *r.Cwd
		}
		updated := time.UnixMilli(s.UpdatedAt).UTC().Format(time.RFC3339)
		list.Sessions = append(list.Sessions, sdk.SessionInfo{SessionId: sdk.SessionId(s.SessionID), Cwd: s.Workspace, Title: &s.Title, UpdatedAt: &updated})
	}
	return list, refusal(err)
}

func (a *agent) CloseSession(ctx context.Context, r sdk.CloseSessionRequest) (sdk.CloseSessionResponse, error) {
	_, done := a.begin(ctx)
	defer done()
	t, err := a.thread(r.SessionId)
	if err == nil {
		a.close(t)
	}
	return sdk.CloseSessionResponse{}, refusal(err)
}

// close stops the session's prompt and all that it left running.
func (a *agent) close(t *thread) {
	a.mu.Lock()
	open := a.threads[t.id] == t
	if open {
		delete(a.threads, t.id)
	}
	a.mu.Unlock()
	if open {
		t.end()
		t.turn.Lock()
		defer t.turn.Unlock()
		t.Rest()
		t.leave()
	}
}

// DeleteSession takes a session that is gone already for deleted.
func (a *agent) DeleteSession(request context.Context, r sdk.DeleteSessionRequest) (none sdk.DeleteSessionResponse, _ error) {
	ctx, done := a.begin(request)
	defer done()
	if t, err := a.thread(r.SessionId); err == nil {
		a.close(t)
	}
	s, err := a.Coder.Engine.Open(ctx, a.Launch.Owner, string(r.SessionId))
	if fault.Is(err, fault.NotFound) {
		return none, nil
	} else if err != nil {
		return none, refusal(err)
	}
	defer s.Release()
	var coding bool
	if s.Read(func(v engine.View) { coding = v.Session.Kind == session.Coding }); !coding {
		return none, refusal(fault.New(fault.BadRequest, "%s is no coding session. Delete it in the lab.", s.ID()))
	}
	return none, refusal(s.Delete(ctx))
}
