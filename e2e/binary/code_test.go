//go:build unix

package binary

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

const (
	escape = "\x1b"
	up     = "\x1b[A"
	ctrlO  = "\x0f"
)

var resumeID = regexp.MustCompile(`--resume (s_\w+)`)

func (h *home) sent(words string, want bool) {
	h.t.Helper()
	rig.Holds(h.t, strings.Join(messagesOf(h.double.Last()), "\n"), words, want)
}

func TestCodeThroughATaskAPromptASlipAnInterruptAndAResume(t *testing.T) {
	h := newHome(t).project()
	first := calls("write_file", `{"path":"notes.txt","content":"a fresh line\n"}`, "list_dir", `{}`)
	first.Reasoning, first.Text = strings.Repeat("Hmm. ", 30)+"The end of a thought.", "First a file.\n\nThen \x1b[2J the rest."
	h.double.Queue(first, bash("rm -r notes.txt"), bash("mkdir x && rm -r x && touch allowed"), double.Reply{Text: "All **done**."})
	s := h.screen("code")
	s.enter("Write the 幅 notes", "Allow bash?")
	s.press("keep my notes" + enter)
	s.sees("│ mkdir x")
	s.press("y" + enter)
	s.sees("● All done.")
	s.idle()
	h.sent("did not allow it, and said: keep my notes", true)
	rig.Equal(t, h.has("notes.txt") && h.has("allowed"), true)
	for _, once := range []string{"❯ Write the 幅 notes", "First a file.", `Then \x1b[2J the rest.`, "✓ write_file notes.txt +1 −0", "1 + a fresh line", "list_dir", "✗ bash rm -r", "1 turn · 4 tools"} {
		s.sees(once)
	}
	rig.Equal(t, s.count("The end of a thought"), 0)
	s.press(ctrlO + strings.Repeat("h", 5))
	s.sees("The end of a thought")
	s.press("q")

	s.enter("/modle", "Did you mean /model?") //nolint:misspell // the slip under test
	s.enter("/model anthropic/no-such", "no model named")
	rig.Equal(t, len(h.double.Requests()), 4)
	s.enter("/model "+haiku, "tokens afresh, for ~$")

	h.double.Queue(double.Reply{Text: "Never finished", Hold: true})
	s.idle()
	s.press("/tmp is full, see @not")
	s.sees("› @notes.txt")
	s.press("\t" + pasted("a\tb\r\nc") + enter)
	s.sees("● Never▌")
	h.sent(`/tmp is full, see @notes.txt a\tb\nc`, true)
	rig.Holds(t, h.double.Last().Body, "haiku", true)
	s.press("for later" + enter)
	s.sees("queued: for later")
	s.press(escape)
	s.sees("· Stopped.")
	s.sees("❯ for later")
	rig.Equal(t, h.double.WaitDone(t, 5).HungUp, true)

	h.double.Queue(double.Reply{Text: "Cut short", Hold: true})
	s.press(enter)
	s.sees("● Cut▌")
	rig.Must(t, s.cmd.Process.Signal(syscall.SIGTERM))
	s.ends(130)
	id := resumeID.FindStringSubmatch(s.text())[1]

	// A session that is left unused is not kept, and so is not the one to resume.
	s = h.screen("code")
	s.idle()
	s.press(ctrlC)
	s.ends(130)
	rig.Equal(t, s.count("stopped"), 0)
	for _, command := range []string{"code", "run"} {
		offered, _ := h.start("__complete", command, "--resume", "").finish(0)
		rig.Equal(t, offered, id+"\tWrite the 幅 notes\n:36\n")
	}

	s = h.screen("code", "--resume")
	s.sees("Which session?")
	s.press(escape)
	s.ends(130)

	s = h.screen("code", "--resume")
	s.sees("steps Write the 幅 notes")
	s.press(enter)
	s.sees("● All done.")
	s.sees("Press Enter to call the model")
	s.enter("", "Hello from the double.")
	h.sent("keep my notes", true)
	s.press("/exit" + enter)
	s.ends(0)

	s = h.with("NO_COLOR=yes").screen("code", "--resume", id)
	s.enter("/diff", "notes.txt new file mode")
	s.enter("/undo 0", "Undo will change 2 of 2 files")
	s.press(enter)
	s.sees("Files deleted: allowed, notes.txt")
	rig.Equal(t, h.has("notes.txt"), false)
	rig.Equal(t, regexp.MustCompile(`\x1b\[(\d+;)*[39]\d(;\d+)*m`).Find(s.raw), nil)
}

func TestCodeAsksAboutAServerAndStartsWithItsTask(t *testing.T) {
	h := newHome(t).project()
	rig.Must(t, os.MkdirAll(filepath.Join(filepath.Dir(h.projectFile("CLAUDE.local.md", "Mine.")), ".claude/commands"), 0o755))
	h.projectFile(".claude/commands/plan.md", "Plan $1.")
	h.projectFile(".mcp.json", `{"mcpServers": {"db": {"command": "false"}, "web": {"command": "true"}}}`)
	s := h.screen("code", "/prompt:plan lunch")
	s.sees("Program false")
	s.press("y" + enter)
	s.sees("Program true")
	s.press("1" + enter)
	s.sees("Type y or n")
	s.press(enter)
	s.sees("Hello from the double.")
	h.sent("Plan lunch.", true)
	s.idle()
	s.enter("/context", "server db (.mcp.json)")
	s.sees("notes CLAUDE.local.md")
	s.sees("web in .mcp.json: not approved")
}

