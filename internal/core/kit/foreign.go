package kit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// Cards makes cards of the parts of someone else's request or reply. A result is paired with the
// earliest call that has its id, or with no id its name, and no result yet: among the parts, or else among those open.
func Cards(parts []foreign.Part, meta session.Metadata, open []*session.Card) []session.Card {
	cards := make([]session.Card, len(parts))
	open = slices.Clone(open)
	for i, part := range parts {
		m := part.Card.Metadata
		m.StepNumber, m.Take, m.Partial, m.Author = meta.StepNumber, meta.Take, meta.Partial, cmp.Or(m.Author, meta.Author)
		if meta.StepNumber > 0 {
			m.Position, m.Siblings = i+1, len(parts)
		}
		if part.Card.Type == session.ToolResult {
			if at := slices.IndexFunc(open, func(call *session.Card) bool {
				return call.Metadata.CallID == m.CallID && m.CallID != "" || (call.Metadata.CallID == "" || m.CallID == "") && call.Metadata.ToolName == m.ToolName
			}); at >= 0 {
				m.ToolName, m.PairID = open[at].Metadata.ToolName, open[at].Metadata.PairID
				open = slices.Delete(open, at, at+1)
			}
			m.ToolName = cmp.Or(m.ToolName, "unknown")
		}
		// A call that is history never waits.
		m.Past = part.Card.Type == session.ToolCall && meta.StepNumber == 0
		cards[i] = engine.NewCard(part.Card.Type, part.Card.Content, m)
		if cards[i].Picture = part.Card.Picture; part.Card.Type == session.ToolCall {
			open = append(open, &cards[i])
		}
	}
	return cards
}

// Added gives the event that adds a card of Cards.
func Added(c session.Card, offstage bool) session.Body {
	return &session.CardAdded{Card: c, Picture: c.Picture, Offstage: offstage}
}

// SetupOf gives a request's instructions, tools and tuning, with all the tools on.
func SetupOf(r *foreign.Request, modelName string) session.Setup {
	setup := session.Setup{Instructions: r.Instructions, Settings: session.Settings{SelectedModel: modelName, CustomTools: r.Tools, Tuning: r.Tuning}}
	setup.EnabledTools = kitTools(wire.KitContent{CustomTools: r.Tools})
	return setup
}

// BeginForeign makes a session of someone else's request, which stays the base of the session's own. It reads from's Title, Model, Origin and Headers.
func BeginForeign(ctx context.Context, e *engine.Engine, owner string, r *foreign.Request, from Start) (sessionID string, err error) {
	if len(r.Parts) > maxKitCards {
		return "", fault.New(fault.TooLarge, "A session can start with at most %d cards, and this has %d.", maxKitCards, len(r.Parts))
	} else if err := engine.CheckSize("The instructions", r.Instructions, engine.MaxText); err != nil {
		return "", err
	} else if err := engine.CheckForeignTools(r.Tools); err != nil {
		return "", err
	}
	o := engine.Opening{Title: from.Title, Created: session.Created{Owner: owner, Setup: SetupOf(r, from.Model), Budget: e.Budget, Origin: from.Origin}}
	notes := engine.BaseNotes{ModelName: e.Models.Identify(string(r.Format), "", r.Model)}
	notes.Endpoint.Headers = from.Headers
	if _, id, _ := strings.Cut(from.Model, "/"); id == r.Model {
		notes.ModelName = from.Model
	}
	cards := Cards(r.Parts, session.Metadata{}, nil)
	// Calls that end it have yet to be answered.
	for i := len(cards) - 1; i >= 0 && cards[i].Type != session.User && cards[i].Type != session.Assistant; i-- {
		cards[i].Metadata.Past = false
	}
	for _, c := range cards {
		o.First.Events, notes.CardIDs = append(o.First.Events, Added(c, false)), append(notes.CardIDs, c.ID)
	}
	o.First.Events = append(o.First.Events, engine.FirstBase(r, notes))
	return e.Create(ctx, o)
}
