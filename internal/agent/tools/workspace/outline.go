package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/core/session"
)

// language says which lines of a file start a definition.
type language struct {
	extensions, definition string
	// quotes open and close the stretches of several lines in which nothing counts.
	quotes []string
}

const (
	// method is a line like "name(args) {". Statements look the same, and are told by their first word.
	method    = `^\s*(?:[\w<>\[\],.*&:?#~]+\s+)*[*&#~]*[\w:$]+(?:<.*>)?\([^;'"]*\)[^;=()]*\{\s*$`
	modifiers = `^\s*(?:(?:public|private|protected|internal|static|final|abstract|sealed|open|data|partial|override|suspend|async|typedef)\s+)*`
)

var (
	languages = []language{
		{".go", `^(?:func|type|var|const)\s`, []string{"`"}},
		{".py .pyi", `^\s*(?:async\s+def|def|class)\s`, []string{`"""`, `'''`}},
		{".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte",
			`^\s*(?:(?:export|default|declare|abstract|async)\s+)*(?:function\b|(?:class|interface|enum|namespace)\s+\w|type\s+\w+.*=)|^(?:export\s+)?(?:const|let|var)\s|^\s*(?:describe|it|test)\(|` + method, nil},
		{".rs", `^\s*(?:(?:pub(?:\(.*?\))?|async|unsafe|const|extern(?:\s+".*?")?)\s+)*(?:fn|struct|enum|union|trait|impl|mod|type|macro_rules!)[\s<]`, nil},
		{".rb", `^\s*(?:def|class|module)\s`, nil},
		{".java .kt .cs .swift .scala .php .dart .c .h .cc .cpp .hpp",
			modifiers + `(?:class|interface|enum|record|struct|object|trait|protocol|extension|namespace|fun|func|function|def)\s[^;]*$|^\s*(?:public|private|protected)\s[^=;]*\(|^\w[^=;]*\([^;]*$|` + method, nil},
		{".sh .bash .zsh", `^\s*(?:function\s+[\w:-]+|[\w:-]+\s*\(\))`, nil},
		{".sql", `(?i)^\s*(?:create|alter)\s`, nil},
		{".md .markdown .mdx", `^#{1,6}\s`, []string{"```", "~~~"}},
	}
	statements = []string{"if", "else", "for", "foreach", "while", "switch", "catch", "return", "do", "try", "using", "with", "await", "new", "when"}
)

type outlineArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset"`
}

func (w *Workspace) outline(ctx context.Context, args outlineArgs, _ *session.Facts) (string, error) {
	out, note := listing{skip: args.Offset}, ""
	err := w.withText(ctx, args.Path, func(rel string, s source) error {
		i := slices.IndexFunc(languages, func(l language) bool {
			return slices.Contains(strings.Fields(l.extensions), strings.ToLower(path.Ext(rel)))
		})
		if i < 0 {
			return errors.New("there is no outline for this kind of file. Use grep_search or read_file")
		}
		definition, open := regexp.MustCompile(languages[i].definition), ""
		_, err := s.each(ctx, 1, func(p piece) bool {
			line, quoted := strings.TrimRight(clip.Head(p.text, maxRow), " \t\n"), open != ""
			open = languages[i].openQuote(open, p.text)
			word, _, _ := strings.Cut(strings.Replace(strings.TrimSpace(line), "(", " ", 1), " ")
			if quoted || p.at > 0 || slices.Contains(statements, word) || !definition.MatchString(line) {
				return true
			}
			note = cmp.Or(note, noteOn(line))
			return out.add(fmt.Sprintf("%d: %s", p.line, readable(strings.TrimRight(line, " {"))))
		})
		return err
	})
	if err != nil {
		return "", err
	}
	return out.result("[No definitions or headings were found.]") + note, nil
}

// openQuote returns the quote that is open after a line, given the one open before it.
func (l language) openQuote(open, line string) string {
	for _, quote := range l.quotes {
		n := strings.Count(line, quote)
		if open == "" {
			n -= strings.Count(line, `"`+quote+`"`) + strings.Count(line, `'`+quote+`'`)
		}
		switch {
		case n%2 == 0:
		case open == "":
			return quote
		case open == quote:
			return ""
		}
	}
	return open
}
