package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Call is a program and its arguments, without their quotes.
type Call struct {
	Words []string
	// Open says that the last word is known only so far, and that more may follow.
	Open bool
}

var (
	// runners run a command that stands somewhere among their arguments, as wrappers do.
	runners = strings.Fields("npx pnpx bunx uvx watch flock su script strace unbuffer caffeinate chronic dotenv cross-env")
	// leadIns are the words after which any program does so.
	leadIns = strings.Fields("run exec x dlx -- -exec -execdir -ok -okdir -x --exec")
)

// Calls lists what a script may run, also through wrappers and shells within it, and the text of each of its
// short statements. What cannot be read gives a call that is wholly open. Like Judge, it does not open scripts or Makefiles.
func Calls(script string) (calls []Call, statements []string) {
	var r callReader
	r.script(script, 0)
	return r.calls, r.statements
}

type callReader struct {
	calls      []Call
	statements []string
}

// Beyond these a script is taken to be unreadable, and a statement is not listed.
const maxCalls, maxStatement = 5000, 2000

func (r *callReader) unknown() { r.calls = append(r.calls, Call{Open: true}) }

func (r *callReader) script(script string, depth int) {
	if depth > maxNesting || len(r.calls) > maxCalls || len(script) > maxCommand || strings.Count(script, "(")+strings.Count(script, "{") > maxBrackets {
		r.unknown()
		return
	}
	file, err := parse(script)
	if err != nil {
		r.unknown()
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DeclClause:
			r.calls = append(r.calls, Call{Words: strings.Fields(script[node.Pos().Offset():node.End().Offset()])})
		case *syntax.Stmt:
			if from, to := int(node.Pos().Offset()), min(int(node.End().Offset()), len(script)); from < to && to-from <= maxStatement {
				r.statements = append(r.statements, strings.Join(strings.Fields(script[from:to]), " "))
			}
			if call, ok := node.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				r.command(call.Args, inputOf(node), depth)
			}
		}
		return true
	})
}

func (r *callReader) command(args []*syntax.Word, input *word, depth int) {
	words := readWords(args)
	for i, w := range words {
		// "$VENV/bin/pip" is pip, wherever that is.
		if parts := args[i].Parts; w.computed && i == 0 {
			if quoted, ok := parts[len(parts)-1].(*syntax.DblQuoted); ok && len(quoted.Parts) > 0 {
				parts = quoted.Parts
			}
			if last, ok := parts[len(parts)-1].(*syntax.Lit); ok && strings.Contains(last.Value, "/") {
				words[i] = word{}
				words[i].read([]syntax.WordPart{last}, false)
			}
		}
	}
	r.call(words, input, depth, true)
	name := words[0].program()
	from := 1
	if _, wraps := wrappers[name]; !wraps && !slices.Contains(runners, name) {
		if from += slices.IndexFunc(words, func(w word) bool { return slices.Contains(leadIns, w.text) }); from == 0 || slices.Contains(inert, name) {
			return
		}
	} else if name == "command" && len(words) > 1 && words[1].hasShort("vV") {
		return
	}
	// Until a plain word has been met, one that is computed may be the program.
	leading := from == 1 || slices.Contains(finders, name) || !strings.HasPrefix(words[from-1].text, "-")
	for i := from; i < len(words); i++ {
		if len(r.calls) > maxCalls {
			r.unknown()
			return
		}
		w := words[i]
		if strings.HasPrefix(w.text, "-") || setting().MatchString(w.text) || !leading && w.program() == "" {
			continue
		}
		if r.call(words[i:], input, depth, leading); strings.Contains(w.text, " ") && (leading || words[i-1].hasShort("cS")) {
			r.script(w.text, depth+1)
		}
		leading = false
		if slices.Contains(inert, w.program()) {
			return
		}
	}
}

// call adds one call, and the script that it is given if it is a shell. Unless certain, its first word may be a mere argument.
func (r *callReader) call(words []word, input *word, depth int, certain bool) {
	name, args := words[0].program(), words[1:]
	if name == "" {
		r.unknown()
		return
	}
	r.add(words[0].text, args)
	r.add(name, args)
	if name == "git" {
		at := skipOptions(args, "Cc")
		for at < len(args) && at > 0 && slices.Contains([]string{"--git-dir", "--work-tree", "--namespace"}, args[at-1].text) {
			at += 1 + skipOptions(args[at+1:], "Cc")
		}
		r.add(name, args[at:])
	}
	var script []word
	switch inline := slices.IndexFunc(args, func(w word) bool { return w.hasShort("c") }); {
	case name == "eval":
		script = args
	case name == "trap" && len(args) > 1:
		script = args[:1]
	case name == "alias" && len(args) > 0:
		r.unknown()
	case !slices.Contains(shells, name):
	case inline >= 0:
		script = args[inline+skipOptions(args[inline:], "oO"):]
		script = script[:min(1, len(script))]
	case input != nil:
		script = []word{*input}
	case certain && skipOptions(args, "oO") == len(args) && !slices.ContainsFunc(args, func(w word) bool { return w.text == "--version" }):
		r.unknown() // it runs what is piped to it
	}
	var texts []string
	for _, w := range script {
		if texts = append(texts, w.text); w.computed {
			r.unknown()
			return
		}
	}
	if len(texts) > 0 {
		r.script(strings.Join(texts, " "), depth+1)
	}
}

func (r *callReader) add(program string, args []word) {
	const mostWords = 200
	c := Call{Words: []string{program}}
	for _, w := range args {
		if c.Words, c.Open = append(c.Words, w.text), w.computed || len(c.Words) == mostWords; c.Open {
			break
		}
	}
	r.calls = append(r.calls, c)
}
