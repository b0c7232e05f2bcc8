package model

import (
	"regexp"
	"strings"

	"glassbox/internal/session"
)

const (
	thinkOpen, thinkClose = "<think>", "</think>"
	// tagged is the Seal.Kind of reasoning that came in the content, and goes back there.
	tagged = "think"
	// mostMentions of the closing tag settle that an answer is about it.
	mostMentions = 16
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
	// held may be the start of a tag. size counts all the bytes written.
	held           string
	size, mentions int
	// parsed servers find a template's opening tag themselves, so their text is seldom reasoning.
	parsed bool
}

// Content starts the reply's text. format names the seal of any reasoning in it.
func (d *Draft) Content(t Target, format string) *Content {
	d.content = &Content{draft: d, seal: session.Seal{Format: format, Model: t.ID, Kind: tagged}, parsed: t.Info.Counting == CountLocal}
	return d.content
}

// Write takes the next piece.
func (c *Content) Write(piece string) {
	if piece == "" {
		return
	}
	if c.text == nil {
		c.text = c.draft.Open(Part{Kind: PartText})
	}
	c.size += len(piece)
	rest := c.held + piece
	for c.held = ""; rest != ""; {
		switch c.phase {
		case beginning:
			rest = c.begin(rest)
		case answering:
			c.put(rest)
			return
		default:
			rest = c.untilClosed(rest)
		}
	}
}

var (
	// talk goes on with a sentence whose first word is the opening tag.
	talk = regexp.MustCompile(`^( [a-z]|[,:] )`)
	// A tag is only mentioned after an opening quote. A closing one with no opening one
	// is also only mentioned in the middle of a sentence, or in indented code.
	openQuote   = regexp.MustCompile("(^|[\\s(])[`\"'“‘«(\\[*]+$")
	midSentence = regexp.MustCompile(`(^(    |\t).*|[^\s.!?。！？] +)$`)
	fence       = regexp.MustCompile("(?m)^ *(```|~~~)")
)

func (c *Content) begin(piece string) (rest string) {
	rest = strings.TrimLeft(piece, " \t\r\n")
	if c.thought == nil {
		c.put(piece[:len(piece)-len(rest)])
	}
	after, opens := strings.CutPrefix(rest, thinkOpen)
	switch {
	case strings.HasPrefix(thinkOpen, rest), strings.HasPrefix(thinkClose, rest) && rest != thinkClose, opens && len(after) < 2:
		c.held = rest
		return ""
	case opens && !talk.MatchString(after):
		c.think()
		return after
	case strings.HasPrefix(rest, thinkClose):
		c.think()
		return rest
	case c.reasoned():
		c.phase = answering
	default:
		c.phase = unsure
	}
	return rest
}

// reasoned reports whether the reply already has its reasoning, which comes first among the blocks.
func (c *Content) reasoned() bool { return c.draft.blocks[0].Kind == PartReasoning }

// think makes reasoning of the text so far.
func (c *Content) think() {
	if c.thought == nil {
		c.thought = c.draft.OpenReasoning(new(c.seal))
	} else if c.thought.words.Len() > 0 {
		c.thought.Write("\n\n")
	}
	if said := c.text.words.String(); said != "" {
		c.text.words.Reset()
		said = strings.TrimSpace(said)
		c.thought.words.WriteString(said)
		c.draft.emit(Delta{Kind: DeltaReasoning, Text: said, ReplacesText: true})
	}
	c.phase = thinking
}

func (c *Content) untilClosed(piece string) (rest string) {
	before, rest, found := strings.Cut(piece, thinkClose)
	if at := strings.LastIndexByte(piece, '<'); !found && at >= 0 && strings.HasPrefix(thinkClose, piece[at:]) {
		before, c.held = piece[:at], piece[at:]
	}
	c.put(before)
	switch {
	case !found:
	case c.mentioned():
		c.put(thinkClose)
		if c.mentions++; c.phase == unsure && c.mentions >= mostMentions {
			c.phase = answering
		}
	default:
		if c.phase == unsure {
			c.think()
		}
		words := strings.TrimSpace(c.thought.words.String())
		if len(words) < c.thought.words.Len() {
			c.thought.words.Reset()
			c.thought.words.WriteString(words)
		}
		c.phase = beginning
	}
	return rest
}

// mentioned reports whether a closing tag that comes next is being talked about.
func (c *Content) mentioned() bool {
	if c.phase == thinking {
		said := c.thought.words.String()
		return openQuote.MatchString(said[max(0, len(said)-8):])
	}
	said := c.text.words.String()
	line := said[strings.LastIndexByte(said, '\n')+1:]
	return openQuote.MatchString(line) || midSentence.MatchString(line) || strings.Count(line, "`")%2 == 1 ||
		len(fence.FindAllStringIndex(said, -1))%2 == 1 || strings.Count(said, thinkOpen) > strings.Count(said, thinkClose)
}

func (c *Content) put(words string) {
	switch {
	case c.phase == thinking && c.thought.words.Len() == 0:
		c.thought.Write(strings.TrimLeft(words, " \t\r\n"))
	case c.phase == thinking:
		c.thought.Write(words)
	case words != "":
		c.text.words.WriteString(words)
		c.draft.spoke = true
		c.draft.emit(Delta{Kind: DeltaText, Text: words, Unsure: c.phase == unsure && !c.parsed})
	}
}

// flush ends the wait for a tag. c may be nil.
func (c *Content) flush() {
	if c != nil && c.held != "" {
		c.put(c.held)
		c.held = ""
	}
}

// answerOf drops the tokens that spell the reasoning and its tags. c may be nil.
func (c *Content) answerOf(tokens []session.Token) []session.Token {
	if c == nil || c.thought == nil {
		return tokens
	}
	skip := c.size - c.text.words.Len()
	for len(tokens) > 0 && len(tokens[0].Text) <= skip {
		skip, tokens = skip-len(tokens[0].Text), tokens[1:]
	}
	if len(tokens) > 0 && skip > 0 {
		return append([]session.Token{{Text: tokens[0].Text[skip:]}}, tokens[1:]...)
	}
	return tokens
}
