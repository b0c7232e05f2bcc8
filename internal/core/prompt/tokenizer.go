package prompt

import (
	"slices"
	"strings"

	"glassbox/internal/core/session"
)

// Tokenizer holds what a family of models charges for each feature, in tokens.
type Tokenizer [features]float64

// usualTokenizer is o200k, which is OpenAI's and lies in the middle of the rest.
var usualTokenizer = tokenizer(prices[han].usual, prices[rareHan].usual, prices[kana].usual)

// families are known by a part of a model's name, and the first to match counts.
// Tokenizers are much alike on English and code, and differ threefold on Chinese
// and Japanese. Each was fitted to the family's published tokenizer (for Claude,
// Claude 2's, the last to be published) on nine texts: model-written passages, the
// Debian Reference and Python's codec samples, each in simplified Chinese,
// traditional Chinese and Japanese.
var families = []struct {
	names []string
	*Tokenizer
}{
	{[]string{"claude"}, tokenizer(1, 0.7, 0.9)},
	{[]string{"gemini", "gemma"}, tokenizer(0.6, 0.35, 0.45)},
	{[]string{"gpt-4o", "gpt-4."}, usualTokenizer},
	{[]string{"gpt-4", "gpt-3.5"}, tokenizer(1.15, 0.85, 0.9)},
	{[]string{"qwen", "qwq"}, tokenizer(0.55, 0.7, 0.6)},
	{[]string{"mistral-7b", "mistral:", "mixtral", "llama-2", "llama2", "tinyllama", "codellama"}, tokenizer(1.1, 0.7, 1.05)},
	{[]string{"llama-4", "llama4"}, tokenizer(0.6, 0.2, 0.55)},
	{[]string{"llama", "smollm3"}, tokenizer(0.75, 0.4, 0.6)},
	{[]string{"deepseek"}, tokenizer(0.5, 0.35, 0.7)},
	{[]string{"stral"}, tokenizer(0.95, 0.45, 0.6)}, // Mistral, Ministral, Devstral and the like
	{[]string{"smollm"}, tokenizer(1.8, 1.25, 1.45)},
}

func tokenizer(perHan, perRareHan, perKana float64) *Tokenizer {
	t := &Tokenizer{}
	for f, price := range prices {
		t[f] = price.usual
	}
	t[han], t[rareHan], t[kana] = perHan, perRareHan, perKana
	return t
}

// TokenizerOf goes by the model's own name in provider/model, since a provider may serve any family.
func TokenizerOf(model string) *Tokenizer {
	name := strings.ToLower(model[strings.LastIndex(model, "/")+1:])
	for _, family := range families {
		if slices.ContainsFunc(family.names, func(part string) bool { return strings.Contains(name, part) }) {
			return family.Tokenizer
		}
	}
	return usualTokenizer
}

// Size is what a part of a request is shown to take. It depends on the part's
// own content alone, so nothing else that happens in a session can move it.
func (t *Tokenizer) Size(s *Shape) int { return whole(t.tokens(s)) }

// whole rounds a number of tokens that is not negative.
func whole(tokens float64) int { return int(tokens + 0.5) }

// Resize sets a new card's estimate, which was made with no model in view.
func (t *Tokenizer) Resize(c *session.Card) {
	// Families differ on nothing below U+2E80, where the Han radicals begin.
	eastern := func(r rune) bool { return r >= 0x2e80 }
	if strings.ContainsFunc(c.Content, eastern) || strings.ContainsFunc(c.Metadata.FileName, eastern) {
		c.TokenEstimate = t.Size(CardShape(c))
	}
}

func (t *Tokenizer) tokens(s *Shape) (tokens float64) {
	for f := range s {
		tokens += s[f] * t[f]
	}
	return tokens
}
