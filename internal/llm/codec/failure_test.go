package codec_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/testkit/double"
)

// firstRetry stops a call at its first retry, and returns that or the call's error.
func firstRetry(t *testing.T, m model.Model) (retry *model.Delta, err error) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = m.Stream(ctx, render(t, m, newTalk().Request), func(d model.Delta) {
		if d.Kind == model.DeltaRetry {
			retry = &d
			cancel()
		}
	})
	if retry == nil {
		return nil, err
	}
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled wait gave %v", err)
	}
	return retry, retry.Err
}

func TestErrorsAndWhichAreRetried(t *testing.T) {
	const backoff, never = -2, -1
	for name, c := range map[string]struct {
		status       int
		header, body string
		code         fault.Code
		says         string
		wait         time.Duration
	}{
		"bad request":      {400, "", `{"error":{"message":"No\u001b[2J\ngood"}}`, fault.ProviderRefused, "“No [2J good”", never},
		"echoed key":       {401, "", `{"error":"Bad key my-secret or sk-proj-ab****wxyz"}`, fault.ProviderAuth, "“Bad key [key] or [key]”", never},
		"forbidden":        {403, "", `{"message":"Not in your region"}`, fault.ProviderAuth, "Not in your region", never},
		"wrong model":      {404, "", `{"error":{"message":"model: x"}}`, fault.UnknownModel, `"double-chat"`, never},
		"wrong path":       {404, "", `{"detail":"Not Found"}`, fault.ProviderRefused, "/v1", never},
		"too large":        {413, "", ``, fault.ContextOverflow, "offstage", never},
		"no credit":        {400, "", `{"error":{"message":"Your credit balance is too low"}}`, fault.QuotaExhausted, "Add credit", never},
		"quota":            {429, "", `{"error":{"code":"insufficient_quota","message":"Pay"}}`, fault.QuotaExhausted, "“Pay”", never},
		"spend cap":        {429, "", `{"error":{"message":"You have reached your API usage limits"}}`, fault.QuotaExhausted, "limit", never},
		"rate limit":       {429, "Retry-After: 7", `[{"error":{"message":"Slow"}}]`, fault.RateLimited, "“Slow”", 7 * time.Second},
		"milliseconds":     {429, "Retry-After-Ms: 1500", ``, fault.RateLimited, "Wait", 1500 * time.Millisecond},
		"a past date":      {503, "Retry-After: Mon, 01 Jan 2001 00:00:00 GMT", `Busy`, fault.ProviderError, "“Busy”", 0},
		"nonsense wait":    {429, "Retry-After: NaN", ``, fault.RateLimited, "Wait", backoff},
		"an hour":          {429, "Retry-After: 3600", ``, fault.RateLimited, "60 minutes", never},
		"for ever":         {429, "Retry-After: 1e300", ``, fault.RateLimited, "minutes", never},
		"time-out":         {408, "", ``, fault.ProviderError, "408", backoff},
		"conflict":         {409, "", ``, fault.ProviderError, "409", backoff},
		"overloaded":       {529, "", strings.Repeat("long ", 9000), fault.ProviderError, "…”", backoff},
		"a gateway page":   {502, "", `<html><h1>Bad Gateway</h1>`, fault.ProviderError, "(HTTP 502). Wait", backoff},
		"told not to":      {500, "X-Should-Retry: false", ``, fault.ProviderError, "500", never},
		"told to":          {400, "X-Should-Retry: true", ``, fault.ProviderRefused, "400", never},
		"server error":     {500, "", ``, fault.ProviderError, "500", backoff},
		"no balance":       {402, "", `{"error":{"message":"Insufficient Balance"}}`, fault.QuotaExhausted, "Add credit", never},
		"a key's own cap":  {403, "", `{"error":{"message":"Key limit exceeded","code":403}}`, fault.QuotaExhausted, "raise the limit", never},
		"behind a gateway": {400, "", `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"prompt is too long\"}}"}}}`, fault.ContextOverflow, "error: prompt is too long", never},
		"retired":          {400, "", `{"error":{"message":"The model ` + "`x`" + ` has been deprecated."}}`, fault.UnknownModel, "retired", never},
		"gone":             {410, "", `{"detail":"This model has reached its end of life"}`, fault.UnknownModel, "retired", never},
		"an old setting":   {400, "", `{"error":{"message":"top_k is deprecated for this model"}}`, fault.ProviderRefused, "top_k", never},
		"over the plan":    {429, "", `{"error":{"message":"Request too large for x on tokens per min (TPM): Limit 30000"}}`, fault.RateLimited, "your plan", never},
		"overflow as 500":  {500, "", `{"error":{"message":"Context size has been exceeded."}}`, fault.ContextOverflow, "offstage", never},
	} {
		t.Run(name, func(t *testing.T) {
			url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				if name, value, ok := strings.Cut(c.header, ": "); ok {
					w.Header().Set(name, value)
				}
				w.WriteHeader(c.status)
				fmt.Fprint(w, c.body)
			})
			retry, err := firstRetry(t, chatter(url, func(t *model.Target) { t.Key = "my-secret" }))
			wantFault(t, err, c.code, c.says)
			wait := time.Duration(never)
			if retry != nil {
				wait = retry.Wait
			}
			if wait != c.wait && (c.wait != backoff || wait < 375*time.Millisecond || wait > 500*time.Millisecond) {
				t.Errorf("wait = %v, want %v", wait, c.wait)
			}
		})
	}
}