func TestCodeApprovesAServerOnlyAsItWasShown(t *testing.T) {
	h := newHome(t).project()
	s := h.screen("code")
	s.enter("/mcp", "no .mcp.json")
	for _, program := range []string{"true", "false"} {
		h.projectFile(".mcp.json", `{"mcpServers": {"db": {"command": "`+program+`"}}}`)
		s.enter("/mcp approve db", "Program "+program)
	}
	s.enter("/mcp approve db", "db is approved")
	s.enter("/mcp decline db", "db is declined")
}

func TestCodeQueuesStepsAndMovesCards(t *testing.T) {
	h := newHome(t).project()
	h.double.Queue(double.Reply{Text: "Slow answer", Hold: true})
	s := h.screen("code")
	s.enter("The word is plum.", "● Slow▌")
	s.press("/status" + enter)
	s.sees("Permission ask_dangerous")
	s.press("/step" + enter + "one\rtwo" + enter) // the second is a paste that is not bracketed
	s.sees("queued: /step queued: one two")
	h.double.Release()
	s.sees("Press Enter to call the model")
	rig.Equal(t, len(h.double.Requests()), 1)

	s.enter("/context", "In context: 4 of 4 cards")
	s.press("plum ")
	s.sees("In context: 3 of 4 cards")
	s.press(escape)
	h.double.Queue(calls("ask_user_question", `{"question":"Which fruit?","options":["Fig","Pear"]}`))
	s.enter("", "Press Enter to run 1 call")
	h.sent("plum", false)
	h.sent(`one\ntwo`, true)
	s.enter("", "2 Pear")
	s.press("2" + enter)
	s.sees("│ Pear")
	s.enter("/step", "Stepping is off")
	s.enter("", "Hello from the double.")
	s.enter("/retry", "Hello from the double.")
	s.enter("/branch other", "a new branch, “other”")
	s.enter("/compact", "Compaction: a summary")
	s.enter("/tokens", "1 summary card")
	s.idle()
	rig.Equal(t, s.count("Paused"), 0)
	s.enter("/history", "take 2 of 2")
	s.sees("step kind time tokens")
	s.enter("/clear", "That session is kept")
	s.enter("/plan Start over", "Hello from the double.")
	h.sent("Plan mode is on", true)
	h.sent(`one\ntwo`, false)
	s.idle()
	s.press(up)
	s.until("❯ /plan Start over", 2)
}

func TestCodeFollowsTheLab(t *testing.T) {
	for _, where := range []string{"same process", "another process"} {
		t.Run(where, func(t *testing.T) {
			h, programs := newHome(t).project(), t.TempDir()
			for _, browser := range []string{"xdg-open", "open"} {
				rig.Must(t, os.WriteFile(filepath.Join(programs, browser), []byte("#!/bin/sh\n"), 0o755))
			}
			const token = "thetokenofthisowner"
			h = h.with("PATH="+programs+":"+os.Getenv("PATH"), "GLASSBOX_TOKEN="+token)
			s := h.screen("code")
			s.enter("The word is plum.", "Hello from the double.")
			s.enter("/lab", "launch=")
			s.enter("/help", "Ctrl+J")
			m := regexp.MustCompile(`(http://[\d.:]+)/session/(\w+)\?launch=`).FindStringSubmatch(letters(s.text()))
			rig.Holds(t, letters(s.text()), token, false)
			server := &process{t: t, url: m[1], token: token}
			if where == "another process" {
				server = h.serve()
			}
			lab := server.session(m[2])
			main := lab.State.BranchID

			lab.Arrange(slices.DeleteFunc(slices.Clone(lab.State.ContextIDs), func(id string) bool {
				return slices.ContainsFunc(lab.State.Messages, func(c session.Card) bool { return c.ID == id && c.Type == session.User })
			})...)
			s.sees("Moved offstage: user “The word is plum.”")
			lab.Do(engine.BranchCreate{Name: "aside"})
			s.sees("a new branch, “aside”")

			h.double.Queue(bash("rm -rf one"), bash("rm -rf two"), double.Reply{Text: "Both are gone."})
			lab.Say("Said in the lab")
			lab.Start(engine.StepExecute{})
			s.sees("❯ Said in the lab")
			s.sees("│ rm -rf one")
			lab.WaitFor(func(state wire.State) bool { return len(state.Questions) > 0 })
			lab.Do(engine.ToolAnswer{CallID: lab.State.Questions[0].CardID, Approve: new(true)})
			s.sees("│ rm -rf two")
			s.press("y" + enter)
			s.sees("● Both are gone.")
			s.sees("✓ bash rm -rf one")

			lab.WaitFor(func(state wire.State) bool { return !state.Running })
			lab.Do(engine.BranchSwitch{BranchID: main})
			s.sees("Now on the branch “main”")
			s.enter("What is the word?", "What is the word? ● Hello from the double.")
			h.sent("plum", false)
			h.sent("Said in the lab", false)
		})
	}
}

func TestCodeSetsUpAModelFirst(t *testing.T) {
	h := newcomer(t).project()
	h.env = slices.DeleteFunc(h.env, func(v string) bool { return strings.HasPrefix(v, "LLAMACPP_") })
	s := h.screen("code")
	s.sees("Where should the model come from?")
	s.press("/Anthropic" + enter)
	s.sees("Anthropic: key")
	s.press(double.Key + enter)
	s.sees("Which model")
	s.press(enter)
	s.sees("Where should keys be kept?")
	s.press(enter)
	s.enter("Hello", "Hello from the double.")
	rig.Holds(t, h.run("code", "", 2), "needs a terminal", true)
}
