package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word is an argument, as far as it can be known without running anything.
type word struct {
	// text has no quotes. Of a computed word it is the part before the first expansion.
	text     string
	computed bool
	// splits says that it may become several words, and pattern that it has a wildcard or braces.
	splits, pattern bool
	// stream says that it names another command's output.
	stream bool
}

func parse(command string) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(command), "")
}

func readWords(args []*syntax.Word) []word {
	words := make([]word, len(args))
	for i, arg := range args {
		words[i].read(arg.Parts, false)
	}
	return words
}

func (w *word) read(parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		var text string
		switch part := part.(type) {
		case *syntax.Lit:
			text = w.unescape(part.Value, quoted)
		case *syntax.SglQuoted:
			text, w.computed = part.Value, w.computed || part.Dollar && strings.Contains(part.Value, `\`)
		case *syntax.DblQuoted:
			w.read(part.Parts, true)
		case *syntax.ParamExp:
			list := part.Index != nil || part.Excl || part.Param == nil || part.Param.Value == "@"
			w.computed, w.splits = true, w.splits || !quoted || list
		case *syntax.ProcSubst:
			w.computed, w.stream = true, true
		default:
			w.computed, w.splits = true, w.splits || !quoted
		}
		if !w.computed {
			w.text += text
		}
	}
}

func (w *word) unescape(literal string, quoted bool) string {
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		switch c := literal[i]; {
		case c == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("$`\"\\\n", literal[i+1]) >= 0):
			if i++; literal[i] == '\n' {
				continue
			}
		case !quoted && strings.IndexByte("*?[{", c) >= 0 && literal != "[" && !strings.HasPrefix(literal[i:], "{}"):
			w.pattern = true
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}

// program is the name of what the word would run, or empty if only running tells.
// It is in lower case, as some disks ignore the difference.
func (w word) program() string {
	if w.computed || w.pattern {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(path.Base(w.text)), ".exe")
}

// hasShort reports whether the word is a cluster of short options with one of letters.
func (w word) hasShort(letters string) bool {
	return strings.HasPrefix(w.text, "-") && !strings.HasPrefix(w.text, "--") && strings.ContainsAny(w.text, letters)
}

// isLong reports whether the word is the long option, or short for it.
func (w word) isLong(option string) bool { return len(w.text) > 2 && strings.HasPrefix(option, w.text) }
