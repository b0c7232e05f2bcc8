package app

import (
	"glassbox/internal/core/model"
	"glassbox/internal/llm/codec/anthropic"
	"glassbox/internal/llm/codec/chat"
	"glassbox/internal/llm/codec/gemini"
	"glassbox/internal/llm/codec/ollama"
	"glassbox/internal/llm/codec/openai"
)

// Formats are the wire formats, under the names that the providers' table uses.
var Formats = map[string]model.Format{
	"anthropic": anthropic.Format,
	"chat":      chat.Format,
	"gemini":    gemini.Format,
	"ollama":    ollama.Format,
	"openai":    openai.Format,
}
