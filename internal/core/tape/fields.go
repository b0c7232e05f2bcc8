package tape

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

// A passage is one thing that a request says: a setting, the instructions, a tool or a card.
type passage struct {
	// name must be equal for two passages to be. card is its place among the request's cards, from 1.
	name string
	card int
	text string
	// picture is a hash.
	picture uint64
	// models marks the model's own words, measured a tool's, and json a text whose spacing and order of keys say nothing.
	models, measured, json bool
}

// A field is what is kept of a passage.
type field struct {
	// shape hashes all but the values.
	shape  uint64
	values []value
	models bool
}

var seed = maphash.MakeSeed()

// plain is the text as it is compared and shown. An export's keys are blanked, so both sides' are.
func (p passage) plain() string {
	if p.json {
		p.text = plainjson.Canonical(p.text)
	}
	return new(secret.Censor).Text(p.text)
}

func (p passage) field() *field {
	text := p.plain()
	values := findValues(text, p.measured)
	p.text = shapeOf(text, values)
	return &field{shape: p.hash(), values: values, models: p.models}
}

func (p passage) hash() uint64 {
	p.card = 0
	return maphash.Comparable(seed, p)
}

// fits says whether only values differ.
func (f *field) fits(live *field) bool {
	return f == live || f.shape == live.shape && slices.EqualFunc(f.values, live.values, value.mayBecome)
}

// passagesOf lists what a request says: its setup, and then its cards.
func passagesOf(r *foreign.Request, o Options) (setup, cards []passage) {
	setup = []passage{{name: "the wire format", text: r.Format.Name()}, {name: "the model", text: r.Model}}
	if r.Instructions != "" {
		setup = append(setup, passage{name: "the instructions", text: r.Instructions})
	}
	// The order of tools often comes from a map, or from which server answered first.
	for _, tool := range slices.SortedStableFunc(slices.Values(r.Tools), func(a, b session.ToolDef) int { return cmp.Compare(a.Name, b.Name) }) {
		setup = append(setup,
			passage{name: "the description of the tool " + tool.Name, text: tool.Description},
			passage{name: "the schema of the tool " + tool.Name, text: string(tool.Schema), json: true})
	}
	settings := r.Settings()
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if !slices.Contains(ignored, name) {
			setup = append(setup, passage{name: "the setting " + name, text: settings[name], json: true})
		}
	}
	return setup, slices.DeleteFunc(cardPassages(r.Parts), func(p passage) bool { return o.GoesLive && p.name == cardNames[session.Reasoning] })
}

// ignored settings say who calls or how the answer travels, and nothing to the model.
var ignored = []string{
	"stream", "stream_options", "metadata", "client_metadata", "user", "safety_identifier", "prompt_cache_key",
	"session_id", "user_prompt_id", "project", "labels",
}

// cardPassages ties each result to its call by place, since an agent may make up the ids, and puts
// neighbouring results in their calls' order, since tools that run together end in any.
func cardPassages(parts []foreign.Part) []passage {
	type call struct {
		place int
		tool  string
	}
	cards, calls, answers := make([]passage, len(parts)), map[string]call{}, make([]int, len(parts)+1)
	for i, part := range parts {
		c := part.Card
		p := passage{name: cardNames[c.Type], card: i + 1, text: c.Content, picture: maphash.Bytes(seed, c.Picture)}
		switch c.Type {
		case session.ToolCall:
			calls[c.Metadata.CallID] = call{i, c.Metadata.ToolName}
			p.name, p.models, p.json = "a call to "+c.Metadata.ToolName, true, true
		case session.ToolResult:
			asked := calls[c.Metadata.CallID]
			answers[p.card] = asked.place
			p.name, p.measured = "the result of "+cmp.Or(c.Metadata.ToolName, asked.tool, "a tool"), true
			if c.Metadata.IsError {
				p.name = strings.Replace(p.name, "result", "error", 1)
			}
		case session.Assistant, session.Reasoning:
			p.models = true
		case session.Reminder:
			p.measured, p.json = true, true
		}
		cards[i] = p
	}
	for from := 0; from < len(cards); from++ {
		to := from
		for to < len(cards) && parts[to].Card.Type == session.ToolResult {
			to++
		}
		slices.SortStableFunc(cards[from:to], func(a, b passage) int { return answers[a.card] - answers[b.card] })
		from = to
	}
	return cards
}

var cardNames = map[session.CardType]string{
	session.User: "a message of the user's", session.Assistant: "a message of the model's", session.Reasoning: "the model's reasoning",
	session.Document: "a document", session.Summary: "a summary", session.Reminder: "a reminder",
}

// String names the passage for a person.
func (p passage) String() string {
	if p.card == 0 {
		return p.name
	}
	return fmt.Sprintf("card %d (%s)", p.card, p.name)
}

// A chain is a list of fields from its end. Calls share the chain of the history that they share.
type chain struct {
	before *chain
	last   *field
}

func (c *chain) fields() []*field {
	var all []*field
	for ; c != nil; c = c.before {
		all = append(all, c.last)
	}
	slices.Reverse(all)
	return all
}
