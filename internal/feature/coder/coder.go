// Package coder is the coding agent: the engine in a loop, with a workspace,
// tools and the harness's rules. It makes coding sessions, and gives each its runtime.
package coder

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"glassbox/internal/agent/harness"
	"glassbox/internal/agent/sandbox"
	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// Coder serves the coding sessions of one engine, which must have its Feature.
type Coder struct {
	Config *config.Config
	Engine *engine.Engine
	// Enabled is set before any session is opened. Without it, coding sessions can only be read.
	Enabled bool
	// Environ is the environment from which commands get a harmless part, and remote sandboxes their addresses.
	Environ []string
	// Attended says that a person could answer a question. Otherwise none waits.
	Attended bool

	// mu guards both maps and each workspace's users. Nothing else is locked while it is held.
	mu         sync.Mutex
	workspaces map[string]*sharedWorkspace
	agents     map[string]*agent
	// lentSecrets holds those of editors' MCP servers, by name.
	lentSecrets sync.Map
}

// Launch is what the person asks of a new or resumed session. What is empty
// comes from the settings, and never from the session's earlier terms.
type Launch struct {
	Owner, Dir string
	// SessionID names a session to resume. With Latest, it is the folder's last.
	SessionID string
	Latest    bool

	Model        string
	Permission   session.PermissionMode
	Sandbox      string
	AllowNetwork bool
	// Hosts are allowed beside those of the settings.
	Hosts []string
	Plan  bool
	// Reveal is as in session.Terms.
	Reveal string
	// Verify is remembered for the project once it has passed.
	Verify    string
	NoVerify  bool
	MaxCalls  int
	BudgetUSD float64

	// Instructions follow Glassbox's own. A resumed session keeps its earlier ones unless there are new.
	Instructions string
	// Tools, unless empty, names the only ones to be used, and Denied holds rules. Both are written as in .claude/settings.json.
	Tools, Denied []string
	// Folders are further ones to work in. A resumed session keeps those that it had.
	Folders []string
	// Schema is a JSON schema for the final answer.
	Schema json.RawMessage
}

// Opened is a session that is ready for a task. The caller releases it.
type Opened struct {
	*engine.Session
	Model   model.Info
	Sandbox sandbox.Info
	Terms   session.Terms
	Resumed bool
	// Paused says why a resumed session had stopped short, if it had.
	Paused string
	// Warnings are for the person, to be shown once.
	Warnings []string
}

// Open starts or resumes a session. It leaves nothing behind when there is no model or no sandbox.
func (c *Coder) Open(ctx context.Context, l Launch) (o *Opened, err error) {
	bounds, passed, err := c.bounds(ctx, l)
	if err != nil {
		return nil, err
	}
	ws, err := c.acquireWorkspace(l.Dir, bounds)
	if err != nil {
		return nil, err
	}
	defer c.releaseWorkspace(ws)
	passed = append(passed, offerSources(ws.unguarded.offers(c.Environ))...)
	o = &Opened{Warnings: slices.Concat(warningsOf(passed), ws.warnings(), ws.unknownSecrets(l.Reveal))}
	if o.Terms, err = c.terms(ctx, ws, l); err != nil {
		return nil, err
	}
	if isRemote(o.Terms) && len(bounds.Folders) > 0 {
		return nil, fault.New(fault.BadRequest, "A remote sandbox gets only the workspace, so no folder can be added. Start in a folder that holds both.")
	}
	box, err := ws.sandbox(o.Terms) // it is tried out while the model and the workspace are looked at
	if err != nil {
		return nil, err
	}
	earlier, err := c.earlier(ctx, ws, l, o)
	if err != nil {
		return nil, err
	}
	defer func(s *engine.Session) {
		if err != nil && s != nil {
			s.Release()
		}
	}(o.Session)

	name := cmp.Or(l.Model, c.Config.Model, earlier.SelectedModel)
	if name == "" {
		name = c.Engine.Models.Default(ctx)
	}
	if o.Model, err = c.LookUp(ctx, name); err != nil {
		return nil, err
	}
	var found survey
	if !o.Resumed {
		ctx = secret.With(ctx, ws.secrets.Masker(l.Reveal))
		found = surveyOf(ctx, ws)
	}
	if o.Sandbox, err = box.Ready(ctx); err != nil {
		return nil, err
	}
	o.Warnings = slices.Concat(o.Warnings, o.Sandbox.Warnings, unenforced(ws.rules, o.Sandbox.Name), networkWarnings(o.Terms))
	c.rememberPath(ws.dir())
	if o.Resumed {
		if err = c.move(ctx, ws, l, o); err != nil {
			return nil, err
		}
		return o, c.resume(ctx, ws, l, o, bounds, earlier)
	}
	return o, c.start(ctx, ws, l, o, bounds, found)
}

