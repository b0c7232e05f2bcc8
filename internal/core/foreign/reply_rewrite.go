package foreign

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

// Rewrite gives the reply with these cards in the place of its parts, and with a stop reason that fits them.
// Providers take sealed reasoning back only with the rest of its reply, so it is left out unless the cards are one
// whole reply. So is a card that has no text, or that a model cannot have said. With no change, it returns r.
func (r *Reply) Rewrite(items []Item) (*Reply, error) {
	answer := parseTree(r.Body)
	echo, err := echoOf(r.Format, answer)
	if err != nil {
		return nil, err
	}
	w := replyWriter{echo: echo, asked: cmp.Or(r.Asked, echo), whole: true}
	same := len(items) == len(echo.Parts)
	for i, item := range items {
		p, m := replyPiece{card: item.Card, part: item.Part}, item.Card.Metadata
		if p.part >= 0 && p.part < len(echo.Parts) && echo.Parts[p.part].Card.Type == p.card.Type {
			p.block = echo.blocks[p.part]
			p.edited = differs(p.card, &echo.Parts[p.part].Card, p.kind)
		} else {
			p.part = -1
		}
		same = same && p.part == i && !p.edited
		w.whole = w.whole && p.part < 0 && m.EditOf == "" && !m.Partial && m.Position == i+1 && m.Siblings == len(items) && m.Take == items[0].Card.Metadata.Take
		if p.card.Type == session.ToolCall || p.card.Type == session.Reasoning || !prompt.Blank(p.card.Content) && (p.part >= 0 || p.card.Type == session.Assistant) {
			w.pieces = append(w.pieces, p)
		}
	}
	if same {
		return r, nil
	}
	w.calls = slices.ContainsFunc(w.pieces, func(p replyPiece) bool { return p.card.Type == session.ToolCall })
	switch inner := unwrapped(answer); r.Format {
	case Messages:
		w.message(inner)
	case Chat:
		w.completion(inner)
	case Responses:
		w.response(inner)
	case Gemini:
		w.candidate(inner)
	}
	if w.err != nil {
		return nil, w.err
	}
	changed := newReply(r.Format, answer)
	changed.Asked = r.Asked
	return changed, nil
}

// replyPiece is a card on its way into a reply. Its block is empty if its part is -1.
type replyPiece struct {
	block
	card   *session.Card
	part   int
	edited bool
}

type replyWriter struct {
	echo, asked *Request
	pieces      []replyPiece
	// whole says that the pieces are all of another take, as the model gave it.
	whole, calls bool
	err          error
}

// seal is what a piece may be sent with.
func (w *replyWriter) seal(p replyPiece) session.Seal {
	if seal := p.card.Metadata.Seal; w.whole && seal != nil && strings.HasPrefix(seal.Format, string(w.echo.Format)) {
		return *seal
	}
	return session.Seal{}
}

// newID is the same for the same card in the same reply.
func (w *replyWriter) newID(prefix string, p replyPiece) string {
	sum := sha256.Sum256(fmt.Append(nil, w.echo.source, p.part, p.card.ID, p.card.Content))
	return fmt.Sprintf("%s%x", prefix, sum[:12])
}

func (w *replyWriter) callID(p replyPiece) string {
	return cmp.Or(p.card.Metadata.CallID, w.newID("", p)[:9])
}

func (w *replyWriter) toolOf(p replyPiece) toolSlot {
	return (&rewriter{Request: w.asked}).toolNamed(p.card.Metadata.ToolName)
}

// arguments gives a call's as the format holds them: free text, the text of an object, or an object.
func (w *replyWriter) arguments(p replyPiece, freeText bool) *tree {
	text := cmp.Or(strings.TrimSpace(p.card.Content), "{}")
	switch object := parseTree([]byte(text)); {
	case freeText && object.get("input").is('"'):
		return object.get("input")
	case freeText:
		return treeOf(p.card.Content)
	case w.echo.Format == Chat || w.echo.Format == Responses:
		return treeOf(text)
	case object.is('{'):
		return object
	}
	w.err = fmt.Errorf("the arguments of %s are not a JSON object", p.card.Metadata.ToolName)
	return nil
}

