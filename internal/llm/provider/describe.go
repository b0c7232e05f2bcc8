package provider

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/llm/catalogue"
	"glassbox/internal/llm/codec"
)

// lookUp makes the target for one model, or refuses its name. A provider that
// cannot be listed is still tried, and the call itself will say if the name is
// wrong. A model in the catalogue needs no request, so its first preview is at once.
func (r *Registry) lookUp(ctx context.Context, a access, id string) (model.Target, error) {
	name := a.ID + "/" + id
	var list []model.Listed
	if !catalogue.Has(name) && !a.Llama && a.ID != ollamaID {
		list, _ = r.list(ctx, a, stepWait)
	}
	listed, err := r.offered(a, list, id)
	if err != nil {
		return model.Target{}, err
	}
	t, err := r.describe(ctx, a, listed, stepWait)
	if fault.Is(err, fault.UnknownModel) {
		list, _ = r.list(ctx, a, stepWait)
		err = r.withNearest(err, name, r.chatNames(a, list))
	}
	return t, err
}

// sketch is what is known of a model without asking about it.
func (r *Registry) sketch(a access, listed model.Listed) model.Target {
	t := r.target(a)
	t.ID = listed.ID
	t = r.catalogue.Describe(t, listed)
	if a.ID == ollamaID && (strings.HasSuffix(t.ID, "cloud") || strings.HasSuffix(a.baseURL, "//ollama.com")) {
		t.Info.Price, t.Info.Cache = nil, nil // it runs on Ollama's computers, on their terms
		t = r.catalogue.Overrule(t)
	}
	return t
}

// describe adds what a server of the person's own says of its model. Such a
// server drops tools or messages without a word when it is called blind, so
// one that cannot be asked gives an error beside the sketch.
func (r *Registry) describe(ctx context.Context, a access, listed model.Listed, wait time.Duration) (model.Target, error) {
	t, key := r.sketch(a, listed), a.memoKey(listed.ID)
	if describer, ok := codec.Formats[a.Format].(model.Describer); ok {
		told, err := r.described.get(ctx, key, wait, func(ctx context.Context) (model.Target, error) { return describer.Describe(ctx, t) })
		if err != nil {
			return t, notReady(err)
		}
		return r.overrule(told), nil
	}
	if !a.isLlama(listed) {
		return t, nil
	}
	p, err := r.props.get(ctx, key, wait, func(ctx context.Context) (props, error) { return readProps(ctx, t) })
	if err != nil {
		return t, notReady(err)
	}
	llama, told := r.catalogue.Describe(model.Target{Provider: "llamacpp"}, model.Listed{}).Info, t
	told.Info.Cache, told.Info.Counting = llama.Cache, llama.Counting
	if p.hidden {
		told.Info.Counting = ""
	}
	told.Info.Window, told.Info.Images = p.Settings.Window, p.Modalities.Vision
	told.Info.NoTools = p.Template.SupportsTools != nil && !*p.Template.SupportsTools
	return r.overrule(told), nil
}

// overrule lets the person's entry beat a server's word, except that no entry
// makes a window larger than the server says it is.
func (r *Registry) overrule(told model.Target) model.Target {
	t := r.catalogue.Overrule(told)
	if told.Info.Window > 0 {
		t.Info.Window = min(t.Info.Window, told.Info.Window)
	}
	return t
}

func (a access) isLlama(listed model.Listed) bool { return a.Llama || listed.Owner == "llamacpp" }

func notReady(err error) error {
	if slices.Contains([]fault.Code{fault.ProviderAuth, fault.UnknownModel}, fault.From(err).Code) {
		return err
	}
	return fault.New(fault.ModelNotReady, "%v", err).Because(err)
}

// props is what llama.cpp says about its model. A field is absent on an old server.
type props struct {
	Settings struct {
		Window int `json:"n_ctx"`
	} `json:"default_generation_settings"`
	Template struct {
		SupportsTools *bool `json:"supports_tools"`
	} `json:"chat_template_caps"`
	Modalities struct{ Vision bool }
	// hidden is set behind a proxy that passes only /v1.
	hidden bool
}

func readProps(ctx context.Context, t model.Target) (props, error) {
	var p props
	body, err := t.Get(ctx, model.Endpoint{
		URL:     strings.TrimSuffix(t.BaseURL, "/v1") + "/props?model=" + url.QueryEscape(t.ID),
		Headers: t.KeyHeader("authorization", "Bearer "),
	})
	if fault.Is(err, fault.ProviderRefused) {
		return props{hidden: true}, nil
	}
	if err == nil {
		_ = json.Unmarshal(body, &p) // what cannot be read stays unknown
	}
	return p, err
}
