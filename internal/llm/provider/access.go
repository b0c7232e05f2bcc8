package provider

import (
	"cmp"
	"strings"
	"sync/atomic"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
)

// The values of wire.ProviderStatus.Source.
const (
	sourceNone        = "none"
	sourceEnvironment = "environment"
	sourceStored      = "stored"
)

// access is how a provider is reached.
type access struct {
	spec
	baseURL, key string
	source       string
	// keyVariable is where a shell would find the key.
	keyVariable string
	// strandedAt is the address of a stored key that does not apply here.
	strandedAt string
}

// access pairs an address with a key. A stored key goes only to the address
// that it was entered for, and a key from the environment only to the address
// in the settings or the usual one. Otherwise anyone who could enter an address
// could have a key sent to it.
func (r *Registry) access(s spec) (access, error) {
	set := r.cfg.Providers[s.id]
	trusted := r.trustedURL(s)
	a := access{spec: s, baseURL: trusted, key: set.Key, source: sourceNone, keyVariable: cmp.Or(set.KeyAlias, config.KeyVariable(s.id))}
	if set.Key != "" && trusted != "" || s.own && set.BaseURL != "" {
		a.source = sourceEnvironment
	}
	stored, err := r.cfg.Credential(s.id)
	switch {
	case err != nil && a.source == sourceNone:
		return a, err
	case stored.BaseURL == "":
	case stored.BaseURL == trusted && set.Key != "":
	case stored.BaseURL == trusted, s.own && set.BaseURL == "":
		a.baseURL, a.key, a.source = stored.BaseURL, stored.Key, sourceStored
	default:
		a.strandedAt = stored.BaseURL
	}
	return a, nil
}

// trustedURL is the address that no page can change, or "".
func (r *Registry) trustedURL(s spec) string {
	return cmp.Or(r.cfg.Providers[s.id].BaseURL, s.usualURL)
}

func (r *Registry) usableAccess(s spec) (access, error) {
	a, err := r.access(s)
	return a, cmp.Or(err, a.usable())
}

// usable says what is missing before the provider can be called.
func (a access) usable() error {
	switch variable := a.keyVariable; {
	case a.baseURL == "":
		return fault.New(fault.ModelNotReady, "Glassbox does not know the address of this model's server. Enter it on the setup page, or set %s.", config.URLVariable(a.id))
	case !isKey(a.key):
		return fault.New(fault.ProviderAuth, "The key for %s holds a space or another character that no key has. Check %s, or enter it again on the setup page.", a.id, variable)
	case a.key != "" || a.own:
		return nil
	case a.strandedAt != "":
		return fault.New(fault.ProviderAuth, "The stored key for %s was entered for %s, so it is not sent to %s. Enter a key on the setup page, or set %s.", a.label, a.strandedAt, a.baseURL, variable)
	default:
		return fault.New(fault.ProviderAuth, "There is no key for %s. Paste one on the setup page, or set %s.", a.label, variable)
	}
}

func isKey(key string) bool {
	return len(key) <= 8192 && !strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' })
}

// target has no model in it yet.
func (r *Registry) target(a access) model.Target {
	t := model.Target{
		Provider: a.id, Label: cmp.Or(a.speaker, a.label), BaseURL: a.baseURL, Workspace: r.cfg.Providers[a.id].Workspace,
		Key: a.key, KeyVariable: a.keyVariable, Options: r.withSettings(a.options),
	}
	if a.format == "openai" {
		learned, _ := r.noSummaries.LoadOrStore(a.memoKey(""), new(atomic.Bool))
		t.Options.NoSummaries = learned.(*atomic.Bool)
	}
	return t
}