// LookUp describes a model, and refuses one that the agent cannot use.
func (c *Coder) LookUp(ctx context.Context, name string) (model.Info, error) {
	if name == "" {
		return model.Info{}, fault.New(fault.NoModel, "No model is set up. Run glassbox config, or set a provider's key, such as ANTHROPIC_API_KEY.")
	}
	if err := c.Engine.Models.Check(name); err != nil {
		return model.Info{}, err
	}
	m, err := c.Engine.Models.Resolve(ctx, name)
	if err != nil {
		return model.Info{}, err
	}
	if m.Info().NoTools {
		return model.Info{}, fault.New(fault.BadRequest, "%s cannot call tools, so it cannot read or change code. Choose another: glassbox models lists them.", name)
	}
	info := m.Info()
	info.Name = name
	return info, nil
}

func (c *Coder) terms(ctx context.Context, ws *sharedWorkspace, l Launch) (session.Terms, error) {
	project, err := c.Config.Project(ws.dir())
	t := session.Terms{
		Permission: cmp.Or(l.Permission, session.PermissionMode(c.Config.Agent.Permission)), Sandbox: cmp.Or(l.Sandbox, c.Config.Agent.Sandbox),
		AllowNetwork: l.AllowNetwork, Plan: l.Plan, Reveal: l.Reveal, Check: cmp.Or(l.Verify, project.Verify), NoCheck: l.NoVerify,
		MaxCalls: cmp.Or(l.MaxCalls, c.Config.Agent.MaxSteps), MaxUSD: c.Config.Agent.MaxUSD,
	}
	if err == nil {
		t.Hosts, err = c.allowedHosts(l)
	}
	if t.Check == "" {
		t.Check, t.CheckDetected = ws.guessCheck(ctx), true
	}
	return t, err
}

// earlier opens the session to resume, if there is one, and gives its setup.
func (c *Coder) earlier(ctx context.Context, ws *sharedWorkspace, l Launch, o *Opened) (setup session.Setup, err error) {
	id := l.SessionID
	if l.Latest {
		sessions, err := c.Sessions(ctx, l.Owner, ws.dir())
		if len(sessions) > 0 {
			id = sessions[0].SessionID
		} else if err == nil {
			id, err = c.lastMoved(ctx, l.Owner, ws)
		}
		if err != nil {
			return setup, err
		}
	}
	if id == "" {
		return setup, nil
	}
	s, err := c.Engine.Open(ctx, l.Owner, id)
	if fault.Is(err, fault.NotFound) {
		return setup, fault.New(fault.NotFound, "There is no session %q. glassbox sessions lists them.", id)
	} else if err != nil {
		return setup, err
	}
	s.Read(func(v engine.View) {
		switch w := v.Session.Workspace; {
		case v.Session.Kind != session.Coding:
			err = fault.New(fault.BadRequest, "%s is a lab session, with no workspace. Open it with glassbox serve.", id)
		case w.ParentID != "":
			err = fault.New(fault.BadRequest, "%s is a sub-agent's session. Resume its parent, %s.", id, w.ParentID)
		case w.Dir != ws.dir():
			err = c.mayMove(v, ws)
		}
		setup = v.Session.Active.Setup
	})
	if err != nil {
		s.Release()
		return setup, err
	}
	o.Session, o.Resumed = s, true
	return setup, nil
}

// Sessions lists a folder's own coding sessions, also those from before it was renamed or moved, the last used first.
func (c *Coder) Sessions(ctx context.Context, owner, dir string) ([]wire.SessionSummary, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	paths := append(slices.DeleteFunc(c.knownPaths(dir), func(old string) bool { return !vacated(old, dir) }), dir)
	all, err := c.LastUsedFirst(ctx, owner)
	return slices.DeleteFunc(all, func(s wire.SessionSummary) bool { return !slices.Contains(paths, s.Workspace) }), err
}

