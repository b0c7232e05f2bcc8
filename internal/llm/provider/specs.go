package provider

import (
	"slices"
	"time"

	"glassbox/internal/core/model"
)

// spec is one row of the table of providers that take a key or an address.
type spec struct {
	id, label string
	// speaker names it at the start of a sentence, when label would not do.
	speaker string
	format  string
	// usualURL is where it is unless told otherwise.
	usualURL string
	// own marks a server of the person's own: its address can be entered, and it may need no key.
	own bool
	// llama marks llama.cpp, which is free and describes itself at /props.
	llama bool
	// openList marks a provider that lists its models to anyone, which says nothing about a key.
	openList bool
	// options are its quirks. Those of Chat Completions' dialects are in that codec.
	options model.Options
}

const ollamaID = "ollama"

// slowStall allows for a small computer, which reads a long prompt in silence.
const slowStall = 15 * time.Minute

// specs are in the order in which a default is looked for.
var specs = []spec{
	{id: "anthropic", label: "Anthropic", format: "anthropic", usualURL: "https://api.anthropic.com", options: model.Options{ThinkingBudget: 4096}},
	{id: "openai", label: "OpenAI", format: "openai", usualURL: "https://api.openai.com/v1"},
	{id: "google", label: "Google Gemini", format: "gemini", usualURL: "https://generativelanguage.googleapis.com"},
	{id: "mistral", label: "Mistral", format: "chat", usualURL: "https://api.mistral.ai/v1"},
	{id: "groq", label: "Groq", format: "chat", usualURL: "https://api.groq.com/openai/v1"},
	{id: "deepseek", label: "DeepSeek", format: "chat", usualURL: "https://api.deepseek.com"},
	{id: "fireworks", label: "Fireworks", format: "chat", usualURL: "https://api.fireworks.ai/inference/v1"},
	{id: "together", label: "Together", format: "chat", usualURL: "https://api.together.ai/v1"},
	{id: "openrouter", label: "OpenRouter", format: "chat", usualURL: "https://openrouter.ai/api/v1", openList: true},
	{id: "compatible", label: "Any Chat Completions server", speaker: "The model server", format: "chat", own: true, options: model.Options{Stall: slowStall}},
	{id: "llamacpp", label: "Your own llama.cpp server", speaker: "The llama.cpp server", format: "chat", usualURL: "http://localhost:9931/v1", own: true, llama: true, options: model.Options{Stall: slowStall}},
	{id: ollamaID, label: "Ollama", format: "ollama", usualURL: "http://localhost:11434", own: true, options: model.Options{Stall: slowStall}},
}

// UsualURL is where a provider is unless the settings say otherwise, or "" if it has no such place.
func UsualURL(providerID string) string {
	s, _ := findSpec(providerID)
	return s.usualURL
}

func findSpec(id string) (spec, bool) {
	if i := slices.IndexFunc(specs, func(s spec) bool { return s.id == id }); i >= 0 {
		return specs[i], true
	}
	return spec{}, false
}
