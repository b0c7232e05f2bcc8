//go:build unix

package bench

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/testkit/pgtest"
	"glassbox/internal/testkit/rig"

	"github.com/coder/websocket"
)

const (
	classSize = 1000
	streaming = 200
	// A reply is 600 chunks at 30 a second. The replies start evenly over ramp, so all run together for most of their length.
	replyChunks = 600
	chunkEvery  = time.Second / 30
	ramp        = 5 * time.Second

	mostAdded   = 50 * time.Millisecond
	mostMemory  = 300e6
	classLesson = "first-visit"
	classToken  = "the-benchmarks-token-0123456789"
)

// pacedProvider streams Anthropic's format. Each chunk holds its number and when it was written, by the clock that the learners read too.
type pacedProvider struct {
	epoch time.Time

	mu        sync.Mutex
	now, peak int
}

func (p *pacedProvider) count(change int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now += change
	p.peak = max(p.peak, p.now)
}

func (p *pacedProvider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	_, _ = io.Copy(io.Discard, r.Body)
	p.count(1)
	defer p.count(-1)
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind, fields string) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fields)
		_ = http.NewResponseController(w).Flush()
	}
	send("message_start", `,"message":{"usage":{"input_tokens":900,"output_tokens":1}}`)
	send("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
	tick := time.NewTicker(chunkEvery)
	defer tick.Stop()
	for n := range replyChunks {
		send("content_block_delta", fmt.Sprintf(`,"index":0,"delta":{"type":"text_delta","text":"%d@%d "}`, n, time.Since(p.epoch).Microseconds()))
		<-tick.C
	}
	send("content_block_stop", `,"index":0`)
	send("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":%d}`, replyChunks))
	send("message_stop", "")
}

// pupil is one learner's socket.
type pupil struct {
	conn *websocket.Conn
	// header signs them in.
	header http.Header
	// added holds each chunk's way from the provider to here. first is from Continue to the first chunk.
	added []time.Duration
	first time.Duration
	// read counts the bytes of its frames.
	read int
}

// do sends a command, and gives each text chunk to heard until the command is acknowledged.
func (p *pupil) do(ctx context.Context, cmd wire.Command, heard func(text string) error) error {
	frame, _ := json.Marshal(wire.Enclose(cmd)) // these commands always encode
	err := p.conn.Write(ctx, websocket.MessageText, frame)
	for err == nil {
		if _, frame, err = p.conn.Read(ctx); err != nil {
			break
		}
		p.read += len(frame)
		switch _, rest, isText := bytes.Cut(frame, []byte(`"textDelta":"`)); {
		case isText:
			text, _, _ := bytes.Cut(rest, []byte(` "`))
			err = heard(string(text))
		case bytes.HasPrefix(frame, []byte(`{"type":"ack"`)):
			return nil
		case bytes.HasPrefix(frame, []byte(`{"type":"error"`)), bytes.HasPrefix(frame, []byte(`{"type":"step:error"`)):
			err = fmt.Errorf("%s", frame)
		}
	}
	return err
}

func (p *pupil) step(ctx context.Context, epoch time.Time) error {
	began := time.Now()
	err := p.do(ctx, wire.Envelope{ID: "step", Command: engine.StepExecute{}}, func(text string) error {
		number, stamp, _ := strings.Cut(text, "@")
		written, err := strconv.ParseInt(stamp, 10, 64)
		if err != nil || number != strconv.Itoa(len(p.added)) {
			return fmt.Errorf("chunk %q came in place of number %d", text, len(p.added))
		}
		if p.added = append(p.added, time.Since(epoch)-time.Duration(written)*time.Microsecond); p.first == 0 {
			p.first = time.Since(began)
		}
		return nil
	})
	if err == nil && len(p.added) != replyChunks {
		err = fmt.Errorf("%d of %d chunks came", len(p.added), replyChunks)
	}
	return err
}

// school is the built program, serving.
type school struct {
	*exec.Cmd
	url, home string
}

func openSchool(b *testing.B, providerURL string, env ...string) school {
	program, err := filepath.Abs("../bin/glassbox")
	rig.Must(b, err)
	s := school{Cmd: exec.Command(program, "serve", "--addr", "127.0.0.1:0", "--no-open"), home: b.TempDir()}
	s.Env = append([]string{
		"GLASSBOX_HOME=" + s.home, "GLASSBOX_TOKEN=" + classToken, "GLASSBOX_MODEL=" + rig.Claude,
		"ANTHROPIC_API_KEY=unused", "ANTHROPIC_BASE_URL=" + providerURL, "OLLAMA_BASE_URL=" + providerURL,
	}, env...)
	out, err := s.StdoutPipe()
	rig.Must(b, err)
	rig.Must(b, s.Start())
	b.Cleanup(func() { _ = s.Process.Kill() })
	line, err := bufio.NewReader(out).ReadString('\n')
	rig.Must(b, err)
	s.url = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line)
	return s
}

func (s school) call(b *testing.B, method, path, body string, header http.Header) (*http.Response, []byte) {
	req, err := http.NewRequestWithContext(b.Context(), method, s.url+path, strings.NewReader(body))
	rig.Must(b, err)
	req.Header = header
	res, err := http.DefaultTransport.RoundTrip(req)
	rig.Must(b, err)
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	if err != nil || res.StatusCode >= http.StatusBadRequest {
		b.Fatalf("%s %s: %v %s", method, path, err, data)
	}
	return res, data
}

