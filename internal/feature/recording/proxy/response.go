package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"
)

// Response is an upstream's answer. Reading it, or not, never slows the client.
type Response struct {
	// headed is closed once the three fields after it are set.
	headed    chan struct{}
	status    int
	header    http.Header
	unreached error

	// raw is for the client, and plain for Read.
	raw, plain *queue
	started    time.Time
	took       atomic.Int64
	begun      atomic.Bool
	stop       context.CancelCauseFunc
}

// ErrStopped is the error of a Response that Stop ended.
var ErrStopped = errors.New("the call was stopped in Glassbox")

func newResponse() *Response {
	return &Response{headed: make(chan struct{}), raw: newQueue(), plain: newQueue(), started: time.Now()}
}

// Status waits for the headers. It is 0 if the upstream was not reached, and then Read says why.
func (r *Response) Status() int {
	<-r.headed
	return r.status
}

// Read gives the body as it arrives, decompressed and with the call's credential blanked. Its error says how it broke.
// A client may hang up as soon as it has a stream's last event, so a body that ends in ErrHungUp can be whole.
func (r *Response) Read(p []byte) (int, error) { return r.plain.Read(p) }

// Took is the time from Forward to the body's end, or until now if that has not come.
func (r *Response) Took() time.Duration {
	if took := r.took.Load(); took != 0 {
		return time.Duration(took)
	}
	return time.Since(r.started)
}

// Begun and Ended turn true before the client can have the first, and the last, of the body.
func (r *Response) Begun() bool { return r.begun.Load() || r.Ended() }
func (r *Response) Ended() bool { return r.took.Load() != 0 }

// Stop ends the upstream call, if it still runs. A client that it is relayed to gets an error or a broken connection.
func (r *Response) Stop() {
	if r.stop != nil {
		r.stop(ErrStopped)
	}
}

// succeeded does not wait for the headers.
func (r *Response) succeeded() bool {
	select {
	case <-r.headed:
		return r.status/100 == 2
	default:
		return false
	}
}

func (r *Response) fetch(ctx context.Context, c *Call, body []byte) {
	defer r.Stop()
	answer, err := c.client.send(ctx, body)
	if err != nil {
		r.unreached = err
		r.finish(c, err)
		close(r.headed)
		return
	}
	defer answer.Body.Close()
	defer context.AfterFunc(c.Context, func() { r.raw.end(ErrHungUp) })()
	r.status, r.header = answer.StatusCode, answer.Header
	c.file.status(r)
	close(r.headed)

	source := &tap{body: answer.Body, left: answer.ContentLength, raw: r.raw}
	err = r.copyPlain(c, source)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case source.err != nil && !errors.Is(source.err, io.EOF):
		err = errors.New(c.client.secrets.blankText("the provider's answer broke off: " + source.err.Error()))
	default:
		err = errors.New(c.client.secrets.blankText("the provider's answer could not be read: " + err.Error()))
	}
	r.finish(c, err)
	_, _ = io.Copy(io.Discard, source) // what cannot be read is still relayed
	r.raw.add(source.pending)
	r.raw.end(source.err)
}

func (cl *client) send(ctx context.Context, body []byte) (*http.Response, error) {
	if cl.proxy.options.Offline {
		return nil, errors.New("a replay reaches no provider")
	}
	out := outgoing(ctx, cl.header, cl.target)
	if body == nil {
		body = cl.raw
	} else {
		body = cl.quoted.restore(body)
		out.Header.Del("Content-Encoding")
	}
	if out.ContentLength = int64(len(body)); len(body) > 0 {
		out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		out.Body = io.NopCloser(bytes.NewReader(body))
	}
	answer, err := cl.proxy.transport.RoundTrip(out)
	switch {
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, errors.New(unreached(cl.target, cl.secrets, err))
}

// copyPlain gives the spool and Read the body, up to MaxBody.
func (r *Response) copyPlain(c *Call, source io.Reader) error {
	plain, err := decompress(encodingOf(r.header), source)
	if err != nil {
		return err
	}
	secrets := c.client.secrets
	if r.succeeded() {
		secrets = secrets.inContent()
	}
	spool := func(piece []byte) { c.file.piece(r, piece) }
	if r.succeeded() && len(c.client.quoted) > 0 {
		joined := &joinedReply{call: c, response: r}
		spool = joined.add
		defer joined.spool()
	}
	var safe, kept []byte
	buffer := make([]byte, 16<<10)
	for size := 0; err == nil; {
		var n int
		n, err = plain.Read(buffer)
		if size += n; size > MaxBody {
			return errTooLarge
		}
		r.begun.Store(true)
		piece := buffer[:n]
		if len(kept) > 0 {
			piece = append(kept, piece...)
		}
		if safe, kept = secrets.blankPiece(piece); errors.Is(err, io.EOF) {
			safe = append(safe, kept...)
		}
		spool(safe)
		r.plain.add(safe)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// finish ends what Read gives. With no error the body is whole.
func (r *Response) finish(c *Call, err error) {
	r.took.Store(int64(max(time.Since(r.started), 1)))
	c.file.end(r, err)
	if err == nil {
		err = io.EOF
	}
	r.plain.end(err)
}

// tap reads an upstream's body and queues it for the client. It queues what it has read only when it is asked for more
// and would have to wait: by then its reader has spooled all that can be decompressed from those bytes.
type tap struct {
	body io.Reader
	// left is what remains of a Content-Length, and negative without one.
	left    int64
	raw     *queue
	pending []byte
	err     error
}

func (t *tap) Read(p []byte) (n int, _ error) {
	if t.err != nil {
		return 0, t.err
	}
	t.raw.add(t.pending)
	t.raw.waitBelow(2 * MaxBody)
	n, t.err = t.body.Read(p)
	if t.left -= int64(n); t.left == 0 && t.err == nil {
		t.err = io.EOF
	}
	t.pending = append(t.pending[:0], p[:n]...)
	return n, t.err
}