func TestTheDoublesRefusalsHaveTheirCodes(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		_, _, err := ask(t, connect(s.URL, func(t *model.Target) { t.Key = "wrong-key" }))
		if !via(t, "ollama") { // which needs no key
			wantFault(t, err, fault.ProviderAuth, "THE_KEY")
		}
		_, _, err = ask(t, connect(s.URL, func(t *model.Target) { t.ID = "typo" }))
		wantFault(t, err, fault.UnknownModel, `"typo"`)
		for _, llama := range []bool{false, true} {
			s.Configure(double.Options{Window: 5, Llama: llama})
			_, _, err = ask(t, connect(s.URL))
			wantFault(t, err, fault.ContextOverflow)
		}
	})
}

func TestLMStudiosOverflowsAreKnownAsAStatusAndInAStream(t *testing.T) {
	s := double.New(t)
	s.Configure(double.Options{Window: 5, Studio: true})
	_, _, err := ask(t, chatter(s.URL))
	wantFault(t, err, fault.ContextOverflow, "n_keep")
	for _, said := range []string{
		"Cannot truncate prompt with n_keep (9000) >= n_ctx (8192)",
		"The number of tokens to keep from the initial prompt is greater than the context length (n_keep: 9000 >= n_ctx: 8192).",
		"Trying to keep the first 9000 tokens when context the overflows.",
		"However, the model is loaded with context length of only 8192 tokens, which is not enough.",
		"Reached context length of 8192 tokens, but this model does not currently support mid-generation context overflow",
	} {
		for _, body := range []string{`{"error":"` + said + `"}`, `{"error":{"message":"` + said + `"},"message":"` + said + `"}`} {
			status := serve(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, http.StatusBadRequest) })
			for _, url := range []string{status, serveText(t, "event: error\n"+sse(body)), serveText(t, sse(content("a"), body))} {
				retry, err := firstRetry(t, chatter(url))
				if wantFault(t, err, fault.ContextOverflow, said); retry != nil {
					t.Errorf("%s was tried again", said)
				}
			}
		}
	}
}

func TestThreeRetriesOfTheSameBytes(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		busy := double.Reply{Status: 429, RetryAfter: "0"}
		s.Queue(busy, busy, busy, double.Reply{Text: "At last"}, busy, busy, busy, busy)
		reply, deltas, err := ask(t, connect(s.URL))
		retries, seen := only(deltas, model.DeltaRetry), s.Requests()
		if err != nil || outline(reply.Parts) != "text:At last" || len(retries) != 3 || retries[2].Attempt != 3 || retries[2].Attempts != 3 || string(seen[0].Body) != string(seen[3].Body) {
			t.Fatalf("reply %+v, retries %+v, error %v", reply, retries, err)
		}
		_, _, err = ask(t, connect(s.URL))
		wantFault(t, err, fault.RateLimited, "tried 4 times", "choose another model")
		if n := len(s.Requests()); n != 8 {
			t.Errorf("%d requests, want 8", n)
		}
	})
}

func TestFailuresBeforeAnyOutputAreRetried(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		closed := httptest.NewServer(nil)
		closed.Close()
		s.Queue(double.Reply{Error: "Overloaded"}, double.Reply{Cut: true})
		for i, code := range []fault.Code{fault.ProviderError, fault.StreamBroken, fault.ProviderUnreachable} {
			retry, err := firstRetry(t, connect([]string{s.URL, s.URL, closed.URL}[i]))
			wantFault(t, err, code)
			if retry == nil {
				t.Errorf("%s was not retried", code)
			}
		}
	})
}

func TestADroppedConnectionIsRetried(t *testing.T) {
	retry, err := firstRetry(t, chatter(serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })))
	wantFault(t, err, fault.ProviderUnreachable)
	if retry == nil {
		t.Error("it was not retried")
	}
}

func TestARedirectCarriesNoKey(t *testing.T) {
	eachFormat(t, func(t *testing.T, connect maker, elsewhere *double.Server) {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusTemporaryRedirect)
		})
		_, _, err := ask(t, connect(url))
		wantFault(t, err, fault.ProviderRefused, elsewhere.URL)
		if len(elsewhere.Requests()) > 0 {
			t.Error("the redirect was followed")
		}
	})
}
