package provider

import (
	"cmp"
	"strings"
	"sync/atomic"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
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
	providers.Provider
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
func (r *Registry) access(s providers.Provider) (access, error) {
	set := r.cfg.Providers[s.ID]
	trusted := r.trustedURL(s)
	a := access{Provider: s, baseURL: trusted, key: set.Key, source: sourceNone, keyVariable: cmp.Or(set.KeyAlias, config.KeyVariable(s.ID))}
	if set.Key != "" && trusted != "" || s.Own && set.BaseURL != "" {
		a.source = sourceEnvironment
	}
	stored, err := r.cfg.Credential(s.ID)
	switch {
	case err != nil && a.source == sourceNone:
		return a, err
	case stored.BaseURL == "":
	case stored.BaseURL == trusted && set.Key != "":
	case stored.BaseURL == trusted, s.Own && set.BaseURL == "":
		a.baseURL, a.key, a.source = stored.BaseURL, stored.Key, sourceStored
	default:
		a.strandedAt = stored.BaseURL
	}
	return a, nil
}

// trustedURL is the address that no page can change, or "".
func (r *Registry) trustedURL(s providers.Provider) string {
	return cmp.Or(r.cfg.Providers[s.ID].BaseURL, s.URL)
}

func (r *Registry) usableAccess(s providers.Provider) (access, error) {
	a, err := r.access(s)
	return a, cmp.Or(err, a.usable())
}

// usable says what is missing before the provider can be called.
func (a access) usable() error {
	switch variable := a.keyVariable; {
	case a.baseURL == "":
		return fault.New(fault.ModelNotReady, "Glassbox does not know the address of this model's server. Enter it on the setup page, or set %s.", config.URLVariable(a.ID))
	case !isKey(a.key):
		return fault.New(fault.ProviderAuth, "The key for %s holds a space or another character that no key has. Check %s, or enter it again on the setup page.", a.ID, variable)
	case a.key != "" || a.Own:
		return nil
	case a.strandedAt != "":
		return fault.New(fault.ProviderAuth, "The stored key for %s was entered for %s, so it is not sent to %s. Enter a key on the setup page, or set %s.", a.Label, a.strandedAt, a.baseURL, variable)
	default:
		return fault.New(fault.ProviderAuth, "There is no key for %s. Paste one on the setup page, or set %s.", a.Label, variable)
	}
}

func isKey(key string) bool {
	return len(key) <= 8192 && !strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' })
}

// target has no model in it yet.
func (r *Registry) target(a access) model.Target {
	o := model.Options{ThinkingBudget: a.ThinkingBudget}
	if a.Own {
		o.Stall = slowStall
	}
	t := model.Target{
		Provider: a.ID, Label: cmp.Or(a.Speaker, a.Label), BaseURL: a.baseURL, Workspace: r.cfg.Providers[a.ID].Workspace,
		Key: a.key, KeyVariable: a.keyVariable, Options: r.withSettings(o),
	}
	if a.Format == "openai" {
		learned, _ := r.noSummaries.LoadOrStore(a.memoKey(""), new(atomic.Bool))
		t.Options.NoSummaries = learned.(*atomic.Bool)
	}
	return t
}
