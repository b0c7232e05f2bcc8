package coder

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"glassbox/internal/agent/harness"
	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/tools/shell"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

func unconfined(t session.Terms) bool { return sandbox.Kind(t.Sandbox) == sandbox.None }

// describe says what a call would do, for the rules of permission and plan mode.
func (a *agent) describe(t session.Terms, call *session.Card) harness.Action {
	switch name := call.Metadata.ToolName; name {
	case writeFile, editFile:
		return harness.Action{Risk: harness.Confined, Why: "It changes a file.", Grant: "all edits", Detail: func() string {
			diff, err := a.files.Preview(secret.With(context.Background(), a.secrets.Masker(t.Reveal)), name, json.RawMessage(call.Content))
			if err != nil {
				return "As the file stands, this would fail: " + err.Error() + "\n" + indented(call.Content)
			}
			return diff
		}}
	case bash:
		request, _ := shell.Parse(json.RawMessage(call.Content)) // another rule refuses what cannot be read
		return a.describeCommand(t, request)
	case callTool:
		return a.describeDeferred(t, argsOf[deferredCall](call))
	case spawnAgent:
		// Its own calls are judged by the same terms, so in plan mode it can only read.
		if args := argsOf[spawnArgs](call); !t.Plan {
			return harness.Action{Risk: harness.Confined, Why: "It starts a sub-agent.", Grant: "sub-agents", Detail: func() string { return args.Role + ": " + args.Task }}
		}
	}
	return harness.Action{}
}

// describeCommand offers a prefix only for a command that is not dangerous in itself, so no prefix covers one that is.
func (a *agent) describeCommand(t session.Terms, c shell.Request) harness.Action {
	action := harness.Action{Risk: harness.Confined, Grant: "command: " + c.Command, Detail: func() string { return c.Command }}
	var why []string
	if action.ReadOnly = t.Plan && canOnlyRead(t) && !c.Network; action.ReadOnly {
		action.Grant = "read-only " + action.Grant // or allowing it now would allow it once it can do harm
	} else if danger := shell.Judge(c.Command); danger != "" {
		action.Risk, why = harness.Dangerous, append(why, danger)
	} else if how := a.rewritesHistory(t, c.Command); how != "" {
		action.Risk, why = harness.Dangerous, append(why, "The command can discard commits or staged work ("+how+"), which undo does not restore.")
	} else if loss := a.unrestorable(t, c.Command); loss != "" {
		action.Risk, why = harness.Dangerous, append(why, loss+", so what the command may delete or overwrite could not be restored.")
	} else if prefix := shell.Prefix(c.Command); prefix != "" {
		action.Wider = "commands: " + prefix + " …"
	}
	switch {
	case unconfined(t):
		action.Risk, action.Grant, why = harness.Dangerous, "unconfined "+action.Grant, append(why, "It runs with no sandbox.")
		if action.Wider != "" {
			action.Wider = "unconfined " + action.Wider
		}
	case len(why) == 0:
		why = []string{"It runs a command."}
	}
	action.Why = strings.Join(why, " ")
	return action
}

// rewritesHistory names what a command would discard of git's, where the sandbox lets it write there.
func (a *agent) rewritesHistory(t session.Terms, command string) string {
	how := shell.RewritesHistory(command)
	if how == "" || unconfined(t) {
		return how
	}
	box, err := a.sandbox(t)
	if err != nil || isRemote(t) {
		return ""
	}
	if info, err := box.Ready(context.Background()); err != nil || info.Name != sandbox.Landlock {
		return ""
	}
	return how
}

// unrestorable names what a command would destroy for good, where that could lead to a question.
func (a *agent) unrestorable(t session.Terms, command string) string {
	if t.Permission == session.AskNothing || t.Plan || isRemote(t) {
		return ""
	}
	targets := shell.TargetsOf(command)
	if len(targets.Destroyed) == 0 && !targets.Unknown {
		return ""
	}
	return a.checkpoints.Unrestorable(context.Background(), a.locate(targets.Destroyed), targets.Unknown)
}

func (a *agent) describeDeferred(t session.Terms, call deferredCall) harness.Action {
	action := harness.Action{Risk: harness.Dangerous, Grant: "tool: " + call.Name, Detail: func() string { return call.Name + " " + indented(string(call.args())) }}
	switch {
	case call.Name == webFetch:
		var args struct {
			URL string `json:"url"`
		}
		action.Grant, action.Why = "", "It fetches a page from the network."
		if json.Unmarshal(call.args(), &args) == nil {
			if u, err := url.Parse(strings.TrimSpace(args.URL)); err == nil && u.Host != "" {
				action.Grant = "pages of " + u.Host
			}
		}
		if !t.AllowNetwork {
			action.Risk = harness.Networked
		}
	case slices.Contains(harmless, call.Name):
		return harness.Action{}
	case call.Name == gitTool:
		if command, err := a.git.Preview(tool.PlainMeaning(a.git.Def(), call.args())); err == nil {
			action.Detail = func() string { return command }
		}
		action.Why = "It runs git outside the sandbox."
	default:
		action.Why = "It calls a tool of an MCP server, outside the sandbox."
	}
	return action
}

func indented(text string) string {
	var out bytes.Buffer
	if json.Indent(&out, []byte(text), "", "  ") != nil {
		return text
	}
	return out.String()
}

// polls reports a call whose answer changes by itself.
func polls(call *session.Card) bool {
	name := call.Metadata.ToolName
	return name == checkAgent || name == callTool && argsOf[deferredCall](call).Name == readJob
}
