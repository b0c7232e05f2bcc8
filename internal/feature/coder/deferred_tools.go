package coder

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"glassbox/internal/agent/tools/mcp"
	"glassbox/internal/agent/tools/shell"
	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

const (
	readJob  = "read_job"
	webFetch = "web_fetch"
	gitTool  = "git"
	// mostFound is how many schemas one search gives.
	mostFound = 5
)

// harmless are the deferred tools that change no file and reach nothing outside.
var harmless = []string{"outline", readJob, "stop_job", "read_output", mcp.ReadResult}

// deferredCall is the arguments of call_tool.
type deferredCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

func (c deferredCall) args() json.RawMessage {
	if len(c.Arguments) == 0 || string(c.Arguments) == "null" {
		return json.RawMessage("{}")
	}
	return c.Arguments
}

func (c deferredCall) onlyReads() bool {
	return c.Name == webFetch || slices.Contains(harmless, c.Name)
}

// ownDeferred are the deferred tools that need no server. A sub-agent has only the harmless ones.
func (a *agent) ownDeferred() tool.Registry {
	all := []tool.Tool{a.files.Outline()}
	for i := range shell.New(nil, shell.Options{}).Extras() {
		all = append(all, a.inShell(func(sh *shell.Shell) tool.Tool { return sh.Extras()[i] }))
	}
	if !a.isSubagent {
		all = append(append(all, a.git, a.web), a.allServers().Extras()...)
	}
	return tool.NewRegistry(all...)
}

func noSuchTool(name string) error {
	if slices.Contains(toolNames, name) {
		return fault.New(fault.NotFound, "Call %s directly, not through call_tool.", name)
	}
	return fault.New(fault.NotFound, "There is no tool %q. search_tools finds those that there are.", name)
}

// checkDeferred checks what can be checked without asking a server.
func (a *agent) checkDeferred(call deferredCall) error {
	t, served := a.ownDeferred().Find(call.Name), false
	if t == nil && !a.isSubagent {
		t, served = a.allServers().Known(call.Name)
	}
	switch {
	case t == nil && served:
		return nil
	case t == nil:
		return noSuchTool(call.Name)
	case call.Name == gitTool:
		_, err := a.git.Preview(tool.PlainMeaning(t.Def(), call.args()))
		return err
	}
	return tool.Check(t.Def(), tool.PlainMeaning(t.Def(), call.args()))
}

func (a *agent) callDeferred(ctx context.Context, deferred deferredCall, call tool.Call) (_ string, err error) {
	t := a.ownDeferred().Find(deferred.Name)
	if t == nil && a.isSubagent {
		return "", noSuchTool(deferred.Name)
	} else if t == nil {
		if t, err = a.allServers().Find(ctx, deferred.Name); err != nil {
			return "", err
		}
	}
	call.Args = tool.PlainMeaning(t.Def(), deferred.args())
	return t.Run(ctx, call)
}

type searchArgs struct {
	Query string `json:"query"`
}

func (a *agent) search(ctx context.Context, q searchArgs, _ tool.Call) (string, error) {
	all := a.ownDeferred()
	var problems []string
	if !a.isSubagent {
		var served []tool.Tool
		served, problems = a.allServers().Tools(ctx)
		all = append(all, served...)
	}
	var bounds session.Bounds
	a.session.Read(func(v engine.View) { bounds = v.Session.Workspace.Bounds })
	all = slices.DeleteFunc(all, func(t tool.Tool) bool { return len(a.offered(bounds, []string{t.Def().Name})) == 0 })
	words := strings.FieldsFunc(strings.ToLower(q.Query), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.SortStableFunc(all, func(x, y tool.Tool) int { return cmp.Compare(relevance(y, words), relevance(x, words)) })

	var out strings.Builder
	var others []string
	for i, t := range all {
		def := t.Def()
		entry := fmt.Sprintf("%s: %s\nArguments: %s\n\n", def.Name, def.Description, def.Schema)
		if i < mostFound && 3*relevance(t, words) > relevance(all[0], words) && out.Len()+len(entry) < tool.MaxText*3/4 {
			out.WriteString(entry)
		} else {
			others = append(others, def.Name)
		}
	}
	if out.Len() == 0 {
		out.WriteString("No tool matches that.\n")
	} else {
		out.WriteString("Run one with call_tool.\n")
	}
	if len(others) > 0 {
		fmt.Fprintf(&out, "Others, to search for by name: %s.\n", clip.Head(strings.Join(others, ", "), tool.MaxText/8))
	}
	for _, problem := range problems {
		fmt.Fprintln(&out, problem)
	}
	return strings.TrimSpace(out.String()), nil
}

// relevance counts the words that a tool's name and description hold. A word of its name counts for more.
func relevance(t tool.Tool, words []string) (score int) {
	name, description := strings.ToLower(t.Def().Name), strings.ToLower(t.Def().Description)
	for _, word := range words {
		if len(word) > 3 {
			word = strings.TrimSuffix(word, "s")
		}
		if len(word) > 1 && strings.Contains(name, word) {
			score += 3
		} else if len(word) > 3 && strings.Contains(description, word) {
			score++
		}
	}
	return score
}
