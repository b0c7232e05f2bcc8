// Package codec lists the wire formats, each of which is a package below it.
package codec

import (
	"glassbox/internal/core/model"
	"glassbox/internal/llm/codec/anthropic"
	"glassbox/internal/llm/codec/chat"
	"glassbox/internal/llm/codec/gemini"
	"glassbox/internal/llm/codec/ollama"
	"glassbox/internal/llm/codec/openai"
)

// Formats are the wire formats, under the names that providers.toml uses.
var Formats = map[string]model.Format{
	"anthropic": anthropic.Format,
	"chat":      chat.Format,
	"gemini":    gemini.Format,
	"ollama":    ollama.Format,
	"openai":    openai.Format,
}
