package model

import (
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
	"glassbox/internal/core/session"
)

// thinkTags are a pair that models are trained to reason between. Tags that people ask for in a
// prompt, such as <thinking>, are no such pair: what they hold is part of the answer.
type thinkTags struct {
	// kind is the Seal.Kind of reasoning that came between them, and goes back there.
	kind, open, close string
}

var (
	// The first pair is any model's. The second is Mistral's alone, and elsewhere a label that a prompt asked for.
	allThinkTags = []thinkTags{{"think", "<think>", "</think>"}, {"bracketed-think", "[THINK]", "[/THINK]"}}
	mistralModel = lazy.Regexp(`(?i)(mi|magi|mini)stral`)
)

// tagsOf finds the pair that a seal's reasoning came between.
func tagsOf(seal *session.Seal) (thinkTags, bool) {
	i := slices.IndexFunc(allThinkTags, func(t thinkTags) bool { return t.kind == seal.Kind })
	return allThinkTags[max(i, 0)], i >= 0
}

const (
	// mostMentions of the closing tag settle that an answer is about it.
	mostMentions = 16
	// mostSpace after a closing tag is waited through, to see whether the tag ends its line.
	mostSpace  = 16
	whiteSpace = " \t\r\n"
)

// phase is what a Content expects next.
type phase int

const (
	// beginning has had nothing but white space since the start, or since the closing tag.
	beginning phase = iota
	thinking
	// unsure is text that a closing tag would show to be reasoning, as when the
	// chat template wrote the opening one.
	unsure
	answering
)

// Content writes a reply's text for a server that may leave the model's
// reasoning in it, between think tags. How the text is cut into pieces makes no difference.
type Content struct {
	draft         *Draft
	seal          session.Seal
	text, thought *Block
	phase         phase
	// tags are those to look for, and inside is the pair of the latest reasoning.
	tags   []thinkTags
	inside thinkTags
	fences codeFences
	// stretches are where the text stood among all that was written, up to the latest reasoning.
	stretches []stretch
	// held may be the start of a tag. size counts all the bytes written.
	held           string
	size, mentions int
	// parsed servers find a template's opening tag themselves, so their text is seldom reasoning.
	parsed bool
}

// stretch is a run of text that ended when so many bytes had been written, and so many of them were text.
type stretch struct{ written, text int }

// Content starts the reply's text. format names the seal of any reasoning in it.
func (d *Draft) Content(t Target, format string) *Content {
	d.content = &Content{draft: d, seal: session.Seal{Format: format, Model: t.ID}, parsed: t.Info.Counting == CountLocal, tags: allThinkTags[:1]}
	if mistralModel().MatchString(t.ID) {
		d.content.tags = allThinkTags
	}
	return d.content
}

// Write takes the next piece.
func (c *Content) Write(piece string) {
	if piece == "" {
		return
	}
	c.draft.heard++ // it may be held back
	if c.text == nil {
		c.text = c.draft.Open(Part{Kind: PartText})
	}
	c.size += len(piece)
	rest := c.held + piece
	for c.held = ""; rest != ""; {
		if c.phase == beginning {
			rest = c.begin(rest)
		} else {
			rest = c.untilTag(rest)
		}
	}
}

var (
	// talk goes on with a sentence whose first word is the opening tag.
	talk = lazy.Regexp(`^( [a-z]|[,:] )`)
	// A tag is only mentioned after an opening quote. A closing one with no opening one is also
	// only mentioned in code, or in the middle of a sentence that goes on along its line.
	openQuote   = lazy.Regexp("(^|[\\s(])[`\"'“‘«(\\[*]+$")
	indented    = lazy.Regexp(`^(    |\t)`)
	midSentence = lazy.Regexp(`[^\s.!?。！？] +$`)
	lineStart   = lazy.Regexp(`\n {0,3}$`)
)

// find gives the place of the first tag, or of an ending that may become one. Without either it gives len(s).
func (c *Content) find(s string) (at int, tags thinkTags) {
	for at := range len(s) {
		for _, t := range c.tags {
			if rest := s[at:]; rest[0] == t.open[0] && (agree(rest, t.open) || agree(rest, t.close)) {
				return at, t
			}
		}
	}
	return len(s), tags
}

// agree reports whether either starts with the other.
func agree(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }

// tooShort reports whether more must come before the tag that starts s can be judged.
func (t thinkTags) tooShort(s string) bool {
	return agree(s, t.open) && len(s) < len(t.open)+2 || agree(s, t.close) && len(s) < len(t.close)
}

// opens reports whether s starts with an opening tag that is not the first word of a sentence.
func (t thinkTags) opens(s string) bool {
	after, found := strings.CutPrefix(s, t.open)
	return found && !talk().MatchString(after[:2])
}

func (c *Content) begin(piece string) (rest string) {
	rest = strings.TrimLeft(piece, whiteSpace)
	if c.thought == nil {
		c.put(piece[:len(piece)-len(rest)])
	}
	at, t := c.find(rest)
	switch {
	case rest == "", at == 0 && t.tooShort(rest):
		c.held = rest
		return ""
	case at == 0 && (t.opens(rest) || strings.HasPrefix(rest, t.close)):
		c.think(t, c.thought == nil)
		return strings.TrimPrefix(rest, t.open)
	case c.reasoned():
		c.phase = answering
	default:
		c.phase = unsure
	}
	return rest
}

