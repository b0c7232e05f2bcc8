package coder

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

//go:embed describe
var descriptions embed.FS

const (
	bash        = "bash"
	writeFile   = "write_file"
	editFile    = "edit_file"
	askUser     = "ask_user_question"
	spawnAgent  = "spawn_agent"
	checkAgent  = "check_agent"
	searchTools = "search_tools"
	callTool    = "call_tool"
)

// toolNames never change in a session, since any change would lose the whole cache.
var toolNames = []string{askUser, bash, callTool, checkAgent, editFile, "grep_search", "list_dir", "load_skill", "read_file", searchTools, spawnAgent, writeFile}

// own is a tool that needs the agent.
type own struct {
	def session.ToolDef
	run func(context.Context, tool.Call) (string, error)
}

func (t own) Def() session.ToolDef { return t.def }

func (t own) Run(ctx context.Context, call tool.Call) (string, error) { return t.run(ctx, call) }

func ownTool[Args any](name string, run func(context.Context, Args, tool.Call) (string, error)) own {
	description, err := descriptions.ReadFile("describe/" + name + ".json")
	if err != nil {
		panic(err)
	}
	def := tool.Describe(name, description)
	return own{def, func(ctx context.Context, call tool.Call) (string, error) {
		args, err := tool.Parse[Args](def, call.Args)
		if err != nil {
			return "", err
		}
		return run(ctx, args, call)
	}}
}

// tools are all of them, or a sub-agent's few.
func (a *agent) tools(roleName string) tool.Registry {
	all := append(a.files.Tools(), a.skills.Tool(), a.bashTool(),
		ownTool(askUser, askQuestion), ownTool(spawnAgent, a.spawn), ownTool(checkAgent, a.checkOnSubagent),
		ownTool(searchTools, a.search), ownTool(callTool, a.callDeferred))
	if roleName != "" {
		all = slices.DeleteFunc(all, func(t tool.Tool) bool { return !slices.Contains(roleOf(roleName).tools, t.Def().Name) })
	}
	for i, t := range all {
		switch t.Def().Name {
		case bash, writeFile, editFile, callTool:
			all[i] = writing{t, a}
		case "read_file":
			all[i] = reading{t, a}
		}
	}
	return tool.NewRegistry(all...)
}

// argumentCheck runs before anyone is asked for permission, so that nobody approves a call that cannot run.
func (a *agent) argumentCheck(tools tool.Registry) func(*session.Card) error {
	return func(call *session.Card) error {
		t := tools.Find(call.Metadata.ToolName)
		if t == nil {
			return nil // the person defined it, and answers it
		}
		if err := cmp.Or(tool.Check(t.Def(), json.RawMessage(call.Content)), checkPlaceholders(call)); err != nil || t.Def().Name != callTool {
			return err
		}
		return a.checkDeferred(argsOf[deferredCall](call))
	}
}

// argsOf reads what it can. A rule may be shown arguments that another has refused.
func argsOf[Args any](call *session.Card) (args Args) {
	_ = json.Unmarshal([]byte(call.Content), &args)
	return args
}

type question struct {
	Question string   `json:"question"`
	Options  []string `json:"options"`
}

func askQuestion(_ context.Context, q question, call tool.Call) (string, error) {
	if strings.TrimSpace(q.Question) == "" {
		return "", errors.New("the question is empty")
	}
	reply, err := call.Ask(session.Question{Kind: session.AskResult, Reason: q.Question, Choices: q.Options})
	if err != nil {
		return "", err
	}
	return *reply.Result, nil
}
