package harness

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

var (
	//go:embed text/compact-instructions.txt
	compactInstructions string
	//go:embed text/compact-request.txt
	compactRequest string
)

const (
	compactionAuthor = "compaction"
	// CutAuthor writes the notice of an emergency cut.
	CutAuthor = "emergency cut"
	// PromptAuthor writes the cards that a message called for by name, which stay for as long as it does.
	PromptAuthor = "prompt file"

	// Shares of the window: when to summarize, when to cut, and how much of the latest work each keeps.
	summarizeAt, cutAt     = 0.80, 0.95
	summaryKeeps, cutKeeps = 0.25, 0.40
	// worthwhile is the least share of the request that a summary must stand for.
	worthwhile = 0.10
	// keptExchanges is the most that stay word for word.
	keptExchanges = 3
	// summaryFailures is how many summaries may fail before only a cut is left.
	summaryFailures = 2
	// mostUnseen is which cut of unread results ends the run.
	mostUnseen = 4
	// fixedTokens is about what the instructions and tools take.
	fixedTokens = 1500
	// cutNoticeTokens is more than the notice of a cut takes, less its list of files.
	cutNoticeTokens = 150
)

// Compaction keeps a long run inside the model's window. It cannot loop: a
// summary never follows another compaction, and a cut always frees more than it adds.
type Compaction struct {
	engine.NoHook
	// Pinned reports a card that always stays, such as the project's notes.
	Pinned func(*session.Card) bool
}

// ShouldCompact implements engine.Hook.
func (r Compaction) ShouldCompact(v engine.View, p engine.NextStep) *engine.Compaction {
	b, window := v.Session.Active, p.Model.Window
	// The provider's refusal beats our estimate and an unknown window.
	if last := b.LastStep(); last != nil && last.Kind == session.ModelStep && last.Take().ErrorCode == fault.ContextOverflow && last.Take().Model == b.Setup.SelectedModel {
		if refused := last.Take().Received.TokenEstimate; window == 0 || refused < window {
			window = refused
		}
	}
	if window == 0 || float64(p.Tokens) < summarizeAt*float64(window) {
		return nil
	}
	// Cards carry uncorrected estimates, so the window is put into their units.
	all := float64(tokensOf(v.Session.Lookup(b.Context)) + fixedTokens)
	room := float64(window) * min(1, all/float64(p.Tokens))
	if float64(p.Tokens) >= cutAt*float64(window) {
		return r.cut(v, int(cutKeeps*room), 100*p.Tokens/window)
	}
	if c := r.summary(v, int(summaryKeeps*room)); maySummarize(b) && float64(tokensOf(c.Cards)) >= worthwhile*all {
		c.Loops = true
		return c
	}
	return nil
}

// Now summarizes all that can be, because the person asked.
func (r Compaction) Now(v engine.View) (*engine.Compaction, error) {
	c := r.summary(v, 0)
	if !slices.ContainsFunc(c.Cards, func(c *session.Card) bool { return c.Type != session.Summary }) {
		return nil, fault.New(fault.BadRequest, "There is nothing to compact yet.")
	}
	return c, nil
}

func maySummarize(b *session.Branch) bool {
	failures := 0
	for i, step := range slices.Backward(b.Steps) {
		switch {
		case step.Kind != session.CompactionStep:
		case i == len(b.Steps)-1, step.Take().ErrorCode == fault.ReplyRefused && step.Take().Model == b.Setup.SelectedModel:
			return false
		case step.Take().Status == session.Done:
			return true
		default:
			if failures++; failures == summaryFailures {
				return false
			}
		}
	}
	return true
}

func (r Compaction) summary(v engine.View, keep int) *engine.Compaction {
	cards := v.Session.Lookup(v.Session.Active.Context)
	task, request := lastOf(cards, isUser), compactRequest
	if task != nil {
		request += "\nThe person's latest message stays in the agent's context. It begins:\n" + prompt.Quote(&session.Card{Type: session.User, Content: clip.Head(task.Content, 2000)})
	}
	leaving := r.older(cards, keep, task)
	record, before := ledger(v.Session, leaving), tokensOf(leaving)
	tokenizer := prompt.TokenizerOf(v.Session.Active.Setup.SelectedModel)
	return &engine.Compaction{
		Author: compactionAuthor, Cards: leaving, Instructions: compactInstructions, Request: request,
		Finish: func(summary string) (string, error) {
			summary += "\n\n" + record
			if after := tokenizer.Size(prompt.TextShape(summary)); after > before*3/4 {
				return "", fault.New(fault.ProviderError, "The summary (~%d tokens) is not much shorter than its cards (~%d), so they stay as they were.", after, before)
			}
			return summary, nil
		},
	}
}