// enrol follows the class link, and starts the lesson with one message.
func (s school) enrol(b *testing.B, link string) *pupil {
	res, _ := s.call(b, http.MethodGet, link, "", http.Header{}) //nolint:bodyclose // call closes it
	cookie := res.Cookies()[0]
	header := http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}}
	var started wire.SessionRef
	_, answer := s.call(b, http.MethodPost, "/api/lessons/"+classLesson+"/start", "", header) //nolint:bodyclose // call closes it
	rig.Must(b, json.Unmarshal(answer, &started))
	conn, _, err := websocket.Dial(b.Context(), s.url+"/ws", &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial closes it
	rig.Must(b, err)
	conn.SetReadLimit(-1)
	b.Cleanup(func() { _ = conn.CloseNow() })
	p := &pupil{conn: conn, header: header}
	rig.Must(b, p.do(b.Context(), wire.Envelope{ID: "join", Command: wire.SessionJoin(started)}, nil))
	rig.Must(b, p.do(b.Context(), wire.Envelope{ID: "say", Command: engine.MessageSend{Content: new("Why is the sea salty?")}}, nil))
	return p
}

func (s school) metric(b *testing.B, name string) float64 {
	_, metrics := s.call(b, http.MethodGet, "/metrics", "", rig.Bearer(classToken)) //nolint:bodyclose // call closes it
	_, rest, _ := strings.Cut(string(metrics), "\n"+name+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(text, 64)
	rig.Must(b, err)
	return value
}

func percentile(values []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(values))[(len(values)-1)*p/100]
}

// BenchmarkClass fails if a chunk is lost or out of order, or if a limit above is passed. Run it with -benchtime 1x.
func BenchmarkClass(b *testing.B) {
	b.Run("SQLite", func(b *testing.B) { runClass(b) })
	b.Run("PostgreSQL", func(b *testing.B) { runClass(b, "GLASSBOX_DATABASE_URL="+pgtest.New(b).Database(b)) })
}

func runClass(b *testing.B, env ...string) {
	paced := &pacedProvider{epoch: time.Now()}
	provider := httptest.NewServer(paced)
	defer provider.Close()
	s := openSchool(b, provider.URL, env...)
	var group class.ClassLink
	_, made := s.call(b, http.MethodPost, "/api/classes", //nolint:bodyclose // call closes it
		fmt.Sprintf(`{"name":"Load","surfaces":["lab"],"at_once":%d,"class_cap":{"usd":100}}`, streaming), rig.Bearer(classToken))
	rig.Must(b, json.Unmarshal(made, &group))

	pupils, joining := make([]*pupil, classSize), time.Now()
	for i := range pupils {
		pupils[i] = s.enrol(b, group.Path)
	}
	const cpuMetric = "process_cpu_seconds_total"
	joined, idle := time.Since(joining), s.metric(b, "go_memstats_sys_bytes")
	closePages := s.openPages(b, group.ID, pupils)
	cpuBefore, began := s.metric(b, cpuMetric), time.Now()

	var all sync.WaitGroup
	for i, p := range pupils[:streaming] {
		all.Go(func() {
			<-time.After(ramp * time.Duration(i) / streaming)
			if err := p.step(b.Context(), paced.epoch); err != nil {
				b.Error(err)
			}
		})
	}
	all.Wait()
	grids := closePages()
	cpu, took := s.metric(b, cpuMetric)-cpuBefore, time.Since(began)
	for _, p := range pupils[streaming:] { // the idle ones were there all along
		rig.Must(b, p.do(b.Context(), wire.Envelope{ID: "here", Command: engine.StepCancel{}}, nil))
	}
	if b.Failed() {
		return
	}
	rig.Must(b, s.Process.Signal(os.Interrupt))
	for _, p := range pupils {
		_ = p.conn.CloseNow()
	}
	rig.Must(b, s.Wait())

	var added, firsts []time.Duration
	for _, p := range pupils[:streaming] {
		added, firsts = append(added, p.added...), append(firsts, p.first)
	}
	usage, _ := s.ProcessState.SysUsage().(*syscall.Rusage)
	memory := float64(usage.Maxrss)
	if runtime.GOOS != "darwin" {
		memory *= 1024
	}
	var figures []string
	for unit, value := range map[string]float64{
		"ns/op": 0, "added-p50-ms": ms(percentile(added, 50)), "added-p99-ms": ms(percentile(added, 99)), "first-p99-ms": ms(percentile(firsts, 99)),
		"idle-MB": idle / 1e6, "peak-MB": memory / 1e6, "cpu-ms/reply": cpu * 1000 / streaming, "cores": cpu / took.Seconds(),
		"grid-first-ms": ms(grids[0]), "grid-p50-ms": ms(percentile(grids[1:], 50)),
		"join-ms": ms(joined) / classSize, "stored-MB": float64(sizeOf(b, s.home)) / 1e6,
	} {
		if unit == "stored-MB" && len(env) > 0 {
			continue // the database is not in the folder
		}
		b.ReportMetric(value, unit)
		figures = append(figures, fmt.Sprintf("%s %.2f", unit, value))
	}
	if p99 := percentile(added, 99); paced.peak != streaming || p99 >= mostAdded || memory >= mostMemory {
		b.Log(slices.Sorted(slices.Values(figures))) // a failed benchmark reports nothing
		b.Errorf("%d streamed at once, with %v added at the 99th percentile, in %.0f MB; want %d, under %v and under %.0f MB",
			paced.peak, p99, memory/1e6, streaming, mostAdded, mostMemory/1e6)
	}
}
