package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/rig"
)

// loaded is a server with one session, which the owner fills.
type loaded struct {
	school
	b     *testing.B
	owner *pupil
	path  string
}

// atTwoSizes runs a case at a tenth of its size too, so that its growth shows.
func atTwoSizes(b *testing.B, size int, run func(l loaded, size int)) {
	for _, size := range []int{size / 10, size} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			l := loaded{school: openSchool(b, "http://127.0.0.1:1"), b: b}
			var made wire.SessionRef
			rig.Must(b, json.Unmarshal(l.ask(http.MethodPost, "/api/sessions"), &made))
			conn, _, err := websocket.Dial(b.Context(), l.url+"/ws", &websocket.DialOptions{HTTPHeader: rig.Bearer(classToken)}) //nolint:bodyclose // Dial closes it
			rig.Must(b, err)
			defer conn.CloseNow() //nolint:errcheck // the server is ended next
			conn.SetReadLimit(-1)
			l.owner, l.path = &pupil{conn: conn}, "/api/sessions/"+made.SessionID
			l.do(wire.SessionJoin(made))
			run(l, size)
		})
	}
}

func (l loaded) ask(method, path string) []byte {
	_, body := l.call(l.b, method, path, "", rig.Bearer(classToken)) //nolint:bodyclose // call closes it
	return body
}

func (l loaded) do(cmd wire.Command) {
	rig.Must(l.b, l.owner.do(l.b.Context(), wire.Envelope{ID: engine.NewID("c", 12), Command: cmd}, nil))
}

// fill adds about that many megabytes of messages, and last of all the words.
func (l loaded) fill(megabytes int, words string) {
	for range megabytes * 10 {
		l.do(engine.MessageSend{Content: new(strings.Repeat("The tide comes in. ", 5260))})
	}
	l.do(engine.MessageSend{Content: &words})
}

// within reports the time that some work takes and the server's peak memory since it started, and fails past either cap.
func (l loaded) within(longest time.Duration, mostMB float64, work func()) {
	began := time.Now()
	work()
	took := time.Since(began)
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", l.Process.Pid))
	rig.Must(l.b, err)
	peak, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	l.b.ReportMetric(0, "ns/op")
	l.b.ReportMetric(ms(took), "ms")
	if l.b.ReportMetric(peak/1000, "peak-MB"); took > longest || peak/1000 > mostMB {
		l.b.Errorf("it took %v and %.0f MB; want at most %v and %.0f MB", took, peak/1000, longest, mostMB)
	}
}

func BenchmarkLoadOfAPageWithManyBranches(b *testing.B) {
	atTwoSizes(b, 1000, func(l loaded, branches int) {
		for n := range 400 {
			l.do(engine.MessageSend{Content: new(strconv.Itoa(n))})
		}
		for n := range branches - 1 {
			l.do(engine.BranchCreate{Name: fmt.Sprint("Branch ", n)})
		}
		l.within(5*time.Second, 400, func() { l.b.ReportMetric(float64(len(l.ask(http.MethodGet, l.path+"/page")))/1e6, "page-MB") })
	})
}

func BenchmarkLoadOfUnreadAnswers(b *testing.B) {
	atTwoSizes(b, 40, func(l loaded, megabytes int) {
		l.fill(megabytes, "The end")
		l.within(30*time.Second, 500, func() {
			begun := make(chan bool, 12)
			for n := range 12 {
				conn, err := net.Dial("tcp", strings.TrimPrefix(l.url, "http://"))
				rig.Must(l.b, err)
				defer conn.Close()
				fmt.Fprintf(conn, "GET %s%s HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer %s\r\n\r\n", l.path, []string{"", "/export", "/page"}[n%3], classToken)
				go func() {
					line, _ := bufio.NewReader(conn).ReadString('\n')
					begun <- strings.Contains(line, "200")
				}()
			}
			for range 3 {
				rig.Equal(l.b, <-begun, true)
			}
			l.ask(http.MethodGet, "/healthz")
		})
	})
}

func BenchmarkLoadOfFortySearches(b *testing.B) {
	atTwoSizes(b, 40, func(l loaded, megabytes int) {
		var words []string
		for letter := range rune(99) {
			words = append(words, string('一'+letter))
		}
		l.fill(megabytes, strings.Join(words, " "))
		var searches sync.WaitGroup
		found := make(chan bool, 40)
		for range 40 {
			searches.Go(func() {
				found <- strings.Contains(string(l.ask(http.MethodGet, "/api/sessions?q="+url.QueryEscape(strings.Join(words, " ")))), "tide")
			})
		}
		l.within(2*time.Second, 300, func() { rig.Equal(l.b, <-found, true) })
		began := time.Now()
		l.ask(http.MethodPost, "/api/sessions")
		l.ask(http.MethodGet, "/api/sessions")
		held := time.Since(began)
		if l.b.ReportMetric(ms(held), "others-ms"); held > time.Second {
			l.b.Errorf("other work waited %v", held)
		}
		searches.Wait()
	})
}
