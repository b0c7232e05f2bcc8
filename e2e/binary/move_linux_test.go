package binary

import (
	"regexp"
	"strings"
	"testing"

	"glassbox/internal/feature/coder"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func (m *machine) sessionID() string {
	return regexp.MustCompile(`s_\w+`).FindString(m.run("sessions", "", 0))
}

func TestARenamedWorkspaceGoesOnWithItsSubagentsAndUndoButNotItsApprovals(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		m.put("repo/a.txt", "mine\n")
		const risky = "mkdir x && rm -r x && echo ran >>log.txt"
		m.double.Queue(calls("write_file", `{"path":"a.txt","content":"the agent's\n"}`), bash(risky), double.Reply{Text: "First done."})
		s := m.screen("code", "--verify", "test -f a.txt")
		s.enter("The first task", "Allow bash?")
		s.press("s" + enter)
		s.sees("● First done.")
		s.idle()
		s.press("/exit" + enter)
		s.ends(0)
		id := m.sessionID()
		m.matches(m.act("--continue", bash(risky))[0], "Exit code 0")
		m.double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "Done."} })
		m.act("--continue", calls("spawn_agent", `{"role":"file_analyst","task":"Look"}`))

		// A server that has the session open follows it.
		lab := m.serve().session(id)
		m.byHand("mv ~/repo ~/renamed")
		m.cd("other")
		m.run("run --continue More", "", 1, "no earlier session")
		m.run("run --resume "+id+" More", "", 1, "which is gone, and most of the files")
		m.cd("renamed")
		told := m.act("--continue", bash(risky), bash("pwd; echo later >b.txt"))
		m.matches(told[0], "nobody answered")
		m.matches(told[1], "/renamed\n")
		m.matches(string(m.double.Last().Body), `The first task.*The workspace has moved from \S+/repo\..*Workspace: \S+/renamed`, "!This has changed")
		m.matches(m.run("sessions", "", 0), "/renamed", "!/repo ")
		rig.Equal(m.t, m.act("--resume "+id, readCall("b.txt"))[0], "later\n\n")

		lab.Do(coder.Undo{FromStep: new(0)})
		rig.Equal(m.t, m.byHand("cat *"), "mine\n")
		child := regexp.MustCompile(`with the id (s_\w+)`).FindSubmatch(m.double.Last().Body)[1]
		m.run("export "+string(child), "", 0, `workspace.moved(?s:.*)/renamed`)
	})
}

// A copy whose original is removed stands for a move to another disk.
func TestAWorkspaceOnAnotherDiskIsKnownByItsFiles(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		m.act("", calls("write_file", `{"path":"a.txt","content":"made"}`))
		id := m.sessionID()
		m.byHand("mkdir ~/one ~/two; cp -r ~/repo ~/one; cp -r ~/repo ~/two; echo changed >~/two/repo/a.txt")
		m.cd("one/repo")
		m.run("run --resume "+id+" More", "", 1, "Resume it from there")
		m.byHand("rm -r ~/repo")
		m.cd("two/repo")
		m.run("run --continue More", "", 1, "no earlier session.*give --resume "+id)
		m.cd("one/repo")
		m.run("run --continue More", "", 0, "goes on in .*/one/repo")
		m.byHand("rm -r ~/one")
		m.cd("two/repo")
		m.run("run --resume "+id+" More", "", 0, "goes on in .*/two/repo")
		rig.Equal(m.t, strings.Count(string(m.double.Last().Body), "The workspace has moved"), 2)
	})
}
