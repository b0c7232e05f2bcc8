package acp

import (
	"fmt"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/coder"
)

// A server of the project's .mcp.json is approved by a typed command. A request for permission would not do,
// since an editor can be set to grant them all, and the server would run outside the sandbox from then on.

const (
	mcpCommand = "/mcp"
	mcpTakes   = "[approve NAME FINGERPRINT | decline NAME]"
)

// tellOffers shows each server that waits for approval, once for as long as it stays the same.
func (t *thread) tellOffers() {
	offers, _ := t.agent.Coder.Offers(t.dir) // the agent's own steps say why a folder cannot be used
	for _, o := range offers {
		if key := o.Name + " " + o.Fingerprint; o.Waits() && !t.offers[key] {
			t.offers[key] = true
			t.tellOffer(o)
		}
	}
}

func (t *thread) tellOffer(o coder.Offer) {
	text := quoted(fmt.Sprintf("%s offers the MCP server %s: %s. %s", o.File, o.Name, o.Status, o.Problem))
	if o.Status != coder.Unusable {
		text += "\n\n" + fenced("", o.Detail)
	}
	if o.Status != coder.Unusable && o.Status != coder.Approved {
		text += "\n\n" + quoted(fmt.Sprintf("To approve exactly this, send %s approve %s %s", mcpCommand, o.Name, o.Fingerprint))
	}
	t.tell(text)
}

func (t *thread) decideOffer(_ *prompt, args message) error {
	c, words := t.agent.Coder, strings.Fields(args.text)
	offers, err := c.Offers(t.dir)
	var fingerprint string
	switch {
	case err != nil:
		return err
	case len(words) == 0 && len(offers) == 0:
		return fault.New(fault.NotFound, "This project has no .mcp.json that names a server.")
	case len(words) == 0:
		for _, o := range offers {
			t.tellOffer(o)
		}
		return nil
	case len(words) == 3 && words[0] == "approve":
		fingerprint = words[2]
	case len(words) == 2 && words[0] == "decline":
		for _, o := range offers {
			if o.Name == words[1] {
				fingerprint = o.Fingerprint
			}
		}
	default:
		return fault.New(fault.BadRequest, "%s takes %s. Alone, it shows each server with its fingerprint.", mcpCommand, mcpTakes)
	}
	if err = c.Decide(t.dir, words[1], fingerprint, words[0] == "approve"); err == nil {
		t.tell(quoted(fmt.Sprintf("%s is %sd, from your next message on.", words[1], words[0])))
	}
	return err
}
