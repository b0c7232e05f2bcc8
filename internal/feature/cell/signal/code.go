package signal

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/base/lazy"

	"glassbox/internal/feature/cell/runner"
)

// Code is a program as its tokens, without what a person can change and have
// changed nothing: white space, comments, semicolons and the kind of quotes.
// A dotted name is one token, and a string is its text after one double quote.
type Code []string

const (
	textToken = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`
	restToken = `[\pL\pN_$]+|\S`
	// Python's indentation has meaning, so its changes are tokens.
	indent, dedent = "\t+", "\t-"
)

var (
	jsToken     = lazy.Regexp(`(?s)//[^\n]*|/\*.*?\*/|` + "`(?:[^`\\\\]|\\\\.)*`|" + textToken + `|` + restToken)
	pythonToken = lazy.Regexp(`(?s)#[^\n]*|""".*?"""|'''.*?'''|\n[ \t]*|` + textToken + `|` + restToken)
)

// Parse never fails: broken code has tokens too.
func Parse(language runner.Language, source string) Code {
	pattern := jsToken
	if language == runner.Python {
		pattern, source = pythonToken, "\n"+source
	}
	var code Code
	var blocks indentation
	for _, t := range pattern().FindAllString(source, -1) {
		switch {
		case t[0] == '\n':
			blocks.newLine(len(t))
			continue
		case t == ";" || strings.HasPrefix(t, "//") || strings.HasPrefix(t, "/*") || t[0] == '#' && language == runner.Python:
			continue
		case len(t) > 1 && strings.ContainsRune("\"'`", rune(t[0])):
			t = `"` + t[1:len(t)-1]
		}
		code = append(code, blocks.before(t)...)
		switch n := len(code); {
		case n > 1 && code[n-1] == "." && isName(code[n-2]) && isName(t) && len(code[n-2]) < longestName:
			code = append(code[:n-2], code[n-2]+"."+t)
		case n > 0 && code[n-1] == "," && closes(t):
			code[n-1] = t
		default:
			code = append(code, t)
		}
	}
	return code
}

const longestName = 200

// indentation follows Python's blocks. Inside brackets a new line means nothing.
type indentation struct {
	levels   []int
	pending  int
	brackets int
}

func (b *indentation) newLine(width int) {
	if b.brackets == 0 {
		b.pending = width
	}
}

// before gives the changes of level that come ahead of a token.
func (b *indentation) before(token string) (changes []string) {
	if opens(token) {
		b.brackets++
	} else if closes(token) {
		b.brackets = max(0, b.brackets-1)
	}
	width := b.pending
	if b.pending = 0; width == 0 {
		return nil
	}
	for len(b.levels) > 0 && width < b.levels[len(b.levels)-1] {
		b.levels, changes = b.levels[:len(b.levels)-1], append(changes, dedent)
	}
	if len(b.levels) == 0 {
		b.levels = []int{width}
	} else if width > b.levels[len(b.levels)-1] {
		b.levels, changes = append(b.levels, width), append(changes, indent)
	}
	return changes
}

func isName(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return unicode.IsLetter(first) || first == '_' || first == '$'
}

func isLiteral(token string) bool {
	return token[0] == '"' || '0' <= token[0] && token[0] <= '9'
}

var keywords = strings.Fields(`and async await break case catch class const continue def do elif else except extends false False
	finally for function if import in instanceof is lambda let new None nonlocal not null of or raise return static super switch
	this throw true True try typeof undefined var while with yield`)

var declarers = []string{"let", "const", "var", "function", "class", "def", "for"}

// declared numbers the names that c declares, in order from 1.
func (c Code) declared() map[string]int {
	order := map[string]int{}
	for i, t := range c {
		declared := i > 0 && slices.Contains(declarers, c[i-1]) || i+2 < len(c) && c[i+1] == "=" && c[i+2] != "="
		if declared && isName(t) && order[t] == 0 {
			order[t] = len(order) + 1
		}
	}
	return order
}

