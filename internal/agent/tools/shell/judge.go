package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"glassbox/internal/base/lazy"
)

const (
	unreadable = "The command cannot be parsed, so what it would do is not known."
	computed   = "Part of the command is worked out only as it runs, so what it would do is not known."
	// maxNesting bounds shells within shells, and maxBrackets what the parser must recurse into.
	maxNesting, maxBrackets = 8, 5000
)

// Judge says in a sentence why a person should be asked before command runs, or
// returns "" if there is no need. It guards against accidents and is no boundary:
// it does not open scripts or Makefiles, which the sandbox confines.
func Judge(command string) string { return judgeScript(command, 0, false) }

// judge reads one script.
type judge struct {
	depth int
	// sweeping says that it is run for each file that something finds, and lists that it finds files itself.
	sweeping, lists bool
	// input is the present command's here-document or here-string.
	input *word
}

func judgeScript(script string, depth int, sweeping bool) (reason string) {
	if depth > maxNesting || len(script) > maxCommand || strings.Count(script, "(")+strings.Count(script, "{") > maxBrackets {
		return unreadable
	}
	file, err := parse(script)
	if err != nil {
		return unreadable
	}
	j := judge{depth: depth, sweeping: sweeping}
	var statements []*syntax.Stmt
	syntax.Walk(file, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Stmt); ok {
			if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				statements = append(statements, statement)
				j.lists = j.lists || slices.Contains(finders, readWords(call.Args[:1])[0].program())
			}
		}
		return true
	})
	for _, statement := range statements {
		j.input = inputOf(statement)
		if reason := j.command(readWords(statement.Cmd.(*syntax.CallExpr).Args)); reason != "" {
			return reason
		}
	}
	return ""
}

func inputOf(statement *syntax.Stmt) (input *word) {
	for _, redirect := range statement.Redirs {
		switch {
		case redirect.Hdoc != nil:
			input = &word{}
			input.read(redirect.Hdoc.Parts, true)
		case redirect.Op == syntax.WordHdoc:
			input = &readWords([]*syntax.Word{redirect.Word})[0]
		}
	}
	return input
}

var (
	finders = strings.Fields("find gfind fd fdfind")
	shells  = strings.Fields("sh bash dash zsh ksh ash fish")
	// inert programs never run their arguments.
	inert = strings.Fields(`echo printf grep egrep fgrep rg ag cat ls man which type whereis test [ head tail wc stat file diff cp mv ln
		touch mkdir chmod cd pgrep pkill git go apt apt-get apk brew`)
	// managers run nothing that they are given after one of these subcommands.
	managers, manages = strings.Fields("npm pnpm yarn pip cargo"), strings.Fields("install i add rm remove uninstall")
	// wrappers run the command that follows their options. Each lists the short ones that take a value.
	wrappers = map[string]string{
		"env": "uC", "sudo": "ugChpRDTU", "doas": "uC", "command": "", "builtin": "", "exec": "a", "nohup": "", "setsid": "", "time": "fo",
		"nice": "n", "ionice": "cnp", "timeout": "sk", "stdbuf": "ioe", "busybox": "", "toybox": "", "xargs": "aEILnPsd", "parallel": "jN",
	}
	interpreter = lazy.Regexp(`^(python[\d.]*|node(js)?|deno|bun|perl|ruby|php|[gm]?awk)$`)
	removesTree = lazy.Regexp(`rmtree|remove_tree|rm_rf?\b|remove_dir|remove_entry|rimraf|\b(rm|rmdir|remove)(Sync)?\s*\([^;]*recursive|` +
		`\brm['", ]+(-\w+['", ]+)*-(\w*[rR]|-recursive)`)
	// setting matches what comes between a wrapper's options and its command: a variable or a duration.
	setting = lazy.Regexp(`^(\w+=|[\d.]+[smhd]?$)`)
)

// command judges a program and its arguments. Any program might run those, as
// `uv run` does, so each is also tried as the start of a command.
func (j judge) command(words []word) string {
	if words[0].program() == "" {
		return computed
	}
	if words[0].program() == "command" && len(words) > 1 && words[1].hasShort("vV") {
		return ""
	}
	if len(words) > 1 && slices.Contains(managers, words[0].program()) && slices.Contains(manages, words[1].text) {
		return ""
	}
	// head is the word that is known to be a program.
	head := 0
	for i, w := range words {
		name := w.program()
		if reason := j.program(name, words[i+1:], i == 0); reason != "" {
			return reason
		}
		if i == head && (slices.Contains(inert, name) || slices.Contains(finders, name) || name == "rm") {
			break
		}
		if valued, ok := wrappers[name]; ok && i == head {
			head += 1 + skipOptions(words[i+1:], valued)
		}
		j.sweeping = j.sweeping || name == "xargs" || name == "parallel"
	}
	return ""
}

