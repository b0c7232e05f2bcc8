package model

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
)

// Failure is a provider's own account of an error. It may hold a key.
type Failure struct {
	// Status is the HTTP status, or what an error event gave in its place.
	Status int
	// Kind is the provider's type and code for the error.
	Kind    string
	Message string
	// Param is the field of the request that it objects to, if it names one.
	Param string
	// Wait is the pause that the body asks for, as Google's do in place of a header.
	Wait *time.Duration
}

// ErrRenderAgain is the cause of a failure that taught the model what to leave
// out, so that the same request, rendered afresh, is likely to pass.
var ErrRenderAgain = errors.New("the request must be rendered again")

func (f *Failure) Error() string { return "the provider reported an error" }

// ParseFailure reads an error in any of the shapes that providers use. Other
// text becomes the message, unless it is a web page.
func ParseFailure(body []byte) *Failure {
	body = bytes.TrimSpace(body)
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	var text string
	if json.Unmarshal(body, &text) == nil {
		return &Failure{Message: text}
	}
	var e struct {
		Error, Code   json.RawMessage
		Type, Message string
		Detail, Param string
		Details       []rpcDetail
		// Metadata is where OpenRouter keeps the words of the provider behind it.
		Metadata struct{ Raw string }
	}
	_ = json.Unmarshal(body, &e) // a field of another type is skipped, and the rest still count
	switch {
	case len(e.Error) > 0 && (e.Error[0] == '{' || e.Message == ""):
		return ParseFailure(e.Error)
	case bytes.HasPrefix(body, []byte("<")):
		return &Failure{}
	}
	f := &Failure{Kind: e.Type + " " + string(e.Code), Param: e.Param, Message: cmp.Or(e.Message, e.Detail, string(body))}
	if e.Metadata.Raw != "" {
		f.Message += ": " + ParseFailure([]byte(e.Metadata.Raw)).Message
	}
	_ = json.Unmarshal(e.Code, &f.Status) // some servers put a status here, and others a name
	f.readDetails(e.Details)
	return f
}

// statuses stand in for the HTTP status that an error event lacks.
var statuses = map[string]int{
	"invalid_request_error": 400, "authentication_error": 401, "billing_error": 402,
	"permission_error": 403, "not_found_error": 404, "rate_limit_error": 429,
}

var (
	overflowWords = lazy.Regexp(`(?i)context_length_exceeded|exceed_context_size|prompt is too long|maximum context length|exceeds? (the )?(available |model's )?context|context size has been exceeded|exceeds the maximum number of tokens allowed|max_new_tokens. must be <=|n_keep.{1,20}>= ?n_ctx|greater than the context length|context (the )?overflows|context length of only|reached context length`)
	filterKinds   = lazy.Regexp(`content_?filter|_policy|data_inspection_failed`)
	// A request that is larger than a whole minute's allowance can never pass, however long one waits.
	rateCapWords = lazy.Regexp(`(?i)request too large.*tokens per (min|day)`)
	quotaWords   = lazy.Regexp(`(?i)insufficient_quota|billing_error|credit balance is too low|credits are depleted|key limit exceeded`)
	capWords     = lazy.Regexp(`(?i)spend(ing)? (limit|cap)|usage limits?`)
	noModelWords = lazy.Regexp(`(?i)invalid_model|model not exist|not a valid model id|model_(decommissioned|not_found|not_available)|model\S*( \S+)? (has been|is|was) (deprecated|decommissioned|retired|no longer (available|supported))`)
	keyLike      = lazy.Regexp(`\b(sk-|gsk_|AIza)[\w*-]{8,}`)
)

