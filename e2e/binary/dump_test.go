//go:build unix

package binary

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/coder"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var dumpTo = flag.String("dump", "", "write a new `file` for TestDatabasesOfEarlierVersionsStillOpen, such as testdata/v2.sql")

// dumper uses every feature that stores something, and notes what must come back.
type dumper struct {
	*process
	home     *home
	promises []promise
}

func TestDump(t *testing.T) {
	if *dumpTo == "" {
		t.Skip("it runs only with -dump")
	}
	h := newHome(t).with(dumpSettings...).project()
	d := &dumper{process: h.serve(), home: h}
	d.lab()
	d.experiments()
	d.code()
	d.lessons()
	d.class()
	for _, p := range d.promises {
		d.keeps(p)
	}
	d.write()
}

// call sends a request as the visitor with that cookie, and returns one text field of the answer.
func (d *dumper) call(cookie, request, body, field string) string {
	d.t.Helper()
	answer, _ := d.ask(request, body, d.as(cookie), http.StatusOK)
	var fields map[string]any
	rig.Must(d.t, json.Unmarshal([]byte(answer), &fields))
	text, _ := fields[field].(string)
	return text
}

func (d *dumper) promise(cookie, path string, holds ...string) {
	d.promises = append(d.promises, promise{Cookie: cookie, Path: path, Holds: holds})
}

func (d *dumper) promiseBytes(path string) {
	d.promises = append(d.promises, promise{Path: path, Hash: hashOf(d.fetch(path, http.StatusOK))})
}

func (d *dumper) lab() {
	c, model := d.session(""), d.home.double
	at := "/api/sessions/" + c.State.SessionID
	c.Do(engine.SessionRename{Name: "Zoë's first session"})
	c.Do(engine.InstructionsUpdate{Instructions: new("Be brief.")})
	c.Do(engine.SettingsUpdate{CustomTools: []session.ToolDef{{Name: "oracle"}}, EnabledTools: []string{"oracle", "calculator"}, Budget: &session.Budget{USD: 50}})
	d.call("", "POST "+at+"/documents?name=notes.txt", "The code word is heron.", "id")
	c.Do(engine.CardEdit{CardID: c.Say("What is 6 x 8?"), Content: new("What is 6 × 7?")})
	both := calls("calculator", `{"expression":"6*7"}`, "oracle", "{}")
	both.Reasoning = "Two tools may help."
	model.Queue(both, double.Reply{Text: "It is 42."}, double.Reply{Text: "Forty-two."}, double.Reply{Text: "A sum was done."}, double.Reply{Text: "Stopped short", Hold: true})
	c.Step()
	tools := c.Start(execute)
	asked := rig.Until(c.Client, func(m wire.ToolExecuting) bool { return m.ToolName == "oracle" })
	c.WaitFor(func(s wire.State) bool { return len(s.Questions) > 0 })
	c.Do(engine.ToolAnswer{CallID: asked.CardID, Result: new(wire.Text("Ask again later"))})
	c.Await(tools)
	answer := c.Step().StepNumber
	c.Retry()
	c.Do(engine.TakeSelect{StepNumber: answer, Take: 1})
	c.Do(engine.SnapshotCreate{Name: "Answered"})
	c.Do(engine.CardSummarize{CardIDs: c.State.ContextIDs[:2]})
	c.Say("And then?")
	c.Start(execute)
	model.WaitHeld(d.t)
	afar := d.home.serve().session(c.State.SessionID)
	afar.Do(engine.StepPause{})
	afar.Do(engine.StepCancel{})
	rig.Until[wire.StepError](c.Client)
	c.Do(engine.SnapshotRestore{SnapshotID: c.State.Snapshots[0].ID})
	first := c.State.ActiveBranchID
	c.Do(engine.BranchCreate{Name: "Without the notes"})
	c.Offstage(c.State.ContextIDs[0])
	c.Do(engine.BranchSwitch{BranchID: first})
	c.Do(cell.Run{Language: "javascript", Code: new("let n = 6;\nconsole.log(n * 7)"), Prediction: "42"})

	d.promise("", at, "Zoë's first session", "Be brief.", "heron", "Ask again later", "Forty-two.", "A sum was done.", "Without the notes", "n * 7")
	d.promise("", "/api/sessions?q=NOTES.txt", c.State.SessionID)
	d.promise("", fmt.Sprint(at, "/steps/", answer, "/raw"), "message_stop")
	d.promiseBytes(fmt.Sprint(at, "/steps/", answer, "/request?take=1"))
	d.promiseBytes(fmt.Sprint(at, "/steps/", answer, "/request?take=2"))
	d.promise(d.follow("/?token="+d.token), at+"/export", "glassbox-session")
	d.promise(d.follow(d.call("", "PUT "+at+"/shares/watch", "", "watch")), at, "heron")

	d.call("", "POST /api/library/templates", `{"name":"My tutor","text":"Teach {{topic}}."}`, "id")
	d.call("", "POST /api/library/kits", `{"name":"My kit","instructions":"Rhyme.","cards":[{"type":"user","content":"Begin"}]}`, "id")
	d.promise("", "/api/library", "Teach {{topic}}.", "My kit")
}