// own gives a piece's own block, with the card's text if that was edited.
func (w *replyWriter) own(p replyPiece) *tree {
	t := parseTree([]byte(p.raw))
	switch {
	case !p.edited:
	case p.kind == callBlock:
		t.get(p.path[:len(p.path)-1]...).set(p.path[len(p.path)-1], w.arguments(p, p.freeText))
	case p.kind == wordsBlock && len(p.path) == 1:
		t.set(p.path[0], p.card.Content).remove("citations")
		for _, stale := range []string{"annotations", "logprobs"} {
			if t.get(stale) != nil {
				t.set(stale, []*tree{})
			}
		}
	default:
		if t = parseTree([]byte(p.card.Content)); !t.is('{') {
			w.err = errors.New("a part that Glassbox does not understand must stay a JSON object")
		}
	}
	return t
}

func (w *replyWriter) message(answer *tree) {
	content := []*tree{}
	for _, p := range w.pieces {
		c, seal := p.card, w.seal(p)
		switch {
		case c.Type == session.Reasoning && seal.Signature == "":
		case seal.Kind == "redacted_thinking":
			content = append(content, treeWith("type", seal.Kind, "data", seal.Signature))
		case c.Type == session.Reasoning:
			content = append(content, treeWith("type", "thinking", "thinking", c.Content, "signature", seal.Signature))
		case p.part >= 0:
			content = append(content, w.own(p))
		case c.Type == session.ToolCall:
			content = append(content, treeWith("type", "tool_use", "id", w.callID(p), "name", c.Metadata.ToolName, "input", w.arguments(p, false)))
		default:
			content = append(content, treeWith("type", "text", "text", c.Content))
		}
	}
	answer.set("content", content).set("stop_reason", w.stop("tool_use", "end_turn")).set("stop_sequence", nil).remove("stop_details")
}

func (w *replyWriter) stop(withCalls, without string) string {
	if w.calls {
		return withCalls
	}
	return without
}

// completion keeps plain reasoning, which some servers demand back, and joins the texts.
func (w *replyWriter) completion(answer *tree) {
	old := answer.first("choices").get("message")
	message := treeWith("role", "assistant", "content", nil).
		update(old, slices.Concat(plainThoughts, sealedThoughts, []string{"content", "refusal", "tool_calls", "function_call", "annotations", "audio"})...)
	reason := w.stop("tool_calls", "stop")
	write := func(key, text string) {
		if message.str(key) != "" {
			text = paragraph + text
		}
		message.extend(key, treeOf(text))
	}
	for _, p := range w.pieces {
		switch c := p.card; {
		case c.Type == session.Reasoning:
			if seal := c.Metadata.Seal; seal != nil && slices.Contains(plainThoughts, seal.Kind) {
				write(seal.Kind, c.Content)
			} else if i := slices.IndexFunc(plainThoughts, func(key string) bool { return old.str(key) != "" }); i >= 0 && old.get("reasoning_details") == nil {
				write(plainThoughts[i], c.Content)
			}
		case c.Type != session.ToolCall:
			write("content", c.Content)
		case p.part >= 0 && p.place == inMembers:
			message.update(w.own(p))
			reason = "function_call"
		case p.part >= 0:
			message.push("tool_calls", w.own(p))
		default:
			kind, key, freeText := "function", "arguments", w.toolOf(p).freeText
			if freeText {
				kind, key = "custom", "input"
			}
			message.push("tool_calls", treeWith("id", w.callID(p), "type", kind, kind, treeWith("name", c.Metadata.ToolName, key, w.arguments(p, freeText))))
		}
	}
	others := answer.list("choices")
	choice := treeWith("index", 0, "message", message, "finish_reason", reason)
	answer.set("choices", append([]*tree{choice}, others[min(1, len(others)):]...))
}

