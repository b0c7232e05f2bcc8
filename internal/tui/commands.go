package tui

import (
	"fmt"
	"os"
	"strings"
	"unicode"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/plain"

	"github.com/agnivade/levenshtein"
)

// command is one entry of the registry, which serves typing, completion, suggestions and /help.
type command struct {
	name string
	// takes describes the arguments. A command without it refuses any.
	takes, about string
	// looks is set when it changes nothing, so that it need not wait for a step.
	looks bool
	run   func(m *model, args string)
}

var commands []command

// The registry is filled here because /help reads it.
func init() {
	commands = []command{
		{name: "/help", about: "List the commands and keys", looks: true, run: (*model).help},
		{name: "/context", about: "List what was loaded or passed over, and switch cards in or out", looks: true, run: (*model).showContext},
		{name: "/lab", about: "Open this session in the lab", looks: true, run: (*model).openLab},
		{name: "/step", about: "Pause before every step, or stop doing so", run: (*model).toggleStepping},
		{name: "/plan", takes: "[TASK]", about: "Let the agent only read and plan, or stop doing so", run: (*model).togglePlan},
		{name: "/diff", about: "Show what has changed in the files", looks: true, run: (*model).diff},
		{name: "/undo", takes: "[STEP] [force]", about: "Take back your last message and its edits", run: (*model).undo},
		{name: "/redo", about: "Bring back what the last undo overwrote or deleted", run: sends(coder.Redo{})},
		{name: "/retry", about: "Take the last step again", run: sends(engine.StepRetry{})},
		{name: "/branch", takes: "[NAME]", about: "Switch to a branch, or start one here", run: (*model).branch},
		{name: "/model", takes: "[NAME]", about: "Switch to another model", run: (*model).chooseModel},
		{name: "/compact", about: "Replace the conversation with a summary", run: sends(coder.Compact{})},
		{name: "/clear", about: "Start a new session; this one is kept", run: (*model).clear},
		{name: "/waive", about: "Let the edits so far go unchecked", run: sends(coder.Waive{})},
		{name: "/reveal", takes: "NAME", about: "Let the model see one masked secret", run: func(m *model, name string) { m.do(coder.Reveal{Name: name}) }},
		{name: "/mcp", takes: mcpTakes, about: "List, approve or decline the project's MCP servers", run: (*model).decideOffer},
		{name: "/tokens", about: "Show what fills the context, and what was spent", looks: true, run: (*model).tokens},
		{name: "/status", about: "Show the session, model, sandbox and permissions", looks: true, run: (*model).describe},
		{name: "/history", about: "List the steps of this branch", looks: true, run: (*model).listSteps},
		{name: "/exit", about: "Leave; the session can be resumed", looks: true, run: func(m *model, _ string) { m.leave(false) }},
	}
}

// shellCommand has no slash, and so is not in the registry.
var shellCommand = command{name: "!", takes: "COMMAND", about: "Run a command yourself, in the sandbox; the agent reads its output with your next message",
	run: func(m *model, args string) { m.do(coder.Shell{Command: args}) }}

// run repeats the command above what it says.
func (m *model) run(c *command, args string) {
	m.print(m.look.User(strings.TrimSpace(c.name + " " + args)))
	m.scroll.noted = true
	c.run(m, args)
}

func sends(cmd wire.Command) func(*model, string) {
	return func(m *model, _ string) { m.do(cmd) }
}

// parse gives a command and its arguments, or what to say about a typo, or neither for a message.
func parse(text string) (c *command, args, typo string) {
	if typed, ok := coder.ParseShell(text); ok {
		return &shellCommand, typed.Command, ""
	}
	if !strings.HasPrefix(text, "/") {
		return nil, "", ""
	}
	word := text
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		word, args = text[:i], strings.TrimSpace(text[i:])
	}
	if strings.ContainsAny(word[1:], "/.*") || len(word) > 100 {
		return nil, "", ""
	}
	const mostEdits = 2
	nearest, least := "", mostEdits+1
	for i, c := range commands {
		switch d := levenshtein.ComputeDistance(strings.ToLower(word), c.name); {
		case d == 0 && args != "" && c.takes == "":
			return nil, "", c.name + " takes nothing after it. To send this as a message, start it with a space."
		case d == 0:
			return &commands[i], args, ""
		case d < least:
			nearest, least = c.name, d
		}
	}
	switch _, err := os.Lstat(word); {
	case err == nil, nearest == "" && args != "":
		return nil, "", ""
	case nearest == "":
		return nil, "", fmt.Sprintf("There is no command %s. /help lists them.", plain.Line(word, 40))
	}
	return nil, "", fmt.Sprintf("There is no command %s. Did you mean %s? To send it as a message, start it with a space.", word, nearest)
}
