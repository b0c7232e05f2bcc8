package importer

import (
	"io"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"glassbox/internal/base/lazy"
)

// maxCommand bounds the memory of a command's syntax tree.
const maxCommand = 4 << 20

var (
	// bodyFlag may have its value joined to it.
	bodyFlag = lazy.Regexp(`^(?:-[sSvNLik]*d|--(?:data|data-raw|data-binary|data-ascii|json)(?:=|$))`)

	// caretBreak is how Windows cmd goes on to the next line.
	caretBreak = lazy.Regexp(`\s\^\r?\n`)

	errCmd      = unreadable("This curl command is written for Windows cmd, with ^ at the ends of its lines. Copy it as a bash command, or paste only its JSON body.")
	errComputed = unreadable("This curl command's body comes from a variable, a file or another program. Put the JSON itself there, or import that file.")
)

// curlBody gives what a script's one curl command would send. Nothing is run, and no variable or file is read.
func curlBody(script string) (string, error) {
	if len(script) > maxCommand {
		return "", unreadable("A curl command may be at most %d MiB. Import its JSON body alone.", maxCommand>>20)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil && caretBreak().MatchString(script) {
		return "", errCmd
	}
	if err != nil {
		return "", unreadable("This is neither JSON nor a curl command that bash can read (%.200v). Paste only the command, or only its JSON body.", err)
	}
	var bodies []func() (string, error)
	feeds := map[*syntax.Stmt]*syntax.Stmt{}
	for node := range syntax.Preorder(file) {
		if pipe, ok := node.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
			feeds[pipe.Y] = pipe.X
		}
		stmt, _ := node.(*syntax.Stmt)
		args := argsOf(stmt)
		if !slices.ContainsFunc(args, func(w *syntax.Word) bool { return strings.TrimSuffix(path.Base(w.Lit()), ".exe") == "curl" }) {
			continue
		}
		for i, arg := range args {
			if start, ok := arg.Parts[0].(*syntax.Lit); ok && bodyFlag().MatchString(start.Value) {
				bodies = append(bodies, func() (string, error) { return flagValue(args[i:], stmt, feeds[stmt]) })
			}
		}
	}
	if len(bodies) == 0 && caretBreak().MatchString(script) {
		return "", errCmd
	}
	if len(bodies) != 1 {
		return "", unreadable("This needs one curl command with one body, after -d, --data or --json, and has %d.", len(bodies))
	}
	return bodies[0]()
}

// flagValue reads the body that args[0] gives to curl. feed is the command that is piped to it, if any.
func flagValue(args []*syntax.Word, curl, feed *syntax.Stmt) (string, error) {
	body, err := unquote(args[0])
	if body = body[len(bodyFlag().FindString(body)):]; err == nil && body == "" && len(args) > 1 {
		body, err = unquote(args[1])
	}
	switch {
	case body == "@-" && feed != nil:
		return output(feed)
	case body == "@-":
		return hereDocument(curl)
	case strings.HasPrefix(body, "@"):
		return "", errComputed
	}
	return body, err
}

func argsOf(stmt *syntax.Stmt) []*syntax.Word {
	if stmt != nil {
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
			return call.Args
		}
	}
	return nil
}

// output gives what printf, echo or cat would print, as far as a pasted command uses them.
func output(stmt *syntax.Stmt) (string, error) {
	var words []string
	for _, arg := range argsOf(stmt) {
		word, err := unquote(arg)
		if err != nil {
			return "", err
		}
		words = append(words, word)
	}
	switch {
	case len(words) == 1 && words[0] == "cat":
		return hereDocument(stmt)
	case len(words) == 2 && words[0] == "echo":
		return words[1], nil
	case len(words) == 2 && words[0] == "printf":
		text, _, err := expand.Format(&expand.Config{}, words[1], nil)
		return text, err
	case len(words) > 2 && words[0] == "printf" && words[1] == "%s":
		return strings.Join(words[2:], ""), nil
	}
	return "", errComputed
}

func hereDocument(stmt *syntax.Stmt) (string, error) {
	for _, r := range stmt.Redirs {
		switch {
		case r.Op == syntax.WordHdoc:
			return unquote(r.Word)
		case r.Hdoc != nil && (r.Word.Lit() == "" || strings.Contains(r.Word.Lit(), `\`)):
			return r.Hdoc.Lit(), nil // after a quoted marker, the text is taken as it stands
		case r.Hdoc != nil:
			return expanded(r.Hdoc, expand.Document)
		}
	}
	return "", errComputed
}

func unquote(word *syntax.Word) (string, error) { return expanded(word, expand.Literal) }

func expanded(word *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) (string, error) {
	computed := false
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ParamExp, *syntax.ArithmExp, *syntax.ProcSubst:
			computed = true
		case *syntax.CmdSubst:
			computed = computed || len(node.Stmts) != 1 || len(argsOf(node.Stmts[0])) == 0
			return false // output looks at its words
		}
		return !computed
	})
	if computed {
		return "", errComputed
	}
	text, err := how(&expand.Config{CmdSubst: func(w io.Writer, inner *syntax.CmdSubst) error {
		text, err := output(inner.Stmts[0])
		_, _ = io.WriteString(w, text) // it is a buffer
		return err
	}}, word)
	if err != nil {
		return "", errComputed
	}
	return text, nil
}
