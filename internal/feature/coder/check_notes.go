package coder

import (
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
)

var (
	// quotedCode is a span of Markdown code, or a line that may stand in a block of it.
	quotedCode = lazy.Regexp("`([^`\n]+)`|(?m)^[ \t]*(?:\\$ )?([^`#\n]+?)[ \t]*(?:#.*)?$")
	// testCommand is a known test runner after some variables. Its characters leave no room for a second command.
	testCommand = lazy.Regexp(`^(?:[A-Z_][A-Z0-9_]*=[\w./:,-]* +)*(?:(?:uv|poetry) run )?` +
		`(?:(?:\.venv/bin/)?(?:python3? -m (?:pytest|unittest(?: discover)?)|pytest)|(?:go|cargo|make) test|(?:npm|pnpm|yarn|bun)(?: run)? test)((?: +[\w./=-]+)*)$`)
	// notAll are the flags that pick some tests, never end, or rewrite what is expected.
	notAll = lazy.Regexp(`^(-[kmpu]|-?-(run|bench|fuzz|watch|update|lf|last-failed|pdb|test|lib|doc|package|filter|workspace=|collect-only|help).*)$`)
)

// notedCheck finds the command by which a project's notes say to run all its tests, or gives "".
func notedCheck(notes string, exists func(string) bool) string {
	for line := range strings.Lines(notes) {
		for _, code := range quotedCode().FindAllStringSubmatch(strings.TrimRight(line, "\r\n"), -1) {
			command := strings.TrimSpace(code[1] + code[2])
			match := testCommand().FindStringSubmatch(command)
			if match != nil && !slices.ContainsFunc(strings.Fields(match[1]), func(arg string) bool {
				whole := arg == "./..." || slices.Contains([]string{"test", "tests", "."}, strings.TrimSuffix(arg, "/")) && exists(arg)
				return notAll().MatchString(arg) || !strings.HasPrefix(arg, "-") && !whole
			}) {
				return command
			}
		}
	}
	return ""
}

var barePython = lazy.Regexp(`^((?:\S+=\S* +)*)(python3? -m |pytest\b)`)

// withPython stands in for the virtual environment that a person would have activated first. Its folder is given with a final slash.
func withPython(command, venv string, hasProgram func(string) bool) string {
	match := barePython().FindStringSubmatch(command)
	if match == nil || venv == "" && hasProgram(strings.Fields(match[2])[0]) {
		return command
	}
	python, rest := "python3", strings.TrimPrefix(command, match[0])
	if venv != "" {
		python = venv + "bin/python"
	}
	if match[2] == "pytest" {
		rest = "pytest" + rest
	}
	return match[1] + python + " -m " + rest
}

// hasRunner reports whether a command's program is installed. One that is named by its path is the project's own.
func hasRunner(command string, hasProgram func(string) bool) bool {
	words := strings.Fields(command)
	program := words[slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })]
	return strings.Contains(program, "/") || hasProgram(program)
}
