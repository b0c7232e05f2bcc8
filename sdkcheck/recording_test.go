package sdkcheck

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tape"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/recording"
	"glassbox/internal/feature/recording/proxy"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// wiretap keeps the bodies that an SDK sends.
type wiretap struct{ bodies []string }

func (w *wiretap) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	w.bodies, r.Body = append(w.bodies, string(body)), io.NopCloser(strings.NewReader(string(body)))
	return http.DefaultTransport.RoundTrip(r)
}

// job is one run of an agent, whose one tool reads a file.
type job struct {
	start  func(*testing.T, setup) agent
	stream bool
	// dir and budget are the task's folder and what its files say.
	dir, budget string

	tap wiretap
	// read lists the calls that the tool got.
	read []string
}

func (j *job) run(t *testing.T, base string) (answer string, err error) {
	ask := j.start(t, setup{base: base, client: &http.Client{Transport: &j.tap}, stream: j.stream, instructions: "You work in " + j.dir + ".", task: "What is the budget?"})
	var results []string
	for {
		said, err := ask(results)
		if refused, ok := errors.AsType[*openai.Error](err); ok { // whose text leaves out the message
			err = errors.New(refused.Message)
		}
		if err != nil || len(said.paths) == 0 {
			return said.text, err
		}
		results = nil
		for _, path := range said.paths {
			j.read, results = append(j.read, path), append(results, fmt.Sprintf("%s says %s.", path, j.budget))
		}
	}
}

const firstDir, secondDir = "/tmp/tmpk3j2x9ab", "/tmp/tmpzz81q7cd"

func script() []double.Reply {
	read := func(name string) []double.Call {
		return []double.Call{{Name: "read", Args: `{"path":"` + firstDir + "/" + name + `"}`}}
	}
	return []double.Reply{{Reasoning: "First a.", Text: "Reading.", Calls: read("a.txt")}, {Reasoning: "Then b.", Calls: read("b.txt")}, {Calls: read("c.txt")}, {Text: "It is 400."}}
}

// eachSDK gives a test a way to make jobs, for each format, streamed and not.
func eachSDK(t *testing.T, test func(t *testing.T, r *rig.Rig, newJob func() *job)) {
	for name, start := range agents {
		for _, stream := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s, stream %t", name, stream), func(t *testing.T) {
				t.Parallel()
				r := rig.New(t, rig.Options{})
				r.Engine.Extend(recording.Feature(r.Engine, t.TempDir()).Extension)
				r.Double.Queue(script()...)
				test(t, r, func() *job { return &job{start: start, stream: stream, dir: firstDir, budget: "400 euros"} })
				for _, seen := range r.Double.Requests() {
					rig.Equal(t, seen.Refused, "")
				}
			})
		}
	}
}

// listen gives a proxy to the double, or to nowhere if there is none.
func listen(t *testing.T, d *double.Server, handle func(*proxy.Call)) *proxy.Proxy {
	o := proxy.Options{Handle: handle, Offline: d == nil}
	if d != nil {
		upstream, err := url.Parse(d.URL)
		rig.Must(t, err)
		o.Upstreams = []proxy.Upstream{{URL: upstream}}
	}
	p, err := proxy.Listen("", o)
	rig.Must(t, err)
	return p
}

// record runs a job through a recorder while the person does something in the lab.
func record(t *testing.T, r *rig.Rig, j *job, hold recording.Hold, person func(*rig.Direct)) (c *rig.Direct, answer string) {
	recorder, err := recording.Start(t.Context(), r.Engine, recording.Options{Owner: rig.Owner, Warn: func(text string) { t.Error(text) }})
	rig.Must(t, err)
	defer recorder.Close()
	p := listen(t, r.Double, recorder.Handle)
	defer p.Close()
	if c = r.Join(recorder.SessionID()); hold.On {
		c.Do(recording.HoldCalls{Hold: hold})
	}
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = j.run(t, p.URL())
		done <- err
	}()
	if hold.On {
		c.WaitFor(func(s wire.State) bool { return s.Held })
		person(c)
		c.Do(recording.HoldCalls{})
	}
	rig.Must(t, <-done)
	return c, answer
}

func edit(t *testing.T, c *rig.Direct, kind session.CardType, old, text string) {
	for _, card := range c.State.Messages {
		if card.Type == kind && strings.Contains(card.Content, old) {
			c.Do(engine.CardEdit{CardID: card.ID, Content: new(strings.Replace(card.Content, old, text, 1))})
			return
		}
	}
	t.Fatalf("no %s card holds %q", kind, old)
}

// replay runs a job against a session's export, as another machine would.
func replay(t *testing.T, r *rig.Rig, c *rig.Direct, j *job, liveFrom int) (answer string, sdkErr, result error) {
	export, err := c.Session.MaskedLinkedExport(t.Context())
	rig.Must(t, err)
	var logs []session.Log
	for _, events := range export.Logs() {
		logs = append(logs, session.LogOf(events))
	}
	id, err := r.Engine.ImportRecording(t.Context(), rig.Owner, logs)
	rig.Must(t, err)
	export, err = r.Join(id).Session.LinkedExport(t.Context())
	rig.Must(t, err)

	var live *recording.Live
	var upstream *double.Server
	if liveFrom > 0 {
		upstream, live = r.Double, &recording.Live{From: liveFrom, Start: func() (*recording.Recorder, error) {
			recorder, err := recording.Start(t.Context(), r.Engine, recording.Options{Owner: rig.Owner, Resume: id, From: liveFrom, Warn: func(text string) { t.Error(text) }})
			t.Cleanup(recorder.Close)
			return recorder, err
		}}
	}
	player, err := recording.NewReplay(export.Logs(), live)
	rig.Must(t, err)
	p := listen(t, upstream, player.Handle)
	answer, sdkErr = j.run(t, p.URL())
	p.Close()
	r.Join(id).Session.Read(func(v engine.View) {
		rig.Equal(t, []int{len(v.Session.Branches), len(v.Session.Active.Steps)}, []int{1 + min(liveFrom, 1), 4})
	})
	_, result = player.Result()
	return answer, sdkErr, result
}

