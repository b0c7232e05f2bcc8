package coder

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/core/wire"
)

var (
	// A role's file lists its tools on the first line. The rest is its brief.
	//go:embed roles
	roleFiles embed.FS
	//go:embed text/subagent.txt
	subagentText string
)

// subagentCalls limits the model calls of one sub-agent.
const subagentCalls = 50

type role struct {
	tools []string
	brief string
}

func roleOf(name string) role {
	text, _ := roleFiles.ReadFile("roles/" + name + ".txt") // a role that is gone has no tools
	tools, brief, _ := strings.Cut(string(text), "\n")
	return role{strings.Fields(tools), strings.TrimSpace(brief)}
}

type spawnArgs struct {
	Role string `json:"role"`
	Task string `json:"task"`
}

func (a *agent) spawn(ctx context.Context, args spawnArgs, call tool.Call) (string, error) {
	if strings.TrimSpace(args.Task) == "" {
		return "", fault.New(fault.BadRequest, "The task is empty. Say all that the sub-agent needs to know.")
	}
	if err := a.subagents.await(ctx, call, a.subagents.slots, nil); err != nil {
		return "", err
	}
	s, err := a.recruit(ctx, args)
	if err != nil {
		<-a.subagents.slots
		return "", err
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	m := &subagent{id: s.ID(), role: args.Role, session: s, stop: stop, done: make(chan struct{})}
	a.subagents.mu.Lock()
	a.subagents.started = append(a.subagents.started, m)
	a.subagents.mu.Unlock()
	a.subagents.work.Go(func() { a.supervise(life, m, args.Task) })
	call.Facts.SessionID = s.ID()
	return fmt.Sprintf("Started %s with the id %s. check_agent gives its report.", args.Role, m.id), nil
}

// recruit makes a sub-agent's session, which holds nothing of the parent's conversation.
func (a *agent) recruit(ctx context.Context, args spawnArgs) (*engine.Session, error) {
	r := roleOf(args.Role)
	opening := engine.Opening{Title: strings.ReplaceAll(args.Role, "_", " "), Created: session.Created{Kind: session.Coding}}
	a.session.Read(func(v engine.View) {
		opening.Owner, opening.Workspace = v.Session.Owner, new(*v.Session.Workspace)
		opening.Setup.SelectedModel = cmp.Or(a.Config.Agent.SubagentModel, v.Session.Active.Setup.SelectedModel)
	})
	w := opening.Workspace
	w.ParentID, w.Role, w.MaxCalls = a.session.ID(), args.Role, min(cmp.Or(w.MaxCalls, subagentCalls), subagentCalls)
	opening.Setup.Instructions = strings.TrimSpace(subagentText) + "\n\n" + r.brief
	opening.Setup.EnabledTools, opening.Setup.ThroughTools = a.offered(w.Bounds, r.tools), true
	w.Schema = ""

	box, err := a.sandbox(w.Terms)
	if err != nil {
		return nil, err
	}
	info, err := box.Ready(ctx)
	if err == nil {
		err = box.Sync(ctx)
	}
	if err != nil {
		return nil, err
	}
	opening.First.Reminders = []engine.Reminder{{Author: factsAuthor, Text: a.placeText() + "\n" + termsText(w.Terms, info)}}
	opening.First.Reminders = append(opening.First.Reminders, boundsNotices(session.Bounds{}, w.Bounds)...)
	return a.Engine.CreateOpen(ctx, opening)
}

func (a *agent) supervise(ctx context.Context, m *subagent, task string) {
	defer m.session.Release()
	defer m.stop()
	asked := map[string]bool{}
	m.ending = Drive(ctx, m.session, task, func(message wire.Message) {
		update, _ := message.(wire.StateUpdated)
		for _, q := range update.Partial.Questions {
			if asked[q.CardID+q.Reason] { // a command asks once for each host
				continue
			}
			asked[q.CardID+q.Reason] = true
			a.subagents.work.Go(func() {
				select {
				case a.subagents.questions <- relayed{m, q}:
				case <-ctx.Done():
				}
			})
		}
	})
	a.Coder.mu.Lock()
	child := a.agents[m.id]
	a.Coder.mu.Unlock()
	if child != nil {
		child.stopJobs()
		m.session.Read(func(v engine.View) { _ = child.budget.settle(v) }) // the next step of the parent meets the same database
	}
	<-a.subagents.slots
	close(m.done)
}

type checkAgentArgs struct {
	ID   string `json:"id"`
	Wait *bool  `json:"wait"`
}

func (a *agent) checkOnSubagent(ctx context.Context, args checkAgentArgs, call tool.Call) (string, error) {
	started := a.subagents.all()
	i := slices.IndexFunc(started, func(m *subagent) bool { return m.id == args.ID })
	if i < 0 {
		return "", fault.New(fault.NotFound, "No sub-agent has the id %q. Those not yet heard: %s.", args.ID, cmp.Or(strings.Join(a.subagents.unheard(), ", "), "none"))
	}
	m := started[i]
	call.Facts.SessionID = m.id
	if args.Wait == nil || *args.Wait {
		if err := a.subagents.await(ctx, call, nil, m.done); err != nil {
			return "", err
		}
	}
	select {
	case <-m.done:
	default:
		var calls int
		m.session.Read(func(v engine.View) { calls = v.Session.Totals.ToolCalls })
		return fmt.Sprintf("It is still working, after %d tool calls.", calls), nil
	}
	a.subagents.mu.Lock()
	first := !m.heard
	m.heard = true
	a.subagents.mu.Unlock()
	if first {
		m.session.Read(func(v engine.View) {
			for _, c := range v.Session.Lookup(v.Session.Active.CardIDs) {
				call.Facts.Changed = append(call.Facts.Changed, c.Did().Changed...)
				call.Facts.Denials = append(call.Facts.Denials, c.Did().Denials...)
				call.Facts.Autorun = append(call.Facts.Autorun, c.Did().Autorun...)
				call.Facts.MayHaveChanged = call.Facts.MayHaveChanged || c.Did().MayHaveChanged
				call.Facts.Checkpoints = append(call.Facts.Checkpoints, c.Did().Checkpoints...)
			}
		})
		slices.Sort(call.Facts.Changed)
		call.Facts.Changed = slices.Compact(call.Facts.Changed)
		a.see(call.Facts, call.Facts.Changed)
	}
	if m.ending.Code != "" {
		return "", fault.New(m.ending.Code, "The sub-agent did not finish. %s", strings.TrimSpace(m.ending.Message+"\n"+m.ending.Answer))
	}
	if len(m.ending.Answer) > tool.MaxText {
		return clip.Head(m.ending.Answer, tool.MaxText) + "\n[The report is cut here. Ask for a shorter one.]", nil
	}
	return m.ending.Answer, nil
}
