package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"glassbox/internal/base/lazy"
)

var (
	// openEnded run or delete whatever they are given, as do the shells, wrappers and finders.
	openEnded = strings.Fields("su flock script watch chroot unshare nsenter strace ssh rm grm unlink sed")
	// suites do quite different things by their subcommand, so their name alone is no prefix.
	suites = strings.Fields("git gh go npm pnpm yarn bun deno cargo pip pip3 uv poetry pipenv bundle gem composer dotnet docker podman kubectl apt apt-get brew")
	// launches are the programs and subcommands whose next word names what runs.
	launches = strings.Fields("npx bunx uvx run run-script exec x dlx tool compose -m")

	plainName = lazy.Regexp(`^[\w./@][\w./@:+-]*$`)
	verb      = lazy.Regexp(`^[a-z][a-z0-9:_-]*$`)
)

// Prefix gives the words that say what a command does, such as "npm test" or "npm run build", for an approval
// that covers every command with the same Prefix. Only one program with literal arguments has one: a list, a pipe,
// a substitution, a variable, a redirection other than 2>&1, or a shell or wrapper among the words gives "".
func Prefix(command string) string {
	if Judge(command) != "" {
		return ""
	}
	file, err := parse(command)
	if err != nil || len(file.Stmts) != 1 || slices.ContainsFunc(file.Stmts[0].Redirs, func(r *syntax.Redirect) bool { return !joinsOutput(r) }) {
		return ""
	}
	words := plainWords(file.Stmts[0])
	if len(words) == 0 || slices.ContainsFunc(words, runsOthers) {
		return ""
	}
	name, n := word{text: words[0]}.program(), 1
	next := func(is func(string) bool) bool { return n < len(words) && is(words[n]) }
	switch suite := slices.Contains(suites, name); {
	case slices.Contains(builtins, name) || slices.Contains(openEnded, name) || slices.Contains(finders, name):
		return ""
	case suite && !next(verb().MatchString):
		return ""
	case !suite && interpreter().MatchString(name):
		if !next(func(w string) bool { return w == "-m" || plainName().MatchString(w) && !strings.HasSuffix(name, "awk") }) {
			return ""
		}
		n++
	case next(verb().MatchString):
		n++
	}
	if slices.Contains(launches, words[n-1]) {
		if !next(plainName().MatchString) {
			return ""
		}
		n++
	}
	// What is launched may be an interpreter, whose arguments are then the program.
	if n > 1 && interpreter().MatchString(word{text: words[n-1]}.program()) || !plainName().MatchString(words[0]) {
		return ""
	}
	return strings.Join(words[:n], " ")
}

func joinsOutput(r *syntax.Redirect) bool {
	return r.Op == syntax.DplOut && r.N != nil && r.N.Value == "2" && r.Word.Lit() == "1"
}

// runsOthers reports whether a word, or an option's value, starts with a shell or a wrapper.
func runsOthers(text string) bool {
	if _, value, ok := strings.Cut(text, "="); ok {
		text = value
	}
	first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	name := word{text: first}.program()
	_, wraps := wrappers[name]
	return wraps || slices.Contains(shells, name)
}
