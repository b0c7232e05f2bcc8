package model

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"glassbox/internal/base/fault"
)

// Get fetches a small document from the provider, once. Its errors are those of Stream.
func (t Target) Get(ctx context.Context, e Endpoint) ([]byte, error) {
	t.ID = "" // a 404 here is about the address, not the model
	return t.fetch(ctx, http.MethodGet, e, nil)
}

// Post is Get with a body.
func (t Target) Post(ctx context.Context, e Endpoint, body []byte) ([]byte, error) {
	return t.fetch(ctx, http.MethodPost, e, body)
}

// Ask posts a question as JSON and reads the answer, which sound must then approve.
func (t Target) Ask(ctx context.Context, e Endpoint, question, answer any, sound func() bool) error {
	body, err := json.Marshal(question)
	if err != nil {
		return err
	}
	if body, err = t.Post(ctx, e, body); err != nil {
		return err
	}
	if err := json.Unmarshal(body, answer); err != nil || !sound() {
		return fault.New(fault.ProviderError, "%s gave an answer that Glassbox cannot read. Check that %s is the address of its API.", t.name(), t.BaseURL).Because(err)
	}
	return nil
}

func (t Target) fetch(ctx context.Context, method string, e Endpoint, sent []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(t.Options.Stall, defaultStall))
	defer cancel()
	resp, failed := t.send(ctx, method, e, sent)
	if failed != nil {
		return nil, failed.fault
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxEvent))
	if err != nil {
		return nil, t.unreachable(err).fault
	}
	return body, nil
}

// List asks the provider which models it has.
func List(ctx context.Context, format Format, t Target) ([]Listed, error) {
	body, err := t.Get(ctx, format.ListEndpoint(t))
	if err != nil {
		return nil, err
	}
	list, err := format.ParseList(body)
	if err != nil {
		return nil, fault.New(fault.ProviderError, "%s answered, but not with a list of models. Check that %s is the address of its API.", t.name(), t.BaseURL).Because(err)
	}
	return list, nil
}
