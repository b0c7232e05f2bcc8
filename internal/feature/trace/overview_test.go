package trace

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/logtest"
	"glassbox/internal/testkit/rig"
)

var models = map[string]model.Info{
	"marked":    {Cache: &model.Cache{Marked: true, MinTokens: 512, Seconds: 300}, Price: &model.Price{Input: 2, Output: 10, CacheRead: 0.2, CacheWrite: 2.5}},
	"automatic": {Cache: &model.Cache{MinTokens: 1024}, Price: &model.Price{Input: 2, Output: 10, CacheRead: 0.2}},
	"unpriced":  {Cache: &model.Cache{}},
}

func traced(l *logtest.Log) Timeline {
	return timeline(l.Session, l.Active, sources{
		tools: func(s session.Setup) []session.ToolDef { return s.CustomTools },
		info:  func(name string) model.Info { return models[name] },
	})
}

// agent writes calls as a transcript has them: with usage, and no request or forecast.
type agent struct {
	*logtest.Log
	t     testing.TB
	model string
	at    time.Duration
	notes []string
	// known is empty for a call that went through Glassbox.
	known session.Known
}

func newAgent(t testing.TB, model string) *agent {
	return &agent{Log: logtest.New(t, session.Created{Kind: session.Recording}), t: t, model: model}
}

func (a *agent) brings(kind session.CardType, tokens int) string {
	c := a.Card(kind, "text")
	c.TokenEstimate, c.Metadata = tokens, session.Metadata{}
	a.Add(&session.CardAdded{Card: c})
	return c.ID
}

func (a *agent) keeps(ids ...string) { a.Add(session.ChangeContext(a.Active.Context, ids)) }

func (a *agent) calls(input, read, written int) {
	usage := &session.Usage{InputTokens: input, CacheReadTokens: read, CacheWriteTokens: written}
	if price := models[a.model].Price; price != nil {
		usage.CostUSD = new(price.Of(*usage))
	}
	a.reports(usage)
}

func (a *agent) reports(usage *session.Usage) {
	a.at += time.Second
	started := &session.StepStarted{Kind: session.ModelStep, Attempt: session.Attempt{Model: a.model, Notes: a.notes, Known: a.known}}
	if a.known == session.Rebuilt {
		started.Missing = []string{"instructions"}
	}
	_, err := a.Apply(session.Event{Seq: a.Seq + 1, At: a.at.Milliseconds(), Body: started})
	rig.Must(a.t, err)
	a.notes = nil
	a.Add(&session.StepFinished{Outcome: session.Outcome{Status: session.Done, Usage: usage}})
}

func TestWhatNoCardHoldsIsShownAsTheRest(t *testing.T) {
	a := newAgent(t, "marked")
	a.brings(session.User, 100)
	a.calls(15100, 0, 0)
	a.brings(session.ToolResult, 900)
	a.calls(800, 0, 0)
	steps := traced(a.Log).Steps
	rig.Equal(t, *steps[0].Context, ContextParts{Cards: map[session.CardType]int{session.User: 100}, Rest: 15000})
	rig.Equal(t, *steps[1].Context, ContextParts{Cards: map[session.CardType]int{session.User: 100, session.ToolResult: 900}, Rest: -200})
}

