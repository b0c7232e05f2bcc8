package chat

import (
	"strings"

	"glassbox/internal/core/model"
)

// quirks are where one provider departs from the plainest Chat Completions.
type quirks struct {
	model.Rules
	// always holds the fields that every request carries.
	always string
	// limit names the field for the output limit. Empty means max_tokens.
	limit     string
	reasoning reasoningForm
	// effort is the JSON up to the effort's value, and after it. Empty means reasoning_effort.
	effort [2]string
	// thinkingOff is sent for the effort "none". Until then, temperature is ignored.
	thinkingOff string
	// noUserAfterTool servers want the assistant to speak between a result and the user.
	noUserAfterTool bool
	// statesCost providers put the price of the call, in dollars, in its usage.
	statesCost bool
	// claude gateways pass cache markers and signed reasoning on to Claude.
	claude bool
}

// reasoningForm is how a model's reasoning goes back to it.
type reasoningForm int

const (
	// asItCame uses the field that it came in, so a server that sends none is never shown one.
	asItCame reasoningForm = iota
	// onEveryMessage puts reasoning_content on every assistant message, even if empty.
	onEveryMessage
	// asContent makes it a thinking piece of the content.
	asContent
	// asDetails makes it entries of reasoning_details.
	asDetails
)

const askForUsage = `,"stream_options":{"include_usage":true}`

// table has a row for each hosted provider. Those that do not ask for usage send it unasked.
var table = map[string]quirks{
	"mistral": {
		Rules: model.Rules{ShortIDs: true, MaxImages: 8},
		// Only requests with the same key share a cache.
		always:    `,"prompt_cache_key":"glassbox"`,
		reasoning: asContent, noUserAfterTool: true,
	},
	"groq": {
		// 3 MiB is Groq's 4 MiB, before base64.
		Rules: model.Rules{MaxImages: 5, MaxImageBytes: 3 << 20},
		limit: "max_completion_tokens",
	},
	"deepseek": {always: askForUsage, reasoning: onEveryMessage, thinkingOff: `,"thinking":{"type":"disabled"}`},
	"fireworks": {
		Rules: model.Rules{MaxImages: 30, MaxImageBytes: 7 << 20},
		// Otherwise it lowers the output limit without a word.
		always: `,"context_length_exceeded_behavior":"error"`,
	},
	"together": {always: `,"context_length_exceeded_behavior":"error"`},
	"openrouter": {
		// Otherwise it may cut the middle out of a prompt that is too long.
		always: `,"plugins":[{"id":"context-compression","enabled":false}]`,
		limit:  "max_completion_tokens", effort: [2]string{`,"reasoning":{"effort":`, "}"},
		reasoning: asDetails, statesCost: true, claude: true,
	},
}

// quirksOf gives each row seals of its own, because two providers may serve one
// model under one name and want its reasoning in different fields.
func quirksOf(t model.Target) quirks {
	q, ok := table[t.Provider]
	if !ok {
		return quirks{Rules: model.Rules{Format: name}, always: askForUsage}
	}
	q.Format = name + "/" + t.Provider
	q.claude = q.claude && strings.Contains(t.ID, "anthropic/")
	return q
}
