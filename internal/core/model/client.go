package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
)

const (
	defaultStall = 5 * time.Minute
	// drainTime is how long a finished stream may take to close, so that its connection can be used again.
	drainTime = 100 * time.Millisecond
)

// New joins a format to a target.
func New(format Format, target Target) Model { return &client{format: format, target: target} }

type client struct {
	format Format
	target Target
	// forwarding is set while it sends someone else's request.
	forwarding Forwarding
}

func (c *client) Info() Info { return c.target.Info }

func (c *client) Endpoint() Endpoint { return c.forwarding.endpoint(c.format.Endpoint(c.target)) }

func (c *client) Render(r Request) (out Rendered, err error) {
	if !c.target.Info.NoTools && slices.ContainsFunc(r.Tools, needsAlias) {
		out, err = c.renderAliased(r)
	} else {
		out, err = c.format.Render(c.target, r)
	}
	out.MaxOutput = r.Tuning.MaxOutput
	return out, err
}

func (c *client) Count(ctx context.Context, r Rendered) (int, error) {
	counter, ok := c.format.(Counter)
	if !ok || c.target.Info.Counting == "" {
		return 0, fault.New(fault.BadRequest, "%s cannot count tokens ahead of a call. Take the step, and its usage gives the real figure.", c.target.name())
	}
	return counter.Count(ctx, c.target, r)
}

func (c *client) Stream(ctx context.Context, r Rendered, emit func(Delta)) (Reply, error) {
	for retry := 1; ; retry++ {
		draft := NewDraft(emit)
		draft.weighs = r.Weighs
		failed := c.attempt(ctx, r, draft)
		reply := draft.Reply(failed == nil)
		rename(reply.Parts, r.toolNames)
		c.target.price(reply.Usage)
		switch {
		case failed == nil:
			for _, p := range reply.Parts {
				if p.Kind == PartCall {
					emit(Delta{Kind: DeltaCall, ToolName: p.ToolName, Text: p.Text})
				}
			}
			return reply, nil
		case ctx.Err() != nil:
			return reply, ctx.Err()
		case draft.spoke || !failed.passing || c.target.Options.Retries == 0:
			return reply, failed.fault
		case retry > c.target.Options.Retries:
			return reply, fault.New(failed.fault.Code, "Glassbox tried %d times. %v", retry, failed.fault).Because(errors.Unwrap(failed.fault))
		}
		wait := failed.wait(retry)
		emit(Delta{Kind: DeltaRetry, Err: failed.fault, Wait: wait, Attempt: retry, Attempts: c.target.Options.Retries})
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		}
	}
}

// attempt makes one HTTP request and reads its stream into the draft.
func (c *client) attempt(ctx context.Context, r Rendered, draft *Draft) *failedAttempt {
	t := c.target
	limit := cmp.Or(t.Options.Stall, defaultStall)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(limit, func() { cancel(errStalled) })
	defer watchdog.Stop()

	body := &watched{draft: draft, watchdog: watchdog, patience: limit, left: limit, maxOutput: r.MaxOutput}
	resp, failed := t.send(ctx, http.MethodPost, c.Endpoint(), r.Body)
	if failed == nil {
		defer resp.Body.Close()
		body.Reader = resp.Body
		failed = c.read(c.forwarding.stream(body), r, draft)
	}
	if failed == nil {
		watchdog.Reset(drainTime)
		_, _ = io.Copy(io.Discard, resp.Body)
		return nil
	}
	switch {
	case draft.Refused():
	case body.endless():
		return &failedAttempt{fault: fault.New(fault.StreamBroken, "%s went on far past the limit on a reply's length, so Glassbox stopped reading.", t.name())}
	case body.left <= 0 || errors.Is(context.Cause(ctx), errStalled):
		return &failedAttempt{fault: fault.New(fault.StreamBroken, "%s sent nothing of its reply for %s, so Glassbox stopped waiting. For a slow model, raise stall_seconds in config.toml.", t.name(), limit)}
	}
	return failed
}

