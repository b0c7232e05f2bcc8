package redact

import (
	"regexp"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/base/lazy"

	"golang.org/x/text/unicode/norm"
)

const placeholders = `\[(?:name|school|email|phone|address|id|card|handle|secret|birthday|hidden)\]`

// gap stands for a placeholder in folded text, so no rule can read into one.
const gap = "\x00"

var (
	placeholder  = anchored(placeholders)
	abbreviation = anchored(`(?:\pL|mrs?|ms|mx|dr|prof|sra?|st)$`)
	linkEscapes  = map[string]rune{"%20": '+', "%40": '@'}
)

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
	// filler is a line break or a mark within a name, which phrases are read without: "J. Smith", "ana-ruiz".
	filler bool
}

// among reports whether the token is one of the marks.
func (t token) among(marks string) bool { return strings.Contains(marks, t.word) }

func newText(source string, role Role) *text {
	t := &text{role: role, source: source}
	t.fold()
	t.split()
	return t
}

func (t *text) fold() {
	source, out := t.source, make([]byte, 0, len(t.source))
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
		if r == '[' && placeholder().MatchString(source[at:]) {
			put(rune(gap[0]), at)
			skip = at + strings.IndexByte(source[at:], ']') + 1
			continue
		}
		if mark, ok := linkEscapes[source[at:min(at+3, len(source))]]; ok {
			r, skip = mark, at+3
		}
		parts := string(r)
		// Superscripts and fractions would turn into digits of another number.
		if r >= utf8.RuneSelf && !isSyllable(r) && !unicode.Is(unicode.No, r) && len(norm.NFKD.String(parts)) <= 9 {
			parts = norm.NFKD.String(parts)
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

// plain gives the character that rules see for r, or -1 for none.
func plain(r rune) rune {
	switch {
	case r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
		return '\n'
	case r <= ' ' || unicode.IsSpace(r):
		return ' '
	case r == '`' || r == '‘' || r == '’' || r == 'ʼ' || r == '´':
		return '\''
	case r < utf8.RuneSelf:
		return unicode.ToLower(r)
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return -1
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

func (t *text) split() {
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
			typed := t.source[t.origin[at]:t.origin[tok.to]]
			first, _ := utf8.DecodeRuneInString(typed)
			tok.capital = unicode.IsUpper(first) && (tok.to == at+size || strings.ContainsFunc(typed, unicode.IsLower))
			tok.shout = unicode.IsUpper(first) && !tok.capital
		case t.possessiveAt(at):
			tok.to++
		default:
			before := t.at(len(t.tokens) - 1)
			joins := strings.ContainsRune("-_+.", r) && before.class != symbol && inWord(t.runeAt(at+1))
			tok.filler = r == '\n' || before.to == at && (joins || r == '.' && abbreviation().MatchString(before.word))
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

// runeAt gives no letter at the text's end.
func (t *text) runeAt(at int) rune {
	r, _ := utf8.DecodeRuneInString(t.folded[at:])
	return r
}

// at gives token i. Outside the text that is a line break, so rules look around without checking bounds.
func (t *text) at(i int) token {
	if i < 0 {
		return token{word: "\n"}
	} else if i >= len(t.tokens) {
		return token{word: "\n", from: len(t.folded), to: len(t.folded)}
	}
	return t.tokens[i]
}

// glued reports whether token i follows the one before with no space.
func (t *text) glued(i int) bool {
	return i > 0 && i < len(t.tokens) && t.tokens[i-1].to == t.tokens[i].from
}

// nextWord gives the first token after i that is no filler.
func (t *text) nextWord(i int) int {
	for i++; t.at(i).filler; {
		i++
	}
	return i
}

// tokenAt gives the token that an offset is in, or the next.
func (t *text) tokenAt(offset int) int {
	return sort.Search(len(t.tokens), func(i int) bool { return t.tokens[i].to > offset })
}

func (t *text) words(i, end int) (words []string) {
	for _, tok := range t.tokens[i:end] {
		if !tok.filler {
			words = append(words, tok.word)
		}
	}
	return words
}

// reach bounds what a pattern may read from one place. With patterns tried only at tokens, that makes time linear.
const reach = 160

// ahead gives what an anchored pattern matches at an offset, unless the match ends inside a word.
func (t *text) ahead(pattern lazy.Pattern, from int) string {
	match := pattern().FindString(t.folded[from:min(from+reach, len(t.folded))])
	if last, _ := utf8.DecodeLastRuneInString(match); inWord(last) && inWord(t.runeAt(from+len(match))) {
		return ""
	}
	return match
}

func anchored(pattern string) lazy.Pattern { return lazy.Regexp(`^(?:` + pattern + `)`) }

// past gives the token after an anchored pattern's match at token i, or i.
func (t *text) past(pattern lazy.Pattern, i int) int {
	from := t.at(i).from
	return max(i, t.tokenAt(from+len(t.ahead(pattern, from))))
}

var anyPlaceholder = lazy.Regexp(placeholders)

// Unredacted matches what a text may have been before its details were removed. It is nil if none was.
func Unredacted(text string) *regexp.Regexp {
	parts := anyPlaceholder().Split(text, -1)
	if len(parts) < 2 {
		return nil
	}
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	form, _ := regexp.Compile("^" + strings.Join(parts, "(?s:.+)") + "$") // what is not UTF-8 matches nothing
	return form
}
