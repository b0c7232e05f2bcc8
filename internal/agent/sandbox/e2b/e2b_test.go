package e2b

import (
	"testing"

	"glassbox/internal/agent/sandbox/machine"
)

func TestAddressesFollowTheDomain(t *testing.T) {
	for _, c := range []struct {
		service          machine.Service
		given, api, envd string
	}{
		{machine.Service{}, "", "https://api.e2b.app", "https://sandbox.e2b.app"},
		{machine.Service{Domain: "own.example"}, "", "https://api.own.example", "https://49983-m1.own.example"},
		{machine.Service{}, "eu.example", "https://api.e2b.app", "https://49983-m1.eu.example"},
		{machine.Service{Domain: "own.example", URL: "http://a", SandboxURL: "http://b"}, "eu.example", "http://a", "http://b"},
	} {
		if api, envd := apiURL(c.service), envdURL(c.service, "m1", c.given); api != c.api || envd != c.envd {
			t.Errorf("%+v gave %s and %s", c, api, envd)
		}
	}
}
