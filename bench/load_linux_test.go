package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

// Each BenchmarkLoad is something that one person, or one provider, can do to a server. It fails past its caps on time and memory.

var slack = flag.Int("slack", 1, "how many times its cap a load may take, on a busy computer")

// loaded is a server with one session, which the owner fills.
type loaded struct {
	school
	b        *testing.B
	owner    *pupil
	id, path string
}

// atTwoSizes runs a case at a tenth of its size too, so that its growth shows.
func atTwoSizes(b *testing.B, size int, run func(b *testing.B, size int)) {
	for _, size := range []int{size / 10, size} {
		b.Run(strconv.Itoa(size), func(b *testing.B) { run(b, size) })
	}
}

// A reply goes on from the start of a text block in Anthropic's format. send reports whether anyone still listens.
type reply func(send func(kind, fields string) bool)

const someWords = `,"index":0,"delta":{"type":"text_delta","text":"The tide comes in. "}`

func briefly(send func(kind, fields string) bool) {
	send("content_block_delta", someWords)
	send("content_block_stop", `,"index":0`)
	send("message_delta", `,"delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":5}`)
	send("message_stop", "")
}

func (goOn reply) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if goOn == nil || r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind, fields string) bool {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fields)
		return http.NewResponseController(w).Flush() == nil && r.Context().Err() == nil
	}
	send("message_start", `,"message":{"usage":{"input_tokens":900,"output_tokens":1}}`)
	send("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
	goOn(send)
}

// load starts a server whose provider answers so. The owner's socket is brief, as the lab's is.
func load(b *testing.B, answer reply, env ...string) loaded {
	provider := httptest.NewServer(answer)
	b.Cleanup(provider.Close)
	l := loaded{school: openSchool(b, provider.URL, env...), b: b}
	var made wire.SessionRef
	rig.Must(b, json.Unmarshal(l.ask(http.MethodPost, "/api/sessions"), &made))
	conn, _, err := websocket.Dial(b.Context(), l.url+"/ws?brief=1", &websocket.DialOptions{HTTPHeader: rig.Bearer(classToken)}) //nolint:bodyclose // Dial closes it
	rig.Must(b, err)
	b.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	l.owner, l.id, l.path = &pupil{conn: conn}, made.SessionID, "/api/sessions/"+made.SessionID
	l.do(wire.SessionJoin(made))
	return l
}

func (l loaded) ask(method, path string) []byte { return l.send(method, path, "") }

func (l loaded) send(method, path, body string) []byte {
	_, answer := l.call(l.b, method, path, body, rig.Bearer(classToken)) //nolint:bodyclose // call closes it
	return answer
}

func (l loaded) do(cmd wire.Command) {
	rig.Must(l.b, l.owner.do(l.b.Context(), wire.Envelope{ID: engine.NewID("c", 12), Command: cmd}, func(string) error { return nil }))
}

// another makes a session on a socket of its own.
func (l loaded) another(header http.Header) *rig.Socket {
	c := rig.Dial(l.b, l.url, header)
	c.Do(wire.SessionCreate{})
	return c
}

// until asks again and again about what no event tells of.
func (l loaded) until(holds func() bool) {
	l.b.Helper()
	for late := time.After(time.Minute); !holds(); {
		select {
		case <-late:
			l.b.Fatal("it did not happen within a minute")
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// fill adds about that many megabytes of messages, and last of all the words.
func (l loaded) fill(megabytes int, words string) {
	for range megabytes * 10 {
		l.do(engine.MessageSend{Content: new(strings.Repeat("The tide comes in. ", 5260))})
	}
	l.do(engine.MessageSend{Content: &words})
}

// within reports the time that some work takes, the processor time and the server's peak memory since it started, and fails past either cap.
func (l loaded) within(longest time.Duration, mostMB float64, work func()) {
	const spent = "process_cpu_seconds_total"
	before, began := l.metric(l.b, spent), time.Now()
	work()
	took := time.Since(began)
	l.b.ReportMetric(1000*(l.metric(l.b, spent)-before), "cpu-ms")
	longest *= time.Duration(*slack)
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", l.Process.Pid))
	rig.Must(l.b, err)
	peak, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	l.b.ReportMetric(0, "ns/op")
	l.b.ReportMetric(ms(took), "ms")
	if l.b.ReportMetric(peak/1000, "peak-MB"); took > longest || peak/1000 > mostMB {
		l.b.Errorf("it took %v and %.0f MB; want at most %v and %.0f MB", took, peak/1000, longest, mostMB)
	}
}
