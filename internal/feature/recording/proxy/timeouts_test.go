package proxy

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"glassbox/internal/core/foreign"
)

// impatient is a client that says it waits 40 ms.
var impatient = []string{"X-Stainless-Timeout", "0.04"}

func overloaded(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Retry-After", "3")
	w.WriteHeader(529)
	fmt.Fprint(w, `{"error": {"type": "overloaded_error",`+"\n"+`"message": "Overloaded"}}`)
}

// held gives a proxy that holds its call until release is called.
func held(t *testing.T, upstream http.HandlerFunc) (_ *Proxy, release func()) {
	released := make(chan bool)
	return start(t, upstream, Options{Handle: func(c *Call) {
		c.Wait()
		select {
		case <-released:
		case <-c.Context.Done():
		}
	}}), func() { close(released) }
}

func TestAnErrorAfterAShortHoldArrivesAsItself(t *testing.T) {
	p := start(t, overloaded, Options{Handle: func(c *Call) {
		c.Wait()
		read(c, c.Forward(nil, false))
	}})
	a := post(t, p.URL()+chatPath, streamed)
	equal(t, a.StatusCode, 529)
	equal(t, a.Header.Get("Retry-After"), "3")
}

func TestALongHoldKeepsTheClientAliveAndThenRelays(t *testing.T) {
	for _, c := range []struct {
		path, body, agent string
		format            foreign.Format
		events            bool
	}{
		{"/v1/messages", streamed, "", foreign.Messages, true},
		{"/v1/responses", streamed, "codex_exec/1", foreign.Responses, true},
		{chatPath, whole, "", foreign.Chat, false},
		{"/models/m:streamGenerateContent?alt=sse", "{}", "", foreign.Gemini, true},
		{"/models/m:streamGenerateContent", "{}", "", foreign.Gemini, false},
	} {
		p, release := held(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			fmt.Fprint(w, gzipped("reply"))
		})
		a := post(t, p.URL()+c.path, c.body, append(impatient, "User-Agent", c.agent)...)
		equal(t, a.Header.Get("Content-Type") == "text/event-stream", c.events)
		alive := string(foreign.KeepAliveFor(c.agent, c.format, c.events))
		expect(t, a.Body, alive+alive)
		release()
		equal(t, strings.ReplaceAll(a.text(t), alive, ""), "reply")
	}
}

func TestAnErrorAfterALongHoldIsNeverTakenForAnAnswer(t *testing.T) {
	p, release := held(t, overloaded)
	stream, single := post(t, p.URL()+"/v1/messages", streamed, impatient...), post(t, p.URL()+"/v1/messages", whole, impatient...)
	release()
	holds(t, stream.text(t), "event: error\ndata: "+`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`+"\n\n", true)
	body, err := io.ReadAll(single.Body)
	holds(t, string(body), "The provider answered 529", true)
	holds(t, fmt.Sprint(err), "unexpected EOF", true)

	p, release = held(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<html>", http.StatusBadGateway) })
	stream = post(t, p.URL()+chatPath, streamed, impatient...)
	release()
	holds(t, stream.text(t), string(foreign.Failure(foreign.Chat, true, "The provider answered 502: <html>")), true)
}

func TestEachClientHearsBeforeItGivesUp(t *testing.T) {
	const s = time.Second
	for _, c := range []struct {
		header http.Header
		want   timeouts
	}{
		{http.Header{}, timeouts{45 * s, 10 * s, 0}},
		{http.Header{"User-Agent": {"GeminiCLI/0.72.0"}}, timeouts{45 * s, 10 * s, 0}},
		{http.Header{"User-Agent": {"codex_exec/0.177.3"}}, timeouts{225 * s, 10 * s, 0}},
		{http.Header{"User-Agent": {"claude-cli/2.1.358"}, "X-Stainless-Timeout": {"600"}}, timeouts{225 * s, 10 * s, 525 * s}},
		{http.Header{"User-Agent": {"claude-cli/2.1.358"}, "X-Stainless-Timeout": {"86400"}}, timeouts{225 * s, 10 * s, Lifted}},
		{http.Header{"X-Stainless-Lang": {"python"}, "X-Stainless-Timeout": {"NOT_GIVEN"}, "X-Stainless-Read-Timeout": {"20.0"}}, timeouts{15 * s, 5 * s, 0}},
		{http.Header{"X-Stainless-Lang": {"go"}, "X-Stainless-Timeout": {"120"}}, timeouts{90 * s, 10 * s, 120 * s}},
		{http.Header{"X-Server-Timeout": {"8"}}, timeouts{6 * s, 2 * s, 8 * s}},
		{http.Header{"X-Stainless-Timeout": {"NaN"}}, timeouts{45 * s, 10 * s, 0}},
	} {
		if got := timeoutsOf(c.header); got != c.want {
			t.Errorf("%v: got %v, want %v", c.header, got, c.want)
		}
	}
}
