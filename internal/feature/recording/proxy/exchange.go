package proxy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"glassbox/internal/core/foreign"
)

// client is the side of a call that Handle may not see.
type client struct {
	proxy  *Proxy
	header http.Header
	target *url.URL
	raw    []byte
	// quoted are those of the secrets that the body holds.
	secrets, quoted credentials

	waiting chan struct{}
	decided atomic.Bool
	outcome chan outcome
}

// outcome is a response to relay, a reply to encode, or else a refusal.
type outcome struct {
	response *Response
	reply    *foreign.Reply
	stream   bool
	status   int
	message  string
}

// exchange alone writes to a call's client.
type exchange struct {
	call *Call
	w    http.ResponseWriter
	// committed says that a 200 went out to keep the client waiting, and events that it announced an event stream.
	committed, events bool
}

// run gives an error if the client's connection must be broken.
func (x *exchange) run() error {
	var (
		c       = x.call
		waiting = c.client.waiting
		due     <-chan time.Time
		headed  <-chan struct{}
		o       outcome
	)
	for {
		select {
		case <-c.Context.Done():
			return ErrHungUp
		case <-waiting:
			waiting, due = nil, time.After(time.Until(c.Arrived.Add(timeoutsOf(c.client.header).commit)))
		case <-due:
			if err := x.keepAlive(); err != nil {
				return err
			}
			due = time.After(timeoutsOf(c.client.header).ping)
		case <-headed:
			return x.relay(o.response)
		case o = <-c.client.outcome:
			switch {
			case o.response != nil:
				headed = o.response.headed
			case o.reply != nil:
				return x.answer(o.reply, o.stream)
			default:
				x.w.Header().Set("X-Should-Retry", "false")
				return x.fail(o.status, o.message)
			}
		}
	}
}

// Write sends a piece at once.
func (x *exchange) Write(piece []byte) (int, error) {
	if _, err := x.w.Write(piece); err != nil || http.NewResponseController(x.w).Flush() != nil {
		return 0, ErrHungUp
	}
	return len(piece), nil
}

func (x *exchange) send(piece []byte) error {
	_, err := x.Write(piece)
	return err
}

// array says that the client asked for Gemini's stream as one JSON array.
func (x *exchange) array() bool {
	return x.call.Stream && x.call.client.target.Query().Get("alt") != "sse"
}

func (x *exchange) keepAlive() error {
	if !x.committed {
		var asked struct{ Stream bool }
		_ = json.Unmarshal(x.call.Body, &asked) // a body that is no JSON asks for no stream
		x.setHeader((asked.Stream || x.call.Stream) && !x.array())
		x.committed = true
	}
	return x.send(foreign.KeepAliveFor(x.call.client.header.Get("User-Agent"), x.call.Format, x.events))
}

// setHeader is for a 200 of our own. It keeps the upstream's headers, if they have come, since Codex sends one back.
func (x *exchange) setHeader(events bool) {
	header := x.w.Header()
	if r := x.call.forwarded(); r != nil && r.succeeded() {
		copyHeader(header, r.header)
		header.Del("Content-Length")
		header.Del("Content-Encoding")
	}
	header.Set("Content-Type", "application/json")
	if x.events = events; events {
		header.Set("Content-Type", "text/event-stream")
	}
}

func (x *exchange) answer(reply *foreign.Reply, stream bool) error {
	body := reply.Encode(stream && !x.array())
	if x.array() {
		body = slices.Concat([]byte("["), body, []byte("]"))
	}
	x.call.file.answer(x.call.Arrived, x.call.Blank(body))
	body = x.call.client.quoted.restore(body)
	if !x.committed {
		x.setHeader(stream && !x.array())
		x.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	}
	// The client may close its connection the moment that it has this, which is no hanging up.
	_, err := x.w.Write(body)
	return err
}

func (x *exchange) fail(status int, message string) error {
	if !x.committed {
		writeFailure(x.w, x.call.Format, status, message)
		return nil
	}
	if err := x.send(foreign.Failure(x.call.Format, x.events, message)); err != nil || x.events {
		return err
	}
	return errors.New("a client would take a whole body after a 200 for an answer")
}

func (x *exchange) relay(r *Response) error {
	switch {
	case r.status == 0 && (x.call.client.proxy.options.Offline || errors.Is(r.unreached, ErrStopped)):
		x.w.Header().Set("X-Should-Retry", "false")
		return x.fail(http.StatusBadRequest, r.unreached.Error())
	case r.status == 0:
		return x.fail(http.StatusBadGateway, r.unreached.Error())
	case !x.committed:
		copyHeader(x.w.Header(), r.header)
		x.w.WriteHeader(r.status)
		if r.raw.isEmpty() { // else they leave with the first piece
			if err := x.send(nil); err != nil {
				return err
			}
		}
		_, err := r.raw.WriteTo(x)
		return err
	}
	plain, err := decompress(encodingOf(r.header), r.raw)
	switch {
	case err != nil:
		return x.fail(http.StatusBadGateway, "Glassbox could not read the provider's answer: "+err.Error())
	case !r.succeeded():
		body, _ := readAll(plain, 0) // what came of an error is worth showing
		if event := foreign.FailureEvent(x.call.Format, body); event != nil && x.events {
			return x.send(event)
		}
		return x.fail(r.status, fmt.Sprintf("The provider answered %d: %.2000s", r.status, bytes.TrimSpace(body)))
	}
	_, err = io.Copy(x, plain)
	return err
}
