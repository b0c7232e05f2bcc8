// Package prompt turns the cards in context into a request that any provider
// will take, and estimates its size. Repairs touch only the request, and each
// is listed.
package prompt

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// What the model reads where a repair had to supply text.
const (
	missingOpening = "[The start of this conversation is not shown.]"
	missingResult  = "[No result is shown for this call.]"
	emptyResult    = "[The tool returned nothing.]"
)

// Build is a pure function of its arguments. It fails only when the cards give
// the model nothing to answer.
func Build(setup session.Setup, tools []session.ToolDef, cards []*session.Card) (model.Request, model.Repairs, error) {
	l := arrange(cards)
	if err := l.answerable(); err != nil {
		return model.Request{}, nil, err
	}
	if Blank(setup.Instructions) {
		setup.Instructions = ""
	}
	request := model.Request{
		Instructions: setup.Instructions,
		Tuning:       setup.Tuning,
		Tools:        slices.SortedFunc(slices.Values(tools), func(a, b session.ToolDef) int { return strings.Compare(a.Name, b.Name) }),
	}
	w := writer{repairs: l.repairs, usedIDs: make(map[string]bool, len(l.calls))}
	w.messages, w.parts = make([]model.Message, 0, 2*len(l.turns)+1), make([]model.Part, 0, len(cards)+1)
	if l.turns[0].agent {
		w.repairs.Add("missing_opening", "The context starts with the agent speaking, but a conversation must start with you. A short note was sent first.", l.turns[0].card(0).ID)
		w.say(model.RoleUser, model.Part{Kind: model.PartText, Text: missingOpening})
	}
	for i := range l.turns {
		t := &l.turns[i]
		if t.agent {
			w.agentTurn(t)
			continue
		}
		for _, c := range t.cards {
			w.say(model.RoleUser, userPart(c))
		}
	}
	request.Messages = w.messages
	return request, w.repairs, nil
}

func userPart(c *session.Card) model.Part {
	if image := c.Metadata.Image; image != nil {
		return model.Part{Kind: model.PartImage, CardID: c.ID, Text: c.Metadata.FileName, MediaType: image.MediaType, Data: c.Picture}
	}
	return model.Part{Kind: model.PartText, CardID: c.ID, Text: Text(c)}
}

// Answerable returns the error that Build would, without building.
func Answerable(cards []*session.Card) error {
	// It is asked at every change, and the last few cards nearly always settle it.
	for _, c := range slices.Backward(cards) {
		if c.Type == session.ToolCall || c.Type != session.ToolResult && !byAgent(c) && !Blank(c.Content) {
			return nil
		} else if c.Type != session.ToolResult {
			break
		}
	}
	return arrange(cards).answerable()
}

// Text is a card as the model reads it when it is sent as text. A result is
// only sent that way when it has no call.
func Text(c *session.Card) string {
	switch c.Type {
	case session.Document:
		return fmt.Sprintf("<document name=\"%s\">\n%s\n</document>", html.EscapeString(c.Metadata.FileName), c.Content)
	case session.Summary:
		return "<summary>\n" + c.Content + "\n</summary>"
	case session.Reminder:
		return "<system-reminder>\n" + c.Content + "\n</system-reminder>"
	case session.ToolResult:
		return fmt.Sprintf("[Result of the tool %s, whose call is not shown]\n%s", c.Metadata.ToolName, c.Content)
	default:
		return c.Content
	}
}

// Quote is a card as something to read about, rather than a turn to answer.
func Quote(c *session.Card) string {
	switch c.Type {
	case session.User, session.Assistant, session.Reasoning:
		return fmt.Sprintf("<%s>\n%s\n</%[1]s>", c.Type, c.Content)
	case session.ToolCall, session.ToolResult:
		return fmt.Sprintf("<%s tool=\"%s\">\n%s\n</%[1]s>", c.Type, html.EscapeString(c.Metadata.ToolName), c.Content)
	default:
		return Text(c)
	}
}

