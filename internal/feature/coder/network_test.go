//go:build linux

package coder_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func site(t *testing.T, text string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func online(command string, more ...any) double.Reply {
	return calls(call("bash", append([]any{"command", command, "network", true}, more...)...))
}

// answer waits for a question that offers the grant.
func (j *job) answer(grant string, with engine.ToolAnswer) wire.Question {
	j.t.Helper()
	j.WaitFor(func(s wire.State) bool { return len(s.Questions) > 0 && s.Questions[0].Grant == grant })
	q := j.State.Questions[0]
	with.CallID = q.CardID
	j.Do(with)
	return q
}

func (j *job) told(text string, want bool) {
	j.t.Helper()
	rig.Holds(j.t, j.Double.Last().Body, text, want)
}

func TestEachHostIsAskedForAndALastingApprovalIsInTheLog(t *testing.T) {
	j := start(t, coder.Launch{})
	once, lasting, refused := site(t, "one-"), site(t, "two-"), site(t, "three-")
	run := j.begin(online(fmt.Sprint("curl -fs ", once, " ", once, " ", refused, " ", refused, " ", lasting)))
	q := j.answer("host: "+once, engine.ToolAnswer{Approve: new(true)})
	rig.Equal(t, q.Reason, "It wants to reach "+once+" (on this computer or its network).")
	j.WaitFor(func(s wire.State) bool { return len(s.Questions) > 0 && s.Questions[0].Grant != q.Grant })
	j.Refuse(fault.BadRequest, engine.ToolAnswer{CallID: q.CardID, Approve: new(true), Grant: q.Grant})
	j.answer("host: "+refused, engine.ToolAnswer{Approve: new(false), Reason: "not that one"})
	j.answer("host: "+lasting, engine.ToolAnswer{Approve: new(true), Scope: session.ForSession})
	j.Await(run)
	j.told("one-one-two-", true)
	j.told("did not allow "+refused+", and said: not that one", true)
	rig.Equal(t, j.State.Grants, []string{"host: " + lasting})

	// A sub-agent has its parent's approvals, and its questions come through the parent.
	delegates(j, 1, func(body string) double.Reply {
		if strings.Contains(body, "tool_result") {
			return double.Reply{Text: "Fetched."}
		}
		return online(fmt.Sprint("curl -fs ", lasting, " ", once, " ", refused, " >got"))
	})
	run = j.begin()
	rig.Holds(t, j.answer("host: "+once, engine.ToolAnswer{Approve: new(false)}).Reason, "The sub-agent", true)
	j.answer("host: "+refused, engine.ToolAnswer{Approve: new(true)})
	j.Await(run)
	rig.Equal(t, j.file("got"), "two-three-")

	// A job asks through the call that waits for it.
	run = j.begin(online("curl -fs "+once, "background", true), calls(call("call_tool", "name", "read_job", "arguments", map[string]any{"id": "job-1", "wait_seconds": 60})))
	j.answer("host: "+once, engine.ToolAnswer{Approve: new(true)})
	j.Await(run)
	j.told(`job-1 has ended. Exit code 0.`, true)
}

func TestAPrefixIsApprovedOnlyWhenItIsChosen(t *testing.T) {
	j := start(t, coder.Launch{Permission: session.AskAll, NoVerify: true})
	run := j.begin(bash("touch -c a"), bash("touch -m a"), bash("touch -a b"), bash("touch -a c; touch d"))
	j.answer("command: touch -c a", engine.ToolAnswer{Approve: new(true), Scope: session.ForSession})
	j.answer("command: touch -m a", engine.ToolAnswer{Approve: new(true), Scope: session.ForProject, Grant: "commands: touch …"})
	rig.Equal(t, j.answer("command: touch -a c; touch d", engine.ToolAnswer{Approve: new(false)}).Wider, "")
	j.Await(run)
	rig.Equal(t, j.file("a")+j.file("b")+j.file("c"), "missing")
	project, err := j.coder.Config.Project(j.dir)
	rig.Must(t, err)
	rig.Equal(t, project.Allow, []string{"commands: touch …"})
}

func TestThePersonsCommandIsACardAndCallsNoModel(t *testing.T) {
	j := start(t, coder.Launch{Permission: session.AskAll, NoVerify: true})
	j.put(".env", "DB_PASSWORD=hunter2hunter2\n")
	j.Refuse(fault.BadRequest, coder.Shell{Command: " "})
	j.Do(coder.Shell{Command: "cat .env; echo made >a"})
	j.Do(coder.Shell{Command: "ls"})
	j.Start(coder.Shell{Command: "echo so-$((1+1))-far; curl -s " + site(t, "") + "; sleep 600"})
	j.question()
	j.Do(engine.StepCancel{})
	rig.Equal(t, len(j.Double.Requests()), 0)

	j.task()
	for text, want := range map[string]bool{"$ cat .env": true, "DB_PASSWORD=[secret:": true, "They stopped it": true, "so-2-far": true, "hunter2": false, `"tool_use"`: false, "Your call of bash": false} {
		j.told(text, want)
	}
	rig.Holds(t, fmt.Sprint(j.State.Messages), "hunter2", false)
	j.Do(coder.Undo{})
	rig.Equal(t, j.file("a"), "made\n")
	j.Do(coder.Undo{})
	rig.Equal(t, j.file("a"), "missing")
}

func TestPlanModeRunsCommandsOnlyWhereTheyCanOnlyRead(t *testing.T) {
	for kind, want := range map[string]string{"auto": "seen-in-a", "none": "only reading and asking"} {
		t.Run(kind, func(t *testing.T) {
			j := start(t, coder.Launch{Plan: true, Sandbox: kind, AllowNetwork: true})
			j.put("a", "seen-in-a")
			j.task(bash("cat a; rm -rf a; curl -s " + site(t, "from-outside")))
			j.told(want, true)
			j.told("from-outside", false)
			if typed := (coder.Shell{Command: "rm a"}); kind == "none" {
				j.Refuse(fault.BadRequest, typed)
			} else {
				j.Do(typed)
			}
			rig.Equal(t, j.file("a"), "seen-in-a")
		})
	}
}

func TestAJobsServerIsToldOfAsItOpensAndCloses(t *testing.T) {
	j := start(t, coder.Launch{NoVerify: true})
	says := func(text string) {
		j.WaitFor(func(s wire.State) bool {
			return slices.ContainsFunc(s.Messages, func(c session.Card) bool {
				return c.Metadata.Author == coder.ServersAuthor && strings.Contains(c.Content, text)
			})
		})
	}
	j.task(calls(call("bash", "command", `node -e 'require("http").createServer().listen(5173)'`, "background", true)))
	says("job-1 listens on port 5173. The person can open it at http://preview.localhost:")
	j.task(calls(call("call_tool", "name", "stop_job", "arguments", map[string]any{"id": "job-1"})))
	says("is closed")
}
