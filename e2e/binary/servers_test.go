//go:build unix

package binary

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/pgtest"
	"glassbox/internal/testkit/rig"
)

// elsewhere returns an installation that shares no folder with this one.
func (h *home) elsewhere(env ...string) *home {
	dir := h.t.TempDir()
	other := h.with(append(env, "GLASSBOX_HOME="+dir)...)
	other.dir = dir
	return other
}

// ask sends a request, and wants its status.
func (p *process) ask(request, body string, header http.Header, status int) (string, http.Header) {
	p.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequestWithContext(p.t.Context(), method, p.url+path, strings.NewReader(body))
	rig.Must(p.t, err)
	req.Header = header
	res, err := http.DefaultTransport.RoundTrip(req)
	rig.Must(p.t, err)
	defer res.Body.Close()
	answer, err := io.ReadAll(res.Body)
	if err != nil || res.StatusCode != status {
		p.t.Fatalf("%s: want %d, got %d, %v: %s", request, status, res.StatusCode, err, answer)
	}
	return string(answer), res.Header
}

func (p *process) fetch(path string, status int) string {
	p.t.Helper()
	body, _ := p.ask("GET "+path, "", rig.Bearer(p.token), status)
	return body
}

// follow opens a link, and returns the cookie that it sets.
func (p *process) follow(link string) string {
	_, header := p.ask("GET "+link, "", http.Header{}, http.StatusSeeOther)
	cookie, err := http.ParseSetCookie(header.Get("Set-Cookie"))
	rig.Must(p.t, err)
	return cookie.Value
}

func firstWords(c *rig.Socket) {
	for c.Streamed(0) == "" {
		c.Next()
	}
}

func TestTwoServersLoseOneAndTheDatabaseAndNothingAcknowledged(t *testing.T) {
	h := newHome(t)
	cluster := pgtest.New(t)
	database := cluster.Database(t)
	h = h.with("GLASSBOX_DATABASE_URL="+database, "GLASSBOX_TOKEN=a-token-that-was-chosen")
	doomed, survivor := h.start("serve", "--no-open"), h.elsewhere().start("serve", "--no-open")
	rig.Equal(t, doomed.ready().token, survivor.ready().token)
	h.double.Queue(double.Reply{Text: "Never finished", Hold: true}, double.Reply{Text: "Kept through the outage", Hold: true}, double.Reply{Text: "Second try"})

	// One session has a step on the server that will die, and one on the other.
	a := doomed.session("")
	b := survivor.session(a.State.SessionID)
	a.Say("Question")
	a.Start(execute)
	firstWords(b)
	b.Refuse(fault.Busy, execute)
	pgtest.Exec(t, database, `UPDATE leases SET machine = 'far away'`) // so that only time can tell of its death
	own := survivor.session("")
	own.Say("Question")
	running := own.Start(execute)
	firstWords(own)

	// In a third, both servers race to append while first one and then the database goes.
	left := doomed.session("")
	right := survivor.session(left.State.SessionID)
	var all, acknowledged []string
	message := func(text string) wire.Command {
		return wire.Envelope{ID: text, Command: engine.MessageSend{Content: &text}}
	}
	for i := range 60 {
		all = append(all, fmt.Sprint("left ", i), fmt.Sprint("right ", i))
		left.Start(message(all[2*i]))
		right.Start(message(all[2*i+1]))
	}
	left.Await("left 5")
	rig.Must(t, doomed.Process.Kill())
	for left.TryNext() != nil {
	}
	cluster.Crash()
	all = append(all, "in the dark")
	rig.Equal(t, right.Try(message("in the dark")).Code, fault.NotSaved)
	for _, m := range slices.Concat(left.Seen, right.Seen) {
		if ack, ok := m.(wire.Ack); ok && slices.Contains(all, ack.ID) {
			acknowledged = append(acknowledged, ack.ID)
		}
	}
	t.Logf("%d of %d were acknowledged", len(acknowledged), len(all))
	survivor.fetch("/healthz", http.StatusServiceUnavailable)
	rig.Holds(t, survivor.fetch("/api/sessions", http.StatusServiceUnavailable), "cannot be reached", true)
	h.double.Release()
	own.WaitFor(func(s wire.State) bool { return s.Unsaved != "" })
	rig.Holds(t, survivor.fetch("/metrics", http.StatusOK), "glassbox_steps_unsaved 1\n", true)

	cluster.Start(t)
	rig.Equal(t, own.Await(running).Code, "")
	survivor.fetch("/healthz", http.StatusOK)
	rig.Equal(t, rig.Until[wire.StepError](b.Client).Code, fault.Interrupted)
	rig.Equal(t, b.Retry().Status, "done")

	fresh := h.elsewhere().serve()
	rig.Equal(t, fresh.session(b.State.SessionID).Context(), []string{"user: Question", "assistant: Second try"})
	rig.Equal(t, fresh.session(own.State.SessionID).Context(), []string{"user: Question", "assistant: Kept through the outage"})
	c := fresh.session(left.State.SessionID)
	stored := func(texts []string) {
		t.Helper()
		context := strings.Join(c.Context(), "\n") + "\n"
		for _, text := range texts {
			rig.Equal(t, []any{text, strings.Count(context, "user: "+text+"\n")}, []any{text, 1})
		}
	}
	stored(acknowledged)
	// A client that does not know what became of a command sends it again.
	for _, text := range all {
		c.Do(message(text))
	}
	stored(all)
}

