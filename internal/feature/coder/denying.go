package coder

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/tools/shell"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder/deny"
)

const denyRule = "deny rules"

// denying holds calls to the session's limit on tools, and to its rules about tools
// and commands. The rules about files are held by the workspace and the sandbox.
type denying struct {
	engine.NoHook
	agent *agent
}

// BeforeTool implements engine.Hook.
func (d denying) BeforeTool(v engine.View, call *session.Card) engine.Verdict {
	w, rules := v.Session.Workspace, d.agent.rules
	name, args := call.Metadata.ToolName, json.RawMessage(call.Content)
	if name == callTool {
		deferred := argsOf[deferredCall](call)
		if rule := rules.Tool(name, ""); rule == nil || rule.Asks {
			name, args = deferred.Name, deferred.args()
		}
	}
	if !mayCall(w.Bounds, name) {
		return engine.Verdict{Ruling: engine.Deny, Rule: denyRule, Reason: fmt.Sprintf("The person has limited this run's tools to %s.", strings.Join(w.Tools, ", "))}
	} else if len(w.Rules) == 0 {
		return engine.Verdict{}
	}
	rule, sure, command := rules.Tool(name, subjectOf(args)), true, ""
	switch name {
	case bash:
		request, _ := shell.Parse(args) // another rule refuses what cannot be read
		command = request.Command
	case gitTool:
		command, _ = d.agent.git.Preview(args) // likewise
	}
	if command != "" && (rule == nil || rule.Asks) {
		if named := rules.NamedBy(command, !unconfined(w.Terms)); named != nil {
			rule = named
		} else if found, certain := rules.Command(command); found != nil {
			rule, sure = found, certain
		}
	}
	switch {
	case rule == nil:
		return engine.Verdict{}
	case rule.Asks:
		return engine.Verdict{Ruling: engine.Ask, Rule: denyRule, Reason: fmt.Sprintf("The rule %s asks first.", rule), Detail: func() string { return cmp.Or(command, name+" "+indented(string(args))) }}
	case !sure:
		return engine.Verdict{Ruling: engine.Deny, Rule: denyRule, Reason: fmt.Sprintf(
			"Part of this command is worked out only as it runs, so it cannot be held against the rule %s. Write out the program and its first arguments.", rule)}
	}
	return engine.Verdict{Ruling: engine.Deny, Rule: denyRule, Reason: fmt.Sprintf("This is denied by the rule %s. %s.", rule, deny.Advice)}
}

// subjectOf gives the host, role or skill that a call names.
func subjectOf(args json.RawMessage) string {
	var named struct{ URL, Role, Name string }
	_ = json.Unmarshal(args, &named) // what is of another type names nothing
	if u, err := url.Parse(strings.TrimSpace(named.URL)); err == nil && u.Host != "" {
		return hostOf(u)
	}
	return cmp.Or(named.Role, named.Name)
}

func hostOf(u *url.URL) string { return strings.ToLower(strings.TrimSuffix(u.Hostname(), ".")) }

// mayFollow holds a redirect to the rules. One that asks is left for a call of its own, unless the person has just been asked under it.
func (ws *sharedWorkspace) mayFollow(asked, next *url.URL) error {
	switch rule := ws.rules.Tool(webFetch, hostOf(next)); {
	case rule == nil, rule.Asks && rule == ws.rules.Tool(webFetch, hostOf(asked)):
		return nil
	case rule.Asks:
		return fmt.Errorf("it redirects to %.500s, about which the rule %s asks first. Fetch that URL itself", next, rule)
	default:
		return fmt.Errorf("it redirects to %.300s, which is denied by the rule %s. %s", hostOf(next), rule, deny.Advice)
	}
}

// guessCheck gives no command that a rule keeps from the agent.
func (ws *sharedWorkspace) guessCheck(ctx context.Context) string {
	command := detectCheck(ctx, ws.project, hasProgram)
	if rule := ws.ruleOn(command); rule != nil && !rule.Asks {
		return ""
	}
	return command
}

func (ws *sharedWorkspace) ruleOn(command string) *deny.Rule {
	rule, _ := ws.rules.Command(command)
	return cmp.Or(rule, ws.rules.Tool(bash, ""))
}

// unenforced says what the rules about files lack, or cost, in a sandbox.
func unenforced(rules *deny.Rules, box sandbox.Kind) []string {
	switch {
	case !rules.HidesFiles() && !rules.FreezesFiles():
	case box == sandbox.None:
		return []string{"With no sandbox, only the file tools are sure to keep the deny rules about files. A command is refused if it names a file that may not be read, but can still find it."}
	case box == sandbox.Landlock:
		return []string{"To guard the files that deny rules name, Landlock cannot let commands make or remove files directly in the folders above them. Install bubblewrap to lift that."}
	}
	return nil
}