// Needs reports whether c uses a name that the other declares and c does not.
func (c Code) Needs(other Code) bool {
	own, others := c.declared(), other.declared()
	return slices.ContainsFunc(c, func(t string) bool {
		name, _, _ := strings.Cut(t, ".")
		return others[name] > 0 && own[name] == 0 && own[t] == 0
	})
}

// unnamed is c with each name that it declares replaced by its order of
// declaration, so that renaming changes nothing.
func (c Code) unnamed() Code {
	order, out := c.declared(), slices.Clone(c)
	for i, t := range c {
		if name, rest, _ := strings.Cut(t, "."); order[name] > 0 {
			out[i] = "\x01" + strconv.Itoa(order[name]) + "." + rest
		}
	}
	return out
}

// shape is c without its names and values.
func (c Code) shape() Code {
	out := slices.Clone(c)
	for i, t := range c {
		if isLiteral(t) {
			out[i] = `"`
		} else if isName(t) && !slices.Contains(keywords, t) && !strings.Contains(t, ".") {
			out[i] = "_"
		}
	}
	return out
}

func (c Code) key() string { return strings.Join(c, "\x00") }

// Contains reports whether part stands in c, whole and in order.
func (c Code) Contains(part Code) bool {
	return strings.Contains("\x00"+c.key()+"\x00", "\x00"+part.key()+"\x00")
}

// shared counts the tokens that both have, in any order.
func shared(a, b Code) (n int) {
	left := map[string]int{}
	for _, t := range a {
		left[t]++
	}
	for _, t := range b {
		if left[t]--; left[t] >= 0 {
			n++
		}
	}
	return n
}

// Likeness is the share of the longer one's tokens that the other has too.
func Likeness(a, b Code) float64 {
	return float64(shared(a, b)) / float64(max(len(a), len(b), 1))
}

// Code leans on a corpus if half of it lies in runs of wordRun tokens from
// there, or if, with names and values changed, nearly all of it lies in runs of shapeRun.
const (
	wordRun, wordShare   = 5, 0.5
	shapeRun, shapeShare = 12, 0.8
)

// corpus is a body of code, against which a program is held in time linear in its own length.
type corpus struct {
	programs, shapes map[string]bool
	words, outlines  map[uint64]bool
}

func newCorpus() corpus {
	return corpus{map[string]bool{}, map[string]bool{}, map[uint64]bool{}, map[uint64]bool{}}
}

func (k corpus) add(c Code) {
	shape := c.shape()
	k.programs[c.key()], k.shapes[shape.key()] = true, true
	for _, run := range runs(c, wordRun) {
		k.words[run] = true
	}
	for _, run := range runs(shape, shapeRun) {
		k.outlines[run] = true
	}
}

// holds reports whether c is one of the programs, or a piece of one.
func (k corpus) holds(c Code) bool {
	return k.programs[c.key()] || len(c) >= wordRun && !slices.ContainsFunc(runs(c, wordRun), func(run uint64) bool { return !k.words[run] })
}

func (k corpus) supports(c Code) bool {
	shape := c.shape()
	return k.shapes[shape.key()] || covered(c, wordRun, k.words) >= wordShare || covered(shape, shapeRun, k.outlines) >= shapeShare
}

var seed = maphash.MakeSeed()

func runs(c Code, length int) (hashes []uint64) {
	for i := 0; i+length <= len(c); i++ {
		hashes = append(hashes, maphash.String(seed, c[i:i+length].key()))
	}
	return hashes
}

func covered(c Code, length int, known map[uint64]bool) float64 {
	count, end := 0, 0
	for i, run := range runs(c, length) {
		if known[run] {
			count, end = count+i+length-max(i, end), i+length
		}
	}
	return float64(count) / float64(max(len(c), 1))
}

func opens(token string) bool  { return token == "(" || token == "[" || token == "{" }
func closes(token string) bool { return token == ")" || token == "]" || token == "}" }