func TestServersShareTheTokenAndSignOutTogether(t *testing.T) {
	h := newHome(t)
	h = h.with("GLASSBOX_DATABASE_URL=" + pgtest.Database(t))
	h.run("doctor", "", 0, `ok +Database: The PostgreSQL database \w+ at .* answers`)
	one := h.serve()
	h.elsewhere().run("serve --no-open", "", 1, "Set GLASSBOX_TOKEN to the same value here") // the database cannot tell it
	other := h.elsewhere("GLASSBOX_TOKEN=" + one.token).serve()
	cookie := one.follow("/?token=" + one.token)
	c := rig.Dial(t, other.url, other.as(cookie))
	c.Do(wire.SessionCreate{})
	one.ask("POST /api/logout", "", one.as(cookie), http.StatusNoContent)
	for c.TryNext() != nil {
	}
	other.ask("GET /api/sessions", "", other.as(cookie), http.StatusUnauthorized)

	given := h.elsewhere("GLASSBOX_TOKEN=a-token-that-was-chosen").serve()
	rig.Equal(t, given.token, "a-token-that-was-chosen")
	h.run("serve --no-open", "", 1, "Set GLASSBOX_TOKEN to the same value here")
}

func TestNoLinkKeepsTheTokenOutOfALog(t *testing.T) {
	line, err := newHome(t).start("serve", "--no-open", "--no-link").out.ReadString('\n')
	rig.Equal(t, []any{strings.HasPrefix(line, "Glassbox is running. Open http://"), strings.Contains(line, "token"), err}, []any{true, false, nil})
}

func TestABackupOfARunningServerIsRestoredIntoEitherDatabase(t *testing.T) {
	h := newHome(t)
	h.run("backup "+filepath.Join(h.dir, "early.db"), "", 1, "nothing to copy")
	h.double.Queue(double.Reply{Text: "An answer"}, double.Reply{Text: "Still going", Hold: true})
	p := h.serve()
	c := p.session("")
	c.Say("A question with \x00 in it")
	c.Step()
	p.ask("POST /api/student-sandbox-session", `{"session_id":"kept","worksheet":{"intent":"Why is the sky blue?"}}`, rig.Bearer(p.token), http.StatusOK)
	paths := []string{"/api/sessions/" + c.State.SessionID + "/export", "/api/sessions/" + c.State.SessionID + "/steps/2/raw", "/api/student-sandbox-session?session_id=kept"}
	busy := p.session("")
	busy.Say("Go on")
	busy.Start(execute)
	firstWords(busy)
	same := func(restored *process) {
		t.Helper()
		for _, path := range paths {
			rig.Equal(t, restored.fetch(path, http.StatusOK), p.fetch(path, http.StatusOK))
		}
		rig.Equal(t, restored.session(busy.State.SessionID).Last().ErrorCode, fault.Interrupted)
	}

	folder := t.TempDir()
	file, again := filepath.Join(folder, "backup.db"), filepath.Join(folder, "again.db")
	full := exec.Command("sh", "-c", `ulimit -f 16 && exec "$0" backup "$1"`, program, file)
	full.Env = h.env
	out, _ := full.CombinedOutput()
	left, err := os.ReadDir(folder)
	rig.Equal(t, []any{full.ProcessState.ExitCode(), len(left), err}, []any{1, 0, nil})
	rig.Holds(t, out, "disk is not full", true)
	h.run("backup "+file, "", 0, `Saved 2 sessions \(\d+ events\) and 1 research record`)
	h.run("backup "+file, "", 1, "already exists")
	h.run("restore "+file, "", 1, "holds sessions or records already")
	info, err := os.Stat(file)
	rig.Must(t, err)
	rig.Equal(t, info.Mode().Perm(), 0o600)

	onPostgres := h.with("GLASSBOX_DATABASE_URL=" + pgtest.Database(t))
	h.run("copy-to-postgres", "", 1, "set GLASSBOX_DATABASE_URL")
	onPostgres.run("copy-to-postgres", "", 0, "Copied 2 sessions")
	moved := onPostgres.serve()
	rig.Equal(t, moved.token, p.token)
	same(moved)
	onPostgres.run("backup "+again, "", 0, "Saved 2 sessions")

	for _, from := range []string{file, again} {
		data, err := os.ReadFile(from)
		rig.Must(t, err)
		rig.Holds(t, data, p.token, false)
		other := h.elsewhere()
		other.run("restore "+other.write("cut.db", string(data[:len(data)/2]), 0o600), "", 1, "is damaged")
		other.run("restore "+from, "", 0, "Restored 2 sessions")
		same(other.serve())
	}
}

