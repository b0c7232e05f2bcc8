package tui

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/core/engine"
	llm "glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/tui/look"
)

func (m *model) showContext(string) {
	m.listSources()
	m.chooseCards()
}

func (m *model) chooseCards() {
	// Rows keep their places while cards are switched, and gists are made once.
	var cards []session.Card
	var gists []string
	view := func() (string, []look.Row) {
		for _, c := range m.state.Messages[len(cards):] {
			cards, gists = append(cards, c), append(gists, m.gist(c, 200))
		}
		inContext, rows := setOf(m.state.ContextIDs), make([]look.Row, len(cards))
		for i, c := range cards {
			box := "[ ]"
			if inContext[c.ID] {
				box = "[x]"
			}
			rows[i] = look.Row{Label: fmt.Sprintf("%s %6s  %s", box, "~"+look.Tokens(m.cardSize(c)), c.Type), About: gists[i], Faded: !inContext[c.ID]}
		}
		return fmt.Sprintf("In context: %d of %s", len(inContext), english.Plural(len(cards), "card", "")), rows
	}
	m.picker = &picker{
		view: view, caption: m.requestSum, chosen: max(0, len(m.state.Messages)-1), hint: "Space: in or out · Enter: read",
		keys: map[string]func(int){
			"space": func(row int) { m.switchCard(cards[row].ID) },
			"enter": func(row int) {
				pages := make([]page, len(cards))
				for i, c := range cards {
					pages[i] = m.cardPage(c)
				}
				m.page(pages, row)
			},
		},
	}
}

func (m *model) cardSize(c session.Card) int {
	if size, sized := m.forecast.Sizes[c.ID]; sized {
		return size
	}
	return c.TokenEstimate
}

// requestSum adds up the next request as it stands, which may have changed since the forecast.
func (m *model) requestSum() string {
	f := m.forecast
	cards, tools, instructions := 0, 0, f.Sizes[llm.SourceInstructions]
	overhead := f.FixedOverhead + f.Corrections[llm.SourceInstructions]
	for _, id := range m.state.ContextIDs {
		cards, overhead = cards+m.cardSize(m.cards[id]), overhead+f.Corrections[id]
	}
	for _, name := range m.state.EnabledTools {
		tools, overhead = tools+f.Sizes[llm.SourceTool+name], overhead+f.Corrections[llm.SourceTool+name]
	}
	sign := "+"
	if overhead < 0 {
		sign = "−"
	}
	return fmt.Sprintf("~%d tokens = instructions %d + tools %d + cards %d %s overhead %d",
		instructions+tools+cards+overhead, instructions, tools, cards, sign, max(overhead, -overhead))
}

// switchCard moves a card offstage, or back in after the latest of the older cards that are in context.
func (m *model) switchCard(id string) {
	if m.state.Running {
		m.note("That card will move when the agent has finished or paused.")
	}
	m.work.moves = append(m.work.moves, id)
}

// nextMove makes one move at a time, so that a quick second one builds on the first.
func (m *model) nextMove() {
	id, ids := m.work.moves[0], slices.Clone(m.state.ContextIDs)
	m.work.moves = m.work.moves[1:]
	if i := slices.Index(ids, id); i >= 0 {
		ids = slices.Delete(ids, i, i+1)
	} else {
		ids = slices.Insert(ids, placeFor(id, m.state), id)
	}
	m.do(wire.Envelope{BranchID: m.state.BranchID, Command: engine.ContextUpdate{ContextIDs: ids, BaseSeq: new(m.state.Seq)}})
}

func placeFor(id string, state wire.State) (place int) {
	older := map[string]bool{}
	for _, c := range state.Messages {
		if c.ID == id {
			break
		}
		older[c.ID] = true
	}
	// An edit or a summary is newer than its place.
	for _, c := range state.Messages {
		older[c.ID] = older[c.ID] || older[c.Metadata.EditOf] || len(c.Metadata.Summarizes) > 0 && older[c.Metadata.Summarizes[0]]
	}
	for i, other := range state.ContextIDs {
		if older[other] {
			place = i + 1
		}
	}
	return place
}
