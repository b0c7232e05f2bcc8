package provider

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/model"
	"glassbox/internal/llm/catalogue"
	"glassbox/internal/llm/codec"
)

// Check refuses a name that is malformed, retired or plainly mistyped, or that
// a provider's list lacked a moment ago, and offers the nearest. It uses no network.
func (r *Registry) Check(name string) error {
	if err := r.checkName(name); err != nil {
		return err
	}
	providerID, id, _ := strings.Cut(name, "/")
	s, ok := providers.Find(providerID)
	if !ok || s.Own || catalogue.Has(name) || r.catalogue.Vouched(name) {
		return nil
	}
	a, _ := r.access(s) // Resolve reports a damaged file
	list, fresh := r.lists.peek(a.memoKey(""))
	if _, listed := findListed(a, list, id); listed || fresh && len(list) > 0 {
		_, err := r.offered(a, list, id)
		return err
	}
	return r.catalogue.CheckTypo(name)
}

// checkName is the part of Check that no list could overturn.
func (r *Registry) checkName(name string) error {
	if name == "" {
		return fault.New(fault.NoModel, "No model is chosen yet. Open the setup page to paste a key or use a small local model.")
	}
	providerID, id, _ := strings.Cut(name, "/")
	var err error
	if !isID(id) || len(name) > 300 {
		err = fault.New(fault.UnknownModel, "%.80q is not a model's name. Write provider/model, such as %s.", name, catalogue.Default("anthropic"))
	} else if _, ok := providers.Find(providerID); !ok && providerID != localID {
		err = unknownProvider(fault.UnknownModel, providerID, localID)
	} else {
		return r.catalogue.Retired(name, model.Listed{})
	}
	return r.withNearest(err, name[:min(len(name), 300)], r.catalogue.Names(""))
}

func isID(id string) bool {
	return id != "" && id == strings.TrimSpace(id) && !strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsPrint(r) })
}

func unknownProvider(code fault.Code, id string, others ...string) error {
	ids := slices.Concat(providers.IDs(), others)
	use := "Use"
	if meant := config.ProviderLike(id, ids); meant != "" {
		use = "It is probably " + meant + "; if not, use"
	}
	return fault.New(code, "There is no provider named %.40q. %s one of: %s.", id, use, strings.Join(ids, ", "))
}

// withNearest adds suggestions to the refusal of a name, when there are any.
func (r *Registry) withNearest(refusal error, name string, valid []string) error {
	nearest := r.catalogue.Nearest(name, valid)
	if len(nearest) == 0 {
		return refusal
	}
	return fault.New(fault.UnknownModel, "%v Did you mean %s?", refusal, strings.Join(nearest, " or "))
}

// offered returns what a list says of a model. A hosted provider's list is the
// whole truth, unless it is empty; a server of one's own may serve names that it does not list.
func (r *Registry) offered(a access, list []model.Listed, id string) (model.Listed, error) {
	name := a.ID + "/" + id
	listed, ok := findListed(a, list, id)
	listed.ID = id
	if !ok && len(list) > 0 {
		listed.Owner = list[0].Owner
	}
	switch {
	case r.catalogue.Vouched(name):
	case ok && listed.NoChat:
		return listed, fault.New(fault.UnknownModel, "%s is not made for chat. Run glassbox models to see those that are.", name)
	case ok:
		return listed, r.catalogue.Retired(name, listed)
	case !a.Own && len(list) > 0:
		refusal := fault.New(fault.UnknownModel, "%s lists no model named %.80q.", a.Label, id)
		valid := slices.Concat(r.chatNames(a, list), slices.DeleteFunc(r.catalogue.Names(""), func(n string) bool { return strings.HasPrefix(n, a.ID+"/") }))
		return listed, fault.New(fault.UnknownModel, "%v Run glassbox models to see them all. %s", r.withNearest(refusal, name, valid), catalogue.Insist)
	}
	return listed, nil
}

// findListed also knows the forms that providers take without listing them: a
// snapshot's name without its date, Google's prefix, Ollama's usual tag, and
// OpenRouter's routing suffixes such as :nitro.
func findListed(a access, list []model.Listed, id string) (model.Listed, bool) {
	other := id
	switch a.ID {
	case "google":
		other = strings.TrimPrefix(id, "models/")
	case ollamaID:
		other = id + ":latest"
	case "openrouter":
		other, _, _ = strings.Cut(id, ":")
	}
	i := slices.IndexFunc(list, func(m model.Listed) bool { return m.ID == id })
	if i < 0 {
		i = slices.IndexFunc(list, func(m model.Listed) bool {
			return m.ID == other || a.ID == "anthropic" && catalogue.Undated(m.ID) == id
		})
	}
	if i < 0 {
		return model.Listed{}, false
	}
	return list[i], true
}

// list waits that long for a provider's models, unless they are remembered.
func (r *Registry) list(ctx context.Context, a access, wait time.Duration) ([]model.Listed, error) {
	lists := &r.lists
	if a.ID == ollamaID {
		lists = &r.installed
	}
	return lists.get(ctx, a.memoKey(""), wait, func(ctx context.Context) ([]model.Listed, error) { return r.fetchList(ctx, a) })
}

// fetchList leaves out ids that could not be chosen or safely shown.
func (r *Registry) fetchList(ctx context.Context, a access) ([]model.Listed, error) {
	list, err := model.List(ctx, codec.Formats[a.Format], r.target(a))
	return slices.DeleteFunc(list, func(m model.Listed) bool { return !isID(m.ID) || len(a.ID)+1+len(m.ID) > 300 }), err
}

// notForChat guesses from the name, for lists that do not say.
var notForChat = lazy.Regexp(`(?i)embed|rerank|whisper|tts|moderation|guard|dall-e`)

// forChat keeps the models that can be used: the catalogue's in its order, then the rest in the list's.
func (r *Registry) forChat(a access, list []model.Listed) []model.Listed {
	list = slices.DeleteFunc(slices.Clone(list), func(m model.Listed) bool {
		name := a.ID + "/" + m.ID
		return !r.catalogue.Vouched(name) && (m.NoChat || notForChat().MatchString(m.ID) || r.catalogue.Retired(name, m) != nil)
	})
	known := r.catalogue.Names(a.ID)
	rank := func(m model.Listed) uint { return uint(slices.Index(known, a.ID+"/"+m.ID)) } // -1 goes last
	slices.SortStableFunc(list, func(x, y model.Listed) int { return cmp.Compare(rank(x), rank(y)) })
	return list
}

func (r *Registry) chatNames(a access, list []model.Listed) (names []string) {
	for _, m := range r.forChat(a, list) {
		names = append(names, a.ID+"/"+m.ID)
	}
	return names
}

// firstChoice picks a provider's default model from its list.
func (r *Registry) firstChoice(a access, list []model.Listed) (string, error) {
	if names := r.chatNames(a, list); len(names) > 0 {
		return names[0], nil
	}
	if a.ID == ollamaID {
		return "", fault.New(fault.NoModel, "Ollama has no model to chat with yet. Download one, as with ollama pull gemma4, then try again.")
	}
	return "", fault.New(fault.NoModel, "The server at %s has no model to chat with. Load one there, then try again.", a.baseURL)
}