func TestACacheMissHasItsCauseAndItsCost(t *testing.T) {
	instructs := func(a *agent, text string) { a.Add(&session.InstructionsChanged{Instructions: text}) }
	// Each case follows a call that wrote 11,000 tokens to the cache: 1,000 of setup, and cards c1 and c2 of 4,000 and 6,000.
	for _, c := range []struct {
		name, want string
		then       func(*agent)
	}{
		{"only more", "", func(a *agent) { a.brings(session.User, 9000); a.calls(0, 11000, 9000) }},
		{"going back", "", func(a *agent) { a.keeps("c1"); a.calls(0, 5000, 0) }},
		{"a clock", "changed 11000 $0.0253 The instructions changed. They come first, so the whole cache is lost. Line 2 was “It is 10:00.”, and became “It is 10:01.”.",
			func(a *agent) { instructs(a, "Help.\nIt is 10:01."); a.brings(session.User, 500); a.calls(0, 0, 11500) }},
		{"a key in the instructions", "changed 11000 $0.0253 The instructions changed. They come first, so the whole cache is lost. They first differ in line 2.",
			func(a *agent) { instructs(a, "Help.\nsk-ant-api03-"+strings.Repeat("aB3x", 23)); a.calls(0, 0, 11000) }},
		{"a new tool", "changed 11000 $0.0253 The tools changed. They come first, so the whole cache is lost. grep was added.", func(a *agent) {
			a.Add(&session.SettingsChanged{Settings: session.Settings{CustomTools: []session.ToolDef{{Name: "grep"}}}})
			a.calls(0, 0, 11050)
		}},
		{"an early card dropped", "changed 6000 $0.0138 The cache was cut: a card was moved out. Card 1, user: text", func(a *agent) { a.keeps("c2"); a.calls(0, 1000, 6000) }},
		{"a pause", "expired 11000 $0.0253 The cache had probably expired. The call came 9 minutes after the one before.", func(a *agent) { a.at += 9 * time.Minute; a.calls(0, 0, 11000) }},
		{"a pause, and a change at the end", "expired 5000 $0.0115 The cache had probably expired. The call came 9 minutes after the one before.",
			func(a *agent) { a.at += 9 * time.Minute; a.keeps("c1"); a.calls(0, 0, 5000) }},
		{"a pause that this cache has outlasted", "unknown 11000 $0.0253 No change is known", func(a *agent) {
			a.at += 30 * time.Minute
			a.calls(0, 11000, 0)
			a.at += 9 * time.Minute
			a.calls(0, 0, 11000)
		}},
		{"a pause that this cache outlasts later", "unknown 11000 $0.0253 No change is known", func(a *agent) {
			a.at += 9 * time.Minute
			a.calls(0, 0, 11000)
			a.at += 30 * time.Minute
			a.calls(0, 11000, 0)
		}},
		{"a call with no usage in between", "", func(a *agent) { instructs(a, "Other."); a.reports(nil); a.calls(0, 0, 11000) }},
		{"another model", "model_changed 11000 $0.0198 The cache starts cold", func(a *agent) { a.model = "automatic"; a.calls(11000, 0, 0) }},
		{"no price", "model_changed 11000 unknown The cache starts cold", func(a *agent) { a.model = "unpriced"; a.calls(11000, 0, 0) }},
		{"a summary of everything", "", func(a *agent) { a.keeps(a.brings(session.Summary, 900)); a.calls(0, 1000, 1100) }},
		{"a pause, and a summary", "expired 7000 $0.0161 The cache had probably expired.", func(a *agent) {
			a.at += 9 * time.Minute
			a.keeps(a.brings(session.Summary, 900), "c2")
			a.calls(0, 0, 7900)
		}},
		{"a summary ahead of kept cards", "compacted 6000 $0.0138 A compaction", func(a *agent) { a.keeps(a.brings(session.Summary, 900), "c2"); a.calls(0, 1000, 6900) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := newAgent(t, "marked")
			instructs(a, "Help.\nIt is 10:00.")
			a.brings(session.User, 4000)
			a.brings(session.ToolResult, 6000)
			a.calls(0, 0, 11000)
			c.then(a)
			got := ""
			for _, m := range traced(a.Log).CacheMisses {
				cost := "unknown"
				if m.CostUSD != nil {
					cost = fmt.Sprintf("$%.4f", *m.CostUSD)
				}
				got += fmt.Sprintf("%s %d %s %s %s", m.Reason, m.Tokens, cost, m.Message, m.Detail)
			}
			if !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
				t.Errorf("want %q, got %q", c.want, got)
			}
		})
	}
}

func TestACacheThatWasNeverAskedForIsNotMissed(t *testing.T) {
	for name, want := range map[string]int{"marked": 0, "automatic": 1} {
		a := newAgent(t, name)
		a.calls(9000, 0, 0)
		a.Add(&session.InstructionsChanged{Instructions: "Other."})
		a.calls(9000, 0, 0)
		rig.Equal(t, len(traced(a.Log).CacheMisses), want)
	}
}

func TestATraceSaysWhatItsFileLeavesOut(t *testing.T) {
	const headless = "The system prompt or the tools are not on record for any call. Where the provider counted them, they are under “in no card”."
	type row struct {
		Tokens          int
		Counted, Cached bool
	}
	// The second call drops the first of two cards, of 4,000 and 6,000 tokens, so a cache would have been cut.
	for _, c := range []struct {
		name          string
		first, second *session.Usage
		rows          []row
		misses        int
		gap           string
	}{
		{"no usage", nil, nil, []row{{Tokens: 10000}, {Tokens: 6000}}, 0, "There is no token count for any call."},
		{"only the reply's size", &session.Usage{OutputTokens: 5}, &session.Usage{OutputTokens: 5}, []row{{Tokens: 10000}, {Tokens: 6000}}, 0, "There is no token count for any call."},
		{"some usage", &session.Usage{CacheReadTokens: 25000}, nil, []row{{25000, true, true}, {Tokens: 6000}}, 0, "There is no token count for 1 of 2 calls."},
		{"no cache figures", &session.Usage{InputTokens: 25000}, &session.Usage{InputTokens: 21000}, []row{{25000, true, false}, {21000, true, false}}, 0, "There are no cache figures for any call"},
		{"every figure", &session.Usage{InputTokens: 25000}, &session.Usage{InputTokens: 6000, CacheReadTokens: 15000}, []row{{25000, true, true}, {21000, true, true}}, 1, headless},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := newAgent(t, "automatic")
			a.known = "rebuilt"
			a.brings(session.User, 4000)
			a.brings(session.User, 6000)
			a.reports(c.first)
			a.keeps("c2")
			a.reports(c.second)
			got := traced(a.Log)
			var rows []row
			for _, s := range got.Steps {
				rows = append(rows, row{s.ContextTokens, s.Counted, s.Cached != nil})
			}
			rig.Equal(t, rows, c.rows)
			rig.Equal(t, len(got.CacheMisses), c.misses)
			rig.Holds(t, got.Gaps[0], c.gap, true)
			rig.Equal(t, got.Gaps[len(got.Gaps)-1], headless)
		})
	}
}

