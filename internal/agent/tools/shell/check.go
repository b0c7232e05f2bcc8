package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// RunsCheck reports whether command can exit with 0 only if check, exactly as
// given, ran in the workspace and passed, with nothing changed after it. Other
// programs may come first, and its output may be redirected. In doubt it says no.
func RunsCheck(command, check string) bool {
	if len(command) > maxCommand {
		return false
	}
	got, err := parse(command)
	want, wantErr := parse(check)
	if err != nil || wantErr != nil || len(want.Stmts) == 0 || len(got.Stmts) == 0 {
		return false
	}
	if source(got) == source(want) {
		return true
	}
	if len(want.Stmts) > 1 {
		return false
	}
	var steps []*syntax.Stmt
	last := 0
	for _, statement := range got.Stmts {
		last, steps = len(steps), append(steps, chain(statement)...)
	}
	wanted := chain(want.Stmts[0])
	pipefail := false
	for i, step := range steps {
		if end := i + len(wanted); i >= last && end <= len(steps) &&
			slices.EqualFunc(steps[i:end], wanted, func(a, b *syntax.Stmt) bool { return same(a, b, pipefail) }) {
			return !slices.ContainsFunc(steps[end:], func(s *syntax.Stmt) bool { return !runs(s, "echo", "true") })
		}
		words := plainWords(step)
		if len(words) == 0 || !leavesShellAlone(words) {
			return false
		}
		pipefail = pipefail || words[0] == "set" && slices.Contains(words, "pipefail")
	}
	return false
}

func source(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter(syntax.Minify(true)).Print(&text, node)
	return strings.TrimSpace(text.String())
}

// inTurn reports whether the shell waits for s and takes its status as it is.
func inTurn(s *syntax.Stmt) bool { return !s.Negated && !s.Background && !s.Coprocess && !s.Disown }

// chain takes a && b && c apart.
func chain(s *syntax.Stmt) []*syntax.Stmt {
	if and, ok := s.Cmd.(*syntax.BinaryCmd); ok && and.Op == syntax.AndStmt && inTurn(s) && len(s.Redirs) == 0 {
		return append(chain(and.X), chain(and.Y)...)
	}
	return []*syntax.Stmt{s}
}

// plainWords is a simple command's words, or nil if it sets or expands a variable, or is anything else.
func plainWords(s *syntax.Stmt) (texts []string) {
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok || !inTurn(s) || len(call.Assigns) > 0 {
		return nil
	}
	for _, redirect := range s.Redirs {
		if redirect.Hdoc != nil || readWords([]*syntax.Word{redirect.Word})[0].computed {
			return nil
		}
	}
	for _, w := range readWords(call.Args) {
		if w.computed {
			return nil
		}
		if texts = append(texts, w.text); w.pattern {
			// Quoted, the same text would mean something else.
			texts[len(texts)-1] += "\x00"
		}
	}
	return texts
}

// runs reports whether s is one of the programs, writing to no file.
func runs(s *syntax.Stmt, programs ...string) bool {
	words := plainWords(s)
	return len(words) > 0 && len(s.Redirs) == 0 && slices.Contains(programs, words[0])
}

// builtins can end the shell, or change what a later command means.
var builtins = strings.Fields(`. alias builtin cd command enable eval exec exit getopts hash logout mapfile popd printf pushd read
	readarray return set shopt source trap ulimit umask unset`)

func leavesShellAlone(words []string) bool {
	switch words[0] {
	case "cd":
		return len(words) == 2 && (words[1] == "." || words[1] == "./")
	case "set":
		return !slices.ContainsFunc(words[1:], func(w string) bool {
			return w != "pipefail" && (!strings.HasPrefix(w, "-") || strings.Trim(w[1:], "euxo") != "")
		})
	}
	return !slices.Contains(builtins, words[0]) && !strings.HasSuffix(words[0], "\x00")
}

// same reports whether got's status is want's.
func same(got, want *syntax.Stmt, pipefail bool) bool {
	if !inTurn(got) {
		return false
	}
	if source(got) == source(want) {
		return true
	}
	switch cmd := got.Cmd.(type) {
	case *syntax.TimeClause:
		return cmd.Stmt != nil && same(cmd.Stmt, want, pipefail)
	case *syntax.BinaryCmd:
		return pipefail && (cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll) && runs(cmd.Y, "tail", "head", "cat", "grep") && same(cmd.X, want, pipefail)
	}
	words, wanted := plainWords(got), plainWords(want)
	if len(words) > 2 && words[0] == "timeout" && setting().MatchString(words[1]) && !slices.Equal(words, wanted) {
		words = words[2:]
	}
	reads := func(r *syntax.Redirect) bool { return strings.HasPrefix(r.Op.String(), "<") }
	return len(words) > 0 && slices.Equal(words, wanted) && !slices.ContainsFunc(slices.Concat(got.Redirs, want.Redirs), reads)
}
