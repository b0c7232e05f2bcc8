package model

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
)

// Piece is one token of a prompt.
type Piece struct {
	ID   int
	Text string
}

// Splitter is a Format whose server can write out the prompt that its model
// reads, template included, token by token. Split does its I/O through the target's Post.
type Splitter interface {
	Split(ctx context.Context, t Target, r Rendered) ([]Piece, error)
}

func (c *client) Split(ctx context.Context, r Rendered) ([]Piece, error) {
	splitter, ok := c.format.(Splitter)
	if !ok || c.target.Info.Counting != CountLocal {
		return nil, fault.New(fault.BadRequest, "%s does not show how it turns a request into tokens. The local model does, and so does a llama.cpp server.", c.target.name())
	}
	return splitter.Split(ctx, c.target, r)
}

// TokenText writes a token's bytes as text. A token may hold only part of a
// character, and those bytes are written as \xNN.
func TokenText(data []byte) string {
	var text strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&text, `\x%02X`, data[0])
		} else {
			text.Write(data[:size])
		}
		data = data[size:]
	}
	return text.String()
}

// logprob is the entry that Chat Completions, Responses and Ollama share.
type logprob struct {
	Token   string
	Bytes   []byte
	Logprob float64
	Top     []logprob `json:"top_logprobs"`
}

func (l logprob) bytes() []byte {
	if len(l.Bytes) > 0 {
		return l.Bytes
	}
	return []byte(l.Token)
}

// probability keeps four significant digits, since every one is stored.
func (l logprob) probability() float64 {
	p := math.Exp(min(l.Logprob, 0))
	if p < 1e-12 {
		return 0
	}
	scale := math.Pow(10, 3-math.Floor(math.Log10(p)))
	return math.Round(p*scale) / scale
}

// whole is false for part of a character, and for llama.cpp's entry that has a
// whole character's text with the figures of only its last token.
func (l logprob) whole() bool {
	same := func(top logprob) bool { return string(top.bytes()) == string(l.bytes()) }
	stray := func(top logprob) bool { return top.Logprob == l.Logprob && !utf8.Valid(top.bytes()) }
	return utf8.Valid(l.bytes()) && (slices.ContainsFunc(l.Top, same) || !slices.ContainsFunc(l.Top, stray))
}

// Weigh notes the tokens of answer text that has just arrived, from a list of
// log-probability entries. Servers leave some text without entries, as
// llama.cpp does while a tool call might be starting. That text is kept with no
// probability, so the tokens always spell the whole answer.
func (d *Draft) Weigh(text string, entries json.RawMessage) {
	if !d.weighs || text == "" {
		return
	}
	var list []logprob
	if json.Unmarshal(entries, &list) != nil {
		list = nil
	}
	var spelled []byte
	for _, l := range list {
		spelled = append(spelled, l.bytes()...)
	}
	before, fits := strings.CutSuffix(text, string(spelled))
	if !fits || !utf8.ValidString(before) {
		before, list = text, nil
	}
	d.unweighed(before)
	for _, l := range list {
		if !l.whole() {
			d.unweighed(string(l.bytes()))
			continue
		}
		token := session.Token{Text: string(l.bytes()), Probability: new(l.probability())}
		for _, top := range l.Top {
			token.Likeliest = append(token.Likeliest, session.Alternative{Text: TokenText(top.bytes()), Probability: top.probability()})
		}
		d.tokens = append(d.tokens, token)
	}
}

func (d *Draft) unweighed(text string) {
	if n := len(d.tokens); n > 0 && d.tokens[n-1].Probability == nil {
		d.tokens[n-1].Text += text
	} else if text != "" {
		d.tokens = append(d.tokens, session.Token{Text: text})
	}
}
