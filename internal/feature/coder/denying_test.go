package coder

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder/deny"
)

func TestARedirectIsHeldToTheRules(t *testing.T) {
	ws := &sharedWorkspace{rules: deny.Compile([]session.RuleSet{{
		Source: "settings.json", Base: ".", Deny: []string{"WebFetch(domain:bad.example)"}, Ask: []string{"WebFetch(domain:maybe.example)"},
	}}, deny.Places{Workspace: t.TempDir()})}
	for _, c := range []struct{ asked, next, want string }{
		{"a.example", "b.example", "<nil>"},
		{"a.example", "bad.example", "denied by the rule WebFetch(domain:bad.example)"},
		{"maybe.example", "BAD.example.:8443", "denied by the rule"},
		{"a.example", "maybe.example", "Fetch that URL itself"},
		{"maybe.example", "maybe.example", "<nil>"},
	} {
		if got := fmt.Sprint(ws.mayFollow(&url.URL{Host: c.asked}, &url.URL{Host: c.next})); !strings.Contains(got, c.want) {
			t.Errorf("from %s to %s: %s", c.asked, c.next, got)
		}
	}
}
