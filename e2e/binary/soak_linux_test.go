package binary

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var soak = flag.Duration("soak", 0, "how long TestSoak keeps a server busy")

func (p *process) call(method, path, body string) string {
	req, err := http.NewRequest(method, p.url+path, strings.NewReader(body))
	rig.Must(p.t, err)
	req.Header, req.Close = rig.Bearer(p.token), true
	res, err := http.DefaultClient.Do(req)
	rig.Must(p.t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	if err != nil || res.StatusCode >= 300 {
		p.t.Fatalf("%s %s: %d %s %v", method, path, res.StatusCode, text, err)
	}
	return string(text)
}

type holdings struct{ goroutines, files, children, liveKB int }

func (p *process) holdings() (h holdings) {
	metrics := p.call("GET", "/metrics", "")
	read := func(name string) int {
		n, err := strconv.ParseFloat(regexp.MustCompile(`(?m)^` + name + ` (\S+)`).FindStringSubmatch(metrics)[1], 64)
		rig.Must(p.t, err)
		return int(n)
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.Process.Pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		h.children += len(strings.Fields(string(children)))
	}
	// The collector's next goal is twice what it last found alive.
	h.goroutines, h.files, h.liveKB = read("go_goroutines"), read("process_open_fds"), read("go_memstats_next_gc_bytes")/2000
	return h
}

// busyRound uses most of what can start a goroutine or a process, and leaves some of it unfinished.
func (h *home) busyRound(t *testing.T, p *process, round int) {
	h.double.Reset()
	c := rig.Dial(t, p.url, rig.Bearer(p.token))
	c.Do(wire.SessionCreate{})
	route := "/api/sessions/" + c.State.SessionID
	p.call("POST", route+"/documents?name=notes.txt", strings.Repeat("some notes ", 5000))
	h.double.Queue(calls("calculator", `{"expression":"6*7"}`), double.Reply{Text: "Held", Hold: true})
	c.Say("hello")
	c.Step()
	c.Step()
	c.Start(execute)
	rig.Until[wire.StepChunk](c.Client)
	c.Do(engine.StepCancel{})
	c.Retry()
	p.call("POST", route+"/steps/4/why", `{"contains":"Hello","samples":8}`)
	c.Do(cell.Run{Language: "javascript", Code: new("setTimeout(() => console.log(1), 5)")})
	c.Start(cell.Run{Language: "javascript", Code: new("for (;;);")})
	c.Do(engine.StepCancel{})
	p.call("POST", "/api/sessions/import", p.call("GET", route+"/export", ""))
	p.call("POST", "/api/student-sandbox-session", `{"worksheet":{"intent":"Why is the sky blue?"}}`)
	if round%2 == 0 {
		p.call("DELETE", route, "")
	}
	if round%10 == 0 {
		h.start("run", "Begin").finish(0)
		c.Do(wire.SessionJoin{SessionID: h.lastSession()})
		h.double.Queue(calls("bash", `{"command":"sleep 1000","background":true}`, "bash", `{"command":"echo done"}`))
		c.Say("Start a job")
		c.Step()
	}
}

func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("make soak runs it")
	}
	h := newHome(t).project().with("GLASSBOX_LOG_LEVEL=warn")
	p := h.serve()
	rounds := 0
	// An idle session leaves memory after a minute, and an idle program collects its garbage after two.
	busyThenIdle := func(busy time.Duration) holdings {
		for end := time.Now().Add(busy); time.Now().Before(end) && !t.Failed(); rounds++ {
			t.Run("round", func(t *testing.T) { h.busyRound(t, p, rounds) })
		}
		if t.Failed() {
			t.FailNow()
		}
		<-time.After(3*time.Minute + 10*time.Second)
		return p.holdings()
	}
	warm := busyThenIdle(*soak / 20)
	after := busyThenIdle(*soak)
	t.Logf("once warm: %+v\nafter %d rounds: %+v", warm, rounds, after)
	// The database's pool may have opened a few more connections.
	if after.goroutines > warm.goroutines+3 || after.files > warm.files+8 || after.children > warm.children || after.liveKB > warm.liveKB+4000 {
		t.Error("something leaked")
	}
}
