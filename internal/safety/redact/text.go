package redact

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/base/lazy"

	"golang.org/x/text/unicode/norm"
)

// gap stands for a placeholder in folded text, so no rule can read into one.
const gap = "\x00"

// text is a field as the rules see it: lower case, without accents or
// invisible characters, with ASCII digits and punctuation and single spaces.
type text struct {
	role   Role
	source string
	folded string
	origin []int32 // for each folded byte, and the end, its offset in the source
	tokens []token
}

type class uint8

const (
	symbol   class = iota
	word           // starts with a letter
	number         // starts with a digit
	syllable       // one character of a script whose names have no spaces round them
)

type token struct {
	word     string // without apostrophes: "I'm" is "im"
	from, to int
	class    class
	capital  bool // "Sam", but neither "sam" nor "SAM", whose case tells nothing
	shout    bool // "SAM"
	camel    bool // "DataFrame"
}

// among reports whether the token is one of the marks.
func (t token) among(marks string) bool { return strings.Contains(marks, t.word) }

func newText(source string, role Role) *text {
	t := &text{role: role, source: source}
	t.fold(source)
	t.split(source)
	return t
}

func (t *text) fold(source string) {
	out := make([]byte, 0, len(source))
	t.origin = make([]int32, 0, len(source)+1)
	put := func(r rune, at int) {
		if n := len(out) - 1; (r == ' ' || r == '\n') && n >= 0 && (out[n] == ' ' || out[n] == '\n') {
			out[n] = min(out[n], byte(r)) // a line break outranks a space
			return
		}
		for out = utf8.AppendRune(out, r); len(t.origin) < len(out); {
			t.origin = append(t.origin, int32(at))
		}
	}
	skip := 0
	for at, r := range source {
		if at < skip {
			continue
		}
		if n := placeholderLength(source[at:]); n > 0 {
			put(rune(gap[0]), at)
			skip = at + n
			continue
		}
		parts := ""
		// Superscripts and fractions would turn into digits of another number.
		if r >= utf8.RuneSelf && !isSyllable(r) && !unicode.Is(unicode.No, r) {
			parts = string(norm.NFKD.PropertiesString(source[at:]).Decomposition())
		}
		if parts == "" || len(parts) > 9 {
			parts = string(r)
		}
		for _, part := range parts {
			if part = plain(part); part >= 0 {
				put(part, at)
			}
		}
	}
	t.folded = string(out)
	t.origin = append(t.origin, int32(len(source)))
}

func placeholderLength(s string) int {
	if s[0] != '[' {
		return 0
	}
	for _, kind := range kinds {
		if rest, ok := strings.CutPrefix(s[1:], string(kind)); ok && strings.HasPrefix(rest, "]") {
			return len(kind) + 2
		}
	}
	return 0
}

