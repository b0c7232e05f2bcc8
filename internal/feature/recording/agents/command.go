package agents

import (
	"path"
	"slices"
	"strings"
)

// agent is one that needs more than the variables of the SDKs.
type agent struct {
	name, program string
	// packages are its names on npm.
	packages []string
	// plain lists the arguments with which it prints and ends, in place of taking over the screen.
	plain string
	plan  func(*Launch) error
}

var known = []agent{
	{"Claude Code", "claude", []string{"@anthropic-ai/claude-code"}, "-p --print", planClaude},
	{"Codex", "codex", []string{"@openai/codex"}, "exec e review app-server", planCodex},
	{"pi", "pi", []string{"@earendil-works/pi-coding-agent", "@mariozechner/pi-coding-agent"}, "-p --print --mode", planPi},
	{"opencode", "opencode", []string{"opencode-ai"}, "run serve web acp", planOpencode},
	{"Gemini CLI", "gemini", []string{"@google/gemini-cli"}, "-p --prompt --acp", planGemini},
}

// runners are the words that may stand before an agent's name.
var runners = strings.Fields("npx bunx pnpx npm pnpm yarn bun node exec dlx x")

// recognise finds the agent that a command runs, and the index of its first argument. Any other program has no name.
func recognise(command []string) (agent, int) {
	for i, word := range command {
		switch at := slices.IndexFunc(known, func(a agent) bool { return a.is(word) }); {
		case i > 0 && (command[i-1] == "-p" || command[i-1] == "--package"):
		case at >= 0 && i > 0 && i+1 < len(command) && command[i+1] == "--" && programOf(command[0]) == "npm":
			return known[at], i + 2
		case at >= 0:
			return known[at], i + 1
		case !slices.Contains(runners, programOf(word)) && !strings.HasPrefix(word, "-"):
			return agent{plan: planSDKs}, 1
		}
	}
	return agent{plan: planSDKs}, 1
}

// is takes a program, a package with or without a version, or a file inside a package.
func (a agent) is(word string) bool {
	word = strings.ReplaceAll(word, `\`, "/")
	return programOf(word) == a.program || slices.ContainsFunc(a.packages, func(name string) bool {
		return word == name || strings.HasPrefix(word, name+"@") || strings.Contains(word, "node_modules/"+name+"/")
	})
}

func programOf(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	if ext := path.Ext(name); slices.Contains([]string{".exe", ".cmd", ".bat"}, strings.ToLower(ext)) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// title names a program and its script. Other arguments may hold a key.
func title(command []string) string {
	for _, word := range command[1:min(len(command), 3)] {
		if slices.Contains([]string{".py", ".js", ".mjs", ".ts", ".sh", ".go", ".rb"}, path.Ext(word)) && !strings.ContainsAny(word, " =") {
			return programOf(command[0]) + " " + programOf(word)
		}
	}
	return programOf(command[0])
}

// takeAssignments moves the variables of "env NAME=value COMMAND" into the environment, where they cannot undo the pointing.
func (l *Launch) takeAssignments() {
	if programOf(l.command[0]) != "env" {
		return
	}
	rest := l.command[1:]
	n := slices.IndexFunc(rest, func(word string) bool { return !strings.Contains(word, "=") || strings.HasPrefix(word, "-") })
	if n < 0 || strings.HasPrefix(rest[n], "-") || slices.ContainsFunc(rest[:n], func(word string) bool { return strings.HasPrefix(word, "PATH=") }) {
		return
	}
	for _, assignment := range rest[:n] {
		name, value, _ := strings.Cut(assignment, "=")
		l.env.set(name, value)
	}
	l.command = rest[n:]
}

// option is one use of a flag that takes a value. It covers args[start:end].
type option struct {
	value      string
	start, end int
}

// options finds each use of a flag, as "--name value" or "--name=value".
func options(args []string, names ...string) (found []option) {
	for i := 0; i < len(args); i++ {
		switch name, value, joined := strings.Cut(args[i], "="); {
		case !slices.Contains(names, name):
		case joined:
			found = append(found, option{value, i, i + 1})
		case i+1 < len(args):
			found = append(found, option{args[i+1], i, i + 2})
			i++
		}
	}
	return found
}

// lastOption gives the value of a flag's last use, or nothing.
func lastOption(args []string, names ...string) string {
	if found := options(args, names...); len(found) > 0 {
		return found[len(found)-1].value
	}
	return ""
}