// Blank reports whether a provider would see no text in s.
func Blank(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.IsControl(r) && r != '\ufeff' })
}

// IsObject reports whether s is a JSON object, as a call's arguments must be.
func IsObject(s string) bool {
	return strings.HasPrefix(strings.TrimSpace(s), "{") && json.Valid([]byte(s))
}

func (l *layout) answerable() error {
	if len(l.turns) == 0 {
		return fault.New(fault.NothingToAnswer, "The context holds nothing for the model to answer. Write a message, or move one in from offstage.")
	}
	if last := l.turns[len(l.turns)-1]; last.agent && len(last.calls) == 0 {
		return fault.New(fault.NothingToAnswer, "The agent spoke last, so there is nothing to answer. Write a message, or move its last answer offstage.")
	}
	return nil
}

type writer struct {
	messages []model.Message
	// parts holds every message's, end to end.
	parts   []model.Part
	repairs model.Repairs
	usedIDs map[string]bool
}

// say adds a part to the last message if it has the same role.
func (w *writer) say(role model.Role, p model.Part) {
	if n := len(w.messages); n == 0 || w.messages[n-1].Role != role {
		w.messages = append(w.messages, model.Message{Role: role})
	}
	last := &w.messages[len(w.messages)-1]
	w.parts = append(w.parts, p)
	last.Parts = slices.Clip(w.parts[len(w.parts)-len(last.Parts)-1:])
}

// agentTurn writes an assistant message, then the results of its calls.
func (w *writer) agentTurn(t *turn) {
	altered := t.altered()
	for _, c := range t.cards {
		kind := model.PartText
		if c.Type == session.Reasoning {
			kind = model.PartReasoning
		}
		w.say(model.RoleAssistant, model.Part{
			Kind: kind, CardID: c.ID, Text: c.Content,
			Summarized: c.Metadata.Summarized, Seal: c.Metadata.Seal, Altered: altered,
		})
	}
	first := len(w.parts)
	for _, c := range t.calls {
		w.say(model.RoleAssistant, model.Part{
			Kind: model.PartCall, CardID: c.ID, Text: w.arguments(c.Card), CallID: w.callID(c.Card),
			ToolName: c.Metadata.ToolName, Seal: c.Metadata.Seal, Altered: altered,
		})
	}
	for i, c := range t.calls {
		w.say(model.RoleUser, w.result(&w.parts[first+i], c.result))
	}
}

func (w *writer) result(call *model.Part, c *session.Card) model.Part {
	p := model.Part{Kind: model.PartResult, CallID: call.CallID, ToolName: call.ToolName, Text: missingResult}
	if c == nil {
		w.repairs.Add("missing_result", "A tool call has no result in context, and every call needs one. A note saying so was sent in its place.", call.CardID)
		return p
	}
	p.CardID, p.Text, p.IsError = c.ID, c.Content, c.Metadata.IsError
	if Blank(p.Text) {
		w.repairs.Add("empty_result", "A tool returned nothing, and empty text is refused. A note saying so was sent.", c.ID)
		p.Text = emptyResult
	}
	return p
}

func (w *writer) arguments(c *session.Card) string {
	if IsObject(c.Content) {
		return c.Content
	}
	w.repairs.Add("broken_arguments", "A tool call's arguments are not a JSON object, so they were sent as text inside one.", c.ID)
	quoted, _ := json.Marshal(c.Content) // a string always encodes
	return `{"unparsed_arguments":` + string(quoted) + `}`
}

func (w *writer) callID(c *session.Card) string {
	id := c.Metadata.CallID
	if id == "" || w.usedIDs[id] {
		w.repairs.Add("call_id", "A tool call has no id, or shares one with another. It and its result were sent with a new id.", c.ID)
		// Nine letters and digits suit every provider.
		sum := sha256.Sum256([]byte(c.ID))
		id = hex.EncodeToString(sum[:])[:9]
	}
	w.usedIDs[id] = true
	return id
}
