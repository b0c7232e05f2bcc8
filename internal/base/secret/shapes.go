// Package secret finds passwords and keys in text, and masks them.
//
// Find knows keys by their shape. A Set also knows the values in a workspace's
// secret files, and its Masker puts placeholders in their place before a model
// reads them. A Censor blanks keys in what is handed to other people.
package secret

import (
	"cmp"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
)

// Span is where a secret lies in a text, in bytes.
type Span struct {
	From, To int
	// Name is that of its setting or of its rule.
	Name string
}

// Find returns the strings of well-known key shapes, in order. A private key is one span, with its marker lines.
func Find(text string) []Span {
	v := unescape(text)
	found := shapes(v.text)
	for _, key := range privateKeys(v.text) {
		found = append(found, key.whole)
	}
	return merge(v.locate(found))
}

const (
	// ruleContext is how far from a key a rule may look for the name that it was given.
	ruleContext = 100
	// maxKey is the length above which an unbroken run of characters is data, such as a picture.
	maxKey = 8 << 10
)

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isAlnum(c byte) bool  { return isLower(c) || isUpper(c) || isDigit(c) }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func inKey(c byte) bool    { return isAlnum(c) || c == '+' || c == '/' || c == '_' || c == '-' }

// nextRun finds the first run of such bytes from an offset on. It is empty at the end of the text.
func nextRun(text string, at int, such func(byte) bool) (from, to int) {
	for from = at; from < len(text) && !such(text[from]); from++ {
	}
	for to = from; to < len(text) && such(text[to]); to++ {
	}
	return from, to
}

// looksRandom tells a key from a name or a slug, such as "sk-telecom-results-2024":
// some part of it is too long for a word, or keeps changing between digits, small letters and capitals.
func looksRandom(text string) bool {
	for from, to := nextRun(text, 0, isAlnum); from < to; from, to = nextRun(text, to, isAlnum) {
		changes, stretch, longest := 0, 1, 0
		for i := from + 1; i < to; i++ {
			a, b := text[i-1], text[i]
			if stretch++; isDigit(a) != isDigit(b) || isLower(a) && isUpper(b) {
				changes, stretch = changes+1, 1
			}
			longest = max(longest, stretch)
		}
		if n := to - from; longest >= 20 || n >= 8 && changes >= 3 && changes*5 >= n || n >= 16 && countDigits(text[from:to]) >= 4 {
			return true
		}
	}
	return false
}

// isToken is stricter than looksRandom, for where names are usual: a long word or one in camel case is none.
func isToken(text string) bool {
	capitals := 0
	for i := range len(text) {
		if isUpper(text[i]) {
			capitals++
		}
	}
	mixed := capitals*4 >= len(text) && strings.ToUpper(text) != text
	return len(text) >= minFragment && looksRandom(text) && !isReference(text) && (countDigits(text) > 0 || mixed)
}

func countDigits(text string) (n int) {
	for i := range len(text) {
		if isDigit(text[i]) {
			n++
		}
	}
	return n
}

// shapes finds all but private keys. Rules are read, compiled and tried only around what looks random.
func shapes(text string) []Span {
	found := addressPasswords(text)
	start, end := 0, 0
	try := func() {
		if start < end {
			for _, r := range rules().suggested(text[start:end]) {
				found = append(found, r.find(text, start, end)...)
			}
		}
	}
	for from, to := nextRun(text, 0, inKey); from < to; from, to = nextRun(text, to, inKey) {
		if to-from < minFragment || to-from > maxKey || !looksRandom(text[from:to]) {
			continue
		}
		// A window that has grown long ends between two keys, so that it suggests few rules.
		if from-ruleContext > end || end-start > 4*ruleContext && strings.ContainsAny(text[max(start, end-ruleContext):from], " \n\"") {
			try()
			start = max(0, from-ruleContext)
		}
		end = min(len(text), to+ruleContext)
	}
	try()
	return found
}

const addressPassword = "url-password"

var login = lazy.Regexp(`^://([^\s:/@"'<>]*)(?::([^\s/"'<>]*))?@[\w\[]`)

// addressPasswords finds the password in scheme://user:password@host, unless it is one that examples use, and a token in the user's place.
func addressPasswords(text string) (found []Span) {
	for at := range indexes(text, "://") {
		rest := text[at:min(len(text), at+300)]
		if end := strings.IndexAny(rest[3:], "/@ \n"); end < 0 || rest[3+end] != '@' {
			continue
		}
		if m := login().FindStringSubmatchIndex(rest); m != nil {
			if isToken(rest[m[2]:m[3]]) {
				found = append(found, Span{at + m[2], at + m[3], addressPassword})
			}
			if m[4] < 0 {
				continue
			}
			if password := rest[m[4]:m[5]]; len(password) >= minValue && !isReference(password) && !isCommon(password) {
				found = append(found, Span{at + m[4], at + m[5], addressPassword})
			}
		}
	}
	return found
}

// indexes gives each offset of part in text.
func indexes(text, part string) func(func(int) bool) {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(part) {
			i := strings.Index(text[at:], part)
			if at += i; i < 0 || !yield(at) {
				return
			}
		}
	}
}

// merge sorts spans and joins those that overlap. Of those that start together, the first gives its name.
func merge(spans []Span) (joined []Span) {
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.From, b.From) })
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && s.From < joined[last].To {
			joined[last].To = max(joined[last].To, s.To)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}
