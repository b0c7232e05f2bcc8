package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"glassbox/internal/core/foreign"
)

func TestEachPieceIsRelayedWhileNobodyReadsTheResponse(t *testing.T) {
	next, over, calls := make(chan bool), make(chan bool), make(chan seen, 1)
	p := start(t, func(w http.ResponseWriter, _ *http.Request) {
		for _, piece := range []string{"", firstEvent, lastEvents} {
			flush(w, piece)
			<-next
		}
	}, Options{Handle: func(c *Call) {
		r := c.Forward(nil, true)
		<-over
		if c.Context.Err() != nil {
			t.Error("an answered call's context ended before Handle returned")
		}
		calls <- read(c, r)
	}})
	a := post(t, p.URL()+chatPath, streamed)
	for _, piece := range []string{"", firstEvent, lastEvents} {
		expect(t, a.Body, piece)
		next <- true
	}
	equal(t, a.text(t), "")
	close(over)
	call := <-calls
	must(t, call.err)
	equal(t, call.reply, firstEvent+lastEvents)
}

func TestCompressedBodiesAreReadOnACopy(t *testing.T) {
	for _, c := range compressors {
		t.Run(c.encoding, func(t *testing.T) {
			request, pieces := strings.Join(compress(c.to, streamed), ""), compress(c.to, firstEvent, lastEvents)
			got, next, responses := make(chan string, 1), make(chan bool), make(chan *Response, 1)
			p := start(t, func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				got <- r.Header.Get("Content-Encoding") + " " + string(body)
				w.Header().Set("Content-Encoding", c.encoding)
				flush(w, pieces[0])
				<-next
				flush(w, pieces[1]+pieces[2])
			}, Options{Handle: func(call *Call) {
				if string(call.Body) != streamed {
					t.Errorf("the body is %q", call.Body)
				}
				var changed []byte
				if call.Header.Get("User-Agent") == "change" {
					changed = []byte(whole)
				}
				responses <- call.Forward(changed, true)
			}})
			for agent, sent := range map[string]string{"keep": c.encoding + " " + request, "change": " " + whole} {
				a := post(t, p.URL()+chatPath, request, "Content-Encoding", c.encoding, "User-Agent", agent)
				equal(t, <-got, sent)
				r := <-responses
				expect(t, a.Body, pieces[0])
				expect(t, r, firstEvent)
				next <- true
				equal(t, a.text(t), pieces[1]+pieces[2])
				rest := read(nil, r)
				must(t, rest.err)
				equal(t, rest.reply, lastEvents)
			}
		})
	}
}

func TestARequestThatCannotBeReadIsPassedOnAndReported(t *testing.T) {
	huge := strings.Repeat(" ", MaxBody+2)
	for _, c := range []struct{ encoding, body, why string }{
		{"", huge, "larger than 64 MB"},
		{"zstd", strings.Join(compress(compressors[4].to, huge), ""), "larger than 64 MB"},
		{"gzip", whole, "invalid header"},
		{"lzma", whole, `"lzma", is not gzip`},
	} {
		warned := make(chan string, 1)
		p := start(t, func(w http.ResponseWriter, r *http.Request) {
			n, _ := io.Copy(io.Discard, r.Body)
			fmt.Fprint(w, n)
		}, Options{Handle: func(*Call) { t.Error("it was handled") }, Warn: func(text string) { warned <- text }})
		equal(t, post(t, p.URL()+chatPath, c.body, "Content-Encoding", c.encoding).text(t), fmt.Sprint(len(c.body)))
		holds(t, <-warned, c.why, true)
		holds(t, p.Passed()[0], c.why, true)
	}
}

func TestAReplyThatCannotBeReadIsStillRelayed(t *testing.T) {
	for _, c := range []struct{ encoding, body, why string }{
		{"", strings.Repeat(" ", MaxBody+100_000), "larger than 64 MB"},
		{"gzip", strings.Repeat(firstEvent, 1000), "invalid header"},
		{"lzma", firstEvent, "is not gzip"},
	} {
		handle, calls := watcher()
		p := start(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", c.encoding)
			flush(w, c.body)
		}, Options{Handle: handle})
		n, err := io.Copy(io.Discard, post(t, p.URL()+chatPath, whole).Body)
		must(t, err)
		equal(t, int(n), len(c.body))
		holds(t, fmt.Sprint((<-calls).err), c.why, true)
	}
}