func (r Compaction) cut(v engine.View, keep, percent int) *engine.Compaction {
	cards := v.Session.Lookup(v.Session.Active.Context)
	stay := []*session.Card{lastOf(cards, isUser), lastOf(cards, func(c *session.Card) bool { return c.Type == session.Summary })}
	if i := slices.IndexFunc(cards, isUser); i >= 0 {
		stay = append(stay, cards[i])
	}
	leaving := r.older(cards, keep, stay...)
	record := ledger(v.Session, leaving)
	if tokensOf(leaving) <= cutNoticeTokens+prompt.TextShape(record).Tokens() {
		return nil
	}
	notice := &engine.Reminder{Author: CutAuthor}
	advice := "Read again whatever you need, in small parts."
	if last := lastOf(cards, func(c *session.Card) bool { return c.Type == session.ToolResult }); slices.Contains(leaving, last) {
		// The model never sees that result, and loop detection cannot see it ask again.
		advice, notice.Facts = "Your last results did not fit at all. Ask for much less at a time.", &session.Facts{RefusedBy: CutAuthor}
		if unseenCuts(v) == mostUnseen-1 {
			advice, notice.Facts.Halt = "The run was stopped, since the agent keeps asking for more than this model's window holds.", fault.Looping
		}
	}
	notice.Text = fmt.Sprintf("EMERGENCY CUT: the context was ~%d%% full, so %d cards were moved out with no summary. The task and the latest exchanges that fit remain. %s\n\n%s",
		percent, len(leaving), advice, record)
	return &engine.Compaction{Author: CutAuthor, Cards: leaving, Loops: true, Notice: notice}
}

// unseenCuts counts the cuts since the last edit that took results before the model had read them.
func unseenCuts(v engine.View) (n int) {
	for c := range thisRun(v, nil) {
		if edits(c) {
			break
		} else if c.Did().RefusedBy == CutAuthor {
			n++
		}
	}
	return n
}

// older gives the cards that may go: all but the pinned, those named to stay, and the last exchanges that fit in keep tokens.
func (r Compaction) older(cards []*session.Card, keep int, stay ...*session.Card) []*session.Card {
	plan := lastOf(cards, func(c *session.Card) bool { return c.Type == session.Reminder && c.Metadata.Author == PlanAuthor })
	movable := slices.DeleteFunc(slices.Clone(cards), func(c *session.Card) bool {
		called := c.Metadata.Author == PromptAuthor && slices.ContainsFunc(stay, func(kept *session.Card) bool {
			return kept != nil && kept.Metadata.StepNumber == c.Metadata.StepNumber
		})
		return c == plan || called || r.Pinned(c) || slices.Contains(stay, c)
	})
	end, size, exchanges := len(movable), 0, 0
	for i, c := range slices.Backward(movable) {
		if size += c.TokenEstimate; size > keep || exchanges == keptExchanges || c.Type == session.Summary {
			break
		}
		if c.Metadata.Position == 1 || c.Type == session.User {
			end, exchanges = i, exchanges+1
		}
	}
	return movable[:end]
}

// ledger lists what cards did, and what the cards behind any summary or cut among them did. Code writes it, so it cannot be misremembered.
func ledger(s *session.Session, cards []*session.Card) string {
	const mostFiles = 60
	files, tools, seen := map[string]bool{}, map[string]int{}, map[string]bool{}
	for queue := slices.Clone(cards); len(queue) > 0; queue = queue[1:] {
		c := queue[0]
		if seen[c.ID] {
			continue
		}
		seen[c.ID], queue = true, append(queue, s.Lookup(c.Metadata.Summarizes)...)
		for _, path := range c.Did().Changed {
			files[path] = true
		}
		if c.Type == session.ToolCall {
			tools[c.Metadata.ToolName]++
		}
	}
	var used []string
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		used = append(used, fmt.Sprintf("%s ×%d", name, tools[name]))
	}
	return "## Files modified\n" + some(slices.Sorted(maps.Keys(files)), mostFiles) + "\n\n## Tools used\n" + some(used, mostFiles)
}

// some lists up to most items, and counts the rest.
func some(items []string, most int) string {
	switch {
	case len(items) == 0:
		return "None."
	case len(items) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

func isUser(c *session.Card) bool { return c.Type == session.User }

func lastOf(cards []*session.Card, is func(*session.Card) bool) *session.Card {
	for _, c := range slices.Backward(cards) {
		if is(c) {
			return c
		}
	}
	return nil
}

func tokensOf(cards []*session.Card) (tokens int) {
	for _, c := range cards {
		tokens += c.TokenEstimate
	}
	return tokens
}
