package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/base/secret"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

// alwaysAMiss is the loss in tokens that counts however much else was cached. Below it, a cache's own block size could be the cause.
const alwaysAMiss = 5000

// usualLife is the pause that is worth a mention where the catalogue does not say how long a cache lasts.
const usualLife = 5 * time.Minute

// cacheMisses sets what each call read from the cache against what the call before had left there.
func cacheMisses(s *session.Session, calls []call, compactions []Compaction) []CacheMiss {
	misses, afterCompaction := []CacheMiss{}, map[int]bool{}
	for _, c := range compactions {
		afterCompaction[c.AfterStep] = true
	}
	// lasted holds the longest pause that each model's cache is seen to come through, since a request can ask for a longer life.
	lasted := map[string]time.Duration{}
	var pairs []pair
	var before call
	for _, c := range calls {
		if !c.tellsCache() {
			if c.Status == session.Done { // nobody knows what it left in the cache
				before = call{}
			}
			continue
		}
		if before.Take != nil {
			p := pair{s: s, before: before, call: c, compacted: afterCompaction[c.step] && before.step < c.step}
			if pairs = append(pairs, p); c.Model == before.Model && 10*c.Usage.CacheReadTokens >= 9*before.Usage.Prompt() {
				lasted[c.Model] = max(lasted[c.Model], p.pause())
			}
		}
		before = c
	}
	for _, p := range pairs {
		p.lasted = lasted[p.Model]
		if miss, found := p.miss(); found {
			misses = append(misses, miss)
		}
	}
	return misses
}

// pair is a call with the one before it.
type pair struct {
	call
	s         *session.Session
	before    call
	compacted bool
	lasted    time.Duration
}

func (p pair) pause() time.Duration {
	return time.Duration(p.Timestamp-p.before.Timestamp) * time.Millisecond
}

func (p pair) miss() (m CacheMiss, found bool) {
	cache, read := cmp.Or(p.before.info.Cache, &model.Cache{}), p.Usage.CacheReadTokens
	if cache.Unreported && p.Forecast != nil {
		read = max(read, p.Forecast.Tokens)
	}
	reusable, doubt := p.reusable()
	if cache.Marked { // it holds only what a request asked it to
		reusable = min(reusable, p.before.Usage.CacheReadTokens+p.before.Usage.CacheWriteTokens)
	}
	lost := min(reusable-read, p.Usage.Prompt()-p.Usage.CacheReadTokens)
	if reusable < cmp.Or(cache.MinTokens, p.before.info.leastCached) || lost <= doubt || lost < alwaysAMiss && 10*lost <= reusable {
		return m, false
	}
	m = p.explain(read)
	m.Step, m.Take, m.Tokens, m.CostUSD = p.step, p.Number, lost, extraCost(*p.Usage, p.info.Price, lost)
	foreseen := p.Forecast != nil && slices.Contains([]string{"changed", "model_changed", "expired"}, p.Forecast.Reason)
	switch m.Reason {
	case "unknown":
		return m, p.before.info.reportsCache() && (lost >= alwaysAMiss || 2*lost > reusable)
	case "expired":
		return m, p.before.info.reportsCache() || foreseen
	}
	return m, p.before.info.reportsCache() || foreseen || p.before.info.Cache != nil && !cache.Unreported
}

// reusable is how much of the request the one before also held. It starts from whichever of the
// provider's two counts leaves less to estimate, and doubt is how far that estimate may be out.
func (p pair) reusable() (tokens, doubt int) {
	size := func(cards []*session.Card) (tokens int) {
		for _, c := range cards {
			tokens += c.TokenEstimate
		}
		return tokens
	}
	leftCards, joinedCards := moved(p.s, p.before, p.call)
	left, joined := size(leftCards), size(joinedCards)
	was, is := p.before.Usage.Prompt(), p.Usage.Prompt()
	if left <= joined {
		return min(was-left, is), left / 3
	}
	return min(is-joined, was), joined / 3
}

func (p pair) explain(read int) CacheMiss {
	if p.Model != p.before.Model {
		return CacheMiss{Reason: "model_changed", Message: prompt.OtherModel, Detail: fmt.Sprintf("From %s to %s.", excerpt(p.before.Model), excerpt(p.Model))}
	}
	m, kept := p.change()
	var life time.Duration
	if p.info.Cache != nil {
		life = time.Duration(p.info.Cache.Seconds) * time.Second
	}
	expired := life > 0 && p.pause() > max(life, p.lasted) || p.Forecast != nil && p.Forecast.Reason == "expired" && p.lasted == 0
	late := "The call came " + spoken(p.pause()) + " after the one before."
	switch {
	case expired && (m.Reason == "" || 2*read < kept): // a change explains only the loss of what follows it
		return CacheMiss{Reason: "expired", Message: "The cache had probably expired.", Detail: late}
	case m.Reason != "":
		return m
	}
	m = CacheMiss{Reason: "unknown", Message: "No change is known, yet the provider read much less from its cache than it had been sent before."}
	if p.headless() {
		m.Detail = "The system prompt or the tools, which are not on record, may have changed."
	}
	if p.pause() > cmp.Or(life, usualLife) {
		m.Detail = strings.TrimSpace(late + " " + m.Detail)
	}
	return m
}

// cardShape stands for every card's, since a card's id already tells it apart.
var cardShape = new(prompt.Shape)

