package foreign

import (
	"encoding/json"
	"strings"
)

// Detect tells the format of a request from its body. A plain conversation that
// would suit both Messages and Chat goes by the name of its model.
func Detect(body []byte) (Format, bool) {
	if !json.Valid(body) {
		return "", false
	} else if tooMany(body) { // which Read refuses in any format
		return Chat, true
	}
	top := objectOf(strings.TrimSpace(string(body)))
	switch {
	case top.has("contents") || top.child("request").has("contents"):
		return Gemini, true
	case !top.has("messages") && top.has("input"):
		return Responses, true
	case !top.has("messages"):
		return "", false
	case top.has("system") || top.has("anthropic_version"):
		return Messages, true
	}
	for _, item := range listOf(top.get("tools")).items {
		if tool := objectOf(item.Raw); tool.has("input_schema") {
			return Messages, true
		} else if tool.has("function") {
			return Chat, true
		}
	}
	for i, item := range listOf(top.get("messages")).items {
		m := objectOf(item.Raw)
		if role := m.str("role"); role == "tool" || role == "developer" || role == "system" && i == 0 || m.has("tool_calls") {
			return Chat, true
		}
		for _, block := range listOf(m.get("content")).items {
			switch objectOf(block.Raw).str("type") {
			case "tool_use", "tool_result", "image", "document", "redacted_thinking":
				return Messages, true
			case "image_url", "file", "input_audio":
				return Chat, true
			}
		}
	}
	if strings.HasPrefix(top.str("model"), "claude") {
		return Messages, true
	}
	return Chat, true
}
