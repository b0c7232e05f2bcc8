package shell

import (
	"fmt"
	"slices"
	"strings"
)

func deletes(how string) string {
	return fmt.Sprintf("The command deletes files recursively (%s).", how)
}

func (j judge) remove(args []word) string {
	if j.sweeping || j.lists && slices.ContainsFunc(args, func(w word) bool { return w.computed }) {
		return deletes("rm for each file found")
	}
	operands, mayBeOption := 0, false
	for i, arg := range args {
		if arg.text == "--" && !arg.computed {
			operands += len(args) - i - 1
			break
		}
		option := strings.HasPrefix(arg.text, "-")
		switch {
		case arg.hasShort("rR") || arg.isLong("--recursive") || arg.pattern && strings.Contains(arg.text, "**"):
			return deletes("rm -r")
		case option && (arg.computed || arg.pattern), arg.splits,
			arg.pattern && (arg.text == "*" || strings.Contains(arg.text, "{-") || strings.Contains(arg.text, ",-")):
			return "The command deletes files, and which, or whether recursively, is worked out only as it runs."
		case !option:
			operands++
			mayBeOption = mayBeOption || arg.computed && arg.text == ""
		}
	}
	if mayBeOption && operands > 1 {
		return "The command deletes files, and whether recursively is worked out only as it runs."
	}
	return ""
}

func (j judge) find(args []word) string {
	j.sweeping = true
	j.depth++
	for i := 0; i < len(args); i++ {
		switch args[i].text {
		case "-delete":
			return deletes("find -delete")
		case "-name", "-iname", "-path", "-regex":
			i++
		case "-exec", "-execdir", "-ok", "-okdir", "-x", "-X", "--exec", "--exec-batch":
			run := args[i+1:]
			if end := slices.IndexFunc(run, func(w word) bool { return w.text == ";" || w.text == "+" }); end >= 0 {
				run = run[:end]
			}
			if i += len(run); j.depth > 2 {
				return computed
			}
			if len(run) > 0 {
				if reason := j.command(run); reason != "" {
					return reason
				}
			}
		}
	}
	return ""
}

func (j judge) git(args []word) string {
	start := gitCommandAt(args)
	if slices.ContainsFunc(args[:start], func(w word) bool { return strings.HasPrefix(w.text, "alias.") }) {
		return computed
	}
	if start == len(args) {
		return ""
	}
	rest := args[start+1:]
	has := func(f func(word) bool) bool { return slices.ContainsFunc(rest, f) }
	switch args[start].program() {
	case "":
		return computed
	case "clean":
		// What follows -e or -- is a pattern, however it looks.
		end := slices.IndexFunc(rest, func(w word) bool { return w.text == "--" || w.hasShort("e") || w.isLong("--exclude") })
		if end >= 0 {
			rest = rest[:end]
		}
		if !has(func(w word) bool { return w.hasShort("n") || w.text == "--dry-run" }) {
			return deletes("git clean")
		}
	case "rm":
		if has(func(w word) bool { return w.hasShort("r") }) && !has(func(w word) bool { return w.text == "--cached" }) {
			return deletes("git rm -r")
		}
	case "worktree", "submodule":
		if has(func(w word) bool { return w.text == "remove" || w.text == "deinit" }) {
			return deletes("git " + args[start].program())
		}
		if i := slices.IndexFunc(rest, func(w word) bool { return w.text == "foreach" }); i >= 0 {
			return j.script(rest[i+1+skipOptions(rest[i+1:], ""):])
		}
	}
	return ""
}