// change names the first difference between the two requests, and estimates the tokens that come before it.
func (p pair) change() (m CacheMiss, kept int) {
	was, is := tails(p.before.Input.Context, p.Input.Context)
	sample := func(c call, cardIDs []string) prompt.Call {
		items := append(slices.Clone(c.tools.items), prompt.Item{Source: model.SourceInstructions, Shape: c.instructions})
		for _, id := range cardIDs {
			items = append(items, prompt.Item{Source: id, Shape: cardShape})
		}
		return prompt.Call{Sample: prompt.Sample{Items: items}, Effort: c.Input.Setup.Tuning.Effort}
	}
	previous, next := sample(p.before, was), sample(p.call, is)
	old, now := p.before.Input.Setup, p.Input.Setup
	if old.Instructions == now.Instructions { // a call with no usage may have had others in between
		next.Items[len(p.tools.items)].Shape = p.before.instructions
	}
	source, message := prompt.Cut(previous, next, func(id string) string { return p.s.Cards[id].Metadata.EditOf })
	m = CacheMiss{Reason: "changed", Message: message}
	switch {
	case source == model.SourceInstructions:
		m.Detail = cmp.Or(changedTools(p.before.tools.defs, p.tools.defs), changedLine(old.Instructions, now.Instructions))
	case previous.Effort != next.Effort:
		m.Message = "The effort changed, so the cards were not read from the cache."
		m.Detail = fmt.Sprintf("From %s to %s.", excerpt(cmp.Or(previous.Effort, "the default")), excerpt(cmp.Or(next.Effort, "the default")))
	case message != "" && p.compacted:
		m.Reason, m.Message = "compacted", "A compaction changed the start of the history, so what it kept was not read from the cache."
		instructions, tools := p.headTokens()
		kept = instructions + tools
	case message != "":
		m.Message, kept = strings.Replace(message, "is cut here", "was cut", 1), p.before.Usage.Prompt()
		for _, c := range p.s.Lookup(was) {
			kept -= c.TokenEstimate
		}
		card := p.s.Cards[was[0]]
		if len(is) > 0 && !slices.Contains(was, is[0]) && (slices.Contains(is, was[0]) || p.s.Cards[is[0]].Metadata.EditOf == was[0]) {
			card = p.s.Cards[is[0]]
		}
		m.CardID, m.Detail = card.ID, fmt.Sprintf("Card %d, %s: %s", len(p.before.Input.Context)-len(was)+1, card.Type, nameCard(p.s, card))
	case p.Forecast != nil && p.Forecast.Reason == "changed": // it saw the bytes, as of a repair
		m.Message = strings.Replace(p.Forecast.Message, "is cut here", "was cut", 1)
		if card := p.s.Cards[p.Forecast.CutAt]; card != nil {
			m.CardID, m.Detail = card.ID, fmt.Sprintf("At %s: %s", card.Type, nameCard(p.s, card))
		}
	default:
		m = CacheMiss{}
	}
	return m, kept
}

func changedTools(was, is []session.ToolDef) string {
	old := map[string]session.ToolDef{}
	for _, def := range was {
		old[def.Name] = def
	}
	var changes []string
	for _, def := range is {
		if before, known := old[def.Name]; !known {
			changes = append(changes, def.Name+" was added")
		} else if before.Description != def.Description || string(before.Schema) != string(def.Schema) {
			changes = append(changes, def.Name+" was changed")
		}
		delete(old, def.Name)
	}
	for _, def := range was {
		if _, gone := old[def.Name]; gone {
			changes = append(changes, def.Name+" was removed")
		}
	}
	if len(changes) == 0 {
		return ""
	}
	return excerpt(strings.Join(changes, ", ") + ".")
}

// changedLine quotes the first line that differs, from its start: a key that was cut off in front could not be masked for a guest.
func changedLine(was, is string) string {
	if was == is {
		return ""
	}
	same := 0
	for same < min(len(was), len(is)) && was[same] == is[same] {
		same++
	}
	start := strings.LastIndexByte(was[:same], '\n') + 1
	number := strings.Count(was[:start], "\n") + 1
	old, _, _ := strings.Cut(was[start:], "\n")
	now, _, _ := strings.Cut(is[start:], "\n")
	if excerpt(old) == excerpt(now) || new(secret.Censor).Blanks(was+"\n"+is) {
		return fmt.Sprintf("They first differ in line %d.", number)
	}
	return fmt.Sprintf("Line %d was “%s”, and became “%s”.", number, excerpt(old), excerpt(now))
}

func spoken(d time.Duration) string {
	if d < 2*time.Hour {
		return english.Plural(int(d.Round(time.Minute).Minutes()), "minute", "")
	}
	return english.Plural(int(d.Round(time.Hour).Hours()), "hour", "")
}

// extraCost is a share of the call's stored cost, which holds whatever tier or price applied then. The price list only gives the proportions.
func extraCost(u session.Usage, price *model.Price, lost int) *float64 {
	if u.CostUSD == nil || price == nil || price.CacheUnknown {
		return nil
	}
	listed := price.Of(u)
	if listed == 0 {
		if *u.CostUSD > 0 {
			return nil
		}
		return new(0.0)
	}
	written := min(lost, u.CacheWriteTokens)
	u.CacheReadTokens, u.CacheWriteTokens, u.InputTokens = u.CacheReadTokens+lost, u.CacheWriteTokens-written, u.InputTokens-(lost-written)
	return new(*u.CostUSD * max(0, 1-price.Of(u)/listed))
}