// ReadStream reads an answer that someone else got from a model that New made, as Stream would have.
func ReadStream(m Model, body io.Reader, emit func(Delta)) (Reply, error) {
	c, draft := m.(*client), NewDraft(emit)
	failed := c.read(body, Rendered{}, draft)
	reply := draft.Reply(failed == nil)
	if c.target.price(reply.Usage); failed != nil {
		return reply, failed.fault
	}
	return reply, nil
}

// SetCost prices a usage as a model that New made would have.
func SetCost(m Model, u *session.Usage) { m.(*client).target.price(u) }

func (c *client) read(body io.Reader, r Rendered, draft *Draft) *failedAttempt {
	failed := c.readEvents(body, c.format.Decoder(c.target, r, draft), draft.emit)
	if draft.Refused() {
		return c.target.refused(draft.refusal)
	}
	return failed
}

func (c *client) readEvents(body io.Reader, decoder Decoder, emit func(Delta)) *failedAttempt {
	t := c.target
	_, bare := c.format.(LineStream)
	events := newEventReader(body, bare)
	for count := 0; ; count++ {
		data, err := events.next()
		if errors.Is(err, io.EOF) && count == 0 && len(events.stray) > 0 {
			return t.notAStream(events.stray)
		}
		if errors.Is(err, io.EOF) && isFailure(events.stray) { // Google ends a stream with bare JSON
			return t.explain(ParseFailure(events.stray), nil)
		}
		if err != nil {
			return t.broken("ended before it was finished", err)
		}
		last, err := decoder.Event(data)
		if err != nil {
			data = []byte(t.scrub(string(data)))
		}
		emit(Delta{Kind: DeltaRaw, Text: string(data)})
		if failure, ok := errors.AsType[*Failure](err); ok {
			return t.explain(failure, nil)
		}
		if err != nil {
			return t.broken("broke off in a piece that could not be read", err)
		}
		if last {
			return nil
		}
	}
}

// httpClient follows no redirect: Go would carry a header such as x-api-key to any host.
var httpClient = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// keepsConnections holds the hosts whose last answer showed that they are not llama.cpp, which closes
// a connection after a stream without saying so. That would fail the next call on it.
var keepsConnections sync.Map

// send returns an open response only for a status of success.
func (t Target) send(ctx context.Context, method string, e Endpoint, body []byte) (*http.Response, *failedAttempt) {
	req, err := http.NewRequestWithContext(ctx, method, e.URL, bytes.NewReader(body))
	if err != nil {
		return nil, &failedAttempt{fault: fault.New(fault.ProviderUnreachable, "The address of %s is not a web address. Check it in the settings.", t.name()).Because(err)}
	}
	_, trusted := keepsConnections.Load(req.URL.Host)
	req.Close = req.URL.Scheme == "http" && !trusted
	req.Header.Set("User-Agent", "glassbox")
	for _, h := range e.Headers {
		if h.KeyVariable != "" {
			h.Value += t.Key
		}
		req.Header.Set(h.Name, h.Value)
	}
	resp, err := httpClient.Do(req)
	if err != nil {
		keepsConnections.Delete(req.URL.Host)
		return nil, t.unreachable(err)
	}
	if resp.Header.Get("Server") == "llama.cpp" {
		keepsConnections.Delete(req.URL.Host)
	} else {
		keepsConnections.Store(req.URL.Host, true)
	}
	if resp.StatusCode < http.StatusMultipleChoices {
		return resp, nil
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(resp.Body, maxQuoted)) // the status alone is enough to go on
	failure := ParseFailure(text)
	failure.Status = resp.StatusCode
	return nil, t.explain(failure, resp.Header)
}

// price sets the cost of a call, when it can be known and the provider did not state it.
func (t Target) price(u *session.Usage) {
	p := t.Info.Price
	if u == nil || p == nil || u.CostUSD != nil {
		return
	}
	if t.Options.LongPrice != nil && u.Prompt() > t.Options.LongPrompt {
		p = t.Options.LongPrice
	}
	u.CostUSD = new(p.Of(*u))
}