func TestAClientThatHangsUpEndsTheUpstreamCall(t *testing.T) {
	ended := make(chan bool)
	handle, calls := watcher()
	p := start(t, func(w http.ResponseWriter, r *http.Request) {
		says(firstEvent)(w, r)
		<-r.Context().Done()
		close(ended)
	}, Options{Handle: handle})
	a := post(t, p.URL()+chatPath, streamed)
	expect(t, a.Body, firstEvent)
	a.Body.Close()
	<-ended
	call := <-calls
	equal(t, call.reply, firstEvent)
	equal(t, errors.Is(call.err, ErrHungUp) && errors.Is(context.Cause(call.Context), ErrHungUp), true)
}

func TestStopEndsTheUpstreamCallAndTheClientKnows(t *testing.T) {
	responses, next := make(chan *Response, 1), make(chan bool)
	p := start(t, func(w http.ResponseWriter, r *http.Request) {
		says("")(w, r)
		<-next
		flush(w, firstEvent)
		<-r.Context().Done()
	}, Options{Handle: func(c *Call) { responses <- c.Forward(nil, true) }})
	a, r := post(t, p.URL()+chatPath, streamed), <-responses
	begun := r.Begun()
	close(next)
	expect(t, a.Body, firstEvent)
	equal(t, []bool{begun, r.Begun(), r.Ended()}, []bool{false, true, false})
	r.Stop()
	_, err := io.ReadAll(a.Body)
	equal(t, []bool{errors.Is(err, io.ErrUnexpectedEOF), r.Ended(), errors.Is(read(nil, r).err, ErrStopped)}, []bool{true, true, true})
}

func TestAnUpstreamThatBreaksOffBreaksTheClientToo(t *testing.T) {
	handle, calls := watcher()
	p := start(t, func(w http.ResponseWriter, r *http.Request) {
		says(firstEvent)(w, r)
		panic(http.ErrAbortHandler)
	}, Options{Handle: handle})
	body, err := io.ReadAll(post(t, p.URL()+chatPath, streamed).Body)
	equal(t, string(body), firstEvent)
	equal(t, errors.Is(err, io.ErrUnexpectedEOF), true)
	holds(t, fmt.Sprint((<-calls).err), "broke off", true)
}

func TestAFaultInHandleCostsTheAgentNothing(t *testing.T) {
	for _, handle := range []func(*Call){
		func(*Call) {},
		func(*Call) { panic("a fault") },
		func(c *Call) { c.Forward(nil, false); panic("a fault") },
		func(c *Call) { c.Forward(nil, true); c.Refuse(400, "too late") },
	} {
		asked := make(chan bool, 2)
		p := start(t, func(w http.ResponseWriter, r *http.Request) { asked <- true; says(firstEvent)(w, r) }, Options{Handle: handle})
		equal(t, post(t, p.URL()+chatPath, streamed).text(t), firstEvent)
		p.Close()
		equal(t, len(asked), 1)
	}
}

func TestAnAnswerReplacesTheReplyAndKeepsItsHeaders(t *testing.T) {
	p := start(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Codex-Turn-State", "7")
		w.Header().Set("Content-Encoding", "gzip")
		fmt.Fprint(w, gzipped(firstEvent+lastEvents))
	}, Options{Handle: func(c *Call) {
		reply, _ := foreign.ReadReply(c.Format, []byte(strings.Replace(read(c, c.Forward(nil, false)).reply, "Hello", "Edited", 1)))
		c.Answer(reply, true)
	}})
	a := post(t, p.URL()+chatPath, streamed)
	equal(t, []string{a.Header.Get("X-Codex-Turn-State"), a.Header.Get("Content-Encoding"), a.Header.Get("Content-Type")}, []string{"7", "", "text/event-stream"})
	holds(t, a.text(t), "Edited", true)
}

