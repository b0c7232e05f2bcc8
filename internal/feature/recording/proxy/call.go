package proxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"glassbox/internal/core/foreign"
)

// Call is one model call. Its methods may be called from any goroutine, and none waits for the client.
// The client gets the first of a Forward with relay, Release, Answer and Refuse; later ones do not reach it.
type Call struct {
	// Context ends when the client hangs up before it has its answer, or once that is sent and Handle has returned.
	Context context.Context `json:"-"`
	Format  foreign.Format
	// Model and Stream are set only where the path says them, as Gemini's does.
	Model  string
	Stream bool
	// URL is the upstream's, with no credential in it.
	URL string
	// Header has only what is known to hold no credential and no account's id.
	Header http.Header
	// Body is decompressed, and must not be written to. Where it quotes the call's own credential, as after the agent
	// has printed its environment, it has "[credential 1]" instead, which Forward and Answer turn back.
	Body    []byte `json:"-"`
	Arrived time.Time
	// Untouched says that there is nothing to change in it, so that it need not be read before it is forwarded.
	Untouched bool `json:"-"`

	client *client // nil in a leftover
	file   *spoolFile
	// answered is closed when the client has all of its answer, or has gone.
	answered chan struct{}

	mu   sync.Mutex
	last *Response // guarded by mu
}

// ErrHungUp is the cause of a Context, and the error of a Response, that ended because the client left.
var ErrHungUp = errors.New("the agent hung up")

func (p *Proxy) serveCall(w http.ResponseWriter, r *http.Request, format foreign.Format, target *url.URL, arrived time.Time) {
	untouched := make(chan bool, 1)
	p.working.Go(func() { untouched <- p.options.Untouched != nil && p.options.Untouched() })
	secrets := credentialsOf(r.Header, target)
	raw, err := readAll(r.Body, r.ContentLength)
	if err != nil && !errors.Is(err, errTooLarge) {
		p.refuse(w, r, http.StatusBadRequest, "its body broke off")
		return
	}
	var body []byte
	if err == nil {
		body, err = decompressed(encodingOf(r.Header), raw)
	}
	if err != nil {
		why := secrets.blankText("it could not be read: " + err.Error())
		p.warn("A model call was not recorded, because " + why + ".")
		r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(raw), r.Body))
		p.pass(w, r, target, why)
		return
	}

	if inBody := mcpSecrets(body); len(inBody) > 0 {
		secrets = credentialsOf(r.Header, target, inBody...)
	}
	ctx, end := context.WithCancelCause(context.Background())
	quoted := secrets.inContent().where(func(secret []byte) bool { return contains(body, secret) })
	c := &Call{
		Context: ctx, Format: format, Body: quoted.blank(body), Arrived: arrived,
		URL: secrets.shownURL(target), Header: secrets.inContent().shownHeader(r.Header),
		client: &client{
			proxy: p, header: r.Header, target: target, raw: raw, secrets: secrets, quoted: quoted,
			waiting: make(chan struct{}, 1), outcome: make(chan outcome, 1),
		},
	}
	if format == foreign.Gemini {
		name, method, _ := strings.Cut(path.Base(target.Path), ":")
		if c.Stream = method == "streamGenerateContent"; strings.HasSuffix(path.Dir(target.Path), "/models") {
			c.Model = name
		}
	}
	c.file = p.spool.file(c)

	c.answered = make(chan struct{})
	p.working.Go(func() {
		c.Untouched = <-untouched
		p.handle(c)
		<-c.answered
		end(nil)
		c.file.close()
	})
	defer close(c.answered)
	defer context.AfterFunc(r.Context(), func() { end(ErrHungUp) })()
	if err := (&exchange{call: c, w: w}).run(); err != nil {
		if errors.Is(err, ErrHungUp) {
			end(ErrHungUp)
		}
		// Only a broken connection tells a client that what it has is not whole.
		panic(http.ErrAbortHandler)
	}
}

// handle leaves no client unanswered.
func (p *Proxy) handle(c *Call) {
	defer func() {
		if cause := recover(); cause != nil {
			p.options.Log.Error("recording a call", "panic", c.client.secrets.blankText(fmt.Sprint(cause)), "stack", string(debug.Stack()))
			p.warn("A model call was not recorded, because of a fault in Glassbox.")
		}
		c.Release()
	}()
	if p.options.Handle != nil {
		p.options.Handle(c)
	}
}

// Forward sends body upstream, uncompressed, or if it is nil the bytes as they came. It returns at once.
// With relay the client gets the answer as it arrives, however slowly the Response is read.
// In a leftover it sends nothing, and gives the Response that was spooled.
func (c *Call) Forward(body []byte, relay bool) *Response {
	if c.client == nil {
		return c.forwarded()
	}
	r := newResponse()
	ctx, stop := context.WithCancelCause(c.Context)
	r.stop = stop
	c.mu.Lock()
	c.last = r
	c.mu.Unlock()
	c.file.begin(r)
	c.client.proxy.working.Go(func() { r.fetch(ctx, c, body) })
	if relay {
		c.decide(outcome{response: r})
	}
	return r
}

func (c *Call) forwarded() *Response {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.last
}

// Wait keeps the client waiting, from now on, in a way that it accepts. It gives the time at which the client will
// give up all the same, or zero if none is known.
func (c *Call) Wait() (until time.Time) {
	if c.client == nil {
		return time.Time{}
	}
	select {
	case c.client.waiting <- struct{}{}:
	default:
	}
	if limit := timeoutsOf(c.client.header).total; limit > 0 {
		return c.Arrived.Add(limit)
	}
	return time.Time{}
}

// GiveWay waits while the call is relayed, but for no longer than that, so that other work does not take the processor from it.
func (c *Call) GiveWay(most time.Duration) {
	if c.client != nil {
		select {
		case <-c.answered:
		case <-time.After(most):
		}
	}
}

// Release relays, as it came, what the last Forward got. If there was none, it forwards the call as it came.
func (c *Call) Release() {
	if r := c.forwarded(); r != nil {
		c.decide(outcome{response: r})
	} else if !c.client.decided.Load() && c.Context.Err() == nil {
		c.Forward(nil, true)
	}
}

// Answer gives the client a reply in place of the upstream's.
func (c *Call) Answer(reply *foreign.Reply, stream bool) {
	c.decide(outcome{reply: reply, stream: stream})
}

// Refuse gives the client an error in its format's own shape. A status that clients retry becomes 400.
func (c *Call) Refuse(status int, message string) {
	if status < 400 || status >= 500 || status == http.StatusRequestTimeout || status == http.StatusConflict || status == http.StatusTooManyRequests {
		status = http.StatusBadRequest
	}
	c.decide(outcome{status: status, message: message})
}

func (c *Call) decide(o outcome) {
	if c.client != nil && c.client.decided.CompareAndSwap(false, true) {
		c.client.outcome <- o
	}
}

// Blank takes the call's credential out of text. A reply that spells it across several events needs this once they are joined.
func (c *Call) Blank(text []byte) []byte {
	if c.client == nil {
		return text
	}
	return c.client.secrets.inContent().blank(text)
}

// Saved says that the call is in the database, or is not wanted there, so that its spool file may go.
func (c *Call) Saved() { c.file.remove() }