// LastUsedFirst lists the coding sessions that have been used, and are no sub-agent's.
func (c *Coder) LastUsedFirst(ctx context.Context, owner string) ([]wire.SessionSummary, error) {
	all, err := c.Engine.List(ctx, owner, "")
	all = slices.DeleteFunc(all, func(s wire.SessionSummary) bool {
		return s.Kind != session.Coding || s.ParentID != "" || s.Unused()
	})
	slices.SortStableFunc(all, func(a, b wire.SessionSummary) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	return all, err
}

func (c *Coder) start(ctx context.Context, ws *sharedWorkspace, l Launch, o *Opened, bounds session.Bounds, found survey) (err error) {
	opening := engine.Opening{Created: session.Created{
		Owner: l.Owner, Kind: session.Coding, Workspace: &session.Workspace{Dir: ws.dir(), Terms: o.Terms, Bounds: bounds}, Budget: c.Engine.Budget,
	}}
	opening.Budget.USD = cmp.Or(l.BudgetUSD, opening.Budget.USD)
	opening.Setup.Instructions = instructions(l.Instructions)
	opening.Setup.Settings = session.Settings{SelectedModel: o.Model.Name, EnabledTools: ws.offered(bounds, toolNames), ThroughTools: true}
	if c.Config.Agent.Effort == "staged" {
		if why := harness.WhyNotStaged(o.Model); why != "" {
			o.Warnings = append(o.Warnings, fmt.Sprintf("Effort stays fixed for %s, because %s.", o.Model.Name, why))
		} else {
			opening.Setup.Tuning.Effort = harness.HighEffort
		}
	}
	o.Warnings = append(o.Warnings, warningsOf(found.passed)...)
	opening.First.Reminders = append(slices.Clip(found.notes), sessionFacts(ws, found, o.Terms, o.Sandbox))
	opening.First.Reminders = append(opening.First.Reminders, boundsNotices(session.Bounds{}, bounds)...)
	if o.Terms.Plan {
		opening.First.Reminders = append(opening.First.Reminders, harness.PlanNotice(o.Terms))
	}
	o.Session, err = c.Engine.CreateOpen(ctx, opening)
	return err
}

func (c *Coder) resume(ctx context.Context, ws *sharedWorkspace, l Launch, o *Opened, today session.Bounds, earlier session.Setup) error {
	if earlier.SelectedModel != o.Model.Name {
		o.Warnings = append(o.Warnings, fmt.Sprintf("This session used %s, and now goes on with a different model, %s. Its cache starts cold.", earlier.SelectedModel, o.Model.Name))
	}
	return o.Record(ctx, engine.When{}, func(v engine.View) (e engine.Effect, _ error) {
		if len(v.Session.Active.Steps) > 0 && v.Session.Running == nil && !isTyped(v.Session.Active.LastStep()) {
			o.Paused = EndingOf(v.Session).Message
		}
		settings := v.Session.Active.Setup.Settings
		had := v.Session.Workspace.Bounds
		bounds, warnings := resumed(had, today)
		if o.Warnings = append(o.Warnings, warnings...); !reflect.DeepEqual(had, bounds) {
			e.Events, e.Reminders = append(e.Events, &BoundsChanged{Bounds: bounds}), boundsNotices(had, bounds)
			settings.EnabledTools = ws.offered(bounds, toolNames)
		}
		if text := instructions(l.Instructions); l.Instructions != "" && text != earlier.Instructions {
			e.Events = append(e.Events, &session.InstructionsChanged{Instructions: text})
		}
		if settings.SelectedModel != o.Model.Name || !settings.ThroughTools || !slices.Equal(settings.EnabledTools, earlier.EnabledTools) {
			settings.SelectedModel, settings.ThroughTools = o.Model.Name, true
			e.Events = append(e.Events, &session.SettingsChanged{Settings: settings})
		}
		if budget := v.Session.Budget; l.BudgetUSD > 0 {
			budget.USD = l.BudgetUSD
			e.Events = append(e.Events, &session.BudgetChanged{Budget: budget})
		}
		before := v.Session.Workspace.Terms
		if before.CheckDetected && o.Terms.CheckDetected && before.Check != "" {
			o.Terms.Check = before.Check // or the agent could be rid of a check by deleting what suggested it
		}
		if l.Verify == "" && !before.CheckDetected && before.Check != "" && harness.Unverified(v) {
			o.Terms.Check, o.Terms.CheckDetected = before.Check, false // it may never have passed, and so not be remembered
		}
		if before != o.Terms {
			e.Events = append(e.Events, &TermsChanged{Terms: o.Terms})
		}
		if before.Plan != o.Terms.Plan {
			e.Reminders = append(e.Reminders, harness.PlanNotice(o.Terms))
		}
		if was := termsText(before, o.Sandbox); was != termsText(o.Terms, o.Sandbox) || before.Sandbox != o.Terms.Sandbox {
			e.Reminders = append(e.Reminders, engine.Reminder{Author: factsAuthor, Text: "This has changed:\n" + termsText(o.Terms, o.Sandbox)})
		}
		return e, nil
	})
}
