package acp

import (
	"fmt"

	"glassbox/internal/feature/coder"
	"glassbox/internal/tui"
)

// A server of the project's .mcp.json is approved by a typed command. A request for permission would not do,
// since an editor can be set to grant them all, and the server would run outside the sandbox from then on.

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
	text := quoted(tui.OfferLine(o))
	if o.Status != coder.Unusable {
		text += "\n\n" + fenced("", o.Detail)
	}
	if o.Status != coder.Unusable && o.Status != coder.Approved {
		text += "\n\n" + quoted(fmt.Sprintf("To approve exactly this, send /mcp approve %s %s", o.Name, o.Fingerprint))
	}
	t.tell(text)
}

func (t *thread) decideOffer(_ *prompt, args message) error {
	offers, decided, err := tui.DecideOffer(t.agent.Coder, t.dir, args.text, nil)
	for _, o := range offers {
		t.tellOffer(o)
	}
	if decided != "" {
		t.tell(quoted(decided))
	}
	return err
}