func TestAMissWithNoCauseOnRecordSaysWhatCannotBeSeen(t *testing.T) {
	a := newAgent(t, "marked")
	a.known = "rebuilt"
	a.brings(session.User, 100)
	a.calls(0, 0, 15000)
	a.calls(0, 0, 15000)
	rig.Equal(t, traced(a.Log).CacheMisses[0].Detail, "The system prompt or the tools, which are not on record, may have changed.")
}

func TestARequestShorterThanAnyThatWasCachedIsNotMissed(t *testing.T) {
	a := newAgent(t, "unpriced")
	a.calls(300, 0, 0)
	a.calls(1500, 0, 0)
	a.calls(200, 1408, 0)
	rig.Equal(t, traced(a.Log).CacheMisses, []CacheMiss{})
}

func TestEachKindOfCompactionIsMarkedOnce(t *testing.T) {
	a := newAgent(t, "marked")
	own := func() {
		leaving := a.Active.Context
		a.Add(&session.StepStarted{Kind: session.CompactionStep})
		a.Add(&session.StepFinished{Outcome: session.Outcome{Status: session.Done}, Cards: []session.Card{a.Card(session.Summary, "So far")}, Withdraws: leaving})
	}
	a.brings(session.User, 10)
	a.calls(10, 0, 0)
	own()
	a.calls(10, 0, 0)
	a.keeps(a.brings(session.User, 5))
	a.notes = []string{session.CompactedNote + " its history."}
	a.calls(10, 0, 0)
	a.keeps(a.brings(session.User, 5)) // it only went back
	a.calls(10, 0, 0)
	own()
	rig.Equal(t, traced(a.Log).Compactions, []Compaction{{2, 1, 3}, {4, 3, 4}, {6, 5, 0}})
}

// The walk looks only at what moved. This counts every card of every call.
func TestTheFiguresAreThoseOfCountingEveryCall(t *testing.T) {
	for seed := range uint64(30) {
		r, a := rand.New(rand.NewPCG(seed, 1)), newAgent(t, "marked")
		sent, parts := map[string]int{}, []map[session.CardType]int{}
		for range 40 {
			a.brings(session.CardTypes[r.IntN(4)], 1+r.IntN(1000))
			if r.IntN(4) == 0 {
				ids := slices.Clone(a.Active.CardIDs)
				r.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
				a.keeps(ids[r.IntN(len(ids)):]...)
			}
			byType := map[session.CardType]int{}
			for _, c := range a.Lookup(a.Active.Context) {
				sent[c.ID]++
				byType[c.Type] += c.TokenEstimate
			}
			parts = append(parts, byType)
			a.calls(1, 0, 0)
		}
		got := traced(a.Log)
		for i, step := range got.Steps {
			rig.Equal(t, step.Context.Cards, parts[i])
		}
		var largest, often, heaviest int
		for id, n := range sent {
			tokens := a.Cards[id].TokenEstimate
			largest, often, heaviest = max(largest, tokens), max(often, n), max(heaviest, tokens*n)
		}
		ranks := got.Cards
		rig.Equal(t, []int{ranks.Largest[0].Tokens, ranks.MostResent[0].Sent, ranks.Heaviest[0].Tokens * ranks.Heaviest[0].Sent}, []int{largest, often, heaviest})
		for _, use := range slices.Concat(ranks.Largest, ranks.MostResent, ranks.Heaviest) {
			rig.Equal(t, use.Sent, sent[use.CardID])
		}
	}
}

// BenchmarkTrace never compacts, and misses the cache at every call.
func BenchmarkTrace(b *testing.B) {
	for _, steps := range []int{2000, 20000} {
		b.Run(fmt.Sprint(steps), func(b *testing.B) {
			a := newAgent(b, "marked")
			for i := range steps {
				a.Add(&session.InstructionsChanged{Instructions: fmt.Sprint(strings.Repeat("Be careful.\n", 100), i)})
				a.brings(session.ToolCall, 20)
				a.brings(session.ToolResult, 200)
				a.calls(0, 0, 1000+220*i)
			}
			for b.Loop() {
				rig.Equal(b, len(traced(a.Log).CacheMisses), steps-1)
			}
		})
	}
}
