package otlp

import (
	"encoding/json"

	"glassbox/internal/core/session"
)

// message and part follow the GenAI conventions' schema for messages.
type message struct {
	Role         string `json:"role"`
	Parts        []part `json:"parts"`
	FinishReason string `json:"finish_reason,omitempty"`
}

type part struct {
	Type      string          `json:"type"`
	Content   string          `json:"content,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Response  string          `json:"response,omitempty"`
}

func roleOf(c *session.Card) string {
	switch c.Type {
	case session.Assistant, session.Reasoning, session.ToolCall:
		return "assistant"
	case session.ToolResult:
		return "tool"
	}
	return "user"
}

func messagesOf(cards []*session.Card) []message {
	messages := []message{}
	for _, c := range cards {
		p := part{Type: "text", Content: c.Content}
		switch c.Type {
		case session.Reasoning:
			p.Type = "reasoning"
		case session.ToolResult:
			p = part{Type: "tool_call_response", ID: c.Metadata.CallID, Response: c.Content}
		case session.ToolCall:
			p = part{Type: "tool_call", ID: c.Metadata.CallID, Name: c.Metadata.ToolName, Arguments: json.RawMessage(c.Content)}
			if !json.Valid(p.Arguments) {
				p.Arguments, _ = json.Marshal(c.Content) // a string always encodes
			}
		}
		if len(messages) == 0 || messages[len(messages)-1].Role != roleOf(c) {
			messages = append(messages, message{Role: roleOf(c)})
		}
		last := &messages[len(messages)-1]
		last.Parts = append(last.Parts, p)
	}
	return messages
}