func TestGeminisPathSaysItsModelAndHowToAnswer(t *testing.T) {
	p := start(t, nil, Options{Offline: true, Handle: func(c *Call) {
		reply, _ := foreign.ReadReply(c.Format, fmt.Appendf(nil, `{"candidates":[{"content":{"parts":[{"text":"%s %v"}]},"finishReason":"STOP"}]}`, c.Model, c.Stream))
		c.Answer(reply, c.Stream)
	}})
	for method, want := range map[string][2]string{
		"generateContent":               {"{", "pro-2.5 false"},
		"streamGenerateContent":         {"[{", "pro-2.5 true"},
		"streamGenerateContent?alt=sse": {"data: {", "pro-2.5 true"},
	} {
		a := post(t, p.URL()+"/v1beta/models/pro-2.5:"+method, "{}")
		expect(t, a.Body, want[0])
		holds(t, a.text(t), want[1], true)
	}
}

func TestARefusalIsNotRetried(t *testing.T) {
	p := start(t, unreachable(t), Options{Handle: func(c *Call) { c.Refuse(http.StatusConflict, "It left the recording.") }})
	a := post(t, p.URL()+"/v1/messages", whole)
	equal(t, a.StatusCode, http.StatusBadRequest)
	equal(t, a.Header.Get("X-Should-Retry"), "false")
	equal(t, a.text(t), string(foreign.Failure(foreign.Messages, false, "It left the recording.")))
}

func TestCloseEndsHeldCallsAndWaitsForHandle(t *testing.T) {
	returned := false
	p := start(t, unreachable(t), Options{Handle: func(c *Call) {
		c.Wait()
		<-c.Context.Done()
		returned = true
	}})
	post(t, p.URL()+chatPath, streamed, impatient...)
	p.Close()
	equal(t, returned, true)
}

// Each call is answered with its own body, cut at random, and is relayed, released, or left by its client.
func TestCallsAtOnceKeepTheirOwnBytes(t *testing.T) {
	spool := t.TempDir()
	p := start(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		random := rand.New(rand.NewPCG(1, uint64(len(body))))
		for len(body) > 0 {
			n := min(len(body), 1+random.IntN(9000))
			flush(w, string(body[:n]))
			body = body[n:]
		}
	}, Options{Spool: spool, Handle: func(c *Call) {
		c.Wait()
		call := read(c, c.Forward(nil, len(c.Body)%2 == 0))
		if !strings.HasPrefix(string(c.Body), call.reply) || call.err == nil && len(call.reply) != len(c.Body) {
			t.Errorf("a response has other bytes than its call's (%v)", call.err)
		}
		c.Saved()
	}})
	var clients sync.WaitGroup
	for seed := range uint64(8) {
		clients.Go(func() {
			random := rand.New(rand.NewPCG(2, seed))
			for range 12 {
				body := strings.Repeat(fmt.Sprint(random.Int(), key[:random.IntN(len(key))], " "), 1+random.IntN(2000))
				if a := post(t, p.URL()+chatPath, body, "X-Api-Key", key); random.IntN(4) == 0 {
					a.Body.Close()
				} else if a.text(t) != body {
					t.Error("a client got other bytes than its own")
				}
			}
		})
	}
	clients.Wait()
	p.Close()
	equal(t, filesIn(t, spool), "")
}

func TestAnUpstreamThatIsDownIsNamed(t *testing.T) {
	handle, calls := watcher()
	down := upstreamAt(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	down.User = url.UserPassword("me", key)
	p := start(t, nil, Options{Handle: handle, Upstreams: []Upstream{{URL: down}}})
	for _, path := range []string{chatPath, "/v1/models"} {
		a := post(t, p.URL()+path+"?key="+key, whole)
		equal(t, a.StatusCode, http.StatusBadGateway)
		text := a.text(t)
		holds(t, text, "could not reach "+down.Host, true)
		holds(t, text, "0123456789", false)
	}
	call := <-calls
	equal(t, call.status, 0)
	holds(t, fmt.Sprint(call.err), "could not reach "+down.Host, true)
}