func TestAnSDKIsRecordedAndReplayed(t *testing.T) {
	eachSDK(t, func(t *testing.T, r *rig.Rig, newJob func() *job) {
		first := newJob()
		c, answer := record(t, r, first, recording.Hold{}, nil)
		rig.Equal(t, answer, "It is 400.")
		rig.Equal(t, len(first.tap.bodies), 4)
		for i, seen := range r.Double.Requests() {
			rig.Equal(t, string(seen.Body), first.tap.bodies[i])
		}

		moved := newJob()
		moved.dir = secondDir
		answer, sdkErr, result := replay(t, r, c, moved, 0)
		rig.Must(t, cmp.Or(sdkErr, result))
		rig.Equal(t, append(moved.read, answer), []string{secondDir + "/a.txt", secondDir + "/b.txt", secondDir + "/c.txt", "It is 400."})

		changed := newJob()
		changed.budget = "900 euros"
		_, sdkErr, result = replay(t, r, c, changed, 0)
		rig.Holds(t, fmt.Sprint(sdkErr), "left the recording at step 2", true)
		d, _ := errors.AsType[*tape.Difference](result)
		rig.Holds(t, d.What+d.Recorded+d.Now, `(the result of read)"`+firstDir+`/a.txt says 400 euros.""`+firstDir+`/a.txt says 900 euros."`, true)
		rig.Equal(t, len(r.Double.Requests()), 4)

		for _, dir := range []string{firstDir, secondDir} {
			onward := newJob()
			onward.dir = dir
			r.Double.Queue(script()[2], double.Reply{Text: "It is another."})
			answer, sdkErr, result = replay(t, r, c, onward, 3)
			rig.Must(t, cmp.Or(sdkErr, result))
			rig.Equal(t, answer, "It is another.")
		}
		rig.Equal(t, len(r.Double.Requests()), 8)
	})
}

func TestACardEditedDuringAHoldStaysEdited(t *testing.T) {
	eachSDK(t, func(t *testing.T, r *rig.Rig, newJob func() *job) {
		j := newJob()
		record(t, r, j, recording.Hold{On: true, Words: "b.txt says"}, func(c *rig.Direct) { edit(t, c, session.ToolResult, "a.txt says 400", "a.txt says 700") })
		for i, seen := range r.Double.Requests()[1:] {
			rig.Holds(t, seen.Body, "a.txt says 700", i > 0)
			rig.Holds(t, seen.Body, "a.txt says 400", i == 0)
			rig.Holds(t, j.tap.bodies[i+1], "a.txt says 400", true)
		}
		rig.Equal(t, len(r.Double.Requests()), 4)
	})
}

func TestAnEditedReplyReachesTheSDK(t *testing.T) {
	eachSDK(t, func(t *testing.T, r *rig.Rig, newJob func() *job) {
		want, j := []string{firstDir + "/z.txt", firstDir + "/b.txt", firstDir + "/c.txt"}, newJob()
		c, _ := record(t, r, j, recording.Hold{On: true, Before: "reply"}, func(c *rig.Direct) { edit(t, c, session.ToolCall, "a.txt", "z.txt") })
		rig.Equal(t, j.read, want)

		again := newJob()
		_, sdkErr, result := replay(t, r, c, again, 0)
		rig.Must(t, cmp.Or(sdkErr, result))
		rig.Equal(t, again.read, want)
	})
}

func TestTheSDKsWaitThroughKeepAlivesAndSeeALateFailure(t *testing.T) {
	formats := map[string]foreign.Format{"anthropic": foreign.Messages, "chat": foreign.Chat, "responses": foreign.Responses, "gemini": foreign.Gemini}
	for name, start := range agents {
		for _, stream := range []bool{true, false} {
			f, d := formats[name], double.New(t)
			var answer []byte
			p := listen(t, d, func(call *proxy.Call) {
				body, _ := io.ReadAll(call.Forward(nil, false))
				reply, _ := foreign.ReadReply(f, body)
				answer = reply.Encode(stream)
			})
			j := &job{start: start, stream: stream}
			_, err := j.run(t, p.URL())
			p.Close()
			rig.Must(t, err)

			late := func(end []byte) (string, error) {
				s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Type", map[bool]string{true: "text/event-stream", false: "application/json"}[stream])
					_, _ = w.Write(append(bytes.Repeat(foreign.KeepAlive(f, stream), 3), end...))
				}))
				defer s.Close()
				return j.run(t, s.URL)
			}
			if text, err := late(answer); text != double.DefaultText || err != nil {
				t.Errorf("%s, stream %t: got %q, %v", name, stream, text, err)
			}
			if !stream {
				continue
			}
			if _, err := late(foreign.Failure(f, true, "Not today.")); !strings.Contains(fmt.Sprint(err), "Not today.") {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}