func TestSIGTERMDrainsAndTheLogAndMetricsTellOfIt(t *testing.T) {
	h := newHome(t).with("GLASSBOX_DRAIN_SECONDS=600", "GLASSBOX_LOG_LEVEL=info")
	h.double.Queue(double.Reply{Text: "Quick"}, double.Reply{Text: "Said in full", Hold: true})
	p := h.serve()
	c := p.session("")
	c.Say("Go")
	c.Step()
	running := c.Start(engine.StepRetry{})
	h.double.WaitHeld(t)
	_, kept := p.ask("GET /metrics", "", http.Header{"X-Request-Id": {"from-the-proxy"}}, http.StatusUnauthorized)
	_, made := p.ask("GET /api/me", "", http.Header{"X-Request-Id": {`"no good"`}}, http.StatusUnauthorized)
	rig.Equal(t, []any{kept.Get("X-Request-Id"), len(made.Get("X-Request-Id"))}, []any{"from-the-proxy", 16})
	metrics := p.fetch("/metrics", http.StatusOK)
	for _, line := range []string{
		`glassbox_http_requests_total{route="GET /metrics",status="401"} 1`, `glassbox_steps_total{kind="model",status="done"} 1`,
		"glassbox_steps_running 1", "glassbox_sockets 1", "glassbox_database_up 1",
	} {
		rig.Holds(t, metrics, line+"\n", true)
	}

	idle := p.session("")
	rig.Must(t, p.Process.Signal(syscall.SIGTERM))
	for healthy := true; healthy; {
		res, err := http.Get(p.url + "/healthz")
		rig.Must(t, err)
		rig.Must(t, res.Body.Close())
		healthy = res.StatusCode == http.StatusOK
	}
	idle.Say("This is still saved")
	idle.Refuse(fault.ShuttingDown, execute)
	p.fetch("/ws", http.StatusServiceUnavailable)
	h.double.Release()
	c.Await(running)
	rig.Equal(t, []any{c.Context()[1], c.TryNext(), p.exitStatus()}, []any{"assistant: Said in full", nil, 0})
	for _, part := range []string{
		`"request":"from-the-proxy","route":"GET /metrics","status":401`, `"route":"GET /ws","status":101`, `"session":"` + idle.State.SessionID,
	} {
		rig.Holds(t, p.log.String(), part, true)
	}
}

func TestTheLabSeesTheStreamOfARunBesideIt(t *testing.T) {
	h := newHome(t).project()
	h.double.Queue(double.Reply{Text: "Words from the terminal", Hold: true})
	p, run := h.serve(), h.start("run", "Talk")
	h.double.WaitHeld(t)
	id := strings.Fields(strings.Split(h.run("sessions", "", 0), "\n")[1])[0]
	c := p.session(id)
	firstWords(c)
	h.double.Release()
	rig.Until[wire.StepComplete](c.Client)
	rig.Equal(t, c.Streamed(0), "Words from the terminal")
	run.finish(0)
}
