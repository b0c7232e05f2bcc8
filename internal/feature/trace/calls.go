package trace

import (
	"cmp"
	"slices"

	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

// call is one take of a model step. No request is rebuilt: a take knows the cards and the setup that it started from.
type call struct {
	*session.Take
	step     int
	selected bool
	info     *modelFacts
	// tools and instructions are shared with the call before, for as long as they are the same.
	tools        *toolSet
	instructions *prompt.Shape
}

// modelFacts are what the catalogue says of a model, and what the branch's calls show of its cache.
type modelFacts struct {
	model.Info
	// leastCached is the fewest tokens that a call had in the cache, of those that had any.
	leastCached int
}

func (m *modelFacts) reportsCache() bool { return m.leastCached > 0 }

// counted reports whether the provider said how large the request was. A file may give only the reply's size.
func counted(t *session.Take) bool { return t.Usage != nil && t.Usage.Prompt() > 0 }

// secondHand reports a call that Glassbox did not see go to a provider.
func (c call) secondHand() bool { return c.Known != "" && c.Known != session.Relayed }

// tellsCache reports whether a zero among the call's cache figures means zero. Many files leave those figures out.
func (c call) tellsCache() bool { return counted(c.Take) && (c.info.reportsCache() || !c.secondHand()) }

// headless reports a call whose record leaves out the system prompt or the tools.
func (c call) headless() bool { return len(c.Missing) > 0 }

type toolSet struct {
	defs  []session.ToolDef
	items []prompt.Item
}

func callsOf(b *session.Branch, from sources) (calls []call) {
	infos, shapes := map[string]*modelFacts{}, map[[3]string]*prompt.Shape{}
	var last call
	for _, step := range b.Steps {
		if step.Kind != session.ModelStep {
			continue
		}
		for _, take := range step.Takes {
			if infos[take.Model] == nil {
				infos[take.Model] = &modelFacts{Info: from.info(take.Model)}
			}
			if u, facts := take.Usage, infos[take.Model]; u != nil && u.Prompt() > u.InputTokens {
				cached := u.Prompt() - u.InputTokens
				facts.leastCached = min(cached, cmp.Or(facts.leastCached, cached))
			}
			c := call{take, step.Number, take.Number == step.Selected, infos[take.Model], last.tools, last.instructions}
			setup := take.Input.Setup
			if last.Take == nil || setup.Instructions != last.Input.Setup.Instructions {
				c.instructions = prompt.TextShape(setup.Instructions)
			}
			if last.info != c.info || !isSame(setup.EnabledTools, last.Input.Setup.EnabledTools) || !isSame(setup.CustomTools, last.Input.Setup.CustomTools) {
				if c.tools = new(toolSet); !c.info.NoTools {
					c.tools = toolSetOf(from.tools(setup), shapes)
				}
			}
			calls, last = append(calls, c), c
		}
	}
	return calls
}

// toolSetOf gives a definition the same shape each time, since that is how a forecast tells items apart.
func toolSetOf(defs []session.ToolDef, shapes map[[3]string]*prompt.Shape) *toolSet {
	set := &toolSet{defs: defs}
	for _, def := range defs {
		key := [3]string{def.Name, def.Description, string(def.Schema)}
		if shapes[key] == nil {
			shapes[key] = prompt.ToolShape(def)
		}
		set.items = append(set.items, prompt.Item{Source: model.SourceTool + def.Name, Shape: shapes[key]})
	}
	return set
}

// headTokens sizes what comes before the cards.
func (c call) headTokens() (instructions, tools int) {
	tokenizer := prompt.TokenizerOf(c.Model)
	for _, item := range c.tools.items {
		tools += tokenizer.Size(item.Shape)
	}
	return tokenizer.Size(c.instructions), tools
}

// isSame reports whether two slices are one, without reading them. A session never overwrites an element of those that it shares.
func isSame[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// tails gives what is left of two contexts after the cards that they start with alike.
// Nearly always one has only grown into the other in place, and then neither is read.
func tails(before, after []string) (was, is []string) {
	n := min(len(before), len(after))
	if !isSame(before[:n], after[:n]) {
		same := 0
		for same < n && before[same] == after[same] {
			same++
		}
		n = same
	}
	return before[n:], after[n:]
}

// moved gives the cards that left the context between two calls, and those that joined it.
func moved(s *session.Session, before, after call) (left, joined []*session.Card) {
	was, is := tails(before.Input.Context, after.Input.Context)
	without := func(ids, others []string) []*session.Card {
		held := make(map[string]bool, len(others))
		for _, id := range others {
			held[id] = true
		}
		return s.Lookup(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return held[id] }))
	}
	return without(was, is), without(is, was)
}