// plain gives the character that rules see for r, or -1 for none.
func plain(r rune) rune {
	switch {
	case r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
		return '\n'
	case r <= ' ':
		return ' '
	case r == '`' || r == '‘' || r == '’' || r == 'ʼ' || r == '´':
		return '\''
	case r < utf8.RuneSelf:
		return unicode.ToLower(r)
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return -1
	case unicode.IsSpace(r):
		return ' '
	case unicode.Is(unicode.Pd, r) || r == '−':
		return '-'
	case strings.ContainsRune("“”„«»「」《》", r):
		return '"'
	case r == '、' || r == '،':
		return ','
	case unicode.IsDigit(r):
		// Unicode lays every script's digits out in runs of ten from zero.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return unicode.ToLower(r)
}

func isSyllable(r rune) bool {
	return r >= 0xE00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

func inWord(r rune) bool {
	return isDigit(r) || (unicode.IsLetter(r) || unicode.IsMark(r)) && !isSyllable(r)
}

func isDigit[T rune | byte](c T) bool { return '0' <= c && c <= '9' }

func (t *text) split(source string) {
	t.tokens = make([]token, 0, len(t.folded)/4)
	for at := 0; at < len(t.folded); {
		r, size := utf8.DecodeRuneInString(t.folded[at:])
		tok := token{from: at, to: at + size}
		switch {
		case r == ' ':
			at++
			continue
		case isSyllable(r):
			tok.class = syllable
		case isDigit(r):
			tok.class, tok.to = number, t.wordEnd(at)
		case inWord(r):
			tok.class, tok.to = word, t.wordEnd(at)
			typed := source[t.origin[at]:t.origin[tok.to]]
			first, _ := utf8.DecodeRuneInString(typed)
			tok.capital = unicode.IsUpper(first) && (tok.to == at+size || strings.ContainsFunc(typed, unicode.IsLower))
			tok.shout = unicode.IsUpper(first) && !tok.capital
			tok.camel = !tok.shout && len(typed) > 4 && strings.ContainsFunc(typed[4:], unicode.IsUpper) && !strings.ContainsAny(typed, "'’")
		case t.possessiveAt(at) && at > 0 && t.folded[at-1] != ' ':
			tok.to++
		}
		if tok.word = t.folded[at:tok.to]; tok.class == word {
			tok.word = strings.ReplaceAll(tok.word, "'", "")
		}
		t.tokens = append(t.tokens, tok)
		at = tok.to
	}
}

// wordEnd takes in apostrophes, but parts "Sam's" and "d'Amélie" from the name.
func (t *text) wordEnd(from int) int {
	for i, r := range t.folded[from:] {
		at := from + i
		if inWord(r) {
			continue
		}
		if r != '\'' || t.possessiveAt(at) || !inWord(t.runeAt(at+1)) {
			return at
		}
		if head := t.folded[from:at]; head == "d" || head == "l" {
			return at + 1
		}
	}
	return len(t.folded)
}

func (t *text) possessiveAt(at int) bool {
	return strings.HasPrefix(t.folded[at:], "'s") && !inWord(t.runeAt(at+2))
}

// runeAt gives a space outside the text.
func (t *text) runeAt(at int) rune {
	if at < 0 || at >= len(t.folded) {
		return ' '
	}
	r, _ := utf8.DecodeRuneInString(t.folded[at:])
	return r
}

// at gives token i. Outside the text that is a line break, so rules look
// around without checking bounds.
func (t *text) at(i int) token {
	switch {
	case i < 0:
		return token{word: "\n"}
	case i >= len(t.tokens):
		return token{word: "\n", from: len(t.folded), to: len(t.folded)}
	}
	return t.tokens[i]
}

// glued reports whether token i follows the one before with no space.
func (t *text) glued(i int) bool {
	return i > 0 && i < len(t.tokens) && t.tokens[i-1].to == t.tokens[i].from
}

// after gives the first token, from i on, that starts at or after an offset.
func (t *text) after(i, offset int) int {
	for i < len(t.tokens) && t.tokens[i].from < offset {
		i++
	}
	return i
}

// tokenAt gives the token that an offset is in, or the next.
func (t *text) tokenAt(offset int) int {
	return sort.Search(len(t.tokens), func(i int) bool { return t.tokens[i].to > offset })
}

func (t *text) words(i, end int) []string {
	var words []string
	for _, tok := range t.tokens[i:end] {
		if tok.word != "\n" {
			words = append(words, tok.word)
		}
	}
	return words
}

// reach bounds what a pattern may read from one place. With patterns tried
// only at tokens, that makes time linear.
const reach = 160

// ahead gives what an anchored pattern matches at an offset, unless the match
// ends inside a word.
func (t *text) ahead(pattern lazy.Pattern, from int) string {
	match := pattern().FindString(t.folded[from:min(from+reach, len(t.folded))])
	if last, _ := utf8.DecodeLastRuneInString(match); inWord(last) && inWord(t.runeAt(from+len(match))) {
		return ""
	}
	return match
}

// runEnd gives the offset where characters stop being ok.
func (t *text) runEnd(from int, ok func(rune) bool) int {
	if n := strings.IndexFunc(t.folded[from:], func(r rune) bool { return !ok(r) }); n >= 0 {
		return from + n
	}
	return len(t.folded)
}

func anchored(pattern string) lazy.Pattern { return lazy.Regexp(`^(?:` + pattern + `)`) }

// past gives the token after an anchored pattern's match at token i, or i.
func (t *text) past(pattern lazy.Pattern, i int) int {
	from := t.at(i).from
	return t.after(i, from+len(t.ahead(pattern, from)))
}
