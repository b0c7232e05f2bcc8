package provider

import (
	"cmp"
	"context"
	"strings"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
	"glassbox/internal/llm/codec"
)

// SaveKey checks an entry by a real call, stores it, and makes the model
// that it names, or else its provider's usual one, the default.
// If the check fails, nothing changes.
func (r *Registry) SaveKey(ctx context.Context, e wire.KeyEntry) error {
	s, ok := providers.Find(e.Provider)
	if !ok {
		return unknownProvider(fault.BadRequest, e.Provider)
	}
	a, err := r.entered(s, e)
	if err != nil {
		return err
	}
	list, err := r.verify(ctx, a)
	if err != nil {
		return err
	}
	name, err := r.choose(ctx, a, list, unwrap(e.Model))
	if err != nil {
		return err
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	keep := config.Credential{BaseURL: a.baseURL, Key: a.key}
	if a.key == r.cfg.Providers[s.ID].Key && a.baseURL == r.trustedURL(s) {
		keep.Key = "" // a key from the environment stays off the disk
	}
	if keep.Key != "" || s.Own {
		if err := r.cfg.SaveCredential(s.ID, keep); err != nil {
			return err
		}
	}
	r.lists.forget()
	r.props.forget()
	r.described.forget()
	return r.chooseLocked(func(c *config.Choice) { c.Model = name })
}

// entered works out the access that an entry asks for. It refuses one that the
// settings would overrule, since storing that would do nothing.
func (r *Registry) entered(s providers.Provider, e wire.KeyEntry) (access, error) {
	present, _ := r.access(s) // a damaged file is about to be replaced
	set := r.cfg.Providers[s.ID]
	a := access{Provider: s, baseURL: present.baseURL, key: pastedKey(e.Key)}
	example := cmp.Or(s.URL, "http://localhost:8080/v1")
	if address := unwrap(e.BaseURL); address != "" && address != present.baseURL {
		var err error
		if a.baseURL, err = pastedURL(address, s.Own && s.ID != ollamaID); err != nil {
			return a, fault.New(fault.BadRequest, "The address %v. It usually looks like %s.", err, example)
		}
		if s.ID == ollamaID {
			a.baseURL = strings.TrimSuffix(a.baseURL, "/v1") // other programs ask for its Chat Completions address
		}
	}
	moved := a.baseURL != present.baseURL
	switch {
	case a.baseURL == "":
		return a, fault.New(fault.BadRequest, "Enter the server's address, such as %s.", example)
	case moved && (!s.Own || set.BaseURL != ""):
		return a, fault.New(fault.Conflict, "This provider's address comes from the settings, and is %s. Change it with %s or in %s, then start Glassbox again.", present.baseURL, config.URLVariable(s.ID), r.cfg.File())
	case !isKey(a.key):
		return a, fault.New(fault.BadRequest, "That does not look like a key: it holds a space or an unusual character, such as … or •. Copy the whole key again.")
	case a.key != "" && set.Key != "" && a.key != set.Key && a.baseURL == r.trustedURL(s):
		return a, fault.New(fault.Conflict, "%s is set, and it wins over a key entered here. Change or unset it, then start Glassbox again.", present.keyVariable)
	case a.key == "" && !moved:
		a.key = present.key
	case a.key == "" && a.baseURL == r.trustedURL(s):
		a.key = set.Key
	}
	if a.key == "" && !s.Own {
		return a, fault.New(fault.BadRequest, "Paste your %s key first.", s.Label)
	}
	return a, nil
}

// choose returns the model that an entry makes the default.
func (r *Registry) choose(ctx context.Context, a access, list []model.Listed, typed string) (string, error) {
	// Some ids start with their provider's name, as openrouter/auto does.
	id := strings.TrimPrefix(typed, a.ID+"/")
	if _, ok := findListed(a, list, typed); ok {
		id = typed
	}
	name, err := a.ID+"/"+id, error(nil)
	if typed == "" {
		name, err = r.firstChoice(a, list)
	} else if err = r.checkName(name); err == nil {
		_, err = r.offered(a, list, id)
	}
	if describer, ok := codec.Formats[a.Format].(model.Describer); ok && err == nil {
		ctx, cancel := context.WithTimeout(ctx, askTime)
		defer cancel()
		t := r.target(a)
		t.ID = strings.TrimPrefix(name, a.ID+"/")
		if _, err = describer.Describe(ctx, t); fault.Is(err, fault.UnknownModel) {
			err = r.withNearest(err, name, r.chatNames(a, list))
		}
	}
	return name, err
}

// Probe checks the key and address in force for a provider by a real call that
// costs nothing. It remembers and stores nothing.
func (r *Registry) Probe(ctx context.Context, providerID string) error {
	s, ok := providers.Find(providerID)
	if !ok {
		return unknownProvider(fault.BadRequest, providerID)
	}
	a, err := r.usableAccess(s)
	if err == nil {
		_, err = r.verify(ctx, a)
	}
	return err
}

// verify checks a key, and returns the provider's list.
func (r *Registry) verify(ctx context.Context, a access) ([]model.Listed, error) {
	ctx, cancel := context.WithTimeout(ctx, askTime)
	defer cancel()
	format, t := codec.Formats[a.Format], r.target(a)
	t.Options.Retries = 0
	list, err := r.fetchList(ctx, a)
	if err != nil {
		return nil, err
	}
	// A server that lists its models to anyone has said nothing about the key.
	// An empty call costs nothing, and is refused for its key before its content.
	if a.OpenList || a.Own && a.ID != ollamaID && (a.key == "" || listsToAnyone(ctx, format, t)) {
		_, err := model.New(format, t).Stream(ctx, model.Rendered{Body: []byte("{}")}, func(model.Delta) {})
		if fault.Is(err, fault.ProviderAuth) {
			return nil, err
		}
	}
	return list, nil
}

func listsToAnyone(ctx context.Context, format model.Format, t model.Target) bool {
	t.Key = ""
	_, err := model.List(ctx, format, t)
	return err == nil
}