// reasoned reports whether the reply already has its reasoning, which comes first among the blocks.
func (c *Content) reasoned() bool { return c.draft.blocks[0].Kind == PartReasoning }

// think starts reasoning, or goes on with it. withText makes reasoning of the text so far too.
func (c *Content) think(t thinkTags, withText bool) {
	if c.thought == nil {
		c.seal.Kind = t.kind
		c.thought = c.draft.OpenReasoning(new(c.seal))
	} else if c.thought.words.Len() > 0 {
		c.thought.Write("\n\n")
	}
	if said := c.text.words.String(); withText && said != "" {
		c.text.words.Reset()
		c.fences = codeFences{}
		said = strings.TrimSpace(said)
		c.thought.words.WriteString(said)
		c.draft.emit(Delta{Kind: DeltaReasoning, Text: said, ReplacesText: true})
	}
	c.phase, c.inside = thinking, t
}

// untilTag writes what comes before the next tag, and then acts on the tag or writes it as words.
func (c *Content) untilTag(piece string) (rest string) {
	at, t := c.find(piece)
	c.put(piece[:at])
	rest = piece[at:]
	if rest == "" || t.tooShort(rest) {
		c.held = rest
		return ""
	}
	after, closes := strings.CutPrefix(rest, t.close)
	said := c.text.words.String()
	switch {
	case !closes:
		if c.phase != thinking && t.opens(rest) && lineStart().MatchString(tail(said)) && !c.fences.open(said) {
			c.stretches = append(c.stretches, stretch{c.size - len(rest), len(said)})
			c.think(t, false)
		} else {
			c.put(t.open)
		}
		return rest[len(t.open):]
	case c.phase == thinking && t == c.inside && !openQuote().MatchString(tail(c.thought.words.String())):
		c.endThought()
		return after
	case c.phase == unsure:
		line := said[strings.LastIndexByte(said, '\n')+1:]
		quoted := openQuote().MatchString(line) || indented().MatchString(line) || strings.Count(line, "`")%2 == 1 ||
			c.fences.open(said) || strings.Count(said, t.open) > strings.Count(said, t.close)
		space, mid := after[:len(after)-len(strings.TrimLeft(after, whiteSpace))], midSentence().MatchString(line)
		if !quoted && mid && space == after && len(space) <= mostSpace {
			c.held = rest
			return ""
		}
		if !quoted && (!mid || len(space) <= mostSpace && strings.Contains(space, "\n")) {
			c.think(t, true)
			c.endThought()
			return after
		}
		if c.mentions++; c.mentions >= mostMentions {
			c.phase = answering
		}
	}
	c.put(t.close)
	return after
}

// tail is enough of s to tell what comes just before a tag.
func tail(s string) string { return s[max(0, len(s)-8):] }

func (c *Content) endThought() {
	words := strings.TrimSpace(c.thought.words.String())
	if len(words) < c.thought.words.Len() {
		c.thought.words.Reset()
		c.thought.words.WriteString(words)
	}
	c.phase = beginning
}

func (c *Content) put(words string) {
	switch {
	case c.phase == thinking && c.thought.words.Len() == 0:
		c.thought.Write(strings.TrimLeft(words, whiteSpace))
	case c.phase == thinking:
		c.thought.Write(words)
	case words != "":
		c.text.words.WriteString(words)
		c.draft.spoke = true
		c.draft.emit(Delta{Kind: DeltaText, Text: words, Unsure: c.phase == unsure && !c.parsed})
	}
}

// flush ends the wait for a tag. One that ends the text's last line closes reasoning only if a call follows. c may be nil.
func (c *Content) flush() {
	if c == nil || c.held == "" {
		return
	}
	_, t := c.find(c.held)
	calls := slices.ContainsFunc(c.draft.blocks, func(b *Block) bool { return b.Kind == PartCall })
	if c.phase == unsure && calls && strings.HasPrefix(c.held, t.close) {
		c.think(t, true)
	} else {
		c.put(c.held)
	}
	c.held = ""
}

// answerOf drops the tokens that spell the reasoning and its tags. c may be nil.
func (c *Content) answerOf(tokens []session.Token) (kept []session.Token) {
	if c == nil || c.thought == nil {
		return tokens
	}
	at, text := 0, 0
	for _, s := range append(c.stretches, stretch{c.size, c.text.words.Len()}) {
		from := s.written - (s.text - text)
		for text = s.text; len(tokens) > 0; at, tokens = at+len(tokens[0].Text), tokens[1:] {
			token := tokens[0]
			start, end := max(from-at, 0), min(s.written-at, len(token.Text))
			if start == 0 && end == len(token.Text) {
				kept = append(kept, token)
			} else if start < end {
				kept = append(kept, session.Token{Text: token.Text[start:end]})
			}
			if end < len(token.Text) {
				break
			}
		}
	}
	return kept
}
