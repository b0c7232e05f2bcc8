package binary

import (
	"database/sql"
	"encoding/json"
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

	"glassbox/internal/base/fault"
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

type holdings struct{ goroutines, files, children, liveKB, recordersFiles, recordersKB int }

// soaked is a server and a recorder that both last for the whole soak, with a class and its learner.
type soaked struct {
	*home
	server             *process
	recorder           *listeningRecorder
	db                 *sql.DB
	classPath, learner string
}

func (s soaked) holdings() (h holdings) {
	p, recorder := s.server, fmt.Sprint("/proc/", s.recorder.Process.Pid)
	files, err := os.ReadDir(recorder + "/fd")
	rig.Must(p.t, err)
	status, err := os.ReadFile(recorder + "/status")
	rig.Must(p.t, err)
	h.recordersFiles = len(files)
	h.recordersKB, _ = strconv.Atoi(string(regexp.MustCompile(`RssAnon:\s*(\d+)`).FindSubmatch(status)[1]))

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
func (s soaked) busyRound(t *testing.T, round int) {
	h, p := s.home, s.server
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

// watchedRound has the server follow what other processes record and test, import a transcript, and pause a class.
func (s soaked) watchedRound(t *testing.T, round int) {
	p := s.server
	s.double.Reset()
	if round%10 == 0 {
		s.recorder.messages = nil // a new conversation
	}
	c := rig.Dial(t, p.url, rig.Bearer(p.token))
	question := fmt.Sprint("Question ", round)
	rig.Equal(t, s.recorder.ask(question), true)
	c.Do(wire.SessionJoin{SessionID: column(t, s.db, `SELECT id FROM sessions WHERE kind = 'recording' ORDER BY rowid`)[0]})
	p.call("GET", "/api/sessions/"+c.State.SessionID+"/recording", "")

	var imported wire.SessionRef
	for steps := range 2 { // the second import extends the first
		rig.Must(t, json.Unmarshal([]byte(p.call("POST", "/api/sessions/import", transcriptOf(question, 2+steps, 2000))), &imported))
	}
	route := "/api/sessions/" + imported.SessionID
	c.Do(wire.SessionJoin(imported))
	rig.Equal(t, len(c.State.Steps), 3)
	p.call("GET", route+"/steps/3/test/draft", "")
	p.call("POST", "/api/sessions/import", p.call("GET", route+"/export", ""))

	learner := rig.Dial(t, p.url, p.as(s.learner))
	learner.Do(wire.SessionCreate{})
	learner.Say("Why is the sea salty?")
	p.pause(s.classPath, true)
	learner.Refuse(fault.Paused, execute)
	p.call("GET", s.classPath+"/grid", "")
	p.pause(s.classPath, false)
	rig.Equal(t, learner.Step().Status, "done")
	p.ask("DELETE /api/sessions/"+learner.State.SessionID, "", p.as(s.learner), http.StatusNoContent)

	if round%10 == 0 {
		s.savedTests(func() {})
		s.run("test", "", 0, `^2 passed`)
		c.Do(wire.SessionJoin{SessionID: s.lastSession()})
	}
}

func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("make soak runs it")
	}
	h := newHome(t).project().with("GLASSBOX_LOG_LEVEL=warn")
	s := soaked{home: h, server: h.serve(), recorder: h.startRecorder(h.double.URL), db: h.sqlite()}
	go func() { _, _ = io.Copy(io.Discard, s.recorder.out) }()
	s.classPath, s.learner = s.server.openClass()
	rounds := 0
	// An idle session leaves memory after a minute, and an idle program collects its garbage after two.
	busyThenIdle := func(busy time.Duration) holdings {
		for end := time.Now().Add(busy); time.Now().Before(end) && !t.Failed(); rounds++ {
			t.Run("round", func(t *testing.T) {
				s.busyRound(t, rounds)
				s.watchedRound(t, rounds)
			})
		}
		if t.Failed() {
			t.FailNow()
		}
		<-time.After(3*time.Minute + 10*time.Second)
		return s.holdings()
	}
	warm := busyThenIdle(*soak / 20)
	after := busyThenIdle(*soak)
	t.Logf("once warm: %+v\nafter %d rounds: %+v", warm, rounds, after)
	// The database's pool may have opened a few more connections.
	if after.goroutines > warm.goroutines+3 || after.files > warm.files+8 || after.children > warm.children || after.liveKB > warm.liveKB+4000 ||
		after.recordersFiles > warm.recordersFiles+8 || after.recordersKB > warm.recordersKB+20_000 {
		t.Error("something leaked")
	}
	const recorded = `SELECT e.type FROM events e JOIN sessions s ON s.id = e.session_id WHERE e.type = 'step.started' AND e.data ->> '$.known' = 'relayed'`
	rig.Equal(t, []int{len(column(t, s.db, recorded)), h.spooled()}, []int{rounds, 0})
}
