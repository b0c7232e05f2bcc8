package providers

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"
)

func TestEveryDeclarationIsWhole(t *testing.T) {
	for i, p := range All() {
		if !regexp.MustCompile(`^[a-z][a-z0-9]*$`).MatchString(p.ID) || slices.Index(IDs(), p.ID) != i || p.Label == "" || p.URL == "" && !p.Own {
			t.Errorf("%+v needs an id of its own in small letters, a label and an address", p)
		}
		if _, err := regexp.Compile(p.BareNames); err != nil {
			t.Errorf("%s: %v", p.ID, err)
		}
		if d := p.Chat; d != nil && (p.Format != "chat" || !json.Valid([]byte("{"+d.Always+"}")) || !json.Valid([]byte("{"+d.ThinkingOff+"}")) ||
			!slices.Contains([]Reasoning{AsItCame, OnEveryMessage, AsContent, AsDetails}, d.Reasoning)) {
			t.Errorf("%s has a dialect that cannot be sent: %+v", p.ID, *d)
		}
	}
}
