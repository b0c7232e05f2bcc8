package prompt

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"

	"glassbox/internal/core/session"
)

// No public tokenizer fits most providers, so a text is described by how much
// it has of the things that all tokenizers charge for. Only their prices differ.
type feature int

const (
	word feature = iota
	// longWord counts a word's letters after the seventh.
	longWord
	// oddWord counts words that touch a digit or an earlier word, as in names in code.
	oddWord
	line
	indent
	number
	digit
	sign
	// moreSign counts signs that follow another.
	moreSign
	// alphabet counts letters of two bytes: accented Latin, Greek, Cyrillic and the like.
	alphabet
	han
	// rareHan counts again the characters that simplified Chinese does not use, which tokenizers know less well.
	rareHan
	kana
	otherScript
	emoji
	pixels
	// Frames are what a provider puts around a message, a call or result, and a tool's definition.
	messageFrame
	callFrame
	toolFrame
	features
)

// prices give a feature's usual cost in tokens, and how far tokenizers stray
// from it (one standard deviation). docs/evidence.md gives the error of the totals.
var prices = [features]struct{ usual, spread float64 }{
	word:         {1, 0.06},
	longWord:     {0.25, 0.12},
	oddWord:      {1.2, 0.25},
	line:         {1.05, 0.4},
	indent:       {0.35, 0.4},
	number:       {1, 0.4},
	digit:        {0.45, 0.4},
	sign:         {0.95, 0.2},
	moreSign:     {0.05, 0.15},
	alphabet:     {0.32, 0.25},
	han:          {0.7, 0.6},
	rareHan:      {0.65, 0.3},
	kana:         {0.75, 0.4},
	otherScript:  {0.75, 0.6},
	emoji:        {2, 1},
	pixels:       {1.0 / 750, 1.0 / 1000},
	messageFrame: {4, 3},
	callFrame:    {12, 12},
	toolFrame:    {10, 12},
}

// Shape is how much of each feature something has.
type Shape [features]float64

// Tokens is the size for a model whose tokenizer is not known.
func (s *Shape) Tokens() int { return usualTokenizer.Size(s) }

func (s *Shape) read(text string) {
	letters, previous := 0, ' '
	for _, r := range text {
		isLetter := r < utf8.RuneSelf && unicode.IsLetter(r)
		if !isLetter || unicode.IsUpper(r) && unicode.IsLower(previous) {
			letters = 0
		}
		switch {
		case isLetter:
			letters++
			s.letter(letters, previous)
		case r == '\n':
			s.countIf(previous != '\n', line)
		case unicode.IsSpace(r):
			s.countIf(previous == '\n', indent)
		case '0' <= r && r <= '9':
			s.countIf(!unicode.IsDigit(previous), number)
			s[digit]++
		case r < utf8.RuneSelf && previous < utf8.RuneSelf && (unicode.IsPunct(previous) || unicode.IsSymbol(previous)):
			s[moreSign]++
		default:
			class := classOf(r)
			s[class]++
			s.countIf(class == han && !simplified()[r], rareHan)
		}
		previous = r
	}
}

func (s *Shape) letter(nth int, previous rune) {
	switch {
	case nth > 7:
		s[longWord]++
	case nth > 1:
	case unicode.IsLetter(previous) || unicode.IsDigit(previous):
		s[oddWord]++
	default:
		s[word]++
	}
}

func (s *Shape) countIf(yes bool, f feature) {
	if yes {
		s[f]++
	}
}

func classOf(r rune) feature {
	switch {
	case r < utf8.RuneSelf:
		return sign
	case r < 0x800:
		return alphabet
	case 0x3040 <= r && r <= 0x30ff:
		return kana
	case unicode.Is(unicode.Han, r):
		return han
	case r > 0xffff:
		return emoji
	}
	return otherScript
}

// simplified holds the characters of GB 2312, the standard set for simplified Chinese.
var simplified = sync.OnceValue(func() map[rune]bool {
	var codes []byte
	for row := byte(0xb0); row <= 0xf7; row++ {
		for cell := byte(0xa1); cell <= 0xfe; cell++ {
			codes = append(codes, row, cell)
		}
	}
	text, _ := simplifiedchinese.GBK.NewDecoder().Bytes(codes) // a decoder replaces what it does not know
	set := map[rune]bool{}
	for _, r := range string(text) {
		set[r] = true
	}
	return set
})

// CardShape describes what a card adds to a request.
func CardShape(c *session.Card) *Shape {
	s := &Shape{}
	switch {
	case c.Metadata.Image != nil:
		s[messageFrame], s[pixels] = 1, float64(c.Metadata.Image.Width*c.Metadata.Image.Height)
	case c.Type == session.ToolCall || c.Type == session.ToolResult:
		s[callFrame] = 1
		s.read(c.Metadata.ToolName)
		s.read(c.Content)
	default:
		return TextShape(Text(c))
	}
	return s
}

// TextShape describes what a message or the instructions add to a request.
func TextShape(text string) *Shape {
	s := &Shape{}
	if !Blank(text) {
		s[messageFrame] = 1
		s.read(text)
	}
	return s
}

// ToolShape describes what a tool's definition adds to a request.
func ToolShape(t session.ToolDef) *Shape {
	s := &Shape{toolFrame: 1}
	s.read(t.Name)
	s.read(t.Description)
	s.read(string(t.Schema))
	return s
}

// Supplied estimates the tokens that repairs put into a request, which belong to no card.
func Supplied(repairs []session.Repair) (tokens int) {
	for _, r := range repairs {
		s := &Shape{}
		switch r.Kind {
		case "missing_opening":
			s = TextShape(missingOpening)
		case "missing_result":
			s[callFrame] = 1
			s.read(missingResult)
		case "empty_result":
			s.read(emptyResult)
		}
		tokens += len(r.CardIDs) * s.Tokens()
	}
	return tokens
}