// explain turns a provider's error into one for people. header is nil for an error event.
func (t Target) explain(f *Failure, header http.Header) *failedAttempt {
	kind, _, _ := strings.Cut(f.Kind, " ")
	status := f.Status
	if header == nil && (status < 400 || status > 599) {
		status = cmp.Or(statuses[kind], http.StatusInternalServerError)
	}
	s := &failedAttempt{passing: status >= 500 || slices.Contains([]int{408, 409, 429}, status)}
	if s.after, s.told = retryAfter(header, time.Now()); !s.told && f.Wait != nil {
		s.after, s.told = *f.Wait, true
	}
	say := func(code fault.Code, what, next string) {
		if header != nil {
			what += fmt.Sprintf(" (HTTP %d)", status)
		}
		s.fault = fault.New(code, "%s %s.%s %s", t.name(), what, t.quote(f.Message), next)
	}

	switch words := f.Kind + " " + f.Message; {
	case status < 400:
		say(fault.ProviderRefused, "points to another address"+t.quoteLocation(header), "Glassbox does not follow, so that your key goes nowhere else. If you trust that address, put it in the settings.")
	case filterKinds().MatchString(f.Kind):
		s.passing = false
		say(fault.ReplyRefused, "declined to give this reply", afterRefusal)
	case rateCapWords().MatchString(words):
		s.passing = false
		say(fault.RateLimited, "says that this one request is more than your plan allows", "Waiting will not help. Lower the output limit, send fewer cards, or raise the plan with the provider.")
	case status == 400 && strings.Contains(words, WorkspaceHeader):
		say(fault.ProviderAuth, "needs to know which workspace this key acts in", "Set ANTHROPIC_WORKSPACE_ID to that workspace's id, or make a key inside one workspace.")
	case status == 400 && f.Param == "reasoning.summary" && t.Options.NoSummaries != nil:
		t.Options.NoSummaries.Store(true)
		say(fault.ProviderRefused, "gives this account no summaries of reasoning", "The next request will not ask for one.")
		s.fault = s.fault.Because(ErrRenderAgain)
	case status == 402 || quotaWords().MatchString(words) || status < 500 && !s.told && capWords().MatchString(words):
		s.passing = false
		say(fault.QuotaExhausted, "says that the account's credit or allowance is used up", "Add credit or raise the limit with the provider, or choose another model.")
	case status == 401 && t.Key == "":
		say(fault.ProviderAuth, "needs a key", "Enter one on the setup page"+t.orVariable()+".")
	case status == 401 || strings.Contains(f.Kind, badKey):
		say(fault.ProviderAuth, "did not accept the key", "Check that it is whole and still active, then enter it again on the setup page"+t.orVariable()+".")
	case status == 403:
		say(fault.ProviderAuth, "does not allow this request", "Check what the key may use, or choose another model.")
	case status == 413 || status != 429 && overflowWords().MatchString(words):
		s.passing = false
		say(fault.ContextOverflow, "says that the context is too big for this model", "Move some cards offstage or summarize them, then try again.")
	case t.ID != "" && ((status == 404 || status == 410) && strings.Contains(strings.ToLower(words), "model") || status == 400 && noModelWords().MatchString(words)):
		say(fault.UnknownModel, fmt.Sprintf("has no model named %q", t.ID), "It may be misspelt or retired. Choose another model.")
	case status == 404 || status == 405:
		say(fault.ProviderRefused, "has nothing at this address", fmt.Sprintf("Check that %s is the address of its API, and whether it should end in /v1.", t.BaseURL))
	case status == 429:
		say(fault.RateLimited, "is getting too many requests", s.advice())
	case s.passing:
		say(fault.ProviderError, "had a problem of its own", s.advice())
	default:
		say(fault.ProviderRefused, "refused the request", "Open the request to see what was sent, change it, and try again.")
	}
	s.obey(header)
	return s
}

func (t Target) name() string { return cmp.Or(t.Label, t.Provider, "The provider") }

func (t Target) orVariable() string {
	if t.KeyVariable == "" {
		return ""
	}
	return " or in " + t.KeyVariable
}

func (t Target) quoteLocation(h http.Header) string {
	where, _, _ := strings.Cut(h.Get("Location"), "?")
	if where == "" {
		return ""
	}
	return ", " + t.tidy(where)
}

func (t Target) quote(words string) string {
	if words = t.tidy(words); words == "" {
		return ""
	}
	return " It said: “" + words + "”"
}

// tidy makes a provider's words safe to show on a page or in a terminal.
func (t Target) tidy(words string) string {
	const limit = 600
	return clip.Line(t.scrub(words), limit)
}

// scrub removes the target's key and anything shaped like one. A key of one to
// three characters is a placeholder, and removing it would only garble words.
func (t Target) scrub(text string) string {
	if len(t.Key) > 3 {
		text = strings.ReplaceAll(text, t.Key, "[key]")
	}
	return keyLike().ReplaceAllString(text, "[key]")
}

func (t Target) unreachable(err error) *failedAttempt {
	why, passing := "Check the address, your connection, and that the server is running.", true
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		why = "Its name could not be looked up. Check the address and your internet connection."
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		why, passing = "Its certificate could not be trusted. Check this computer's clock, or ask whoever runs your network.", false
	} else if errors.Is(err, http.ErrSchemeMismatch) {
		why, passing = "It does not speak https. Try the address with http:// instead.", false
	} else if errors.Is(err, context.DeadlineExceeded) {
		why = "It took too long to answer. " + why
	}
	return &failedAttempt{passing: passing, fault: fault.New(fault.ProviderUnreachable, "%s could not be reached at %s. %s", t.name(), t.BaseURL, why).Because(err)}
}

func (t Target) broken(how string, cause error) *failedAttempt {
	return &failedAttempt{passing: true, fault: fault.New(fault.StreamBroken, "The reply %s.", how).Because(cause)}
}

func isFailure(body []byte) bool {
	var e struct{ Error json.RawMessage }
	return json.Unmarshal(body, &e) == nil && len(e.Error) > 0 && string(e.Error) != "null"
}

// notAStream explains a status of success whose body held no events.
func (t Target) notAStream(body []byte) *failedAttempt {
	if isFailure(body) {
		return t.explain(ParseFailure(body), nil)
	}
	return &failedAttempt{fault: fault.New(fault.ProviderError, "%s did not answer with a stream of words. Check that %s is the address of its API, and that your network does not want you to sign in first.", t.name(), t.BaseURL)}
}
