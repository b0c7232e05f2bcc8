//go:build unix

package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

const (
	// timedCalls follow warmCalls that are not counted, each after callPause, in which a real agent would run a tool.
	timedCalls = 150
	warmCalls  = 10
	callPause  = 25 * time.Millisecond
	// replyWords is how many events of text a timed reply has.
	replyWords = 20
)

// history is the request of an agent that reads a file at each step, as the provider asks it to.
type history struct {
	messages []byte
	turns    int
}

func (h *history) add(words, size int) {
	text := ""
	if words > 0 {
		text = fmt.Sprintf(`{"type":"text","text":%q},`, strings.Repeat(word, words))
	}
	h.messages = fmt.Appendf(h.messages, `,{"role":"assistant","content":[%s{"type":"tool_use","id":"toolu_%06[2]d","name":"read","input":{"path":%[3]q}}]},`+
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_%06[2]d","content":%[4]q}]}`, text, h.turns, fileName(h.turns), fileText(h.turns, size))
	h.turns++
}

func (h *history) body() []byte {
	return fmt.Appendf(nil, `{"model":%q,"max_tokens":8192,"stream":true,"system":"You read files.",`+
		`"tools":[{"name":"read","description":"Reads a file.","input_schema":{"type":"object","properties":{"path":{"type":"string"}}}}],`+
		`"messages":[{"role":"user","content":"Read the files"}%s]}`, model, h.messages)
}

// call gives the milliseconds to the first and the last byte of the reply's body.
func call(b *testing.B, url string, body []byte) (first, last float64) {
	request, err := http.NewRequest(http.MethodPost, url+"/v1/messages", bytes.NewReader(body))
	rig.Must(b, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"}, "X-Api-Key": {"sk-ant-" + strings.Repeat("bench-key0", 10)}}
	began := time.Now()
	response, err := http.DefaultTransport.RoundTrip(request)
	rig.Must(b, err)
	defer response.Body.Close()
	_, err = io.ReadFull(response.Body, make([]byte, 1))
	first = ms(time.Since(began))
	rig.Must(b, err)
	rest, err := io.ReadAll(response.Body)
	last = ms(time.Since(began))
	rig.Must(b, err)
	rig.Holds(b, rest, "message_stop", true)
	return first, last
}

// relay is a program between the agent and a provider of its own.
type relay struct {
	*exec.Cmd
	url, home string
	log       bytes.Buffer
}

func startRelay(b *testing.B, p *provider, command func(port, upstream string) *exec.Cmd) *relay {
	upstream := httptest.NewServer(p)
	b.Cleanup(upstream.Close)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(b, err)
	addr := free.Addr().String()
	rig.Must(b, free.Close())
	r := &relay{Cmd: command(strings.TrimPrefix(addr, "127.0.0.1:"), upstream.URL), url: "http://" + addr, home: b.TempDir()}
	r.Env = []string{"HOME=" + b.TempDir(), "GLASSBOX_HOME=" + r.home, "GLASSBOX_ADDR=127.0.0.1:0", "OLLAMA_BASE_URL=" + upstream.URL}
	r.Stdout, r.Stderr = &r.log, &r.log
	rig.Must(b, r.Start())
	b.Cleanup(func() { _, _ = r.Process.Kill(), r.Wait() })
	for range 1000 {
		if conn, err := net.Dial("tcp", addr); err == nil {
			conn.Close()
			return r
		}
		<-time.After(callPause)
	}
	_, _ = r.Process.Kill(), r.Wait()
	b.Fatalf("%s does not listen:\n%s", r.Path, &r.log)
	return nil
}

func recorder(port, upstream string) *exec.Cmd {
	return exec.Command("../bin/glassbox", "record", "--listen", "127.0.0.1:"+port, "--upstream", upstream)
}

// recorded stops a recorder, which must have made one session with a step for each call.
func (r *relay) recorded(b *testing.B, calls int) {
	rig.Must(b, r.Process.Signal(os.Interrupt))
	_ = r.Wait()
	sessions := exec.Command(r.Path, "sessions", "--json")
	sessions.Env = r.Env
	out, err := sessions.Output()
	rig.Must(b, err)
	var list wire.SessionList
	if rig.Must(b, json.Unmarshal(out, &list)); len(list.Sessions) != 1 || list.Sessions[0].Steps != calls {
		b.Fatalf("%d calls were recorded as %.1000s\n%s", calls, out, &r.log)
	}
}

func BenchmarkRecordDelay(b *testing.B) {
	install := exec.Command("./install-mitmproxy.sh")
	install.Stderr = os.Stderr
	program, err := install.Output()
	if err != nil {
		b.Skipf("mitmproxy could not be installed, which needs micromamba: %v", err)
	}
	// Short turns keep the timed requests between 180 and 230 KB.
	var h history
	for len(h.messages) < 175_000 {
		h.add(replyWords, 1000)
	}
	answering := func() *provider { return &provider{tool: "read", steps: -1, first: h.turns, words: replyWords} }
	direct := httptest.NewServer(answering())
	defer direct.Close()
	ours := startRelay(b, answering(), recorder)
	theirs := startRelay(b, answering(), func(port, upstream string) *exec.Cmd {
		return exec.Command(strings.TrimSpace(string(program)), "--quiet", "--mode", "reverse:"+upstream, "--listen-host", "127.0.0.1", "--listen-port", port, "--set", "stream_large_bodies=1")
	})
	var firsts, lasts [3][]float64
	var sizes []float64
	for n := range warmCalls + timedCalls {
		body := h.body()
		for i, url := range []string{direct.URL, ours.url, theirs.url} {
			<-time.After(callPause)
			if first, last := call(b, url, body); n >= warmCalls {
				firsts[i], lasts[i], sizes = append(firsts[i], first), append(lasts[i], last), append(sizes, float64(len(body)))
			}
		}
		h.add(replyWords, 0)
	}
	ours.recorded(b, warmCalls+timedCalls)

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\n%.0f KB, ms\tdirect\tglassbox adds\tmitmproxy adds\tratio\n", median(sizes)/1000)
	row := func(name string, times [3][]float64, percentile int) {
		at := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[timedCalls*percentile/100] }
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.2f\t%.2f\n", name, at(0), at(1)-at(0), at(2)-at(0), (at(1)-at(0))/(at(2)-at(0)))
	}
	row("first byte, median", firsts, 50)
	row("last byte, median", lasts, 50)
	row("first byte, 95th percentile", firsts, 95)
	row("last byte, 95th percentile", lasts, 95)
	_ = table.Flush()
}

// BenchmarkRecordLong records one conversation that grows by a file of 1 KB a call, with no pause between calls.
// One agent drops its history at about 100,000 tokens, and the other never does.
func BenchmarkRecordLong(b *testing.B) {
	b.Run("compacting", func(b *testing.B) { recordLong(b, 400_000) })
	b.Run("growing", func(b *testing.B) { recordLong(b, math.MaxInt) })
}

func recordLong(b *testing.B, compactAt int) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\ncalls\tlargest request, KB\tpeak memory, MB\tstored, KB\ttimes 200 calls'\tCPU a call, ms\n")
	var short float64
	for _, calls := range []int{200, 2000} {
		r := startRelay(b, &provider{tool: "read", steps: -1}, recorder)
		var h history
		largest := 0
		for range calls {
			call(b, r.url, h.body())
			if largest = max(largest, len(h.messages)); len(h.messages) > compactAt {
				h.messages = nil
			}
			h.add(0, 1000)
		}
		r.recorded(b, calls)
		stored := float64(sizeOf(b, r.home)) / 1000
		short = cmp.Or(short, stored)
		fmt.Fprintf(table, "%d\t%d\t%.0f\t%.0f\t%.1f\t%.1f\n", calls, largest/1000, peakMiB(r.Cmd)*1.048576, stored, stored/short,
			ms(r.ProcessState.UserTime()+r.ProcessState.SystemTime())/float64(calls))
	}
	_ = table.Flush()
}
