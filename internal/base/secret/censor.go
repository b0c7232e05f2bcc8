package secret

import (
	"slices"
	"strings"
)

// Blank starts what a Censor leaves of a key that is long enough. Stars make up the rest.
const Blank = "[masked key]"

// Blanked reports whether a text has had a key blanked.
func Blanked(text string) bool { return strings.Contains(text, Blank) }

// Censor blanks keys of known shapes in what goes to other people. A text keeps its length,
// and JSON stays valid, so that offsets into it still hold. It is not safe for concurrent use.
type Censor struct {
	index index
	// keys has the start of each different key.
	keys []string
}

// Text blanks the keys in a text, and pieces of those that it has met before.
func (c *Censor) Text(text string) string {
	spans := c.index.search(text, false)
	if len(spans) == 0 {
		return text
	}
	c.count(text)
	out := []byte(text)
	for _, s := range spans {
		size := s.To - s.From
		if copy(out[s.From:], strings.Repeat("*", size)); size >= len(Blank) {
			copy(out[s.From:], Blank)
		}
	}
	return string(out)
}

// count takes a key that was cut short for the whole one.
func (c *Censor) count(text string) {
	for _, s := range Find(text) {
		key := unescape(text[s.From:s.To]).text
		if i := slices.IndexFunc(c.keys, func(k string) bool { return strings.HasPrefix(k, key) || strings.HasPrefix(key, k) }); i < 0 && len(c.keys) < maxValues {
			c.keys = append(c.keys, strings.Clone(key))
		} else if i >= 0 && len(key) > len(c.keys[i]) {
			c.keys[i] = strings.Clone(key)
		}
	}
}

// Count is how many different keys it has blanked.
func (c *Censor) Count() int { return len(c.keys) }

// Stream censors a text that arrives in pieces, by holding back the word that may not be whole yet.
type Stream struct {
	*Censor
	sent, held string
}

// Add returns what can be passed on, now that a piece has come.
func (s *Stream) Add(piece string) string {
	s.held += piece
	end := len(s.held)
	for end > 0 && s.held[end-1] > ' ' && s.held[end-1] < 0x80 && len(s.held)-end < maxKey {
		end--
	}
	return s.pass(end)
}

// Flush returns what was held back, and starts a new text.
func (s *Stream) Flush() string {
	defer func() { s.sent = "" }()
	return s.pass(len(s.held))
}

func (s *Stream) pass(n int) string {
	if n == 0 {
		return ""
	}
	// Of what was sent, only a private key's first line or a key's name bears on what follows.
	keep := 2 * ruleContext
	if i := strings.LastIndex(s.sent, "-----BEGIN"); i >= 0 {
		keep = min(Reach, max(keep, len(s.sent)-i))
	}
	before := s.sent[max(0, len(s.sent)-keep):]
	s.sent, s.held = before+s.held[:n], s.held[n:]
	return s.Text(s.sent)[len(before):]
}