func (d *dumper) experiments() {
	d.home.double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "Yes. What would you check first?"} })
	c := d.session("")
	at := "/api/sessions/" + c.State.SessionID
	c.Say("Is it so?")
	guess := func() string {
		return d.call("", "POST "+at+"/predictions", `{"kind":"free","text":"It agrees","confidence":80}`, "id")
	}
	d.ask("DELETE "+at+"/predictions/"+guess(), "", d.as(""), http.StatusNoContent)
	made := guess()
	c.Step()
	d.call("", "PATCH "+at+"/predictions/"+made, `{"verdict":"right"}`, "id")
	d.call("", "POST "+at+"/steps/2/why", `{"contains":"Yes","samples":8}`, "")
	d.promise("", at+"/experiments", `"kind":"why"`, `"verdict":"right"`)
	d.promise("", "/api/predictions", "It agrees")

	export := d.fetch("/api/sessions/"+c.State.SessionID+"/export", http.StatusOK)
	d.promise("", "/api/sessions/"+d.call("", "POST /api/sessions/import", export, "sessionId"), "Is it so?")
}

func (d *dumper) code() {
	d.home.double.Queue(calls("write_file", `{"path":"hello.txt","content":"Hello\n"}`), calls("spawn_agent", `{"role":"file_analyst","task":"Look around"}`))
	d.home.start("run", "Write a greeting", "--permission-mode", "auto", "--verify", "true").finish(0)
	id := column(d.t, d.home.sqlite(), `SELECT session_id FROM workspaces WHERE parent_id = ''`)[0]
	d.session(id).Do(coder.Plan{Plan: new(true)})
	d.promise("", "/api/sessions/"+id, "Write a greeting", "hello.txt")
	d.promiseBytes("/api/sessions/" + id + "/steps/2/request")
}

func (d *dumper) lessons() {
	d.call("", "POST /api/lessons", "id = 'greet'\ntitle = 'Get a greeting'\nlevel = 1\n[[tasks]]\ntext = 'Make it say hello.'\ncheck.says = ['hello']\n", "id")
	c := d.session(d.call("", "POST /api/lessons/greet/start", "", "sessionId"))
	d.home.double.Queue(double.Reply{Text: "Hello."})
	c.Say("Greet me")
	c.Step()
	d.promise("", "/api/sessions/"+c.State.SessionID+"/lesson", "Make it say hello.", `"tasksDone":1`)
	d.promise("", "/api/progress", "Get a greeting", `"done":true`)
}

func (d *dumper) class() {
	const records = "/api/student-sandbox-session"
	link := d.call("", "POST /api/classes", `{"name":"Period 3","surfaces":["research","lab"],"keep_days":0}`, "path")
	learner := d.follow(link)
	d.call(learner, "POST "+records, `{"session_id":"sky","worksheet":{"intent":"Why is the sky blue?"},"source_cards":[{"id":"1","title":"On light"}]}`, "")
	d.call(learner, "POST "+records+"/guide", `{"session_id":"sky","pass":"chat","message":"Where do I start?"}`, "")
	d.call(learner, "POST /api/me/code", `{}`, "code")
	guest := d.follow(d.call(learner, "POST "+records+"/resume", `{"session_id":"sky"}`, "path"))
	for _, cookie := range []string{"", learner, guest} {
		d.promise(cookie, records+"?session_id=sky", "Why is the sky blue?", "On light", "Where do I start?")
	}
	d.promise(learner, records+"/guide/requests?session_id=sky", "Where do I start?")
	d.promise(learner, "/api/sessions", d.call(learner, "POST /api/sessions", "", "sessionId"))
	d.promise(learner, "/api/me", "Period 3")
	d.promise("", "/api/classes", "Period 3", link)
}

func (d *dumper) write() {
	db := d.home.sqlite()
	lines := []string{"-- Written by: go test ./e2e/binary -run TestDump -dump FILE", "-- Only its cookies' dates were changed, so that they last."}
	for _, p := range d.promises {
		line, err := json.Marshal(p)
		rig.Must(d.t, err)
		lines = append(lines, promiseMark+string(line))
	}
	lines = slices.Concat(lines, []string{"BEGIN;"}, column(d.t, db, `SELECT sql || ';' FROM sqlite_schema WHERE sql NOTNULL AND name NOT LIKE 'sqlite_%' ORDER BY rowid`))
	for _, table := range column(d.t, db, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY rowid`) {
		names := column(d.t, db, `SELECT name FROM pragma_table_info($1) WHERE name <> 'padding'`, table)
		lines = append(lines, column(d.t, db, fmt.Sprintf(`SELECT 'INSERT INTO %s (%s) VALUES (' || quote(%s) || ');' FROM %[1]s ORDER BY rowid`,
			table, strings.Join(names, ", "), strings.Join(names, ") || ', ' || quote(")))...)
	}
	text := regexp.MustCompile(`(?m)^(INSERT INTO documents .*'login'.*"expiresAt":)\d+`).ReplaceAllString(strings.Join(lines, "\n"), "${1}9999999999999")
	file, err := os.OpenFile(*dumpTo, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	rig.Must(d.t, err)
	defer file.Close()
	_, err = file.WriteString(text + "\nCOMMIT;\n")
	rig.Must(d.t, err)
}