// response gives the items new ids, since OpenAI refuses its own without the reasoning that came with them.
func (w *replyWriter) response(answer *tree) {
	output, old := []*tree{}, answer.list("output")
	for _, p := range w.pieces {
		c, seal := p.card, w.seal(p)
		var item *tree
		switch {
		case c.Type == session.Reasoning && seal.ID == "":
			continue
		case c.Type == session.Reasoning:
			item = treeWith("id", seal.ID, "type", "reasoning", "summary", []*tree{}, "encrypted_content", seal.Signature)
			if c.Content != "" {
				item.push("summary", treeWith("type", "summary_text", "text", c.Content))
			}
		case p.part >= 0 && p.place == inContent:
			item = old[p.message].clone().set("id", w.newID("msg_", p)).set("content", []*tree{w.own(p)})
		case p.part >= 0 && c.Type == session.ToolCall:
			prefix, _, _ := strings.Cut(cmp.Or(p.str("id"), "fc"), "_")
			item = w.own(p).set("id", w.newID(prefix+"_", p))
		case p.part >= 0:
			item = w.own(p)
		case c.Type == session.ToolCall:
			tool, kind, key, prefix := w.toolOf(p), "function_call", "arguments", "fc_"
			if tool.freeText {
				kind, key, prefix = "custom_tool_call", "input", "ctc_"
			}
			item = treeWith("id", cmp.Or(seal.ID, w.newID(prefix, p)), "type", kind, "status", "completed", "call_id", w.callID(p), "name", c.Metadata.ToolName, key, w.arguments(p, tool.freeText))
			if tool.namespace != "" {
				item.set("namespace", tool.namespace)
			}
		default:
			item = treeWith("id", cmp.Or(seal.ID, w.newID("msg_", p)), "type", "message", "role", "assistant", "status", "completed",
				"content", []*tree{treeWith("type", "output_text", "text", c.Content, "annotations", []*tree{}, "logprobs", []*tree{})})
			if seal.Kind != "" {
				item.set("phase", seal.Kind)
			}
		}
		if item.str("status") == "incomplete" {
			item.set("status", "completed")
		}
		if item.str("phase") != "" && !w.whole {
			item.set("phase", w.stop("commentary", "final_answer"))
		}
		output = append(output, item)
	}
	answer.set("output", output).set("status", "completed").set("incomplete_details", nil).set("error", nil).remove("output_text")
}

// candidate gives a first call that has lost its signature Google's stand-in, in the alphabet that every SDK decodes.
func (w *replyWriter) candidate(answer *tree) {
	parts, called := []*tree{}, false
	for _, p := range w.pieces {
		var part *tree
		switch c := p.card; {
		case c.Type == session.Reasoning && prompt.Blank(c.Content):
			continue
		case c.Type == session.Reasoning:
			part = treeWith("text", c.Content, "thought", true)
		case p.part >= 0:
			part = w.own(p).remove(signatureNames...)
		case c.Type == session.ToolCall:
			part = treeWith("functionCall", treeWith("id", w.callID(p), "name", c.Metadata.ToolName, "args", w.arguments(p, false)))
		default:
			part = treeWith("text", c.Content)
		}
		if p.card.Type == session.ToolCall && !called {
			called = true
			part.set(signatureNames[0], cmp.Or(w.seal(p).Signature, strings.ReplaceAll(placeholderSignature, "_", "/")))
		}
		parts = append(parts, part)
	}
	others := answer.list("candidates")
	candidate := treeWith("content", treeWith("role", "model", "parts", parts), "finishReason", "STOP", "index", 0)
	answer.set("candidates", append([]*tree{candidate}, others[min(1, len(others)):]...)).remove("promptFeedback")
}
