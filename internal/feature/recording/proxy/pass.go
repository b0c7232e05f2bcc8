package proxy

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"glassbox/internal/core/foreign"
)

// pass forwards a request unread. unread says why, if it is a model call.
func (p *Proxy) pass(w http.ResponseWriter, r *http.Request, target *url.URL, unread string) {
	if p.options.Offline && strings.HasSuffix(target.Path, ":loadCodeAssist") {
		// With a Google login, Gemini CLI calls no model until it has been told of some account.
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"currentTier":{"id":"standard-tier"},"cloudaicompanionProject":"glassbox-replay"}`))
		return
	} else if p.options.Offline {
		p.refuse(w, r, http.StatusNotFound, strings.TrimPrefix(unread+", and a replay reaches no provider", ", and "))
		return
	}
	p.note(r, unread)
	(&httputil.ReverseProxy{
		Transport:     p.transport,
		FlushInterval: -1,
		ErrorLog:      slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug),
		Rewrite: func(pr *httputil.ProxyRequest) {
			pr.Out.URL, pr.Out.Host = target, ""
			// ReverseProxy drops these, and the client's own must pass.
			for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
				if values := r.Header[name]; values != nil {
					pr.Out.Header[name] = values
				}
			}
			signIn(pr.Out)
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			writeFailure(w, foreign.Messages, http.StatusBadGateway, unreached(target, credentialsOf(r.Header, target), err))
		},
	}).ServeHTTP(w, r)
}

// outgoing is a POST with the client's headers, and none of Go's.
func outgoing(ctx context.Context, header http.Header, target *url.URL) *http.Request {
	out := (&http.Request{Method: http.MethodPost, URL: target, Header: http.Header{"User-Agent": {""}}}).WithContext(ctx)
	copyHeader(out.Header, header)
	out.Header.Del("Expect")
	signIn(out)
	return out
}

// signIn sends the name and password in an upstream's address as the agent's own client would have.
func signIn(out *http.Request) {
	if user := out.URL.User; user != nil && out.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		out.SetBasicAuth(user.Username(), password)
	}
}

// copyHeader leaves out the headers that concern one connection alone.
func copyHeader(to, from http.Header) {
	for name, values := range from {
		switch name {
		case "Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade":
		default:
			to[name] = values
		}
	}
	for _, names := range from["Connection"] {
		for name := range strings.SplitSeq(names, ",") {
			to.Del(strings.TrimSpace(name))
		}
	}
}

func unreached(target *url.URL, secrets credentials, err error) string {
	return secrets.blankText("Glassbox could not reach " + target.Host + ": " + err.Error())
}