// program judges one program's own arguments. Unless certain, name may be a mere argument of another.
func (j judge) program(name string, args []word, certain bool) string {
	has := func(f func(word) bool) bool { return slices.ContainsFunc(args, f) }
	switch {
	case name == "rm" || name == "grm" || name == "unlink":
		return j.remove(args)
	case slices.Contains(finders, name):
		return j.find(args)
	case name == "git":
		return j.git(args)
	case (name == "rimraf" || name == "del-cli") && len(args) > 0:
		return deletes(name)
	case name == "rsync" && has(func(w word) bool {
		return strings.HasPrefix(w.text, "--del") || strings.HasPrefix(w.text, "--remove-s")
	}):
		return deletes("rsync --delete")
	case name == "tar" && has(func(w word) bool { return w.text == "--remove-files" }):
		return deletes("tar --remove-files")
	case slices.Contains(shells, name):
		return j.shell(args, certain)
	case interpreter().MatchString(name):
		if has(func(w word) bool { return removesTree().MatchString(w.text) }) || j.input != nil && removesTree().MatchString(j.input.text) {
			return deletes("code given to " + name)
		}
	case !certain:
	case name == "su" || name == "flock" || name == "script":
		if i := slices.IndexFunc(args, func(w word) bool { return w.hasShort("c") || w.text == "--command" }); i >= 0 && i+1 < len(args) {
			return j.script(args[i+1 : i+2])
		}
	case name == "env" && slices.ContainsFunc(args[:skipOptions(args, "uC")], func(w word) bool { return w.hasShort("S") || strings.HasPrefix(w.text, "--sp") }):
		return computed
	case name == "eval" || name == "watch":
		return j.script(args[skipOptions(args, "n"):])
	case name == "trap" && len(args) > 1:
		return j.script(args[:len(args)-1][skipOptions(args[:len(args)-1], ""):])
	case name == "alias" && len(args) > 0, name == "hash" && len(args) > 1:
		return computed
	case (name == "source" || name == ".") && len(args) > 0 && (args[0].stream || args[0].text == "/dev/stdin"):
		return computed
	}
	if valued, ok := wrappers[name]; ok && certain {
		return j.wrapped(name, args[skipOptions(args, valued):])
	}
	return ""
}

// skipOptions is the index of the first operand.
func skipOptions(args []word, valued string) (i int) {
	for ; i < len(args) && strings.HasPrefix(args[i].text, "-"); i++ {
		if text := args[i].text; len(text) == 2 && strings.Contains(valued, text[1:]) {
			i++
		}
	}
	return min(i, len(args))
}

func (j judge) wrapped(wrapper string, words []word) string {
	start := slices.IndexFunc(words, func(w word) bool { return !setting().MatchString(w.text) })
	if start < 0 {
		return ""
	}
	j.sweeping = j.sweeping || wrapper == "xargs" || wrapper == "parallel"
	name := words[start].program()
	if j.depth++; name == "" || name == "{}" || j.depth > maxNesting {
		return computed
	}
	if wrapper == "parallel" && strings.Contains(name, " ") {
		return j.script(words[start : start+1])
	}
	return j.program(name, words[start+1:], true)
}

// script judges words that are joined and run by a shell.
func (j judge) script(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		if texts[i] = w.text; w.computed {
			return computed
		}
	}
	return judgeScript(strings.Join(texts, " "), j.depth+1, j.sweeping)
}

func (j judge) shell(args []word, certain bool) string {
	inline, piped := false, false
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg.text == "--version" || arg.text == "--help":
			return ""
		case arg.computed && (inline || arg.stream || arg.splits || arg.text == "" && i+1 < len(args)):
			return computed
		case strings.HasPrefix(arg.text, "-") || strings.HasPrefix(arg.text, "+"):
			inline, piped = inline || arg.hasShort("c"), piped || arg.hasShort("s")
			if arg.hasShort("oO") || arg.text == "+o" || arg.text == "--rcfile" {
				i++
			}
		case inline:
			return j.script(args[i : i+1])
		case !piped && arg.text != "/dev/stdin":
			return ""
		}
	}
	switch {
	case j.input != nil:
		return j.script([]word{*j.input})
	case certain:
		return computed
	}
	return ""
}
