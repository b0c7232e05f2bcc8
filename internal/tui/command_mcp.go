package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/coder"
	"glassbox/internal/tui/plain"

	"charm.land/lipgloss/v2"
)

const mcpTakes = "[approve|decline NAME]"

// DecideOffer does what /mcp asks, and gives the servers to show or what was decided. An approval needs the
// fingerprint of what the person saw: typed after the name, or else in shown. With neither, the server is only shown.
func DecideOffer(c *coder.Coder, dir, args string, shown map[string]string) (show []coder.Offer, decided string, _ error) {
	offers, err := c.Offers(dir)
	words := strings.Fields(args)
	switch {
	case err != nil:
		return nil, "", err
	case len(offers) == 0:
		return nil, "", fault.New(fault.NotFound, "This project has no .mcp.json that names a server.")
	case len(words) == 0:
		return offers, "", nil
	case len(words) < 2 || len(words) > 3 || words[0] != "approve" && words[0] != "decline":
		return nil, "", fault.New(fault.BadRequest, "/mcp takes %s. Alone, it shows each server.", mcpTakes)
	}
	approve, name, fingerprint := words[0] == "approve", words[1], ""
	if i := slices.IndexFunc(offers, func(o coder.Offer) bool { return o.Name == name }); len(words) == 3 {
		fingerprint = words[2]
	} else if i >= 0 {
		if fingerprint = offers[i].Fingerprint; approve && shown[name] != fingerprint {
			return offers[i : i+1], "", nil
		}
	}
	if err := c.Decide(dir, name, fingerprint, approve); err != nil {
		return nil, "", err
	}
	return nil, fmt.Sprintf("%s is %sd, from your next message on.", name, words[0]), nil
}

// OfferLine names a server, and says how it stands.
func OfferLine(o coder.Offer) string {
	status := string(o.Status)
	if o.Problem != "" {
		status += ", because " + strings.TrimSuffix(plain.Line(o.Problem, 300), ".")
	}
	return fmt.Sprintf("%s offers the MCP server %s: %s.", o.File, o.Name, status)
}

func (m *model) decideOffer(args string) {
	c, dir, shown := m.Coder, m.state.Workspace.Dir, m.offers // only this command touches it, and one runs at a time
	m.act(func(context.Context, *coder.Opened) (change, error) {
		offers, decided, err := DecideOffer(c, dir, args, shown)
		return func(m *model) {
			for _, o := range offers {
				m.showOffer(o)
			}
			if decided != "" {
				m.note(decided)
			}
		}, err
	})
}

func (m *model) showOffer(o coder.Offer) {
	m.note(OfferLine(o))
	if o.Status == coder.Unusable {
		return
	}
	m.offers[o.Name] = o.Fingerprint
	m.print(m.look.Verbatim(lipgloss.NewStyle(), o.Detail))
	if o.Status != coder.Approved {
		m.note("To approve exactly this, type /mcp approve " + o.Name)
	}
}
