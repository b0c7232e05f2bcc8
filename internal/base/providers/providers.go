// Package providers declares each model provider once, in providers.toml. The
// settings, the codecs, the catalogue and the importer all read it from here.
package providers

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// File is providers.toml. The catalogue reads the models in it, and refuses an unknown key anywhere.
//
//go:embed providers.toml
var File string

// Provider is a service or server that takes a key or an address.
type Provider struct {
	// ID starts its models' names, and its variables ID_API_KEY and ID_BASE_URL.
	ID, Label string
	// Speaker names it at the start of a sentence, when Label would not do.
	Speaker string
	// URL is where it is unless the settings say otherwise.
	URL string
	// Format is a key of codec.Formats.
	Format string
	// KeyAlias is the variable that its own tools read the key from, if that is another.
	KeyAlias string `toml:"key_alias"`
	// Own marks a server of the person's own: its address can be entered, it may need no key, and it may be slow.
	Own bool
	// Llama marks llama.cpp, which is free and describes itself at /props.
	Llama bool
	// OpenList marks one that lists its models to anyone, which says nothing about a key.
	OpenList bool `toml:"open_list"`
	// BareNames is a regular expression for the models that an imported request names without a provider.
	BareNames string `toml:"bare_names"`
	// TraceName is its name in OpenTelemetry's GenAI conventions, if that is not ID.
	TraceName string `toml:"trace_name"`
	// ThinkingBudget caps reasoning in tokens, for its models that take a budget.
	ThinkingBudget int `toml:"thinking_budget"`
	// Chat is nil for one that takes the plainest Chat Completions, or another format.
	Chat *Dialect
}

// Dialect is where one provider departs from the plainest Chat Completions.
type Dialect struct {
	// Always holds the JSON fields that every request carries.
	Always string
	// AskForUsage is for one that sends no usage unasked.
	AskForUsage bool `toml:"ask_for_usage"`
	// LimitField names the output limit. Empty means max_tokens.
	LimitField string `toml:"limit_field"`
	Reasoning  Reasoning
	// NestedEffort sends reasoning.effort in place of reasoning_effort.
	NestedEffort bool `toml:"nested_effort"`
	// ThinkingOff is the JSON field that is sent for the effort "none". Until then, temperature is ignored.
	ThinkingOff string `toml:"thinking_off"`
	// NoUserAfterTool wants the assistant to speak between a result and the user.
	NoUserAfterTool bool `toml:"no_user_after_tool"`
	// NoLogprobs cannot be asked for the probabilities of tokens.
	NoLogprobs bool `toml:"no_logprobs"`
	// StatesCost puts the price of the call, in dollars, in its usage.
	StatesCost bool `toml:"states_cost"`
	// ClaudeGateway passes cache markers and signed reasoning on to Claude.
	ClaudeGateway bool `toml:"claude_gateway"`
	// ShortIDs, MaxImages and MaxImageMiB are as in model.Rules.
	ShortIDs    bool `toml:"short_ids"`
	MaxImages   int  `toml:"max_images"`
	MaxImageMiB int  `toml:"max_image_mib"`
}

// Reasoning is how a model's reasoning goes back to it.
type Reasoning string

// The forms of reasoning.
const (
	// AsItCame uses the field that it came in, so a server that sends none is never shown one.
	AsItCame Reasoning = ""
	// OnEveryMessage puts reasoning_content on every assistant message, even if empty.
	OnEveryMessage Reasoning = "every_message"
	// AsContent makes it a thinking piece of the content.
	AsContent Reasoning = "content"
	// AsDetails makes it entries of reasoning_details.
	AsDetails Reasoning = "details"
)

var all = sync.OnceValue(func() []Provider {
	var file struct{ Providers []Provider }
	if err := toml.NewDecoder(strings.NewReader(File)).Decode(&file); err != nil {
		panic(fmt.Errorf("providers.toml: %w", err))
	}
	return file.Providers
})

// All gives the providers in the order in which a default is looked for. The caller must not change them.
func All() []Provider { return all() }

// IDs gives the id of each of All.
func IDs() (ids []string) {
	for _, p := range all() {
		ids = append(ids, p.ID)
	}
	return ids
}

// Find gives the zero Provider for an id that is not declared.
func Find(id string) (Provider, bool) {
	if i := slices.IndexFunc(all(), func(p Provider) bool { return p.ID == id }); i >= 0 {
		return all()[i], true
	}
	return Provider{}, false
}
