package kit

import (
	"cmp"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/imagefile"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

const maxKitCards = 10_000

func cleanKitCards(cards []wire.KitCard) ([]wire.KitCard, error) {
	if len(cards) > maxKitCards {
		return nil, fault.New(fault.TooLarge, "A session can start with at most %d cards, and this has %d.", maxKitCards, len(cards))
	}
	clean := slices.Clone(cards)
	for i := range clean {
		if err := cleanKitCard(&clean[i]); err != nil {
			return nil, fault.New(fault.From(err).Code, "Card %d: %v", i+1, fault.From(err))
		}
	}
	return clean, nil
}

func cleanKitCard(c *wire.KitCard) (err error) {
	switch {
	case !slices.Contains(session.CardTypes, c.Type):
		return fault.New(fault.BadRequest, "There is no type of card named %s. The types are %v.", fault.Quote(string(c.Type)), session.CardTypes)
	case c.Type == session.Document:
		c.Name, err = engine.CleanName("document", c.Name)
	case c.Picture != nil:
		return fault.New(fault.BadRequest, "Only a document can be a picture.")
	case c.Type == session.ToolCall || c.Type == session.ToolResult && c.Name != "":
		c.Name, err = engine.CleanName("tool", c.Name)
	case c.Type == session.Reminder:
		c.Name, err = engine.CleanName("reminder's author", cmp.Or(c.Name, "kit"))
	}
	switch {
	case err != nil:
		return err
	case c.Picture != nil:
		c.Content = ""
		if _, err := imagefile.Verify(c.Picture); err == nil {
			return nil
		}
		p, err := imagefile.Prepare(c.Picture)
		c.Picture = p.Data
		return err
	case c.Type == session.ToolCall || c.Type == session.ToolResult:
		// Models write broken arguments and tools return nothing. A request repairs both.
		return engine.CheckSize("A card", c.Content, engine.MaxDocument)
	}
	return engine.CheckContent("A card", &c.Content, engine.MaxDocument)
}

// cardEvents adds cards that have been cleaned. A call waits only if it has no result and nobody speaks after it.
func cardEvents(cards []wire.KitCard) []session.Body {
	events := make([]session.Body, len(cards))
	open := map[string][]*session.Metadata{}
	var waiting []*session.Metadata
	for i, c := range cards {
		meta := session.Metadata{}
		switch c.Type {
		case session.Document:
			if meta.FileName = c.Name; c.Picture != nil {
				p := imagefile.Describe(c.Picture)
				meta.Image = &session.Image{MediaType: p.MediaType, Width: p.Width, Height: p.Height}
				c.Content = meta.Image.String()
			}
		case session.Reminder:
			meta.Author = c.Name
		case session.ToolCall:
			meta.ToolName, meta.CallID = c.Name, c.CallID
		case session.ToolResult:
			meta.ToolName, meta.CallID, meta.IsError = cmp.Or(c.Name, "unknown"), c.CallID, c.IsError
			if calls := open[c.CallID]; len(calls) > 0 {
				meta.ToolName, meta.PairID, calls[0].Past = calls[0].ToolName, calls[0].PairID, true
				open[c.CallID] = calls[1:]
			}
		case session.User, session.Assistant:
			for _, call := range waiting {
				call.Past = true
			}
			waiting = nil
		}
		added := &session.CardAdded{Card: engine.NewCard(c.Type, c.Content, meta), Picture: c.Picture, Offstage: c.Offstage}
		if events[i] = added; c.Type == session.ToolCall {
			open[c.CallID], waiting = append(open[c.CallID], &added.Card.Metadata), append(waiting, &added.Card.Metadata)
		}
	}
	return events
}

// kitCards takes cards out of their session. A seal or a run's trace cannot follow, and a card that is nothing else is left behind.
func kitCards(cards []*session.Card) []wire.KitCard {
	out := []wire.KitCard{}
	for _, c := range cards {
		k, m := wire.KitCard{Type: c.Type, Content: c.Content}, c.Metadata
		switch c.Type {
		case session.ToolCall, session.ToolResult:
			k.Name, k.CallID, k.IsError = cmp.Or(m.ToolName, "unnamed"), m.PairID, m.IsError
		case session.Document:
			k.Name, k.Picture = m.FileName, c.Picture
		case session.Reminder:
			k.Name = m.Author
		}
		if k.Name != "" || !prompt.Blank(c.Content) {
			out = append(out, k)
		}
	}
	return out
}
