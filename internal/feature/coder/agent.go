package coder

import (
	"context"
	"slices"
	"time"

	"glassbox/internal/agent/harness"
	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// agent is a coding session in memory. Tools run on it outside the session's
// lock and rules inside, so a rule must not call what reads the session.
type agent struct {
	*Coder
	*sharedWorkspace
	session *engine.Session
	// parent is nil but for a sub-agent that this process started.
	parent     *agent
	isSubagent bool
	shells     shells
	subagents  subagents
	watch      watch
	budget     sharedBudget
	baselines  baselines
	portNews   portNews
	lent       lentServers
}

func (c *Coder) runtime(s *engine.Session, state *session.Session) engine.Runtime {
	if !c.Enabled {
		return engine.Stuck(fault.New(fault.Forbidden, "This Glassbox does not run coding sessions. Go on with it in a terminal, in its own folder."))
	}
	w := state.Workspace
	ws, err := c.acquireWorkspace(w.Dir, w.Bounds)
	if err != nil {
		return engine.Stuck(err)
	}
	a := &agent{Coder: c, sharedWorkspace: ws, session: s, isSubagent: w.ParentID != "", baselines: baselines{}}
	a.subagents.init()
	c.mu.Lock()
	if c.agents == nil {
		c.agents = map[string]*agent{}
	}
	c.agents[s.ID()], a.parent = a, c.agents[w.ParentID]
	c.mu.Unlock()

	masker := func(s *session.Session) *secret.Masker { return ws.secrets.Masker(s.Workspace.Reveal) }
	runtime := engine.Runtime{Tools: a.tools(w.Role), Masker: masker, AnswerTimeout: c.Config.Agent.AnswerTimeout, Remember: a.remember, Close: a.close}
	if !c.Attended {
		runtime.AnswerTimeout = -1
	}
	runtime.Hooks = []engine.Hook{
		harness.Budget{}, harness.CallLimit{}, harness.BadCalls{Check: a.argumentCheck(runtime.Tools)},
		harness.PlanMode{Describe: a.describe}, harness.Loops{Polls: polls}, harness.Permission{Describe: a.describe, Granted: a.granted},
		denying{agent: a}, harness.Compaction{Pinned: pinned}, harness.Resume{Stamp: ws.stamp, Since: time.Now().UnixMilli()},
	}
	runtime.Hooks = append(runtime.Hooks, &a.portNews)
	if a.isSubagent {
		a.budget.parent, runtime.Hooks[0] = a.parent, &a.budget
		return runtime
	}
	runtime.Hooks = append(runtime.Hooks, nestedNotes{ws: ws}, serverNews{agent: a}, harness.Schema{}, harness.Subagents{Unheard: a.subagents.unheard}, betweenTurns{agent: a},
		checking{harness.Verification{Find: a.findCheck, Run: a.runCheck, Before: a.checkBefore, Late: a.lateChanges}, a})
	if c.Config.Agent.Effort == "staged" {
		runtime.Hooks = append(runtime.Hooks, harness.Effort{})
	}
	runtime.Own = a
	return runtime
}

func (a *agent) close() {
	a.portNews.closed.Store(true)
	a.subagents.stopAndWait()
	a.stopJobs()
	a.lend(nil)
	a.Coder.mu.Lock()
	if a.agents[a.session.ID()] == a {
		delete(a.agents, a.session.ID())
	}
	a.Coder.mu.Unlock()
	a.releaseWorkspace(a.sharedWorkspace)
}

// terms are the present ones: another process may have resumed the session on others.
func (a *agent) terms() (t session.Terms) {
	a.session.Read(func(v engine.View) { t = v.Session.Workspace.Terms })
	return t
}

func (a *agent) granted(grant string) (yes bool) {
	if a.parent != nil {
		a.parent.session.Read(func(v engine.View) { yes = slices.Contains(v.Session.Grants, grant) })
	}
	project, _ := a.Config.Project(a.dir()) // a record that cannot be read allows nothing
	return yes || slices.Contains(project.Allow, grant)
}

func (a *agent) remember(grant string) error {
	return a.Config.ChangeProject(a.dir(), func(p *config.Project) {
		if !slices.Contains(p.Allow, grant) {
			p.Allow = append(p.Allow, grant)
		}
	})
}

// rememberCheck keeps a check that the person named, now that passing has shown it to be no typo.
func (a *agent) rememberCheck() {
	t := a.terms()
	if project, _ := a.Config.Project(a.dir()); t.CheckDetected || t.Check == project.Verify {
		return
	}
	if err := a.Config.ChangeProject(a.dir(), func(p *config.Project) { p.Verify = t.Check }); err != nil {
		a.Engine.Log.Warn("the check could not be remembered", "error", err)
	}
}

// findCheck looks again when the project began with no check, since the agent may have given it one.
// A command that only the project's files suggested runs unasked just where the agent's own would.
func (a *agent) findCheck(t session.Terms) (command string, unasked bool) {
	if command = t.Check; command == "" {
		command = a.guessCheck(context.Background())
	}
	asks := t.Permission == session.AskAll || t.Permission == session.AskDangerous && unconfined(t) || a.ruleOn(command) != nil
	return command, !t.CheckDetected || !asks
}
