package secret

import (
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
)

// Blank starts what a Censor leaves of a key, and shortBlank of one that is too short for it. Stars make up the rest.
const Blank, shortBlank = "[masked key]", "[mask]"

var blanks = lazy.Regexp(`\[mask(?:ed key)?\]\**`)

// Blanked reports whether a text has had a key blanked.
func Blanked(text string) bool {
	return strings.Contains(text, Blank) || strings.Contains(text, shortBlank)
}

// BlankLike blanks a text where a censored version of it has blanks, which it finds by what stands just before each.
func BlankLike(text, censored string) string {
	const lead = 12
	out, done, read := []byte(text), 0, 0
	for _, at := range blanks().FindAllStringIndex(censored, -1) {
		between, blank := censored[read:at[0]], censored[at[0]:at[1]]
		before := between[max(0, len(between)-lead):]
		// Those words may stand earlier too.
		for range max(1, strings.Count(between, before)*min(1, len(before))) {
			i := strings.Index(text[done:], before)
			if i < 0 {
				return text
			}
			done += i + len(before)
		}
		done, read = done+copy(out[done:], blank), at[1]
	}
	return string(out)
}

// Censor blanks keys of known shapes, and passwords that stand beside their names, in what goes to other people. A text keeps
// its length, and JSON stays valid, so that offsets into it still hold. It is not safe for concurrent use.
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
		} else if size >= len(shortBlank) {
			copy(out[s.From:], shortBlank)
		}
	}
	return string(out)
}

// Blanks reports whether Text would change a text.
func (c *Censor) Blanks(text string) bool { return len(c.index.search(text, false)) > 0 }

// count takes a key that was cut short for the whole one.
func (c *Censor) count(text string) {
	v := unescape(text)
	for _, s := range merge(append(Find(text), v.locate(assigned(v.text))...)) {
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
